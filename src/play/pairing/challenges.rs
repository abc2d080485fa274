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

/// Why a challenge has led to no match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Declined,
    Missed,
    /// It was missed by somebody who was playing.
    Busy,
    Withdrawn,
    ChallengerGone,
    ChallengedGone,
}

/// Several connections of one name may make the same challenge. They wait in this order.
#[derive(Debug)]
struct Open {
    challenge: Challenge,
    tickets: VecDeque<Ticket>,
    is_shown: bool,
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
    /// Takes out the oldest ticket with which `from` challenges `to`, if there is one.
    pub fn accept(&mut self, from: &Name, to: &Name, game: GameId) -> Option<Ticket> {
        let ticket = self.find(from, to, game)?.tickets[0];
        self.withdraw(ticket);
        Some(ticket)
    }

    /// Lets a challenge stand, and says whether it is shown. `may_show` decides that for a new one.
    pub fn enter(
        &mut self,
        ticket: Ticket,
        (from, to, game): (Name, Name, GameId),
        now: Instant,
        may_show: impl FnOnce() -> bool,
    ) -> bool {
        self.by_ticket.insert(ticket, (to.clone(), now + CHALLENGE_WAIT));
        if let Some(same) = self.find(&from, &to, game) {
            same.tickets.push_back(ticket);
            return same.is_shown;
        }
        self.last_id += 1;
        let (challenge, is_shown) = (Challenge { id: self.last_id, from, game }, may_show());
        self.open.entry(to).or_default().push(Open {
            challenge,
            tickets: [ticket].into(),
            is_shown,
        });
        is_shown
    }

    /// Returns the name that the ticket had challenged, and whether a challenge that was shown has ended.
    pub fn withdraw(&mut self, ticket: Ticket) -> Option<(Name, bool)> {
        let (to, _) = self.by_ticket.remove(&ticket)?;
        let (all, mut has_vanished) = (self.open.get_mut(&to)?, false);
        all.retain_mut(|open| {
            open.tickets.retain(|it| *it != ticket);
            has_vanished |= open.is_shown && open.tickets.is_empty();
            !open.tickets.is_empty()
        });
        if all.is_empty() {
            self.open.remove(&to);
        }
        Some((to, has_vanished))
    }

    /// The tickets that have had their time.
    pub fn expired(&self, now: Instant) -> Vec<Ticket> {
        self.by_ticket
            .iter()
            .filter(|(_, (_, until))| now >= *until)
            .map(|(ticket, _)| *ticket)
            .collect()
    }

    /// The oldest first. A connection is not shown the challenge that it makes to its own name.
    pub fn shown_to(&self, name: &Name, reader: Ticket) -> impl Iterator<Item = &Challenge> {
        let all = self.open.get(name).into_iter().flatten();
        all.filter(move |open| open.is_shown && open.tickets != [reader])
            .map(|open| &open.challenge)
    }

    /// Those who wait on one challenge to this name.
    pub fn tickets_of(&self, to: &Name, id: u64) -> Vec<Ticket> {
        let all = self.open.get(to).into_iter().flatten().filter(|open| open.challenge.id == id);
        all.flat_map(|open| open.tickets.clone()).collect()
    }

    pub fn challenged_by(&self, ticket: Ticket) -> Option<&Name> {
        self.by_ticket.get(&ticket).map(|(to, _)| to)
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
            let [from, to] = [from, to].map(Name::stored);
            let accepted = all.accept(&to, &from, game);
            if accepted.is_none() {
                all.enter(ticket, (from, to, game), now, || true);
            }
            accepted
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
        assert_eq!(all.shown_to(&Name::stored("BO"), 99).count(), 1);
        all.withdraw(2);
        assert!(all.open.is_empty() && all.by_ticket.is_empty());
    }
}
