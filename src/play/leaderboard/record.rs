//! What is counted for a player.

use super::rating::Rating;
use crate::engine::{GameId, Outcome, Verdict, solver};
use crate::limits::QUALIFYING_ROUNDS;
use crate::play::versions::statistics::Score;
use crate::player::{Kind, PlayerRef};

/// Each later round multiplies a round's weight in skill by this, so a bot that is mended recovers
/// in a few hundred rounds.
const FADE: f64 = 0.99;
/// A faded cost or weight below this is 0. Left to shrink, it would become a subnormal number,
/// which is slow in a processor and an error in PostgreSQL.
pub const NEGLIGIBLE: f64 = 1e-12;

/// A run of rounds, added up. One round and a whole career have the same shape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Record {
    pub rounds: u64,
    pub wins: u64,
    pub losses: u64,
    pub chips: i64,
    /// The rounds that count toward skill.
    pub judged: u64,
    /// The cost of those rounds, each times its weight.
    pub recent_cost: f64,
    /// The cost of all rounds, unweighted.
    pub total_cost: f64,
    pub rating: Rating,
}

impl Record {
    pub fn of_outcome(outcome: Outcome) -> Self {
        Self {
            rounds: 1,
            wins: u64::from(outcome.verdict == Verdict::Win),
            losses: u64::from(outcome.verdict == Verdict::Lose),
            chips: outcome.chips.into(),
            ..Self::default()
        }
    }

    /// With the cost of its decisions, which count toward skill if it `is_judged`.
    pub fn at_cost(self, cost: f64, is_judged: bool) -> Self {
        let recent_cost = if is_judged { cost } else { 0.0 };
        Self { judged: is_judged.into(), recent_cost, total_cost: cost, ..self }
    }

    /// Adds rounds that were played after these.
    pub fn add(&mut self, later: &Self) {
        self.rounds = self.rounds.saturating_add(later.rounds);
        self.wins = self.wins.saturating_add(later.wins);
        self.losses = self.losses.saturating_add(later.losses);
        self.chips = self.chips.saturating_add(later.chips);
        self.judged = self.judged.saturating_add(later.judged);
        self.recent_cost = unless_negligible(self.recent_cost * later.fade() + later.recent_cost);
        self.total_cost += later.total_cost;
        self.rating.add(later.rating);
    }

    /// The factor by which these rounds shrink the weight of all earlier ones.
    pub fn fade(&self) -> f64 {
        match self.judged {
            0 => 1.0,
            rounds => unless_negligible(FADE.powi(rounds.try_into().unwrap_or(i32::MAX))),
        }
    }

    /// The lower end of the 95% Wilson interval of wins over rounds: a rate that the player has
    /// very likely earned, so that a short lucky run does not top the board.
    pub fn assured_rate(&self) -> f64 {
        Score { matches: self.rounds, wins: self.wins }.interval()[0]
    }
}

/// Rounds on their way to a player's record.
#[derive(Clone, Copy, Debug)]
pub struct Played {
    pub player: PlayerRef,
    pub kind: Kind,
    pub game: GameId,
    pub record: Record,
}

fn unless_negligible(value: f64) -> f64 {
    if value < NEGLIGIBLE { 0.0 } else { value }
}

/// The records of one name and kind, a game each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Career([Record; GameId::ALL.len()], pub Kind);

#[derive(Clone, Copy, Debug)]
pub struct Luck {
    /// `None` for a sum that has rounds of a game without skill in it.
    pub expected_wins: Option<f64>,
    pub extra_wins: f64,
}

impl Career {
    pub fn new(kind: Kind) -> Self {
        Self(Default::default(), kind)
    }

    /// One game's record, or with `None` the sum of all.
    pub fn record(&self, game: Option<GameId>) -> Record {
        if let Some(game) = game {
            return self.0[game as usize];
        }
        let mut sum = Record::default();
        for record in self.0.iter().filter(|it| it.rounds > 0) {
            sum.add(record);
        }
        sum
    }

    pub fn record_mut(&mut self, game: GameId) -> &mut Record {
        &mut self.0[game as usize]
    }

    pub fn games(&self) -> impl Iterator<Item = GameId> {
        GameId::ALL.into_iter().filter(|game| self.0[*game as usize].rounds > 0)
    }

    /// 100 for best play, whatever the dice did. For all games, the mean of those that qualify.
    /// If no game qualifies, the error is how many more rounds that takes.
    pub fn skill(&self, game: Option<GameId>) -> Result<f64, u64> {
        let (mut sum, mut games, mut most_rounds) = (0.0, 0, 0);
        for (_, record, best_chance) in self.solved(game) {
            most_rounds = most_rounds.max(record.judged);
            if record.judged >= QUALIFYING_ROUNDS {
                let weights = (1.0 - record.fade()) / (1.0 - FADE);
                sum += 100.0 * (1.0 - record.recent_cost / weights / best_chance);
                games += 1;
            }
        }
        if games == 0 { Err(QUALIFYING_ROUNDS - most_rounds) } else { Ok(sum / f64::from(games)) }
    }

    /// In the solo games of skill, the wins that these decisions would bring on average, and how many
    /// more than that there were.
    pub fn luck(&self, game: Option<GameId>) -> Option<Luck> {
        let each = self.solved(game).filter(|(game, ..)| !game.is_duel()).map(
            |(_, record, best_chance)| {
                let expected = (record.rounds as f64 * best_chance - record.total_cost).max(0.0);
                (record.rounds, expected, record.wins as f64 - expected)
            },
        );
        let (rounds, expected, extra_wins) =
            each.reduce(|a, b| (a.0 + b.0, a.1 + b.1, a.2 + b.2))?;
        let is_whole = rounds == self.record(game).rounds;
        Some(Luck { expected_wins: is_whole.then_some(expected), extra_wins })
    }

    /// The records in games of skill, each with best play's chance to win.
    fn solved(&self, scope: Option<GameId>) -> impl Iterator<Item = (GameId, &Record, f64)> {
        let games = self.games().filter(move |game| scope.is_none_or(|only| only == *game));
        games.filter_map(|game| Some((game, &self.0[game as usize], solver::best_chance(game)?)))
    }

    /// One duel's rating, once it has a ladder match.
    pub fn rating(&self, game: Option<GameId>) -> Option<i32> {
        self.0[game? as usize].rating.shown()
    }

    /// Each game played, then `None` for all of them together. Nothing for an empty career.
    pub fn scopes(&self) -> impl Iterator<Item = Option<GameId>> {
        self.games().map(Some).chain(self.games().next().map(|_| None))
    }
}
