//! What is counted for a version. One match and a whole version have the same shape, and add up.

use serde::{Deserialize, Serialize};

use super::Label;
use super::statistics::{RATING_STEP, Score};
use crate::engine::{Counts, GameId, SealedDice, Side};
use crate::limits::KEPT_VERSIONS;
use crate::play::leaderboard::Rating;
use crate::play::replay::{KeptMatch, KeptPlayer};
use crate::player::{Kind, PlayerId};

/// The opponent that stands for everybody but the house and oneself.
pub const PLAYERS: &str = "players";
/// This goes before the label of another connection of one's own name.
pub const OWN_VERSION: &str = "version:";
/// A rating beyond this counts as this, which bounds the counters of ratings.
const HIGHEST_RATING: i32 = 3000;

/// The store holds the fields in this order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// When its last match ended, in microseconds of Unix time.
    pub ended: u64,
    pub all: Score,
    /// Each opponent has a score, and the one that was met last is at the end.
    pub against: Vec<(String, Score)>,
    /// The matches that it lost by forfeit, and those that it won so.
    pub forfeits: [u64; 2],
    /// Its matches on the ladder, by the opponent's rating in steps of [`RATING_STEP`].
    pub ladder: Counts,
    pub ladder_wins: u64,
    /// The duel's own counts.
    pub play: Counts,
    /// The last thing that a house bot had learnt about it.
    pub find: Option<String>,
}

impl Tally {
    /// Adds matches that were stored after these.
    pub fn add(&mut self, later: &Self) {
        self.ended = self.ended.max(later.ended);
        self.all.add(later.all);
        for (opponent, score) in &later.against {
            let known = self.against.iter().position(|(known, _)| *known == *opponent);
            let mut entry = known
                .map_or_else(|| (opponent.clone(), Score::default()), |at| self.against.remove(at));
            entry.1.add(*score);
            self.against.push(entry);
        }
        let is_own = |entry: &(String, Score)| entry.0.starts_with(OWN_VERSION);
        while self.against.iter().filter(|it| is_own(it)).count() > KEPT_VERSIONS
            && let Some(oldest) = self.against.iter().position(is_own)
        {
            self.against.remove(oldest);
        }
        self.forfeits = [0, 1].map(|at| self.forfeits[at].saturating_add(later.forfeits[at]));
        self.ladder.add_all(&later.ladder);
        self.ladder_wins = self.ladder_wins.saturating_add(later.ladder_wins);
        self.play.add_all(&later.play);
        if later.find.is_some() {
            self.find.clone_from(&later.find);
        }
    }

    pub fn score_against(&self, opponent: &str) -> Option<Score> {
        self.against.iter().find(|(known, _)| *known == opponent).map(|(_, score)| *score)
    }

    /// Whether it could have been counted. One that was read from a damaged row may not be.
    pub fn is_sound(&self) -> bool {
        let mut scores = self.against.iter().map(|(_, score)| *score).chain([self.all]);
        scores.all(|it| it.matches > 0 && it.wins <= it.matches)
    }

    pub fn played_out(&self) -> u64 {
        self.forfeits.iter().fold(self.all.matches, |left, it| left.saturating_sub(*it))
    }
}

/// A tally on its way to a version of this player's record.
#[derive(Clone, Debug, PartialEq)]
pub struct Counted {
    pub player: PlayerId,
    pub kind: Kind,
    pub game: GameId,
    pub label: Label,
    pub tally: Tally,
}

impl Counted {
    /// One for each client of a match. The labels are by side.
    pub fn of_match(
        kept: &KeptMatch<PlayerId>,
        labels: &[Label; 2],
        is_rated: bool,
        find: &Option<String>,
    ) -> impl Iterator<Item = Self> {
        let wanted = Side::BOTH.map(|side| matches!(kept.player(side), KeptPlayer::Client(..)));
        let start = kept.game.first_position();
        let dice = SealedDice::from_seed(kept.seed);
        let mut counts = start.map(|it| it.count(dice, &kept.actions, wanted)).unwrap_or_default();
        kept.clients().map(move |(side, player, kind)| {
            let ((other, rating), won) =
                (&kept.players[side.other() as usize], kept.winner == side);
            let opponent = match other {
                KeptPlayer::House(bot) => bot.name().to_owned(),
                KeptPlayer::Client(other, _) if other == player => {
                    format!("{OWN_VERSION}{}", labels[side.other() as usize])
                }
                _ => PLAYERS.to_owned(),
            };
            let (all, mut ladder) = (Score { matches: 1, wins: won.into() }, Counts::default());
            let rating = rating.unwrap_or(Rating::default().points()).clamp(0, HIGHEST_RATING);
            ladder.add(((rating + RATING_STEP / 2) / RATING_STEP) as u16, is_rated);
            let tally = Tally {
                ended: kept.ended,
                all,
                against: vec![(opponent, all)],
                forfeits: [!won, won].map(|it| u64::from(it && kept.forfeit.is_some())),
                ladder,
                ladder_wins: (is_rated && won).into(),
                play: std::mem::take(&mut counts[side as usize]),
                find: find.clone(),
            };
            Self {
                player: *player,
                kind,
                game: kept.game,
                label: labels[side as usize].clone(),
                tally,
            }
        })
    }
}
