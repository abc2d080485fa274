//! The arena: every bot plays every other, each pair at its own pace. This says who meets whom, and
//! counts what came of it. The matches themselves are played in ordinary rooms.

mod entrant;
mod results;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use super::pairing::Ticket;
use super::room::SideStats;
use super::versions::statistics::Score;
use crate::engine::{Forfeit, HouseBot};
use crate::limits::ARENA_STRIKES;
pub use entrant::{Entrant, Visits};
pub use results::Placing;

/// What a time-out or a failed start adds to a bot's strikes, since each costs the others time.
pub const COSTLY_FAILURE: u32 = ARENA_STRIKES / 3;

/// A bot is known by its number, which is its place among the arguments.
#[derive(Clone, Debug)]
pub struct Arena {
    /// What each pair is to play.
    matches: u64,
    bots: Vec<Bot>,
    /// By the numbers of two bots, as the first of them sees it.
    pairs: Vec<Vec<Pair>>,
    waiting: Vec<(Ticket, usize)>,
}

#[derive(Clone, Debug, Default)]
pub struct Bot {
    pub house: Option<HouseBot>,
    /// Its requests for a match, and the matches that they led to.
    pub requests: u64,
    pub begun: u64,
    /// It has played a match to its end. Until then its matches count for nobody.
    pub has_played: bool,
    pub crashes: u64,
    pub forfeits: u64,
    pub timeouts: u64,
    /// It has failed so often in a row that it is paired no more.
    pub is_out: bool,
    /// When it lost its last match on time, unless it has asked for another since.
    pub timed_out_at: Option<Instant>,
    strikes: u32,
    open_matches: u32,
    moves: u64,
}

impl Bot {
    pub fn has_failed(&self) -> bool {
        self.crashes > 0 || self.forfeits > 0 || self.is_out
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Pair {
    begun: u64,
    score: Score,
    /// How long the second of the two has waited for the first one's moves.
    time: Duration,
}

/// A match to begin: by side, the bot's number, and its ticket unless it is the house's.
pub type Meeting = [(usize, Option<Ticket>); 2];

impl Arena {
    pub fn new(house: impl Iterator<Item = Option<HouseBot>>, matches: u64) -> Self {
        let bots: Vec<_> = house.map(|house| Bot { house, ..Bot::default() }).collect();
        let pairs = vec![vec![Pair::default(); bots.len()]; bots.len()];
        Self { matches, bots, pairs, waiting: Vec::new() }
    }

    pub fn bot(&self, number: usize) -> &Bot {
        &self.bots[number]
    }

    pub fn enter(&mut self, ticket: Ticket, number: usize) {
        self.waiting.push((ticket, number));
        self.bots[number].requests += 1;
        self.bots[number].timed_out_at = None;
    }

    pub fn withdraw(&mut self, ticket: Ticket) {
        self.waiting.retain(|(waiting, _)| *waiting != ticket);
    }

    /// Whether it plays, or waits for an opponent.
    pub fn is_present(&self, number: usize) -> bool {
        self.bots[number].open_matches > 0 || self.waiting.iter().any(|(_, bot)| *bot == number)
    }

    /// Two who have just met ask again together. They would meet again and again, if they were
    /// paired before most of the others had asked too.
    pub fn is_time_to_pair(&self) -> bool {
        2 * self.waiting.len() > self.live().filter(|it| self.bots[*it].house.is_none()).count()
    }

    /// Begins matches for those who wait, and for the house. Pairs that have played least go first.
    /// `elapsed` is how long the arena has run.
    pub fn pair(&mut self, elapsed: Duration) -> Vec<Meeting> {
        let house = self.live().filter(|it| self.bots[*it].house.is_some()).map(|it| (it, None));
        let free: Vec<_> =
            self.waiting.iter().map(|(ticket, bot)| (*bot, Some(*ticket))).chain(house).collect();
        let mut choices: Vec<_> = (0..free.len())
            .flat_map(|a| (a + 1..free.len()).map(move |b| [a, b]))
            .filter(|it| self.may_begin(it.map(|at| free[at].0)))
            .filter(|[a, b]| !self.holds_up(free[*a].0, free[*b].0, elapsed))
            .filter(|[a, b]| !self.holds_up(free[*b].0, free[*a].0, elapsed))
            .collect();
        choices.sort_by_key(|[a, b]| self.pairs[free[*a].0][free[*b].0].begun);
        let (mut is_taken, mut meetings) = (vec![false; free.len()], Vec::new());
        for places in choices {
            let meeting = places.map(|at| free[at]);
            if places.iter().any(|at| is_taken[*at]) || !self.may_begin(meeting.map(|(bot, _)| bot))
            {
                continue;
            }
            for at in places {
                is_taken[at] = free[at].1.is_some();
            }
            meetings.push(self.begin(meeting));
        }
        let mut is_taken = is_taken.into_iter();
        self.waiting.retain(|_| is_taken.next() == Some(false));
        meetings
    }

    fn may_begin(&self, [a, b]: [usize; 2]) -> bool {
        let Pair { begun, score, .. } = self.pairs[a][b];
        // A house bot that learns can follow only one match of an opponent at a time.
        let is_free =
            begun == score.matches || [a, b].iter().all(|it| self.bots[*it].house.is_none());
        a != b && begun < self.matches && is_free && !self.bots[a].is_out && !self.bots[b].is_out
    }

    /// Whether `slow` has had more than its share of the time of a program that has others to play.
    fn holds_up(&self, slow: usize, other: usize, elapsed: Duration) -> bool {
        let is_left_to_play = |third| {
            ![slow, other].contains(&third) && self.pairs[other][third].begun < self.matches
        };
        self.bots[other].house.is_none()
            && self.pairs[slow][other].time > elapsed / self.bots.len() as u32
            && self.live().any(is_left_to_play)
    }

    /// A pair takes turns to start. Its numbers decide who is first, so that no bot always is.
    fn begin(&mut self, mut meeting: Meeting) -> Meeting {
        meeting.sort_unstable();
        let [a, b] = meeting.map(|(bot, _)| bot);
        meeting.rotate_left((self.pairs[a][b].begun as usize + a + b) % 2);
        for (own, other) in [(a, b), (b, a)] {
            self.pairs[own][other].begun += 1;
            self.bots[own].begun += 1;
            self.bots[own].open_matches += 1;
        }
        meeting
    }

    /// Counts a match. Both arrays are by side.
    pub fn report(&mut self, numbers: [usize; 2], stats: [SideStats; 2], now: Instant) {
        for (side, stats) in stats.into_iter().enumerate() {
            let (own, other) = (numbers[side], numbers[1 - side]);
            self.pairs[own][other].score.add(Score { matches: 1, wins: stats.won.into() });
            self.pairs[own][other].time += stats.time;
            let bot = &mut self.bots[own];
            bot.open_matches -= 1;
            bot.moves += stats.moves;
            bot.forfeits += u64::from(stats.forfeit.is_some());
            match stats.forfeit {
                Some(Forfeit::Time) => {
                    (bot.timeouts, bot.timed_out_at) = (bot.timeouts + 1, Some(now));
                    self.strike(own, COSTLY_FAILURE);
                }
                Some(Forfeit::Left) => self.strike(own, 1),
                None if stats.was_played_out => (bot.has_played, bot.strikes) = (true, 0),
                None => {}
            }
        }
    }

    pub fn count_crash(&mut self, number: usize) {
        self.bots[number].crashes += 1;
    }

    /// Counts a failure. A match that is played to its end wipes them all out.
    pub fn strike(&mut self, number: usize, strikes: u32) {
        let bot = &mut self.bots[number];
        bot.strikes += strikes;
        bot.is_out |= bot.strikes >= ARENA_STRIKES;
    }

    /// The matches that are played, and those that are to be, between the bots that are not out.
    pub fn progress(&self) -> [u64; 2] {
        let pairs =
            self.live().flat_map(|a| self.live().filter(move |b| a < *b).zip(std::iter::repeat(a)));
        pairs.fold([0, 0], |[played, all], (b, a)| {
            [played + self.pairs[a][b].score.matches, all + self.matches]
        })
    }

    fn live(&self) -> impl Iterator<Item = usize> {
        (0..self.bots.len()).filter(|it| !self.bots[*it].is_out)
    }
}
