//! Keeping the hall informed of how a client is getting on, for `dicehall admin players`.

use super::{CloseReason, Connection};
use crate::player::Kind;
use crate::player::activity::{Awaiting, Trouble};
use crate::protocol::ByeReason;

#[derive(Debug, Default)]
pub struct Reporter {
    has_spoken: bool,
    /// The client has finished a round since its last login.
    has_played: bool,
}

impl Reporter {
    pub fn note_request(&mut self) {
        self.has_spoken = true;
    }
}

impl Connection {
    pub(super) fn awaiting(&self) -> Awaiting {
        if self.input.lacks_line_end() {
            Awaiting::LineEnd
        } else if self.conversation.is_asked() {
            Awaiting::Answer
        } else if self.idle.is_paused || self.conversation.is_watching() {
            Awaiting::Server
        } else if self.reporter.has_spoken {
            Awaiting::Request
        } else {
            Awaiting::FirstRequest
        }
    }

    /// Updates the connection's status. The hall's log is told only of a login, an error, and the
    /// first round after either.
    pub(super) fn report(&mut self, awaiting: Awaiting) {
        let progress = self.conversation.take_progress();
        let who = self.session.identity.player;
        let (log, mut status) =
            (&self.session.hall.activity, self.session.mailbox().card.status.lock());
        let Some(status) = &mut *status else { return };
        let note = |who: Option<_>, trouble, is_well| {
            if let Some(who) = who {
                log.note(who, trouble, is_well);
            }
        };
        let before = status.player.map(|player| (player, status.kind));
        if before != who {
            note(before, None, None);
            // A person who has logged in needs no more help. A bot has yet to show that it plays.
            note(who, None, matches!(who, Some((_, Kind::Human))).then_some(true));
            (status.trouble, self.reporter.has_played) = (None, false);
        }
        status.player = who.map(|(player, _)| player);
        status.kind = who.map_or(self.conversation.profile().kind(), |(_, kind)| kind);
        (status.awaiting, status.since) = (awaiting, self.idle.since);
        if let Some(code) = progress.trouble {
            let trouble = Trouble::now(code);
            status.trouble = Some(trouble.clone());
            note(who, Some(trouble), Some(false));
        }
        if progress.has_finished_a_round
            && (status.trouble.take().is_some() || !self.reporter.has_played)
        {
            self.reporter.has_played = true;
            note(who, None, Some(true));
        }
    }

    /// Logs how the client left. Call it before an open round is settled, as that closes the question.
    pub(super) fn report_departure(&mut self, cause: CloseReason) {
        let awaiting = self.awaiting();
        self.report(awaiting);
        self.note_place();
        let Some(mut status) = self.session.mailbox().card.status.lock().take() else { return };
        let has_failed = status.kind == Kind::Bot && self.conversation.is_new_to_game();
        let code = match (cause, awaiting) {
            _ if status.trouble.is_some() => None,
            (CloseReason::Bye(ByeReason::Idle), Awaiting::Answer) => Some("idle"),
            (CloseReason::EndOfInput | CloseReason::Broken, Awaiting::Answer) if has_failed => {
                Some("hung-up")
            }
            _ => None,
        };
        let (log, trouble) = (&self.session.hall.activity, code.map(Trouble::now));
        status.trouble = status.trouble.or(trouble.clone());
        match status.player {
            Some(player) => log.note((player, status.kind), trouble, code.map(|_| false)),
            None if status.trouble.is_some() => log.note_failed_visit(status),
            None => {}
        }
    }
}
