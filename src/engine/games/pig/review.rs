//! What a report counts of a player's mistakes in `pig`. Their costs are exact.

use super::{GOAL, Move, Pig, View, solver};
use crate::engine::{Costs, Counts, Duel, Findings, Review, Side, skill_at};
use crate::text::{grouped, percent};

pub const REVIEW: Review<Pig> =
    Review { count, counts_forfeits: false, findings, costs: Some(costs) };

const TOLD_KINDS: usize = 3;
/// Costs are counted in these parts of a whole chance to win.
const COST_UNITS: f64 = 1e9;
/// A good turn from here reaches the goal.
const NEAR_THE_GOAL: u8 = GOAL - 30;
/// A lead of about one good turn.
const LEAD: u8 = 20;

const DEEDS: [&str; 2] = ["You roll on too long", "You hold too soon"];
/// Stored by number, as the deeds are.
const STAGES: [&str; 5] = [
    "when they have 70 or more",
    "when you have 70 or more and they have less",
    "when you are 20 or more behind",
    "when you are 20 or more ahead",
    "when the scores are close and under 70",
];

/// These count whole matches, their costs, and the squares of those. Release 3 had none of them.
const OF_MATCHES: [u16; 3] = [100, 101, 102];

fn stage(View { mine, theirs, .. }: View) -> usize {
    let tests = [
        theirs >= NEAR_THE_GOAL,
        mine >= NEAR_THE_GOAL,
        theirs >= mine + LEAD,
        mine >= theirs + LEAD,
    ];
    tests.iter().position(|holds| *holds).unwrap_or(tests.len())
}

/// The numbers of a kind of mistake's counters: how many, their cost, and their turns' totals.
fn counters(deed: usize, stage: usize) -> [u16; 3] {
    [0, 1, 2].map(|at| (3 * (DEEDS.len() * stage + deed) + at) as u16)
}

fn count(moves: &[(Pig, Move)], side: Side, counts: &mut Counts) {
    let mut of_match = 0.0;
    for (state, chosen) in moves.iter().filter(|(state, _)| state.side == side) {
        let (view, rolls) = (state.view(side), *chosen == Move::Roll);
        if solver::is_mistake(view, rolls) {
            let cost = solver::choice(view).cost(rolls);
            let [made, costs, totals] = counters(*chosen as usize, stage(view));
            counts.add(made, true);
            counts.add(costs, (cost * COST_UNITS).round() as u64);
            counts.add(totals, view.total);
            of_match += cost;
        }
    }
    let [matches, sum, squares] = OF_MATCHES;
    counts.add(matches, true);
    counts.add(sum, (of_match * COST_UNITS).round() as u64);
    counts.add(squares, (of_match * of_match * COST_UNITS).round() as u64);
}

fn costs(counts: &Counts) -> Costs {
    let [matches, sum, squares] = OF_MATCHES.map(|it| counts.get(it));
    Costs { matches, sum: sum as f64 / COST_UNITS, squares: squares as f64 / COST_UNITS }
}

fn findings(counts: &Counts, matches: u64) -> Findings {
    let kinds = (0..STAGES.len()).flat_map(|stage| (0..DEEDS.len()).map(move |deed| (deed, stage)));
    let mut kinds: Vec<_> = kinds
        .filter_map(|(deed, stage)| {
            let [made, cost, totals] = counters(deed, stage).map(|it| counts.get(it));
            let (cost, total) =
                (cost as f64 / COST_UNITS / matches as f64, totals.checked_div(made)?);
            Some((cost, DEEDS[deed], STAGES[stage], made, total))
        })
        .collect();
    kinds.sort_by(|a, b| b.0.total_cmp(&a.0));
    let cost: f64 = kinds.iter().map(|(cost, ..)| cost).sum();
    let words = |&(part, deed, stage, made, total): &(f64, _, _, u64, u64)| {
        let times = if made == 1 { "once".to_owned() } else { format!("{} times", grouped(made)) };
        format!(
            "{deed} {stage}: {times}, with about {total} in the turn. That cost {:.2} points of your \
             chance to win a match, or {} of all that you gave up.",
            100.0 * part,
            percent(part / cost)
        )
    };
    let mut advice: Vec<_> = kinds.iter().take(TOLD_KINDS).map(words).collect();
    if advice.is_empty() {
        advice.push("You made no mistake.".to_owned());
    }
    Findings { skill: Some(skill_at(cost)), advice, ..Findings::default() }
}

#[test]
fn a_mistake_is_told_by_its_kind_and_at_its_exact_cost() {
    let at = |scores, total| Pig { scores, side: Side::First, total, is_rolling: false };
    let moves = [
        (at([10, 90], 25), Move::Hold),
        (at([0, 0], 20), Move::Roll),
        (at([0, 0], 21), Move::Roll),
    ];
    let [mut own, mut other] = [Counts::default(), Counts::default()];
    count(&moves, Side::First, &mut own);
    count(&moves, Side::Second, &mut other);
    let Findings { skill, advice, .. } = findings(&own, 1);
    assert!(
        advice[0].starts_with("You hold too soon when they have 70 or more: once, with about 25")
    );
    assert!(
        advice[1].starts_with("You roll on too long when the scores are close")
            && advice.len() == 2
    );
    let cost = |(state, chosen): &(Pig, Move)| {
        solver::choice(state.view(Side::First)).cost(*chosen == Move::Roll)
    };
    assert!((skill.unwrap() - (100.0 - 200.0 * moves.iter().map(cost).sum::<f64>())).abs() < 1e-6);
    assert_eq!(findings(&other, 1).skill, Some(100.0));
}
