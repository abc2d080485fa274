//! The play page's sessions, which outlive their sockets.
//!
//! A session is an ordinary connection on one end of a pipe, with a [`Relay`] at the other.

use std::collections::{HashMap, VecDeque};
use std::net::IpAddr;
use std::sync::Arc;

use futures::StreamExt;
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;

use super::HttpClient;
use super::relay::{History, Relay, Token, Visitor};
use super::socket::WebSocket;
use crate::hall::Hall;
use crate::limits::{ENDED_SESSIONS, HTTP_HEAD_TIMEOUT, PAGE_PIPE_BYTES};
use crate::net::connection;
use crate::protocol::Profile;
use crate::protocol::conversation::Conversation;

#[derive(Default)]
pub struct PageSessions {
    open: Mutex<HashMap<Token, mpsc::Sender<Visitor>>>,
    /// The last output of each, the oldest first. A page that was away learns from it how its round
    /// was settled, and why its login has ended.
    ended: Mutex<VecDeque<(Token, History)>>,
}

impl PageSessions {
    /// The socket's first message is a token, `seen` and `page`. If the token is not known, it gets a
    /// new session. Only that needs room among the players, so a reload works on a full server.
    pub async fn receive(
        self: Arc<Self>,
        mut socket: WebSocket,
        hall: Arc<Hall>,
        http: HttpClient,
        client: IpAddr,
    ) {
        let hello = tokio::select! {
            hello = timeout(HTTP_HEAD_TIMEOUT, socket.next()) => hello,
            () = http.dismissed() => return,
        };
        let Ok(Some(Ok(Message::Text(hello)))) = hello else { return };
        let mut words = hello.split(' ');
        let shown = Token::from_str_radix(words.next().unwrap_or_default(), 16).unwrap_or(0);
        let [seen, page] =
            [(); 2].map(|()| words.next().and_then(|it| it.parse().ok()).unwrap_or(0));
        let mut visitor = Visitor { socket, seen, page };
        let open = self.open.lock().get(&shown).cloned();
        if let Some(session) = open {
            let Err(ended) = session.send(visitor).await else { return };
            visitor = ended.0;
        }
        let ended = self
            .ended
            .lock()
            .iter()
            .find(|(token, _)| *token == shown)
            .map(|(_, output)| output.clone());
        if let Some(history) = ended {
            return visitor.tell_of_the_end(&history).await;
        }
        let slot = match http.become_player(&hall, client) {
            Ok(slot) => slot,
            Err(reason) => return visitor.refuse(reason).await,
        };
        let (token, (sender, mut visitors)) = (rand::random(), mpsc::channel(1));
        let _ = sender.try_send(Visitor { seen: 0, ..visitor });
        self.open.lock().insert(token, sender);
        let (pipe, stream) = tokio::io::duplex(PAGE_PIPE_BYTES);
        let relay = Relay::new(token, slot.mailbox.clone());
        connection::spawn(stream, &hall, slot, client, Conversation::new(Profile::PAGE));
        hall.tasks.spawn(async move {
            let last_output = relay.run(pipe, &mut visitors).await;
            let ended = &mut self.ended.lock();
            if ended.len() == ENDED_SESSIONS {
                ended.pop_front();
            }
            ended.push_back((token, last_output));
            self.open.lock().remove(&token);
        });
    }
}
