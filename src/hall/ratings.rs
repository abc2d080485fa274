//! Works out what a batch's matches do to ratings, each after those before it.

use std::collections::HashMap;

use super::boards::Boards;
use super::queue::RatedMatch;
use crate::play::leaderboard::{Played, Rival};
use crate::play::room::Party;

pub fn rate(matches: Vec<RatedMatch>, rounds: &mut [Played], boards: &Boards) {
    let mut ratings = HashMap::new();
    for RatedMatch { parties, changes: told, first_round } in matches {
        let rivals = parties.map(|party| match party {
            Party::House(points) => Rival::House(points),
            Party::Player(Played { player, kind, game, .. }) => {
                let known = ratings.get(&(player, kind, game)).copied();
                Rival::Player(known.unwrap_or_else(|| boards.rating(player, kind, game)), kind)
            }
        });
        let mut rounds = rounds[first_round..].iter_mut();
        let changes = [0, 1].map(|side| {
            let Rival::Player(old, kind) = rivals[side] else { return (0, 0) };
            let Played { player, game, record, .. } =
                rounds.next().expect("a round for each player");
            record.rating = old.after(kind, rivals[1 - side], record.wins > 0);
            let mut new = old;
            new.add(record.rating);
            ratings.insert((*player, kind, *game), new);
            (new.points(), new.points() - old.points())
        });
        let _ = told.set(changes);
    }
}
