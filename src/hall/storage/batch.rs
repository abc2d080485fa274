//! All that goes into one commit.

use super::receipt::Receipt;
use crate::play::leaderboard::Played;
use crate::play::replay::KeptMatch;
use crate::play::room::{MatchResult, SideResult};
use crate::play::versions::{Counted, Label, Occasion};
use crate::player::activity::unix_microseconds;
use crate::player::{Name, PlayerId, PlayerRef, Players};
use crate::store::{Additions, Delta};

#[derive(Default)]
pub(super) struct Batch {
    pub rounds: Vec<Played>,
    pub matches: Vec<FinishedMatch>,
    pub rated: Vec<RatedMatch>,
    pub receipt: Receipt,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.rounds.is_empty() && self.matches.is_empty()
    }

    /// Turns the players into their ids in the store. What has no id is left out.
    pub fn resolve(&self, players: &Players) -> Resolved {
        let mut newcomers = Vec::new();
        let mut id_of = |player: &PlayerRef| {
            let known = players.get(*player)?;
            newcomers.extend(known.id.is_none().then(|| known.name.clone()));
            known.id
        };
        let delta = |&Played { player, kind, game, record }: &Played| {
            Some(Delta { player: id_of(&player)?, kind, game, record })
        };
        let deltas = self.rounds.iter().filter_map(delta).collect();
        let with_ids = |FinishedMatch { kept, labels, occasion }| FinishedMatch {
            kept: kept.with_players(&mut id_of),
            labels,
            occasion,
        };
        let matches = self.matches.iter().cloned().map(with_ids).collect();
        Resolved { deltas, matches, newcomers }
    }
}

/// A match to keep, and to count for these versions.
#[derive(Clone)]
pub(in crate::hall) struct FinishedMatch<P = PlayerRef> {
    pub kept: KeptMatch<P>,
    pub labels: [Label; 2],
    pub occasion: Occasion,
}

impl FinishedMatch {
    /// The labels go by side. There is nothing to keep if the store was down when practice began.
    pub fn of(result: MatchResult, labels: [Label; 2]) -> Option<Self> {
        let MatchResult { kept, occasion, .. } = result;
        let ended = unix_microseconds();
        Some(Self { kept: KeptMatch { ended, ..kept? }, labels, occasion })
    }
}

/// A match whose rounds have yet to be given what it does to their ratings.
pub(super) struct RatedMatch {
    pub results: [SideResult; 2],
    /// Where in the batch its players' rounds begin.
    pub first_round: usize,
}

/// A batch in the store's terms.
#[derive(Clone)]
pub(super) struct Resolved {
    deltas: Vec<Delta>,
    matches: Vec<FinishedMatch<PlayerId>>,
    /// These names have no id yet, and must be stored before the batch is resolved again.
    pub newcomers: Vec<Name>,
}

impl Resolved {
    /// Counts the matches for their versions. That replays them, so it belongs on the store's thread.
    pub fn count(self) -> Additions {
        let mut additions = Additions { deltas: self.deltas, ..Additions::default() };
        for FinishedMatch { kept, labels, occasion } in self.matches {
            for counted in Counted::of_match(&kept, &labels, &occasion) {
                additions.tallies.count(counted);
            }
            additions.matches.add([kept]);
        }
        additions
    }
}
