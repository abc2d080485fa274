//! What a client is sent without a request: the board or match that it watches, and new tables.
//!
//! Unlike mail, news is not queued for the client. The connection fetches it when it has time.

use std::sync::Arc;

use tokio::time::{Instant, sleep_until};

use super::Connection;
use crate::hall::{Hall, Tv, Watcher};
use crate::limits::MENTION_GAP;
use crate::play::leaderboard::Board;
use crate::play::replay::Scene;
use crate::protocol::conversation::Input;

pub struct News {
    hall: Arc<Hall>,
    watched: Option<Box<Watched>>,
    /// This many tables had been opened when the client last looked.
    tables_seen: u64,
    next_mention_at: Instant,
}

pub enum Watched {
    Board(Watcher),
    Tv(Tv),
}

pub enum Item {
    Board(Arc<Board>),
    Scene(Box<Scene>),
    NewTable,
}

impl News {
    pub fn new(hall: Arc<Hall>) -> Self {
        Self { hall, watched: None, tables_seen: 0, next_mention_at: Instant::now() }
    }

    pub fn watch(&mut self, watched: Watched) {
        self.watched = Some(Box::new(watched));
    }

    pub fn stop_watching(&mut self) {
        self.watched = None;
    }

    /// Waits for the next item. It is safe to cancel.
    pub async fn next(&mut self, is_in_lobby: bool) -> Item {
        match self.watched.as_deref_mut() {
            Some(Watched::Board(board)) => Item::Board(board.next().await),
            Some(Watched::Tv(tv)) => Item::Scene(tv.next().await.into()),
            None if is_in_lobby => {
                let mut opened = self.hall.tables.opened.subscribe();
                let _ = opened.wait_for(|count| *count > self.tables_seen).await;
                sleep_until(self.next_mention_at).await;
                Item::NewTable
            }
            None => std::future::pending().await,
        }
    }
}

impl Connection {
    pub(super) fn pass_on(&mut self, item: Item) {
        match item {
            Item::Board(board) => self.inform(Input::Board(board)),
            Item::Scene(scene) => self.inform(Input::Tv(scene)),
            Item::NewTable => self.mention_a_table(),
        }
    }

    /// Tells a person in the lobby of the newest table that waits for players, once.
    pub(super) fn mention_a_table(&mut self) {
        let tables = &self.session.hall.tables;
        self.news.tables_seen = *tables.opened.borrow();
        if let Some(table) = tables.newest_waiting()
            && self.session.hosted_table().is_none_or(|own| own.code != table.code)
            && self.conversation.mentioned_table() != Some(table.code)
        {
            self.inform(Input::TableWaits(table));
            self.news.next_mention_at = Instant::now() + MENTION_GAP;
        }
    }
}
