//! The table that a client hosts.

use super::Session;
use crate::hall::rooms::tables::LiveTable;
use crate::play::room::{Listing, Phase, RoomError, Table, Terms};
use crate::player::Name;

impl Session {
    pub async fn host(&mut self, terms: Terms) -> Result<Listing, RoomError> {
        if let Some(table) = self.hosted_table().filter(|table| table.phase != Phase::Over) {
            return Err(RoomError::AlreadyHosting(table.code));
        }
        if !self.hall.new_tables.lock().take(self.identity.slot.source) {
            return Err(RoomError::TooManyNewTables);
        }
        let table = self.hall.tables.open(terms, self.mailbox().clone()).await?;
        self.stop_hosting();
        let player = self.locked_player();
        // Whoever opens a new table has given up one that was waiting for their return.
        for old in self.hall.tables.hosted_by(player) {
            if old.with_host(|host| host.mailbox.is_none()) {
                old.change(|table, _| table.cancel());
            }
        }
        table.with_host(|host| host.player = player);
        Ok(self.hosted.insert(table).listing())
    }

    /// The table that this client hosts, which may be over. It costs the same at any size of table.
    pub fn hosted_table(&self) -> Option<Listing> {
        self.hosted.as_ref().map(|table| table.listing())
    }

    pub fn start_table(&mut self) -> Result<(), RoomError> {
        let table = self.own_table()?;
        self.hall.store.require_up()?;
        table.change(Table::start)
    }

    pub fn stop_table(&mut self) -> Result<(), RoomError> {
        self.own_table()?.change(|table, _| table.stop())
    }

    pub fn remove_from_table(&mut self, name: &Name) -> Result<(), RoomError> {
        self.own_table()?.change(|table, context| table.remove(name, context))
    }

    /// Ends a table that has not started. One that has plays on.
    pub fn stop_hosting(&mut self) {
        if let Some(table) = self.hosted.take()
            && table.with_host(|host| host.leave(self.mailbox()))
        {
            table.change(|table, _| table.cancel());
        }
    }

    /// As [`stop_hosting`](Self::stop_hosting), but a table waits a while for a locked name's return.
    pub fn hang_up_on_table(&mut self) {
        // The admin may have locked the name, which is then why the host is leaving.
        self.put_table_in_own_name();
        if let Some(table) = self.hosted.take()
            && table.with_host(|host| host.hang_up(self.mailbox()))
        {
            table.change(|table, _| table.cancel());
        }
    }

    /// The table that this client hosts. If that is none or over, it takes over its locked name's newest.
    pub fn own_table(&mut self) -> Result<LiveTable, RoomError> {
        if !self.is_hosting()
            && let Some(table) = self.hall.tables.hosted_by(self.locked_player()).pop()
        {
            self.stop_hosting();
            let is_seated = self.is_seated_at(&table);
            table.with_host(|host| host.take_over(self.mailbox(), is_seated));
            self.hosted = Some(table);
        }
        self.hosted.clone().ok_or(RoomError::NotTheHost)
    }

    /// A table belongs to the first locked name that its host holds, whenever that comes about.
    pub(super) fn put_table_in_own_name(&self) {
        if let Some(table) = &self.hosted {
            let player = self.locked_player();
            table.with_host(|host| host.player = host.player.or(player));
        }
    }

    pub(super) fn is_hosting(&self) -> bool {
        self.hosted_table().is_some_and(|table| table.phase != Phase::Over)
    }
}
