//! Carries out what a conversation asks of the hall.

use crate::engine::Side;
use crate::hall::{Hall, Session, Watcher, activity};
use crate::play::leaderboard::{League, Place, Query};
use crate::play::replay::{KeptMatch, Replay};
use crate::play::room::{Move, Phase, RoomError};
use crate::player::activity::{Trouble, unix_time};
use crate::player::{Kind, LoginError, Name};
use crate::protocol::conversation::{Effect, Response};
use crate::protocol::{ByeReason, Message, Profile, Refusal, Voice};

pub enum Failure {
    Refused(Refusal),
    Close(ByeReason),
}

impl<E: Into<Refusal>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Refused(error.into())
    }
}

pub async fn respond(
    effect: Effect,
    session: &mut Session,
    profile: Profile,
    watcher: &mut Option<Box<Watcher>>,
) -> Result<Response, Failure> {
    let (hall, asker) = (session.hall.clone(), session.identity.player);
    let message = match effect {
        Effect::Login(credentials) => {
            let answer = session.identity.log_in(&credentials, profile.kind()).await;
            if let Err(error) = &answer {
                note_refused_login(&hall, &credentials.name, profile.kind(), error);
            }
            let (name, outcome) = answer.map_err(Refusal::from).inspect_err(|refusal| {
                // The name is left out: it may be a secret that was typed in the wrong place.
                tracing::debug!(code = refusal.code.word(), "login refused");
                hall.metrics.count_refusal(refusal.code.word());
            })?;
            tracing::debug!(%name, "logged in");
            return Ok(Response::LoggedIn(name, outcome));
        }
        Effect::SwitchKind => {
            let (name, outcome) = session.identity.switch_kind(profile.kind()).await?;
            return Ok(Response::LoggedIn(name, outcome));
        }
        Effect::ChangeSecret(secret) => {
            session.identity.change_secret(&secret).await.map(|()| Message::SecretChanged)?
        }
        Effect::Top(None, query) => {
            let (board, place) = hall.boards.top_with_place(query, asker);
            Message::Top(board, place)
        }
        Effect::Top(Some(code), query) => {
            let standings = hall.tables.find(code).await?.standings();
            let own = session.identity.name().zip(asker.map(|(_, kind)| kind));
            let row = own.and_then(|(name, kind)| standings.row_of(&name, kind, query.order));
            Message::Top(standings.board(query), row.map_or(Place::Guest, Place::Ranked))
        }
        Effect::Rank(query) => match hall.boards.around(query, asker) {
            (Some(board), place) => Message::Rank(board, place),
            (None, place) => Message::Unranked(query, place),
        },
        Effect::Stats(name) => {
            let (player, name) =
                hall.accounts.find(&name).ok_or_else(|| Refusal::nobody(name.as_str()))?;
            let is_own = profile.voice == Voice::Text && asker.is_some_and(|it| it.0 == player);
            let bot = if is_own {
                Some(Box::new((activity::of_bot(&hall, player).await, unix_time())))
            } else {
                None
            };
            Message::Stats(name, hall.boards.careers(player), bot)
        }
        Effect::Matches(name) => {
            let (_, name) =
                hall.accounts.find(&name).ok_or_else(|| Refusal::nobody(name.as_str()))?;
            let matches =
                hall.reader.matches_of(name.clone(), |all| all).await.map_err(RoomError::from)?;
            let matches =
                matches.into_iter().map(|it| as_seen_by(it, Some(&name), profile)).collect();
            Message::Matches(name, matches, unix_time())
        }
        Effect::Replay(id) => {
            let own = session.identity.name();
            let found = match (id, own.clone()) {
                (Some(id), _) => hall.reader.kept_match(id).await,
                (None, Some(name)) => {
                    hall.reader.matches_of(name, |all| all.into_iter().next()).await
                }
                (None, None) => Ok(None),
            };
            let found =
                found.map_err(RoomError::from)?.ok_or_else(|| Refusal::no_replay(id.is_some()))?;
            Message::Replay(Box::new(as_seen_by(found, own.as_ref(), profile)))
        }
        Effect::AfterRound { practised: true } => Message::AfterRound(None),
        Effect::AfterRound { practised: false } => {
            let place = |league| hall.boards.place(Query { league, ..Query::default() }, asker);
            Message::AfterRound(Some([League::Everyone, League::Humans].map(place).into()))
        }
        Effect::Who => {
            Message::Who { names: hall.accounts.present(), connections: hall.connections.playing() }
        }
        Effect::Watch(code, query) => {
            let table = match code {
                Some(code) => Some(hall.tables.find(code).await?),
                None => None,
            };
            let watcher = watcher.insert(Box::new(Watcher::new(hall, table, query)));
            return Ok(Response::Watching(watcher.first()));
        }
        Effect::Tables => Message::Tables(hall.tables.listings()),
        Effect::Host(terms) => {
            return Ok(Response::Hosted(session.host(terms).await?, hall.settings.web_url.clone()));
        }
        Effect::Start => session.start_table().map(|()| Message::Started)?,
        Effect::Stop => session.stop_table().map(|()| Message::Stopped)?,
        Effect::StopHosting => {
            // A table in play stays its host's, who may yet want to stop it.
            if session.hosted_table().is_some_and(|table| table.phase == Phase::Waiting) {
                session.stop_hosting();
            }
            Message::Left
        }
        Effect::Join(code) => return Ok(Response::Joined(session.join(code, profile).await?)),
        Effect::Match(request) => {
            return Ok(session.enter_match(request, profile).map(|()| Response::Moved)?);
        }
        Effect::Quit => return Err(Failure::Close(ByeReason::Quit)),
        Effect::LeaveSeat(how) => {
            let mail = session.leave_seat(how);
            let stored = hall.store.all_stored(mail.receipts).await;
            return stored
                .map(|()| Response::LeftSeat(mail.notes))
                .map_err(|_| Failure::Close(ByeReason::Storage));
        }
        Effect::Move(action) => return Ok(make_move(session, action, profile)?),
    };
    Ok(Response::Say(message))
}

pub fn make_move(session: &Session, action: Move, profile: Profile) -> Result<Response, Refusal> {
    Ok(session.act(action, profile).map(|()| Response::Moved)?)
}

/// Against the player whose name was wanted, if there is one.
fn note_refused_login(hall: &Hall, name: &Name, kind: Kind, error: &LoginError) {
    let (name, code) = match error {
        LoginError::Misspelt { listed, .. } => (listed, "misspelt"),
        other => (name, Refusal::from(other.clone()).code.word()),
    };
    if let Some((player, _)) = hall.accounts.find(name) {
        hall.activity.note((player, kind), Some(Trouble::now(code)), Some(false));
    }
}

/// From the side of this name, or else from the first player's.
fn as_seen_by(kept: KeptMatch<Name>, name: Option<&Name>, profile: Profile) -> Replay {
    let side = name.and_then(|name| kept.side_of(name, profile.kind()));
    (kept, side.unwrap_or(Side::First))
}
