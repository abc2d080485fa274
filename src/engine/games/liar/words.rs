//! The wording of `liar`, and the ways in which a bid may be typed.

use std::fmt;

use serde_json::{Value, json};

use super::{Bid, Deed, Event, Hand, Liar, Move, View, WILD, critic};
use crate::engine::answers::AnswerStyle;
use crate::engine::solver::Odds;
use crate::engine::{Critic, DuelWords, Side, TurningPoint, Viewer, rounded};
use crate::text::{
    Field, NUMERALS, Page, Style, Words, is_one_of, line, listed, marked, number, six_sided,
    small_dice,
};

/// How a bot and the JSON API are told that there is no bid yet.
const NO_BID: Bid = Bid { count: 0, face: 0 };

impl DuelWords for Liar {
    const WORD: &str = "liar";
    const TITLE: &str = "Liar's dice";
    const DESCRIPTION: &str = "Bid on hidden dice against an opponent, or call their bluff.";
    const RULES: &[&str] = &[
        "You each roll five dice, and see only your own. Sixes are wild.",
        "A bid of 3 4 says that at least three of all the dice are fours or sixes.",
        "In turn, bid higher (more dice, or as many of a higher face), or call liar.",
        "Then the dice are shown, and whoever was wrong loses one. Keep the last die to win.",
    ];
    const DRAWING: Option<&str> = Some(include_str!("drawing.js"));
    const CRITIC: Option<Critic<Self>> = Some(critic::CRITIC);

    fn read(view: View, words: Words<'_>, style: AnswerStyle) -> Result<Move, String> {
        let fault = match (parse(words, style != AnswerStyle::Bot), view.bid) {
            (Some(Move::Call), Some(_)) => return Ok(Move::Call),
            (Some(Move::Bid(bid)), _) if view.allows(bid) => return Ok(Move::Bid(bid)),
            (Some(Move::Call), None) => "There is no bid to call yet.".to_owned(),
            (Some(Move::Bid(bid)), _) if !(1..=6).contains(&bid.face) => {
                "A face is 1 to 6.".to_owned()
            }
            (Some(Move::Bid(bid)), _) if bid.count > view.in_play() => {
                format!("Only {} dice are in play.", view.in_play())
            }
            (Some(_), Some(last)) => format!("That does not beat {}.", last.worded(style)),
            _ => "A bid is a count and a face.".to_owned(),
        };
        Err(format!("{fault} {}", choices(view, style)))
    }

    fn request_and_label(chosen: Move) -> [String; 2] {
        match chosen {
            Move::Bid(bid) => [format!("{} {}", bid.count, bid.face), format!("Bid {bid}")],
            Move::Call => ["liar", "Liar!"].map(String::from),
        }
    }

    fn prompt(view: View) -> String {
        if view.bid.is_some() { "Raise, or call liar." } else { "Open the bidding." }.to_owned()
    }

    fn ask(view: View, _: &str, page: &mut Page<'_>) {
        // The first bid of a hand follows the picture of these dice.
        if view.earlier_bid.is_some() {
            page.styled(Style::Faint, format!("Your dice: {}", small_dice(&view.dice.faces())));
        }
        page.styled(Style::Question, format!("Your turn. {}", choices(view, AnswerStyle::Casual)));
    }

    fn ask_again(view: View, opponent: &str, page: &mut Page<'_>) {
        let (dice, theirs) = (small_dice(&view.dice.faces()), count_of_dice(view.theirs));
        let bid = view.bid.map(|bid| format!(" The bid is {bid}.")).unwrap_or_default();
        page.say(format!("Your dice: {dice}. {opponent} has {theirs}.{bid}"));
        Self::ask(View { earlier_bid: None, ..view }, opponent, page);
    }

    fn hint(view: View, style: AnswerStyle) -> Result<Box<Odds>, String> {
        const NO_BID_YET: &str = "There is no bid yet. Each of their dice fits a face one time in \
                                  three, and sixes one in six.";
        Err(view.bid.map_or(NO_BID_YET.to_owned(), |bid| {
            let percent = 100.0 * view.chance(bid);
            match style {
                AnswerStyle::Bot => format!(
                    "Judged by your own dice, the chance of {} is {percent:.0}%.",
                    bid.worded(style)
                ),
                _ => format!(
                    "Judged by your own dice, the chance that this bid holds is {percent:.0}%."
                ),
            }
        }))
    }

    fn score(self, side: Side) -> String {
        let [own, other] = [side, side.other()].map(|it| self.counts[it as usize]);
        let dice = if own == 0 { "no dice".to_owned() } else { count_of_dice(own) };
        format!("{dice} to {}", if other == 0 { "none" } else { NUMERALS[usize::from(other)] })
    }

    fn sentence(Event { side, deed, hands, counts, cause }: Event, viewer: Viewer<'_>) -> String {
        let name = viewer.name(side);
        let dice = |side: Side, verb| {
            let (hand, count) = (hands[side as usize].faces(), counts[side as usize]);
            let dice = if hand.is_empty() { count_of_dice(count) } else { listed(&hand) };
            format!("{} {verb} {dice}.", viewer.name(side))
        };
        // A chance tells of the mover's dice, so only a replay may give it.
        let is_replay = viewer.side.is_none();
        let chance = |bid| {
            let (dice, theirs) = (hands[side as usize], counts[side.other() as usize]);
            critic::in_percent(View { dice, theirs, bid: None, earlier_bid: None }.chance(bid))
        };
        match deed {
            Deed::Opens => {
                let first = viewer.side.unwrap_or(Side::First);
                format!("A new hand. {} {}", dice(first, "rolled"), dice(first.other(), "rolled"))
            }
            Deed::Bids(bid) if is_replay => {
                format!("{name} bid {bid}: {} likely by their own dice.", chance(bid))
            }
            Deed::Bids(bid) => format!("{name} bid {bid}."),
            Deed::Calls(bid) if is_replay => {
                format!("{name} called liar! The bid was {} likely by their own dice.", chance(bid))
            }
            Deed::Calls(_) => format!("{name} called liar!"),
            Deed::Shows(bid) => {
                let theirs = viewer.side.map(|own| dice(own.other(), "had") + " ");
                theirs.unwrap_or_default() + &verdict(bid, hands)
            }
            Deed::Loses(_) => {
                let why = cause.filter(|_| is_replay).map(|it| format!(" {}, and", it.deed()));
                let loss = match counts[side as usize] {
                    0 => "the last die.".to_owned(),
                    left => format!("a die, leaving {}.", NUMERALS[usize::from(left)]),
                };
                format!("{name}{} lost {loss}", why.unwrap_or_default())
            }
        }
    }

    /// Dice are drawn, and not listed.
    fn tell(events: &[Event], viewer: Viewer<'_>, page: &mut Page<'_>) {
        for event @ &Event { side, deed, hands, counts, .. } in events {
            let sentence = Self::sentence(*event, viewer);
            match (deed, viewer.side) {
                (Deed::Opens, None) => {
                    page.styled(Style::Strong, "A new hand.");
                    for side in Side::BOTH {
                        page.say(format!(
                            "  {:19}  {}",
                            small_dice(&hands[side as usize].faces()),
                            viewer.name(side)
                        ));
                    }
                }
                (_, None) => page.say(format!("  {sentence}")),
                (Deed::Opens, Some(own)) => {
                    let (them, theirs) =
                        (viewer.name(own.other()), count_of_dice(counts[own.other() as usize]));
                    page.say("");
                    page.styled(
                        Style::Strong,
                        format!("A new hand. {them} has {theirs}, and you have:"),
                    );
                    page.dice(
                        &hands[own as usize]
                            .faces()
                            .iter()
                            .copied()
                            .map(six_sided)
                            .collect::<Vec<_>>(),
                    );
                }
                (Deed::Bids(_), Some(own)) => {
                    page.say(if side == own { sentence } else { format!("  {sentence}") })
                }
                (Deed::Calls(_), _) => page.styled(Style::Notice, sentence),
                (Deed::Shows(bid), Some(own)) => {
                    let picture = |face: &u8| {
                        if bid.found_in(Hand::new(&[*face])) > 0 {
                            marked(*face)
                        } else {
                            six_sided(*face)
                        }
                    };
                    for side in [own.other(), own] {
                        page.labelled_dice(
                            &hands[side as usize].faces().iter().map(picture).collect::<Vec<_>>(),
                            viewer.name(side),
                        );
                    }
                    page.say(verdict(bid, hands));
                }
                (Deed::Loses(_), Some(own)) => {
                    page.styled(if side == own { Style::Bad } else { Style::Good }, sentence)
                }
            }
        }
        match events.last() {
            Some(Event { side, deed: Deed::Opens, .. }) => viewer.wait_for(*side, page),
            Some(Event { side, deed: Deed::Bids(_), .. }) => viewer.wait_for(side.other(), page),
            _ => {}
        }
    }

    fn turning_point(events: &[Event], viewer: Viewer<'_>) -> Option<TurningPoint> {
        super::turning_point::of(events, viewer)
    }

    fn is_a_climax(event: Event) -> bool {
        matches!(event.deed, Deed::Loses(_)) && !event.counts.contains(&0)
    }

    fn pause(event: Event) -> f64 {
        match event.deed {
            Deed::Opens | Deed::Bids(_) | Deed::Calls(_) => 1.3,
            Deed::Shows(_) => 3.0,
            Deed::Loses(_) => 2.0,
        }
    }

    fn write_question(view: View, out: &mut Vec<u8>) {
        let Bid { count, face } = view.bid.unwrap_or(NO_BID);
        line!(out, "ASK bid", count, face, view.theirs, view.dice);
    }

    fn write_event(event @ Event { hands, counts, .. }: Event, side: Side, out: &mut Vec<u8>) {
        let (who, other) = (event.side.seen_by(side).word(), side.other() as usize);
        match event.deed {
            Deed::Opens => line!(out, "HAND", hands[side as usize], counts[other]),
            Deed::Bids(bid) => line!(out, "BID", who, bid.count, bid.face),
            Deed::Calls(_) => line!(out, "CALLED", who),
            Deed::Shows(bid) => line!(out, "SHOWN", hands[other], bid.found_in_both(hands)),
            Deed::Loses(_) => line!(out, "LOST", who, counts[event.side as usize]),
        }
    }

    fn move_as_json(view @ View { dice, theirs, bid, .. }: View, chosen: Move) -> Value {
        let Bid { count, face } = bid.unwrap_or(NO_BID);
        let asked = json!({ "count": count, "face": face, "theirs": theirs, "dice": dice });
        let (mut json, judged) = match chosen {
            Move::Bid(made) => {
                (json!({ "type": "bid", "count": made.count, "face": made.face }), Some(made))
            }
            Move::Call => (json!({ "type": "call" }), bid),
        };
        json["asked"] = asked;
        json["bid_chance"] = json!(judged.map(|bid| rounded(view.chance(bid))));
        json
    }

    fn event_as_json(Event { side, deed, hands, counts, cause }: Event) -> Vec<(Side, Value)> {
        let hand = |side: Side| (side, json!({ "type": "hand", "dice": hands[side as usize] }));
        match deed {
            Deed::Opens => Side::BOTH.map(hand).into(),
            Deed::Loses(_) => {
                let (left, cause) = (counts[side as usize], cause.map(|it| it.word()));
                vec![(side, json!({ "type": "lost", "left": left, "cause": cause }))]
            }
            Deed::Bids(_) | Deed::Calls(_) | Deed::Shows(_) => Vec::new(),
        }
    }
}

/// As in "three fours", or "a single one".
impl fmt::Display for Bid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(AnswerStyle::Casual))
    }
}

impl Bid {
    /// The words that a bot is sent never change.
    fn worded(self, style: AnswerStyle) -> String {
        let [count, face] =
            [self.count, self.face].map(|it| NUMERALS.get(usize::from(it)).unwrap_or(&"many"));
        match (self.count, self.face) {
            (1, _) if style == AnswerStyle::Bot => format!("{count} {face}"),
            (1, _) => format!("a single {face}"),
            (_, 6) => format!("{count} {face}es"),
            _ => format!("{count} {face}s"),
        }
    }
}

fn count_of_dice(count: u8) -> String {
    format!("{} {}", NUMERALS[usize::from(count)], if count == 1 { "die" } else { "dice" })
}

fn verdict(bid: Bid, hands: [Hand; 2]) -> String {
    let found = Bid { count: bid.found_in_both(hands), ..bid };
    let were = if found.count == 1 { "was" } else { "were" };
    let wild = if bid.face == WILD || found.count == 0 { "" } else { ", counting sixes" };
    format!("There {were} {found}{wild}, so the bid was {}.", found.count >= bid.count)
}

fn choices(view: View, style: AnswerStyle) -> String {
    let own = *view.dice.faces().first().unwrap_or(&1);
    match (view.bid, view.raises().next(), style) {
        (Some(_), None, _) => "No bid is higher, so type: liar".to_owned(),
        (None, _, AnswerStyle::Bot) => format!("Open with a bid, such as: 1 {own}"),
        (None, ..) => {
            format!("Open the bidding. For {}, type: 2 {own}", Bid { count: 2, face: own })
        }
        (_, Some(Bid { count, face }), AnswerStyle::Bot) => {
            format!("Bid {count} {face} or higher, or type: liar")
        }
        (_, Some(least @ Bid { count, face }), _) => {
            format!("Raise to {least} (type {count} {face}) or higher, or type liar.")
        }
    }
}

fn parse(words: Words<'_>, is_casual: bool) -> Option<Move> {
    let calls: &[&str] =
        if is_casual { &["liar", "liar!", "call", "lie", "bluff"] } else { &["liar"] };
    if words.clone().lone().is_some_and(|word| is_one_of(word, calls)) {
        return Some(Move::Call);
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
    parts.next().is_none().then_some(Move::Bid(Bid { count: value(count)?, face: value(face)? }))
}

/// Such as `4`, `4s`, `four` or `sixes`.
fn casual_number(word: &str) -> Option<u32> {
    let word = word.trim_end_matches(',').to_ascii_lowercase();
    let stem = ["'s", "s"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(&word);
    let stem = if stem == "sixe" { "six" } else { stem };
    number(stem).or_else(|| NUMERALS.iter().position(|it| *it == stem).map(|it| it as u32))
}

#[test]
fn a_bid_is_read_as_people_type_it() {
    let bid = |count, face| Bid { count, face };
    let view =
        View { dice: Hand::new(&[1, 2, 6]), theirs: 3, bid: Some(bid(2, 5)), earlier_bid: None };
    let read = |line, is_casual| {
        Liar::read(
            view,
            Words::of(line),
            if is_casual { AnswerStyle::Casual } else { AnswerStyle::Bot },
        )
    };
    for line in
        ["3 4", "three fours", "3 Fours", "3x4", "3, 4", "3 4s", "3 4's", "bid 3 4", "3 x 4"]
    {
        assert_eq!(read(line, true), Ok(Move::Bid(bid(3, 4))), "{line}");
    }
    assert_eq!(read("two sixes", true), Ok(Move::Bid(bid(2, 6))));
    assert_eq!([read("call", true), read("LIAR", false)], [Ok(Move::Call), Ok(Move::Call)]);
    for (line, fault) in [
        ("2 5", "does not beat two fives"),
        ("7 1", "Only 6"),
        ("3 7", "A face"),
        ("259 1", "Only 6"),
        ("call", "A bid is"),
        ("3 4 5", "A bid is"),
    ] {
        let words = read(line, false).unwrap_err();
        assert!(words.contains(fault) && words.contains("Bid 2 6 or higher"), "{line}: {words}");
    }
    assert!((view.chance(bid(3, 2)) - 19.0 / 27.0).abs() < 1e-12);
}
