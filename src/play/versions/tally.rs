//! What is counted for a version. One match and a whole version have the same shape, and add up.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Label;
use super::statistics::{RATING_STEP, Score, Verdict};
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

/// Release 3 did not count the moves against each opponent apart.
const UNKNOWN: &str = "";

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
    /// There is one for each house bot, and one for all other opponents together.
    pub reviews: BTreeMap<String, Reviewed>,
    /// The last thing that a house bot had learnt about it.
    pub find: Option<String>,
    /// These are its matches against `@sleuth`.
    pub stages: BTreeMap<Stage, Score>,
    /// See [`Occasion::is_picked`]. This is of its last match.
    pub is_picked: bool,
}

/// The duel's own counts of some matches.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reviewed {
    pub matches: u64,
    /// Nobody forfeited these.
    pub played_out: u64,
    pub counts: Counts,
}

impl Reviewed {
    pub fn add(&mut self, other: &Self) {
        self.matches = self.matches.saturating_add(other.matches);
        self.played_out = self.played_out.saturating_add(other.played_out);
        self.counts.add_all(&other.counts);
    }
}

/// How much `@sleuth` knew in a match, which only matches of the same stage have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stage([u8; 2]);

impl Stage {
    /// In lanes it also learns during a match. So this takes the matches that had ended when that
    /// began, and those that had begun when it ended.
    pub fn of(ended_before: u64, begun: u64) -> Self {
        // It learns little more after a thousand matches.
        Self([ended_before, begun].map(|matches| matches.clamp(1, 1000).ilog10() as u8))
    }
}

/// What a match's record does not say of it.
#[derive(Clone, Debug)]
pub struct Occasion {
    pub is_rated: bool,
    /// The client asked for this house bot by name, and did not meet it as one of several.
    pub is_picked: bool,
    pub lesson: Option<Lesson>,
}

/// This comes from a house bot that learns.
#[derive(Clone, Debug)]
pub struct Lesson {
    /// What it has found out about its opponent.
    pub find: Option<String>,
    pub stage: Stage,
}

/// The store holds the fields in this order.
#[derive(Deserialize)]
pub struct TallyOfRelease3 {
    ended: u64,
    all: Score,
    against: Vec<(String, Score)>,
    forfeits: [u64; 2],
    ladder: Counts,
    ladder_wins: u64,
    counts: Counts,
    /// Its sentences misled, so none is kept.
    _find: Option<String>,
}

impl From<TallyOfRelease3> for Tally {
    fn from(old: TallyOfRelease3) -> Self {
        let TallyOfRelease3 { ended, all, against, forfeits, ladder, ladder_wins, counts, .. } =
            old;
        let played_out = forfeits.iter().fold(all.matches, |left, it| left.saturating_sub(*it));
        let reviews =
            [(UNKNOWN.to_owned(), Reviewed { matches: all.matches, played_out, counts })].into();
        let (find, stages, is_picked) = Default::default();
        Self {
            ended,
            all,
            against,
            forfeits,
            ladder,
            ladder_wins,
            reviews,
            find,
            stages,
            is_picked,
        }
    }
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
        for (opponent, reviewed) in &later.reviews {
            self.reviews.entry(opponent.clone()).or_default().add(reviewed);
        }
        for (stage, score) in &later.stages {
            self.stages.entry(*stage).or_default().add(*score);
        }
        self.is_picked = later.is_picked;
        if later.find.is_some() {
            self.find.clone_from(&later.find);
        }
    }

    pub fn score_against(&self, opponent: &str) -> Option<Score> {
        self.against.iter().find(|(known, _)| *known == opponent).map(|(_, score)| *score)
    }

    pub fn has_beaten(&self, opponent: &str) -> bool {
        self.score_against(opponent).is_some_and(|it| it.verdict() == Verdict::Better)
    }

    /// Whether it could have been counted. One that was read from a damaged row may not be.
    pub fn is_sound(&self) -> bool {
        let mut scores = self
            .against
            .iter()
            .map(|(_, score)| score)
            .chain([&self.all])
            .chain(self.stages.values());
        scores.all(|it| it.matches > 0 && it.wins <= it.matches)
    }

    /// Stopping a bot also causes a forfeit, so a few mean nothing.
    pub fn forfeits_often(&self) -> bool {
        self.forfeits[0] > 0 && self.forfeits[0] >= self.all.matches / 50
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
        occasion: &Occasion,
    ) -> impl Iterator<Item = Self> {
        let &Occasion { is_rated, is_picked, ref lesson } = occasion;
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
            let reviewed = Reviewed {
                matches: 1,
                played_out: kept.forfeit.is_none().into(),
                counts: std::mem::take(&mut counts[side as usize]),
            };
            let reviewed_as =
                if matches!(other, KeptPlayer::House(_)) { &opponent } else { PLAYERS };
            let tally = Tally {
                reviews: [(reviewed_as.to_owned(), reviewed)].into(),
                ended: kept.ended,
                all,
                against: vec![(opponent, all)],
                forfeits: [!won, won].map(|it| u64::from(it && kept.forfeit.is_some())),
                ladder,
                ladder_wins: (is_rated && won).into(),
                find: lesson.as_ref().and_then(|it| it.find.clone()),
                stages: lesson.iter().map(|it| (it.stage, all)).collect(),
                is_picked,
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
