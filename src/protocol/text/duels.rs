//! A match, for a person.

use crate::engine::{Forfeit, GameId, LiarView, Mode, Side, Sight, View, Who};
use crate::limits::{CHALLENGE_WAIT, PERSON_WAIT};
use crate::play::room::{Introduction, MatchNote};
use crate::player::{Kind, Name};
use crate::protocol::refusal::Refusal;
use crate::text::{Page, Style, counted, six_sided};

pub fn intro(game: GameId, page: &mut Page<'_>) {
    page.styled(Style::Strong, game.info().title);
    game.info().rules.iter().for_each(|line| page.say(line));
    page.say(format!(
        "For a friend, type play {game} and their name. For an easy start: play {game} @rookie"
    ));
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
        MatchNote::WaitsFor { name, game, is_here } => {
            let absence = if *is_here { "" } else { ", who is not here now," };
            page.say(format!(
                "Waiting {} seconds for {name}{absence} to type play {game} and your name.",
                CHALLENGE_WAIT.as_secs()
            ));
            page.say("To stop waiting, type: leave");
        }
        MatchNote::NoOpponent => page.styled(
            Style::Notice,
            "No opponent came, and nothing is lost. To ask once more, type: again",
        ),
        MatchNote::Begin(introduction) => begin(introduction, page),
        MatchNote::Seal(seal) => page.styled(Style::Faint, format!("Dice seal: {seal}")),
        MatchNote::Sight(sight) => show(*sight, them, page),
        MatchNote::Turn(View::Pig(view)) => {
            (view.question().kind.prompt)(view.question().values(), page)
        }
        MatchNote::Turn(View::Liar(view)) => ask_for_a_bid(*view, them, page),
        MatchNote::Hurry(seconds) => page.styled(
            Style::Bad,
            format!("Answer within {}, or you lose the match.", counted(*seconds, "second")),
        ),
        MatchNote::Forfeit(who, why) => {
            let why = if *why == Forfeit::Left { "left the match" } else { "ran out of time" };
            page.styled(Style::Notice, format!("{} {why}.", subject(*who, them)));
        }
        MatchNote::Seed(seed) => page.styled(Style::Faint, format!("Dice seed: {seed}")),
        MatchNote::Rating(changes, side) => {
            if let Some((new, change)) = changes.get().map(|it| it[*side as usize]) {
                page.say(format!("Your rating is now {new} ({change:+})."));
            }
        }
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

fn show(sight: Sight, them: &Name, page: &mut Page<'_>) {
    let pictures = |dice: &[u8]| dice.iter().map(|face| six_sided(*face)).collect::<Vec<_>>();
    match sight {
        Sight::Rolled { who: Who::You, face, total } => {
            page.dice(&pictures(&[face]));
            match total {
                0 => page.styled(
                    Style::Bad,
                    format!("You rolled a 1, and lose this turn's points. It is {them}'s turn."),
                ),
                _ => page.say(format!("You rolled a {face}.")),
            }
        }
        Sight::Rolled { total: 0, .. } => {
            page.say(format!("  {them} rolled a 1, and gets nothing."))
        }
        Sight::Rolled { face, total, .. } => {
            page.say(format!("  {them} rolled a {face}, for {total} this turn."))
        }
        Sight::Held { who: Who::You, score } => {
            page.say(format!("You hold, and have {score}. It is {them}'s turn."))
        }
        Sight::Held { score, .. } => page.say(format!("  {them} holds, and has {score}.")),
        Sight::Hand { dice, theirs, opener } => {
            page.say("");
            page.styled(
                Style::Strong,
                format!("A new hand. {them} has {}, and these are yours:", count_of_dice(theirs)),
            );
            page.dice(&pictures(&dice));
            if opener == Who::Them {
                their_turn(them, page);
            }
        }
        Sight::Bid { who: Who::You, bid } => {
            page.say(format!("You bid {bid}. It is {them}'s turn."))
        }
        Sight::Bid { bid, .. } => page.say(format!("  {them} bids {bid}.")),
        Sight::Called { who } => {
            page.styled(Style::Notice, format!("{} called liar!", subject(who, them)))
        }
        Sight::Shown { dice, bid, found } => {
            page.say(format!("{them} had:"));
            page.dice(&pictures(&dice));
            let verdict = if found >= bid.count { "true" } else { "false" };
            let wild = if bid.face == 6 { "" } else { ", sixes included" };
            page.say(format!("The bid of {bid} was {verdict}: you had {found} between you{wild}."));
        }
        Sight::Lost { who: Who::You, left } => {
            page.styled(Style::Bad, format!("You lose a die, and have {left} left."))
        }
        Sight::Lost { left, .. } => {
            page.styled(Style::Good, format!("{them} loses a die, and has {left} left."))
        }
    }
}

fn ask_for_a_bid(view: LiarView, them: &Name, page: &mut Page<'_>) {
    let dice: String = view.dice.iter().map(|face| format!(" {face}")).collect();
    let bid = view.bid.map(|bid| format!(" The bid is {bid}.")).unwrap_or_default();
    page.say(format!("You have{dice}, and {them} has {}.{bid}", count_of_dice(view.theirs)));
    page.styled(Style::Question, format!("Your turn. {}", view.choices()));
}

fn subject(who: Who, them: &Name) -> &str {
    if who == Who::You { "You" } else { them.as_str() }
}

fn count_of_dice(count: u8) -> String {
    if count == 1 { "1 die".to_owned() } else { format!("{count} dice") }
}
