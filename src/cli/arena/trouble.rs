//! What went wrong with a bot, in words for whoever must tell its author.

use super::supervisor::Runs;
use crate::engine::GameId;
use crate::play::arena::{Bot, Visits};
use crate::text::{counted, plain};

const ADDRESS_HINT: &str = "A bot must take HOST and PORT from its last two arguments.";

/// Empty if nothing did.
pub fn words(bot: &Bot, runs: &Runs, visits: &Visits, game: GameId) -> String {
    if let Some(words) = &runs.cannot_start {
        return words.clone();
    }
    let has_failed = bot.house.is_none() && !bot.has_played;
    let mut sentences = Vec::new();
    let mut say = |is_so: bool, words: String| sentences.extend(is_so.then_some(words));
    let is_unheard = has_failed && !visits.has_connected;
    say(is_unheard, "It never connected.".to_owned());
    say(
        has_failed && !is_unheard && bot.requests == 0,
        "It never asked for a match of the game.".to_owned(),
    );
    if let Some(other) = visits.other_game {
        say(
            has_failed && (other.is_duel() || visits.fatal_refusal.is_some()),
            format!("It asked for {other}, and not for {game}."),
        );
    }
    let has_cause = runs.crashes > 0 || has_failed;
    let cause = runs.cause.as_deref().filter(|_| has_cause).unwrap_or_default();
    say(
        runs.crashes > 0 && bot.begun > 0,
        format!("It crashed {}.", counted(runs.crashes, "time")),
    );
    say(!cause.is_empty(), format!("{}.", cause.trim_end_matches('.')));
    let last_refusal = visits.refused.as_ref().map(|it| &it.0).filter(|_| has_failed);
    if let Some(refusal) = visits.fatal_refusal.as_ref().or(last_refusal) {
        say(!cause.contains(refusal.as_str()), format!("It was told: {}", plain(refusal)));
    }
    say(bot.timeouts > 0, format!("It ran out of time {}.", counted(bot.timeouts, "time")));
    say(runs.hangs > 0, format!("It hung outside a match {}.", counted(runs.hangs, "time")));
    say(has_failed && runs.has_printed_much, "It printed without end.".to_owned());
    say(runs.has_left_processes, "It left processes running, which were ended.".to_owned());
    let mentions = |words: &[&str]| words.iter().any(|it| cause.to_lowercase().contains(it));
    let reads_input = mentions(&["eoferror", "no line found"]);
    say(reads_input, "It reads the keyboard, and the arena has none.".to_owned());
    let is_quiet = cause.is_empty() && !runs.has_printed_much && !runs.has_left_processes;
    say(is_unheard && (is_quiet || mentions(&["refused", "no server"])), ADDRESS_HINT.to_owned());
    say(bot.is_out && bot.has_played, "It failed again and again, and was taken out.".to_owned());
    if sentences.is_empty() && bot.forfeits > 0 {
        sentences
            .push(format!("It left in the middle of a match {}.", counted(bot.forfeits, "time")));
    }
    sentences.join(" ")
}
