//! Parsers for what follows a command's name.

use std::time::Duration;

use super::{Command, Credentials, House, Opponent, Play, Spec, Topic, duel_choices};
use crate::engine::{Answer, Game, GameId, HouseBot, Mode, Start, Step};
use crate::limits::{
    BOARD_ROWS, LABEL_CHARS, LOADED_DRAWS, SECRET_CHARS, TABLE_CLOCK, TABLE_ROUNDS,
};
use crate::play::TableCode;
use crate::play::leaderboard::{League, Order, Query};
use crate::play::replay::MatchId;
use crate::play::room::{RoomError, Terms};
use crate::play::versions::{Asked, Label};
use crate::player::{Name, Secret};
use crate::protocol::profile::Voice;
use crate::protocol::refusal::{Code, Refusal};
use crate::protocol::setting::Setting;
use crate::text::{Words, number, quoted};

pub const BOARD_WORDS: &str = "A board is named by any of: a game or all; wins, rate, chips, skill or rating; \
    everyone, humans or bots; 1 to 100 rows. For example: top between rate humans 20";

fn bad(words: String) -> Refusal {
    Code::BadArgument.because(words)
}

/// A game by its name, or by its number in the menu.
pub fn game_in_menu(word: &str) -> Option<GameId> {
    let by_number = || GameId::ALL.get(number(word)?.checked_sub(1)? as usize).copied();
    GameId::parse(word).or_else(by_number)
}

pub fn game(word: &str) -> Result<GameId, Refusal> {
    game_in_menu(word).ok_or_else(|| {
        bad(format!("{} is not a game. Choose {}.", quoted(word), GameId::choices()))
    })
}

pub fn play(words: &mut Words<'_>, mode: Mode) -> Result<Command, Refusal> {
    let Some(word) = words.next() else {
        return Err(bad(format!("Say which game: {}. For example: play 21", GameId::choices())));
    };
    if mode == Mode::Ranked && word.eq_ignore_ascii_case("again") {
        return Ok(Command::Again);
    }
    let mut round = match game(word)?.start() {
        Start::Solo(round) => round,
        Start::Duel(start) => {
            let opponent = words.next().map(|word| opponent(word, start.game())).transpose()?;
            return Ok(Command::Play(Play::Duel(start, opponent), mode));
        }
    };
    while let Step::Ask(question) = round.step()
        && let Some(word) = words.next()
    {
        let answer = number(word).and_then(|n| u8::try_from(n).ok()).map(Answer::Number);
        let answer = answer.filter(|answer| question.accepts(*answer)).ok_or_else(|| {
            let (game, wanted) = (round.game(), question.kind.wanted);
            bad(format!("{} will not do. {wanted} For example: play {game} 10 3", quoted(word)))
        })?;
        round = round.answer(answer);
    }
    Ok(Command::Play(Play::Solo(round), mode))
}

fn opponent(word: &str, game: GameId) -> Result<Opponent, Refusal> {
    let mend = || {
        let mut names: Vec<_> = game.house_bots().map(HouseBot::name).collect();
        let last = names.pop().unwrap_or_default();
        format!("Name a player, or {} or {last}.", names.join(", "))
    };
    if let Some(bot) = HouseBot::parse(word) {
        let plays = |game: &GameId| game.house_bots().any(|it| it == bot);
        if plays(&game) {
            return Ok(Opponent::House(House::Bot(bot)));
        }
        let (name, other) = (bot.name(), GameId::ALL.into_iter().find(plays).unwrap_or(game));
        return Err(bad(format!(
            "{name} does not play {game}. {} Or type: play {other} {name}",
            mend()
        )));
    }
    if word.eq_ignore_ascii_case("@all") {
        return Ok(Opponent::House(House::All));
    }
    if word.eq_ignore_ascii_case("@exam") {
        return Ok(Opponent::House(House::Exam));
    }
    let unknown = |_| bad(format!("{} is no opponent. {}", quoted(word), mend()));
    Name::parse(word).map(Opponent::Named).map_err(unknown)
}

/// The name and the game may come in either order.
pub fn challenge(words: &mut Words<'_>) -> Result<Command, Refusal> {
    let duel = |word| game_in_menu(word).filter(|it| it.is_duel());
    let (name, game) = match (words.next(), words.next()) {
        (Some(first), Some(name)) if duel(first).is_some() && duel(name).is_none() => {
            (name, Some(first))
        }
        (Some(name), game) => (name, game),
        (None, _) => {
            return Err(bad("Say whom, as in: challenge Ada. Type who for the names.".into()));
        }
    };
    let no_duel = || bad(format!("A challenge is to {}.", duel_choices()));
    let game = game.map(|word| duel(word).ok_or_else(no_duel)).transpose()?;
    let no_name = |_| {
        bad(format!(
            "{} is no player. Type who for the names, or for the house: play {} @rookie",
            quoted(name),
            game.unwrap_or(GameId::usual_duel())
        ))
    };
    Ok(Command::Challenge(Name::parse(name).map_err(no_name)?, game))
}

pub fn board(words: &mut Words<'_>) -> Result<Query, Refusal> {
    let named_game = |word: &str| match word {
        "21" => None,
        _ if word.eq_ignore_ascii_case("all") => Some(None),
        _ => GameId::parse(word).map(Some),
    };
    let another_names_the_game = words.clone().any(|word| named_game(word).is_some());
    let (mut game, mut order, mut league, mut rows) = (None, None, None, None);
    for word in words {
        let repeated = if word == "21" && !another_names_the_game && game.is_none() {
            game.replace(Some(GameId::TwentyOne)).is_some()
        } else if let Some(named) = named_game(word) {
            game.replace(named).is_some()
        } else if let Some(named) = Order::parse(word) {
            order.replace(named).is_some()
        } else if let Some(named) = League::parse(word) {
            league.replace(named).is_some()
        } else if let Some(count) = self::rows(word) {
            rows.replace(count).is_some()
        } else {
            return Err(bad(format!("{} names no board. {BOARD_WORDS}", quoted(word))));
        };
        if repeated {
            return Err(bad(format!("{} is one of a sort too many. {BOARD_WORDS}", quoted(word))));
        }
    }
    let usual = Query::default();
    let is_plain = league.is_none();
    let (league, rows) = (league.unwrap_or(usual.league), rows.unwrap_or(usual.rows));
    let query = Query { league, rows, is_plain, ..usual }.named(game.flatten(), order);
    query.map_err(|why| bad(format!("{why} Type help top for the boards.")))
}

/// A board's words, or a table's code with an order and rows.
pub fn board_or_table(
    words: &mut Words<'_>,
    command: fn(Option<TableCode>, Query) -> Command,
) -> Result<Command, Refusal> {
    let Some(code) = words.clone().find_map(TableCode::parse) else {
        return Ok(command(None, board(words)?));
    };
    let mut query = Query::default();
    for word in words.filter(|word| TableCode::parse(word) != Some(code)) {
        match (Order::parse(word), rows(word)) {
            (Some(order @ (Order::Wins | Order::Skill)), _) => query.order = order,
            (_, Some(rows)) => query.rows = rows,
            _ => {
                return Err(bad(format!(
                    "A table is ranked by wins or skill, as in: top {code} skill 30"
                )));
            }
        }
    }
    Ok(command(Some(code), query))
}

fn rows(word: &str) -> Option<usize> {
    number(word).map(|rows| rows as usize).filter(|rows| (1..=BOARD_ROWS).contains(rows))
}

/// Consumes every word, so that spare ones are refused here and not by [`Spec::parse`].
pub fn table_code(words: &mut Words<'_>) -> Result<TableCode, Refusal> {
    match (words.next(), words.count()) {
        (Some(word), 0) => TableCode::parse(word).ok_or_else(|| RoomError::NoSuchTable.into()),
        _ => Err(bad("Type join and one code. Type tables for the list.".into())),
    }
}

pub fn terms(words: &mut Words<'_>) -> Result<Terms, Refusal> {
    const USUAL_CLOCK: u32 = 20;
    let usage = |fault: &str| bad(format!("{fault} For example: host twentyone 10"));
    let game = game(words.next().ok_or_else(|| usage("Say which game, and how many rounds."))?)?;
    if game.info().has_bets {
        return Err(usage("Tables are for the games without bets."));
    }
    if !game.info().has_tables && !game.is_duel() {
        return Err(usage(&format!("There are no tables of {game}.")));
    }
    let rounds = words.next().and_then(number).filter(|rounds| *rounds > 0);
    let rounds = rounds.ok_or_else(|| usage("Say how many rounds, from 1 up."))?;
    if rounds > TABLE_ROUNDS {
        return Err(Code::Limit
            .because(format!("A table has at most {TABLE_ROUNDS} rounds. Ask for fewer.")));
    }
    let seconds =
        words.next().map_or(Some(USUAL_CLOCK), number).filter(|it| TABLE_CLOCK.contains(it));
    let seconds =
        seconds.ok_or_else(|| bad("The clock is 1 to 600 seconds, as in: host 21 10 30".into()))?;
    Ok(Terms { game, rounds, clock: Duration::from_secs(seconds.into()) })
}

pub fn player(words: &mut Words<'_>) -> Result<Option<Name>, Refusal> {
    words.next().map(|word| Name::parse(word).map_err(|_| Refusal::nobody(word))).transpose()
}

pub fn match_id(words: &mut Words<'_>) -> Result<Option<MatchId>, Refusal> {
    let parse = |word| MatchId::parse(word).ok_or_else(|| Refusal::no_replay(true));
    words.next().map(parse).transpose()
}

pub fn label(word: &str) -> Result<Label, Refusal> {
    Label::parse(word).ok_or_else(|| {
        bad(format!(
            "A label is 1 to {LABEL_CHARS} of A-Z, a-z, 0-9, _, - and ., as in: version v2"
        ))
    })
}

pub fn report(words: &mut Words<'_>) -> Result<Command, Refusal> {
    let duel = |word| {
        let fault =
            || bad(format!("Reports are for {}, and not {}.", duel_choices(), quoted(word)));
        game_in_menu(word).filter(|it| it.is_duel()).ok_or_else(fault)
    };
    let game = words.next().map(duel).transpose()?;
    let [label, earlier] = [(); 2].map(|()| words.next().map(label).transpose());
    Ok(Command::Report(game, Asked { label: label?, earlier: earlier? }))
}

pub fn secret(word: &str) -> Result<Secret, Refusal> {
    Secret::parse(word).ok_or_else(|| {
        let (least, most) = SECRET_CHARS.into_inner();
        bad(format!("A secret is one word of {least} to {most} characters."))
    })
}

/// Consumes every word, so that spare ones count as a failed login.
pub fn credentials(words: &mut Words<'_>) -> Result<Credentials, Refusal> {
    const ONE_WORD: &str = "A name is one word, like Mary_Jane.";
    let (name, given, third, spare) = (words.next(), words.next(), words.next(), words.count());
    let name = name.ok_or_else(|| bad("Say which name, as in: name Ada".into()))?;
    let name = Name::parse(name).map_err(|fault| Refusal::bad_name(name, fault))?;
    if let (Some("pass"), Some(pass), 0) = (given, third.and_then(Secret::parse), spare) {
        return Ok(Credentials { name, secret: None, pass: Some(pass) });
    }
    if third.is_some() {
        return Err(bad(format!("Give a name and at most a secret. {ONE_WORD}")));
    }
    let secret = given.map(secret).transpose();
    Ok(Credentials::new(name, secret.map_err(|it| bad(format!("{} {ONE_WORD}", it.words)))?))
}

pub fn load(words: &mut Words<'_>) -> Result<Command, Refusal> {
    let value = |word| {
        number(word).ok_or_else(|| {
            bad(format!("{} is not a whole number. For example: load 6 5 4", quoted(word)))
        })
    };
    let values = words.map(value).collect::<Result<Vec<_>, _>>()?;
    if values.len() > LOADED_DRAWS {
        return Err(bad(format!("Load at most {LOADED_DRAWS} numbers at a time.")));
    }
    Ok(Command::Load(values))
}

pub fn switch(words: &mut Words<'_>, setting: Setting) -> Result<Command, Refusal> {
    match words.next() {
        Some(word) if word.eq_ignore_ascii_case("on") => Ok(Command::Set(setting, true)),
        Some(word) if word.eq_ignore_ascii_case("off") => Ok(Command::Set(setting, false)),
        _ => Err(bad(format!("Type {0} on, or {0} off.", setting.word()))),
    }
}

pub fn help(words: &mut Words<'_>) -> Result<Command, Refusal> {
    let Some(word) = words.next() else { return Ok(Command::Help(None)) };
    if word.eq_ignore_ascii_case("all") && words.clone().next().is_none() {
        return Ok(Command::HelpAll);
    }
    let command = Spec::find(word, Voice::Text).map(Topic::Command);
    let topic = command.or_else(|| game_in_menu(word).map(Topic::Game));
    Ok(Command::Help(Some(topic.ok_or_else(|| no_help_on(word))?)))
}

pub fn no_help_on(word: &str) -> Refusal {
    Refusal { code: Code::BadArgument, ..super::unknown(word) }
}
