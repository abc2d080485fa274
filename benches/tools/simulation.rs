//! Bots on a ladder in virtual time, for its tests and its benchmark.
//!
//! The ladder and the ratings are real, and are called as the hall calls them. A match is only a
//! length and a winner.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use dicehall::internals::engine::GameId;
use dicehall::internals::limits::{BOT_CLOCK, FREE_TIME, PAIRING_GAP};
use dicehall::internals::play::leaderboard::{RatedPlayer, Rating};
use dicehall::internals::play::pairing::{Ladder, LadderPlayer, Pairing, Ticket};
use dicehall::internals::player::{Kind, Name, PlayerRef, Players};

const GAME: GameId = GameId::Pig;
/// How many answers each side gives in a match.
const ANSWERS: RangeInclusive<u32> = 10..=18;
/// From a result to the next request, for the commit.
const TURNAROUND: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Debug)]
pub enum Speed {
    /// The time for each answer.
    Steady(Duration),
    /// Against a player, it lets its clock run out. Against the house it answers at once.
    Stalling,
}

impl Speed {
    pub const FAST: Self = Self::Steady(Duration::from_micros(100));

    pub const fn millis(each: u64) -> Self {
        Self::Steady(Duration::from_millis(each))
    }
}

/// One connection, which asks for a new match after each.
#[derive(Clone, Debug)]
pub struct Bot {
    pub player: PlayerRef,
    pub speed: Speed,
    /// Its true rating.
    pub strength: f64,
    /// The bot to which it loses on purpose.
    pub helps: Option<usize>,
    pub rating: Rating,
    pub house_matches: u32,
    /// By opponent: the time in matches with it, and in the waits for those.
    pub time_with: Vec<Duration>,
    asked_at: Instant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Ask(usize),
    Pair,
    EndWithHouse(usize, i32),
    /// With the time that each took.
    End([(usize, Duration); 2]),
}

pub struct Simulation {
    pub bots: Vec<Bot>,
    ladder: Ladder,
    players: Players,
    names: u32,
    waiting: usize,
    events: BinaryHeap<Reverse<(Instant, Event)>>,
    start: Instant,
    now: Instant,
    rng: StdRng,
}

impl Simulation {
    /// Each bot has a strength and a speed. They arrive within the first second.
    pub fn new(seed: u64, bots: impl IntoIterator<Item = (f64, Speed)>) -> Self {
        let (now, bots) = (Instant::now(), Vec::from_iter(bots));
        let mut it = Self {
            bots: Vec::new(),
            ladder: Ladder::new(GAME, Kind::Bot, now),
            players: Players::default(),
            names: 0,
            waiting: 0,
            events: BinaryHeap::new(),
            start: now,
            now,
            rng: StdRng::seed_from_u64(seed),
        };
        for (id, &(strength, speed)) in bots.iter().enumerate() {
            let player = it.fresh_name();
            it.bots.push(Bot {
                player,
                speed,
                strength,
                helps: None,
                rating: Rating::default(),
                house_matches: 0,
                time_with: vec![Duration::ZERO; bots.len()],
                asked_at: now,
            });
            let delay = Duration::from_millis(it.rng.random_range(0..1000));
            it.schedule(delay, Event::Ask(id));
        }
        it
    }

    pub fn fresh_name(&mut self) -> PlayerRef {
        self.names += 1;
        self.players.insert(Name::stored(&format!("bot{}", self.names)))
    }

    pub fn elapsed(&self) -> Duration {
        self.now - self.start
    }

    pub fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            self.next_result();
        }
    }

    /// Runs until a match ends, and gives its bots. The house is `None`.
    pub fn next_result(&mut self) -> (usize, Option<usize>) {
        loop {
            let Reverse((at, event)) = self.events.pop().expect("a bot always plays on");
            self.now = at;
            match event {
                Event::Ask(id) => self.ask(id),
                Event::Pair => self.pair(),
                Event::EndWithHouse(id, points) => {
                    let won = self.wins(self.bots[id].strength, points.into());
                    self.bots[id].house_matches += 1;
                    self.settle(id, RatedPlayer::House(points), won);
                    return (id, None);
                }
                Event::End(times) => {
                    self.end(times);
                    return (times[0].0, Some(times[1].0));
                }
            }
        }
    }

    /// The least and the most of any bot's matches that were against the house.
    pub fn house_shares(&self) -> (f64, f64) {
        let share = |it: &Bot| f64::from(it.house_matches) / f64::from(it.rating.matches);
        self.bots.iter().map(share).fold((1.0, 0.0), |(low, high), it| (it.min(low), it.max(high)))
    }

    /// The most of another bot's time that the name of this one has taken.
    pub fn time_taken_by(&self, id: usize) -> f64 {
        let is_it = |bot: &Bot| bot.player == self.bots[id].player;
        let taken = |bot: &Bot| -> Duration {
            bot.time_with.iter().zip(&self.bots).filter(|it| is_it(it.1)).map(|it| *it.0).sum()
        };
        let most = self.bots.iter().filter(|it| !is_it(it)).map(taken).max();
        most.unwrap_or_default().div_duration_f64(self.elapsed())
    }

    fn ask(&mut self, id: usize) {
        let Bot { player, rating, .. } = self.bots[id];
        self.bots[id].asked_at = self.now;
        let entry = LadderPlayer {
            ticket: id as Ticket,
            player,
            rating: rating.points(),
            strongest: dicehall::internals::engine::HouseBot::Shark,
        };
        if let Some(pairing) = self.ladder.enter(entry, false, self.now, &mut self.rng) {
            return self.begin(pairing);
        }
        self.waiting += 1;
        if self.waiting == 1 {
            self.schedule(PAIRING_GAP, Event::Pair);
        }
    }

    fn pair(&mut self) {
        for pairing in self.ladder.pair(self.now, self.now + PAIRING_GAP, &mut self.rng) {
            self.waiting -= if matches!(pairing, Pairing::Players(..)) { 2 } else { 1 };
            self.begin(pairing);
        }
        if self.waiting > 0 {
            self.schedule(PAIRING_GAP, Event::Pair);
        }
    }

    fn begin(&mut self, pairing: Pairing) {
        let mut time = |ticket: Ticket, has_clock| match self.bots[ticket as usize].speed {
            Speed::Steady(each) => each * self.rng.random_range(ANSWERS),
            Speed::Stalling if has_clock => BOT_CLOCK + FREE_TIME,
            Speed::Stalling => Duration::ZERO,
        };
        let (length, event) = match pairing {
            Pairing::House(id, bot) => {
                (time(id, false), Event::EndWithHouse(id as usize, bot.rating(GAME).unwrap()))
            }
            Pairing::Players(a, b) => {
                let times = [a, b].map(|id| (id as usize, time(id, true)));
                (times[0].1 + times[1].1, Event::End(times))
            }
        };
        self.schedule(length, event);
    }

    fn end(&mut self, times: [(usize, Duration); 2]) {
        let [a, b] = times.map(|it| it.0);
        let gives_up = |id: usize, other| {
            self.bots[id].helps == Some(other) || matches!(self.bots[id].speed, Speed::Stalling)
        };
        let first_won = gives_up(b, a)
            || !gives_up(a, b) && self.wins(self.bots[a].strength, self.bots[b].strength);
        let before = [a, b].map(|id| RatedPlayer::Player(self.bots[id].rating, Kind::Bot));
        for (id, other, opponent, won) in
            [(a, b, before[1], first_won), (b, a, before[0], !first_won)]
        {
            let bot = &mut self.bots[id];
            bot.time_with[other] += self.now - bot.asked_at;
            self.settle(id, opponent, won);
        }
        self.ladder.report(times.map(|(id, time)| (self.bots[id].player, time)), self.now);
    }

    fn settle(&mut self, id: usize, opponent: RatedPlayer, won: bool) {
        let rating = &mut self.bots[id].rating;
        rating.add(rating.after(Kind::Bot, opponent, won));
        self.schedule(TURNAROUND, Event::Ask(id));
    }

    fn wins(&mut self, own: f64, other: f64) -> bool {
        self.rng.random_bool(1.0 / (1.0 + 10_f64.powf((other - own) / 400.0)))
    }

    fn schedule(&mut self, delay: Duration, event: Event) {
        self.events.push(Reverse((self.now + delay, event)));
    }
}
