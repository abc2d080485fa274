//! The two kinds of round that a table can play. The game decides which.

use std::time::Instant;

use super::seating::Seating;
use super::shared_dice::SharedDice;
use super::tournament::Matches;
use crate::play::room::{Context, Move, RoomError, SeatId, Terms};

#[derive(Clone, Debug)]
pub enum Round {
    SharedDice(SharedDice),
    Matches(Matches),
}

impl Round {
    pub fn new(terms: Terms) -> Self {
        match terms.game.first_position() {
            Some(start) => Self::Matches(Matches::new(terms, start)),
            None => Self::SharedDice(SharedDice::new(terms.game)),
        }
    }

    pub fn deal(&mut self, players: &[SeatId], seating: &mut Seating, context: &mut Context<'_>) {
        match self {
            Self::SharedDice(dice) => dice.deal(players, seating, context.rng),
            Self::Matches(matches) => matches.deal(players, seating, context),
        }
    }

    /// Takes a seat's answer, or settles its part of the round as it leaves.
    pub fn act(
        &mut self,
        id: SeatId,
        action: Move,
        seating: &mut Seating,
        context: &mut Context<'_>,
    ) -> Result<(), RoomError> {
        match self {
            Self::SharedDice(_) => SharedDice::act(id, action, seating, context.rng),
            Self::Matches(matches) => matches.act(id, action, seating, context),
        }
    }

    /// Plays on once no seat is waited for. Matches have all ended by then.
    pub fn advance(&mut self, seating: &mut Seating, context: &mut Context<'_>) {
        if let Self::SharedDice(dice) = self {
            dice.close_question(seating);
            dice.draw(seating, context.rng);
        }
    }

    pub fn finish(&mut self, seating: &Seating) {
        match self {
            Self::SharedDice(dice) => dice.finish(),
            Self::Matches(matches) => matches.pick_leaders_match(seating),
        }
    }

    pub fn shrink(&mut self, seating: &Seating) {
        if let Self::Matches(matches) = self {
            matches.shrink(seating);
        }
    }

    /// Shared dice run on the table's clock, and each match on its own.
    pub fn uses_table_clock(&self) -> bool {
        matches!(self, Self::SharedDice(_))
    }

    pub fn alarm(&self) -> Option<Instant> {
        match self {
            Self::SharedDice(_) => None,
            Self::Matches(matches) => matches.alarm,
        }
    }

    pub fn tick(&mut self, seating: &mut Seating, context: &mut Context<'_>) {
        if let Self::Matches(matches) = self {
            matches.tick(seating, context);
        }
    }
}
