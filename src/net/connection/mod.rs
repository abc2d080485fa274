//! The loop of one connection: read, converse, wait for the commit, write once.

mod acceptor;
mod effects;
mod input;
mod output;
mod reporting;
mod splits;
mod stream;
#[cfg(test)]
mod tests;
mod waiting;

use std::future::poll_fn;
use std::io;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;

use tokio::time::{Instant, sleep_until, timeout};
use tracing::Instrument;

use crate::hall::{Hall, Mail, Session, Slot, Status, Turns};
use crate::limits::{GREETING_DELAY, OUTPUT_BYTES_PER_TURN, REQUESTS_PER_TURN};
use crate::player::activity::Awaiting;
use crate::protocol::codec::{Foreign, Frame};
use crate::protocol::conversation::{Context, Conversation, Effect, Input, Summary};
use crate::protocol::{ByeReason, Voice, web_pointer};
pub use acceptor::Acceptor;
use input::FrameReader;
pub use output::hang_up;
use output::{let_others_read, send};
use reporting::Stage;
use stream::AnyStream;
pub use stream::Stream;
use waiting::{LineEndHint, Watching, before_shutdown};

#[derive(Clone, Copy, Debug)]
enum CloseReason {
    Bye(ByeReason),
    EndOfInput,
    /// The socket failed, or the client took no output.
    Broken,
}

impl From<io::Error> for CloseReason {
    fn from(error: io::Error) -> Self {
        tracing::debug!(%error, "the connection broke");
        Self::Broken
    }
}

/// What is left to do about the mail. It is boxed, or every connection's task would have room for it.
enum Opened {
    Delivered(Option<Box<Effect>>),
    /// Until a commit, or until the connection's turn.
    Held(Box<Mail>),
}

struct Connection {
    stream: AnyStream,
    input: FrameReader,
    conversation: Conversation,
    session: Session,
    watcher: Option<Box<Watching>>,
    has_written: bool,
    is_stale: bool,
    /// It was woken in its turn, so its next mail need not wait for another.
    has_turn: bool,
    stage: Stage,
    /// When the open question was asked, or else when the last whole request came.
    active_at: Instant,
    /// The number of the open question, so that pings cannot keep one question open for ever.
    question: Option<u64>,
    /// Whether the client was waiting for a room at the last check.
    waited: bool,
    line_end_hint: LineEndHint,
    /// How many tables had been opened at the last check, and when the next may be announced.
    mentioned: (u64, Instant),
}

/// Serves a client in a task of its own.
pub fn spawn(
    stream: impl Stream,
    hall: &Arc<Hall>,
    slot: Slot,
    peer: IpAddr,
    conversation: Conversation,
) {
    let span = tracing::debug_span!("connection", id = slot.id, %peer);
    *slot.mailbox.status.lock() = Some(Status::new(peer));
    let connection = Connection {
        stream: stream.into_any(),
        input: FrameReader::default(),
        conversation,
        session: Session::new(hall.clone(), slot),
        watcher: None,
        has_written: false,
        is_stale: false,
        has_turn: false,
        stage: Stage::Silent,
        active_at: Instant::now(),
        question: None,
        waited: false,
        line_end_hint: LineEndHint::NotDue,
        mentioned: (0, Instant::now()),
    };
    let task = Box::new(connection).run();
    // A span that nobody logs would still take room in every task.
    match span.is_disabled() {
        true => hall.tasks.spawn_unboxed(task),
        false => hall.tasks.spawn(task.instrument(span)),
    }
}

impl Connection {
    async fn run(mut self: Box<Self>) {
        tracing::debug!("connected");
        let Err(cause) = self.converse().await;
        tracing::debug!(?cause, "closing");
        // Boxed, as are the effects, so that an idle connection does not carry their state.
        Box::pin(self.close(cause)).await;
    }

    async fn converse(&mut self) -> Result<std::convert::Infallible, CloseReason> {
        let _ = Box::pin(timeout(GREETING_DELAY, self.input.fill(&mut self.stream))).await;
        let hall = &self.session.hall;
        self.inform(Input::Connected(hall.settings.motd.clone(), hall.tables.newest_waiting()));
        let mut idle = pin!(sleep_until(self.idle_at()));
        loop {
            self.deliver_mail().await?;
            if self.is_stale || self.conversation.summary().unsent_bytes > 0 {
                self.update_hall_state();
            }
            let drained = self.take_turn().await?;
            let Summary { unsent_bytes, has_unstored_rounds, .. } = self.conversation.summary();
            if unsent_bytes > 0 && !has_unstored_rounds {
                let_others_read().await;
            }
            self.store_rounds().await?;
            self.flush().await?;
            if !drained {
                self.report(Awaiting::Reader);
                tokio::task::yield_now().await;
            } else if !self.input.has_ended() {
                self.wait(idle.as_mut()).await?;
            } else if self.watcher.is_some() {
                self.session.hang_up_on_table();
                self.session.identity.give_up_name();
                self.wait(idle.as_mut()).await?;
            } else {
                return Err(CloseReason::EndOfInput);
            }
        }
    }

    fn handle(&mut self, input: Input) -> Option<Effect> {
        let storage_is_up = self.session.hall.store.is_up();
        self.conversation.handle(input, &mut Context { rng: &mut rand::rng(), storage_is_up })
    }

    /// Passes on an input of a kind that has no effect.
    fn inform(&mut self, input: Input) {
        let effect = self.handle(input);
        debug_assert!(effect.is_none(), "{effect:?} was dropped");
    }

    /// Passes on the mail. A room's notes wait until what they tell of is stored.
    async fn deliver_mail(&mut self) -> Result<(), CloseReason> {
        let effect = match self.open_mail()? {
            Opened::Delivered(effect) => effect,
            Opened::Held(mail) => Box::pin(self.deliver_in_time(mail)).await?,
        };
        self.has_turn = false;
        let Some(effect) = effect else { return Ok(()) };
        Box::pin(self.carry_out(*effect)).await
    }

    fn open_mail(&mut self) -> Result<Opened, CloseReason> {
        let Summary { awaits_reply, is_in_lobby, .. } = self.conversation.summary();
        let mut mail =
            self.session.mailbox().take(awaits_reply, is_in_lobby).map_err(CloseReason::Bye)?;
        self.is_stale |= mail.is_stale;
        if let Some(from_admin) = mail.from_admin.take() {
            let renamed = from_admin.new_name.map(Input::Renamed);
            for input in
                renamed.into_iter().chain(from_admin.notices.into_iter().map(Input::Notice))
            {
                self.inform(input);
            }
        }
        Ok(if mail.notes.is_empty() {
            Opened::Delivered(None)
        } else if mail.receipts.is_empty() && self.turn_queue().is_none() {
            Opened::Delivered(self.handle(Input::Notes(mail.notes)).map(Box::new))
        } else {
            Opened::Held(mail.into())
        })
    }

    async fn deliver_in_time(
        &mut self,
        mail: Box<Mail>,
    ) -> Result<Option<Box<Effect>>, CloseReason> {
        // As in `store_rounds`, this spares most waits their timer.
        let_others_read().await;
        // All who wait for one commit wake together.
        self.has_turn &= mail.is_stored();
        let (store, mailbox) = (&self.session.hall.store, self.session.mailbox());
        let stored = before_shutdown(mailbox.dismissed(), mail.stored_notes(store)).await;
        let notes = stored.and_then(Result::ok).ok_or(CloseReason::Bye(ByeReason::Storage))?;
        if let Some(turns) = self.turn_queue() {
            turns.wait().await;
        }
        Ok(self.handle(Input::Notes(notes)).map(Box::new))
    }

    fn turn_queue(&self) -> Option<&Turns> {
        let kind = self.conversation.summary().profile.kind();
        self.session.turn_queue(kind).filter(|_| !self.has_turn)
    }

    /// Hands a request to the conversation, and gives any effect that may have to wait. That is boxed
    /// at once, or every connection's task would have room for one. The flag says that it made a move.
    fn request(&mut self, frame: Frame) -> (Option<Box<Effect>>, bool) {
        let effect = self.handle(Input::Frame(frame));
        if !self.conversation.summary().is_watching {
            self.watcher = None;
        }
        match effect {
            Some(Effect::Move(action, rollback)) => {
                self.make_move(action, rollback);
                (None, true)
            }
            effect => (effect.map(Box::new), false),
        }
    }

    /// Carries out the effect of a request, unless the hall closes the connection first.
    async fn perform(&mut self, effect: Box<Effect>) -> Result<(), CloseReason> {
        // A board must show the rounds before it, and a round belongs to the name that played it.
        self.store_rounds().await?;
        let mailbox = self.session.mailbox().clone();
        tokio::select! {
            biased;
            done = self.carry_out(*effect) => done,
            reason = mailbox.dismissed() => Err(CloseReason::Bye(reason)),
        }
    }

    /// Handles the requests that have arrived, up to a bound. Says whether that was all of them.
    async fn take_turn(&mut self) -> Result<bool, CloseReason> {
        let (mut heard, mut drained) = (false, false);
        for _ in 0..REQUESTS_PER_TURN {
            if self.conversation.summary().awaits_opponent {
                Box::pin(self.read_ahead()).await?;
            }
            let Some(frame) = self.next_frame() else {
                drained = true;
                break;
            };
            heard |= !matches!(frame, Frame::Negotiation(_));
            if heard {
                self.stage = self.stage.max(Stage::HasSpoken);
            }
            if self.conversation.summary().profile.voice == Voice::Bot
                && self.input.splits.take_hint()
            {
                self.inform(Input::SplitRequests);
            }
            let (effect, has_moved) = self.request(frame);
            let may_have_mail = has_moved || effect.is_some();
            if let Some(effect) = effect {
                Box::pin(self.perform(effect)).await?;
            }
            if may_have_mail {
                self.deliver_mail().await?;
            }
            self.update_hall_state();
            if self.conversation.summary().unsent_bytes >= OUTPUT_BYTES_PER_TURN {
                break;
            }
        }
        let Summary { is_in_lobby, question, .. } = self.conversation.summary();
        if heard && is_in_lobby {
            self.mention_a_table();
        }
        if heard && self.line_end_hint != LineEndHint::Never {
            self.line_end_hint = LineEndHint::NotDue;
        }
        if question != self.question || heard && question.is_none() {
            (self.active_at, self.question) = (Instant::now(), question);
        } else if self.question.is_some() && Instant::now() >= self.idle_at() {
            return Err(CloseReason::Bye(ByeReason::Idle));
        }
        Ok(drained)
    }

    /// Shows the conversation the next request during a wait for an opponent, which it may end.
    async fn read_ahead(&mut self) -> Result<(), CloseReason> {
        while !self.input.has_deferred()
            && let Some(frame) = self.input.next()
        {
            if let Some(effect) = self.handle(Input::Frame(frame)) {
                self.carry_out(effect).await?;
            }
        }
        if self.input.has_ended() {
            self.session.stop_waiting();
        }
        self.deliver_mail().await
    }

    /// The play page is told where it stands after each request, and after anything else it is told.
    /// A terminal is told only of changes.
    fn update_hall_state(&mut self) {
        if std::mem::take(&mut self.is_stale)
            || self.conversation.summary().profile.voice == Voice::Page
        {
            self.inform(Input::Hall(self.session.hall_state()));
        }
    }

    /// Requests are answered in order, so none is read while a room owes a reply.
    fn next_frame(&mut self) -> Option<Frame> {
        if self.conversation.summary().awaits_reply { None } else { self.input.next() }
    }

    /// Waits until the rounds that the output tells of are committed. If they cannot be, that part
    /// of the output is dropped.
    async fn store_rounds(&mut self) -> Result<(), CloseReason> {
        if !self.conversation.summary().has_unstored_rounds {
            return Ok(());
        }
        let receipt = self.session.submit(self.conversation.transmit().take_rounds());
        // The writer's turn comes next, and a quick disk has committed by the end of it. So most
        // rounds need no timer, and an idle connection carries none.
        let_others_read().await;
        let (store, mailbox) = (&self.session.hall.store, self.session.mailbox());
        if receipt.is_stored()
            || Box::pin(async { before_shutdown(mailbox.dismissed(), store.stored(receipt)).await })
                .await
                == Some(true)
        {
            return Ok(());
        }
        self.conversation.transmit().retract();
        Err(CloseReason::Bye(ByeReason::Storage))
    }

    async fn flush(&mut self) -> io::Result<()> {
        let transmit = self.conversation.transmit();
        if !transmit.bytes().is_empty() {
            self.has_written = true;
            let status = &self.session.mailbox().status;
            let note_wait =
                || status.lock().iter_mut().for_each(|it| it.awaiting = Awaiting::Reader);
            send(&mut self.stream, transmit.bytes(), note_wait).await?;
            transmit.sent();
        }
        Ok(())
    }

    async fn close(mut self: Box<Self>, mut cause: CloseReason) {
        self.report_departure(cause);
        self.session.identity.announce_leaving();
        let reason = if let CloseReason::Bye(reason) = cause { Some(reason) } else { None };
        let left = match self.handle(Input::Closing(reason)) {
            Some(leave) => {
                let mailbox = self.session.mailbox().clone();
                before_shutdown(mailbox.dismissed(), self.carry_out(leave)).await.unwrap_or(Ok(()))
            }
            None => Ok(()),
        };
        if let Err(failure) = self.store_rounds().await.and(left)
            && !matches!(cause, CloseReason::Broken)
        {
            cause = failure;
        }
        if let CloseReason::Bye(reason) = cause {
            self.inform(Input::Goodbye(reason));
        }
        let Self { stream, mut conversation, session, has_written, .. } = *self;
        let page = session.hall.settings.web_url.clone();
        // The name is freed before the goodbye is sent, so that the client can log in again at once.
        drop(session);
        match cause {
            CloseReason::Broken => {}
            CloseReason::Bye(ByeReason::Foreign(Foreign::Http)) => {
                hang_up(stream, web_pointer(page.as_deref(), !has_written).as_bytes()).await
            }
            _ => hang_up(stream, conversation.transmit().bytes()).await,
        }
    }
}
