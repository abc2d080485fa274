//! Works out what a batch's matches do to ratings, each after those before it.

use std::collections::HashMap;

use super::batch::RatedMatch;
use crate::hall::views::boards::Boards;
use crate::play::leaderboard::{Played, RatedPlayer};
use crate::play::room::{RatingChange, SideResult};

pub fn rate(
    matches: Vec<RatedMatch>,
    rounds: &mut [Played],
    boards: &Boards,
) -> Vec<[RatingChange; 2]> {
    let mut ratings = HashMap::new();
    let rate_one = |RatedMatch { results, first_round }| {
        let players = results.map(|result| match result {
            SideResult::House(points) => RatedPlayer::House(points),
            SideResult::Player(Played { player, kind, game, .. }) => {
                let known = ratings.get(&(player, kind, game)).copied();
                RatedPlayer::Player(
                    known.unwrap_or_else(|| boards.rating(player, kind, game)),
                    kind,
                )
            }
        });
        let mut rounds = rounds[first_round..].iter_mut();
        [0, 1].map(|side| {
            let RatedPlayer::Player(old, kind) = players[side] else {
                return RatingChange::default();
            };
            let Played { player, game, record, .. } =
                rounds.next().expect("a round for each player");
            record.rating = old.after(kind, players[1 - side], record.wins > 0);
            let mut new = old;
            new.add(record.rating);
            ratings.insert((*player, kind, *game), new);
            RatingChange {
                points: new.points(),
                change: new.points() - old.points(),
                needs: new.needs(kind),
            }
        })
    };
    matches.into_iter().map(rate_one).collect()
}
