//! What a connection does between requests: wait for input, mail, boards and its own timers.

use std::future::pending;
use std::pin::Pin;
use std::time::Duration;

use futures::FutureExt;
use futures::future::OptionFuture;
use tokio::io::Interest;
use tokio::time::{Instant, Sleep, sleep, sleep_until};

use super::{CloseReason, Connection, Stream};
use crate::hall::{Hall, Tv, Watcher};
use crate::limits::{HANG_UP_CHECK, LINE_END_WAIT, MENTION_GAP, SHUTDOWN_PATIENCE};
use crate::protocol::conversation::{Input, Summary};
use crate::protocol::{ByeReason, Voice};

/// Whether to tell the client that its request has no line end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEndHint {
    NotDue,
    DueAt(Instant),
    /// The client has been told, or is a person whose keys come one by one.
    Never,
}

pub enum Watching {
    Board(Watcher),
    Tv(Tv),
}

impl Watching {
    async fn next(&mut self) -> Input {
        match self {
            Self::Board(watcher) => Input::Board(watcher.next().await),
            Self::Tv(tv) => Input::Tv(tv.next().await.into()),
        }
    }
}

impl Connection {
    /// Waits for anything that gives the connection something to do.
    pub(super) async fn wait(&mut self, mut timer: Pin<&mut Sleep>) -> Result<(), CloseReason> {
        self.note_waiting();
        self.note_unended_line();
        self.report(self.awaiting());
        if !self.conversation.summary().is_asked {
            self.input.shrink();
        }
        let wake_at = self.wake_at();
        // A later deadline is set only when the timer fires, which saves a reset at every request.
        if let Some(at) = wake_at.filter(|at| *at < timer.deadline()) {
            timer.as_mut().reset(at);
        }
        // Boxed, since a bot that plays needs neither, and its task should stay small.
        let watched = self.watcher.as_mut().map(|it| Box::pin(it.next()));
        let Summary { is_in_lobby, is_asked, profile, .. } = self.conversation.summary();
        let turns = self.session.turn_queue(profile.kind()).filter(|_| !is_asked);
        let table = is_in_lobby.then(|| Box::pin(new_table(&self.session.hall, self.mentioned)));
        let input = async {
            if self.input.has_room() {
                return self.input.fill(&mut self.stream).await;
            }
            Box::pin(hung_up(&mut self.stream, self.input.has_ended())).await;
            self.input.end();
            Ok(())
        };
        tokio::select! {
            biased;
            read = input => read?,
            () = self.session.mailbox().arrival(turns) => self.has_turn = turns.is_some(),
            Some(news) = OptionFuture::from(watched) => self.inform(news),
            Some(()) = OptionFuture::from(table) => self.mention_a_table(),
            () = timer.as_mut(), if wake_at.is_some() => {
                self.run_timers()?;
                timer.reset(self.wake_at().unwrap_or(self.idle_at()));
            }
        }
        Ok(())
    }

    pub(super) fn idle_at(&self) -> Instant {
        const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 3600);
        self.active_at + self.session.hall.settings.limits.idle_timeout.min(CENTURY)
    }

    /// Tells a person in the lobby of the newest table that waits for players, once.
    pub(super) fn mention_a_table(&mut self) {
        let tables = &self.session.hall.tables;
        self.mentioned.0 = *tables.opened.borrow();
        if let Some(table) = tables.newest_waiting()
            && self.session.hosted_table().is_none_or(|own| own.code != table.code)
            && self.conversation.summary().mentioned != Some(table.code)
        {
            self.inform(Input::TableWaits(table));
            self.mentioned.1 = Instant::now() + MENTION_GAP;
        }
    }

    fn wake_at(&self) -> Option<Instant> {
        let idle_at = self.can_be_idle().then(|| self.idle_at());
        let LineEndHint::DueAt(hint_at) = self.line_end_hint else { return idle_at };
        Some(idle_at.map_or(hint_at, |at| at.min(hint_at)))
    }

    fn run_timers(&mut self) -> Result<(), CloseReason> {
        let now = Instant::now();
        if matches!(self.line_end_hint, LineEndHint::DueAt(at) if now >= at) {
            self.line_end_hint = LineEndHint::Never;
            self.inform(Input::NoLineEnd);
        }
        if self.can_be_idle() && now >= self.idle_at() {
            Err(CloseReason::Bye(ByeReason::Idle))
        } else {
            Ok(())
        }
    }

    fn can_be_idle(&self) -> bool {
        self.watcher.is_none() && !self.waited
    }

    /// Restarts the idle time of a client that was waiting for a room, since waiting is not idling.
    fn note_waiting(&mut self) {
        let waits = self.question.is_none() && self.session.waits_for_a_room();
        if std::mem::replace(&mut self.waited, waits) && self.question.is_none() {
            self.active_at = Instant::now();
        }
    }

    fn note_unended_line(&mut self) {
        let is_typed =
            self.input.was_one_key() && self.conversation.summary().profile.voice == Voice::Text;
        self.line_end_hint = match self.line_end_hint {
            LineEndHint::Never => return,
            _ if !self.input.is_mid_line() => LineEndHint::NotDue,
            _ if is_typed => LineEndHint::Never,
            LineEndHint::NotDue => LineEndHint::DueAt(Instant::now() + LINE_END_WAIT),
            due => due,
        };
    }
}

/// Waits until more than `seen` tables have been opened, and then until `not_before`.
async fn new_table(hall: &Hall, (seen, not_before): (u64, Instant)) {
    let _ = hall.tables.opened.subscribe().wait_for(|count| *count > seen).await;
    sleep_until(not_before).await;
}

/// Waits for the client to close its side while the input buffer is full. No read can reach the end
/// of the input then, so this asks the socket.
async fn hung_up(stream: &mut impl Stream, is_known: bool) {
    let Some(socket) = stream.socket().filter(|_| !is_known) else { return pending().await };
    while !socket
        .ready(Interest::READABLE)
        .now_or_never()
        .is_some_and(|it| it.is_err() || it.is_ok_and(|it| it.is_read_closed()))
    {
        sleep(HANG_UP_CHECK).await;
    }
}

/// Waits for `wait`, but gives up early in a shutdown, so that there is time to say goodbye.
pub async fn before_shutdown<T>(
    dismissed: impl Future<Output = ByeReason>,
    wait: impl Future<Output = T>,
) -> Option<T> {
    let deadline = async {
        if dismissed.await != ByeReason::Shutdown {
            return pending().await;
        }
        Box::pin(sleep(SHUTDOWN_PATIENCE)).await;
    };
    tokio::select! {
        biased;
        value = wait => Some(value),
        () = deadline => None,
    }
}
