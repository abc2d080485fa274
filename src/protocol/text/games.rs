//! The dialogue of each game.

use super::dice::{self, six_sided, twelve_sided};
use super::page::{Page, Style, counted};
use crate::game::{Double, Event, GameId, Outcome, Question, Round, Verdict};
use crate::protocol::help;
use crate::protocol::message::Series;

const DASHES: &str = "---------------------------------------------";

pub fn intro(game: GameId, page: &mut Page<'_>) {
    match game {
        GameId::TwentyOne => {
            page.styled(Style::Strong, "Twenty-one: get close to 21, but not over.");
            page.say("If you stop, the house draws 15 to 21, and you must match or beat it.");
        }
        GameId::Guess => page.styled(Style::Strong, "Welcome to the Dice Game"),
        GameId::Double => {
            page.styled(Style::Strong, "Welcome to the Dice Game, you can choose to play twice!");
        }
        GameId::Between => {
            page.styled(Style::Strong, "Welcome to Computer Dice");
            page.say(DASHES);
            help::rules(game).iter().for_each(|line| page.say(line));
            page.say(DASHES);
        }
    }
}

pub fn show(pictures: &[[String; dice::HEIGHT]], page: &mut Page<'_>) {
    dice::side_by_side(pictures).iter().for_each(|line| page.styled(Style::Strong, line));
}

pub fn tell(event: Event, page: &mut Page<'_>) {
    match event {
        Event::Turn { dice: [a, b], total } => {
            show(&[a, b].map(six_sided), page);
            page.say(format!("You rolled {a} and {b}. Your score is {total}."));
        }
        Event::House(number) => page.say(format!("The house drew {number}.")),
        Event::Face(face) => {
            show(&[six_sided(face)], page);
            page.say(format!("The die shows {face}."));
        }
        Event::FirstBet { chips: chips @ 0.. } => {
            page.styled(Style::Good, format!("Congratulations, you won {chips}"));
        }
        Event::FirstBet { chips } => page.styled(Style::Bad, format!("You lost {}", -chips)),
        Event::Pair([a, b]) => {
            page.say("Player");
            page.say(&DASHES[..27]);
            page.say(format!("{a} {b}"));
            show(&[a, b].map(twelve_sided), page);
        }
        Event::Third(face) => {
            page.say(face.to_string());
            show(&[twelve_sided(face)], page);
        }
    }
}

pub fn ask(question: Question, page: &mut Page<'_>) {
    let words = match question {
        Question::Roll { .. } => "Would you like to roll again? (yes/no)",
        Question::Bet => {
            "How much would you like to bet? (enter an integer less than or equal to 100)"
        }
        Question::Face { stake } => {
            page.say(format!("If you guess correctly you win {}", u16::from(stake) * 2));
            "A six sided die will be rolled. Guess the number? (1-6)"
        }
        Question::Double { stake } => &format!("We can play again if you bet {stake}? (yes/no)"),
        Question::SecondFace { .. } => "You know the game, guess the die number? (1-6)",
        Question::Between { .. } => "In between [y / n] :",
    };
    page.styled(Style::Question, words);
}

pub fn result(round: Round, outcome: Outcome, page: &mut Page<'_>) {
    let (won, chips) = (outcome.verdict == Verdict::Win, outcome.chips.abs());
    let words = match (round, won) {
        (Round::TwentyOne(_), true) => "You won!",
        (Round::TwentyOne(_), false) => "You lost!",
        (Round::Guess(_), true) => &format!("Congratulations, you won {chips}"),
        (Round::Guess(_), false) => &format!("Sorry, you lost {chips}"),
        (Round::Double(Double::Over { first, second: Some(second), .. }), _) => {
            match (first, second) {
                (true, true) => &format!("Lucky you, two wins! Total winnings {chips}"),
                (false, true) => {
                    &format!("Lost first bet, but won second bet! Total winnings {chips}")
                }
                (false, false) => &format!("You lost both bets. Total loss {chips}"),
                (true, false) => "Won first bet, but lost second bet. You are even.",
            }
        }
        (Round::Double(_), true) => &format!("Fine! You won {chips}"),
        (Round::Double(_), false) => &format!("Fine! You lost {chips}"),
        (Round::Between(_), true) => "Congrats, you win!",
        (Round::Between(_), false) => "Sorry, you lose!",
    };
    let style = match outcome.verdict {
        Verdict::Win => Style::Good,
        Verdict::Lose => Style::Bad,
        Verdict::Even => Style::Notice,
    };
    page.styled(style, words);
}

pub fn report(Series { won, lost }: Series, page: &mut Page<'_>) {
    page.styled(Style::Strong, "Computer Dice Results");
    page.say(DASHES);
    page.say(format!("You played {}", counted(won + lost, "round")));
    page.say(format!("Rounds won : {won}"));
    page.say(format!("Rounds lost : {lost}"));
    page.say(DASHES);
}
