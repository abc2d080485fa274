//! The wording of `liar`, and the ways in which a bid may be typed.

use std::fmt;

use crate::engine::*;
use crate::text::{NUMERALS, Words, is_one_of, number};

pub static INFO: Info = Info {
    word: "liar",
    title: "Liar's dice",
    description: "Bid on hidden dice against an opponent, or call their bluff.",
    rules: &[
        "You each roll five dice, and see only your own. Sixes are wild.",
        "A bid of 3 4 says that at least three of all the dice are fours or sixes.",
        "In turn, bid higher (more dice, or as many of a higher face), or call liar.",
        "Then the dice are shown, and whoever was wrong loses one. Keep the last die to win.",
    ],
    has_skill: false,
    ..Info::USUAL
};

/// As in "three fours".
impl fmt::Display for Bid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [count, face] =
            [self.count, self.face].map(|it| NUMERALS.get(usize::from(it)).unwrap_or(&"many"));
        let plural = match (self.count, self.face) {
            (1, _) => "",
            (_, 6) => "es",
            _ => "s",
        };
        write!(f, "{count} {face}{plural}")
    }
}

impl LiarView {
    /// The move that the words name. If it is none, or not allowed, says what would do.
    pub fn read(self, words: Words<'_>, is_casual: bool) -> Result<Action, String> {
        let fault = match (parse(words, is_casual), self.bid) {
            (Some(Action::Call), Some(_)) => return Ok(Action::Call),
            (Some(Action::Bid(bid)), _) if self.allows(bid) => return Ok(Action::Bid(bid)),
            (Some(Action::Call), None) => "There is no bid to call yet.".to_owned(),
            (Some(Action::Bid(bid)), _) if !(1..=6).contains(&bid.face) => {
                "A face is 1 to 6.".to_owned()
            }
            (Some(Action::Bid(bid)), _) if bid.count > self.in_play() => {
                format!("Only {} dice are in play.", self.in_play())
            }
            (Some(_), Some(last)) => format!("That does not beat {last}."),
            _ => "A bid is a count and a face.".to_owned(),
        };
        Err(format!("{fault} {}", self.choices()))
    }

    pub fn choices(self) -> String {
        match (self.bid, self.raises().next()) {
            (None, _) => format!("Open with a bid, such as: 1 {}", self.dice.first().unwrap_or(&1)),
            (_, Some(Bid { count, face })) => {
                format!("Bid {count} {face} or higher, or type: liar")
            }
            (_, None) => "No bid is higher, so type: liar".to_owned(),
        }
    }

    pub fn hint(self) -> String {
        match self.bid {
            Some(bid) => format!("Judged by your own dice, the chance of {bid} is {:.0}%.", 100.0 * self.chance(bid)),
            None => "There is no bid yet. Each of their dice fits a face one time in three, and sixes one in six.".to_owned(),
        }
    }
}

fn parse(words: Words<'_>, is_casual: bool) -> Option<Action> {
    let calls: &[&str] =
        if is_casual { &["liar", "liar!", "call", "lie", "bluff"] } else { &["liar"] };
    if words.clone().lone().is_some_and(|word| is_one_of(word, calls)) {
        return Some(Action::Call);
    }
    let mut parts = words.filter(|word| !(is_casual && is_one_of(word, &["bid", "raise", "x"])));
    let [count, face] = match (parts.next()?, parts.next()) {
        (count, Some(face)) => [count, face],
        (word, None) => word.split_once(['x', ',']).filter(|_| is_casual)?.into(),
    };
    let value = |word: &str| {
        let value = if is_casual { casual_number(word) } else { number(word) };
        value.map(|value| u8::try_from(value).unwrap_or(u8::MAX))
    };
    parts.next().is_none().then_some(Action::Bid(Bid { count: value(count)?, face: value(face)? }))
}

/// Such as `4`, `4s`, `four` or `sixes`.
fn casual_number(word: &str) -> Option<u32> {
    let word = word.trim_end_matches(',').to_ascii_lowercase();
    let stem = ["'s", "s"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(&word);
    let stem = if stem == "sixe" { "six" } else { stem };
    number(stem).or_else(|| NUMERALS.iter().position(|it| *it == stem).map(|it| it as u32))
}
