//! What must hold for every game, and exact figures by enumeration.

use std::collections::{HashMap, HashSet};

use num_rational::Ratio;

use super::*;

type Exact = Ratio<i128>;

/// Checks `round` and all that can follow it. `path` catches a game that can go on for ever.
fn conform(round: Round, rolled: bool, path: &mut Vec<Round>, seen: &mut HashSet<Round>) {
    assert!(!path.contains(&round), "{round:?} can repeat");
    if !seen.insert(round) {
        return;
    }
    path.push(round);
    match round.step() {
        Step::Ask(question) => {
            assert_eq!(round.leave().is_some(), rolled, "leaving {round:?} is free until a roll");
            if let Some(left) = round.leave() {
                assert!(!matches!(left.step(), Step::Ask(_)), "{round:?} asks a leaver again");
                if question.kind.numbers().is_none() {
                    assert_eq!(left, round.answer(Answer::No));
                }
            }
            let info = round.game().info();
            assert!(
                info.questions.iter().any(|it| it.key == question.kind.key),
                "{round:?} asks what its INFO lacks"
            );
            assert!(
                !info.has_tables || info.has_skill && rolled && question.kind.yes_no().is_some()
            );
            for answer in question.answers() {
                assert!(question.accepts(answer));
                conform(round.answer(answer), rolled, path, seen);
            }
            let accepted = (0..=255).filter(|number| question.accepts(Answer::Number(*number)));
            assert!(accepted.eq(question.kind.numbers().into_iter().flatten()));
        }
        Step::Draw(die) => {
            assert_eq!(round.answer(Answer::Yes), round, "an answer out of turn changed the round");
            for face in die.faces() {
                conform(round.draw(face, &mut |_| ()), true, path, seen);
            }
        }
        Step::Done(outcome) => {
            assert!(rolled);
            if round.game().info().has_bets {
                assert_eq!(outcome, Outcome::of_chips(outcome.chips));
            } else {
                assert_eq!(outcome.chips, 0);
            }
        }
    }
    path.pop();
}

#[test]
fn every_game_conforms() {
    for (index, game) in GameId::ALL.into_iter().enumerate() {
        assert_eq!(game as usize, index);
        assert_eq!(GameId::parse(game.word()), Some(game));
        let Some(start) = game.first_round() else { continue };
        let mut seen = HashSet::new();
        conform(start, false, &mut Vec::new(), &mut seen);
        assert!(seen.iter().all(|round| round.game() == game));
    }
}

/// The exact mean of `worth`, answering by `policy`, or as well as possible where that is `None`.
fn mean(
    round: Round,
    policy: &dyn Fn(Question) -> Option<Answer>,
    worth: fn(Outcome) -> i32,
    known: &mut HashMap<Round, Exact>,
) -> Exact {
    if let Some(value) = known.get(&round) {
        return *value;
    }
    let mut next = |round| mean(round, policy, worth, known);
    let value = match round.step() {
        Step::Done(outcome) => Exact::from(i128::from(worth(outcome))),
        Step::Ask(question) => {
            let answers = policy(question).map_or_else(|| question.answers(), |one| vec![one]);
            answers.into_iter().map(|answer| next(round.answer(answer))).max().unwrap()
        }
        Step::Draw(die) => {
            let sum: Exact = die.faces().map(|face| next(round.draw(face, &mut |_| ()))).sum();
            sum / die.faces().len() as i128
        }
    };
    known.insert(round, value);
    value
}

fn chance(round: Round, policy: impl Fn(Question) -> Option<Answer>) -> Exact {
    let won = |outcome: Outcome| i32::from(outcome.verdict == Verdict::Win);
    mean(round, &policy, won, &mut HashMap::new())
}

fn yes_if(yes: bool) -> Option<Answer> {
    Some(yes.into())
}

#[test]
fn twentyone_has_its_reference_figures() {
    let stick_at = |limit| {
        chance(GameId::TwentyOne.first_round().unwrap(), |question| {
            yes_if(question.values()[0] < limit)
        })
    };
    let best = Exact::new(1_577_575_136_365, 3_291_294_892_032);
    assert_eq!(chance(GameId::TwentyOne.first_round().unwrap(), |_| None), best);
    assert_eq!(stick_at(16), best);
    for (limit, millionths) in [(15, 450_973), (17, 472_253), (18, 431_172)] {
        assert_eq!((stick_at(limit) * 1_000_000).round().to_integer(), millionths);
    }
    for (total, roll, stick) in [
        (14, (4, 9), (0, 1)),
        (15, (85, 252), (1, 7)),
        (16, (5, 21), (2, 7)),
        (17, (19, 126), (3, 7)),
    ] {
        let round = Round::TwentyOne(twentyone::TwentyOne::Deciding { total });
        assert_eq!(chance(round.answer(Answer::Yes), |_| None), Exact::from(roll));
        assert_eq!(chance(round.answer(Answer::No), |_| None), Exact::from(stick));
    }
}

#[test]
fn between_has_its_reference_figures() {
    let start = GameId::Between.first_round().unwrap();
    let yes_from = |faces: u8| {
        chance(start, |question| yes_if(question.values()[1] - question.values()[0] > faces))
    };
    assert_eq!(chance(start, |_| None), Exact::new(19, 24));
    assert_eq!(yes_from(7), Exact::new(19, 24));
    assert_eq!(yes_from(6), Exact::new(19, 24));
    assert_eq!(yes_from(12), Exact::new(161, 216));
}

#[test]
fn a_bet_wins_one_time_in_six_and_loses_half() {
    let chips = |round, policy: &dyn Fn(Question) -> Option<Answer>| {
        mean(round, policy, |outcome| outcome.chips, &mut HashMap::new())
    };
    let fifty = |game: GameId| game.first_round().unwrap().answer(Answer::Number(50));
    let accept = |question: Question| question.kind.numbers().is_none().then_some(Answer::Yes);
    assert_eq!(chance(GameId::Guess.first_round().unwrap(), |_| None), Exact::new(1, 6));
    assert_eq!(chips(fifty(GameId::Guess), &|_| None), Exact::from(-25));
    assert_eq!(chips(fifty(GameId::Double), &accept), Exact::from(-75));
    assert_eq!(chips(GameId::Double.first_round().unwrap(), &|_| None), Exact::new(-1, 2));
}
