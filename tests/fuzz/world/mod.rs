//! Two clients and their rooms, in virtual time. It stands in for the connections and the hall.
//!
//! A line of a script is the first client's request, unless it starts with one of these:
//!
//! - `>`: the rest is the second client's request.
//! - `~`: time passes, for as many seconds as follow, or else until the next clock rings.
//! - `*`: both give legal answers for a while, since random ones would seldom end a match.

mod client;
mod effects;
mod matches;
mod rooms;

use std::time::{Duration, Instant};

use client::Client;
use dicehall::internals::player::Players;
use dicehall::internals::protocol::Profile;
use dicehall::internals::protocol::codec::Frame;
use dicehall::internals::protocol::conversation::{Conversation, Input, Summary};
use matches::Waits;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rooms::OpenRoom;

/// How many answers each client gives for a `*`: enough for most matches.
const ANSWERS: usize = 100;

pub struct World {
    clients: [Client; 2],
    players: Players,
    rooms: Vec<OpenRoom>,
    waits: Waits,
    now: Instant,
    rng: StdRng,
}

impl World {
    pub fn new(seed: u8) -> Self {
        let mut clients = <[Client; 2]>::default();
        if seed.is_multiple_of(4) {
            clients[1].conversation = Conversation::new(Profile::BROWSER);
        }
        let (players, rooms, waits) = Default::default();
        let rng = StdRng::seed_from_u64(seed.into());
        Self { clients, players, rooms, waits, now: Instant::now(), rng }
    }

    pub fn run(mut self, script: &str) {
        for line in script.split(|c: char| c.is_ascii_control() && c != '\t') {
            match line.split_at_checked(1) {
                Some((">", request)) => self.send(1, request),
                Some(("~", seconds)) => match seconds.parse::<u8>() {
                    Ok(seconds) => self.wait(Duration::from_secs(seconds.into())),
                    Err(_) => {
                        if let Some(at) = self.next_alarm() {
                            self.ring(at);
                        }
                    }
                },
                Some(("*", _)) => self.answer_legally(),
                _ => self.send(0, line),
            }
        }
        // The second hangs up wherever it is, and no reply to the first may then be put off for ever.
        self.close(1);
        self.settle();
        while self.clients[0].conversation.summary().awaits_reply && !self.clients[0].is_gone {
            self.ring(self.next_alarm().expect("a reply is owed, and no clock runs"));
        }
        self.close(0);
    }

    fn send(&mut self, id: usize, request: &str) {
        self.clients[id].may_have_color |= request.to_lowercase().contains("colo");
        self.clients[id].input.push_back(Frame::Line(request.into()));
        self.settle();
    }

    fn answer_legally(&mut self) {
        for id in [0, 1].repeat(ANSWERS) {
            if let Some(answer) = self.clients[id].answer.take() {
                self.send(id, &answer);
            }
        }
    }

    fn wait(&mut self, time: Duration) {
        let until = self.now + time;
        while let Some(at) = self.next_alarm().filter(|at| *at <= until) {
            self.ring(at);
        }
        self.now = until;
    }

    fn next_alarm(&self) -> Option<Instant> {
        self.rooms.iter().filter_map(OpenRoom::alarm).chain(self.waits.alarm()).min()
    }

    fn ring(&mut self, at: Instant) {
        self.now = self.now.max(at);
        self.tick_rooms();
        self.pair();
        self.settle();
    }

    /// Goes on until neither client has anything to do.
    fn settle(&mut self) {
        while self.step(0) | self.step(1) {}
    }

    /// Passes on some notes or one request, as a connection does. Says whether there were any.
    fn step(&mut self, id: usize) -> bool {
        let client = &mut self.clients[id];
        if client.is_gone {
            return false;
        }
        let Summary { awaits_reply, awaits_opponent, .. } = client.conversation.summary();
        let notes = client.take_notes(&mut self.rng);
        let input = if !notes.is_empty() {
            Input::Notes(notes)
        } else if (!awaits_reply || awaits_opponent && !client.has_deferred)
            && let Some(frame) = client.input.pop_front()
        {
            client.has_deferred = false;
            client.is_owed |= !is_blank(&frame);
            Input::Frame(frame)
        } else {
            return false;
        };
        self.handle(id, input);
        if !self.clients[id].is_gone {
            self.clients[id].check();
        }
        true
    }

    fn close(&mut self, id: usize) {
        if std::mem::replace(&mut self.clients[id].is_gone, true) {
            return;
        }
        self.handle(id, Input::Closing(None));
        self.stop_hosting(id);
        self.clients[id].take_lines();
    }
}

fn is_blank(frame: &Frame) -> bool {
    matches!(frame, Frame::Line(line) if line.trim_matches([' ', '\t']).is_empty())
}
