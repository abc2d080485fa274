//! One seat that holds a table up in many ways, and its removal, in virtual time.

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::StdRng;

use super::seat::Presence;
use super::tests::{assert_counts_are_right, context, seated_players};
use crate::engine::{Answer, GameId, HouseBot};
use crate::play::TableCode;
use crate::play::room::*;
use crate::player::{Kind, Name};

const GAMES: [GameId; 3] = [GameId::Liar, GameId::TwentyOne, GameId::Between];
const ROUNDS: u32 = 100;
const CLOCK: Duration = Duration::from_secs(20);
const STEP: Duration = Duration::from_millis(500);
/// The seat that may stall. The others are prompt bots.
const STALLER: SeatId = 2;

struct Rig {
    table: Table,
    players: Vec<SeatedPlayer>,
    now: Instant,
    rng: StdRng,
    /// How many more rounds the staller asks for, and how many it plays.
    asks: u32,
    plays: u32,
    told: Vec<Note>,
}

impl Rig {
    fn new(game: GameId, kind: Kind) -> Self {
        let (now, mut players) = (Instant::now(), seated_players(3));
        for (id, it) in players.iter_mut().enumerate() {
            it.kind = if id == STALLER { kind } else { Kind::Bot };
            it.auto_ready = it.kind == Kind::Human;
        }
        let mut table =
            Table::new(TableCode::nth(0), Terms { game, rounds: ROUNDS, clock: CLOCK }, now);
        let mut rng = StdRng::seed_from_u64(1);
        for seated in players.clone() {
            table.join(seated, &mut context(now, &mut rng)).unwrap();
        }
        table.start(&mut context(now, &mut rng)).unwrap();
        Self { table, players, now, rng, asks: 0, plays: 0, told: Vec::new() }
    }

    fn act(&mut self, id: SeatId, action: Move) {
        let _ = self.table.act(id, action, &mut context(self.now, &mut self.rng));
    }

    fn rejoin(&mut self) -> Result<SeatId, RoomError> {
        self.act(STALLER, Move::HangUp);
        self.table.join(self.players[STALLER].clone(), &mut context(self.now, &mut self.rng))
    }

    fn remove(&mut self, name: &str) -> Result<(), RoomError> {
        self.table.remove(&Name::stored(name), &mut context(self.now, &mut self.rng))
    }

    /// Makes every move that comes at once, up to the end of the round in play. Says if there was any.
    fn play(&mut self) -> bool {
        let mut has_moved = false;
        while let Some(output) = self.table.outputs().pop_front() {
            let Output::Tell(Audience::Seat(id), note) = output else { continue };
            if id == STALLER {
                self.plays = self.plays.saturating_sub(note.is_result().into());
                self.told.push(note.clone());
            }
            let action = match note {
                _ if id == STALLER && self.plays == 0 => continue,
                Note::Ask(_) => Move::Answer(Answer::No),
                Note::Match(MatchNote::Turn(view)) => {
                    Move::Act(view.house_move(HouseBot::Rookie, &mut self.rng))
                }
                _ => continue,
            };
            self.act(id, action);
        }
        for id in (0..3).rev() {
            let seat = &self.table.seating.seats[id];
            let is_idle = seat.presence != Presence::Ready && !seat.holds_up_the_round();
            if is_idle && (id != STALLER || self.asks > 0) {
                self.asks -= u32::from(id == STALLER);
                self.act(id, Move::Ready);
                has_moved = true;
            }
        }
        assert_counts_are_right(&self.table.seating);
        has_moved
    }

    /// Plays on until the staller is in a round.
    fn deal_in(&mut self) {
        while !self.table.seating.seats[STALLER].holds_up_the_round() {
            assert_ne!(self.table.phase(), Phase::Over);
            self.asks = 1;
            self.play();
        }
    }

    /// Plays to the end, and gives the time that it took. The staller connects anew `every` so many
    /// steps. A round takes one step of those, though none of the table's time.
    fn run(&mut self, every: u32, (asks, plays): (u32, u32)) -> Duration {
        let start = self.now;
        (self.asks, self.plays) = (asks, plays);
        for step in 1.. {
            if self.table.phase() == Phase::Over {
                break;
            }
            assert!(step < 10_000, "it never ends");
            if step % every == 0 && self.rejoin().is_ok() {
                (self.asks, self.plays) = (asks, plays);
            }
            if !self.play() {
                self.now += STEP;
                self.table.tick(&mut context(self.now, &mut self.rng));
            }
        }
        self.now - start
    }
}

#[test]
fn a_bot_that_stalls_and_reconnects_costs_seconds_and_its_row_shows_them() {
    for game in GAMES {
        // It never asks, never answers, or stops after one round. It hangs up, or first times out.
        for (habit, every, most) in [
            ((0, 0), 6, 3),
            ((1, 0), 6, 12),
            ((1, 1), 6, 12),
            ((0, 0), 70, 30),
            ((1, 0), 70, 55),
            ((1, 1), 70, 55),
        ] {
            let mut rig = Rig::new(game, Kind::Bot);
            let cost = rig.run(every, habit);
            let (case, delays) =
                (format!("{game} {habit:?} {every}"), rig.table.view(rig.now).delays);
            assert!(cost.as_secs() <= most, "{case}: {cost:?}");
            assert!(delays[STALLER].waited == cost && delays[STALLER].forfeits > 0, "{case}");
            assert!(delays[..STALLER].iter().all(|it| it.waited.is_zero() && it.forfeits == 0));
            let row =
                rig.table.standings().row_of(&rig.players[STALLER].name, Kind::Bot, <_>::default());
            assert!(row.unwrap().conduct.is_none_or(|it| it.ms_per_move > 0.0 && it.forfeits > 0));
        }
    }
}

#[test]
fn a_person_who_stalls_and_reconnects_is_waited_for_six_times_at_most() {
    for game in GAMES {
        for every in [6, 50] {
            let mut rig = Rig::new(game, Kind::Human);
            let cost = rig.run(every, (0, 0));
            assert!(cost <= 6 * every * STEP, "{game} {every}: {cost:?}");
        }
    }
}

#[test]
fn a_mended_bot_is_forgiven_and_one_that_connects_for_each_round_needs_no_mend() {
    for game in GAMES {
        let mut rig = Rig::new(game, Kind::Bot);
        for _ in 0..2 {
            rig.deal_in();
            rig.rejoin().unwrap();
            rig.table
                .seating
                .outputs
                .retain(|it| !matches!(it, Output::Tell(Audience::Seat(STALLER), _)));
        }
        assert!(rig.table.seating.seats[STALLER].lateness.is_backed_off());
        assert!(rig.run(u32::MAX, (ROUNDS, ROUNDS)).is_zero());
        assert!(!rig.table.seating.seats[STALLER].lateness.has_lapsed());

        let mut rig = Rig::new(game, Kind::Bot);
        while rig.table.phase() != Phase::Over {
            (rig.asks, rig.plays) = (1, 1);
            while rig.plays > 0 && rig.table.phase() != Phase::Over {
                rig.play();
            }
            let _ = rig.rejoin();
        }
        assert_eq!(rig.table.view(rig.now).delays[STALLER].forfeits, 0);
    }
}

#[test]
fn a_removed_name_is_told_and_cannot_come_back() {
    let is_removal =
        |note: &Note| matches!(note, Note::News(it) if matches!(**it, News::Removed(_)));
    for (game, kind) in GAMES.into_iter().flat_map(|game| Kind::ALL.map(|kind| (game, kind))) {
        for is_in_round in [false, true] {
            let mut rig = Rig::new(game, kind);
            rig.act(STALLER, Move::Ready);
            if is_in_round {
                rig.deal_in();
            }
            rig.asks = 0;
            assert_eq!(
                [rig.remove("nobody"), rig.remove("P2")],
                [Err(RoomError::NoSuchSeat), Ok(())]
            );
            if is_in_round && kind == Kind::Bot {
                rig.act(STALLER, Move::Ready);
            }
            rig.play();
            assert_eq!(rig.told.iter().any(Note::is_result), is_in_round);
            assert_eq!(rig.told.iter().filter(|it| is_removal(it) && it.ends_reply()).count(), 1);
            assert_eq!((rig.rejoin(), rig.table.listing().seats), (Err(RoomError::Removed), 2));
            assert!(rig.run(6, (0, 0)).is_zero());
            assert_eq!(rig.remove("p0"), Err(RoomError::Over));
        }
    }
}
