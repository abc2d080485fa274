//! The loop of one connection: read, converse, wait for the commit, write once.

mod acceptor;

mod effects;
mod input;
mod output;
mod reporting;
#[cfg(test)]
mod tests;
mod waiting;

use std::io;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep_until, timeout};

use tracing::Instrument;

use crate::hall::{Hall, Mail, Notice, Session, Slot, Status, Watcher};
use crate::limits::{
    ASKED_OUTPUT_BYTES, GREETING_DELAY, KEPT_OUTPUT_BYTES, OUTPUT_BYTES_PER_TURN, REQUESTS_PER_TURN,
};
use crate::player::Kind;
use crate::player::activity::Awaiting;
use crate::protocol::codec::{Foreign, Frame, NO_TIMING_MARK};
use crate::protocol::conversation::{Context, Conversation, Effect};
use crate::protocol::{ByeReason, Message, Profile, web_pointer};
use crate::text::{Words, is_one_of};
pub use acceptor::Acceptor;
use effects::Failure;
use input::Input;
use output::{hang_up, let_others_read, send};
use reporting::Stage;
use waiting::{LineEndHint, before_shutdown};

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send {
    /// The socket underneath, if it can be reached.
    fn socket(&self) -> Option<&TcpStream> {
        None
    }
}

impl Stream for TcpStream {
    fn socket(&self) -> Option<&TcpStream> {
        Some(self)
    }
}

impl Stream for tokio_rustls::server::TlsStream<TcpStream> {
    fn socket(&self) -> Option<&TcpStream> {
        Some(self.get_ref().0)
    }
}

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

struct Connection<S> {
    stream: S,
    input: Input,
    conversation: Conversation,
    session: Session,
    watcher: Option<Box<Watcher>>,

    has_written: bool,
    stage: Stage,
    /// The last whole request, or the asking of the question that is open.
    active_at: Instant,
    question: Option<u64>,
    /// Whether it was waiting for a table when it last looked.
    waited: bool,
    line_end_hint: LineEndHint,
    /// How many tables had been opened at the last look, and when one may next be mentioned unasked.
    mentioned: (u64, Instant),
}

/// Serves a client in a task of its own.
pub fn spawn(
    stream: impl Stream + 'static,
    hall: &Arc<Hall>,
    slot: Slot,
    peer: IpAddr,
    profile: Profile,
) {
    let span = tracing::debug_span!("connection", id = slot.id, %peer);
    *slot.mailbox.status.lock() = Some(Status::new(peer));
    let connection = Connection {
        stream,
        input: Input::default(),
        conversation: Conversation::new(profile),
        session: Session::new(hall.clone(), slot),
        watcher: None,

        has_written: false,
        stage: Stage::Silent,
        active_at: Instant::now(),
        question: None,
        waited: false,
        line_end_hint: LineEndHint::NotDue,
        mentioned: (0, Instant::now()),
    };
    hall.tasks.spawn(Box::new(connection).run().instrument(span));
}

impl<S: Stream> Connection<S> {
    async fn run(mut self: Box<Self>) {
        tracing::debug!("connected");
        let Err(cause) = self.converse().await;
        tracing::debug!(?cause, "closing");
        // Boxed, as are the effects, so that an idle connection does not carry their state.
        Box::pin(self.close(cause)).await;
    }

    async fn converse(&mut self) -> Result<std::convert::Infallible, CloseReason> {
        let _ = timeout(GREETING_DELAY, self.input.fill(&mut self.stream)).await;
        self.conversation.greet(
            self.session.hall.settings.motd.clone(),
            self.session.hall.tables.newest_waiting(),
        );
        let mut idle = pin!(sleep_until(self.idle_at()));
        loop {
            self.deliver_mail().await?;
            if !self.conversation.out.bytes.is_empty() {
                self.tell_page(None);
            }
            let drained = self.take_turn().await?;
            if self.conversation.unstored.rounds.is_empty()
                && !self.conversation.out.bytes.is_empty()
            {
                let_others_read().await;
            }
            self.store_rounds().await?;
            self.report(Awaiting::Reader);
            self.flush().await?;
            if !drained {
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

    /// Passes on the admin's part of the mail, and returns the rest.
    fn take_mail(&mut self) -> Result<Mail, CloseReason> {
        let conversation = &mut self.conversation;
        let mail = self
            .session
            .mailbox()
            .take(conversation.awaits_reply(), conversation.is_free_for_news());
        let mut mail = mail.map_err(CloseReason::Bye)?;
        mail.new_name.take().into_iter().for_each(|name| conversation.renamed(name));
        mail.notices.drain(..).for_each(|notice| match notice {
            Notice::Admin(words) => conversation.notice(words),
            Notice::Challenge(name, game) => conversation.challenged(name, game),
        });
        Ok(mail)
    }

    /// Passes on the mail. A room's notes wait until what they tell of is stored.
    async fn deliver_mail(&mut self) -> Result<(), CloseReason> {
        let mail = self.take_mail()?;
        if mail.notes.is_empty() {
            return Ok(());
        }
        if !mail.receipts.is_empty() {
            let stored = self.session.hall.store.all_stored(mail.receipts);
            let stored =
                Box::pin(before_shutdown(self.session.mailbox().dismissed(), stored)).await;
            stored.and_then(Result::ok).ok_or(CloseReason::Bye(ByeReason::Storage))?;
        }
        if let Some(crowd) = self.session.crowd(self.conversation.out.profile.kind()) {
            Box::pin(crowd.wait()).await;
        }
        match self.conversation.deliver(mail.notes) {
            Some(effect) => Box::pin(self.carry_out(effect)).await,
            None => Ok(()),
        }
    }

    async fn perform(&mut self, effect: Effect) -> Result<(), CloseReason> {
        // A board must show the rounds before it, and a round belongs to the name that played it.
        self.store_rounds().await?;
        let mailbox = self.session.mailbox().clone();
        tokio::select! {
            biased;
            done = self.carry_out(effect) => done,
            reason = mailbox.dismissed() => Err(CloseReason::Bye(reason)),
        }
    }

    async fn carry_out(&mut self, effect: Effect) -> Result<(), CloseReason> {
        let profile = self.conversation.out.profile;
        self.conversation.resume(
            match effects::respond(effect, &mut self.session, profile, &mut self.watcher).await {
                Ok(response) => Ok(response),
                Err(Failure::Refused(refusal)) => Err(refusal),
                Err(Failure::Close(reason)) => return Err(CloseReason::Bye(reason)),
            },
        );
        Ok(())
    }

    /// Handles the requests that have arrived, up to a bound. Says whether that was all of them.
    async fn take_turn(&mut self) -> Result<bool, CloseReason> {
        let (mut heard, mut drained) = (false, false);
        for _ in 0..REQUESTS_PER_TURN {
            if self.conversation.awaits_an_opponent() {
                Box::pin(self.look_past_the_wait()).await?;
            }
            let Some(frame) = self.next_frame() else {
                drained = true;
                break;
            };
            heard |= !matches!(frame, Frame::Negotiation(_));
            if heard {
                self.stage = self.stage.max(Stage::HasSpoken);
            }
            let effect = self.hear(frame)?;
            if !self.conversation.is_watching() {
                self.watcher = None;
            }
            if let Some(effect) = effect {
                match effect {
                    // The commonest effect never waits, and is spared the state of those that do.
                    Effect::Move(action) => {
                        let profile = self.conversation.out.profile;
                        self.conversation.resume(effects::make_move(
                            &self.session,
                            action,
                            profile,
                        ));
                    }
                    effect => Box::pin(self.perform(effect)).await?,
                }
                self.deliver_mail().await?;
            }
            self.tell_page(Some(&Message::Done));
            if self.conversation.out.bytes.len() >= OUTPUT_BYTES_PER_TURN {
                break;
            }
        }
        if heard && self.conversation.is_free_for_news() {
            self.mention_a_table();
        }
        if heard && self.line_end_hint != LineEndHint::Never {
            self.line_end_hint = LineEndHint::NotDue;
        }
        let question = self.conversation.open_question();
        if question != self.question || heard && question.is_none() {
            (self.active_at, self.question) = (Instant::now(), question);
        } else if self.question.is_some() && Instant::now() >= self.idle_at() {
            return Err(CloseReason::Bye(ByeReason::Idle));
        }
        Ok(drained)
    }

    /// A bot's wait for an opponent ends if all that it has to say next is that it is going.
    async fn look_past_the_wait(&mut self) -> Result<(), CloseReason> {
        let is_blank =
            |frame: &Frame| matches!(frame, Frame::Line(line) if Words::of(line).next().is_none());
        while self.input.peek().is_some_and(is_blank) {
            self.input.next();
            if self.conversation.out.profile.kind() == Kind::Human {
                self.session.hurry();
            }
        }
        let is_going = match self.input.peek() {
            Some(Frame::Line(line)) => {
                Words::of(line).lone().is_some_and(|it| is_one_of(it, &["leave", "quit"]))
            }
            other => matches!(other, Some(Frame::Quit | Frame::Interrupt)),
        };
        if is_going || self.input.has_ended() {
            self.session.stop_waiting();
        }
        self.deliver_mail().await
    }

    /// The play page is told where it stands after each request, and after anything else it is told.
    fn tell_page(&mut self, then: Option<&Message>) {
        if self.conversation.out.profile.is_page() {
            let hosted = self.session.hosted_table().map(|table| table.code);
            self.conversation.tell_whereabouts(self.session.locked_player().is_some(), hosted);
            then.into_iter().for_each(|message| self.conversation.out.say(message));
        }
    }

    /// Requests are answered in order, so none is read while a room owes a reply.
    fn next_frame(&mut self) -> Option<Frame> {
        if self.conversation.awaits_reply() { None } else { self.input.next() }
    }

    fn hear(&mut self, frame: Frame) -> Result<Option<Effect>, CloseReason> {
        match frame {
            Frame::Line(line) => {
                return Ok(self.with_context(|it, context| it.hear(&line, context)));
            }
            Frame::TooLong => self.conversation.hear_too_long(),
            Frame::NotUtf8 => self.conversation.hear_not_utf8(),
            Frame::Negotiation(reply) => self.conversation.out.bytes.extend(reply),
            Frame::Interrupt => {
                // Not left until telnet asks: that may be a read later, after the close.
                self.conversation.out.bytes.extend(NO_TIMING_MARK);
                return Err(CloseReason::Bye(ByeReason::Quit));
            }
            Frame::Quit => return Err(CloseReason::Bye(ByeReason::Quit)),
            Frame::Foreign(what) => return Err(CloseReason::Bye(ByeReason::Foreign(what))),
        }
        Ok(None)
    }

    fn with_context<T>(&mut self, act: impl FnOnce(&mut Conversation, &mut Context<'_>) -> T) -> T {
        let storage_is_up = self.session.hall.store.is_up();
        act(&mut self.conversation, &mut Context { rng: &mut rand::rng(), storage_is_up })
    }

    /// Waits until the rounds that the output tells of are committed. If they are not, it takes
    /// the telling back.
    async fn store_rounds(&mut self) -> Result<(), CloseReason> {
        let unstored = &mut self.conversation.unstored;
        if unstored.rounds.is_empty() {
            return Ok(());
        }
        let receipt = self.session.submit(unstored.rounds.drain(..));
        let stored = self.session.hall.store.stored(receipt);
        if before_shutdown(self.session.mailbox().dismissed(), stored).await == Some(true) {
            return Ok(());
        }
        self.conversation.out.bytes.truncate(unstored.safe_bytes);
        Err(CloseReason::Bye(ByeReason::Storage))
    }

    async fn flush(&mut self) -> io::Result<()> {
        let kept =
            if self.conversation.is_asked() { ASKED_OUTPUT_BYTES } else { KEPT_OUTPUT_BYTES };
        let bytes = &mut self.conversation.out.bytes;
        if !bytes.is_empty() {
            self.has_written = true;
            send(&mut self.stream, bytes).await?;
            bytes.clear();
            bytes.shrink_to(kept);
        }
        Ok(())
    }

    async fn close(mut self: Box<Self>, mut cause: CloseReason) {
        self.report_departure(cause);
        self.session.identity.announce_leaving();
        if !matches!(cause, CloseReason::Bye(ByeReason::Shutdown | ByeReason::Storage)) {
            let sent_away = matches!(
                cause,
                CloseReason::Bye(ByeReason::Kicked | ByeReason::Banned | ByeReason::NameChanged)
            );
            self.with_context(|it, context| it.depart(sent_away, context));
        }
        let left = match self.conversation.leave_seat() {
            Some(leave) if !matches!(cause, CloseReason::Bye(ByeReason::Storage)) => {
                let mailbox = self.session.mailbox().clone();
                before_shutdown(mailbox.dismissed(), self.carry_out(leave)).await.unwrap_or(Ok(()))
            }
            _ => Ok(()),
        };
        if let Err(failure) = self.store_rounds().await.and(left)
            && !matches!(cause, CloseReason::Broken)
        {
            cause = failure;
        }
        let Self { stream, mut conversation, session, has_written, .. } = *self;
        let page = session.hall.settings.web_url.clone();
        // Before the goodbye, so that whoever reads it can have the name again at once.
        drop(session);
        match cause {
            CloseReason::Broken => return,
            CloseReason::EndOfInput => {}
            CloseReason::Bye(ByeReason::Foreign(Foreign::Http)) => {
                let pointer = web_pointer(page.as_deref(), !has_written);
                conversation.out.bytes = pointer.into_bytes();
            }
            CloseReason::Bye(reason) => conversation.out.say(&Message::Bye(reason)),
        }
        hang_up(stream, &conversation.out.bytes).await;
    }
}
