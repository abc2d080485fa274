//! Stands between one session's connection and whichever socket last showed its token. It keeps the
//! newest output, from which a page that comes back draws itself again.

use std::collections::VecDeque;
use std::future::pending;
use std::sync::{Arc, LazyLock};

use bytes::{Buf, Bytes};
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use super::socket::{WebSocket, next_message};
use crate::hall::Mailbox;
use crate::limits::{
    CLOSING_DRAIN, LAST_OUTPUT_BYTES, PAGE_ABSENCE, PAGE_BEAT, PAGE_HISTORY_BYTES, PAGE_PIPE_BYTES,
    PAGE_RELOAD, PAGE_SILENCE,
};
use crate::protocol::ByeReason;

/// Whoever has it has the session. It travels only inside the socket, so no log sees it.
pub type Token = u128;

/// The close code of a page that is being closed or reloaded. A script may not send 1001.
const PAGE_HIDDEN: CloseCode = CloseCode::Library(4000);

/// Tells a page that its session was lost in a restart, and not for its being away.
static RUN: LazyLock<u32> = LazyLock::new(rand::random);

pub struct Visitor {
    pub socket: WebSocket,
    /// The number of the last batch that its page has had.
    pub seen: u64,
    /// What the page calls itself.
    pub page: u64,
}

impl Visitor {
    pub async fn tell_of_the_end(self, last_output: &History) {
        let message = json!({ "hasEnded": true, "batches": last_output.since(self.seen) });
        self.send_away(message).await;
    }

    pub async fn refuse(self, reason: ByeReason) {
        self.send_away(json!({ "refusal": reason.words() })).await;
    }

    async fn send_away(mut self, last_words: Value) {
        let _ = timeout(PAGE_BEAT, self.socket.send(Message::text(last_words.to_string()))).await;
        hang_up(self.socket).await;
    }
}

pub struct Relay {
    token: Token,
    mailbox: Arc<Mailbox>,
    socket: Option<WebSocket>,
    heard_at: Instant,
    /// The page was closed or reloaded, and has not come back.
    was_closed: bool,
    /// The player has chosen to stay logged in when the page is closed.
    stays: bool,
    history: History,
}

impl Relay {
    pub fn new(token: Token, mailbox: Arc<Mailbox>) -> Self {
        let (heard_at, history) = (Instant::now(), History::default());
        Self { token, mailbox, socket: None, heard_at, was_closed: false, stays: false, history }
    }

    /// Ends the connection's input if the page stays away. Returns its last output once it has closed.
    pub async fn run(
        mut self,
        pipe: DuplexStream,
        visitors: &mut mpsc::Receiver<Visitor>,
    ) -> History {
        let (mut output, mut input) = tokio::io::split(pipe);
        let (mut said, mut request, mut beat_at) =
            (Vec::new(), Bytes::new(), Instant::now() + PAGE_BEAT);
        let mut is_ending = false;
        loop {
            said.reserve(PAGE_PIPE_BYTES);
            tokio::select! {
                biased;
                Some(visitor) = visitors.recv(), if !is_ending => self.welcome(visitor).await,
                () = sleep_until(beat_at) => {
                    beat_at = Instant::now() + PAGE_BEAT;
                    let patience = if self.was_closed && !self.stays { PAGE_RELOAD } else { PAGE_ABSENCE };
                    if self.heard_at.elapsed() >= patience {
                        is_ending = true;
                        let _ = input.shutdown().await;
                    }
                    self.socket.take_if(|_| self.heard_at.elapsed() >= PAGE_SILENCE);
                    self.send(json!({})).await;
                }
                read = output.read_buf(&mut said) => {
                    let Ok(1..) = read else { break };
                    if let Some(last) = said.iter().rposition(|byte| *byte == b'\n') {
                        let number = self.history.add(String::from_utf8_lossy(&said[..last]).into());
                        said.drain(..=last);
                        self.send(json!({ "batches": self.history.since(number - 1) })).await;
                    }
                }
                written = input.write(&request), if !request.is_empty() => {
                    request.advance(written.unwrap_or(request.len()));
                }
                message = next(&mut self.socket), if request.is_empty() => request = self.hear(message),
            }
        }
        if let Some(socket) = self.socket {
            hang_up(socket).await;
        }
        self.history.trim_to(LAST_OUTPUT_BYTES);
        self.history.batches.shrink_to_fit();
        self.history
    }

    /// Returns a request for the connection, if the message is one. An empty text answers a beat, and
    /// one byte says whether the player stays logged in.
    fn hear(&mut self, message: Option<Message>) -> Bytes {
        let mut request = Bytes::new();
        match message {
            Some(Message::Text(text)) if !text.is_empty() => request = format!("{text}\n").into(),
            Some(Message::Binary(bytes)) => self.stays = *bytes == [1],
            Some(Message::Close(frame)) => {
                self.was_closed =
                    frame.is_some_and(|it| [PAGE_HIDDEN, CloseCode::Away].contains(&it.code));
                self.socket = None;
            }
            None => self.socket = None,
            Some(_) => {}
        }
        self.heard_at = Instant::now();
        *self.mailbox.card.page_heard_at.lock() = self.socket.is_some().then_some(self.heard_at);
        request
    }

    async fn welcome(&mut self, Visitor { socket, seen, page }: Visitor) {
        self.send(json!({ "replacedBy": page })).await;
        (self.socket, self.heard_at, self.was_closed) = (Some(socket), Instant::now(), false);
        let token = format!("{:032x}", self.token);
        self.send(json!({ "token": token, "run": *RUN, "batches": self.history.since(seen) }))
            .await;
    }

    /// A socket that takes no output is let go. Its page can catch up on another.
    async fn send(&mut self, message: Value) {
        let Some(socket) = &mut self.socket else { return };
        if !matches!(
            timeout(PAGE_BEAT, socket.send(Message::text(message.to_string()))).await,
            Ok(Ok(()))
        ) {
            self.socket = None;
        }
    }
}

/// Closes so that the last words arrive.
async fn hang_up(mut socket: WebSocket) {
    let close = async {
        let _ = socket.send(Message::Close(None)).await;
        while let Some(Ok(_)) = socket.next().await {}
    };
    let _ = timeout(CLOSING_DRAIN, close).await;
}

/// `None` if the socket has broken.
async fn next(socket: &mut Option<WebSocket>) -> Option<Message> {
    let Some(socket) = socket else { return pending().await };
    next_message(socket).await
}

/// The newest output, in the batches in which it was written.
#[derive(Clone, Default)]
pub struct History {
    batches: VecDeque<(u64, Instant, Box<str>)>,
    bytes: usize,
}

impl History {
    /// Returns its number. The first is 1.
    fn add(&mut self, lines: Box<str>) -> u64 {
        let number = self.batches.back().map_or(1, |last| last.0 + 1);
        self.bytes += lines.len();
        self.batches.push_back((number, Instant::now(), lines));
        self.trim_to(PAGE_HISTORY_BYTES);
        number
    }

    /// The newest batch stays, whatever its size. The pipe bounds that.
    fn trim_to(&mut self, most_bytes: usize) {
        while self.bytes > most_bytes && self.batches.len() > 1 {
            self.bytes -= self.batches.pop_front().map_or(0, |(.., lines)| lines.len());
        }
    }

    fn since(&self, seen: u64) -> Value {
        let newer =
            self.batches.range(self.batches.partition_point(|(number, ..)| *number <= seen)..);
        let batch = |(number, at, lines): &(u64, Instant, Box<str>)| json!({ "number": number, "age": at.elapsed().as_millis() as u64, "lines": lines });
        newer.map(batch).collect()
    }
}
