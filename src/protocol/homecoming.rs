//! What a person in a terminal is told on coming back.

use crate::engine::{GameId, HouseBot};
use crate::play::leaderboard::Prospect;
use crate::play::versions::{History, Tally};
use crate::player::activity::Trouble;
use crate::player::{Kind, Name};

#[derive(Clone, Debug)]
pub struct Homecoming {
    pub prospect: Option<Prospect>,
    /// This was their place among people when they last left.
    pub last_place: Option<u64>,
    /// These are the other people who are here.
    pub company: Vec<Name>,
    /// These are of both of their records.
    pub histories: Vec<History>,
    /// Their bot has finished no round since this.
    pub trouble: Option<Trouble>,
    pub unix_time: u64,
}

impl Homecoming {
    /// In the duel that they played last, this is the house bot after the strongest that they have beaten.
    pub fn next_to_beat(&self) -> Option<(GameId, HouseBot)> {
        let Some((history, _)) = self.newest(Kind::Human) else {
            return Some((GameId::usual_duel(), HouseBot::Rookie));
        };
        let is_beaten = |bot: &HouseBot| {
            let mut scores =
                history.tallies.iter().filter_map(|(_, tally)| tally.score_against(bot.name()));
            scores.any(|score| score.wins > 0)
        };
        let bots: Vec<_> = history.game.house_bots().collect();
        let next = bots.iter().rposition(is_beaten).map_or(0, |at| at + 1);
        Some((history.game, *bots.get(next)?))
    }

    /// Gives the version of this kind that played last.
    pub fn newest(&self, kind: Kind) -> Option<(&History, &Tally)> {
        let of_kind = self.histories.iter().filter(|history| history.kind == kind);
        let newest = of_kind.filter_map(|history| Some((history, &history.tallies.first()?.1)));
        newest.max_by_key(|(_, tally)| tally.ended)
    }
}
