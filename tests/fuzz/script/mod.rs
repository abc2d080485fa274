//! Plays a script through real connections, a real hall and a database in memory, in virtual time.
//!
//! A line is a person's request, unless it starts with one of the signs below. In any request, `$`
//! stands for the code of the newest table.
//!
//! - `>`: the rest is a bot's request.
//! - `<`: the rest is a play page's request.
//! - `~`: time passes, for as many seconds as follow, or else for one.
//! - `*`: all three give likely answers for a while, the bot in lanes 1 and 2 as well,
//!   since random ones would seldom end a match.
//! - `!`: the disk stays hung after the next line, until the hall has given up on it.
//!
//! The disk hangs for a moment after every line. A result that a client is told meanwhile, and that
//! the database did not have before, was told before it was stored.

mod client;
#[cfg(test)]
mod tests;

use std::sync::{Arc, mpsc};
use std::time::Duration;

use client::Client;
use dicehall::internals::hall::{Hall, Purpose, Settings, StoreWriter};
use dicehall::internals::limits::{BOT_CLOCK, CHALLENGE_WAIT, STORAGE_PATIENCE, TABLE_LIFE};
use dicehall::internals::play::replay::MatchId;
use dicehall::internals::protocol::Voice;
use dicehall::internals::store::{Access, Location, Store};
use tokio::task::{spawn_blocking, yield_now};
use tokio::time::{advance, sleep};
use tokio_util::sync::CancellationToken;

/// In every game, one of these is a legal answer.
const LIKELY_ANSWERS: [&str; 5] = ["n", "h", "liar", "1 2", "3"];
const SECOND: Duration = Duration::from_secs(1);

pub fn run(script: &str) {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    // With one thread for blocking work, whoever occupies it keeps the store from doing anything.
    let runtime = runtime.enable_time().start_paused(true).max_blocking_threads(1).build().unwrap();
    runtime.block_on(async {
        let mut stage = Stage::open().await;
        for line in script.split(|c: char| c.is_ascii_control() && c != '\t') {
            stage.play(line).await;
        }
        stage.finish().await;
    });
}

struct Stage {
    hall: Arc<Hall>,
    /// The person, the bot and the page.
    clients: [Client; 3],
    /// The database had this many ranked rounds, and these matches, when it was last read.
    stored_rounds: u64,
    stored_matches: Vec<MatchId>,
    hangs_for_long: bool,
}

impl Stage {
    async fn open() -> Self {
        let mut store = Store::open(&Location::Memory, Access::Serve).unwrap();
        let hall = Hall::new(store.load().unwrap().0, Settings::default());
        tokio::spawn(StoreWriter::new(hall.clone(), store).run(CancellationToken::new()));
        let person = Client::connect(&hall, Voice::Text).await;
        let bot = Client::connect(&hall, Voice::Bot).await;
        let clients = [person, bot, Client::connect(&hall, Voice::Page).await];
        Self { hall, clients, stored_rounds: 0, stored_matches: Vec::new(), hangs_for_long: false }
    }

    async fn play(&mut self, line: &str) {
        let newest_table = self.hall.tables.listings().last().map(|table| table.code);
        let line =
            line.replace('$', &newest_table.map(|code| code.to_string()).unwrap_or_default());
        match line.split_at_checked(1) {
            Some((">", request)) => self.clients[1].send(request),
            Some(("<", request)) => self.clients[2].send(request),
            Some(("~", seconds)) => {
                return self.wait(SECOND * seconds.parse::<u8>().unwrap_or(1).into()).await;
            }
            Some(("*", _)) => return self.answer_for_a_while().await,
            Some(("!", _)) => return self.hangs_for_long = true,
            _ => self.clients[0].send(&line),
        }
        self.step(Duration::ZERO).await;
    }

    async fn answer_for_a_while(&mut self) {
        for _ in 0..30 {
            for client in &mut self.clients {
                LIKELY_ANSWERS.into_iter().for_each(|answer| client.send(answer));
            }
            for answer in LIKELY_ANSWERS {
                for lane in [1, 2] {
                    self.clients[1].send(&format!("{lane}: {answer}"));
                }
            }
            self.step(Duration::ZERO).await;
        }
    }

    /// Each stride is too short for the hall to give up on the disk.
    async fn wait(&mut self, mut time: Duration) {
        while !time.is_zero() {
            let stride = time.min(STORAGE_PATIENCE / 2);
            self.step(stride).await;
            time -= stride;
        }
    }

    /// Lets time pass while the disk hangs, and then lets the store catch up.
    async fn step(&mut self, mut time: Duration) {
        if std::mem::take(&mut self.hangs_for_long) {
            time += STORAGE_PATIENCE + SECOND;
        }
        let (release, released) = mpsc::channel::<()>();
        let hang = spawn_blocking(move || released.recv());
        let_tasks_run().await;
        for _ in 0..time.as_secs() {
            advance(SECOND).await;
            let_tasks_run().await;
        }
        self.clients.iter_mut().for_each(Client::read);
        self.assert_all_that_was_told_is_stored();
        drop(release);
        let _ = hang.await.unwrap();
        self.catch_up().await;
    }

    async fn catch_up(&mut self) {
        // A paused clock moves only once every task waits and no thread is at work.
        sleep(Duration::from_millis(1)).await;
        self.clients.iter_mut().for_each(Client::read);
        self.read_database().await;
        self.assert_all_that_was_told_is_stored();
    }

    async fn read_database(&mut self) {
        let ids: Vec<_> = self.clients.iter().flat_map(Client::match_ids).collect();
        let read = self.hall.reader.read(Purpose::Replay, (), move |store| {
            let mut found = Vec::new();
            for id in &ids {
                found.extend(store.kept_match(*id)?.map(|kept| kept.id));
            }
            Ok((store.seasons()?[0].rounds, found))
        });
        (self.stored_rounds, self.stored_matches) = read.await.unwrap();
    }

    fn assert_all_that_was_told_is_stored(&mut self) {
        let told: u64 = self.clients.iter().map(|client| client.ranked_results).sum();
        assert!(told <= self.stored_rounds, "a ranked result was told before it was stored");
        for id in self.clients.iter_mut().flat_map(|client| client.ended_matches.drain(..)) {
            assert!(self.stored_matches.contains(&id), "a match was told before it was stored");
        }
    }

    /// The others hang up wherever they are, and no reply to the bot may then be put off for ever.
    async fn finish(mut self) {
        self.clients[0].hang_up().await;
        self.clients[2].hang_up().await;
        self.step(Duration::ZERO).await;
        while let owed @ 1.. = self.clients[1].owed_replies() {
            for longest_wait in [BOT_CLOCK, CHALLENGE_WAIT, TABLE_LIFE] {
                if self.clients[1].owed_replies() == owed {
                    advance(longest_wait).await;
                    sleep(SECOND).await;
                    self.catch_up().await;
                }
            }
            assert!(self.clients[1].owed_replies() < owed, "a request is never answered");
        }
    }
}

/// No chain of tasks that wake each other is this long.
async fn let_tasks_run() {
    for _ in 0..20 {
        yield_now().await;
    }
}
