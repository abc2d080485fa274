//! The sentences of a report that are the same in every duel.

use super::statistics::{Change, Performance, Score, Verdict, likely_gain};
use super::tally::OWN_VERSION;
use super::{Label, Tally};
use crate::engine::HouseBot;
use crate::text::grouped;

/// Forfeits are told of once they are one in this many matches. Stopping a bot also causes one.
const MATCHES_PER_NOTABLE_FORFEIT: u64 = 50;
/// With fewer, its range would take in every house bot.
const MATCHES_FOR_A_PERFORMANCE: u64 = 20;

/// `pairs` has the earlier and the later score against each fixed house bot that both have met. They
/// are judged together, since a verdict for each would be wrong three times as often.
pub fn words(
    (label, tally): (&Label, &Tally),
    earlier: Option<&Label>,
    pairs: &[(&str, [Score; 2])],
) -> String {
    let (names, scores): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    let this = capital(&label.in_words());
    let (Some(earlier), Some(change)) = (earlier, Change::of(&scores)) else {
        let next = match earlier {
            None if *label == Label::default() => return format!("You have {}.", standing(tally)),
            None => String::new(),
            Some(earlier) => format!(
                " Its gain on {} cannot be measured until both have played @rookie, @regular or @shark.",
                earlier.in_words()
            ),
        };
        return format!("{this} has {}.{next}", standing(tally));
    };
    let against = match &names[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last} together", rest.join(", ")),
        names => names.concat(),
    };
    let (that, Change { gain, low, high, .. }) = (earlier.in_words(), change);
    let shares = match scores[..] {
        [[before, now]] => format!(
            "{:.1}% against {against}, where that won {:.1}%",
            100.0 * now.share(),
            100.0 * before.share()
        ),
        _ => format!(
            "{:.1} points {} against {against}",
            100.0 * gain.abs(),
            if gain < 0.0 { "less" } else { "more" }
        ),
    };
    let range =
        format!("The true gain is likely {:+.1} to {:+.1} points.", 100.0 * low, 100.0 * high);
    match change.verdict {
        Verdict::Unclear => format!(
            "It is unclear whether {} is better than {that}. It wins {shares}. {range} {}",
            label.in_words(),
            to_settle(change, [earlier, label])
        ),
        sure => format!("{this} is {} than {that}. It wins {shares}. {range}", sure.word()),
    }
}

/// Against the strongest house bot that it has met, or else in all.
fn standing(tally: &Tally) -> String {
    let house =
        tally.against.iter().filter_map(|(name, score)| Some((HouseBot::parse(name)?, *score)));
    let (whom, score) = match house.max_by_key(|(bot, _)| *bot as usize) {
        Some((bot, score)) => (format!(" against {}", bot.name()), score),
        None => (String::new(), tally.all),
    };
    let [low, high] = score.interval().map(|it| 100.0 * it);
    let (wins, matches) = (grouped(score.wins), grouped(score.matches));
    format!("won {wins} of {matches}{whom}, so the true share is likely {low:.0}% to {high:.0}%")
}

fn to_settle(Change { gain, low, high, more_matches, .. }: Change, labels: [&Label; 2]) -> String {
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
    let [gain, most] = [likely_gain(gain), high.max(-low)].map(|it| 100.0 * it);
    match more {
        None => format!("They differ by at most {most:.1} points."),
        Some(more) => format!("If they differ by {gain:.1} points, about {more} would settle it."),
    }
}

/// For a version that was last run against `@sleuth`, whom [`words`] leaves out of a comparison.
pub fn against_the_learner(tally: &Tally) -> Option<String> {
    let is_newest = HouseBot::parse(&tally.against.last()?.0)? == HouseBot::Sleuth;
    is_newest.then(|| format!("It has {}.", standing(tally)))
}

/// Against the other version of its own that it met last.
pub fn head_to_head(label: &Label, tally: &Tally) -> Option<String> {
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
    Some(format!("Head to head with {other}, it has won {wins} of {matches}. {verdict}"))
}

pub fn performance(Performance { matches, rating, low, high }: Performance) -> Option<String> {
    (matches >= MATCHES_FOR_A_PERFORMANCE).then(|| {
        let matches = grouped(matches);
        format!("In {matches} matches on the ladder you played like a rating of {rating} ({low} to {high}).")
    })
}

pub fn forfeits(tally: &Tally) -> Option<String> {
    let ([lost, _], all) = (tally.forfeits, tally.all.matches);
    (lost > 0 && lost >= all / MATCHES_PER_NOTABLE_FORFEIT).then(|| {
        let (lost, all) = (grouped(lost), grouped(all));
        format!("You forfeited {lost} of {all}, by leaving, hanging up or running out of time.")
    })
}

fn capital(words: &str) -> String {
    words[..1].to_uppercase() + &words[1..]
}
