//! A round of a solo game. Each seat runs the same engine as solo play, and only the draws are shared.

use rand::Rng;

use super::seating::Seating;
use crate::engine::{Answer, Die, Event, Game, GameId, Outcome, Question, Step};
use crate::play::leaderboard::{Played, ScoredRound};
use crate::play::room::{
    Audience, Move, NameList, News, Note, Output, RoomError, SeatId, SeatedPlayer,
};

/// How many seats gave each answer to a question that is closed.
#[derive(Clone, Copy, Debug)]
pub struct Answers {
    pub question: Question,
    pub yes: usize,
    pub no: usize,
    pub missed: usize,
}

#[derive(Clone, Debug)]
pub struct SharedDice {
    game: GameId,
    /// What the seats that are still rolling have been asked. With the same dice it is the same for all.
    question: Option<Question>,
    /// The draws of the round in play, and of the one before.
    pub draws: [Vec<Event>; 2],
    /// How the seats answered the closed questions of those two rounds.
    pub answers: [Vec<Answers>; 2],
}

impl SharedDice {
    pub fn new(game: GameId) -> Self {
        Self { game, question: None, draws: Default::default(), answers: Default::default() }
    }

    pub fn deal(&mut self, players: &[SeatId], seating: &mut Seating, rng: &mut dyn Rng) {
        for &id in players {
            seating.seats[id].play = self.game.first_round().map(ScoredRound::new);
        }
        self.draw(seating, rng);
    }

    pub fn act(
        id: SeatId,
        action: Move,
        seating: &mut Seating,
        rng: &mut dyn Rng,
    ) -> Result<(), RoomError> {
        match action {
            Move::Answer(answer) if seating.seats[id].question().is_some() => {
                let mistake = seating.change(id, |seat| {
                    seat.choice = Some(answer);
                    seat.play.as_mut()?.answer(answer)
                });
                if let Some(odds) = mistake {
                    seating.tell(id, Note::Coach(odds.clone().into(), answer));
                }
            }
            Move::Leave | Move::HangUp | Move::Abort => play_out_alone(id, action, seating, rng),
            _ => return Err(RoomError::NoQuestion),
        }
        Ok(())
    }

    /// Nobody can change their answer any more, so everybody may know them.
    pub fn close_question(&mut self, seating: &mut Seating) {
        let Some(question) = self.question.take() else { return };
        let [mut yes, mut no, mut missed]: [NameList; 3] = Default::default();
        for seat in &mut seating.seats {
            match seat.choice.take() {
                Some(Answer::Yes) => yes.add(&seat.seated),
                Some(_) => no.add(&seat.seated),
                None if std::mem::take(&mut seat.timed_out) => missed.add(&seat.seated),
                None => {}
            }
        }
        let answers = Answers { question, yes: yes.count, no: no.count, missed: missed.count };
        self.answers[0].push(answers);
        seating.announce(News::Chose { question, yes, no, missed });
    }

    /// Draws until a seat is asked something, or every seat is through.
    pub fn draw(&mut self, seating: &mut Seating, rng: &mut dyn Rng) {
        while self.question.is_none()
            && let Some(die) = next_die(seating)
        {
            let (face, mut shown, mut onlookers) = (die.roll(rng), None, Vec::new());
            for id in 0..seating.seats.len() {
                match seating.seats[id].play.filter(|it| it.round.step() == Step::Draw(die)) {
                    Some(play) => shown = self.draw_for(id, play, face, seating).or(shown),
                    None => onlookers.push(Audience::Seat(id)),
                }
            }
            if let Some(event) = shown {
                let news = Note::from(News::Drew(event));
                for audience in onlookers.into_iter().chain([Audience::Host]) {
                    seating.outputs.push_back(Output::Tell(audience, news.clone()));
                }
                self.draws[0].push(event);
            }
        }
    }

    pub fn finish(&mut self) {
        self.draws[1] = std::mem::take(&mut self.draws[0]);
        self.answers[1] = std::mem::take(&mut self.answers[0]);
    }

    /// Returns the first thing that the seat saw.
    fn draw_for(
        &mut self,
        id: SeatId,
        mut play: ScoredRound,
        face: u8,
        seating: &mut Seating,
    ) -> Option<Event> {
        let mut shown = None;
        play.round = play.round.draw(face, &mut |event| {
            shown.get_or_insert(event);
            seating.tell(id, Note::Event(event));
        });
        seating.seats[id].play = Some(play);
        match play.round.step() {
            Step::Draw(_) => {}
            Step::Ask(question) => {
                self.question = Some(question);
                seating.tell(id, Note::Ask(question));
            }
            Step::Done(outcome) => {
                let round = seating.round();
                seating.seats[id].finish(round, play, outcome);
                seating.standings_changed();
                settle(id, play, outcome, seating);
            }
        }
        shown
    }
}

/// The house's number comes last: those who have stuck must not learn it while others roll on.
fn next_die(seating: &Seating) -> Option<Die> {
    let wanted = seating.seats.iter().filter_map(|seat| match seat.step()? {
        Step::Draw(die) => Some(die),
        _ => None,
    });
    wanted.min_by_key(|die| die.is_house)
}

/// A seat that leaves finishes its round on draws of its own, which tell nothing of the table's.
fn play_out_alone(id: SeatId, how: Move, seating: &mut Seating, rng: &mut dyn Rng) {
    let mut open = seating.change(id, |seat| {
        seat.choice = None;
        let is_excused = how == Move::HangUp && seat.may_be_excused();
        seat.play.take().map(|play| play.abandon(is_excused))
    });
    while let Some(play) = open {
        open = match play.round.step() {
            Step::Ask(_) => play.leave(),
            Step::Draw(die) => {
                let mut tell = |event| seating.tell(id, Note::Event(event));
                Some(ScoredRound { round: play.round.draw(die.roll(rng), &mut tell), ..play })
            }
            Step::Done(outcome) => return settle(id, play, outcome, seating),
        }
    }
}

fn settle(id: SeatId, play: ScoredRound, outcome: Outcome, seating: &mut Seating) {
    let SeatedPlayer { player, kind, .. } = seating.seats[id].seated;
    let played = Played { player, kind, game: play.round.game(), record: play.record(outcome) };
    seating.outputs.push_back(Output::Store(id, played));
    seating.tell(id, Note::Result(play.round, outcome));
}
