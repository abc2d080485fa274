use std::net::SocketAddr;

use tokio::io::AsyncWriteExt;

use super::{Client, Tally};

/// A bot that plays flat out across crashes, and knows what must be on record.
pub struct Grinder {
    name: String,
    ahead: i64,
    pub told: Tally,
    /// Rounds that it asked for and never heard of, which may or may not have counted.
    unanswered: i64,
}

impl Grinder {
    pub fn new(number: i64) -> Self {
        Self {
            name: format!("p{number}"),
            ahead: 1 + number % 2 * 7,
            told: Tally::default(),
            unanswered: 0,
        }
    }

    /// Plays until the connection is gone, or `batches` have been answered.
    pub async fn grind(&mut self, mut bot: Client, batches: usize) {
        let requests = "play guess 10 3\n".repeat(self.ahead as usize);
        for _ in 0..batches {
            self.unanswered += self.ahead;
            if bot.0.write_all(requests.as_bytes()).await.is_err() {
                return;
            }
            for _ in 0..self.ahead * 2 {
                let Some(line) = bot.try_line().await else { return };
                self.told.hear(&line);
                self.unanswered -= i64::from(line.ends_with(" ranked"));
            }
        }
    }

    /// Logs in, and checks that every result is there, and nothing that was never asked for.
    pub async fn audit(&mut self, address: SocketAddr) -> Client {
        let mut bot = Client::bot(address, &self.name).await;
        let (stored, told) = (bot.record("", "bot").await, self.told);
        assert!(stored.wins >= told.wins && stored.losses >= told.losses, "{stored:?} < {told:?}");
        assert!(stored.rounds <= told.rounds + self.unanswered, "{stored:?} > {told:?}");
        assert_eq!(stored.rounds, stored.wins + stored.losses);
        assert_eq!(stored.chips, 20 * stored.wins - 10 * stored.losses);
        (self.told, self.unanswered) = (stored, 0);
        bot
    }
}
