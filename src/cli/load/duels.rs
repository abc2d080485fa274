//! Bots that play duels flat out.

use std::io::{self};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use futures::future::try_join_all;

use super::{Client, Measured, Waits, side_by_side};
use crate::engine::{DuelFacts, GameId};

/// Of an `ASK` line. Those that it lacks are passed on as empty.
const MOST_FIELDS: usize = 8;

pub struct Duelist {
    pub client: Client,
    duel: &'static DuelFacts,
    /// Asks for a match.
    request: String,
    /// Finished so far.
    pub matches: u64,
}

impl Duelist {
    /// Panics if `game` is no duel.
    pub fn new(client: Client, game: GameId, request: &str) -> Self {
        let duel = game.duel().expect("a duelist plays a duel");
        Self { client, duel, request: format!("{request}\n"), matches: 0 }
    }

    /// Says whether there was one, as there is not at a table that is over. Each answer's wait for
    /// its reply goes to `each_move`.
    pub async fn play_match(&mut self, mut each_move: impl FnMut(Duration)) -> io::Result<bool> {
        self.client.send(&self.request).await?;
        let (mut answer, mut sent) = (Vec::new(), None::<Instant>);
        loop {
            let line = self.client.line().await?;
            if line.starts_with(b"OK over") {
                return Ok(false);
            }
            let is_result = line.starts_with(b"RESULT ");
            if !is_result && !line.starts_with(b"ASK ") {
                continue;
            }
            let now = Instant::now();
            if let Some(sent) = sent.replace(now) {
                each_move(now - sent);
            }
            if is_result {
                self.matches += 1;
                return Ok(true);
            }
            answer.clear();
            let question = String::from_utf8_lossy(line);
            let mut fields = question.split(' ').skip(2);
            let fields: [_; MOST_FIELDS] =
                std::array::from_fn(|_| fields.next().unwrap_or_default());
            (self.duel.write_bench_answer)(&fields, &mut answer);
            self.client.send(&answer).await?;
        }
    }
}

/// Each bot alone against the house, or two who challenge each other.
pub struct Duels(pub Vec<Vec<Duelist>>);

impl Duels {
    /// `in_pairs` needs an even number of names.
    pub async fn connect(
        address: SocketAddr,
        game: GameId,
        names: &[String],
        in_pairs: bool,
    ) -> io::Result<Self> {
        let mut groups = Vec::new();
        for names in names.chunks(1 + usize::from(in_pairs)) {
            let mut group = Vec::new();
            for (name, other) in names.iter().zip(names.iter().rev()) {
                let request = format!("play {game} {}", if in_pairs { other } else { "@regular" });
                group.push(Duelist::new(Client::bot(address, name).await?, game, &request));
            }
            groups.push(group);
        }
        Ok(Self(groups))
    }

    /// Plays whole matches for at least this long. Its replies are those to moves.
    pub async fn run(&mut self, duration: Duration) -> io::Result<Measured> {
        side_by_side(&mut self.0, duration, |mut group, waits: Waits, until| async move {
            while Instant::now() < until {
                try_join_all(group.iter_mut().map(|it| it.play_match(|wait| waits.record(wait))))
                    .await?;
            }
            Ok(group)
        })
        .await
    }
}
