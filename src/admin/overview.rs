//! Who needs help: what the store and the running servers know, put together.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::net::IpAddr;

use super::{Failure, NO_SERVER, Notes};
use crate::engine::GameId;
use crate::limits::{CODE_FAULT_LIFE, LINE_END_WAIT, STUCK_AFTER};
use crate::player::activity::{Attendance, Awaiting, ConnectionReport, Report, Trouble, unix_time};
use crate::player::{Kind, Name};
use crate::protocol::Code;
use crate::store::{Acknowledged, Store};
use crate::text::{ago, duration, keyword_enum};

keyword_enum! {
    /// Those who most need help come first.
    pub enum State {
        Stuck => "stuck",
        /// Never seen.
        Absent => "absent",
        /// Their bot has no round this season, though others' bots have.
        NoBot => "no-bot",
        Away => "away",
        Online => "online",
    }
}

pub struct Player {
    pub attendance: Attendance,
    pub connections: Vec<ConnectionReport>,
    pub state: State,
}

impl Player {
    pub fn last_seen(&self) -> Option<u64> {
        self.attendance.activity.iter().map(|it| it.seen).max().filter(|seen| *seen > 0)
    }

    /// The newest error that still stops the player, or else the newest of all.
    pub fn last_trouble(&self) -> Option<(Kind, &Trouble)> {
        let each = Kind::ALL.into_iter().zip(&self.attendance.activity);
        let troubles = each.filter_map(|(kind, it)| Some((kind, it.trouble.as_ref()?)));
        // A person gives a locked name first, and is asked for its secret by this refusal.
        let is_error = |(kind, it): &(Kind, &Trouble)| {
            (*kind, &*it.code) != (Kind::Human, Code::NameLocked.word())
                || self.is_stopped_by_trouble(*kind)
        };
        troubles
            .filter(is_error)
            .max_by_key(|(kind, it)| (self.is_stopped_by_trouble(*kind), it.unix_time))
    }

    /// The connection that has been held up longest.
    pub fn held_up(&self) -> Option<&ConnectionReport> {
        // A bot that has yet to play is also stuck if it asks for nothing.
        let is_idle = |it: &ConnectionReport| {
            it.kind == Kind::Bot
                && it.awaiting == Some(Awaiting::Request)
                && self.attendance.rounds[Kind::Bot as usize] == 0
        };
        let is_held_up = |it: &&ConnectionReport| match it.awaiting {
            Some(Awaiting::LineEnd) => it.seconds >= LINE_END_WAIT.as_secs(),
            awaiting => {
                (is_idle(it) || matches!(awaiting, Some(Awaiting::Answer | Awaiting::Reader)))
                    && it.seconds >= STUCK_AFTER[it.kind as usize].as_secs()
            }
        };
        self.connections.iter().filter(is_held_up).max_by_key(|it| it.seconds)
    }

    /// People mistype and go on, so a person's error counts only if it kept them from logging in.
    pub fn is_stopped_by_trouble(&self, kind: Kind) -> bool {
        self.attendance.activity[kind as usize]
            .open_trouble()
            .is_some_and(|it| kind == Kind::Bot || it.is_at_login())
    }

    /// Says what failed on `/code`, if that was in this lesson.
    fn code_fault(&self) -> Option<String> {
        let fault = self.attendance.code_fault.as_ref()?;
        let is_recent = unix_time().saturating_sub(fault.unix_time) < CODE_FAULT_LIFE.as_secs();
        is_recent.then(|| format!("on /code, {}: {}", since(fault.unix_time), fault.words))
    }

    /// Says in a few phrases what is wrong, if anything is.
    pub fn problems(&self) -> Vec<String> {
        let fault = self.code_fault();
        // Code that fails also hangs up, which would only say the same less well.
        let trouble = self.last_trouble().filter(|(_, it)| fault.is_none() || it.code != "hung-up");
        let trouble = trouble.map(|(kind, it)| {
            if self.is_stopped_by_trouble(kind) {
                format!("{}: {}, {}", it.code, it.explain(), since(it.unix_time))
            } else {
                format!("earlier: {}", it.code)
            }
        });
        fault.into_iter().chain(self.held_up().map(wait_in_words)).chain(trouble).collect()
    }

    fn judge(&self, bots_are_due: bool) -> State {
        let rounds = self.attendance.rounds;
        if self.held_up().is_some()
            || self.code_fault().is_some() && !self.connections.is_empty()
            || Kind::ALL.into_iter().any(|kind| self.is_stopped_by_trouble(kind))
        {
            State::Stuck
        } else if self.connections.is_empty() && self.last_seen().is_none() && rounds == [0; 2] {
            State::Absent
        } else if bots_are_due && self.attendance.is_listed && rounds[Kind::Bot as usize] == 0 {
            State::NoBot
        } else if self.connections.is_empty() {
            State::Away
        } else {
            State::Online
        }
    }
}

/// Connections with no name, which are alike in all but their age.
pub struct Nameless {
    /// Of open connections the oldest, and of closed ones the last to close.
    pub example: ConnectionReport,
    pub count: usize,
}

/// Lists the players on the class list and any others who are connected, or with no list everybody.
pub fn gather(
    store: &mut Store,
    game: Option<GameId>,
    reports: Vec<Report>,
) -> Result<(Vec<Player>, Vec<Nameless>), Failure> {
    let connected = reports.iter().flat_map(|it| &it.connections);
    let connected: Vec<_> =
        connected.filter_map(|it| it.name.as_deref().map(Name::stored)).collect();
    let stored = store.attendance(game, &connected)?;
    let bots_are_due = stored.iter().any(|it| it.is_listed && it.rounds[Kind::Bot as usize] > 0);
    let player = |attendance| Player { attendance, connections: Vec::new(), state: State::Away };
    let mut players: BTreeMap<Name, Player> =
        stored.into_iter().map(|it| (it.name.clone(), player(it))).collect();
    let mut nameless = BTreeMap::<(IpAddr, _, _), Nameless>::new();
    for Report { connections, unsaved, .. } in reports {
        for connection in connections {
            let Some(name) = connection.name.as_deref().map(Name::stored) else {
                let ConnectionReport { address, awaiting, seconds, .. } = connection;
                let error = connection.trouble.as_ref().map(|it| it.code.clone());
                let key = (address, Reverse(error), awaiting.map(|it| it as u8));
                let group = nameless
                    .entry(key)
                    .or_insert_with(|| Nameless { example: connection.clone(), count: 0 });
                group.count += 1;
                if (seconds > group.example.seconds) == awaiting.is_some() {
                    group.example = connection;
                }
                continue;
            };
            let unstored = || player(Attendance::new(name.clone()));
            players.entry(name.clone()).or_insert_with(unstored).connections.push(connection);
        }
        for (name, kind, later) in unsaved {
            let Some(player) = players.get_mut(&Name::stored(&name)) else { continue };
            let known = &mut player.attendance.activity[kind as usize];
            if known.seen <= later.seen {
                known.add(later);
            }
        }
    }
    let mut players: Vec<_> = players.into_values().collect();
    for player in &mut players {
        player.state = player.judge(bots_are_due);
    }
    players.sort_by_key(|it| (it.state, it.last_seen().filter(|_| it.state == State::Away)));
    Ok((players, nameless.into_values().collect()))
}

/// Asks each running server who is connected.
pub fn ask_servers(store: &mut Store, notes: &mut Notes) -> Result<Vec<Report>, Failure> {
    let (reports, answered) = store.gather_reports()?;
    notes.extend(match answered {
        Acknowledged::NoServer => Some(NO_SERVER.into()),
        Acknowledged::NotYet => {
            Some("A server has not answered, so its connections are missing.".into())
        }
        Acknowledged::ByAll => None,
    });
    Ok(reports)
}

pub fn since(time: u64) -> String {
    ago(unix_time().saturating_sub(time))
}

/// What a connection waits for: a keyword for programs, and a phrase for people.
pub fn wait_words(awaiting: Awaiting) -> (&'static str, &'static str) {
    match awaiting {
        Awaiting::FirstRequest => ("first-request", "has sent nothing"),
        Awaiting::Request => ("request", "has asked for nothing"),
        Awaiting::LineEnd => ("line-end", "bytes with no line end"),
        Awaiting::Answer => ("answer", "a question open"),
        Awaiting::Server => ("server", "waits or watches"),
        Awaiting::Reader => ("reader", "reads no replies"),
    }
}

pub fn wait_in_words(it: &ConnectionReport) -> String {
    match it.awaiting {
        Some(awaiting) => format!("{} for {}", wait_words(awaiting).1, duration(it.seconds)),
        None => format!("closed {}", ago(it.seconds)),
    }
}
