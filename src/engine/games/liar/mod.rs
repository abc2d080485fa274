//! `liar`: bid on dice that are half hidden, until one side calls the other a liar.

mod cause;
mod critic;
mod hand;
pub mod house;
mod odds;
pub mod review;
mod turning_point;
mod words;

use std::sync::LazyLock;

use serde::Serialize;

use crate::engine::{Action, Duel, Faces, Side, Turn};
use cause::Cause;
pub use hand::Hand;

pub const WILD: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Liar {
    counts: [u8; 2],
    hands: [Hand; 2],
    /// Who opens the hand, or answers the last bid.
    side: Side,
    /// The last bid, and the one before it.
    bids: [Option<Bid>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Bid(Bid),
    Call,
}

/// A claim that at least `count` of all the dice show `face` or a six. A greater bid is a raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Bid {
    pub count: u8,
    pub face: u8,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct View {
    pub dice: Hand,
    /// How many dice the opponent has.
    pub theirs: u8,
    /// The bid to beat.
    pub bid: Option<Bid>,
    /// The bid before that.
    pub earlier_bid: Option<Bid>,
}

/// What a side did, and the dice after it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Event {
    side: Side,
    deed: Deed,
    /// A hand that the viewer may not see is empty.
    hands: [Hand; 2],
    counts: [u8; 2],
    /// Why the die was lost, if one was.
    #[serde(skip)]
    cause: Option<Cause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase", tag = "type", content = "bid")]
enum Deed {
    /// The dice are rolled, and this side is to bid first.
    Opens,
    Bids(Bid),
    Calls(Bid),
    /// This side has called, and both hands are shown.
    Shows(Bid),
    Loses(Bid),
}

impl Liar {
    pub const START: Self = Self::hand([Faces::MOST as u8; 2], Side::First);

    /// Before the dice of a hand, of which each side has this many.
    const fn hand(counts: [u8; 2], opener: Side) -> Self {
        Self { counts, hands: [Hand::NONE; 2], side: opener, bids: [None; 2] }
    }

    fn still_rolling(&self) -> Option<Side> {
        Side::BOTH
            .into_iter()
            .find(|it| self.hands[*it as usize].size() < self.counts[*it as usize])
    }

    fn event(&self, side: Side, deed: Deed) -> Event {
        Event { side, deed, hands: self.hands, counts: self.counts, cause: None }
    }

    fn call(mut self, tell: &mut impl FnMut(Event)) -> Option<Self> {
        let (bid, (loser, cause)) = (self.bids[0]?, self.loss_at_call()?);
        tell(self.event(self.side, Deed::Calls(bid)));
        tell(self.event(self.side, Deed::Shows(bid)));
        self.counts[loser as usize] -= 1;
        tell(Event { cause: Some(cause), ..self.event(loser, Deed::Loses(bid)) });
        Some(Self::hand(self.counts, loser))
    }
}

impl Duel for Liar {
    type Move = Move;
    type View = View;
    type Event = Event;

    fn turn(&self) -> Turn {
        match (self.counts, self.still_rolling()) {
            ([_, 0], _) => Turn::WonBy(Side::First),
            ([0, _], _) => Turn::WonBy(Side::Second),
            (_, Some(_)) => Turn::Roll,
            (_, None) => Turn::Ask(self.side),
        }
    }

    fn draw(mut self, face: u8, tell: &mut impl FnMut(Event)) -> Self {
        let Some(side) = self.still_rolling() else { return self };
        self.hands[side as usize] = self.hands[side as usize].with(face);
        if self.still_rolling().is_none() {
            tell(self.event(self.side, Deed::Opens));
        }
        self
    }

    fn act(self, chosen: Move, tell: &mut impl FnMut(Event)) -> Option<Self> {
        match (self.turn(), chosen) {
            (Turn::Ask(side), Move::Bid(bid)) if self.view(side).allows(bid) => {
                tell(self.event(side, Deed::Bids(bid)));
                Some(Self { side: side.other(), bids: [Some(bid), self.bids[0]], ..self })
            }
            (Turn::Ask(_), Move::Call) => self.call(tell),
            _ => None,
        }
    }

    fn view(&self, side: Side) -> View {
        let (dice, theirs) = (self.hands[side as usize], self.counts[side.other() as usize]);
        View { dice, theirs, bid: self.bids[0], earlier_bid: self.bids[1] }
    }

    fn moves(view: View) -> Vec<Move> {
        view.raises().map(Move::Bid).chain(view.bid.map(|_| Move::Call)).collect()
    }

    fn seen_by(mut event: Event, side: Side) -> Event {
        if !matches!(event.deed, Deed::Shows(_) | Deed::Loses(_)) {
            event.hands[side.other() as usize] = Hand::NONE;
        }
        event
    }

    fn pack(chosen: Move) -> Action {
        Action(if let Move::Bid(Bid { count, face }) = chosen { count * 8 + face } else { 2 })
    }

    fn unpack(Action(byte): Action) -> Option<Move> {
        Some(if byte == 2 {
            Move::Call
        } else {
            Move::Bid(Bid { count: byte / 8, face: byte % 8 })
        })
    }
}

impl Bid {
    pub fn found_in(self, dice: Hand) -> u8 {
        dice.showing(self.face) + dice.showing(WILD) * u8::from(self.face != WILD)
    }

    fn found_in_both(self, [first, second]: [Hand; 2]) -> u8 {
        self.found_in(first) + self.found_in(second)
    }

    fn holds(self, hands: [Hand; 2]) -> bool {
        self.found_in_both(hands) >= self.count
    }

    /// The chance that at least `needed` of some unseen dice fit a bid on this face.
    pub fn chance_to_find(face: u8, needed: u8, unseen: u8) -> f64 {
        const COUNTS: usize = Faces::MOST + 1;
        /// For a plain face and for sixes, by the unseen dice and the needed ones.
        static CHANCES: LazyLock<[[[f64; COUNTS]; COUNTS]; 2]> = LazyLock::new(|| {
            [2.0 / 6.0, 1.0 / 6.0].map(|fits| {
                let mut chances = [std::array::from_fn(|needed| f64::from(needed == 0)); COUNTS];
                for (unseen, needed) in
                    (1..COUNTS).flat_map(|unseen| (1..=unseen).map(move |it| (unseen, it)))
                {
                    let fewer: [f64; COUNTS] = chances[unseen - 1];
                    chances[unseen][needed] =
                        fits * fewer[needed - 1] + (1.0 - fits) * fewer[needed];
                }
                chances
            })
        });
        CHANCES[usize::from(face == WILD)][usize::from(unseen)]
            .get(usize::from(needed))
            .copied()
            .unwrap_or(0.0)
    }
}

impl View {
    pub fn in_play(&self) -> u8 {
        self.dice.size() + self.theirs
    }

    pub fn allows(&self, bid: Bid) -> bool {
        Some(bid) > self.bid
            && (1..=self.in_play()).contains(&bid.count)
            && (1..=WILD).contains(&bid.face)
    }

    /// Every bid that may be made now, the lowest first.
    pub fn raises(self) -> impl Iterator<Item = Bid> {
        (0..).map(move |at| self.raise(at)).take_while(move |bid| bid.count <= self.in_play())
    }

    /// One on each face, though there may be too few dice for some. A higher count is never likelier.
    fn lowest_raises(self) -> [Bid; 6] {
        std::array::from_fn(|at| self.raise(at as u8))
    }

    /// The bid that is so many places above the lowest raise. There may be too few dice for it.
    fn raise(self, places: u8) -> Bid {
        let at = self.bid.map_or(0, |bid| (bid.count - 1) * WILD + bid.face) + places;
        Bid { count: at / WILD + 1, face: at % WILD + 1 }
    }

    /// The chance that a bid holds, judged by one's own dice alone.
    pub fn chance(&self, bid: Bid) -> f64 {
        Bid::chance_to_find(
            bid.face,
            bid.count.saturating_sub(bid.found_in(self.dice)),
            self.theirs,
        )
    }
}
