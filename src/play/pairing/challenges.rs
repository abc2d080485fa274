//! Challenges that wait for their answer.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::Instant;

use super::Ticket;
use crate::engine::GameId;
use crate::limits::CHALLENGE_WAIT;
use crate::player::Name;

/// A challenge that stands, as the one who is challenged sees it.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Challenge {
    /// Tells a second challenge from a first that the player has dismissed.
    pub id: u64,
    pub from: Name,
    pub game: GameId,
}

/// Several connections of one name may make the same challenge. They wait in this order.
#[derive(Debug)]
struct Open {
    challenge: Challenge,
    tickets: VecDeque<Ticket>,
}

#[derive(Debug, Default)]
pub struct Challenges {
    /// By the name that is challenged, the oldest first.
    open: BTreeMap<Name, Vec<Open>>,
    /// Whom each ticket challenges, and until when.
    by_ticket: HashMap<Ticket, (Name, Instant)>,
    last_id: u64,
}

impl Challenges {
    /// Returns the ticket of the challenge that this one answers. If there is none, this one waits.
    pub fn enter(
        &mut self,
        ticket: Ticket,
        (from, to, game): (Name, Name, GameId),
        now: Instant,
    ) -> Option<Ticket> {
        if let Some(other) = self.find(&to, &from, game).map(|open| open.tickets[0]) {
            self.withdraw(other);
            return Some(other);
        }
        self.by_ticket.insert(ticket, (to.clone(), now + CHALLENGE_WAIT));
        if let Some(same) = self.find(&from, &to, game) {
            same.tickets.push_back(ticket);
        } else {
            self.last_id += 1;
            let challenge = Challenge { id: self.last_id, from, game };
            self.open.entry(to).or_default().push(Open { challenge, tickets: [ticket].into() });
        }
        None
    }

    /// Returns the name that the ticket had challenged.
    pub fn withdraw(&mut self, ticket: Ticket) -> Option<Name> {
        let (to, _) = self.by_ticket.remove(&ticket)?;
        let all = self.open.get_mut(&to)?;
        all.retain_mut(|open| {
            open.tickets.retain(|it| *it != ticket);
            !open.tickets.is_empty()
        });
        if all.is_empty() {
            self.open.remove(&to);
        }
        Some(to)
    }

    /// The tickets that have had their time.
    pub fn expired(&self, now: Instant) -> Vec<Ticket> {
        self.by_ticket.iter().filter(|(_, (_, until))| now >= *until).map(|it| *it.0).collect()
    }

    /// The oldest first.
    pub fn to(&self, name: &Name) -> impl Iterator<Item = &Challenge> {
        self.open.get(name).into_iter().flatten().map(|open| &open.challenge)
    }

    fn find(&mut self, from: &Name, to: &Name, game: GameId) -> Option<&mut Open> {
        let mut all = self.open.get_mut(to)?.iter_mut();
        all.find(|open| open.challenge.game == game && open.challenge.from == *from)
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
        assert_eq!(all.expired(now + CHALLENGE_WAIT / 2), [0; 0]);
        assert_eq!(all.expired(now + CHALLENGE_WAIT), [2]);
        assert_eq!(all.to(&Name::stored("BO")).count(), 1);
        all.withdraw(2);
        assert!(all.open.is_empty() && all.by_ticket.is_empty());
    }
}
