//! The loop of one connection: read, converse, wait for the commit, write once.

mod acceptor;
mod at_table;
mod effects;
mod inbox;

use std::io;
use std::net::IpAddr;
use std::pin::{Pin, pin};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::time::{Instant, Sleep, sleep_until, timeout};

use tracing::Instrument;

use crate::conversation::{Context, Conversation, Effect};
use crate::hall::{Hosting, Seating, Session, Watcher};
use crate::limits::{
    CLOSING_DRAIN, GREETING_DELAY, KEPT_OUTPUT_BYTES, OUTPUT_BYTES_PER_TURN, REQUESTS_PER_TURN,
    WRITE_TIMEOUT,
};
use crate::protocol::codec::{Frame, NO_TIMING_MARK};
use crate::protocol::{ByeReason, Message, web_pointer};
pub use acceptor::Acceptor;
use inbox::Inbox;

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send> Stream for S {}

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
    inbox: Inbox,
    conversation: Conversation,
    session: Session,
    watcher: Option<Box<Watcher>>,
    seating: Option<Seating>,
    hosting: Option<Hosting>,
    has_written: bool,
    /// The last whole request, or the asking of the question that is open.
    active_at: Instant,
    question: Option<u64>,
    /// Whether it was waiting for a table when it last looked.
    waited: bool,
}

/// Serves a client in a task of its own. The rounds of one who plays `by_hand` are a human's in
/// either voice.
pub fn spawn(stream: impl Stream + 'static, session: Session, peer: IpAddr, by_hand: bool) {
    let (hall, span) =
        (session.hall.clone(), tracing::debug_span!("connection", id = session.id, %peer));
    let connection = Connection {
        stream,
        inbox: Inbox::default(),
        conversation: Conversation::new(by_hand),
        session,
        watcher: None,
        seating: None,
        hosting: None,
        has_written: false,
        active_at: Instant::now(),
        question: None,
        waited: false,
    };
    hall.tasks.spawn(Box::new(connection).run().instrument(span));
}

impl<S: Stream> Connection<S> {
    async fn run(mut self: Box<Self>) {
        tracing::debug!("connected");
        let Err(ending) = self.converse().await;
        tracing::debug!(?ending, "closing");
        // Boxed, as are the effects, so that an idle connection does not carry their state.
        Box::pin(self.close(ending)).await;
    }

    async fn converse(&mut self) -> Result<std::convert::Infallible, CloseReason> {
        let _ = timeout(GREETING_DELAY, self.inbox.fill(&mut self.stream)).await;
        self.conversation
            .greet(self.session.hall.settings.motd.clone(), self.session.hall.waiting_table());
        let mut idle = pin!(sleep_until(self.idle_at()));
        loop {
            self.answer_bell()?;
            if self.seating.is_some() || self.hosting.is_some() {
                Box::pin(self.read_mail()).await?;
            }
            let drained = self.take_turn().await?;
            self.store_rounds().await?;
            self.flush().await?;
            if !drained {
                tokio::task::yield_now().await;
            } else if !self.inbox.has_ended() {
                self.wait(idle.as_mut()).await?;
            } else if self.watcher.is_some() {
                self.session.give_up_name();
                self.hosting = None;
                self.wait(idle.as_mut()).await?;
            } else {
                return Err(CloseReason::EndOfInput);
            }
        }
    }

    fn answer_bell(&mut self) -> Result<(), CloseReason> {
        let slip = self.session.bell.take_slip();
        slip.new_name.into_iter().for_each(|name| self.conversation.renamed(name));
        slip.notices.into_iter().for_each(|words| self.conversation.notice(words));
        slip.reason.map_or(Ok(()), |reason| Err(CloseReason::Bye(reason)))
    }

    /// Handles the requests that have arrived, up to a bound. Says whether that was all of them.
    async fn take_turn(&mut self) -> Result<bool, CloseReason> {
        let (mut heard, mut drained) = (false, false);
        for _ in 0..REQUESTS_PER_TURN {
            let Some(frame) = self.next_frame() else {
                drained = true;
                break;
            };
            heard |= !matches!(frame, Frame::Negotiation(_));
            let effect = self.hear(frame)?;
            if !self.conversation.is_watching() {
                self.watcher = None;
            }
            if let Some(effect) = effect {
                Box::pin(self.perform(effect)).await?;
            }
            if self.conversation.out.bytes.len() >= OUTPUT_BYTES_PER_TURN {
                break;
            }
        }
        if heard {
            self.mention_a_table();
        }
        let question = self.conversation.open_question();
        if question != self.question || heard && question.is_none() {
            (self.active_at, self.question) = (Instant::now(), question);
        } else if self.question.is_some() && Instant::now() >= self.idle_at() {
            return Err(CloseReason::Bye(ByeReason::Idle));
        }
        Ok(drained)
    }

    /// Requests are answered in order, so none is read while a table owes a reply.
    fn next_frame(&mut self) -> Option<Frame> {
        if self.conversation.awaits_table() { None } else { self.inbox.next() }
    }

    /// The time spent waiting for a table is not idle, up to the moment that it ends.
    fn note_waiting(&mut self) {
        let waits = self.waits_for_a_table();
        if std::mem::replace(&mut self.waited, waits) && self.question.is_none() {
            self.active_at = Instant::now();
        }
    }

    fn hear(&mut self, frame: Frame) -> Result<Option<Effect>, CloseReason> {
        match frame {
            Frame::Line(line) => {
                #[cfg(debug_assertions)]
                panic_if_asked(&line);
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
            Frame::Http => return Err(CloseReason::Bye(ByeReason::Http)),
            Frame::Tls => return Err(CloseReason::Bye(ByeReason::Tls)),
        }
        Ok(None)
    }

    fn with_context<T>(&mut self, act: impl FnOnce(&mut Conversation, &mut Context<'_>) -> T) -> T {
        let storage_is_up = self.session.hall.storage_is_up();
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
        if self.session.hall.stored(receipt).await {
            return Ok(());
        }
        self.conversation.out.bytes.truncate(unstored.safe_bytes);
        Err(CloseReason::Bye(ByeReason::Storage))
    }

    async fn flush(&mut self) -> io::Result<()> {
        let bytes = &mut self.conversation.out.bytes;
        if !bytes.is_empty() {
            self.has_written = true;
            send(&mut self.stream, bytes).await?;
            bytes.clear();
            bytes.shrink_to(KEPT_OUTPUT_BYTES);
        }
        Ok(())
    }

    /// Waits for anything that gives the connection something to do.
    async fn wait(&mut self, mut idle: Pin<&mut Sleep>) -> Result<(), CloseReason> {
        self.note_waiting();
        let never_idle = self.watcher.is_some() || self.waited && self.question.is_none();
        let next_board = async {
            match &mut self.watcher {
                Some(watcher) => Box::pin(watcher.next()).await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            biased;
            read = self.inbox.fill(&mut self.stream), if self.inbox.has_room() => read?,
            () = self.session.bell.rung() => {}
            board = next_board => self.show(board),
            // The timer is set again only when it rings, which is cheaper than at every request.
            () = idle.as_mut(), if !never_idle => {
                if Instant::now() >= self.idle_at() {
                    return Err(CloseReason::Bye(ByeReason::Idle));
                }
                idle.reset(self.idle_at());
            }
        }
        Ok(())
    }

    fn idle_at(&self) -> Instant {
        const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 3600);
        self.active_at + self.session.hall.settings.limits.idle_timeout.min(CENTURY)
    }

    async fn close(mut self: Box<Self>, mut ending: CloseReason) {
        self.session.announce_leaving();
        if !matches!(ending, CloseReason::Bye(ByeReason::Shutdown | ByeReason::Storage)) {
            self.with_context(Conversation::depart);
        }
        let left = if matches!(ending, CloseReason::Bye(ByeReason::Storage)) {
            Ok(())
        } else {
            self.leave_seat(false).await
        };
        if let Err(failure) = self.store_rounds().await.and(left)
            && !matches!(ending, CloseReason::Broken)
        {
            ending = failure;
        }
        let Self { stream, mut conversation, session, seating, hosting, has_written, .. } = *self;
        let page = session.hall.settings.web_url.clone();
        // Before the goodbye, so that whoever reads it can have the name again at once.
        drop((seating, hosting, session));
        match ending {
            CloseReason::Broken => return,
            CloseReason::EndOfInput => {}
            CloseReason::Bye(ByeReason::Http) => {
                let pointer = web_pointer(page.as_deref(), !has_written);
                conversation.out.bytes = pointer.into_bytes();
            }
            CloseReason::Bye(reason) => conversation.out.say(&Message::Bye(reason)),
        }
        hang_up(stream, &conversation.out.bytes).await;
    }
}

/// Lets a test see what a panic does to the real binary. Release builds do not have it.
#[cfg(debug_assertions)]
fn panic_if_asked(line: &str) {
    assert!(line != "panic!" || std::env::var_os("DICEHALL_TEST_PANICS").is_none(), "as asked");
}

async fn send(stream: &mut impl Stream, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match in_time(stream.write(bytes)).await? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            written => bytes = &bytes[written..],
        }
    }
    in_time(stream.flush()).await
}

/// Most writes finish at once, and are spared the timer.
async fn in_time<T>(write: impl Future<Output = io::Result<T>>) -> io::Result<T> {
    let mut write = pin!(write);
    match futures::FutureExt::now_or_never(&mut write) {
        Some(done) => done,
        None => Box::pin(timeout(WRITE_TIMEOUT, write)).await?,
    }
}

/// Sends the last words, and closes so that they arrive.
async fn hang_up(mut stream: impl Stream, last_words: &[u8]) {
    if send(&mut stream, last_words).await.is_ok() {
        let drain = async {
            stream.shutdown().await?;
            tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
        };
        let _ = timeout(CLOSING_DRAIN, drain).await;
    }
}
