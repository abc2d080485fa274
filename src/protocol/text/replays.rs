//! Kept matches, for a person.

use crate::engine::{Criticism, DuelEvent, GameId, Side, Viewer};
use crate::play::replay::{KeptMatch, Replay, Scene};
use crate::player::Name;
use crate::text::{Column, Page, Style, counted, duration};

const LISTED_MATCHES: usize = 15;
const LISTED_MISTAKES: usize = 5;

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
    page.styled(Style::Faint, format!("Dice seed: {}", it.seed));
    let events = it.events(None);
    DuelEvent::tell(&events, viewer, page);
    end(it, page);
    let turning_point = DuelEvent::turning_point(&events, viewer);
    if let Some(measure) = it.game.duel().and_then(|duel| duel.cost_measure) {
        page.say("");
        let made = Side::BOTH.map(|side| list_mistakes(it, side, viewer.name(side), page));
        if made != [0, 0] {
            page.styled(Style::Faint, measure);
        } else if turning_point.is_none() {
            page.styled(Style::Strong, "Neither player made a clear mistake.");
        }
    }
    if let Some(turning_point) = turning_point {
        page.styled(Style::Notice, turning_point.words);
    }
}

fn end(it: &KeptMatch<Name>, page: &mut Page<'_>) {
    let names = it.distinct_names();
    if let Some(why) = it.forfeit {
        page.styled(
            Style::Notice,
            format!("{} {}.", names[it.winner.other() as usize], why.deed()),
        );
    }
    page.styled(Style::Strong, it.ending(&names[it.winner as usize]));
}

pub fn tv(scene: &Scene, page: &mut Page<'_>) {
    match scene {
        Scene::Nothing => {
            page.styled(Style::Faint, "Waiting for a match to end. Press Enter to stop.")
        }
        Scene::Start(it) => {
            let ([first, second], title) = (it.distinct_names(), it.game.info().title);
            page.say("");
            page.styled(Style::Strong, format!("{title}: {first} against {second}."));
            page.styled(Style::Faint, "Press Enter to stop.");
        }
        Scene::Events([first, second], events) => {
            DuelEvent::tell(events, Viewer { side: None, names: [first, second] }, page)
        }
        Scene::End(it) => end(it, page),
    }
}

/// Returns how many the side made.
fn list_mistakes(it: &KeptMatch<Name>, side: Side, name: &str, page: &mut Page<'_>) -> usize {
    let choices = it.steps().filter_map(|step| step.choice).filter(|choice| choice.0 == side);
    let mut all: Vec<_> = choices.filter_map(|(_, view, action)| view.criticise(action)).collect();
    all.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    let made = match all.len() {
        0 => return 0,
        1 => "1 mistake:".to_owned(),
        many => format!("{}, the worst first:", counted(many, "mistake")),
    };
    page.styled(Style::Strong, format!("{name} made {made}"));
    for (place, Criticism { cost, words }) in (1..).zip(all.iter().take(LISTED_MISTAKES)) {
        let cost =
            if *cost < 0.0005 { "under 0.1".to_owned() } else { format!("{:.1}", 100.0 * cost) };
        page.say(format!("{place}. {name} {words} It cost {cost}%."));
    }
    if all.len() > LISTED_MISTAKES {
        page.say(format!("And {} more.", all.len() - LISTED_MISTAKES));
    }
    all.len()
}
