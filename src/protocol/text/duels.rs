//! A match, for a person.

use crate::engine::{DuelEvent, GameId, HouseBot, Mode, Side, Viewer};
use crate::limits::{CHALLENGE_WAIT, PERSON_WAIT};
use crate::play::room::{Introduction, MatchNote, RatingChange, Reach};
use crate::player::{Kind, Name};
use crate::protocol::refusal::Refusal;
use crate::text::{Page, Style, counted};

pub fn intro(game: GameId, page: &mut Page<'_>) {
    page.styled(Style::Strong, game.info().title);
    for line in game.info().rules {
        page.say(line);
    }
    page.say(format!(
        "For a friend, type play {game} and their name. For an easy start: play {game} @rookie"
    ));
    if game.house_bots().any(|bot| bot == HouseBot::Sleuth) {
        page.say(format!("For an opponent that learns your habits: play {game} @sleuth"));
    }
}

pub fn challenged(name: &Name, game: GameId, page: &mut Page<'_>) {
    page.styled(
        Style::Notice,
        format!("{name} challenges you. To accept, type: play {game} {name}"),
    );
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
                Reach::NotShown => ", who has had too many challenges to be told of this one,",
            };
            page.say(format!(
                "Waiting {} seconds for {name}{absence} to type play {game} and your name.",
                CHALLENGE_WAIT.as_secs()
            ));
            page.say("To stop waiting, type: leave");
        }
        MatchNote::Declined(name) => page.styled(Style::Notice, format!("{name} has declined.")),
        MatchNote::NoOpponent => page.styled(
            Style::Notice,
            "No opponent came, and nothing is lost. To ask once more, type: again",
        ),
        MatchNote::Begin(introduction) => begin(introduction, page),
        MatchNote::Seal(seal) => page.styled(Style::Faint, format!("Dice seal: {seal}")),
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
        MatchNote::Seed(seed) => page.styled(Style::Faint, format!("Dice seed: {seed}")),
        MatchNote::Rating(RatingChange { points, change }) => {
            page.say(format!("Your rating is now {points} ({change:+})."))
        }
        MatchNote::Find(find) => page.styled(Style::Notice, find),
        MatchNote::Unused(_) => {}
        MatchNote::SentAway => page.styled(
            Style::Notice,
            "The table plays on without you. Press Enter to be dealt in again.",
        ),
        MatchNote::BadLoad(fault) => page.styled(Style::Notice, Refusal::from(*fault).words),
        MatchNote::Result { won: true, .. } => {
            page.styled(Style::Good, format!("You beat {them}!"))
        }
        MatchNote::Result { .. } => page.styled(Style::Bad, format!("You lost to {them}.")),
    }
}

fn begin(it: &Introduction, page: &mut Page<'_>) {
    let kind =
        it.kind.map_or("the house", |kind| if kind == Kind::Bot { "a bot" } else { "a person" });
    let rating = it.rating.map(|points| format!(", rated {points}")).unwrap_or_default();
    let mode = if it.mode == Mode::Ranked { "A ranked match" } else { "Practice" };
    page.say("");
    page.styled(Style::Strong, format!("{mode} against {} ({kind}{rating}).", it.opponent));
    let clock = it
        .clock
        .map(|it| format!(" You have {} for each answer.", counted(it.as_secs(), "second")));
    let starter = if it.side == Side::First {
        "You start".to_owned()
    } else {
        format!("{} starts", it.opponent)
    };
    page.say(format!("{starter}.{}", clock.unwrap_or_default()));
}
