//! Random orders of answers, time-outs, leaving and rejoining.

use std::time::{Duration, Instant};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::Table;
use super::seat::Presence;
use super::seating::Seating;
use crate::engine::{Answer, GameId};
use crate::limits::TABLE_SEATS;
use crate::play::TableCode;
use crate::play::replay::MatchId;
use crate::play::room::*;
use crate::player::{Kind, Name, Players};

const CLOCK: Duration = Duration::from_secs(20);

/// What one client knows, from its mail alone.
#[derive(Default)]
struct Client {
    seat: Option<SeatId>,
    queue: NoteQueue,
    /// A bot's request is unanswered.
    waiting: bool,
    /// When it was shown a question that it has not answered.
    asked_at: Option<Instant>,
    /// It has been woken, but is slow to fetch its mail.
    woken: bool,
    results: usize,
    settled: usize,
}

impl Client {
    fn may_decide(&self, now: Instant) -> bool {
        self.asked_at.is_some_and(|at| now < at + CLOCK)
    }

    fn read(&mut self, mail: &[Note], is_bot: bool, now: Instant) {
        if is_bot && !mail.is_empty() {
            assert!(std::mem::take(&mut self.waiting), "a reply with no request");
            assert_eq!(mail.iter().position(Note::ends_reply), Some(mail.len() - 1), "{mail:?}");
        }
        for note in mail {
            match note {
                Note::Ask(_) => self.asked_at = Some(now),
                Note::Timeout => self.asked_at = None,
                Note::Result(..) => self.results += 1,
                _ => {}
            }
        }
    }
}

pub fn context(now: Instant, rng: &mut StdRng) -> Context<'_> {
    Context { now, rng, new_id: MatchId::fresh, storage_is_up: true }
}

pub fn seated_players(count: usize) -> Vec<SeatedPlayer> {
    let mut players = Players::default();
    let seated = |number: usize| {
        let name = Name::parse(&format!("p{number}")).unwrap();
        SeatedPlayer {
            rating: None,
            player: players.insert(name.clone()),
            name,
            kind: Kind::ALL[number % 2],
            auto_ready: number.is_multiple_of(3),
        }
    };
    (0..count).map(seated).collect()
}

pub fn assert_counts_are_right(seating: &Seating) {
    let seats = || seating.seats.iter();
    assert_eq!(seating.awaited, seats().filter(|seat| seating.awaits(seat)).count());
    assert_eq!(seating.present, seats().filter(|seat| seat.presence != Presence::Gone).count());
}

/// All that anybody but `actor` can learn.
fn visible(table: &Table, actor: SeatId, now: Instant) -> String {
    let is_for_others = |output: &&Output| matches!(output, Output::Tell(audience, _) if *audience != Audience::Seat(actor));
    let told: Vec<_> = table.seating.outputs.iter().filter(is_for_others).collect();
    format!("{told:?} {:?} {:?} {:?}", table.view(now), table.listing(), table.waiting(now))
}

/// Plays one table to its end. Returns how often secrecy was put to the test.
fn play_at_random(seed: u64) -> usize {
    let (mut rng, mut dice) = (StdRng::seed_from_u64(seed), StdRng::seed_from_u64(!seed));
    let game = [GameId::TwentyOne, GameId::Between][seed as usize % 2];
    let (seated_players, mut now) = (seated_players(rng.random_range(1..7)), Instant::now());
    let mut table = Table::new(TableCode::nth(seed), Terms { game, rounds: 6, clock: CLOCK }, now);
    let mut clients: Vec<Client> = seated_players.iter().map(|_| Client::default()).collect();
    let (mut secrets_kept, mut dealt, mut house_has_drawn) = (0, 0, false);

    while table.phase() != Phase::Over || clients.iter().any(|client| client.seat.is_some()) {
        let (at, roll) = (rng.random_range(0..clients.len()), rng.random_range(0..100));
        let others_decide =
            (0..clients.len()).any(|other| other != at && clients[other].may_decide(now));
        let (client, is_bot) = (&mut clients[at], !seated_players[at].auto_ready);
        let mut has_left = false;
        let call = &mut context(now, &mut dice);
        match (client.seat, roll) {
            (_, 0..4) => {
                now += Duration::from_secs(rng.random_range(1..30));
                table.tick(&mut context(now, &mut dice));
                assert!(
                    table.deadline.is_none_or(|deadline| deadline > now),
                    "stalled past the clock"
                );
            }
            (_, 4..8) => drop(table.start(call)),
            (None, _) => {
                client.queue =
                    NoteQueue::new(if is_bot { Delivery::AsReply } else { Delivery::AtOnce });
                client.seat = table.join(seated_players[at].clone(), call).ok();
            }
            (Some(_), 12..) if client.waiting || client.woken => {}
            (Some(seat), _) => {
                let (action, other_action) = match roll {
                    8..12 => (Move::Leave, Move::Leave),
                    12..40 if is_bot && client.asked_at.is_some() => (Move::Resume, Move::Resume),
                    12..40 => (Move::Ready, Move::Ready),
                    40..75 => (Move::Answer(Answer::Yes), Move::Answer(Answer::No)),
                    _ => (Move::Answer(Answer::No), Move::Answer(Answer::Yes)),
                };
                // In a twin world the answer is the opposite, and every draw from now on differs.
                let mut twin = table.clone();
                let _ = twin.act(seat, other_action, &mut context(now, &mut rng));
                let is_late =
                    is_bot && client.asked_at.is_some() && matches!(action, Move::Answer(_));
                if table.act(seat, action, call).is_ok() || is_late {
                    (client.waiting, client.asked_at) = (is_bot, None);
                }
                if others_decide {
                    assert_eq!(
                        visible(&table, seat, now),
                        visible(&twin, seat, now),
                        "seed {seed}"
                    );
                    let drew = |output: &Output| matches!(output, Output::Tell(_, Note::Event(_)));
                    assert!(
                        action == Move::Leave || !table.seating.outputs.iter().any(drew),
                        "seed {seed}"
                    );
                    secrets_kept += 1;
                }
                has_left = action == Move::Leave;
            }
        }

        while let Some(output) = table.outputs().pop_front() {
            let (audience, note) = match output {
                Output::Tell(audience, note) => (audience, note),
                Output::Store(seat, _) => {
                    clients.iter_mut().find(|it| it.seat == Some(seat)).unwrap().settled += 1;
                    continue;
                }
                Output::Save | Output::Ended | Output::StoreMatch(_) => continue,
            };
            if let (Audience::Host | Audience::Everyone, Note::News(news)) = (audience, &note) {
                assert!(!house_has_drawn || matches!(**news, News::Standings(_) | News::Over(_)));
                house_has_drawn = matches!(**news, News::Drew(event) if event.dice.is_empty());
                dealt += if let News::Round { players, .. } = **news { players } else { 0 };
            }
            for client in &mut clients {
                if client
                    .seat
                    .is_some_and(|it| [Audience::Seat(it), Audience::Everyone].contains(&audience))
                {
                    client.woken |= client.queue.push(note.clone());
                }
            }
        }
        let question_began = table.deadline.map_or(now, |deadline| deadline - CLOCK);
        for (number, client) in clients.iter_mut().enumerate() {
            let leaves = number == at && has_left;
            let is_due = client.waiting || seated_players[number].auto_ready;
            client.woken |= number == at && client.seat.is_some();
            if !leaves && (!client.woken || seed >= 60 && rng.random_bool(0.7)) {
                assert!(
                    client.woken || !is_due || client.queue.clone().take().is_empty(),
                    "not woken"
                );
                continue;
            }
            client.woken = false;
            let mail = if is_due { client.queue.take() } else { Vec::new() };
            client.read(&mail, !seated_players[number].auto_ready, question_began);
            if leaves {
                (client.seat, client.waiting, client.asked_at) = (None, false, None);
            }
            assert!(
                !(client.waiting && table.phase() == Phase::Over),
                "a request is never answered"
            );
        }
        assert_counts_are_right(&table.seating);
    }
    assert_eq!(clients.iter().map(|client| client.settled).sum::<usize>(), dealt, "seed {seed}");
    assert!(clients.iter().all(|client| client.results == client.settled), "seed {seed}");
    secrets_kept
}

#[test]
fn nothing_leaks_every_request_is_answered_once_and_every_round_is_settled_once() {
    assert!((0..120).map(play_at_random).sum::<usize>() > 1000);
}

#[test]
fn a_table_has_a_thousand_seats_and_announces_them_in_few_lines() {
    let terms = Terms { game: GameId::Between, rounds: 1, clock: CLOCK };
    let rng = &mut StdRng::seed_from_u64(0);
    let call = &mut context(Instant::now(), rng);
    let mut table = Table::new(TableCode::nth(0), terms, call.now);
    let joined: Vec<_> =
        seated_players(TABLE_SEATS + 1).into_iter().map(|it| table.join(it, call)).collect();
    assert_eq!(joined[TABLE_SEATS - 1..], [Ok(TABLE_SEATS - 1), Err(RoomError::Full)]);
    table.start(call).unwrap();
    assert_eq!(table.seating.outputs.iter().filter(|it| matches!(it, Output::Tell(..))).count(), 2);
}
