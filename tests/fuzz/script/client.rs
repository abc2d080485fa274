//! The far end of one connection, and what must hold of all that it is sent.

use std::collections::{HashMap, VecDeque};
use std::net::Ipv4Addr;
use std::sync::Arc;

use dicehall::internals::hall::{ConnectionKind, Hall};
use dicehall::internals::limits::TEXT_COLUMNS;
use dicehall::internals::net::connection;
use dicehall::internals::play::replay::MatchId;
use dicehall::internals::protocol::conversation::Conversation;
use dicehall::internals::protocol::{Profile, Voice};
use futures::FutureExt;
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::task::unconstrained;
use unicode_width::UnicodeWidthStr;

/// No script fills this, so no write has to wait.
const PIPE_BYTES: usize = 1 << 30;

pub struct Client {
    pipe: DuplexStream,
    voice: Voice,
    /// A person's request may have switched on colour or the bot voice, which have other widths.
    may_be_wide: bool,
    /// Each request has its lane, or 0. Only a bot's are matched with their replies.
    unanswered: VecDeque<u32>,
    has_had_goodbye: bool,
    has_hung_up: bool,
    /// A person's results are not counted, since their wording does not say whether they are ranked.
    pub ranked_results: u64,
    /// Each lane with a match in play has that match's id, if it was told that it is kept.
    open_matches: HashMap<u32, Option<MatchId>>,
    /// It was told that these are kept.
    pub ended_matches: Vec<MatchId>,
}

impl Client {
    pub async fn connect(hall: &Arc<Hall>, voice: Voice) -> Self {
        let (peer, (near, pipe)) = (Ipv4Addr::LOCALHOST.into(), tokio::io::duplex(PIPE_BYTES));
        let slot = hall.connections.admit(peer, ConnectionKind::Game).unwrap();
        let mut profile = if voice == Voice::Page { Profile::PAGE } else { Profile::default() };
        if voice == Voice::Bot {
            profile.switch_to_bot_voice();
        }
        connection::spawn(near, hall, slot, peer, Conversation::new(profile));
        Self {
            pipe,
            voice,
            may_be_wide: false,
            unanswered: VecDeque::new(),
            has_had_goodbye: false,
            has_hung_up: false,
            ranked_results: 0,
            open_matches: HashMap::new(),
            ended_matches: Vec::new(),
        }
    }

    pub fn send(&mut self, request: &str) {
        self.may_be_wide |=
            ["colo", "bot"].iter().any(|word| request.to_lowercase().contains(word));
        let line = format!("{request}\n");
        let request = request.trim_matches([' ', '\t', '\u{feff}']);
        if !request.is_empty() {
            let lane = request.split_once(':').and_then(|(lane, _)| lane.parse().ok());
            self.unanswered.push_back(lane.filter(|_| !request.starts_with('+')).unwrap_or(0));
        }
        // The write fails if the server has closed, which `read` then checks.
        let _ = unconstrained(self.pipe.write_all(line.as_bytes())).now_or_never();
    }

    pub async fn hang_up(&mut self) {
        self.has_hung_up = true;
        let _ = self.pipe.shutdown().await;
    }

    pub fn owed_replies(&self) -> usize {
        if self.has_had_goodbye { 0 } else { self.unanswered.len() }
    }

    pub fn match_ids(&self) -> impl Iterator<Item = MatchId> {
        self.ended_matches.iter().copied().chain(self.open_matches.values().flatten().copied())
    }

    /// Checks all that has come since the last call.
    pub fn read(&mut self) {
        let mut bytes = Vec::new();
        let is_closed = unconstrained(self.pipe.read_to_end(&mut bytes)).now_or_never().is_some();
        let said = String::from_utf8(bytes).unwrap();
        assert!(said.is_empty() || said.ends_with('\n'), "{said}");
        for line in said.lines() {
            self.has_had_goodbye |= line.starts_with("HTTP/") || line.starts_with("BYE ");
            match self.voice {
                _ if self.has_had_goodbye => {}
                Voice::Text => self.check_text(line),
                Voice::Bot => self.check_bot_line(line),
                Voice::Page => self.check_page_line(&serde_json::from_str(line).unwrap()),
            }
        }
        assert!(!is_closed || self.has_had_goodbye || self.has_hung_up, "it closed in silence");
    }

    fn check_text(&self, line: &str) {
        let is_clean = line.width() <= TEXT_COLUMNS && !line.contains(char::is_control);
        assert!(is_clean || self.may_be_wide, "{line}");
    }

    fn check_bot_line(&mut self, line: &str) {
        assert!(!line.contains(char::is_control), "{line}");
        let words: Vec<_> = line.split(' ').collect();
        let lane = self.unanswered.front().copied().unwrap_or(0);
        if ["OK", "ASK", "RESULT", "ERR"].contains(&words[0]) {
            self.unanswered.pop_front().expect("a reply has no request");
        }
        if lane > 0 && ["MATCH", "ASK", "RESULT"].contains(&words[0]) {
            let is_open = self.open_matches.contains_key(&lane);
            assert_eq!(is_open, words[0] != "MATCH", "lane {lane} was told of another's match");
        }
        match words[..] {
            ["MATCH", id, ..] => _ = self.open_matches.insert(lane, MatchId::parse(id)),
            ["UNKEPT", ..] => _ = self.open_matches.insert(lane, None),
            ["RESULT", .., mode] => self.note_result(lane, mode),
            _ => {}
        }
    }

    fn check_page_line(&mut self, line: &Value) {
        match line["type"].as_str().unwrap() {
            "result" => self.note_result(0, line["mode"].as_str().unwrap()),
            "bye" => self.has_had_goodbye = true,
            _ => {}
        }
    }

    fn note_result(&mut self, lane: u32, mode: &str) {
        self.ranked_results += u64::from(mode == "ranked");
        self.ended_matches.extend(self.open_matches.remove(&lane).flatten());
    }
}
