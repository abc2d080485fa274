//! What a report counts of a player's moves in `liar`.
//!
//! The game has no best answer, so each kind of move is judged in hindsight: how it went, beside how
//! the other choice would have gone with the same dice.

mod advice;
#[cfg(test)]
mod tests;

use super::cause::Cause;
use super::{Bid, Hand, Liar, Move, View, WILD};
use crate::engine::{Counts, Duel, Faces, Review, Side};

pub const REVIEW: Review<Liar> =
    Review { count, counts_forfeits: true, findings: advice::findings };

/// A bid is risky if another was likelier to hold by this much, judged by the bidder's own dice.
const RISK: f64 = 0.15;

/// A bid that has to be answered.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Situation {
    face: Face,
    /// How many of the opponent's dice it needs. One more than they have stands for any more.
    needed: u8,
    theirs: u8,
}

/// Where the face of the opponent's bid came from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Face {
    New,
    /// They have bid it before in this hand.
    Repeated,
    /// Only the player has.
    Followed,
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

/// A raise is of one kind by its situation, and may be a risky bid too.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Call(Situation),
    Raise(Situation),
    Risky(Risk),
}

/// The counters of each kind of move.
#[derive(Clone, Copy)]
enum Ending {
    Lost,
    Won,
    /// The opponent raised it, and won the hand.
    LostLater,
    WonLater,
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
    Moves(Kind, Ending),
}

impl Counter {
    /// These are stored, and never change.
    fn number(self) -> u16 {
        const FIRST_OF_MOVES: u16 = 20;
        let (most, risks) = (Faces::MOST as u16, Risk::ALL.len() as u16);
        // After the risks, each situation has a kind for its calls and one for its raises.
        let place = |Situation { face, needed, theirs }| {
            let row = most * face as u16 + u16::from(theirs - 1);
            risks + 2 * ((most + 2) * row + u16::from(needed))
        };
        let moves = |kind: u16, ending: Ending| {
            FIRST_OF_MOVES + Ending::ALL.len() as u16 * kind + ending as u16
        };
        match self {
            Self::OwnLoss(cause) => cause as u16,
            Self::TheirLoss(cause) => 4 + cause as u16,
            Self::FirstBids => 8,
            Self::FirstBidsOnBestFace => 9,
            Self::TheirDice => 10,
            Self::TheirFittingDice => 11,
            Self::Moves(Kind::Risky(risk), ending) => moves(risk as u16, ending),
            Self::Moves(Kind::Call(at), ending) => moves(place(at), ending),
            Self::Moves(Kind::Raise(at), ending) => moves(place(at) + 1, ending),
        }
    }
}

impl Situation {
    /// `bids` are those of the hand so far.
    fn of(bids: &[(Liar, Move)], View { dice, theirs, bid, .. }: View) -> Option<Self> {
        let (bid, earlier) = (bid?, bids.split_last()?.1);
        let is_on_face = |(_, chosen): &(Liar, Move)| matches!(chosen, Move::Bid(other) if other.face == bid.face);
        let face = match (
            earlier.iter().rev().skip(1).step_by(2).any(is_on_face),
            earlier.iter().any(is_on_face),
        ) {
            (true, _) => Face::Repeated,
            (_, true) => Face::Followed,
            _ => Face::New,
        };
        Some(Self {
            face,
            needed: bid.count.saturating_sub(bid.found_in(dice)).min(theirs + 1),
            theirs,
        })
    }

    fn all() -> impl Iterator<Item = Self> {
        let places = [Face::New, Face::Repeated, Face::Followed]
            .into_iter()
            .flat_map(|face| (1..=Faces::MOST as u8).map(move |theirs| (face, theirs)));
        places.flat_map(|(face, theirs)| {
            (0..=theirs + 1).map(move |needed| Self { face, needed, theirs })
        })
    }
}

impl Ending {
    const ALL: [Self; 5] =
        [Self::Lost, Self::Won, Self::LostLater, Self::WonLater, Self::OtherWasRight];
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
pub fn safest_bid(view: View) -> Option<(Bid, f64)> {
    let bids = view.lowest_raises();
    let chances = bids.map(|bid| view.chance(bid));
    let best =
        (0..bids.len()).fold(0, |best, at| if chances[at] > chances[best] { at } else { best });
    view.allows(bids[best]).then_some((bids[best], chances[best]))
}

fn count(moves: &[(Liar, Move)], side: Side, counts: &mut Counts) {
    let add = &mut |counter: Counter, amount: u8| counts.add(counter.number(), amount);
    for hand in moves.split_inclusive(|(_, chosen)| *chosen == Move::Call) {
        let call = hand.last().filter(|(_, chosen)| *chosen == Move::Call);
        let Some((loser, cause)) = call.and_then(|(state, _)| state.loss_at_call()) else {
            continue;
        };
        add(if loser == side { Counter::OwnLoss(cause) } else { Counter::TheirLoss(cause) }, 1);
        for (state, chosen) in hand.iter().take(2) {
            if let Move::Bid(bid) = chosen {
                count_first_bid(*bid, state.view(state.side).dice, state.side == side, add);
            }
        }
        for (at, (state, chosen)) in
            hand.iter().enumerate().filter(|(_, (state, _))| state.side == side)
        {
            let ending = match (at + 2 >= hand.len(), loser == side) {
                (true, true) => Ending::Lost,
                (true, false) => Ending::Won,
                (false, true) => Ending::LostLater,
                (false, false) => Ending::WonLater,
            };
            for (kind, other_was_right) in kinds(&hand[..at], *state, *chosen).into_iter().flatten()
            {
                add(Counter::Moves(kind, ending), 1);
                add(Counter::Moves(kind, Ending::OtherWasRight), other_was_right.into());
            }
        }
    }
}

fn count_first_bid(bid: Bid, dice: Hand, is_own: bool, add: &mut impl FnMut(Counter, u8)) {
    let held = |face| Bid { face, ..bid }.found_in(dice);
    if is_own {
        add(Counter::FirstBids, 1);
        add(Counter::FirstBidsOnBestFace, (1..WILD).all(|it| held(it) <= held(bid.face)).into());
    } else if bid.face != WILD {
        add(Counter::TheirDice, dice.size());
        add(Counter::TheirFittingDice, held(bid.face));
    }
}

/// The kinds that a move is of, each with whether the other choice would have been right.
fn kinds(bids: &[(Liar, Move)], state: Liar, chosen: Move) -> [Option<(Kind, bool)>; 2] {
    let (view, holds) = (state.view(state.side), |bid: Bid| bid.holds(state.hands));
    let (situation, safest) = (Situation::of(bids, view), safest_bid(view));
    let safest_holds = safest.is_some_and(|(bid, _)| holds(bid));
    let Move::Bid(bid) = chosen else {
        return [situation.map(|it| (Kind::Call(it), safest_holds)), None];
    };
    let is_risky = safest.is_some_and(|(_, chance)| chance - view.chance(bid) >= RISK);
    [
        situation.map(|it| (Kind::Raise(it), !view.bid.is_some_and(holds))),
        is_risky.then(|| (Kind::Risky(Risk::of(bid, view)), safest_holds)),
    ]
}
