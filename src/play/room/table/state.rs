//! What a table holds, and what can be read from it.

use std::sync::Arc;
use std::time::Instant;

use super::round::Round;
use super::seating::Seating;
use crate::play::TableCode;
use crate::play::replay::KeptMatch;
use crate::play::room::{Listing, NameList, Phase, Standings, Terms};
use crate::player::PlayerRef;

#[derive(Clone, Debug)]
pub struct Table {
    pub(super) code: TableCode,
    pub(super) terms: Terms,
    pub(super) seating: Seating,
    pub(super) round: Round,
    /// The host has asked for the round in play to be the last.
    pub(super) stopping: bool,
    /// The host has told the table not to wait for people who are away.
    pub(super) is_sent_on: bool,
    /// Those who have joined since the last announcement.
    pub(super) arrivals: NameList,
    pub(super) deadline: Option<Instant>,
    /// When the clock runs out for the bots that are backed off.
    pub(super) short_deadline: Option<Instant>,
    pub(super) remind_at: Option<Instant>,
    /// When the table next stops waiting for a late bot.
    pub(super) give_up_at: Option<Instant>,
    /// The earliest time for the next announcement of arrivals.
    pub(super) announce_at: Instant,
    /// The opening, the start, or the last time that a round began or ended.
    pub(super) active_at: Instant,
}

impl Table {
    pub fn new(code: TableCode, terms: Terms, now: Instant) -> Self {
        Self {
            code,
            terms,
            seating: Seating::new(now),
            round: Round::new(terms),
            stopping: false,
            is_sent_on: false,
            arrivals: NameList::default(),
            deadline: None,
            short_deadline: None,
            remind_at: None,
            give_up_at: None,
            announce_at: now,
            active_at: now,
        }
    }

    /// A table that has ended, and is known only by the standings that were stored.
    pub fn from_standings(standings: Standings, now: Instant) -> Self {
        let mut table = Self::new(standings.code, standings.terms, now);
        table.seating.phase = Phase::Over;
        table.seating.standings = Arc::new(standings).into();
        table
    }

    pub fn listing(&self) -> Listing {
        let Seating { present, phase, .. } = self.seating;
        Listing {
            code: self.code,
            terms: self.terms,
            seats: present,
            phase,
            is_stopping: self.stopping,
        }
    }

    pub fn phase(&self) -> Phase {
        self.seating.phase
    }

    pub fn standings(&self) -> Arc<Standings> {
        let work_out = || {
            let seats = self.seating.seats.iter().filter(|seat| !seat.removed);
            let seats = seats.map(|it| it.standing(self.seating.played, self.terms.game)).collect();
            let standings = Standings::new(self.code, self.terms, self.seating.played, seats);
            Arc::new(standings.with_leaders_match(self.leaders_match().map(|it| it.id)))
        };
        self.seating.standings.get_or_init(work_out).clone()
    }

    pub fn leaders_match(&self) -> Option<&KeptMatch<PlayerRef>> {
        let Round::Matches(matches) = &self.round else { return None };
        matches.leaders_match.as_ref().map(|(kept, _)| &**kept)
    }
}
