//! How often a report's verdict is wrong, whether its advice finds a planted flaw, and what following it gains.
//!
//! `cargo bench --features internals --bench reports`. docs/measurements.md has the method and the results.

#[path = "house/simple.rs"]
mod simple;
mod tools;

use std::collections::BTreeMap;

use dicehall::internals::engine::liar::{Liar, house};
use dicehall::internals::engine::pig::{self, Pig};
use dicehall::internals::engine::{Counts, Die, Duel, DuelStrategy, HouseBot, Side, Turn};
use dicehall::internals::play::versions::Stage;
use dicehall::internals::play::versions::statistics::{Change, Measure, Sample, Score, Verdict};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use tools::flaws::{Bot, FLAWS, Player, STARTER};
use tools::trial::learner_wins;

const TRIALS: u32 = 10_000;
const LOOK_EVERY: u64 = 100;
const SEEDS: u64 = 100;
/// A middling bot's true shares against the three house bots.
const AGAINST_ALL: [f64; 3] = [0.9, 0.5, 0.4];

/// The verdicts after every hundred matches of each version, which meets the opponents in turn. Each
/// look gives the verdict on all of them together, and then that on each.
fn looks(shares: &[f64], gain: f64, matches: u64, seed: u32) -> Vec<Vec<Verdict>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed.into());
    let (mut pairs, mut looks) = (vec![[Score::default(); 2]; shares.len()], Vec::new());
    for (played, at) in (1..=matches).zip((0..shares.len()).cycle()) {
        for (score, share) in pairs[at].iter_mut().zip([shares[at], shares[at] + gain]) {
            score.add(Score { matches: 1, wins: rng.random_bool(share).into() });
        }
        if played % LOOK_EVERY == 0 {
            let samples: Vec<_> = pairs.iter().map(|pair| pair.map(Sample::from)).collect();
            let sets = [&samples[..]].into_iter().chain(samples.chunks(1));
            let changes = sets.filter_map(|it| Change::of(Measure::Wins, it));
            looks.push(changes.map(|it| it.verdict).collect());
        }
    }
    looks
}

fn percent(holds: impl Fn(u32) -> bool) -> f64 {
    100.0 * (0..TRIALS).filter(|seed| holds(*seed)).count() as f64 / f64::from(TRIALS)
}

/// Of all pairs of these runs of one bot, the share that is called different at any look. A run has
/// what it has counted at each look, by the conditions that it was played in.
fn ever_different<Key: Ord>(measure: Measure, runs: &[Vec<BTreeMap<Key, Sample>>]) -> f64 {
    let differ = |(a, b): (&BTreeMap<Key, Sample>, &BTreeMap<Key, Sample>)| {
        let pairs: Vec<_> = a.iter().filter_map(|(key, it)| Some([*it, *b.get(key)?])).collect();
        Change::of(measure, &pairs).is_some_and(|it| it.verdict != Verdict::Unclear)
    };
    let pairs = (0..runs.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let wrong: Vec<_> = pairs.map(|(a, b)| runs[a].iter().zip(&runs[b]).any(differ)).collect();
    100.0 * wrong.iter().filter(|it| **it).count() as f64 / wrong.len() as f64
}

fn against_sleuth(mut player: Player, seed: u64) -> Vec<BTreeMap<Stage, Sample>> {
    let learner = &mut *Liar::LEARNER.expect("@sleuth plays liar")();
    let (mut stages, mut looks) = (BTreeMap::<_, Score>::new(), Vec::new());
    for (played, has_lost) in (1..).zip(learner_wins(Liar::START, learner, &mut player, 2000, seed))
    {
        let score = Score { matches: 1, wins: (!has_lost).into() };
        stages.entry(Stage::of(played - 1, played)).or_default().add(score);
        if played % LOOK_EVERY == 0 {
            looks.push(stages.iter().map(|(stage, score)| (*stage, (*score).into())).collect());
        }
    }
    looks
}

/// Both sides play as this house bot.
fn in_pig(bot: HouseBot, seed: u64) -> Vec<BTreeMap<(), Sample>> {
    let (rng, review) =
        (&mut Xoshiro256PlusPlus::seed_from_u64(seed), Pig::REVIEW.expect("pig has one"));
    let (mut counts, mut looks) = (Counts::default(), Vec::new());
    for played in 1..=10_000 {
        let (mut state, mut moves) = (Pig::START, Vec::<(Pig, pig::Move)>::new());
        loop {
            state = match state.turn() {
                Turn::WonBy(_) => break,
                Turn::Roll => state.draw(Die::SIX.roll(rng), &mut |_| ()),
                Turn::Ask(side) => {
                    let chosen = Pig::choose(bot, state.view(side), rng);
                    moves.push((state, chosen));
                    state.act(chosen, &mut |_| ()).expect("a legal move")
                }
            };
        }
        (review.count)(&moves, Side::First, &mut counts);
        if played % LOOK_EVERY == 0 {
            looks.push([((), review.costs.expect("pig is solved")(&counts).into())].into());
        }
    }
    looks
}

fn print_other_measures() {
    println!("Of all pairs of {SEEDS} runs of one bot, those that are ever called different");
    for (name, player) in
        [("the starter", STARTER), ("@regular", house::regular), ("@shark", house::shark)]
    {
        let runs: Vec<_> = (0..SEEDS).map(|seed| against_sleuth(player, seed)).collect();
        println!(
            "  {name} against @sleuth, in 2,000 matches: {:.1}%",
            ever_different(Measure::Wins, &runs)
        );
    }
    for bot in [HouseBot::Rookie, HouseBot::Regular] {
        let runs: Vec<_> = (0..SEEDS).map(|seed| in_pig(bot, seed)).collect();
        println!(
            "  {} in pig, by skill, in 10,000: {:.1}%",
            bot.name(),
            ever_different(Measure::Skill, &runs)
        );
    }
}

/// Each bot follows its first advice until there is none. Each advice that it meets is also tried alone.
fn print_gains() {
    println!(
        "Wins against @shark in 40,000 matches, while following the advice from runs of 4,000"
    );
    let mut gains = BTreeMap::<String, Vec<f64>>::new();
    let flawed = FLAWS.map(|(flaw, _, player)| (flaw, player));
    for (name, player) in
        simple::ALL.into_iter().chain(flawed).chain([("@regular", house::regular as Player)])
    {
        let share = |bot: &Bot| 100.0 * bot.against_shark(40_000, 0).share();
        let mut bot = Bot::new(player);
        let mut shares = vec![share(&bot)];
        for seed in 1..=10 {
            let run = bot.against_shark(4000, seed);
            let mended: Vec<_> = run.habits().iter().map(|habit| bot.mending(habit)).collect();
            let (before, after) =
                (shares[shares.len() - 1], mended.iter().map(share).collect::<Vec<_>>());
            for (advice, after) in run.findings().advice.iter().zip(&after) {
                let kind = advice.split(' ').take(4).collect::<Vec<_>>().join(" ");
                gains.entry(kind).or_default().push(after - before);
            }
            let Some(first) = mended.into_iter().next() else { break };
            bot = first;
            shares.push(after[0]);
        }
        println!("  {name:36} {shares:.1?}");
    }
    for (kind, mut gains) in gains {
        gains.sort_by(f64::total_cmp);
        let (count, least, median) = (gains.len(), gains[0], gains[gains.len() / 2]);
        println!(
            "  {kind:24} given {count:2} times: least {least:+.1} points, median {median:+.1}"
        );
    }
}

fn main() {
    print_gains();
    print_other_measures();
    println!(
        "Of {TRIALS} trials: equal versions ever called different in 10,000 matches, by the verdict"
    );
    println!("and by any CHANGE line; a gain of 5 points found within 4,000, and at just 4,000");
    for shares in [&[0.1][..], &[0.3], &[0.475], &[0.9], &AGAINST_ALL] {
        let is_ever_sure = |seed, lines: usize| {
            let looks = looks(shares, 0.0, 10_000, seed);
            looks.iter().flat_map(|it| it.iter().take(lines)).any(|it| *it != Verdict::Unclear)
        };
        let is_found = |seed, last: usize| {
            looks(shares, 0.05, 4000, seed)
                .iter()
                .rev()
                .take(last)
                .any(|it| it[0] == Verdict::Better)
        };
        let [wrong, any_wrong] = [1, usize::MAX].map(|lines| percent(|it| is_ever_sure(it, lines)));
        let [found, at_end] = [usize::MAX, 1].map(|last| percent(|it| is_found(it, last)));
        println!(
            "  {:16} {wrong:4.1}% {any_wrong:4.1}% {found:5.1}% {at_end:5.1}%",
            format!("{shares:?}")
        );
        assert!(wrong <= 5.0 && found >= 90.0, "a verdict's promise is broken");
    }
    println!(
        "Of {SEEDS} runs against @shark, those whose first advice names the flaw, at 100 and 1,000 matches"
    );
    for (flaw, words, player) in FLAWS {
        let named = [100, 1000].map(|matches| {
            let first =
                |seed| Bot::new(player).against_shark(matches, seed).findings().advice.remove(0);
            (0..SEEDS).filter(|seed| first(*seed).starts_with(words)).count()
        });
        let wins = 100.0 * Bot::new(player).against_shark(100_000, 0).share();
        println!("  {flaw:32} wins {wins:4.1}%  {named:3?}");
    }
}
