//! Carries out what a conversation asks of the hall.

use super::news::Watched;
use super::{CloseReason, Connection, calls};
use crate::engine::GameId;
use crate::hall::{Hall, Purpose, Session, Tv, Watcher};
use crate::play::pairing::Ending;
use crate::player::activity::Trouble;
use crate::player::{Kind, LoginError, LoginOutcome, Name};
use crate::protocol::command::Credentials;
use crate::protocol::conversation::{Effect, Input, Reply, Rivalry, Wanted};
use crate::protocol::{Profile, Refusal, Voice};

impl Connection {
    /// Carries out an effect, and hands any reply to the conversation.
    pub(super) async fn carry_out(&mut self, effect: Effect) -> Result<(), CloseReason> {
        // The future is boxed, or every idle connection would have room for a login and a report.
        if let Some(reply) = Box::pin(self.reply_to(effect)).await? {
            self.inform(Input::Reply(reply));
        }
        Ok(())
    }

    async fn reply_to(&mut self, effect: Effect) -> Result<Option<Reply>, CloseReason> {
        let (session, profile) = (&mut self.session, self.conversation.profile());
        let reply = match effect {
            Effect::Call(call) => Reply::Call(calls::answer(call, session, profile).await),
            Effect::Login(credentials, attempt) => {
                let result = log_in(session, &credentials, profile).await;
                if let (Ok((name, outcome)), Voice::Text) = (&result, profile.voice) {
                    self.recall_last_visit(name, *outcome).await;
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
                Reply::Watch(watcher.map(|mut watcher| {
                    let first = watcher.first();
                    self.news.watch(Watched::Board(watcher));
                    first
                }))
            }
            Effect::Tv(name) => {
                let find = |name: Name| {
                    session.hall.accounts.find(&name).ok_or_else(|| Refusal::nobody(name.as_str()))
                };
                let tv =
                    name.map(find).transpose().map(|player| Tv::new(session.hall.clone(), player));
                Reply::Tv(tv.map(|tv| self.news.watch(Watched::Tv(tv))))
            }
            Effect::Host(terms) => {
                Reply::Host(session.host(terms).await, session.hall.settings.web_url.clone())
            }
            Effect::Join(code) => Reply::Join(session.join(code, profile).await),
            Effect::Match(request, again) => {
                let rivalry = match &request.wanted {
                    Wanted::Named(name) if profile.voice != Voice::Bot => {
                        rivalry(session, name.clone(), request.start.game()).await
                    }
                    _ => None,
                };
                Reply::Match(again, session.enter_match(request, profile).map(|()| rivalry))
            }
            Effect::Move(attempt) => {
                let result = session.act(attempt.action, profile);
                Reply::Move(attempt, result)
            }
            Effect::LeaveSeat(how) => {
                let last_notes = session.leave_seat(how);
                Reply::LeaveSeat(how, session.once_stored(last_notes).await?)
            }
            Effect::PlayHouse => {
                session.play_house_now();
                return Ok(None);
            }
            Effect::Defer { frame, stops_waiting } => {
                self.input.defer(frame);
                if stops_waiting {
                    session.stop_waiting(Ending::Withdrawn);
                }
                return Ok(None);
            }
            Effect::Close(reason) => return Err(CloseReason::Bye(reason)),
        };
        Ok(Some(reply))
    }
}

/// `None` if the kept matches cannot be read.
async fn rivalry(session: &Session, opponent: Name, game: GameId) -> Option<Rivalry> {
    let own = session.identity.name()?;
    let counted = session.hall.reader.matches_of(Purpose::Rivalry, own.clone(), move |all| {
        let mut rivalry = Rivalry::default();
        for kept in all.iter().filter(|kept| kept.game == game) {
            let as_person =
                kept.clients().find(|&(_, name, kind)| *name == own && kind == Kind::Human);
            let Some((own_side, ..)) = as_person else { continue };
            for (side, name, kind) in kept.clients() {
                if side != own_side && *name == opponent {
                    rivalry[kind as usize][usize::from(kept.winner == side)] += 1;
                }
            }
        }
        rivalry
    });
    counted.await.ok()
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
        session.mailbox().note_hall_change();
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
