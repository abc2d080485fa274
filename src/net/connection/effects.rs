//! Carries out what a conversation asks of the hall.

use super::waiting::Watching;
use super::{CloseReason, Connection};
use crate::engine::{GameId, Side};
use crate::hall::{Hall, Purpose, Session, Tv, Watcher, activity};
use crate::play::leaderboard::{League, Place, Query};
use crate::play::replay::{KeptMatch, Replay};
use crate::play::room::{Move, Phase};
use crate::play::versions::{Missing, Report};
use crate::player::activity::{Trouble, unix_time};
use crate::player::{Kind, LoginError, LoginOutcome, Name};
use crate::protocol::command::Credentials;
use crate::protocol::conversation::{Call, Effect, Input, Reply, Rivalry, Rollback, Wanted};
use crate::protocol::{ByeReason, Message, Profile, Refusal, Setting, Voice};

impl Connection {
    pub(super) fn make_move(&mut self, action: Move, rollback: Rollback) {
        if let Err(error) = self.session.act(action, self.conversation.summary().profile) {
            self.inform(Input::Reply(Reply::Move(rollback, error)));
        }
    }

    /// Carries out an effect, and hands any reply to the conversation.
    pub(super) async fn carry_out(&mut self, effect: Effect) -> Result<(), CloseReason> {
        let (session, profile) = (&mut self.session, self.conversation.summary().profile);
        let reply = match effect {
            Effect::Call(call) => Reply::Call(answer(call, session, profile).await),
            Effect::Login(credentials, attempt) => {
                let result = log_in(session, &credentials, profile).await;
                if result.is_ok() && profile.voice == Voice::Text {
                    self.recall_color().await;
                }
                Reply::Login(attempt, result)
            }
            Effect::SwitchKind => {
                let result = session.identity.switch_kind(profile.kind()).await;
                Reply::SwitchKind(result.map_err(Refusal::from))
            }
            Effect::Watch(code, query) => {
                let table = match code {
                    Some(code) => session.hall.tables.find(code).await.map(Some),
                    None => Ok(None),
                };
                let watcher = table.map(|table| Watcher::new(session.hall.clone(), table, query));
                Reply::Watch(watcher.map(|mut it| {
                    let first = it.first();
                    self.watcher = Some(Box::new(Watching::Board(it)));
                    first
                }))
            }
            Effect::Tv(name) => {
                let find = |name: Name| {
                    session.hall.accounts.find(&name).ok_or_else(|| Refusal::nobody(name.as_str()))
                };
                let tv = name.map(find).transpose().map(|it| Tv::new(session.hall.clone(), it));
                Reply::Tv(tv.map(|it| self.watcher = Some(Box::new(Watching::Tv(it)))))
            }
            Effect::Host(terms) => {
                Reply::Host(session.host(terms).await, session.hall.settings.web_url.clone())
            }
            Effect::Join(code) => Reply::Join(session.join(code, profile).await),
            Effect::Match(request, again) => {
                if self.input.has_more() {
                    session.hall.matches_sent_ahead.wait().await;
                }
                let rivalry = match &request.wanted {
                    Wanted::Named(name) if profile.voice != Voice::Bot => {
                        rivalry(session, name.clone(), request.start.game()).await
                    }
                    _ => None,
                };
                Reply::Match(again, session.enter_match(request, profile).map(|()| rivalry))
            }
            Effect::Move(action, rollback) => {
                self.make_move(action, rollback);
                return Ok(());
            }
            Effect::LeaveSeat(how) => {
                let notes = session.leave_seat(how).stored_notes(&session.hall.store).await;
                Reply::LeaveSeat(how, notes.map_err(|_| CloseReason::Bye(ByeReason::Storage))?)
            }
            Effect::PlayHouse => {
                session.play_house_now();
                return Ok(());
            }
            Effect::Defer { frame, stops_waiting } => {
                self.input.defer(frame);
                if stops_waiting {
                    session.stop_waiting();
                }
                return Ok(());
            }
            Effect::Close(reason) => return Err(CloseReason::Bye(reason)),
        };
        self.inform(Input::Reply(reply));
        Ok(())
    }

    async fn recall_color(&mut self) {
        let Some(who @ (player, kind)) = self.session.identity.player else { return };
        let chosen = activity::of(&self.session.hall, player, kind).await.color;
        self.inform(Input::Color(chosen));
        self.session.hall.activity.note_color(who, self.conversation.summary().has_color);
    }
}

/// `None` if the kept matches cannot be read.
async fn rivalry(session: &Session, opponent: Name, game: GameId) -> Option<Rivalry> {
    let own = session.identity.name()?;
    let counted = session.hall.reader.matches_of(Purpose::Rivalry, own.clone(), move |all| {
        let mut rivalry = Rivalry::default();
        for it in all.iter().filter(|it| it.game == game) {
            let side = it.clients().find(|it| *it.1 == own && it.2 == Kind::Human).map(|it| it.0);
            if let Some((other, _, kind)) =
                it.clients().find(|it| Some(it.0.other()) == side && *it.1 == opponent)
            {
                rivalry[kind as usize][usize::from(it.winner == other)] += 1;
            }
        }
        rivalry
    });
    counted.await.ok()
}

async fn answer(call: Call, session: &mut Session, profile: Profile) -> Result<Message, Refusal> {
    let (hall, asker) = (session.hall.clone(), session.identity.player);
    let find = |name: Name| hall.accounts.find(&name).ok_or_else(|| Refusal::nobody(name.as_str()));
    Ok(match call {
        Call::ChangeSecret(new, present) => {
            // Whoever sits at a page that is logged in need not be the one who logged in.
            if profile.voice == Voice::Page
                && let Some(name) = session.locked_player().and(session.identity.name())
            {
                let secret = Some(present.ok_or(LoginError::SecretNotGiven)?);
                session.identity.log_in(&Credentials::new(name, secret), profile.kind()).await?;
            }
            session.change_secret(&new).await.map(|()| Message::SecretChanged)?
        }
        Call::Pass => Message::Pass(session.identity.new_pass()?),
        Call::Decline(challenge) => {
            session.decline(challenge);
            Message::ChallengeDeclined
        }
        Call::Color(is_on) => {
            if let Some(who) = asker {
                hall.activity.note_color(who, is_on);
            }
            Message::Set(Setting::Color, is_on)
        }
        Call::Top(None, query) => Message::Top(hall.boards.top_with_place(query, asker).into()),
        Call::Top(Some(code), query) => {
            let standings = hall.tables.find(code).await?.standings();
            let own = session.identity.name().zip(asker.map(|(_, kind)| kind));
            let row = own.and_then(|(name, kind)| standings.row_of(&name, kind, query.order));
            Message::Top((standings.board(query), row.map_or(Place::Guest, Place::Ranked)).into())
        }
        Call::Rank(query) => match hall.boards.around(query, asker) {
            (Some(board), place) => Message::Rank((board, place).into()),
            (None, place) => Message::Unranked(query, place.into()),
        },
        Call::Stats(name) => {
            let (player, name) = find(name)?;
            let is_own = profile.voice == Voice::Text && asker.is_some_and(|it| it.0 == player);
            let bot = if is_own {
                Some(Box::new((activity::of(&hall, player, Kind::Bot).await, unix_time())))
            } else {
                None
            };
            Message::Stats(name, hall.boards.careers(player), bot)
        }
        Call::Matches(name) => {
            let (_, name) = find(name)?;
            let matches =
                hall.reader.matches_of(Purpose::MatchList, name.clone(), |all| all).await?;
            let matches =
                matches.into_iter().map(|it| as_seen_by(it, Some(&name), profile)).collect();
            Message::Matches(name, matches, unix_time())
        }
        Call::Replay(id) => {
            let own = session.identity.name();
            let found = match (id, own.clone()) {
                (Some(id), _) => hall.reader.kept_match(id).await,
                (None, Some(name)) => hall.reader.newest_match(name).await,
                (None, None) => Ok(None),
            };
            let found = found?.ok_or_else(|| Refusal::no_replay(id.is_some()))?;
            Message::Replay(Box::new(as_seen_by(found, own.as_ref(), profile)))
        }
        Call::Version(label) => {
            session.mailbox().label.lock().clone_from(&label);
            Message::Version(label)
        }
        Call::Report(game, asked) => {
            let name = session
                .identity
                .name()
                .ok_or_else(|| Refusal::no_report(game, Missing::Matches))?;
            let report = hall.reader.versions_of(Purpose::OwnReport, name, move |records| {
                let own = records.into_iter().find(|it| (it.0, it.1) == (profile.kind(), game));
                Report::of(game, &own.map(|it| it.2).unwrap_or_default(), &asked)
            });
            let report = report.await?.map_err(|it| Refusal::no_report(game, it))?;
            Message::Report(report.into(), unix_time())
        }
        Call::AfterRound { practised: true } => Message::AfterRound(None),
        Call::AfterRound { practised: false } => {
            let place = |league| hall.boards.place(Query { league, ..Query::default() }, asker);
            Message::AfterRound(Some([League::Everyone, League::Humans].map(place).into()))
        }
        Call::Who => {
            Message::Who { names: hall.accounts.present(), connections: hall.connections.playing() }
        }
        Call::Tables => Message::Tables(hall.tables.listings()),
        Call::Start => session.start_table().map(|()| Message::Started)?,
        Call::Remove(name) => session.remove_from_table(&name).map(|()| Message::Removed(name))?,
        Call::Stop => session.stop_table().map(|()| Message::Stopped)?,
        Call::StopHosting => {
            // A table in play stays its host's, who may yet want to stop it.
            if session.hosted_table().is_some_and(|table| table.phase == Phase::Waiting) {
                session.stop_hosting();
            }
            Message::Left
        }
    })
}

async fn log_in(
    session: &mut Session,
    credentials: &Credentials,
    profile: Profile,
) -> Result<(Name, LoginOutcome), Refusal> {
    let result = session.log_in(credentials, profile.kind()).await;
    let (name, outcome) = result
        .map_err(|error| refuse_login(&session.hall, &credentials.name, profile.kind(), error))?;
    tracing::debug!(%name, "logged in");
    if profile.kind() == Kind::Human {
        // Challenges to the name may stand already.
        session.mailbox().mark_stale();
    }
    if profile.voice == Voice::Page {
        // A page has buttons only for a table that it is told it hosts.
        let _ = session.own_table();
    }
    Ok((name, outcome))
}

/// Counts a refused login, and logs it against the player whose name was wanted, if there is one.
fn refuse_login(hall: &Hall, name: &Name, kind: Kind, error: LoginError) -> Refusal {
    let refusal = Refusal::from(error.clone());
    // The name is not traced, because it may be a secret that was typed in the wrong place.
    tracing::debug!(code = refusal.code.word(), "login refused");
    hall.metrics.count_refusal(refusal.code.word());
    let (name, code) = match &error {
        LoginError::Misspelt { listed, .. } => (&listed[0], "misspelt"),
        _ => (name, refusal.code.word()),
    };
    if let Some(player) = hall.accounts.find_for_login(name) {
        hall.activity.note((player, kind), Some(Trouble::now(code)), Some(false));
    }
    refusal
}

/// A match as this name saw it, or else as its first player did.
fn as_seen_by(kept: KeptMatch<Name>, name: Option<&Name>, profile: Profile) -> Replay {
    let side = name.and_then(|name| kept.side_of(name, profile.kind()));
    (kept, side.unwrap_or(Side::First))
}
