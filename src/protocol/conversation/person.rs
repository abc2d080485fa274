//! What only people need, such as a pause at a climax, challenges, the seal and a running score.

use super::effect::{Call, Effect};
use super::room::{RoomKind, RoomState};
use super::{Context, Conversation, Handled, State};
use crate::engine::{GameId, Hex, Mode};
use crate::limits::LONG_TABLE_ROUNDS;
use crate::play::leaderboard::{League, Query};
use crate::play::pairing::Challenge;
use crate::play::room::{MatchNote, News, Note};
use crate::player::{Kind, Name};
use crate::protocol::command::{House, Opponent, Play};
use crate::protocol::{Again, Homecoming, Message, Voice};

/// Wins and losses against one name, by the kind of its record.
pub type Rivalry = [[u32; 2]; Kind::ALL.len()];

#[derive(Debug, Default)]
pub struct Person {
    /// The notes that follow a climax, until the person goes on.
    pub held: Option<Vec<Note>>,
    /// A terminal has been told of these challenges.
    challenges: Vec<Challenge>,
    /// The duel whose rules they were last shown.
    pub explained: Option<GameId>,
    /// The last match had this seal, and once it ended this seed.
    pub sealed: Option<(Hex, Option<Hex>)>,
    /// This was the score before the match in play, if that is against a friend.
    pub rivalry: Option<Rivalry>,
    /// These are the wins on this connection, which is all the record that a guest has.
    pub wins: [u8; GameId::ALL.len()],
    pub hosts_a_long_table: bool,
    pub was_offered_color: bool,
    /// This is said with the welcome that follows.
    pub homecoming: Option<Box<Homecoming>>,
}

impl Conversation {
    /// Gives the notes to show now, and says whether the rest wait for the person. Nothing waits at a
    /// table, where others would too, nor once the match is over or its clock presses.
    pub(super) fn hold_after_climax(&mut self, notes: Vec<Note>) -> (Vec<Note>, bool) {
        let is_in_match =
            matches!(self.state, State::Seated(RoomState { kind: RoomKind::Match { .. }, .. }));
        if !self.is_text() || !is_in_match {
            return (notes, false);
        }
        let held = &mut self.person.held;
        let was_holding = held.is_some();
        let mut notes = [held.take().unwrap_or_default(), notes].concat();
        let is_urgent =
            |it: &Note| it.ends_a_match() || matches!(it, Note::Match(MatchNote::TimeWarning(_)));
        if notes.iter().any(is_urgent) {
            return (notes, false);
        }
        if was_holding {
            *held = Some(notes);
            return (Vec::new(), false);
        }
        for at in 0..notes.len() {
            if let Note::Match(MatchNote::Events(side, events)) = &mut notes[at]
                && let Some(climax) = events.iter().position(|it| it.is_a_climax())
            {
                let later =
                    Note::Match(MatchNote::Events(*side, events.drain(climax + 1..).collect()));
                *held = Some([vec![later], notes.split_off(at + 1)].concat());
                return (notes, true);
            }
        }
        (notes, false)
    }

    /// Shows what was held back, and says whether there was any.
    pub(super) fn go_on(&mut self) -> bool {
        let Some(notes) = self.person.held.take() else { return false };
        for note in notes {
            self.show(note);
        }
        true
    }

    /// Call it once the note has been shown.
    pub(super) fn remember(&mut self, note: &MatchNote) {
        if self.out.profile.voice == Voice::Bot {
            return;
        }
        let introduction = self.introduction.clone();
        let person = &mut self.person;
        match *note {
            MatchNote::Begin(_) => person.sealed = None,
            MatchNote::Seal(seal) => person.sealed = Some((seal, None)),
            MatchNote::Seed(seed) => {
                person.sealed = person.sealed.map(|(seal, _)| (seal, Some(seed)))
            }
            MatchNote::Result { game, won, .. } => {
                person.wins[game as usize] = person.wins[game as usize].saturating_add(won.into());
                if let Some((rivalry, it)) = person.rivalry.take().zip(introduction)
                    && let Some(kind) = it.kind
                {
                    let mut score = rivalry[kind as usize];
                    score[usize::from(!won)] += 1;
                    self.out.say(&Message::RunningScore(it.opponent.clone(), game, score));
                }
            }
            _ => {}
        }
    }

    /// Bots pass a person within seconds, so a person who names no league is shown people.
    pub(super) fn board_meant(&self, query: Query) -> Query {
        let is_plain = query.is_plain && self.is_text();
        Query { league: if is_plain { League::Humans } else { query.league }, is_plain, ..query }
    }

    pub(super) fn what_again_brings(&self) -> Again {
        match &self.last_play {
            Some((Play::Duel(_, Some(Opponent::House(House::Bot(_)))), _)) => Again::Rematch,
            Some((Play::Duel(_, Some(Opponent::Named(_))), _)) => Again::Challenge,
            _ => Again::AnotherMatch,
        }
    }

    /// With no game, it is that of the name's own challenge, or else the last duel that was played.
    pub(super) fn challenge(
        &mut self,
        name: Name,
        game: Option<GameId>,
        context: &mut Context<'_>,
    ) -> Handled {
        let theirs = self.person.challenges.iter().rfind(|it| it.from == name).map(|it| it.game);
        let start =
            game.or(theirs).or(self.last_duel).unwrap_or(GameId::usual_duel()).first_position();
        self.ask_for_match(
            start.expect("each of those is a duel"),
            Some(Opponent::Named(name)),
            Mode::Ranked,
            context,
        )
    }

    /// A yes or a no is for the newest challenge. `None` if there is none.
    pub(super) fn answer_challenge(
        &mut self,
        accepts: bool,
        context: &mut Context<'_>,
    ) -> Option<Handled> {
        let Challenge { id, from, game } = self.person.challenges.pop()?;
        Some(if accepts {
            self.challenge(from, Some(game), context)
        } else {
            Ok(Some(Effect::Call(Call::Decline(id))))
        })
    }

    /// Tells a terminal which challenges have begun since it was last told.
    pub(super) fn show_challenges(&mut self, standing: Vec<Challenge>) {
        let shown = std::mem::replace(&mut self.person.challenges, standing.clone());
        let (said, is_free) = (self.out.bytes.len(), self.game().is_none());
        for new in standing.iter().filter(|it| shown.iter().all(|old| old.id != it.id)) {
            self.out.say(&Message::Challenged(new.from.clone(), new.game, is_free));
        }
        if self.out.bytes.len() > said {
            self.prompt();
        }
    }

    /// Of a long table's rounds, a host who has no seat is told only the standings at each tenth.
    pub(super) fn is_spared(&mut self, news: &News) -> bool {
        if !self.is_text() || matches!(self.state, State::Seated(_)) {
            return false;
        }
        match news {
            News::Round { of, .. } => self.person.hosts_a_long_table = *of > LONG_TABLE_ROUNDS,
            News::Standings(it) => {
                return it.terms.is_long() && it.played % (it.terms.rounds / 10) != 0;
            }
            News::Drew(_) | News::Chose { .. } => {}
            _ => return false,
        }
        self.person.hosts_a_long_table
    }
}
