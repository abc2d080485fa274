//! A match, for a person.

use crate::engine::{DuelEvent, GameId, Hex, HouseBot, Mode, Side, Viewer};
use crate::limits::{CHALLENGE_WAIT, PERSON_WAIT};
use crate::play::room::{Introduction, MatchNote, Reach};
use crate::player::{Kind, Name};
use crate::protocol::{Again, Refusal, help};
use crate::text::{Page, Style, counted, duration};

pub fn intro(game: GameId, page: &mut Page<'_>) {
    page.styled(Style::Strong, game.info().title);
    for line in game.info().rules {
        page.say(line);
    }
    page.say("To play a friend, type challenge and their name. To check the dice, type seal.");
    if game.house_bots().any(|bot| bot == HouseBot::Sleuth) {
        page.say(format!("For an opponent that learns your habits: play {game} @sleuth"));
    }
}

pub fn challenged(name: &Name, game: GameId, is_free: bool, page: &mut Page<'_>) {
    let how = if is_free {
        "Type yes or no."
    } else {
        &format!("When you are free, type: challenge {name}")
    };
    page.styled(Style::Notice, format!("{name} challenges you to {}. {how}", game.info().title));
}

pub fn seal(sealed: Option<(Hex, Option<Hex>)>, page: &mut Page<'_>) {
    let Some((seal, seed)) = sealed else {
        return page.say("A seal comes with each match of a duel that has fair dice.");
    };
    page.say(format!("Dice seal: {seal}"));
    match seed {
        Some(seed) => {
            page.say(format!("Dice seed: {seed}"));
            page.say(
                "The seal is the SHA-256 of the seed, from which every die of the match came.",
            );
        }
        None => page.say("That fixes every die of this match. After it, type seal for the seed."),
    }
}

pub fn after_match(game: GameId, again: Again, stronger: Option<HouseBot>, page: &mut Page<'_>) {
    if let Some(bot) = stronger {
        page.say(format!("For a stronger opponent, type: play {game} {}", bot.name()));
    }
    let what = match again {
        Again::Rematch => "for a rematch",
        Again::Challenge => "to offer a rematch",
        Again::AnotherMatch => "for another match",
    };
    page.say(format!("Type again {what}, replay to go over it, report, or top {game}."));
}

pub fn their_turn(them: &Name, page: &mut Page<'_>) {
    page.styled(Style::Faint, format!("It is {them}'s turn."));
}

pub fn tell(note: &MatchNote, them: &Name, page: &mut Page<'_>) {
    match note {
        MatchNote::WaitsForLadder => page.say(format!(
            "Looking for an opponent, for up to {} seconds. Press Enter to play the house.",
            PERSON_WAIT.as_secs()
        )),
        MatchNote::WaitsFor { name, game, reach } => {
            let absence = match reach {
                Reach::Reached => "",
                Reach::NotHere => ", who is not here now,",
                Reach::OwnName => ", which is your own name,",
                Reach::UnknownName => ", a name that nobody here has,",
                Reach::NotShown => ", who has had too many challenges to be told of this one,",
            };
            page.say(format!(
                "Waiting {} seconds for {name}{absence} to accept a match of {}.",
                CHALLENGE_WAIT.as_secs(),
                game.info().title
            ));
            page.say("To stop waiting, type: leave");
        }
        MatchNote::NoOpponent(challenged) => {
            page.styled(
                Style::Notice,
                help::no_opponent(challenged.as_ref()) + " To ask once more, type: again",
            );
        }
        MatchNote::Begin(introduction) => begin(introduction, page),
        MatchNote::Events(side, events) => {
            DuelEvent::tell(events, Viewer::player(*side, them.as_str()), page)
        }
        MatchNote::Turn(view) => view.ask(them.as_str(), page),
        MatchNote::TimeWarning(seconds) => page.styled(
            Style::Bad,
            format!("Answer within {}, or you lose the match.", counted(*seconds, "second")),
        ),
        MatchNote::Forfeit(who, why) => {
            page.styled(Style::Notice, format!("{} {}.", who.name(them.as_str()), why.deed()))
        }
        MatchNote::Rating(rating) => page.say(help::rating(*rating)),
        MatchNote::Unkept => page.styled(Style::Notice, help::UNKEPT),
        MatchNote::Find(find) => page.styled(Style::Notice, find),
        MatchNote::Seal(_) | MatchNote::Seed(_) | MatchNote::Unused(_) => {}
        MatchNote::SentAway => page.styled(
            Style::Notice,
            "The table plays on without you. Press Enter to be dealt in again.",
        ),
        MatchNote::BadLoad(fault) => page.styled(Style::Notice, Refusal::from(*fault).words),
        MatchNote::Result { won, end, .. } => {
            let score = end
                .map(|(position, side)| format!(", {}", position.score(side)))
                .unwrap_or_default();
            match won {
                true => page.styled(Style::Good, format!("You beat {them}{score}!")),
                false => page.styled(Style::Bad, format!("You lost to {them}{score}.")),
            }
        }
    }
}

fn begin(it: &Introduction, page: &mut Page<'_>) {
    let kind =
        it.kind.map_or("the house", |kind| if kind == Kind::Bot { "a bot" } else { "a person" });
    let rating = it.rating.map(|points| format!(", rated {points}")).unwrap_or_default();
    let mode = if it.mode == Mode::Ranked { "A ranked match" } else { "Practice" };
    page.say("");
    page.styled(Style::Strong, format!("{mode} against {} ({kind}{rating}).", it.opponent));
    let reserve = Some(it.reserve.as_secs())
        .filter(|it| *it > 0)
        .map(|it| format!(", and {} in reserve", duration(it)));
    let clock = it.clock.map(|it| {
        format!(
            " You have {} for each answer{}.",
            counted(it.as_secs(), "second"),
            reserve.unwrap_or_default()
        )
    });
    let starter = if it.side == Side::First {
        "You start".to_owned()
    } else {
        format!("{} starts", it.opponent)
    };
    page.say(format!("{starter}.{}", clock.unwrap_or_default()));
}
