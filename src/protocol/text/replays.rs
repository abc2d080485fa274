//! Kept matches, for a person.

use crate::engine::{DuelEvent, GameId, Viewer};
use crate::play::replay::{KeptMatch, Replay};
use crate::player::Name;
use crate::text::{Column, Page, Style, duration};

const LISTED_MATCHES: usize = 15;

pub fn list(name: &Name, matches: &[Replay], now: u64, page: &mut Page<'_>) {
    if matches.is_empty() {
        let duel = GameId::ALL.into_iter().find(|game| game.is_duel()).map_or("", GameId::word);
        return page.say(format!("{name} has no kept match yet. To play one, type: play {duel}"));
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

pub fn show(it: &KeptMatch<Name>, page: &mut Page<'_>) {
    let [first, second] = &it.distinct_names();
    let viewer = Viewer { side: None, names: [first, second] };
    page.styled(
        Style::Strong,
        format!("Match {} of {}, {}: {first} against {second}", it.id, it.game, it.mode.word()),
    );
    DuelEvent::tell(&it.events(None), viewer, page);
    if let Some(why) = it.forfeit {
        page.styled(Style::Notice, format!("{} {}.", viewer.name(it.winner.other()), why.deed()));
    }
    page.styled(Style::Strong, format!("{} wins.", viewer.name(it.winner)));
    page.styled(Style::Faint, format!("Dice seed: {}", it.seed));
}
