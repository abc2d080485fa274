//! The sentences of a report that are the same in every duel.

use super::comparison::{Comparison, ENOUGH_MATCHES, Focus};
use super::report::Step;
use super::statistics::{Change, Measure, Performance, Verdict};
use super::tally::OWN_VERSION;
use super::{Label, Tally};
use crate::engine::{HouseBot, skill_at};
use crate::text::grouped;

/// With fewer, its range would take in every house bot.
const MATCHES_FOR_A_PERFORMANCE: u64 = 20;

/// Gives a gain in the points that its measure is told in.
fn points(measure: Measure, gain: f64) -> String {
    match measure {
        Measure::Wins => format!("{:+.1}", 100.0 * gain),
        Measure::Skill => format!("{:+.2}", skill_at(-gain) - skill_at(0.0)),
    }
}

fn size(measure: Measure, gain: f64) -> String {
    points(measure, gain.abs()).split_off(1)
}

fn together(house: &[HouseBot]) -> String {
    match &house.iter().map(|bot| bot.name()).collect::<Vec<_>>()[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last} together", rest.join(", ")),
        names => names.concat(),
    }
}

/// The labels are of the earlier and of the later version.
pub fn comparison(
    labels: [&Label; 2],
    Comparison { change, opponents, .. }: &Comparison,
) -> String {
    let ([that, this], against) = (labels.map(Label::in_words), together(opponents));
    let &Change { measure, means, low, high, .. } = change;
    let figures = match measure {
        Measure::Wins => {
            let [before, now] = means.map(|it| 100.0 * it);
            let alike = if opponents[..] == [HouseBot::Sleuth] {
                " when @sleuth had learnt as much"
            } else {
                ""
            };
            format!("It wins {now:.1}%, where that won {before:.1}%{alike}.")
        }
        Measure::Skill => {
            let [before, now] = means.map(|it| skill_at(-it));
            format!(
                "Its skill is {now:.2}, where that had {before:.2}. Skill judges each decision, so it is surer than wins."
            )
        }
    };
    let range = format!(
        "The true gain is likely {} to {} points.",
        points(measure, low),
        points(measure, high)
    );
    match change.verdict {
        Verdict::Unclear => format!(
            "Against {against}, it is unclear whether {this} is better than {that}. {figures} {range} {}",
            to_settle(*change, labels)
        ),
        sure => {
            format!("Against {against}, {this} is {} than {that}. {figures} {range}", sure.word())
        }
    }
}

/// This is for a version that is compared with none, though it may have been `asked` to be.
pub fn standing(
    (label, tally): (&Label, &Tally),
    focus: &Focus,
    asked: Option<&Label>,
    has_older: bool,
) -> String {
    let (whom, score) =
        match HouseBot::parse(focus.opponent).and(tally.score_against(focus.opponent)) {
            Some(score) => (format!(" against {}", focus.opponent), score),
            None => (String::new(), tally.all),
        };
    let this = if *label == Label::default() && !has_older {
        "You have".into()
    } else {
        capital(&label.in_words()) + " has"
    };
    let [low, high] = score.interval().map(|it| 100.0 * it);
    let (wins, matches) = (grouped(score.wins), grouped(score.matches));
    let alike = match focus.house[..] {
        [] => String::new(),
        [HouseBot::Sleuth] => "against @sleuth, in a run with as many matches and lanes".to_owned(),
        [.., strongest] => format!("against {}", strongest.name()),
    };
    let lack = match asked {
        _ if focus.house.is_empty() && (has_older || asked.is_some()) => {
            " To compare it, play it against a house bot.".to_owned()
        }
        Some(earlier) => format!(" To compare them, {} needs matches {alike}.", earlier.in_words()),
        None if has_older => {
            format!(" To compare it, an earlier version needs {ENOUGH_MATCHES} matches {alike}.")
        }
        None => String::new(),
    };
    format!(
        "{this} won {wins} of {matches}{whom}, so the true share is likely {low:.0}% to {high:.0}%.{lack}"
    )
}

/// Mending a blunder is no gain, so this also looks further back than the `earlier` version.
pub fn beside_the_best(best: &Label, change: Change, earlier: Option<&Label>) -> Option<String> {
    let (that, gap) = (best.in_words(), size(change.measure, change.gain));
    match change.verdict {
        Verdict::Better => Some("It is your best so far.".to_owned()),
        _ if earlier == Some(best) => None,
        Verdict::Worse => Some(format!("It is {gap} points behind your best, {that}.")),
        Verdict::Unclear => Some(format!("It is about level with your best, {that}.")),
    }
}

/// Tells of the strongest house bot that it has just played and beaten.
pub fn step(tally: &Tally, focus: &Focus, steps: &[Step]) -> Option<String> {
    let beaten = focus.house.iter().rfind(|bot| tally.has_beaten(bot.name()))?.name();
    let mut later = steps.iter().skip_while(|it| it.opponent != beaten);
    let next =
        later.find(|it| it.beaten_by.is_none()).map(|it| format!(" Next is {}.", it.opponent));
    Some(format!("It beats {beaten}, by more than luck could explain.{}", next.unwrap_or_default()))
}

/// A share just over a half looks like a step climbed.
pub fn unsure_lead(tally: &Tally, focus: &Focus) -> Option<String> {
    let bot = focus.house.last()?.name();
    (tally.score_against(bot)?.share() > 0.5 && !tally.has_beaten(bot))
        .then(|| format!("Luck could still explain its lead over {bot}."))
}

fn to_settle(
    Change { measure, gain, low, high, more_matches, .. }: Change,
    labels: [&Label; 2],
) -> String {
    let of = |at: usize| {
        format!("{} more matches of {}", grouped(more_matches[at]), labels[at].in_words())
    };
    let more = match more_matches {
        [0, 0] => None,
        [earlier, later] if earlier == later => {
            Some(format!("{} more matches of each", grouped(later)))
        }
        [0, _] => Some(of(1)),
        [_, 0] => Some(of(0)),
        _ => Some(format!("{} and {}", of(1), of(0))),
    };
    let [gain, most] = [measure.likely_gain(gain), high.max(-low)].map(|it| size(measure, it));
    match more {
        None => format!("They differ by at most {most} points."),
        Some(more) => format!("If they differ by {gain} points, about {more} would settle it."),
    }
}

/// Against the other version of its own that it met last.
pub fn head_to_head(label: &Label, tally: &Tally) -> Option<(Verdict, String)> {
    let own =
        tally.against.iter().rev().filter_map(|(name, score)| {
            Some((Label::parse(name.strip_prefix(OWN_VERSION)?)?, *score))
        });
    let (other, score) = own.into_iter().find(|(version, _)| *version != *label)?;
    let verdict = match score.verdict() {
        Verdict::Better => "It is the better of the two.",
        Verdict::Worse => "It is the worse of the two.",
        Verdict::Unclear => "Luck could explain that.",
    };
    let (wins, matches, other) = (grouped(score.wins), grouped(score.matches), other.in_words());
    let this = label.in_words();
    Some((
        score.verdict(),
        format!("Head to head with {other}, {this} has won {wins} of {matches}. {verdict}"),
    ))
}

pub fn performance(Performance { matches, rating, low, high }: Performance) -> Option<String> {
    (matches >= MATCHES_FOR_A_PERFORMANCE).then(|| {
        let matches = grouped(matches);
        format!("In {matches} matches on the ladder you played like a rating of {rating} ({low} to {high}).")
    })
}

pub fn forfeits(tally: &Tally) -> Option<String> {
    let ([lost, _], all) = (tally.forfeits, tally.all.matches);
    tally.forfeits_often().then(|| {
        let (lost, all) = (grouped(lost), grouped(all));
        format!("You forfeited {lost} of {all}, by leaving, hanging up or running out of time.")
    })
}

fn capital(words: &str) -> String {
    words[..1].to_uppercase() + &words[1..]
}
