//! The play page's sessions, which outlive their sockets.
//!
//! A session is an ordinary connection on one end of a pipe. At the other end, a task keeps what the
//! connection has lately said, and passes it on to whichever socket last showed the session's token.

use std::collections::{HashMap, VecDeque};
use std::future::pending;
use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::ws::{Message, WebSocket};
use bytes::{Buf, Bytes};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until, timeout};

use crate::hall::{Hall, Slot};
use crate::limits::{
    CLOSING_DRAIN, HTTP_HEAD_TIMEOUT, PAGE_ABSENCE, PAGE_BEAT, PAGE_HISTORY_BYTES, PAGE_PIPE_BYTES,
    PAGE_SILENCE,
};
use crate::net::connection;
use crate::protocol::ByeReason::{Banned, Idle, Kicked, NameChanged};
use crate::protocol::Profile;

/// Whoever has it has the session. It travels only inside the socket, so no log sees it.
type Token = u128;

#[derive(Default)]
pub struct PageSessions(Mutex<HashMap<Token, mpsc::Sender<Visitor>>>);

struct Visitor {
    socket: WebSocket,
    /// The number of the last batch that its page has had.
    seen: u64,
    /// What the page calls itself.
    page: u64,
}

impl connection::Stream for DuplexStream {}

impl PageSessions {
    /// The socket's first message is a token, `seen` and `page`. If the token is not known, it gets a
    /// new session.
    pub async fn receive(
        self: Arc<Self>,
        mut socket: WebSocket,
        hall: Arc<Hall>,
        slot: Slot,
        client: IpAddr,
    ) {
        let Ok(Some(Ok(Message::Text(hello)))) = timeout(HTTP_HEAD_TIMEOUT, socket.recv()).await
        else {
            return;
        };
        let mut words = hello.split(' ');
        let token = words.next().unwrap_or_default();
        let [seen, page] =
            [(); 2].map(|()| words.next().and_then(|it| it.parse().ok()).unwrap_or(0));
        let known =
            Token::from_str_radix(token, 16).ok().and_then(|it| self.0.lock().get(&it).cloned());
        let mut visitor = Visitor { socket, seen, page };
        if let Some(session) = known {
            let Err(ended) = session.send(visitor).await else { return };
            visitor = ended.0;
        }
        let (token, (sender, mut visitors)) = (rand::random(), mpsc::channel(1));
        let _ = sender.try_send(Visitor { seen: 0, ..visitor });
        self.0.lock().insert(token, sender);
        let (pipe, stream) = tokio::io::duplex(PAGE_PIPE_BYTES);
        let connection = connection::spawn(stream, &hall, slot, client, Profile::PAGE);
        let closing = hall.closing.clone();
        hall.tasks.spawn(async move {
            let mut relay = Relay::new(token);
            relay.run(pipe, &mut visitors).await;
            if let Ok(Some(Idle | Kicked | Banned | NameChanged)) = connection.await {
                let repeat = timeout(PAGE_ABSENCE, relay.repeat_dismissal(&mut visitors));
                closing.run_until_cancelled(repeat).await;
            }
            self.0.lock().remove(&token);
        });
    }
}

struct Relay {
    token: Token,
    socket: Option<WebSocket>,
    heard_at: Instant,
    history: History,
}

impl Relay {
    fn new(token: Token) -> Self {
        Self { token, socket: None, heard_at: Instant::now(), history: History::default() }
    }

    /// Returns when the connection has closed, or hangs up on it when the page has stayed away.
    async fn run(&mut self, pipe: DuplexStream, visitors: &mut mpsc::Receiver<Visitor>) {
        let (mut output, mut input) = tokio::io::split(pipe);
        let (mut said, mut request, mut beat_at) =
            (Vec::new(), Bytes::new(), Instant::now() + PAGE_BEAT);
        loop {
            said.reserve(PAGE_PIPE_BYTES);
            tokio::select! {
                biased;
                Some(visitor) = visitors.recv() => self.welcome(visitor).await,
                () = sleep_until(beat_at) => {
                    beat_at = Instant::now() + PAGE_BEAT;
                    if self.heard_at.elapsed() >= PAGE_ABSENCE {
                        return;
                    }
                    self.socket.take_if(|_| self.heard_at.elapsed() >= PAGE_SILENCE);
                    self.send(json!({})).await;
                }
                read = output.read_buf(&mut said) => {
                    let Ok(1..) = read else { return self.hang_up().await };
                    if let Some(last) = said.iter().rposition(|byte| *byte == b'\n') {
                        let number = self.history.add(String::from_utf8_lossy(&said[..last]).into());
                        said.drain(..=last);
                        self.send(json!({ "batches": self.history.since(number - 1) })).await;
                    }
                }
                written = input.write(&request), if !request.is_empty() => {
                    request.advance(written.unwrap_or(request.len()));
                }
                message = next(&mut self.socket), if request.is_empty() => match message {
                    Some(text) => (self.heard_at, request) = (Instant::now(), text),
                    None => self.socket = None,
                },
            }
        }
    }

    /// A page that was sent away while its network was down must learn why, or it would log in again.
    /// No client can bring these about at will, so they are bounded without a slot.
    async fn repeat_dismissal(&mut self, visitors: &mut mpsc::Receiver<Visitor>) {
        if let Some(visitor) = visitors.recv().await {
            self.welcome(visitor).await;
            self.hang_up().await;
        }
    }

    async fn welcome(&mut self, Visitor { socket, seen, page }: Visitor) {
        self.send(json!({ "replacedBy": page })).await;
        (self.socket, self.heard_at) = (Some(socket), Instant::now());
        let token = format!("{:032x}", self.token);
        self.send(json!({ "token": token, "batches": self.history.since(seen) })).await;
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

    /// Closes so that the last words arrive.
    async fn hang_up(&mut self) {
        let Some(mut socket) = self.socket.take() else { return };
        let close = async {
            let _ = socket.send(Message::Close(None)).await;
            while let Some(Ok(_)) = socket.recv().await {}
        };
        let _ = timeout(CLOSING_DRAIN, close).await;
    }
}

/// A line of input, or nothing for an answer to a beat. `None` if the socket has closed.
async fn next(socket: &mut Option<WebSocket>) -> Option<Bytes> {
    let Some(socket) = socket else { return pending().await };
    match socket.recv().await?.ok()? {
        Message::Text(text) if !text.is_empty() => Some(format!("{text}\n").into()),
        Message::Close(_) => None,
        _ => {
            // So that a flood of these is no busier than a flood of requests.
            tokio::task::consume_budget().await;
            Some(Bytes::new())
        }
    }
}

/// The newest output, in the batches in which it was written. It is enough to draw the page again.
#[derive(Default)]
struct History {
    batches: VecDeque<(u64, Instant, Box<str>)>,
    bytes: usize,
}

impl History {
    /// Returns its number. The first is 1.
    fn add(&mut self, lines: Box<str>) -> u64 {
        let number = self.batches.back().map_or(1, |last| last.0 + 1);
        self.bytes += lines.len();
        while let Some((.., oldest)) =
            self.batches.pop_front_if(|_| self.bytes > PAGE_HISTORY_BYTES)
        {
            self.bytes -= oldest.len();
        }
        self.batches.push_back((number, Instant::now(), lines));
        number
    }

    fn since(&self, seen: u64) -> Value {
        let newer = self.batches.range(self.batches.partition_point(|it| it.0 <= seen)..);
        let batch = |(number, at, lines): &(u64, Instant, Box<str>)| json!({ "number": number, "age": at.elapsed().as_millis() as u64, "lines": lines });
        newer.map(batch).collect()
    }
}
