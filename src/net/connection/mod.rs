//! One client's connection, from the greeting to the goodbye.
//!
//! [`Connection::serve`] is the loop. It moves things between the socket and these three:
//!
//! - The [`Conversation`] decides what is said, and has no I/O. It plays solo rounds and practice
//!   matches by itself. For anything else it returns an [`Effect`], which the connection carries out.
//! - The [`Session`] is the client's place in the *hall*, which is all that clients share. It holds the
//!   client's name, and its *seat* in a *room*: a table or a match with other players.
//! - The session's mailbox receives what the admin says, and the *notes* in which a room tells its seats
//!   what has happened.

mod acceptor;
mod calls;
mod effects;
mod homecoming;
mod idle;
mod input;
mod line_ends;
mod news;
mod reporting;
mod stream;
#[cfg(test)]
mod tests;

use std::convert::Infallible;
use std::io;
use std::net::IpAddr;
use std::sync::Arc;

use tokio::time::{Instant, sleep_until, timeout};
use tracing::Instrument;

use crate::hall::{Hall, Session, Slot, Status, StoreDown};
use crate::limits::{GREETING_DELAY, OUTPUT_BYTES, TURN};
use crate::play::pairing::Ending;
use crate::player::activity::Awaiting;
use crate::protocol::codec::{Foreign, Frame};
use crate::protocol::conversation::{Context, Conversation, Effect, Input};
use crate::protocol::{ByeReason, Voice, web_pointer};
pub use acceptor::Acceptor;
use idle::IdleClock;
use input::FrameReader;
use news::News;
use reporting::Reporter;
pub use stream::{Stream, hang_up};

struct Connection {
    stream: Box<dyn Stream>,
    input: FrameReader,
    conversation: Conversation,
    session: Session,
    news: News,
    idle: IdleClock,
    reporter: Reporter,
    /// A stray browser can be answered in HTTP only if it has been sent nothing else.
    has_written: bool,
}

/// Why a connection ends. Any step of the loop may return one as its error.
#[derive(Clone, Copy, Debug)]
enum CloseReason {
    /// The server ends it, and says why.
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

impl From<ByeReason> for CloseReason {
    fn from(reason: ByeReason) -> Self {
        Self::Bye(reason)
    }
}

impl From<StoreDown> for CloseReason {
    fn from(_: StoreDown) -> Self {
        Self::Bye(ByeReason::Storage)
    }
}

/// Serves a client in a task of its own. The `slot` is its share of the limits on connections.
pub fn spawn(
    stream: impl Stream,
    hall: &Arc<Hall>,
    slot: Slot,
    peer: IpAddr,
    conversation: Conversation,
) {
    let span = tracing::debug_span!("connection", id = slot.id, %peer);
    *slot.mailbox.card.status.lock() = Some(Status::new(peer));
    let mut connection = Connection {
        stream: Box::new(stream),
        input: FrameReader::default(),
        conversation,
        session: Session::new(hall.clone(), slot),
        news: News::new(hall.clone()),
        idle: IdleClock::new(hall.settings.limits.idle_timeout),
        reporter: Reporter::default(),
        has_written: false,
    };
    let task = async move {
        tracing::debug!("connected");
        let Err(cause) = connection.serve().await;
        tracing::debug!(?cause, "closing");
        let last_words = connection.close(cause).await;
        // The name is freed before the goodbye is sent, so that the client can log in again at once.
        drop(connection.session);
        if let Some(words) = last_words {
            hang_up(connection.stream, &words).await;
        }
    };
    hall.tasks.spawn(task.instrument(span));
}

impl Connection {
    /// Runs until there is a reason to close. Results are stored before the output that tells of
    /// them is written, and one write carries the replies to all the requests that came together.
    async fn serve(&mut self) -> Result<Infallible, CloseReason> {
        self.greet().await;
        loop {
            self.deliver_mail().await?;
            let has_more = self.answer_requests().await?;
            self.store_results().await?;
            self.write_output().await?;
            if has_more {
                self.session.hall.backlogs.pass().await;
            } else {
                self.wait_for_work().await?;
                self.session.give_way_if_in_a_crowd(self.conversation.profile().kind()).await;
            }
        }
    }

    /// Waits a moment for first bytes, so that a stray browser is not sent the greeting.
    async fn greet(&mut self) {
        let _ = timeout(GREETING_DELAY, self.input.fill(&mut self.stream)).await;
        let hall = &self.session.hall;
        self.inform(Input::Connected(hall.settings.motd.clone(), hall.tables.newest_waiting()));
    }

    /// Passes on what rooms and the admin have put in the client's mailbox.
    async fn deliver_mail(&mut self) -> Result<(), CloseReason> {
        let mut hall_has_changed = false;
        // This repeats only if the notes end the client's seat, since the lobby has notes of its own.
        loop {
            let mail = self.session.mailbox().take(self.conversation.due_notes())?;
            hall_has_changed |= mail.hall_has_changed;
            for input in mail.from_admin {
                self.inform(Input::Admin(input));
            }
            for (from, why) in mail.ended_challenges {
                self.inform(Input::ChallengeEnded(from, why));
            }
            let Some(notes) = mail.notes else { break };
            let notes = self.session.once_stored(notes).await?;
            match self.converse(Input::Notes(notes)) {
                Some(leave_seat) => self.carry_out(leave_seat).await?,
                None => break,
            }
        }
        if hall_has_changed || self.conversation.page_awaits_state() {
            self.inform(Input::Hall(self.session.hall_state()));
        }
        Ok(())
    }

    /// Answers the requests that have arrived, until the output is full. Says whether there may be more.
    async fn answer_requests(&mut self) -> Result<bool, CloseReason> {
        let mut turn_ends = None;
        let has_more = loop {
            if self.conversation.output_bytes() >= OUTPUT_BYTES {
                break true;
            }
            let Some(request) = self.next_request() else { break false };
            if turn_ends.take_if(|end| Instant::now() >= *end).is_some() {
                // Others must not wait until a long backlog of requests is done.
                self.session.hall.backlogs.pass().await;
            }
            turn_ends.get_or_insert_with(|| Instant::now() + TURN);
            self.answer(request).await?;
        };
        if turn_ends.is_some() && self.conversation.is_in_lobby() {
            self.mention_a_table();
        }
        self.idle.follow_question(self.conversation.open_question())?;
        Ok(has_more)
    }

    /// Requests are answered in order, so none is read while a room owes a reply. The exception is
    /// a wait for an opponent: the conversation sees the next request, in case that ends the wait,
    /// and hands it back by [`Effect::Defer`].
    fn next_request(&mut self) -> Option<Frame> {
        let must_wait = if self.conversation.awaits_opponent() {
            self.input.has_deferred()
        } else {
            self.conversation.awaits_reply()
        };
        if must_wait { None } else { self.input.next() }
    }

    async fn answer(&mut self, request: Frame) -> Result<(), CloseReason> {
        if !matches!(request, Frame::Negotiation(_)) {
            self.idle.note_request();
            self.reporter.note_request();
        }
        if self.conversation.profile().voice == Voice::Bot && self.input.splits.should_warn() {
            self.inform(Input::SplitRequests);
        }
        if let Some(effect) = self.converse(Input::Frame(request)) {
            // Results are stored first, since the effect may read the leaderboard or change the name.
            self.store_results().await?;
            let mailbox = self.session.mailbox().clone();
            tokio::select! {
                biased;
                done = self.carry_out(effect) => done?,
                reason = mailbox.dismissed() => return Err(reason.into()),
            }
        }
        if !self.conversation.is_watching() {
            self.news.stop_watching();
        }
        // A room's reply to a move comes as mail.
        self.deliver_mail().await
    }

    /// Waits until the results that the output tells of are committed, or else retracts them.
    async fn store_results(&mut self) -> Result<(), CloseReason> {
        if let Some(results) = self.conversation.take_unstored()
            && self.session.store(&results).await.is_err()
        {
            self.conversation.retract(results)?;
        }
        Ok(())
    }

    async fn write_output(&mut self) -> io::Result<()> {
        let output = self.conversation.take_output();
        if !output.is_empty() {
            self.has_written = true;
            self.report(Awaiting::Reader);
            stream::send(&mut self.stream, &output).await?;
        }
        Ok(())
    }

    /// Waits for input, mail, news or a timer.
    async fn wait_for_work(&mut self) -> Result<(), CloseReason> {
        if self.input.has_ended() {
            self.wind_down()?;
        }
        self.idle.set_paused(self.session.waits_for_a_room());
        self.report(self.awaiting());
        let idle_at = self.idle.deadline().filter(|_| !self.conversation.is_watching());
        let hint_at = self.input.line_end_hint_at(self.conversation.profile().voice);
        tokio::select! {
            biased;
            read = self.input.fill(&mut self.stream) => read?,
            () = self.session.mailbox().arrival() => {}
            news = self.news.next(self.conversation.is_in_lobby()) => self.pass_on(news),
            () = at(hint_at) => {
                self.input.stop_line_end_hints();
                self.inform(Input::NoLineEnd);
            }
            () = at(idle_at) => return Err(ByeReason::Idle.into()),
        }
        Ok(())
    }

    /// The client has closed its side, as netcat does at the end of a script. That ends the
    /// connection, unless the client is watching or has yet to hear that no opponent came.
    fn wind_down(&mut self) -> Result<(), CloseReason> {
        if self.conversation.is_watching() {
            self.session.hang_up_on_table();
            self.session.identity.give_up_name();
            return Ok(());
        }
        let is_owed_a_reply = self.conversation.awaits_opponent()
            && self.session.stop_waiting(Ending::ChallengerGone);
        if is_owed_a_reply { Ok(()) } else { Err(CloseReason::EndOfInput) }
    }

    /// Gives the last words, if the client can still be sent any.
    async fn close(&mut self, cause: CloseReason) -> Option<Vec<u8>> {
        self.report_departure(cause);
        self.session.identity.announce_leaving();
        let failure = self.settle(cause).await.err();
        if let CloseReason::Broken = cause {
            return None;
        }
        match failure.unwrap_or(cause) {
            CloseReason::Bye(ByeReason::Foreign(Foreign::Http)) => {
                let page = self.session.hall.settings.web_url.as_deref();
                return Some(web_pointer(page, !self.has_written).into_bytes());
            }
            CloseReason::Bye(reason) => self.inform(Input::Goodbye(reason)),
            CloseReason::EndOfInput | CloseReason::Broken => {}
        }
        Some(self.conversation.take_output())
    }

    /// Ends any round or match that the client leaves open, and stores its result.
    async fn settle(&mut self, cause: CloseReason) -> Result<(), CloseReason> {
        let reason = match cause {
            CloseReason::Bye(ByeReason::Storage) => Some(ByeReason::Storage),
            // However else a connection ends in a shutdown, what it leaves open counts for nothing.
            _ if self.session.hall.closing.is_cancelled() => Some(ByeReason::Shutdown),
            CloseReason::Bye(reason) => Some(reason),
            CloseReason::EndOfInput | CloseReason::Broken => None,
        };
        let leave_seat = self.converse(Input::Closing(reason));
        self.store_results().await?;
        if let Some(leave_seat) = leave_seat {
            self.carry_out(leave_seat).await?;
        }
        Ok(())
    }

    /// Gives the conversation an input, and returns any work that it wants done in the hall.
    fn converse(&mut self, input: Input) -> Option<Effect> {
        let (session, kind) = (&self.session, self.conversation.profile().kind());
        let mut context = Context {
            now: Instant::now().into_std(),
            rng: &mut rand::rng(),
            storage_is_up: session.hall.store.is_up(),
            has_room_for_a_lane: session.identity.slot.lanes.has_room(),
            player: session.player(kind),
            has_locked_name: &|| session.locked_player().is_some(),
            rating: &|game| session.rating(kind, game).shown(),
        };
        let effect = self.conversation.handle(input, &mut context);
        self.session.identity.slot.lanes.hold(self.conversation.open_lanes());
        effect
    }

    /// Gives the conversation an input of a kind that leads to no work.
    fn inform(&mut self, input: Input) {
        let effect = self.converse(input);
        debug_assert!(effect.is_none(), "{effect:?} was dropped");
    }
}

/// Sleeps until this time, or for ever if there is none.
async fn at(time: Option<Instant>) {
    match time {
        Some(time) => sleep_until(time).await,
        None => std::future::pending().await,
    }
}
