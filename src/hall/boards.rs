//! Reading the leaderboard, and who is here.

use super::{FoundTable, Hall, Session};
use crate::leaderboard::{Board, Career, Kind, Leaderboard, Place, Query, Row};
use crate::name::Name;
use crate::protocol::Message;

impl Session {
    pub fn top(&self, query: Query) -> Message {
        let leaderboard = &mut self.hall.state.lock().leaderboard;
        Message::Top(leaderboard.top(query), self.place(leaderboard, query))
    }

    pub fn table_top(&self, table: &FoundTable, query: Query) -> Message {
        let own = self.own_name(&self.hall.state.lock()).zip(self.player.map(|(_, kind)| kind));
        let standings = table.standings();
        let is_own =
            |row: &Row| own.as_ref().is_some_and(|own| (&own.0, own.1) == (&row.name, row.kind));
        let place = standings.rows(query.order).find(is_own).map_or(Place::Guest, Place::Ranked);
        Message::Top(standings.board(query), place)
    }

    pub fn rank(&self, query: Query) -> Message {
        let leaderboard = &mut self.hall.state.lock().leaderboard;
        let place = self.place(leaderboard, query);
        match self.player.and_then(|(player, kind)| leaderboard.around(query, player, kind)) {
            Some(board) => Message::Rank(board, place),
            None => Message::Unranked(query, place),
        }
    }

    /// The place on the main board, and how many are on it.
    pub fn standing(&self) -> (Place, usize) {
        let leaderboard = &mut self.hall.state.lock().leaderboard;
        let query = Query { rows: 0, ..Query::default() };
        (self.place(leaderboard, query), leaderboard.top(query).players)
    }

    fn place(&self, leaderboard: &mut Leaderboard, query: Query) -> Place {
        self.player.map_or(Place::Guest, |(player, kind)| leaderboard.place(query, player, kind))
    }
}

impl Hall {
    pub fn board(&self, query: Query) -> Board {
        self.state.lock().leaderboard.top(query)
    }

    /// The name as first typed, and its career of each kind.
    pub fn careers(&self, name: &Name) -> Option<(Name, Box<[Career; Kind::ALL.len()]>)> {
        let leaderboard = &self.state.lock().leaderboard;
        let player = leaderboard.players().find(name)?;
        let careers = Kind::ALL.map(|kind| leaderboard.career(player, kind));
        Some((leaderboard.players().get(player)?.name.clone(), Box::new(careers)))
    }

    /// Some of the names that are here, and the number of game connections.
    pub fn who(&self) -> (Vec<(Name, Kind)>, usize) {
        let state = self.state.lock();
        (state.present(), state.visitors.playing())
    }
}
