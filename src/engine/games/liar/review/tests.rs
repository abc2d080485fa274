//! The advice and the counts, for players whose flaws are known.

use super::opponent::Origin;
use super::{Counter, Ending, Kind, Need, REVIEW, Reading};
use crate::engine::liar::{Bid, Hand, View};
use crate::tools::flaws::{Bot, FLAWS, REGULAR, STARTER};

#[test]
fn the_first_advice_names_each_planted_flaw() {
    for (flaw, words, player) in FLAWS {
        let advice = Bot::new(player).against_shark(1000, 1).findings().advice;
        assert!(advice[0].starts_with(words), "it {flaw}, and is told: {advice:#?}");
    }
}

#[test]
fn following_the_advice_takes_the_starter_to_where_the_guide_goes_on() {
    let mut bot = Bot::new(STARTER);
    let mut shares = Vec::new();
    loop {
        let run = bot.against_shark(4000, 1);
        shares.push(run.share());
        let Some(habit) = run.habits().into_iter().next() else {
            break assert!(run.findings().advice[0].contains("A bot that learns"));
        };
        bot = bot.mending(&habit);
        assert!(shares.len() < 5, "{shares:?}");
    }
    assert!(
        shares.is_sorted() && shares[0] < 0.27 && shares[shares.len() - 1] > 0.37,
        "{shares:?}"
    );
}

#[test]
fn the_tables_show_how_shark_plays() {
    let tables = Bot::new(STARTER).against_shark(1000, 1).findings().tables;
    let tenths = |table: usize, row: usize| -> Vec<_> {
        tables[table].rows[row].1.iter().flatten().map(|it| (10.0 * it) as u8).collect()
    };
    assert_eq!([0, 1, 2].map(|row| tenths(0, row)[0]), [4, 5, 6]);
    assert!(matches!(tenths(1, 0)[..], [0, 0 | 1, 8 | 9, ..]), "{tables:?}");
}

#[test]
fn a_named_face_is_believed() {
    let view = View { dice: Hand::new(&[1, 2]), theirs: 2, bid: None, earlier_bid: None };
    let chance = |count, face| Reading { view, named: 1 << 2 }.chance(Bid { count, face });
    let chances = [chance(1, 2), chance(2, 2), chance(3, 2), chance(4, 2), chance(3, 1)];
    assert_eq!(chances.map(|it| (100.0 * it).round()), [100.0, 84.0, 36.0, 0.0, 11.0]);
}

#[test]
fn every_lost_die_has_one_cause() {
    for seed in 0..50 {
        let run = Bot::new(REGULAR).against_shark(1, seed);
        let losses = (REVIEW.findings)(&run.counts, 1).losses;
        let [own, theirs] = losses.iter().fold([0, 0], |[a, b], it| [a + it.own, b + it.theirs]);
        let [losers, winners] = if run.wins == 1 { [theirs, own] } else { [own, theirs] };
        assert!(losers == 5 && winners < 5, "{losses:?}");
    }
}

#[test]
fn no_two_counters_share_a_number_and_the_numbers_stay() {
    let origins = [Origin::Nobody, Origin::Player, Origin::Bidder].into_iter();
    let kinds = Need::all().flat_map(|it| [Kind::Call(it), Kind::Raise(it)]);
    let kinds = [Kind::RiskyOpening, Kind::RiskyRaise].into_iter().chain(kinds);
    let numbers: Vec<_> = origins
        .flat_map(|it| [Counter::TheirDice(it), Counter::TheirFittingDice(it)])
        .chain(Need::all().flat_map(|it| [Counter::Answered(it), Counter::Called(it)]))
        .chain(kinds.flat_map(|kind| Ending::ALL.map(|ending| Counter::Moves(kind, ending))))
        .map(Counter::number)
        .collect();
    assert!(numbers.is_sorted_by(|a, b| a < b));
    assert_eq!([numbers[0], numbers[numbers.len() - 1]], [1100, 1559]);
}
