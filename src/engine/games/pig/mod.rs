//! `pig`: add up a die's rolls, and hold before a 1 takes them.

mod odds;
mod review;
pub mod solver;
mod strategy;
mod words;

use serde::Serialize;

use crate::engine::{Action, Duel, Side, Turn};

const GOAL: u8 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pig {
    scores: [u8; 2],
    side: Side,
    /// The points of the turn in play.
    total: u8,
    is_rolling: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Roll,
    Hold,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct View {
    pub mine: u8,
    pub theirs: u8,
    pub total: u8,
}

/// A roll or a hold, and the points after it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Event {
    side: Side,
    /// `None` for a hold.
    face: Option<u8>,
    total: u8,
    scores: [u8; 2],
}

impl Pig {
    pub const START: Self = Self { scores: [0; 2], side: Side::First, total: 0, is_rolling: true };

    fn pass(self) -> Self {
        Self { side: self.side.other(), total: 0, is_rolling: true, ..self }
    }
}

impl Duel for Pig {
    type Move = Move;
    type View = View;
    type Event = Event;

    fn turn(&self) -> Turn {
        if self.scores[self.side as usize] + self.total >= GOAL {
            Turn::WonBy(self.side)
        } else if self.is_rolling {
            Turn::Roll
        } else {
            Turn::Ask(self.side)
        }
    }

    fn draw(self, face: u8, tell: &mut impl FnMut(Event)) -> Self {
        let total = if face == 1 { 0 } else { self.total + face };
        tell(Event { side: self.side, face: Some(face), total, scores: self.scores });
        if face == 1 { self.pass() } else { Self { total, is_rolling: false, ..self } }
    }

    fn act(mut self, chosen: Move, tell: &mut impl FnMut(Event)) -> Option<Self> {
        let Turn::Ask(side) = self.turn() else { return None };
        if chosen == Move::Roll {
            return Some(Self { is_rolling: true, ..self });
        }
        self.scores[side as usize] += self.total;
        tell(Event { side, face: None, total: 0, scores: self.scores });
        Some(self.pass())
    }

    fn view(&self, side: Side) -> View {
        let [mine, theirs] = [side, side.other()].map(|side| self.scores[side as usize]);
        View { mine, theirs, total: self.total }
    }

    fn moves(_: View) -> Vec<Move> {
        vec![Move::Roll, Move::Hold]
    }

    fn seen_by(event: Event, _: Side) -> Event {
        event
    }

    fn pack(chosen: Move) -> Action {
        Action(chosen as u8)
    }

    fn unpack(Action(byte): Action) -> Option<Move> {
        [Move::Roll, Move::Hold].get(usize::from(byte)).copied()
    }
}
