//! A sound player with one flaw planted in it, to check that the advice finds the flaw.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::super::house::{regular, shark};
use super::{Bid, Hand, Liar, Move, REVIEW, View, WILD};
use crate::engine::{Counts, Die, Duel, Side, Turn};

pub type Player = fn(View, &mut dyn Rng) -> Move;

/// Each flaw, the words with which the first advice must name it, and the flawed player.
pub const FLAWS: [(&str, &str, Player); 8] = [
    ("calls any bid under 70%", "You call too soon", |view, rng| match view.bid {
        Some(bid) if view.chance(bid) < 0.7 => Move::Call,
        _ => regular(view, rng),
    }),
    ("calls only a bid under 3%", "You call too late", |view, rng| {
        let is_believed = view.bid.is_some_and(|bid| view.chance(bid) >= 0.03);
        match (regular(view, rng), super::safest_bid(view)) {
            (Move::Call, Some((bid, _))) if is_believed => Move::Bid(bid),
            (chosen, _) => chosen,
        }
    }),
    ("opens two above its dice", "You open higher", |view, rng| {
        changed(view, rng, |bid| {
            view.bid.is_none().then_some(Bid { count: bid.found_in(view.dice) + 2, ..bid })
        })
    }),
    ("raises by one too many", "You raise the count further", |view, rng| {
        changed(view, rng, |bid| view.bid.map(|_| Bid { count: bid.count + 1, ..bid }))
    }),
    ("never changes the face", "You stay on their face", |view, rng| {
        changed(view, rng, |_| view.bid.map(|bid| Bid { count: bid.count + 1, ..bid }))
    }),
    ("takes sixes for any face", "You bid sixes", |view, rng| {
        changed(view, rng, |_| view.bid.map(|bid| Bid { face: WILD, ..bid }))
    }),
    ("raises on any face", "You move to a face that you hold few of", |view, rng| {
        let face = rng.random_range(1..WILD);
        changed(view, rng, |_| view.bid.and(view.raises().find(|it| it.face == face)))
    }),
    ("forgets that its sixes are wild", "You call too soon", |view, rng| {
        let plain: Vec<_> =
            view.dice.faces().iter().copied().filter(|face| *face != WILD).collect();
        let blind = View { dice: Hand::new(&plain), ..view };
        match view.bid {
            Some(bid) if bid.face != WILD && regular(blind, rng) == Move::Call => Move::Call,
            _ => regular(view, rng),
        }
    }),
];

/// Plays as `@regular`, but with another bid wherever `change` gives one that is allowed.
fn changed(view: View, rng: &mut dyn Rng, change: impl Fn(Bid) -> Option<Bid>) -> Move {
    match regular(view, rng) {
        Move::Bid(bid) => Move::Bid(change(bid).filter(|it| view.allows(*it)).unwrap_or(bid)),
        call => call,
    }
}

/// A player's wins and counts in seeded matches against `@shark`.
pub fn against_shark(player: Player, matches: u64, seed: u64) -> (u64, Counts) {
    let (rng, mut wins) = (&mut Xoshiro256PlusPlus::seed_from_u64(seed), 0);
    let mut counts = Counts::default();
    for seat in Side::BOTH.into_iter().cycle().take(matches as usize) {
        let (mut state, mut moves) = (Liar::START, Vec::new());
        wins += loop {
            state = match state.turn() {
                Turn::WonBy(side) => break u64::from(side == seat),
                Turn::Roll => state.draw(Die::SIX.roll(rng), &mut |_| ()),
                Turn::Ask(side) => {
                    let chosen = if side == seat { player } else { shark }(state.view(side), rng);
                    moves.push((state, chosen));
                    state.act(chosen, &mut |_| ()).expect("a legal move")
                }
            };
        };
        (REVIEW.count)(&moves, seat, &mut counts);
    }
    (wins, counts)
}

pub fn advice(counts: &Counts, matches: u64) -> Vec<String> {
    (REVIEW.findings)(counts, matches).advice
}

#[cfg(test)]
mod tests {
    use super::super::{Counter, Ending, Kind, Risk, Situation, advice as words};
    use super::*;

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
            let [own, theirs] =
                losses.iter().fold([0, 0], |[a, b], it| [a + it.own, b + it.theirs]);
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
}
