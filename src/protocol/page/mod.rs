//! The page voice: one JSON object a line, for the hall's own play page. It is not promised.
//!
//! `pages/play/messages.js` declares the same types for the page.

mod state;
pub mod story;

use serde::Serialize;

use super::help;
use super::message::Message;
use super::refusal::Refusal;
use super::text::advice;
use crate::engine::{Event, Figure, GameId, Mode, Outcome, Question, View, Viewer};
use crate::play::leaderboard::Place;
use crate::play::room::{Introduction, MatchNote, News};
use crate::player::Name;
pub use state::{Doing, HallState, PageState};
use story::Frame;

/// A question with more answers than these gets a box to type in, and no buttons.
const MOST_BUTTONS: usize = 9;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Line<'a> {
    /// Follows everything else that the page is told, so that it never has to work this out.
    State(&'a PageState),
    /// The last request has been dealt with.
    Done,
    Refused {
        code: &'a str,
        words: &'a str,
    },
    Bye {
        reason: &'a str,
        words: &'a str,
    },
    /// The admin has said this.
    Notice {
        words: &'a str,
    },
    /// The asker's place among people.
    Rank {
        rank: usize,
        players: usize,
        wins: u64,
        rounds: u64,
    },
    /// A login with a secret has made this player.
    NewName {
        name: &'a Name,
    },
    Pass {
        word: &'a str,
    },
    /// Whatever round the page shows is no longer the player's concern.
    Clear,

    Dice {
        dice: &'a [u8],
        total: Option<i32>,
    },
    House {
        house: i32,
    },
    Ask(Ask),
    Advice {
        words: String,
    },
    Timeout,
    Result {
        game: GameId,
        verdict: &'a str,
        chips: i32,
        mode: Mode,
        /// Only a match that was played out has a score.
        score: Option<String>,
    },

    Joined,
    TableRound {
        seconds: u64,
    },
    /// The seat is dealt in again in that round.
    SitsOut {
        until: u32,
    },
    Removed,
    TableOver,

    /// The player waits for this name, or else for whoever the ladder finds.
    Waiting {
        name: Option<&'a Name>,
    },
    /// A wait, or a challenge to the player, has ended with no match.
    Ending {
        words: String,
    },
    Match {
        introduction: &'a Introduction,
    },
    Frame(Frame),
    Rating {
        words: String,
    },
    RunningScore {
        words: String,
    },
    /// This is the time for the open question, with the reserve included.
    TimeLeft {
        seconds: u64,
    },
    Seal {
        hex: String,
    },
    Seed {
        hex: String,
    },
}

#[derive(Serialize)]
struct Ask {
    key: &'static str,
    prompt: String,
    /// The request and the label of each.
    buttons: Vec<[String; 2]>,
    /// The least and the most, where a number is typed.
    range: Option<[u8; 2]>,
    view: Option<View>,
}

pub fn say(message: &Message, out: &mut Vec<u8>) {
    let mut send = |line: Line<'_>| {
        serde_json::to_writer(&mut *out, &line).expect("a line has only plain data");
        out.push(b'\n');
    };
    send(match message {
        Message::PageState(state) => Line::State(state),
        Message::Done => Line::Done,
        Message::Pass(pass) => Line::Pass { word: pass.expose() },
        Message::Refused(refusal) => refused(refusal),
        Message::Bye(reason) => Line::Bye { reason: reason.word(), words: reason.words() },
        Message::Notice(words) => Line::Notice { words },
        Message::Rank(board, Place::Ranked(row)) => {
            let (wins, rounds) = (row.record.wins, row.record.rounds);
            Line::Rank { rank: row.rank, players: board.players, wins, rounds }
        }
        Message::NowLocked(name) => Line::NewName { name },
        Message::Named(..) | Message::Left => Line::Clear,

        Message::Event(event) => return draw(event, &mut send),
        Message::Ask(question) => Line::Ask(ask(question)),
        Message::Hint(Ok(odds)) => Line::Advice { words: advice::hint(odds).join(" ") },
        Message::Hint(Err(words)) => Line::Advice { words: words.clone() },
        Message::Coach(odds, _) => Line::Advice { words: advice::coach(odds).join(" ") },
        Message::Timeout => Line::Timeout,
        Message::Result(round, outcome, mode) => result(round.game(), *outcome, *mode, None),

        Message::Joined(_) => Line::Joined,
        Message::News(news, _) => match **news {
            News::Round { seconds, .. } => Line::TableRound { seconds },
            News::SitsOut { until } => Line::SitsOut { until },
            News::Removed(_) => Line::Removed,
            News::Over(_) => Line::TableOver,
            // The page follows the table's own feed for the rest.
            _ => return,
        },
        Message::Match(note, opponent) => return tell_match(note, opponent.as_str(), &mut send),
        Message::ChallengeEnded(name, why) => {
            Line::Ending { words: help::ending_for_challenged(name, *why) }
        }
        Message::RunningScore(name, game, score) => {
            Line::RunningScore { words: help::running_score(name, *game, *score) }
        }
        // The page shows these in its own way, or never asks for them.
        _ => return,
    })
}

fn refused(refusal: &Refusal) -> Line<'_> {
    Line::Refused { code: refusal.code.word(), words: &refusal.words }
}

fn result(
    game: GameId,
    Outcome { verdict, chips }: Outcome,
    mode: Mode,
    score: Option<String>,
) -> Line<'static> {
    Line::Result { game, verdict: verdict.word(), chips, mode, score }
}

fn draw(Event { kind, dice, number }: &Event, send: &mut impl FnMut(Line<'_>)) {
    let figure = matches!(kind.figure, Some(Figure::Number(_))).then_some(*number);
    match (dice.is_empty(), figure) {
        (false, total) => send(Line::Dice { dice, total }),
        (true, Some(house)) => send(Line::House { house }),
        (true, None) => {}
    }
    if let Some(Figure::Chips(_)) = kind.figure {
        send(Line::Advice { words: format!("First bet: {number:+} chips.") });
    }
}

fn ask(question: &Question) -> Ask {
    let (kind, prompt) = (question.kind, question.page_prompt());
    let range = kind.numbers().filter(|numbers| numbers.len() > MOST_BUTTONS);
    let answers = question.answers().into_iter().filter(|_| range.is_none()).enumerate();
    let buttons = answers.map(|(at, answer)| {
        let label = kind.yes_no().map_or(answer.to_string(), |words| words.buttons[at].to_owned());
        [answer.to_string(), label]
    });
    let (buttons, range) = (buttons.collect(), range.map(|it| [*it.start(), *it.end()]));
    Ask { key: kind.key, prompt, buttons, range, view: None }
}

fn tell_match(note: &MatchNote, opponent: &str, send: &mut impl FnMut(Line<'_>)) {
    match note {
        MatchNote::WaitsForLadder => send(Line::Waiting { name: None }),
        MatchNote::WaitsFor { name, .. } => send(Line::Waiting { name: Some(name) }),
        MatchNote::NoOpponent(challenged) => {
            send(Line::Ending { words: help::no_opponent(challenged.as_ref()) })
        }
        MatchNote::Begin(introduction) => {
            send(Line::Match { introduction });
            send(Line::Frame(Frame::start(Viewer::player(introduction.side, opponent))));
        }
        MatchNote::Events(side, events) => {
            for event in events {
                send(Line::Frame(Frame::of(*event, Viewer::player(*side, opponent))));
            }
        }
        MatchNote::Turn(view) => {
            let (prompt, buttons) = (view.prompt(), view.buttons());
            send(Line::Ask(Ask { key: "move", prompt, buttons, range: None, view: Some(*view) }));
        }
        MatchNote::Forfeit(who, why) => send(Line::Frame(Frame::forfeit(who.name(opponent), *why))),
        MatchNote::Rating(rating) => send(Line::Rating { words: help::rating(*rating) }),
        MatchNote::Unkept => send(Line::Advice { words: help::UNKEPT.into() }),
        MatchNote::Find(find) => send(Line::Advice { words: find.clone() }),
        MatchNote::BadLoad(fault) => send(refused(&Refusal::from(*fault))),
        MatchNote::Result { game, won, mode, end } => send(result(
            *game,
            Outcome::of_play(*won),
            *mode,
            end.map(|(position, side)| position.score(side)),
        )),
        MatchNote::Seal(seal) => send(Line::Seal { hex: seal.to_string() }),
        MatchNote::Seed(seed) => send(Line::Seed { hex: seed.to_string() }),
        MatchNote::TimeWarning(seconds) => send(Line::TimeLeft { seconds: *seconds }),
        MatchNote::SentAway | MatchNote::Unused(_) => {}
    }
}
