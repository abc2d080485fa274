//! What a report counts of a player's moves in `liar`, and of their opponent's.
//!
//! The game has no best answer, so each kind of move is judged in hindsight: how it went, beside how
//! the other choice would have gone with the same dice.

pub mod advice;
mod opponent;
#[cfg(test)]
mod tests;

use super::cause::Cause;
use super::{Bid, Liar, Move, View, WILD};
use crate::engine::{Counts, Duel, Faces, Findings, Loss, Review, Side};
use opponent::Origin;

pub const REVIEW: Review<Liar> = Review { count, counts_forfeits: true, findings, costs: None };

/// The advice takes it that this share of the opponent's dice fit a face that they have named. For
/// `@shark` the true share is nearer a half, but following the advice gains more at this one.
const BELIEVED_FIT: f64 = 0.6;
/// A bid is risky if another was likelier to hold by this much.
const RISK: f64 = 0.1;
/// The same for an opening, where `@shark` itself often bluffs a little.
const OPENING_RISK: f64 = 0.15;

/// How many of the bidder's dice a bid needs, as the one who must answer it sees that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Need {
    /// One more than the bidder has stands for any more.
    needed: u8,
    held: u8,
}

/// A raise is of one kind by the bid that it answers, and may be risky too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Call(Need),
    Raise(Need),
    RiskyRaise,
    RiskyOpening,
}

/// The counters of each kind of move.
#[derive(Clone, Copy)]
enum Ending {
    Lost,
    Won,
    /// The opponent raised it, and won the hand.
    LostLater,
    WonLater,
    /// A call would have won, in place of a raise. For the other kinds, the likeliest bid was true.
    OtherWasRight,
}

#[derive(Clone, Copy)]
enum Counter {
    OwnLoss(Cause),
    TheirLoss(Cause),
    /// Over the opponent's bids on a face but six, this counts their dice.
    TheirDice(Origin),
    TheirFittingDice(Origin),
    /// This counts the player's bids.
    Answered(Need),
    Called(Need),
    Moves(Kind, Ending),
}

impl Counter {
    /// These are stored, and never change. Release 3 counted other things from 8 to 1094.
    fn number(self) -> u16 {
        let moves =
            |kind: u16, ending: Ending| 1200 + Ending::ALL.len() as u16 * kind + ending as u16;
        match self {
            Self::OwnLoss(cause) => cause as u16,
            Self::TheirLoss(cause) => 4 + cause as u16,
            Self::TheirDice(origin) => 1100 + 2 * origin as u16,
            Self::TheirFittingDice(origin) => 1101 + 2 * origin as u16,
            Self::Answered(need) => 1110 + 2 * need.place(),
            Self::Called(need) => 1111 + 2 * need.place(),
            Self::Moves(Kind::RiskyOpening, ending) => moves(0, ending),
            Self::Moves(Kind::RiskyRaise, ending) => moves(1, ending),
            Self::Moves(Kind::Call(need), ending) => moves(2 + 2 * need.place(), ending),
            Self::Moves(Kind::Raise(need), ending) => moves(3 + 2 * need.place(), ending),
        }
    }

    fn of(self, counts: &Counts) -> u64 {
        counts.get(self.number())
    }
}

impl Need {
    fn of(View { dice, theirs, bid, .. }: View) -> Option<Self> {
        let needed = bid?.count.saturating_sub(bid?.found_in(dice));
        Some(Self { needed: needed.min(theirs + 1), held: theirs })
    }

    fn all() -> impl Iterator<Item = Self> {
        (1..=Faces::MOST as u8)
            .flat_map(|held| (0..=held + 1).map(move |needed| Self { needed, held }))
    }

    fn place(self) -> u16 {
        (Faces::MOST as u16 + 2) * u16::from(self.held - 1) + u16::from(self.needed)
    }
}

impl Ending {
    const ALL: [Self; 5] =
        [Self::Lost, Self::Won, Self::LostLater, Self::WonLater, Self::OtherWasRight];
}

/// A position, with the faces that the opponent has bid in this hand.
#[derive(Clone, Copy)]
pub struct Reading {
    pub view: View,
    /// It has a bit for each face.
    pub named: u8,
}

impl Reading {
    pub(super) fn chance(self, bid: Bid) -> f64 {
        if self.named >> bid.face & 1 == 0 {
            return self.view.chance(bid);
        }
        // Without wild dice, a sixth fewer fit.
        let fits = BELIEVED_FIT - f64::from(bid.face == WILD) / 6.0;
        let (needed, unseen) =
            (bid.count.saturating_sub(bid.found_in(self.view.dice)), self.view.theirs);
        let mut exactly = (1.0 - fits).powi(unseen.into());
        (0..=unseen).fold(0.0, |sum, found| {
            let sum = if found >= needed { sum + exactly } else { sum };
            exactly *= fits / (1.0 - fits) * f64::from(unseen - found) / f64::from(found + 1);
            sum
        })
    }

    /// Gives the lowest of the bids that are likeliest to hold, with its chance.
    pub fn likeliest_bid(self) -> Option<(Bid, f64)> {
        let bids = self.view.lowest_raises().into_iter().filter(|bid| self.view.allows(*bid));
        bids.map(|bid| (bid, self.chance(bid))).reduce(|a, b| if b.1 > a.1 + 1e-9 { b } else { a })
    }

    /// `likeliest` is what [`Self::likeliest_bid`] gives, which is slow to find.
    pub fn kinds(self, chosen: Move, likeliest: Option<(Bid, f64)>) -> [Option<Kind>; 2] {
        let need = Need::of(self.view);
        let Move::Bid(bid) = chosen else { return [need.map(Kind::Call), None] };
        let (risky, least) =
            need.map_or((Kind::RiskyOpening, OPENING_RISK), |_| (Kind::RiskyRaise, RISK));
        let is_risky = likeliest.is_some_and(|(_, chance)| chance - self.chance(bid) >= least);
        [need.map(Kind::Raise), is_risky.then_some(risky)]
    }
}

fn count(moves: &[(Liar, Move)], side: Side, counts: &mut Counts) {
    let add = &mut |counter: Counter, amount: u8| counts.add(counter.number(), amount);
    for hand in moves.split_inclusive(|(_, chosen)| *chosen == Move::Call) {
        let call = hand.last().filter(|(_, chosen)| *chosen == Move::Call);
        let Some((loser, cause)) = call.and_then(|(state, _)| state.loss_at_call()) else {
            continue;
        };
        add(if loser == side { Counter::OwnLoss(cause) } else { Counter::TheirLoss(cause) }, 1);
        // For each side, this has a bit for each face that it has bid.
        let mut named = [0_u8; 2];
        for (at, &(state, chosen)) in hand.iter().enumerate() {
            let view = state.view(state.side);
            let [own, others] = [state.side, state.side.other()].map(|it| named[it as usize]);
            if state.side == side {
                let ending = match (at + 2 >= hand.len(), loser == side) {
                    (true, true) => Ending::Lost,
                    (true, false) => Ending::Won,
                    (false, true) => Ending::LostLater,
                    (false, false) => Ending::WonLater,
                };
                count_move(state, Reading { view, named: others }, chosen, ending, add);
            } else {
                opponent::count_move(view, chosen, [own, others], add);
            }
            if let Move::Bid(bid) = chosen {
                named[state.side as usize] |= 1 << bid.face;
            }
        }
    }
}

fn count_move(
    state: Liar,
    reading: Reading,
    chosen: Move,
    ending: Ending,
    add: &mut impl FnMut(Counter, u8),
) {
    let (likeliest, holds) = (reading.likeliest_bid(), |bid: Bid| bid.holds(state.hands));
    for kind in reading.kinds(chosen, likeliest).into_iter().flatten() {
        let other_was_right = match kind {
            Kind::Raise(_) => !reading.view.bid.is_some_and(holds),
            _ => likeliest.is_some_and(|(bid, _)| holds(bid)),
        };
        add(Counter::Moves(kind, ending), 1);
        add(Counter::Moves(kind, Ending::OtherWasRight), other_was_right.into());
    }
}

fn findings(counts: &Counts, matches: u64) -> Findings {
    let losses = Cause::ALL.map(|cause| Loss {
        cause: cause.word(),
        words: cause.deed(),
        own: Counter::OwnLoss(cause).of(counts),
        theirs: Counter::TheirLoss(cause).of(counts),
    });
    let (advice, tables) = (advice::sentences(counts, matches), opponent::tables(counts));
    Findings { losses: losses.into(), skill: None, advice, tables, ceiling: Some(advice::CEILING) }
}
