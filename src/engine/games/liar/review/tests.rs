//! The advice and the counts, for players whose flaws are known.

use super::REVIEW;
use super::{Counter, Ending, Kind, Risk, Situation, advice as words};
use crate::engine::liar::house::{regular, shark};
use crate::tools::flaws::{FLAWS, advice, against_shark};

#[test]
fn the_first_advice_names_each_planted_flaw() {
    for (flaw, words, player) in FLAWS {
        let advice = advice(&against_shark(player, 1000, 1).1, 1000);
        assert!(advice[0].starts_with(words), "it {flaw}, and is told: {advice:#?}");
    }
}

#[test]
fn shark_is_told_of_no_costly_habit_and_names_its_best_face_as_often_as_is_said() {
    let (_, counts) = against_shark(shark, 2000, 1);
    let advice = advice(&counts, 2000);
    assert!(advice[0].contains("costs about 0.0"), "{advice:#?}");
    let share = words::best_face_share(&counts).unwrap();
    assert!((share - words::SHARKS_BEST_FACE).abs() < 0.015, "{share}");
}

#[test]
fn every_lost_die_has_one_cause() {
    for seed in 0..50 {
        let (wins, counts) = against_shark(regular, 1, seed);
        let losses = (REVIEW.findings)(&counts, 1).losses;
        let [own, theirs] = losses.iter().fold([0, 0], |[a, b], it| [a + it.own, b + it.theirs]);
        let [losers, winners] = if wins == 1 { [theirs, own] } else { [own, theirs] };
        assert!(losers == 5 && winners < 5, "{losses:?}");
    }
}

#[test]
fn no_two_counters_share_a_number_and_the_numbers_stay() {
    let kinds = Situation::all().flat_map(|at| [Kind::Call(at), Kind::Raise(at)]);
    let numbers: Vec<_> = (Risk::ALL.map(Kind::Risky).into_iter().chain(kinds))
        .flat_map(|kind| Ending::ALL.map(|ending| Counter::Moves(kind, ending).number()))
        .collect();
    assert!(numbers.is_sorted_by(|a, b| a < b));
    let before = Counter::TheirFittingDice.number();
    assert_eq!([before, numbers[0], numbers[numbers.len() - 1]], [11, 20, 1094]);
}
