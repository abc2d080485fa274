//! Real rooms, and the way from them to the clients' queues.

use std::time::Instant;

use dicehall::internals::play::TableCode;
use dicehall::internals::play::replay::MatchId;
use dicehall::internals::play::room::{
    Audience, Context, Delivery, Listing, Match, Move, Note, Notes, Output, Phase, Room, RoomError,
    SeatedPlayer, Table, Terms,
};

use super::World;

pub enum OpenRoom {
    Table(Box<Table>),
    Match(Box<Match>),
}

impl OpenRoom {
    pub fn alarm(&self) -> Option<Instant> {
        match self {
            Self::Table(table) => table.poll_timeout(),
            Self::Match(duel) => duel.poll_timeout(),
        }
    }

    fn as_room(&mut self) -> &mut dyn Room {
        match self {
            Self::Table(table) => &mut **table,
            Self::Match(duel) => &mut **duel,
        }
    }

    fn is_in(&self, phase: Phase) -> bool {
        matches!(self, Self::Table(table) if table.phase() == phase)
    }
}

impl World {
    pub(super) fn host(&mut self, id: usize, terms: Terms) -> Result<Listing, RoomError> {
        let code = |room| TableCode::nth(room as u64);
        if let Some(room) = self.clients[id].hosted.filter(|it| !self.rooms[*it].is_in(Phase::Over))
        {
            return Err(RoomError::AlreadyHosting(code(room)));
        }
        let table = Table::new(code(self.rooms.len()), terms, self.now);
        let listing = table.listing();
        self.clients[id].hosted = Some(self.rooms.len());
        self.rooms.push(OpenRoom::Table(table.into()));
        Ok(listing)
    }

    /// Ends a table that has not started.
    pub(super) fn stop_hosting(&mut self, id: usize) {
        let rooms = &self.rooms;
        if let Some(room) = self.clients[id].hosted.take_if(|it| rooms[*it].is_in(Phase::Waiting)) {
            self.change_table(room, |table, _| table.abort());
        }
    }

    /// Any code means the newest table, so that none has to be guessed.
    pub(super) fn join(&mut self, id: usize) -> Result<Listing, RoomError> {
        let (player, name) = self.clients[id].account().ok_or(RoomError::NeedsName)?;
        let profile = self.clients[id].profile();
        let newest =
            self.rooms.iter_mut().enumerate().rfind(|it| matches!(it.1, OpenRoom::Table(_)));
        let Some((room, OpenRoom::Table(table))) = newest else {
            return Err(RoomError::NoSuchTable);
        };
        let auto_ready = profile.delivery() == Delivery::AtOnce;
        let seated = SeatedPlayer { player, name, kind: profile.kind(), auto_ready, rating: None };
        let seat = table.join(
            seated,
            &mut Context {
                now: self.now,
                rng: &mut self.rng,
                new_id: MatchId::fresh,
                storage_is_up: true,
            },
        )?;
        self.clients[id].seat = Some((room, seat));
        self.clients[id].seat_notes.restart(profile.delivery());
        Ok(self.change_table(room, |table, _| table.listing()))
    }

    pub(super) fn act(&mut self, id: usize, action: Move) -> Result<(), RoomError> {
        let client = &self.clients[id];
        let Some((room, seat)) = client.seat else {
            self.play_house(id);
            return Ok(());
        };
        if client.profile().delivery() == Delivery::AsReply
            && client.hosted == Some(room)
            && self.rooms[room].is_in(Phase::Waiting)
        {
            return Err(RoomError::NotStarted);
        }
        self.change(room, |room, context| room.as_room().act(seat, action, context))
    }

    /// Returns the seat's last notes.
    pub(super) fn leave_seat(&mut self, id: usize, how: Move) -> Notes {
        self.stop_waiting(id);
        if let Some((room, seat)) = self.clients[id].seat {
            let _ = self.change(room, |room, context| room.as_room().act(seat, how, context));
        }
        self.clients[id].seat = None;
        std::mem::take(&mut self.clients[id].seat_notes).take(true)
    }

    pub(super) fn tick_rooms(&mut self) {
        for room in 0..self.rooms.len() {
            if self.rooms[room].alarm().is_some_and(|at| at <= self.now) {
                self.change(room, |room, context| room.as_room().tick(context));
            }
        }
    }

    pub(super) fn change_table<T>(
        &mut self,
        room: usize,
        change: impl FnOnce(&mut Table, &mut Context<'_>) -> T,
    ) -> T {
        self.change(room, |room, context| match room {
            OpenRoom::Table(table) => change(table, context),
            OpenRoom::Match(_) => unreachable!("only a table is hosted or joined"),
        })
    }

    /// Passes on what a room has to tell.
    pub(super) fn dispatch(&mut self, room: usize) {
        while let Some(output) = self.rooms[room].as_room().outputs().pop_front() {
            if let Output::Tell(audience, note) = output {
                self.tell(room, audience, &note);
            }
        }
    }

    fn change<T>(
        &mut self,
        room: usize,
        change: impl FnOnce(&mut OpenRoom, &mut Context<'_>) -> T,
    ) -> T {
        let value = change(
            &mut self.rooms[room],
            &mut Context {
                now: self.now,
                rng: &mut self.rng,
                new_id: MatchId::fresh,
                storage_is_up: true,
            },
        );
        self.dispatch(room);
        value
    }

    fn tell(&mut self, room: usize, audience: Audience, note: &Note) {
        for client in &mut self.clients {
            let seat = client.seat.filter(|it| it.0 == room).map(|it| Audience::Seat(it.1));
            let queue = match (audience, seat) {
                (Audience::Everyone, Some(_)) => &mut client.seat_notes,
                _ if seat == Some(audience) => &mut client.seat_notes,
                (Audience::Everyone | Audience::Host, None) if client.hosted == Some(room) => {
                    &mut client.lobby_notes
                }
                _ => continue,
            };
            queue.push(note.clone());
        }
    }
}
