//! A player's matches with all of their events. Such a list is slow to write, and takes megabytes.

use compact_str::CompactString;

use super::json::JsonText;
use super::{HttpError, Site, matches};
use crate::hall::{Purpose, Queues, Worker};
use crate::player::Name;

/// The lists wait for each other, the names in rotation, and nobody else waits for them.
pub struct LongLists {
    by_name: Queues<CompactString>,
    writer: Worker<()>,
}

impl LongLists {
    pub fn new() -> Self {
        Self { by_name: Queues::new(), writer: Worker::new(()) }
    }

    pub async fn of(&self, name: Name, site: &Site) -> Result<JsonText, HttpError> {
        let _first_of_its_name = self.by_name.front(name.key()).await;
        let turn = self.writer.book().await;
        site.unsent.room().await;
        let all = site.hall.reader.matches_of(Purpose::LongList, name.clone(), |all| all).await?;
        Ok(turn.work(move |()| JsonText::new(matches::list(&name, &all, true))).await)
    }
}
