//! Challenges that wait for their answer.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::Instant;

use super::Ticket;
use crate::engine::GameId;
use crate::limits::CHALLENGE_WAIT;
use crate::player::Name;

/// From whom, to whom, and at what.
type Challenge = (Name, Name, GameId);

#[derive(Debug, Default)]
pub struct Challenges {
    /// The oldest first.
    open: BTreeMap<Challenge, VecDeque<Ticket>>,
    by_ticket: HashMap<Ticket, (Challenge, Instant)>,
}

impl Challenges {
    /// Returns the challenge that this one answers. If there is none, this one waits.
    pub fn enter(
        &mut self,
        ticket: Ticket,
        (from, to, game): Challenge,
        now: Instant,
    ) -> Option<Ticket> {
        let answered =
            self.open.get(&(to.clone(), from.clone(), game)).and_then(|it| it.front().copied());
        match answered {
            Some(other) => self.withdraw(other),
            None => {
                self.open.entry((from.clone(), to.clone(), game)).or_default().push_back(ticket);
                self.by_ticket.insert(ticket, ((from, to, game), now + CHALLENGE_WAIT));
            }
        }
        answered
    }

    pub fn withdraw(&mut self, ticket: Ticket) {
        let Some((challenge, _)) = self.by_ticket.remove(&ticket) else { return };
        let tickets = self.open.entry(challenge.clone()).or_default();
        tickets.retain(|it| *it != ticket);
        if tickets.is_empty() {
            self.open.remove(&challenge);
        }
    }

    /// Withdraws those that have had their time, and returns them.
    pub fn expire(&mut self, now: Instant) -> Vec<Ticket> {
        let expired: Vec<_> =
            self.by_ticket.iter().filter(|it| now >= it.1.1).map(|it| *it.0).collect();
        expired.iter().for_each(|ticket| self.withdraw(*ticket));
        expired
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_two_names_and_game_meet_and_only_in_time() {
        let (mut all, now) = (Challenges::default(), Instant::now());
        let mut enter = |ticket, from, to, game| {
            all.enter(ticket, (Name::stored(from), Name::stored(to), game), now)
        };
        assert_eq!(enter(1, "Ada", "Bo", GameId::Pig), None);
        assert_eq!(enter(2, "Ada", "Bo", GameId::Pig), None);
        assert_eq!(enter(3, "Bo", "Ada", GameId::Liar), None);
        assert_eq!(enter(4, "Cy", "Cy", GameId::Pig), None);
        assert_eq!(enter(5, "bo", "ADA", GameId::Pig), Some(1));
        assert_eq!(enter(6, "Cy", "Cy", GameId::Pig), Some(4));
        all.withdraw(3);
        assert_eq!(all.expire(now + CHALLENGE_WAIT / 2), [0; 0]);
        assert_eq!(all.expire(now + CHALLENGE_WAIT), [2]);
        assert!(all.open.is_empty() && all.by_ticket.is_empty());
    }
}
