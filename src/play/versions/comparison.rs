//! Which matches of two versions are alike, and so can be compared.

use super::Tally;
use super::statistics::{Change, Measure, Sample};
use super::tally::PLAYERS;
use crate::engine::{GameId, HouseBot};

/// A version with fewer matches against an opponent was only tried out, or failed at once.
pub const ENOUGH_MATCHES: u64 = 50;

/// Whom a version has just played.
pub struct Focus {
    /// These are judged together, since a verdict for each would be wrong three times as often.
    pub house: Vec<HouseBot>,
    /// The advice is about this one: the strongest of those, or else the players.
    pub opponent: &'static str,
}

impl Focus {
    pub fn of(tally: &Tally) -> Self {
        let last = tally.against.last().and_then(|(name, _)| HouseBot::parse(name));
        let has_met = |bot: &HouseBot| tally.score_against(bot.name()).is_some();
        let house: Vec<_> = match last {
            Some(bot) if tally.is_picked || bot == HouseBot::Sleuth => vec![bot],
            _ => HouseBot::ALL.into_iter().filter(has_met).collect(),
        };
        let opponent = last.and(house.last()).map_or(PLAYERS, |bot| bot.name());
        Self { house, opponent }
    }
}

pub struct Comparison {
    pub change: Change,
    /// Both versions have met these.
    pub opponents: Vec<HouseBot>,
    /// Whether the earlier version has [`ENOUGH_MATCHES`] in it.
    pub is_enough: bool,
}

impl Comparison {
    /// `None` if the earlier and the later version have no matches in common against these.
    pub fn of(game: GameId, versions: [&Tally; 2], house: &[HouseBot]) -> Option<Self> {
        let by_wins = house.iter().map(|bot| (*bot, wins(versions, *bot)));
        let (opponents, by_wins): (Vec<_>, Vec<_>) =
            by_wins.filter(|(_, it)| !it.is_empty()).unzip();
        let by_skill = opponents.iter().map(|bot| skill(game, versions, *bot)).collect();
        let (measure, pairs) = match by_skill {
            Some(pairs) => (Measure::Skill, pairs),
            None => (Measure::Wins, by_wins.concat()),
        };
        let is_enough =
            pairs.iter().map(|[earlier, _]| earlier.matches).sum::<u64>() >= ENOUGH_MATCHES;
        Some(Self { change: Change::of(measure, &pairs)?, opponents, is_enough })
    }
}

/// `@sleuth` grows stronger as it learns, so there is a pair for each stage of that.
fn wins([earlier, later]: [&Tally; 2], bot: HouseBot) -> Vec<[Sample; 2]> {
    let scores: Vec<_> = if bot == HouseBot::Sleuth {
        earlier
            .stages
            .iter()
            .filter_map(|(stage, it)| Some([*it, *later.stages.get(stage)?]))
            .collect()
    } else {
        earlier
            .score_against(bot.name())
            .zip(later.score_against(bot.name()))
            .map(Into::into)
            .into_iter()
            .collect()
    };
    scores.into_iter().map(|pair| pair.map(Sample::from)).collect()
}

/// A forfeited match has no cost, so a version that often forfeits is judged by its wins.
fn skill(game: GameId, versions: [&Tally; 2], bot: HouseBot) -> Option<[Sample; 2]> {
    let [earlier, later] = versions.map(|tally| {
        let costs = game.first_position()?.costs(&tally.reviews.get(bot.name())?.counts)?;
        // Release 3 did not count the costs of whole matches.
        let has_most = costs.matches.saturating_mul(2) >= tally.score_against(bot.name())?.matches;
        (has_most && !tally.forfeits_often()).then(|| costs.into())
    });
    Some([earlier?, later?])
}
