use rand::seq::IteratorRandom;

use super::trial::{rating, win_rate};
use super::*;
use crate::engine::{Position, Start};

const GAMES: [GameId; 2] = [GameId::Pig, GameId::Liar];

fn start(game: GameId) -> Position {
    let Start::Duel(start) = game.start() else { panic!("{game:?} is not a duel") };
    start
}

fn any_move(view: View, rng: &mut dyn Rng) -> Action {
    let moves = match view {
        View::Pig(_) => vec![Action::Roll, Action::Hold],
        View::Liar(view) => {
            // Small raises make long hands, and the others reach bids that training leaves out.
            let most = [3, 8, 60].into_iter().choose(rng).unwrap();
            view.raises()
                .take(most)
                .map(Action::Bid)
                .chain(view.bid.map(|_| Action::Call))
                .collect()
        }
    };
    moves.into_iter().choose(rng).unwrap()
}

#[test]
fn every_bot_moves_legally_and_beats_random_moves() {
    for (game, bot) in GAMES.into_iter().flat_map(|game| HouseBot::ALL.map(|bot| (game, bot))) {
        let wins = win_rate(start(game), 300, [&mut |it, rng| bot.choose(it, rng), &mut any_move]);
        assert!(wins > 0.6, "{bot:?} won {wins} of {game:?}");
    }
}

#[test]
fn the_ratings_rise_from_rookie_to_shark() {
    for game in GAMES {
        let [rookie, regular, shark] = HouseBot::ALL.map(|bot| bot.rating(game));
        assert!(rookie < regular && regular == 1500 && regular < shark, "{game:?}");
    }
}

/// A quick sample can check a rating only roughly, so a digest of the moves stands for the play that
/// was measured.
#[test]
fn the_bots_play_as_they_did_when_their_ratings_were_measured() {
    let measured = GAMES.map(|game| {
        HouseBot::ALL.map(|bot| {
            let mut digest = 0_u32;
            let player = &mut |view, rng: &mut dyn Rng| {
                let action = bot.choose(view, rng);
                for byte in format!("{action:?}").bytes() {
                    digest = digest.wrapping_mul(31).wrapping_add(byte.into());
                }
                action
            };
            let regular = &mut |view, rng: &mut dyn Rng| HouseBot::Regular.choose(view, rng);
            let sampled = rating(win_rate(start(game), 400, [player, regular]));
            let error = sampled - f64::from(bot.rating(game));
            assert!(error.abs() < 80.0, "{bot:?} plays {game:?} at about {sampled:.0}");
            (bot.rating(game), digest)
        })
    });
    assert_eq!(
        measured,
        [
            [(1356, 3451713277), (1500, 1885834587), (1528, 397323103)],
            [(961, 374780240), (1500, 2528966753), (1565, 3152430345)]
        ],
        "run `cargo bench --features internals --bench house`, and update the ratings, \
         docs/house.md and these digests together"
    );
}
