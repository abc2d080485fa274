//! Answers the requests whose reply is one message from the hall, such as `top`, `stats` and `report`.

use crate::engine::{GameId, Side};
use crate::hall::{Purpose, Session, activity};
use crate::play::leaderboard::Place;
use crate::play::replay::{KeptMatch, Replay};
use crate::play::room::Phase;
use crate::play::versions::{Asked, History, Missing, Report};
use crate::player::activity::unix_time;
use crate::player::{Kind, LoginError, Name};
use crate::protocol::command::Credentials;
use crate::protocol::conversation::Call;
use crate::protocol::{AfterRound, Message, Profile, Refusal, Setting, Voice, Whose};

pub async fn answer(
    call: Call,
    session: &mut Session,
    profile: Profile,
) -> Result<Message, Refusal> {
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
        Call::Top(None, query) => {
            let (board, place) = hall.boards.top_with_place(query, asker);
            Message::Top(board.into(), place)
        }
        Call::Top(Some(code), query) => {
            let standings = hall.tables.find(code).await?.standings();
            let own = session.identity.name().zip(asker.map(|(_, kind)| kind));
            let row = own.and_then(|(name, kind)| standings.row_of(&name, kind, query.order));
            Message::Top(standings.board(query).into(), row.map_or(Place::Guest, Place::Ranked))
        }
        Call::Rank(query) => match hall.boards.around(query, asker) {
            (Some(board), place) => Message::Rank(board.into(), place),
            (None, place) => Message::Unranked(query, place.into()),
        },
        Call::Stats(name) => {
            let (player, name) = find(name)?;
            let is_own =
                profile.voice == Voice::Text && asker.is_some_and(|(own, _)| own == player);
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
            session.mailbox().card.label.lock().clone_from(&label);
            Message::Version(label)
        }
        Call::Report(game, asked) => {
            let name = session
                .identity
                .name()
                .ok_or_else(|| Refusal::no_report(game, Missing::Matches))?;
            let report = hall.reader.histories_of(Purpose::OwnReport, name, move |all| {
                own_report(&all, (profile.kind(), game), &asked)
            });
            let (report, whose) = report.await?.map_err(|it| Refusal::no_report(game, it))?;
            Message::Report(report.into(), unix_time(), whose)
        }
        Call::AfterRound { practised: true } => Message::AfterRound(AfterRound::Practice),
        Call::AfterRound { practised: false } => {
            let prospect = asker.and_then(|(player, _)| hall.boards.prospect(player));
            Message::AfterRound(
                prospect.map_or(AfterRound::Guest, |it| AfterRound::Ranked(it.into())),
            )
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

/// A person who has no such report of their own gets their bot's.
fn own_report(
    all: &[History],
    (kind, game): (Kind, GameId),
    asked: &Asked,
) -> Result<(Report, Whose), Missing> {
    let history = |kind| all.iter().find(|history| (history.kind, history.game) == (kind, game));
    let own = history(kind).ok_or(Missing::Matches).and_then(|own| Report::of(own, asked));
    match (own, history(Kind::Bot).filter(|_| kind == Kind::Human)) {
        (Err(_), Some(of_bot)) => Ok((Report::of(of_bot, asked)?, Whose::TheirBot)),
        (own, of_bot) => {
            let own = own?;
            let newest =
                of_bot.and_then(|history| history.tallies.first()).map(|(label, _)| label.clone());
            let label =
                newest.filter(|label| own.versions.iter().all(|version| version.label != *label));
            Ok((own, Whose::Own(label)))
        }
    }
}

/// A match as this name saw it, or else as its first player did.
fn as_seen_by(kept: KeptMatch<Name>, name: Option<&Name>, profile: Profile) -> Replay {
    let side = name.and_then(|name| kept.side_of(name, profile.kind()));
    (kept, side.unwrap_or(Side::First))
}
