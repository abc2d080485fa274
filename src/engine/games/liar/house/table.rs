//! The format of `@shark`'s table, which is read where it lies.
//!
//! There is a row for each hand and each number of dice against it. The table starts with the
//! offset of each row, as a little-endian `u32`. A row starts with the ranks of four equally
//! likely opening bids, a byte each. Then it lists the other positions in order, in entries of two
//! bytes: `RUN` and a number of positions in which to call, or else the four equally likely choices
//! of one position, in rising order and four bits each.

use super::{Bid, Move, View};
use crate::engine::Faces;
use crate::engine::liar::Hand;

/// Choice 0 is a call, and choice n is the nth lowest raise.
pub type Choices = [u8; 4];

/// No choices in rising order start with this byte.
pub const RUN: u8 = 0xf0;
pub const CALL: Choices = [0; 4];

/// A bid's place among all bids, from 1. No bid is 0.
pub fn rank(bid: Option<Bid>) -> usize {
    bid.map_or(0, |bid| usize::from((bid.count - 1) * 6 + bid.face))
}

pub fn bid_at(rank: usize) -> Option<Bid> {
    let below = rank.checked_sub(1)? as u8;
    Some(Bid { count: below / 6 + 1, face: below % 6 + 1 })
}

/// A hand's place among those of its size, by the combinatorial number system.
pub fn hand_index(dice: &[u8]) -> usize {
    let choose =
        |n: usize, k: usize| (0..k).fold(1, |ways, i| ways * n.saturating_sub(i) / (i + 1));
    dice.iter().enumerate().map(|(at, face)| choose(usize::from(*face) - 1 + at, at + 1)).sum()
}

/// Each hand of this many dice, with its chance.
pub fn hands(count: u8) -> Vec<(Hand, f64)> {
    let rolls = 6_u32.pow(count.into());
    let size = hand_index(&vec![6; count.into()]) + 1;
    let mut hands = vec![(Hand::NONE, 0.0); size];
    for roll in 0..rolls {
        let faces = (0..count).map(|die| (roll / 6_u32.pow(die.into()) % 6) as u8 + 1);
        let dice = faces.fold(Hand::NONE, Hand::with);
        let hand = &mut hands[hand_index(&dice.faces())];
        *hand = (dice, hand.1 + 1.0 / f64::from(rolls));
    }
    hands
}

/// Rows go by the size of the hand, then by the hand, then by the dice against it.
pub fn row_index(dice: &[u8], theirs: u8) -> usize {
    const SMALLER_HANDS: [usize; Faces::MOST] = [0, 6, 27, 83, 209];
    (SMALLER_HANDS[dice.len() - 1] + hand_index(dice)) * Faces::MOST + usize::from(theirs) - 1
}

/// Within a row, positions go by memory, then by the bid to beat.
pub fn position(in_play: u8, memory: usize, rank: usize) -> usize {
    memory * usize::from(in_play) * 6 + rank - 1
}

#[derive(Clone, Copy)]
pub struct SharkTable<'a>(pub &'a [u8]);

impl SharkTable<'_> {
    /// Four equally likely moves, which need not differ.
    pub fn moves(self, view: View) -> [Move; 4] {
        let (memory, rank) = (view.earlier_bid.map_or(0, |bid| bid.face.into()), rank(view.bid));
        let offset = self.0.as_chunks().0[row_index(&view.dice.faces(), view.theirs)];
        let row = &self.0[u32::from_le_bytes(offset) as usize..];
        let (openings, entries) = row.split_first_chunk().expect("the table has every row");
        let choices = match view.bid {
            None => *openings,
            Some(_) => find(entries, position(view.in_play(), memory, rank)),
        };
        choices.map(|choice| {
            let raise = bid_at(rank + usize::from(choice)).filter(|_| choice > 0);
            raise.map_or(Move::Call, Move::Bid)
        })
    }
}

fn find(entries: &[u8], mut position: usize) -> Choices {
    let mut at = 0;
    loop {
        let (first, second) = (entries[at], entries[at + 1]);
        match first {
            RUN if position < second as usize => return CALL,
            RUN => position -= second as usize,
            _ if position == 0 => return [first >> 4, first & 15, second >> 4, second & 15],
            _ => position -= 1,
        }
        at += 2;
    }
}
