//! What a report counts of a player's moves in `liar`.
//!
//! The game has no best answer, so each kind of move is judged in hindsight: how it went, beside how
//! the other choice would have gone with the same dice.

mod advice;
#[cfg(any(test, feature = "internals"))]
pub mod flaws;

use super::cause::Cause;
use super::{Bid, Liar, Move, View, WILD};
use crate::engine::{Counts, Duel, Faces, Review, Side};

pub const REVIEW: Review<Liar> = Review { count, findings: advice::findings };

/// A bid is risky if another was likelier to hold by this much, judged by the bidder's own dice.
const RISK: f64 = 0.15;

/// How many of the opponent's dice a bid needs. One more than they have stands for any more.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Need {
    needed: u8,
    theirs: u8,
}

/// What made a bid riskier than it had to be.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Risk {
    Opening,
    /// A lower count of the same face was allowed.
    Jump,
    Sixes,
    TheirFace,
    WeakFace,
}

/// A raise is of one kind by its need, and may be a risky bid too.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Call(Need),
    Raise(Need),
    Risky(Risk),
}

/// The counters of each kind of move. A move that the opponent raised neither lost nor won.
#[derive(Clone, Copy)]
enum Result {
    Lost,
    Won,
    Raised,
    /// A call would have won, in place of a raise. For the other kinds, the safest bid was true.
    OtherWasRight,
}

#[derive(Clone, Copy)]
enum Counter {
    OwnLoss(Cause),
    TheirLoss(Cause),
    FirstBids,
    FirstBidsOnBestFace,
    /// Over the opponents' first bids on a face but six: their dice, and those of them that fitted.
    TheirDice,
    TheirFittingDice,
    Moves(Kind, Result),
}

impl Counter {
    /// These are stored, and never change.
    fn number(self) -> u16 {
        let place = |Need { needed, theirs }| 8 + 2 * u16::from(7 * (theirs - 1) + needed);
        match self {
            Self::OwnLoss(cause) => cause as u16,
            Self::TheirLoss(cause) => 4 + cause as u16,
            Self::FirstBids => 8,
            Self::FirstBidsOnBestFace => 9,
            Self::TheirDice => 10,
            Self::TheirFittingDice => 11,
            Self::Moves(Kind::Risky(risk), result) => 12 + 4 * risk as u16 + result as u16,
            Self::Moves(Kind::Call(need), result) => 4 * place(need) + result as u16,
            Self::Moves(Kind::Raise(need), result) => 4 * (place(need) + 1) + result as u16,
        }
    }
}

impl Need {
    fn of(bid: Bid, View { dice, theirs, .. }: View) -> Self {
        Self { needed: bid.count.saturating_sub(bid.found_in(&dice)).min(theirs + 1), theirs }
    }

    fn all() -> impl Iterator<Item = Self> {
        (1..=Faces::MOST as u8)
            .flat_map(|theirs| (0..=theirs + 1).map(move |needed| Self { needed, theirs }))
    }
}

impl Risk {
    const ALL: [Self; 5] =
        [Self::Opening, Self::Jump, Self::Sixes, Self::TheirFace, Self::WeakFace];

    fn of(bid: Bid, view: View) -> Self {
        match view.bid {
            None => Self::Opening,
            _ if view.allows(Bid { count: bid.count - 1, ..bid }) => Self::Jump,
            _ if bid.face == WILD => Self::Sixes,
            Some(theirs) if theirs.face == bid.face => Self::TheirFace,
            _ => Self::WeakFace,
        }
    }
}

/// The lowest of the bids that are likeliest to hold, with its chance.
fn safest_bid(view: View) -> Option<(Bid, f64)> {
    // The first six are the lowest on each face, and a higher count is never likelier.
    let bids = view.raises().take(6).map(|bid| (bid, view.chance(bid)));
    bids.reduce(|best, next| if next.1 > best.1 { next } else { best })
}

fn count(moves: &[(Liar, Move)], side: Side, counts: &mut Counts) {
    let mut add = |counter: Counter, amount: u8| counts.add(counter.number(), amount);
    for (at, &(state, chosen)) in moves.iter().enumerate() {
        let (view, is_own) = (state.view(state.side), state.side == side);
        match (chosen, state.loss_at_call()) {
            (Move::Call, Some((loser, cause))) if loser == side => add(Counter::OwnLoss(cause), 1),
            (Move::Call, Some((_, cause))) => add(Counter::TheirLoss(cause), 1),
            (Move::Bid(bid), _) if view.earlier_bid.is_none() && is_own => {
                let held = |face| Bid { face, ..bid }.found_in(&view.dice);
                add(Counter::FirstBids, 1);
                add(
                    Counter::FirstBidsOnBestFace,
                    (1..WILD).all(|it| held(it) <= held(bid.face)).into(),
                );
            }
            (Move::Bid(bid), _) if view.earlier_bid.is_none() && bid.face != WILD => {
                add(Counter::TheirDice, view.dice.len() as u8);
                add(Counter::TheirFittingDice, bid.found_in(&view.dice));
            }
            _ => {}
        }
        if is_own {
            let is_called = moves.get(at + 1).is_some_and(|next| next.1 == Move::Call);
            count_move(state, chosen, is_called, &mut add);
        }
    }
}

fn count_move(state: Liar, chosen: Move, is_called: bool, add: &mut impl FnMut(Counter, u8)) {
    let (view, holds) = (state.view(state.side), |bid: Bid| bid.holds(state.hands));
    let safest = safest_bid(view);
    let safest_holds = safest.is_some_and(|it| holds(it.0));
    let mut note = |kind, result, other_was_right: bool| {
        add(Counter::Moves(kind, result), 1);
        add(Counter::Moves(kind, Result::OtherWasRight), other_was_right.into());
    };
    let Move::Bid(bid) = chosen else {
        if let Some(called) = view.bid {
            let result = if holds(called) { Result::Lost } else { Result::Won };
            note(Kind::Call(Need::of(called, view)), result, safest_holds);
        }
        return;
    };
    let result = match (is_called, holds(bid)) {
        (false, _) => Result::Raised,
        (true, true) => Result::Won,
        (true, false) => Result::Lost,
    };
    if let Some(raised) = view.bid {
        note(Kind::Raise(Need::of(raised, view)), result, !holds(raised));
    }
    if safest.is_some_and(|(_, chance)| chance - view.chance(bid) >= RISK) {
        note(Kind::Risky(Risk::of(bid, view)), result, safest_holds);
    }
}
