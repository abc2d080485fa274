//! The bot voice: a keyword, then fields, then LF.

mod duels;
mod reports;

use super::command::{COMMANDS, Topic};
use super::help;
use super::message::Message;
use super::refusal::Code;
use crate::engine::{Event, Figure, GameId, Hex, Outcome};
use crate::limits::BOARD_ROWS;
use crate::play::leaderboard::{Board, Conduct, Order, Query, Score, game_word};
use crate::play::replay::MatchId;
use crate::play::room::{Listing, News, RoomError};
use crate::player::{Kind, Name};
use crate::text::{Field, line};

const PROTOCOL: u8 = 1;

pub fn say(message: &Message, out: &mut Vec<u8>) {
    match message {
        Message::Named(name, _) => line!(out, "OK name", name.as_str()),
        Message::BotReady(name) => {
            line!(out, "OK bot", PROTOCOL, name.as_ref().map_or("-", Name::as_str));
        }
        Message::NowLocked(name) => {
            line!(
                out,
                "TEXT The name",
                name.as_str(),
                "is now locked, and the word after it is its secret."
            );
        }
        Message::NoLineEnd => line!(out, "TEXT", help::NO_LINE_END),
        Message::SplitRequests => line!(
            out,
            "TEXT Your requests arrive in two pieces, and each waits 40 ms or more for the second.",
            "Send a line and its newline in one write, or set TCP_NODELAY."
        ),
        Message::SecretChanged => line!(out, "OK secret"),

        Message::Games => {
            for game in GameId::ALL {
                line!(
                    out,
                    if game.is_duel() { "DUEL" } else { "GAME" },
                    game.word(),
                    game.info().description
                );
            }
            line!(out, "OK games");
        }
        Message::Rules(game) => text(Topic::Game(*game).lines(), "rules", out),
        Message::Help(Some(topic)) => text(topic.lines(), "help", out),
        Message::Help(None) => {
            let lines = COMMANDS.iter().map(|spec| format!("{}: {}", spec.usage, spec.summary));
            text(lines.collect(), "help", out);
        }
        Message::Who { names, connections } => {
            for (name, kind) in names {
                line!(out, "PLAYER", name.as_str(), kind.word());
            }
            line!(out, "OK who", connections);
        }
        Message::Set(setting, on) => {
            line!(out, "OK", setting.word(), if *on { "on" } else { "off" })
        }
        Message::Pong => line!(out, "OK ping"),
        Message::Loaded(count) => line!(out, "OK load", count),
        Message::Left => line!(out, "OK leave"),

        Message::Event(event) => tell(*event, out),
        Message::Ask(question) => numbered(&["ASK ", question.kind.key], question.values(), out),
        Message::Hint(Err(words)) => {
            line!(out, "TEXT", words);
            line!(out, "OK hint -");
        }
        Message::Hint(Ok(odds)) => {
            for (answer, worth) in &odds.worths {
                line!(out, "ODDS", answer.to_string(), worth);
            }
            line!(out, "OK hint", odds.best.to_string());
        }
        Message::Coach(odds, given) => {
            line!(out, "COACH", odds.best.to_string(), odds.cost(*given))
        }
        Message::Result(round, Outcome { verdict, chips }, mode) => {
            line!(out, "RESULT", round.game().word(), verdict.word(), chips, mode.word());
        }

        Message::Top(shown, _) => {
            board(shown, out);
            line!(out, "OK top");
        }
        Message::Rank(shown, _) => {
            board(shown, out);
            line!(out, "OK rank");
        }
        Message::Unranked(query, place) => {
            line!(out, "ERR", Code::NotFound.word(), help::absence(*query, place));
        }
        Message::Stats(name, careers, _) => {
            for (kind, career) in Kind::ALL.into_iter().zip(careers.iter()) {
                for game in career.scopes() {
                    let (skill, rating) =
                        (Order::Skill.score(career, game).ok(), career.rating(game));
                    let (it, game) = (career.record(game), game_word(game));
                    line!(
                        out,
                        "STAT",
                        game,
                        it.rounds,
                        it.wins,
                        it.losses,
                        it.chips,
                        kind.word(),
                        skill,
                        rating
                    );
                }
            }
            line!(out, "OK stats", name.as_str());
        }
        Message::Watching => line!(out, "OK watch"),
        Message::Watched(shown, _) => board(shown, out),

        Message::Hosted(table, _) => line!(out, "OK host", table.code.as_str()),
        Message::Tables(tables) => {
            for Listing { code, terms, seats, phase, .. } in tables {
                line!(
                    out,
                    "TABLE",
                    code.as_str(),
                    terms.game.word(),
                    terms.rounds,
                    seats,
                    phase.word()
                );
            }
            line!(out, "OK tables");
        }
        Message::Joined(Listing { code, terms, .. }) => {
            line!(out, "OK join", code.as_str(), terms.game.word(), terms.rounds);
        }
        Message::Started => line!(out, "OK start"),
        Message::Removed(_) => line!(out, "OK remove"),
        Message::Stopped => line!(out, "OK stop"),
        Message::Notice(words) => line!(out, "NOTICE", words),
        Message::Timeout => line!(out, "TIMEOUT"),
        Message::News(news, _) => match &**news {
            News::Over(standings) => {
                board(&standings.board(Query { rows: BOARD_ROWS, ..Query::default() }), out);
                line!(out, "OK over", standings.code.as_str());
            }
            News::Removed(_) => say(&Message::Refused(RoomError::Removed.into()), out),
            _ => {}
        },

        Message::Version(label) => line!(out, "OK version", label.as_str()),
        Message::ExamHasBegun(game) => line!(out, "OK exam", game.word()),
        Message::Report(report, ..) => reports::tell(report, out),
        Message::Matches(name, matches, _) => duels::list(name, matches, out),
        Message::Replay(replay) => duels::replay(replay, out),
        Message::Match(note, _) => duels::tell(note, out),
        Message::Refused(refusal) => line!(out, "ERR", refusal.code.word(), refusal.words),
        Message::Bye(reason) => line!(out, "BYE", reason.word(), reason.words()),

        // For people alone.
        Message::Greeting
        | Message::AskName
        | Message::AskSecret(_)
        | Message::Lobby
        | Message::PageState(_)
        | Message::Pass(_)
        | Message::Done
        | Message::Challenged(..)
        | Message::ChallengeEnded(..)
        | Message::Homecoming(_)
        | Message::AllCommands
        | Message::TheirTurn(_)
        | Message::AfterMatch(..)
        | Message::AskAgain(..)
        | Message::PressEnter
        | Message::ChallengeDeclined
        | Message::RunningScore(..)
        | Message::Seal(_)
        | Message::ColorOffer
        | Message::Tv(_)
        | Message::Guest
        | Message::Motd(_)
        | Message::TableWaits(_)
        | Message::Seated { .. }
        | Message::Intro(..)
        | Message::Invite
        | Message::Declined
        | Message::Invalid
        | Message::BetTooMuch
        | Message::PlayAgain
        | Message::Series(_)
        | Message::AfterRound(_) => {}
    }
}

fn text(lines: Vec<String>, command: &str, out: &mut Vec<u8>) {
    for words in lines {
        line!(out, "TEXT", words);
    }
    line!(out, "OK", command);
}

fn numbered(start: &[&str], numbers: &[u8], out: &mut Vec<u8>) {
    for part in start {
        part.write(out);
    }
    for number in numbers {
        out.push(b' ');
        number.write(out);
    }
    out.push(b'\n');
}

fn tell(Event { kind, dice, number }: Event, out: &mut Vec<u8>) {
    if !dice.is_empty() {
        numbered(&["DICE"], &dice, out);
    }
    match kind.figure {
        Some(Figure::Number(keyword)) => line!(out, keyword, number),
        Some(Figure::Chips(keyword)) => {
            line!(out, keyword, Outcome::of_chips(number).verdict.word(), number)
        }
        None => {}
    }
}

fn board(Board { table, query, players, rows, lead, .. }: &Board, out: &mut Vec<u8>) {
    let table = table.map(|code| format!("table:{code}"));
    let game = table.as_deref().unwrap_or(game_word(query.game));
    let (order, league) = (query.order.word(), query.league.word());
    line!(out, "BOARD", game, order, league, players, rows.len());
    for row in rows {
        let (name, kind, it) = (row.name.as_str(), row.kind.word(), row.record);
        line!(out, "ROW", row.rank, name, kind, it.rounds, it.wins, it.losses, it.chips, row.score);
        if let Some(Conduct { ms_per_move, forfeits }) = row.conduct {
            out.pop();
            line!(out, "", format!("{ms_per_move:.1}"), forfeits);
        }
    }
    if let Some(lead) = lead {
        line!(
            out,
            "LEAD",
            lead.wins,
            lead.needed,
            if lead.is_too_close() { "close" } else { "clear" }
        );
    }
}

impl Field for Score {
    fn write(&self, out: &mut Vec<u8>) {
        compact_str::format_compact!("{self}").write(out);
    }
}

impl Field for MatchId {
    fn write(&self, out: &mut Vec<u8>) {
        compact_str::format_compact!("{self}").write(out);
    }
}

impl Field for Hex {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.digits());
    }
}
