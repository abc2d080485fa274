use super::statistics::{Change, Measure, Performance, Score, Verdict};
use super::*;
use crate::engine::{Counts, GameId};
use crate::limits::KEPT_VERSIONS;

fn score(wins: u64, matches: u64) -> Score {
    Score { matches, wins }
}

fn change_of(scores: [Score; 2]) -> Change {
    Change::of(Measure::Wins, &[scores.map(Into::into)]).unwrap()
}

/// It has just picked the last of these opponents.
fn picking(label: &str, against: &[(&str, u64, u64)]) -> (Label, Tally) {
    let (label, tally) = version(label, against);
    (label, Tally { is_picked: true, ..tally })
}

fn version(label: &str, against: &[(&str, u64, u64)]) -> (Label, Tally) {
    let mut tally = Tally::default();
    for &(opponent, wins, matches) in against {
        let all = score(wins, matches);
        tally.add(&Tally { all, against: vec![(opponent.into(), all)], ..Tally::default() });
    }
    (Label::parse(label).unwrap(), tally)
}

fn report(versions: &[(Label, Tally)]) -> Report {
    Report::of(&history(versions), &Asked::default()).unwrap()
}

fn history(versions: &[(Label, Tally)]) -> History {
    let (kind, tallies) = (crate::player::Kind::Bot, versions.to_vec());
    History { kind, game: GameId::Liar, tallies, exams: Vec::new() }
}

#[test]
fn intervals_are_wilsons_and_a_change_has_three_standard_errors() {
    let digits = |numbers: &[f64]| numbers.iter().map(|it| format!("{it:.4}")).collect::<Vec<_>>();
    assert_eq!(digits(&score(1724, 4000).interval()), ["0.4157", "0.4464"]);
    assert_eq!(digits(&score(0, 10).interval()), ["0.0000", "0.2775"]);
    let Change { gain, low, high, verdict, .. } = change_of([score(1320, 4000), score(1724, 4000)]);
    assert_eq!(digits(&[gain, low, high]), ["0.1010", "0.0686", "0.1334"]);
    assert_eq!(verdict, Verdict::Better);
}

#[test]
fn a_short_clean_sweep_is_no_verdict() {
    let verdict = |matches| change_of([score(matches, matches), score(0, matches)]).verdict;
    assert_eq!([1, 2, 3, 4].map(verdict), [Verdict::Unclear; 4]);
    assert_eq!(verdict(10), Verdict::Worse);
    assert!(
        score(8, 8).verdict() == Verdict::Unclear && score(10, 10).verdict() == Verdict::Better
    );
}

#[test]
fn the_matches_that_are_asked_for_would_settle_the_same_gain() {
    for [earlier, later] in [[100, 100], [100, 40_000], [40_000, 100], [1000, 1500]] {
        let change = |[a, b]: [u64; 2]| change_of([score(a * 2 / 5, a), score(b * 45 / 100, b)]);
        let Change { verdict, more_matches: [a, b], .. } = change([earlier, later]);
        assert_eq!((verdict, a == 0, b == 0), (Verdict::Unclear, earlier > 9999, later > 9999));
        assert_eq!(change([earlier + a, later + b]).verdict, Verdict::Better);
        assert!(a + b < 7000, "{a} and {b}");
    }
}

#[test]
fn a_mix_of_easier_opponents_is_no_gain() {
    let old = version("old", &[("@rookie", 90, 100), ("@shark", 900, 3000)]);
    let new = version("new", &[("@rookie", 2700, 3000), ("@shark", 30, 100), ("players", 9, 9)]);
    let report = report(&[new, old]);
    assert!(
        report.outcome == Some(Verdict::Unclear)
            && report.verdict.contains("60.0%, where that won 60.0%")
    );
    assert_eq!(
        report.changes.iter().map(|it| it.opponent).collect::<Vec<_>>(),
        ["@rookie", "@shark"]
    );
    let beaten: Vec<_> =
        report.steps.iter().map(|it| it.beaten_by.as_ref().map(Label::as_str)).collect();
    assert_eq!(beaten[..3], [Some("new"), None, None]);
}

#[test]
fn versions_without_a_common_house_bot_are_not_compared() {
    let report =
        report(&[version("new", &[("@shark", 5, 9)]), version("-", &[("players", 1, 900)])]);
    assert!(report.changes.is_empty());
    assert!(report.verdict.ends_with("an earlier version needs 50 matches against @shark."));
}

#[test]
fn a_typo_or_another_opponent_between_two_runs_is_passed_over() {
    let report = report(&[
        picking("new", &[("@rookie", 1, 900), ("@shark", 400, 1000)]),
        picking("typo", &[("@shark", 0, 3)]),
        picking("other", &[("@rookie", 800, 900)]),
        picking("blunder", &[("@shark", 100, 1000)]),
        picking("lucky", &[("@shark", 30, 50)]),
        picking("good", &[("@shark", 2000, 4000)]),
    ]);
    assert!(
        report.verdict.starts_with("Against @shark, version new is better than version blunder.")
    );
    assert!(report.verdict.ends_with("It is 10.0 points behind your best, version good."));
}

#[test]
fn against_the_learner_only_like_stages_are_compared() {
    let run = |label, stages: &[(u64, u64, u64)]| {
        let (label, mut tally) = picking(label, &[("@shark", 600, 900), ("@sleuth", 1, 1)]);
        tally.stages =
            stages.iter().map(|&(at, wins, all)| (Stage::of(at, at), score(wins, all))).collect();
        (label, tally)
    };
    let long = || run("long", &[(50, 40, 90), (500, 72, 900)]);
    let short = report(&[run("short", &[(50, 40, 90)]), long()]);
    assert!(short.outcome == Some(Verdict::Unclear) && short.changes[1].change.gain == 0.0);
    let better = report(&[run("new", &[(50, 40, 90), (500, 342, 900)]), long()]);
    assert!(better.verdict.starts_with("Against @sleuth, version new is better"), "{better:?}");
}

#[test]
fn a_climbed_step_is_told_and_sleuth_comes_only_after_shark() {
    for (opponent, wins, words) in [
        ("@regular", 600, "could explain. Next is @shark."),
        ("@shark", 600, "could explain. Next is @sleuth."),
        ("@shark", 510, "48% to 54%."),
    ] {
        let verdict = report(&[picking("a", &[(opponent, wins, 1000)])]).verdict;
        assert!(verdict.ends_with(words), "{verdict}");
    }
}

#[test]
fn a_lead_that_luck_could_explain_is_called_so() {
    let versions =
        [("b", 510), ("a", 300)].map(|(it, wins)| picking(it, &[("@shark", wins, 1000)]));
    assert!(report(&versions).verdict.ends_with("Luck could still explain its lead over @shark."));
}

#[test]
fn advice_on_habits_ends_where_it_stops_paying() {
    let advice = |wins| {
        let (label, mut tally) = picking("a", &[("@shark", wins, 900)]);
        let reviewed = super::tally::Reviewed { matches: 900, ..Default::default() };
        tally.reviews.insert("@shark".into(), reviewed);
        report(&[(label, tally)]).findings.advice.concat()
    };
    assert!(advice(300).starts_with("No habit stands out"));
    assert!(advice(420).contains("A bot that learns"));
    assert_eq!(advice(600), "");
}

#[test]
fn the_outcome_is_that_of_the_first_sentence() {
    let old = version("old", &[("@shark", 200, 1000)]);
    let matches = [("@shark", 400, 1000), ("version:old", 300, 1000), ("players", 1, 1)];
    for (played, outcome, lead) in [(2, Verdict::Worse, "Head"), (3, Verdict::Better, "Against")] {
        let report = report(&[version("new", &matches[..played]), old.clone()]);
        assert!(report.outcome == Some(outcome) && report.verdict.starts_with(lead), "{report:?}");
    }
}

#[test]
fn a_lucky_start_does_not_promise_an_early_answer() {
    let more = change_of([score(0, 1), score(1, 1)]).more_matches;
    assert_eq!(more, [3200; 2]);
}

#[test]
fn versions_that_played_each_other_get_a_verdict_and_none_is_compared_with_itself() {
    let versions =
        [version("new", &[("@shark", 1, 2), ("version:old", 600, 1000), ("version:new", 1, 2)])];
    let asked = Asked { label: None, earlier: Label::parse("new") };
    let report = Report::of(&history(&versions), &asked).unwrap();
    assert!(report.changes.is_empty());
    assert!(report.verdict.starts_with(
        "Head to head with version old, version new has won 600 of 1,000. It is the better"
    ));
}

#[test]
fn a_tally_keeps_the_house_and_only_the_last_of_its_own_versions() {
    let labels: Vec<_> = (0..200).map(|number| format!("version:{number}")).collect();
    let own = labels.iter().map(|it| (it.as_str(), 1, 1));
    let (_, tally) = version("a", &[("@shark", 1, 2)].into_iter().chain(own).collect::<Vec<_>>());
    assert_eq!((tally.against.len(), tally.all), (KEPT_VERSIONS + 1, score(201, 202)));
    let kept = ["@shark", "version:149", "version:150"].map(|it| tally.score_against(it).is_some());
    assert_eq!(kept, [true, false, true]);
}

#[test]
fn a_performance_weighs_each_opponents_rating() {
    // At 1600, the odds are 10 to 1 against 1200 and 1 to 10 against 2000.
    let mut opponents = Counts::default();
    opponents.add(120, 3300_u64);
    opponents.add(200, 1100_u64);
    let Performance { matches, rating, low, high } = Performance::of(&opponents, 3100).unwrap();
    assert_eq!((matches, rating), (4400, 1600));
    assert!((1560..1600).contains(&low) && (1601..1640).contains(&high), "{low} to {high}");
    assert!(Performance::of(&Counts::default(), 0).is_none());
}
