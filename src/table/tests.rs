//! Random orders of answers, time-outs, leaving and rejoining.

use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::*;
use crate::game::Event;
use crate::leaderboard::{Kind, Leaderboard};
use crate::name::Name;

const CLOCK: Duration = Duration::from_secs(20);

/// What one client knows, from its mail alone.
#[derive(Default)]
struct Client {
    seat: Option<SeatId>,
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
            assert_eq!(mail.iter().position(Note::is_final), Some(mail.len() - 1), "{mail:?}");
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

fn occupants(count: usize) -> Vec<Occupant> {
    let mut board = Leaderboard::default();
    let occupant = |number: usize| {
        let name = Name::parse(&format!("p{number}")).unwrap();
        Occupant {
            player: board.insert(name.clone()),
            name,
            kind: Kind::Bot,
            bot_voice: !number.is_multiple_of(3),
        }
    };
    (0..count).map(occupant).collect()
}

/// All that anybody but `actor` can learn.
fn visible(table: &Table, actor: SeatId, now: Instant) -> String {
    let mut table = table.clone();
    let others = (0..table.seats.len()).filter(|id| *id != actor);
    let mail: Vec<_> = others.map(|id| table.take_mail(id)).collect();
    format!(
        "{mail:?} {:?} {:?} {:?} {:?}",
        table.news_since(&mut 0),
        table.view(now),
        table.listing(),
        table.waiting(now)
    )
}

/// Plays one table to its end. Returns how often secrecy was put to the test.
fn play_at_random(seed: u64) -> usize {
    let (mut rng, mut dice) = (StdRng::seed_from_u64(seed), StdRng::seed_from_u64(!seed));
    let game = [GameId::TwentyOne, GameId::Between][seed as usize % 2];
    let (occupants, mut now) = (occupants(rng.random_range(1..7)), Instant::now());
    let mut table = Table::new(TableCode::nth(seed), Terms { game, rounds: 6, clock: CLOCK }, now);
    let mut clients: Vec<Client> = occupants.iter().map(|_| Client::default()).collect();
    let (mut secrets_kept, mut dealt, mut cursor) = (0, 0, 0);

    while table.phase != Phase::Over || clients.iter().any(|client| client.seat.is_some()) {
        let (at, roll) = (rng.random_range(0..clients.len()), rng.random_range(0..100));
        let others_decide =
            (0..clients.len()).any(|other| other != at && clients[other].may_decide(now));
        let (client, is_bot) = (&mut clients[at], occupants[at].bot_voice);
        let moment = &mut Moment { now, rng: &mut dice };
        match (client.seat, roll) {
            (_, 0..4) => {
                now += Duration::from_secs(rng.random_range(1..30));
                table.tick(&mut Moment { now, rng: &mut dice });
                assert!(
                    table.deadline.is_none_or(|deadline| deadline > now),
                    "stalled past the clock"
                );
            }
            (_, 4..8) => drop(table.start(moment)),
            (None, _) => client.seat = table.join(occupants[at].clone(), moment).ok(),
            (Some(_), 12..) if client.waiting || client.woken => {}
            (Some(seat), _) => {
                let (action, other_action) = match roll {
                    8..12 => (Move::Leave, Move::Leave),
                    12..40 => (Move::Ready, Move::Ready),
                    40..75 => (Move::Answer(Answer::Yes), Move::Answer(Answer::No)),
                    _ => (Move::Answer(Answer::No), Move::Answer(Answer::Yes)),
                };
                // In a twin world the answer is the opposite, and every draw from now on differs.
                let mut twin = table.clone();
                let _ = twin.act(seat, other_action, &mut Moment { now, rng: &mut rng });
                if table.act(seat, action, moment).is_ok() {
                    (client.waiting, client.asked_at) = (is_bot, None);
                }
                if others_decide {
                    assert_eq!(
                        visible(&table, seat, now),
                        visible(&twin, seat, now),
                        "seed {seed}"
                    );
                    let drew = |note: &Note| matches!(note, Note::Event(_));
                    let held = table.seats[seat].presence == Presence::Gone
                        || table.seats[seat].play.is_none();
                    assert!(held || !table.clone().take_mail(seat).iter().any(drew), "seed {seed}");
                    secrets_kept += 1;
                }
                if action == Move::Leave {
                    client.read(&table.take_mail(seat), is_bot, now);
                    (client.seat, client.waiting, client.asked_at) = (None, false, None);
                }
            }
        }

        let id_of =
            |seat: SeatId| occupants.iter().position(|it| it.player == table.occupant(seat).player);
        table.settled.iter().for_each(|(seat, _)| clients[id_of(*seat).unwrap()].settled += 1);
        table.settled.clear();
        let addressed = std::mem::take(&mut table.addressed);
        let question_began = table.deadline.map_or(now, |deadline| deadline - CLOCK);
        for (number, client) in clients.iter_mut().enumerate() {
            let Some(seat) = client.seat else { continue };
            client.woken |= number == at || addressed.contains(&seat);
            assert!(client.woken || !table.seats[seat].has_mail(), "not woken");
            if seed >= 60 && rng.random_bool(0.7) {
                continue;
            }
            client.woken = false;
            client.read(&table.take_mail(seat), occupants[number].bot_voice, question_began);
            assert!(!(client.waiting && table.phase == Phase::Over), "a request is never answered");
        }
        for note in table.news_since(&mut cursor) {
            let Note::News(news) = note else { unreachable!() };
            match *news {
                News::Round { players, .. } => dealt += players,
                News::Drew(Event::House(_)) => assert!(house_came_last(&table)),
                _ => {}
            }
        }
        assert_eq!(table.awaited, table.seats.iter().filter(|seat| table.awaits(seat)).count());
    }
    assert_eq!(clients.iter().map(|client| client.settled).sum::<usize>(), dealt, "seed {seed}");
    assert!(clients.iter().all(|client| client.results == client.settled), "seed {seed}");
    secrets_kept
}

/// Whether every house number in the news was the last thing in its round.
fn house_came_last(table: &Table) -> bool {
    table.news_since(&mut 0).windows(2).all(|pair| match pair {
        [Note::News(first), Note::News(next)] if matches!(**first, News::Drew(Event::House(_))) => {
            matches!(**next, News::Standings(_) | News::Over(_))
        }
        _ => true,
    })
}

#[test]
fn nothing_leaks_every_request_is_answered_once_and_every_round_is_settled_once() {
    assert!((0..120).map(play_at_random).sum::<usize>() > 1000);
}

#[test]
fn a_table_has_a_thousand_seats_and_announces_them_in_few_lines() {
    let terms = Terms { game: GameId::Between, rounds: 1, clock: CLOCK };
    let moment = &mut Moment { now: Instant::now(), rng: &mut StdRng::seed_from_u64(0) };
    let mut table = Table::new(TableCode::nth(0), terms, moment.now);
    let joined: Vec<_> =
        occupants(TABLE_SEATS + 1).into_iter().map(|it| table.join(it, moment)).collect();
    assert_eq!(joined[TABLE_SEATS - 1..], [Ok(TABLE_SEATS - 1), Err(RoomError::Full)]);
    table.start(moment).unwrap();
    assert_eq!(table.news_end(), 2);
}
