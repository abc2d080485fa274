//! Kept matches, for a person.

use crate::engine::{Action, Forfeit, Side, Sight, Who};
use crate::play::replay::{Happening, KeptMatch, Replay};
use crate::player::Name;
use crate::text::{Column, Page, Style, duration};

const LISTED_MATCHES: usize = 15;

pub fn list(name: &Name, matches: &[Replay], now: u64, page: &mut Page<'_>) {
    if matches.is_empty() {
        return page.say(format!("{name} has no kept match yet. To play one, type: play pig"));
    }
    page.styled(Style::Strong, format!("The matches of {name}, newest first"));
    let row = |(it, side): &Replay| {
        let (result, ago) = (
            if it.winner == *side { "won" } else { "lost" },
            duration(now.saturating_sub(it.unix_time())),
        );
        let cells: [&dyn ToString; 6] =
            [&it.id, &it.game, &it.player(side.other()).name(), &result, &it.mode.word(), &ago];
        (Style::Plain, cells.map(ToString::to_string).into())
    };
    let [id, game, opponent, result, mode, age] =
        ["Id", "Game", "Opponent", "Result", "Mode", "Ago"].map(Column::words);
    let rows: Vec<_> = matches.iter().take(LISTED_MATCHES).map(row).collect();
    page.table(&[id, game, opponent, result, mode.spare_if(true), age.spare_if(true)], &rows);
    if matches.len() > LISTED_MATCHES {
        page.say(format!("And {} more.", matches.len() - LISTED_MATCHES));
    }
    page.say(format!("To see one, type replay and its id, as in: replay {}", matches[0].0.id));
}

/// A line for each turn of `pig`, and a few for each hand of `liar`, with both players' dice.
pub fn show(it: &KeptMatch<Name>, page: &mut Page<'_>) {
    let names = Side::BOTH.map(|side| match it.player(side).name() {
        "-" => "(removed)".to_owned(),
        name if name == it.player(side.other()).name() => format!("{name} ({})", side as usize + 1),
        name => name.to_owned(),
    });
    let (name, [first, second]) = (|side: Side| &names[side as usize], &names);
    page.styled(
        Style::Strong,
        format!("Match {} of {}, {}: {first} against {second}", it.id, it.game, it.mode.word()),
    );
    let (mut rolls, mut scores, mut hands) = (String::new(), [0; 2], 0);
    let mut roller = Side::First;
    for happening in it.happenings() {
        match happening {
            Happening::Saw(side, Sight::Rolled { who: Who::You, face, total }) => {
                (roller, rolls) = (side, format!("{rolls} {face}"));
                if total == 0 {
                    page.say(format!(
                        "{} rolls{}, and gets nothing.",
                        name(side),
                        std::mem::take(&mut rolls)
                    ));
                }
            }
            Happening::Saw(side, Sight::Held { who: Who::You, score }) => {
                scores[side as usize] = score;
                let (rolls, theirs) = (std::mem::take(&mut rolls), scores[side.other() as usize]);
                page.say(format!("{} rolls{rolls}, and holds: {score} to {theirs}.", name(side)));
            }
            Happening::Saw(side, Sight::Hand { dice, .. }) => {
                if hands % 2 == 0 {
                    page.styled(Style::Strong, format!("Hand {}", hands / 2 + 1));
                }
                hands += 1;
                let dice: String = dice.iter().map(|face| format!(" {face}")).collect();
                page.say(format!("  {} has{dice}.", name(side)));
            }
            Happening::Chose(side, _, Action::Bid(bid)) => {
                page.say(format!("    {} bids {bid}.", name(side)))
            }
            Happening::Chose(side, _, Action::Call) => {
                page.say(format!("    {} calls liar.", name(side)))
            }
            Happening::Saw(Side::First, Sight::Shown { bid, found, .. }) => {
                let verdict = if found >= bid.count { "true" } else { "false" };
                page.say(format!("  They had {found} between them, so the bid was {verdict}."));
            }
            Happening::Saw(side, Sight::Lost { who: Who::You, left }) => {
                page.say(format!("  {} loses a die, and has {left} left.", name(side)));
            }
            Happening::Saw(..) | Happening::Chose(..) => {}
        }
    }
    if !rolls.is_empty() {
        let end = if it.forfeit.is_none() { ", and reaches 100" } else { "" };
        page.say(format!("{} rolls{rolls}{end}.", name(roller)));
    }
    if let Some(why) = it.forfeit {
        let why = if why == Forfeit::Left { "leaves" } else { "runs out of time" };
        page.styled(Style::Notice, format!("{} {why}.", name(it.winner.other())));
    }
    page.styled(Style::Strong, format!("{} wins.", name(it.winner)));
    page.styled(Style::Faint, format!("Dice seed: {}", it.seed));
}
