//! What the hall counts, for Prometheus.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::engine::{GameId, Verdict};
use crate::play::leaderboard::Played;

type Labels<const N: usize> = Family<[(&'static str, &'static str); N], Counter>;

const VERDICTS: [Verdict; 3] = [Verdict::Win, Verdict::Lose, Verdict::Even];

pub struct Metrics {
    registry: Registry,
    /// By game and verdict, looked up once so that a commit hashes no labels.
    rounds: [[Counter; VERDICTS.len()]; GameId::ALL.len()],
    refusals: Labels<1>,
    connections: Gauge,
    storage_up: Gauge,
    commit_seconds: Histogram,
    commit_rounds: Histogram,
}

impl Metrics {
    pub fn new() -> Self {
        let rounds = Labels::<2>::default();
        let counter = |game: GameId, verdict: Verdict| {
            rounds.get_or_create(&[("game", game.word()), ("outcome", verdict.word())]).clone()
        };
        let mut it = Self {
            registry: Registry::with_prefix("dicehall"),
            rounds: GameId::ALL.map(|game| VERDICTS.map(|verdict| counter(game, verdict))),
            refusals: Labels::default(),
            connections: Gauge::default(),
            storage_up: Gauge::default(),
            commit_seconds: Histogram::new(exponential_buckets(25e-6, 4.0, 10)),
            commit_rounds: Histogram::new(exponential_buckets(1.0, 4.0, 8)),
        };
        it.registry.register("rounds", "Ranked rounds stored", rounds);
        it.registry.register("refusals", "Connections and logins refused", it.refusals.clone());
        it.registry.register("connections", "Open game connections", it.connections.clone());
        it.registry.register("storage_up", "Whether the store takes writes", it.storage_up.clone());
        it.registry.register("commit_seconds", "Time for one commit", it.commit_seconds.clone());
        it.registry.register("commit_batch_size", "Rounds in one commit", it.commit_rounds.clone());
        // So that the series is there from the start.
        drop(it.refusals.get_or_create(&[("reason", "full")]));
        it
    }

    pub fn count_refusal(&self, reason: &'static str) {
        self.refusals.get_or_create(&[("reason", reason)]).inc();
    }

    pub(super) fn count_commit(&self, batch: &[Played], took: Duration) {
        let mut rounds = 0;
        for Played { game, record, .. } in batch {
            let counts = [record.wins, record.losses, record.rounds - record.wins - record.losses];
            let counters = &self.rounds[*game as usize];
            for (counter, count) in counters.iter().zip(counts).filter(|(_, count)| *count > 0) {
                counter.inc_by(count);
            }
            rounds += record.rounds;
        }
        self.commit_seconds.observe(took.as_secs_f64());
        self.commit_rounds.observe(rounds as f64);
    }

    /// Gives all the counts in the OpenMetrics text format.
    pub fn text(&self, connections: usize, storage_is_up: bool) -> String {
        self.connections.set(connections as i64);
        self.storage_up.set(storage_is_up.into());
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any write");
        text
    }
}
