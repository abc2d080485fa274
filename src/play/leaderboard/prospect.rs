//! Where a person stands among people, and what is within their reach.

use super::{Leaderboard, League, Place, Query, Row};
use crate::engine::GameId;
use crate::player::{Kind, PlayerRef};

/// This is by the wins in all games.
#[derive(Clone, Debug)]
pub struct Prospect {
    pub own: Row,
    pub people: usize,
    /// This is the next person to catch up with or, for a leader, the nearest behind.
    pub rival: Option<Row>,
    /// This is the duel in which a rating is nearest, with the matches that it still needs.
    pub next_rating: Option<(GameId, u32)>,
}

impl Leaderboard {
    /// `None` before the person's first ranked round.
    pub fn prospect(&mut self, player: PlayerRef) -> Option<Prospect> {
        let query = Query { league: League::Humans, ..Query::default() };
        let Place::Ranked(own) = self.place(query, player, Kind::Human) else { return None };
        let near = self.board(query, &self.stretch(query, own.rank.saturating_sub(2), 2));
        let career = self.career(player, Kind::Human);
        let needs = |game| (game, career.record(Some(game)).rating.needs(Kind::Human));
        let duels = GameId::ALL.into_iter().filter(|game| game.is_duel()).map(needs);
        Some(Prospect {
            people: near.players,
            rival: near.rows.into_iter().find(|row| row.name != own.name),
            next_rating: duels
                .filter(|(_, matches)| *matches > 0)
                .min_by_key(|(game, matches)| (*matches, *game != GameId::usual_duel())),
            own,
        })
    }
}
