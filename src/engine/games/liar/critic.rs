//! Which moves a replay of `liar` calls mistakes.
//!
//! The game has no best answer. So a move is weighed by its chance to win the hand at once, from the
//! mover's own dice: a call wins if the bid is false, and a bid wins if it is called and holds. That
//! leaves out what bids tell and what bluffs gain, so only a wide gap counts.

use super::{Liar, Move, View};
use crate::engine::{Critic, Criticism, Duel};
use crate::text::{listed, percent};

pub const CRITIC: Critic<Liar> = Critic {
    measure: "A cost is how much likelier the better choice was to win the hand at once, by the \
              mover's own dice. Ordinary bluffs and close calls are left out.",
    criticise,
};

/// A call that wins at least this often is a close one.
const CLOSE_CALL: f64 = 1.0 / 3.0;
/// A bid that holds at least this often is an ordinary bluff. `@shark` often makes one that needs
/// three dice of three, or four of five.
const ORDINARY_BLUFF: f64 = 0.03;
/// A choice is plainly better if it is likelier by this much.
const PLAIN_GAP: f64 = 0.5;

fn chance_to_win(view: View, chosen: Move) -> f64 {
    match chosen {
        Move::Bid(bid) => view.chance(bid),
        Move::Call => view.bid.map_or(0.0, |bid| 1.0 - view.chance(bid)),
    }
}

fn criticise(view: View, chosen: Move) -> Option<Criticism> {
    // The last of equals is taken: a call before any bid, and a low bid before a high one.
    let bids = Liar::moves(view).into_iter().rev().filter(|it| *it != Move::Call);
    let choices = bids.chain(view.bid.map(|_| Move::Call)).map(|it| (it, chance_to_win(view, it)));
    let (better, best) = choices.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let own = chance_to_win(view, chosen);
    let cost = best - own;
    // If one's own dice settle the last bid, nothing that the opponent holds can excuse the move.
    let is_plain = match chosen {
        Move::Call => own == 0.0 || (own < CLOSE_CALL && cost >= PLAIN_GAP),
        Move::Bid(_) if better == Move::Call && best == 1.0 => true,
        Move::Bid(_) => own < ORDINARY_BLUFF && cost >= PLAIN_GAP,
    };
    (is_plain && cost > 0.0).then(|| {
        let deed = match (chosen, view.bid) {
            (Move::Bid(bid), Some(last)) => format!("raised {last} to {bid}"),
            (Move::Bid(bid), None) => format!("opened with {bid}"),
            (Move::Call, last) => last.map(|it| format!("called {it}")).unwrap_or_default(),
        };
        let better = match better {
            Move::Bid(bid) => format!("Bidding {bid}"),
            Move::Call => "Calling".to_owned(),
        };
        let (dice, own, best) = (listed(&view.dice.faces()), in_percent(own), in_percent(best));
        let words = format!("{deed} while holding {dice} ({own} to win). {better} had {best}.");
        Criticism { cost, words }
    })
}

/// Only what is certain reads as 0% or 100%.
pub fn in_percent(chance: f64) -> String {
    if chance > 0.0 && chance < 0.01 {
        "under 1%".to_owned()
    } else if chance > 0.99 && chance < 1.0 {
        "over 99%".to_owned()
    } else {
        percent(chance)
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::super::{Bid, house};
    use super::*;
    use crate::engine::liar::Hand;
    use crate::tools::trial::win_rate;

    fn bid(count: u8, face: u8) -> Bid {
        Bid { count, face }
    }

    fn judged(dice: &[u8], theirs: u8, last: Option<Bid>, chosen: Move) -> Option<String> {
        let view = View { dice: Hand::new(dice), theirs, bid: last, earlier_bid: None };
        criticise(view, chosen).map(|it| format!("{:.2} {}", it.cost, it.words))
    }

    #[test]
    fn a_plain_blunder_is_told_with_the_better_choice() {
        assert_eq!(
            judged(&[1, 4, 6, 6, 6], 5, Some(bid(1, 2)), Move::Call).unwrap(),
            "1.00 called a single two while holding 1, 4, 6, 6 and 6 (0% to win). Bidding a single three had 100%."
        );
        assert_eq!(
            judged(&[3, 3], 1, Some(bid(2, 2)), Move::Bid(bid(3, 3))).unwrap(),
            "0.67 raised two twos to three threes while holding 3 and 3 (33% to win). Calling had 100%."
        );
        assert_eq!(
            judged(&[2, 3], 5, None, Move::Bid(bid(5, 1))).unwrap(),
            "1.00 opened with five ones while holding 2 and 3 (under 1% to win). Bidding a single two had 100%."
        );
    }

    #[test]
    fn a_bluff_a_close_call_and_a_forced_move_pass() {
        assert_eq!(judged(&[2], 1, None, Move::Bid(bid(1, 5))), None);
        assert_eq!(judged(&[1, 1, 2, 2, 3], 5, Some(bid(1, 1)), Move::Bid(bid(3, 5))), None);
        assert_eq!(judged(&[1, 5, 5, 5, 5], 5, Some(bid(2, 2)), Move::Call), None);
        assert_eq!(judged(&[6], 1, Some(bid(2, 6)), Move::Call), None);
    }

    /// `@shark` bluffs often and well, and `@rookie` bids whatever its dice are.
    #[test]
    fn a_strong_player_is_seldom_criticised_and_a_weak_one_often() {
        let [shark, rookie] = [house::shark, house::rookie].map(|bot| {
            let (mut moves, mut mistakes) = (0.0, 0.0);
            let watched = &mut |view: View, rng: &mut dyn Rng| {
                let chosen = bot(view, rng);
                moves += 1.0;
                mistakes += f64::from(criticise(view, chosen).is_some());
                chosen
            };
            win_rate(Liar::START, 300, [watched, &mut house::shark]);
            mistakes / moves
        });
        assert!(shark < 0.015 && rookie > 0.04, "{shark} and {rookie}");
    }
}
