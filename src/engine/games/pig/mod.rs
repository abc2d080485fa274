//! `pig`: add up a die's rolls, and hold before a 1 takes them.

pub mod words;

use crate::engine::{Action, Duel, PigView, Side, Sight, Turn, View};

pub const GOAL: u8 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pig {
    scores: [u8; 2],
    side: Side,
    total: u8,
    is_rolling: bool,
}

impl Pig {
    pub const START: Self = Self { scores: [0; 2], side: Side::First, total: 0, is_rolling: true };

    fn pass(self) -> Self {
        Self { side: self.side.other(), total: 0, is_rolling: true, ..self }
    }
}

impl Duel for Pig {
    fn turn(&self) -> Turn {
        if self.scores[self.side as usize] + self.total >= GOAL {
            Turn::WonBy(self.side)
        } else if self.is_rolling {
            Turn::Draw
        } else {
            Turn::Ask(self.side)
        }
    }

    fn draw(self, face: u8, tell: &mut impl FnMut(Side, Sight)) -> Self {
        let total = if face == 1 { 0 } else { self.total + face };
        self.side.show(tell, |who| Sight::Rolled { who, face, total });
        if face == 1 { self.pass() } else { Self { total, is_rolling: false, ..self } }
    }

    fn act(mut self, action: Action, tell: &mut impl FnMut(Side, Sight)) -> Option<Self> {
        match (self.turn(), action) {
            (Turn::Ask(_), Action::Roll) => Some(Self { is_rolling: true, ..self }),
            (Turn::Ask(side), Action::Hold) => {
                self.scores[side as usize] += self.total;
                side.show(tell, |who| Sight::Held { who, score: self.scores[side as usize] });
                Some(self.pass())
            }
            _ => None,
        }
    }

    fn view(&self, side: Side) -> View {
        let [mine, theirs] = [side, side.other()].map(|side| self.scores[side as usize]);
        View::Pig(PigView { mine, theirs, total: self.total })
    }
}
