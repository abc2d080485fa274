//! What the play page is told: the bot voice, and lines that are the page's alone and not promised.

use std::io::Write;

use super::bot;
use super::message::{Message, Whereabouts};
use crate::play::room::{MatchNote, News};

pub fn say(message: &Message, out: &mut Vec<u8>) {
    let or_dash = |it: Option<String>| it.unwrap_or_else(|| "-".into());
    let on_off = |it| if it { "on" } else { "off" };
    let line = match message {
        Message::Whereabouts(it) => {
            let Whereabouts { name, is_locked, place, game, mode, is_asked, table, hosted } = &**it;
            let [table, hosted] =
                [table, hosted].map(|code| or_dash(code.map(|it| it.to_string())));
            let name = name.as_ref().map_or("-", |it| it.as_str());
            let (game, mode) = (game.map_or("-", |it| it.word()), mode.map_or("-", |it| it.word()));
            let [locked, asked] = [*is_locked, *is_asked].map(on_off);
            format!("STATE {name} {locked} {place} {game} {mode} {asked} {table} {hosted} ")
        }
        Message::Done => "DONE".into(),
        Message::NowLocked(_) => return,
        Message::Challenged(name, game) => format!("CHALLENGE {name} {game}"),
        Message::News(news, _) => match **news {
            News::Round { number, of, seconds, .. } => format!("ROUND {number} {of} {seconds}"),
            News::Over(_) => "OVER".into(),
            _ => return,
        },
        Message::Match(MatchNote::WaitsForLadder, _) => "WAITING -".into(),
        Message::Match(MatchNote::WaitsFor { name, .. }, _) => format!("WAITING {name}"),
        Message::Match(MatchNote::NoOpponent, _) => "NOBODY".into(),
        Message::Match(MatchNote::Begin(it), _) => {
            bot::say(message, out);
            format!(
                "TERMS {} {}",
                it.mode.word(),
                or_dash(it.clock.map(|it| it.as_secs().to_string()))
            )
        }
        _ => return bot::say(message, out),
    };
    let _ = writeln!(out, "{line}");
}
