//! How an opponent plays, from the dice that the showdowns have shown.

use super::{Counter, Move, Need, View, WILD};
use crate::engine::{Counts, Faces, Shares};

/// With fewer dice or bids than this, a share is off by ten points too often.
const ENOUGH: u64 = 100;

/// Who had bid a bid's face before, in the same hand.
#[derive(Clone, Copy)]
pub enum Origin {
    Nobody,
    Player,
    Bidder,
}

/// `view` is the opponent's. They and the player each have a bit for each face that they have bid.
pub(super) fn count_move(
    view: View,
    chosen: Move,
    [own, players]: [u8; 2],
    add: &mut impl FnMut(Counter, u8),
) {
    if let Some(need) = Need::of(view) {
        add(Counter::Answered(need), 1);
        add(Counter::Called(need), (chosen == Move::Call).into());
    }
    if let Move::Bid(bid) = chosen
        && bid.face != WILD
    {
        let origin = match [own, players].map(|faces| faces >> bid.face & 1 == 1) {
            [true, _] => Origin::Bidder,
            [_, true] => Origin::Player,
            _ => Origin::Nobody,
        };
        add(Counter::TheirDice(origin), view.dice.size());
        add(Counter::TheirFittingDice(origin), bid.found_in(view.dice));
    }
}

pub fn tables(counts: &Counts) -> Vec<Shares> {
    let share = |part: Counter, whole: Counter| {
        (whole.of(counts) >= ENOUGH).then(|| part.of(counts) as f64 / whole.of(counts) as f64)
    };
    let origins = [
        ("A new face", Origin::Nobody),
        ("A face that you have bid", Origin::Player),
        ("A face that they have bid before", Origin::Bidder),
    ];
    let fits = origins.map(|(words, it)| {
        (words.to_owned(), vec![share(Counter::TheirFittingDice(it), Counter::TheirDice(it))])
    });
    let calls = (1..=Faces::MOST as u8).rev().map(|held| {
        let needs = (1..=held).map(|needed| Need { needed, held });
        let shares = needs.map(|it| share(Counter::Called(it), Counter::Answered(it)));
        (format!("Out of {held}"), shares.collect())
    });
    let mut tables = vec![
        Shares {
            title: "The share of their dice that fit the face they bid, where chance gives 33%",
            headings: &["Fit"],
            rows: fits.into(),
        },
        Shares {
            title: "How often they call when, from their side, your bid needs 1, 2, 3, 4 or 5 of your dice",
            headings: &["1", "2", "3", "4", "5"],
            rows: calls.collect(),
        },
    ];
    tables.retain_mut(|table| {
        table.rows.retain(|(_, shares)| shares.iter().any(Option::is_some));
        !table.rows.is_empty()
    });
    tables
}
