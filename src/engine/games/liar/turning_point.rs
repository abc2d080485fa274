//! The hand on which a match of `liar` turned: the last that began with as many dice on each side.

use super::review::Reading;
use super::{Bid, Deed, Event, View};
use crate::engine::{Side, TurningPoint, Viewer};
use crate::text::{NUMERALS, listed, percent};

/// With a smaller gap, another move was not plainly better.
const PLAIN_GAP: f64 = 0.15;

/// The move with which a side lost a hand. Its chances allow for what the other's bids showed.
struct LastMove {
    view: View,
    /// This is `None` for a call.
    bid: Option<Bid>,
    chance: f64,
    /// This is the likeliest move that there was.
    best: (Option<Bid>, f64),
}

impl LastMove {
    fn of(hand: &[Event], loser: Side) -> Option<Self> {
        let (dice, theirs) =
            (hand[0].hands[loser as usize], hand[0].counts[loser.other() as usize]);
        let mut reading =
            Reading { view: View { dice, theirs, bid: None, earlier_bid: None }, named: 0 };
        let mut last = None;
        for event in hand {
            match (event.deed, event.side == loser) {
                (Deed::Bids(bid), false) => {
                    (reading.view.bid, reading.named) = (Some(bid), reading.named | 1 << bid.face);
                }
                (Deed::Bids(bid), true) => last = Some((reading, Some(bid))),
                (Deed::Calls(_), true) => last = Some((reading, None)),
                _ => {}
            }
        }
        let (reading, bid) = last?;
        let call = reading.view.bid.map(|called| (None, (1.0 - reading.chance(called)).max(0.0)));
        let raise = reading.likeliest_bid().map(|(bid, chance)| (Some(bid), chance));
        let chance = bid.map(|bid| reading.chance(bid)).or(call.map(|(_, chance)| chance))?;
        let best = raise.into_iter().chain(call).max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Self { view: reading.view, bid, chance, best })
    }

    fn had_a_better_one(&self) -> bool {
        self.chance < 0.5 && self.best.1 - self.chance >= PLAIN_GAP
    }

    fn words(&self) -> String {
        let (dice, chance) = (listed(&self.view.dice.faces()), percent(self.chance));
        let deed = match (self.bid, self.view.bid) {
            (None, Some(called)) => format!("called {called}"),
            (bid, _) => bid.map(|bid| format!("bid {bid}")).unwrap_or_default(),
        };
        let verdict = match self.best {
            _ if self.chance >= 0.5 => "so that was bad luck".to_owned(),
            _ if !self.had_a_better_one() => {
                "and no move was much better, so the dice are to blame".to_owned()
            }
            (better, chance) => {
                let better = better.map_or("calling".to_owned(), |bid| format!("bidding {bid}"));
                format!("and {better} had {}, so it was not only luck", percent(chance))
            }
        };
        format!(
            "held {dice}, and {deed}. Going by those dice and the bids, that had about {chance} to be right, {verdict}."
        )
    }
}

/// A match that ended in a forfeit has none.
pub fn of(events: &[Event], viewer: Viewer<'_>) -> Option<TurningPoint> {
    let loser = events.last().filter(|last| last.counts.contains(&0))?.side;
    let hands: Vec<_> = events.chunk_by(|_, next| next.deed != Deed::Opens).collect();
    let turning = hands.iter().rposition(|hand| hand[0].counts[0] == hand[0].counts[1])?;
    let lost = hands.iter().filter(|hand| hand.last().is_some_and(|end| end.side == loser));
    let (unlucky, other): (Vec<_>, Vec<_>) = lost
        .filter_map(|hand| LastMove::of(hand, loser))
        .partition(|last| !last.had_a_better_one());
    let dice = match hands[turning][0].counts[0] {
        1 => "one die".to_owned(),
        count => format!("{} dice", NUMERALS[usize::from(count)]),
    };
    let (name, number, last_move) =
        (viewer.name(loser), turning + 1, LastMove::of(hands[turning], loser)?.words());
    let words = format!(
        "The match turned on hand {number}, the last with {dice} each. {name} {last_move} \
         Of the {} hands that {name} lost, {} came down to luck.",
        unlucky.len() + other.len(),
        if unlucky.is_empty() { "none".to_owned() } else { unlucky.len().to_string() }
    );
    Some(TurningPoint { at: hands[..turning].iter().map(|hand| hand.len()).sum(), words })
}

#[test]
fn the_last_level_hand_is_told_as_luck_or_as_a_choice() {
    use super::{Liar, Move};
    use crate::engine::Duel;
    let told = |faces: [u8; 2], moves: &[Move]| {
        let mut events = Vec::new();
        let tell = &mut |event| events.push(event);
        let first = [3, 3, 3]
            .into_iter()
            .fold(Liar::hand([2, 1], Side::First), |state, face| state.draw(face, tell));
        let first = first
            .act(Move::Bid(Bid { count: 3, face: 5 }), tell)
            .unwrap()
            .act(Move::Call, tell)
            .unwrap();
        let second = faces.into_iter().fold(first, |state, face| state.draw(face, tell));
        moves.iter().fold(second, |state, chosen| state.act(*chosen, tell).unwrap());
        of(&events, Viewer { side: None, names: ["Ada", "Bo"] }).map(|it| (it.at, it.words))
    };
    let bid = |count, face| Move::Bid(Bid { count, face });
    assert_eq!(told([2, 4], &[bid(1, 2)]), None);
    let (at, words) = told([2, 4], &[bid(2, 2), Move::Call]).unwrap();
    assert_eq!(
        (at, &*words),
        (
            5,
            "The match turned on hand 2, the last with one die each. Ada held a 2, and bid two twos. Going by those \
             dice and the bids, that had about 33% to be right, and bidding a single two had 100%, so it was not \
             only luck. Of the 2 hands that Ada lost, none came down to luck."
        )
    );
    let (_, words) = told([2, 4], &[bid(1, 5), bid(1, 6), bid(2, 2), Move::Call]).unwrap();
    assert!(words.contains("33% to be right, and calling had 57%"), "{words}");
    let (_, words) = told([5, 4], &[bid(1, 4), bid(2, 4), Move::Call]).unwrap();
    assert!(
        words.contains("Bo held a 4, and bid two fours")
            && words.contains("60% to be right, so that was bad luck")
    );
}
