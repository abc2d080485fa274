use super::statistics::{Change, Performance, Score, Verdict};
use super::*;
use crate::engine::{Counts, GameId};
use crate::limits::KEPT_VERSIONS;

fn score(wins: u64, matches: u64) -> Score {
    Score { matches, wins }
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
    let Change { gain, low, high, verdict, .. } =
        Change::of(&[[score(1320, 4000), score(1724, 4000)]]).unwrap();
    assert_eq!(digits(&[gain, low, high]), ["0.1010", "0.0686", "0.1334"]);
    assert_eq!(verdict, Verdict::Better);
}

#[test]
fn a_short_clean_sweep_is_no_verdict() {
    let verdict =
        |matches| Change::of(&[[score(matches, matches), score(0, matches)]]).unwrap().verdict;
    assert_eq!([1, 2, 3, 4].map(verdict), [Verdict::Unclear; 4]);
    assert_eq!(verdict(10), Verdict::Worse);
    assert!(
        score(8, 8).verdict() == Verdict::Unclear && score(10, 10).verdict() == Verdict::Better
    );
}

#[test]
fn the_matches_that_are_asked_for_would_settle_the_same_gain() {
    for [earlier, later] in [[100, 100], [100, 40_000], [40_000, 100], [1000, 1500]] {
        let change = |[a, b]: [u64; 2]| {
            Change::of(&[[score(a * 2 / 5, a), score(b * 45 / 100, b)]]).unwrap()
        };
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
    assert!(report.verdict.starts_with("It is unclear") && report.verdict.contains(" 0.0 points"));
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
    assert!(report.verdict.contains("gain on your unlabelled play cannot be measured"));
}

#[test]
fn a_run_against_the_learner_is_told_of_beside_a_comparison() {
    let new = version("new", &[("@shark", 500, 900), ("@sleuth", 30, 200)]);
    let verdict = report(&[new, version("old", &[("@shark", 300, 900)])]).verdict;
    assert!(verdict.contains("is better than"), "{verdict}");
    assert!(verdict.contains("It has won 30 of 200 against @sleuth"), "{verdict}");
}

#[test]
fn a_lucky_start_does_not_promise_an_early_answer() {
    let more = Change::of(&[[score(0, 1), score(1, 1)]]).unwrap().more_matches;
    assert_eq!(more, [3200; 2]);
}

#[test]
fn versions_that_played_each_other_get_a_verdict_and_none_is_compared_with_itself() {
    let versions =
        [version("new", &[("@shark", 1, 2), ("version:old", 600, 1000), ("version:new", 1, 2)])];
    let asked = Asked { label: None, earlier: Label::parse("new") };
    let report = Report::of(&history(&versions), &asked).unwrap();
    assert!(report.changes.is_empty());
    assert!(
        report
            .verdict
            .ends_with("with version old, it has won 600 of 1,000. It is the better of the two.")
    );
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
