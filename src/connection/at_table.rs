//! A connection's dealings with tables, in a seat and as a host.

use super::{CloseReason, Connection, Stream};
use crate::code::TableCode;
use crate::hall::{Hosting, Mail};
use crate::protocol::{ByeReason, Code, Message, Refusal, Voice};
use crate::table::{Move, Phase, Table, Terms};

impl<S: Stream> Connection<S> {
    pub(super) async fn host(&mut self, terms: Terms) -> Result<Message, Refusal> {
        if let Some(Hosting { table, .. }) = &self.hosting
            && table.read(Table::phase) != Phase::Over
        {
            return Err(Code::Limit
                .because(format!("You host table {} already. To end it, type: stop", table.code)));
        }
        let hosting = self.hosting.insert(self.session.host(terms).await?);
        Ok(Message::Hosted(
            hosting.table.read(Table::listing),
            self.session.hall.settings.web_url.clone(),
        ))
    }

    pub(super) fn as_host(&self) -> Result<&Hosting, Refusal> {
        let words = "Only a table's host can do that. To open one, type: host 21 10";
        self.hosting.as_ref().ok_or_else(|| Code::NotAllowed.because(words))
    }

    pub(super) async fn join(&mut self, code: TableCode) {
        let (kind, voice) = (self.conversation.kind(), self.conversation.out.voice);
        let seating = self.session.join(code, kind, voice == Voice::Bot).await;
        let listing =
            seating.map(|seating| self.seating.insert(seating).table.read(Table::listing));
        self.conversation.joined(listing);
    }

    pub(super) async fn make_move(&mut self, action: Move) -> Result<(), CloseReason> {
        if action == Move::Leave {
            return self.leave_seat(true).await;
        }
        if let Some(seating) = &self.seating {
            self.conversation.moved(action, seating.act(action));
        }
        Ok(())
    }

    pub(super) async fn leave_seat(&mut self, asked_to: bool) -> Result<(), CloseReason> {
        let Some(mut seating) = self.seating.take() else { return Ok(()) };
        let mail = seating.leave();
        self.skip_news_of(seating.table.code);
        self.await_storing(&mail).await?;
        self.conversation.unseated(mail.notes, asked_to);
        Ok(())
    }

    /// Passes on what the client's table has to tell, once that is stored.
    pub(super) async fn read_mail(&mut self) -> Result<(), CloseReason> {
        let mail = match (&self.seating, &mut self.hosting) {
            (Some(seating), _) => seating.take_mail(),
            (None, Some(hosting)) if self.conversation.is_free_for_news() => hosting.take_news(),
            _ => return Ok(()),
        };
        if !mail.notes.is_empty() {
            self.await_storing(&mail).await?;
            self.conversation.deliver(mail.notes);
        }
        if !self.conversation.is_seated()
            && let Some(seating) = self.seating.take()
        {
            self.skip_news_of(seating.table.code);
        }
        Ok(())
    }

    /// Waiting for a table is never idle.
    pub(super) fn waits_for_a_table(&self) -> bool {
        let tables =
            self.seating.iter().map(|it| &it.table).chain(self.hosting.iter().map(|it| &it.table));
        tables.into_iter().any(|table| table.read(Table::phase) != Phase::Over)
    }

    pub(super) fn mention_a_table(&mut self) {
        let is_own = |code| self.hosting.as_ref().is_some_and(|own| own.table.code == code);
        if self.conversation.is_free_for_news()
            && let Some(table) =
                self.session.hall.waiting_table().filter(|table| !is_own(table.code))
        {
            self.conversation.mention(table);
        }
    }

    /// A host who had a seat has heard the news there.
    fn skip_news_of(&mut self, code: TableCode) {
        self.hosting
            .iter_mut()
            .filter(|it| it.table.code == code)
            .for_each(|it| drop(it.take_news()));
    }

    async fn await_storing(&mut self, mail: &Mail) -> Result<(), CloseReason> {
        if let Some(receipt) = &mail.receipt
            && !self.session.hall.stored(receipt.clone()).await
        {
            return Err(CloseReason::Bye(ByeReason::Storage));
        }
        if let Some(receipt) = &mail.standings {
            self.session.hall.stored(receipt.clone()).await;
        }
        Ok(())
    }
}
