//! What is counted for a player.

use crate::game::{GameId, Outcome, Verdict};

/// Who played: each name has one set of records for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Human,
    Bot,
}

impl Kind {
    pub const ALL: [Self; 2] = [Self::Human, Self::Bot];

    pub fn word(self) -> &'static str {
        match self {
            Self::Human => "human",
            Self::Bot => "bot",
        }
    }

    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.word() == word)
    }
}

/// A run of rounds, added up. One round and a whole career have the same shape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Record {
    pub rounds: u64,
    pub wins: u64,
    pub losses: u64,
    pub chips: i64,
}

impl Record {
    pub fn of_round(outcome: Outcome) -> Self {
        Self {
            rounds: 1,
            wins: u64::from(outcome.verdict == Verdict::Win),
            losses: u64::from(outcome.verdict == Verdict::Lose),
            chips: outcome.chips.into(),
        }
    }

    /// Adds rounds that were played after these.
    pub fn add(&mut self, later: &Self) {
        self.rounds = self.rounds.saturating_add(later.rounds);
        self.wins = self.wins.saturating_add(later.wins);
        self.losses = self.losses.saturating_add(later.losses);
        self.chips = self.chips.saturating_add(later.chips);
    }

    /// The lower end of the 95% Wilson interval of wins over rounds: a rate that the player has
    /// very likely earned, so that a short lucky run does not top the board.
    pub fn assured_rate(&self) -> f64 {
        const Z: f64 = 1.959_963_984_540_054;
        let (wins, rounds) = (self.wins as f64, self.rounds as f64);
        let spread = Z * (wins * (rounds - wins) / rounds + Z * Z / 4.0).sqrt();
        (wins + Z * Z / 2.0 - spread) / (rounds + Z * Z)
    }
}

/// The records of one name and kind, a game each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Career([Record; GameId::ALL.len()]);

impl Career {
    /// One game's record, or with `None` the sum of all.
    pub fn record(&self, game: Option<GameId>) -> Record {
        match game {
            Some(game) => self.0[game as usize],
            None => self.0.iter().fold(Record::default(), |mut sum, record| {
                sum.add(record);
                sum
            }),
        }
    }

    pub fn record_mut(&mut self, game: GameId) -> &mut Record {
        &mut self.0[game as usize]
    }

    pub fn games(&self) -> impl Iterator<Item = GameId> {
        GameId::ALL.into_iter().filter(|game| self.0[*game as usize].rounds > 0)
    }

    /// Each game played, then `None` for all of them together. Nothing for an empty career.
    pub fn scopes(&self) -> impl Iterator<Item = Option<GameId>> {
        self.games().map(Some).chain(self.games().next().map(|_| None))
    }
}
