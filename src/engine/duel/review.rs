//! What a duel counts of a player's moves, and what it makes of the counts of many matches.

use serde::{Deserialize, Serialize};

use super::{Action, Duel, Side, Turn};
use crate::engine::SealedDice;

/// A move, with the position before it.
type Played<D> = (D, <D as Duel>::Move);

pub struct Review<D: Duel> {
    /// Counts what one side did in a match. The counts are stored, so a counter's number must keep
    /// its meaning.
    pub count: fn(&[Played<D>], Side, &mut Counts),
    /// Whether a match that ended in a forfeit is counted too, as far as it went.
    pub counts_forfeits: bool,
    /// Is given the counts of so many matches, which is at least one.
    pub findings: fn(&Counts, u64) -> Findings,
    /// Only a solved duel has this. Its versions are then compared by their mistakes, and not by their wins.
    pub costs: Option<fn(&Counts) -> Costs>,
}

/// The chance to win that was given up in each of some matches, as a sum and a sum of squares.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    pub matches: u64,
    pub sum: f64,
    pub squares: f64,
}

/// Against its equal, best play wins half of its matches, so giving up that much is a skill of 0.
pub fn skill_at(mean_cost: f64) -> f64 {
    100.0 * (1.0 - mean_cost / 0.5)
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Findings {
    pub losses: Vec<Loss>,
    pub skill: Option<f64>,
    /// What went wrong and what to try, the costliest first.
    pub advice: Vec<String>,
    /// These show how the opponent plays.
    pub tables: Vec<Shares>,
    /// Following the advice takes a player to about this share against `@shark`. These words come after that.
    #[serde(skip)]
    pub ceiling: Option<(f64, &'static str)>,
}

/// A small table of shares. One is missing where there is too little to go by.
#[derive(Clone, Debug, Serialize)]
pub struct Shares {
    /// It names the columns, so that the rows can be read without their headings.
    pub title: &'static str,
    pub headings: &'static [&'static str],
    pub rows: Vec<(String, Vec<Option<f64>>)>,
}

/// How often one cause has cost each side something.
#[derive(Clone, Debug, Serialize)]
pub struct Loss {
    pub cause: &'static str,
    /// What the loser did.
    pub words: &'static str,
    pub own: u64,
    pub theirs: u64,
}

/// Numbered counters, in order. Those that are 0 take no room.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts(Vec<(u16, u64)>);

impl Counts {
    pub fn get(&self, counter: u16) -> u64 {
        self.0.binary_search_by_key(&counter, |(number, _)| *number).map_or(0, |at| self.0[at].1)
    }

    pub fn add(&mut self, counter: u16, amount: impl Into<u64>) {
        let amount = amount.into();
        if amount == 0 {
            return;
        }
        match self.0.binary_search_by_key(&counter, |(number, _)| *number) {
            Ok(at) => self.0[at].1 = self.0[at].1.saturating_add(amount),
            Err(at) => self.0.insert(at, (counter, amount)),
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        // Both are in order, so one walk finds every place.
        let mut at = 0;
        for (counter, amount) in other.iter() {
            at += self.0[at..].iter().take_while(|(number, _)| *number < counter).count();
            match self.0.get_mut(at).filter(|(number, _)| *number == counter) {
                Some((_, count)) => *count = count.saturating_add(amount),
                None => self.0.insert(at, (counter, amount)),
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (u16, u64)> + Clone {
        self.0.iter().copied()
    }
}

impl<D: Duel> Review<D> {
    /// Plays a match again, and counts it for the sides that are `wanted`.
    pub fn count_match(
        &self,
        mut duel: D,
        mut dice: SealedDice,
        actions: &[Action],
        wanted: [bool; 2],
    ) -> [Counts; 2] {
        let (mut moves, mut rest) = (Vec::with_capacity(actions.len()), actions.iter());
        let is_played_out = loop {
            duel = match duel.turn() {
                Turn::WonBy(_) => break true,
                Turn::Roll => duel.draw(dice.roll(), &mut |_| ()),
                Turn::Ask(_) => {
                    let Some(chosen) = rest.next().copied().and_then(D::unpack) else {
                        break false;
                    };
                    moves.push((duel, chosen));
                    duel.act(chosen, &mut |_| ()).unwrap_or(duel)
                }
            };
        };
        Side::BOTH.map(|side| {
            let mut counts = Counts::default();
            if wanted[side as usize] && (is_played_out || self.counts_forfeits) {
                counts.0.reserve(moves.len() * 2);
                (self.count)(&moves, side, &mut counts);
            }
            counts
        })
    }
}
