//! `liar`: bid on dice that are half hidden, until one side calls the other a liar.

pub mod words;

use std::sync::LazyLock;

use crate::engine::{Action, Bid, Duel, Faces, LiarView, Side, Sight, Turn, View};

const WILD: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Liar {
    counts: [u8; 2],
    hands: [Faces; 2],
    /// Who opens the hand, or answers the last bid.
    side: Side,
    /// The last, and the one before.
    bids: [Option<Bid>; 2],
}

impl Liar {
    pub const START: Self = Self::hand([Faces::MOST as u8; 2], Side::First);

    /// Before the dice of a hand, of which each side has this many.
    pub const fn hand(counts: [u8; 2], opener: Side) -> Self {
        Self { counts, hands: [Faces::NONE; 2], side: opener, bids: [None; 2] }
    }

    fn still_rolling(&self) -> Option<Side> {
        Side::BOTH
            .into_iter()
            .find(|it| self.hands[*it as usize].len() < self.counts[*it as usize].into())
    }

    fn liar_view(&self, side: Side) -> LiarView {
        let (dice, theirs) = (self.hands[side as usize], self.counts[side.other() as usize]);
        LiarView { dice, theirs, bid: self.bids[0], earlier_bid: self.bids[1] }
    }

    fn call(mut self, bid: Bid, tell: &mut impl FnMut(Side, Sight)) -> Self {
        let found = self.hands.iter().map(|hand| bid.found_in(hand)).sum();
        let loser = if found >= bid.count { self.side } else { self.side.other() };
        self.counts[loser as usize] -= 1;
        self.side.show(tell, |who| Sight::Called { who });
        for viewer in Side::BOTH {
            tell(viewer, Sight::Shown { dice: self.hands[viewer.other() as usize], bid, found });
        }
        loser.show(tell, |who| Sight::Lost { who, left: self.counts[loser as usize] });
        Self::hand(self.counts, loser)
    }
}

impl Duel for Liar {
    fn turn(&self) -> Turn {
        match (self.counts, self.still_rolling()) {
            ([_, 0], _) => Turn::WonBy(Side::First),
            ([0, _], _) => Turn::WonBy(Side::Second),
            (_, Some(_)) => Turn::Draw,
            (_, None) => Turn::Ask(self.side),
        }
    }

    fn draw(mut self, face: u8, tell: &mut impl FnMut(Side, Sight)) -> Self {
        let Some(side) = self.still_rolling() else { return self };
        self.hands[side as usize].insert(face);
        if self.still_rolling().is_none() {
            for viewer in Side::BOTH {
                let LiarView { dice, theirs, .. } = self.liar_view(viewer);
                tell(viewer, Sight::Hand { dice, theirs, opener: self.side.seen_by(viewer) });
            }
        }
        self
    }

    fn act(self, action: Action, tell: &mut impl FnMut(Side, Sight)) -> Option<Self> {
        match (self.turn(), action) {
            (Turn::Ask(side), Action::Bid(bid)) if self.liar_view(side).allows(bid) => {
                side.show(tell, |who| Sight::Bid { who, bid });
                Some(Self { side: side.other(), bids: [Some(bid), self.bids[0]], ..self })
            }
            (Turn::Ask(_), Action::Call) => Some(self.call(self.bids[0]?, tell)),
            _ => None,
        }
    }

    fn view(&self, side: Side) -> View {
        View::Liar(self.liar_view(side))
    }
}

impl Bid {
    pub fn found_in(self, dice: &[u8]) -> u8 {
        dice.iter().filter(|face| [self.face, WILD].contains(face)).count() as u8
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

impl LiarView {
    pub fn in_play(&self) -> u8 {
        self.dice.len() as u8 + self.theirs
    }

    pub fn allows(&self, bid: Bid) -> bool {
        Some(bid) > self.bid
            && (1..=self.in_play()).contains(&bid.count)
            && (1..=WILD).contains(&bid.face)
    }

    /// Every bid that may be made now, the lowest first.
    pub fn raises(self) -> impl Iterator<Item = Bid> {
        let least = self.bid.map_or(1, |bid| bid.count);
        let bids = (least..=self.in_play())
            .flat_map(|count| (1..=WILD).map(move |face| Bid { count, face }));
        bids.filter(move |bid| self.allows(*bid))
    }

    /// The chance that a bid holds, judged by one's own dice alone.
    pub fn chance(&self, bid: Bid) -> f64 {
        Bid::chance_to_find(
            bid.face,
            bid.count.saturating_sub(bid.found_in(&self.dice)),
            self.theirs,
        )
    }
}
