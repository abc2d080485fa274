//! Carries out what a conversation asks of the hall.

use std::sync::Arc;

use super::{CloseReason, Connection, Stream};
use crate::conversation::Effect;
use crate::hall::{FoundTable, Hosting};
use crate::leaderboard::{Board, Query};
use crate::protocol::{Message, Refusal};
use crate::table::{Phase, Table};

impl<S: Stream> Connection<S> {
    pub(super) async fn perform(&mut self, effect: Effect) -> Result<(), CloseReason> {
        // A board must show the rounds before it, and a round belongs to the name that played it.
        self.store_rounds().await?;
        let bell = self.session.bell.clone();
        tokio::select! { biased; done = self.carry_out(effect) => done,
        reason = bell.dismissed() => Err(CloseReason::Bye(reason)), }?;
        self.read_mail().await
    }

    async fn carry_out(&mut self, effect: Effect) -> Result<(), CloseReason> {
        let (session, conversation) = (&mut self.session, &mut self.conversation);
        match effect {
            Effect::Login(credentials) => {
                let answer = session.log_in(&credentials, conversation.kind()).await;
                match &answer {
                    Ok((name, _)) => tracing::debug!(%name, "logged in"),
                    // The name is left out: it may be a secret that was typed in the wrong place.
                    Err(refusal) => {
                        tracing::debug!(code = refusal.code.word(), "login refused");
                        session.hall.metrics.count_refusal(refusal.code.word());
                    }
                }
                conversation.logged_in(answer);
            }
            Effect::SwitchKind => {
                conversation.logged_in(session.switch_kind(conversation.kind()).await);
            }
            Effect::ChangeSecret(secret) => {
                let changed = session.change_secret(&secret).await;
                conversation.conclude(changed.map(|()| Message::SecretChanged));
            }
            Effect::Top(None, query) => conversation.conclude(Ok(session.top(query))),
            Effect::Top(Some(code), query) => {
                let table = session.hall.find_table(code).await;
                conversation.conclude(table.map(|table| session.table_top(&table, query)));
            }
            Effect::Rank(query) => conversation.conclude(Ok(session.rank(query))),
            Effect::Stats(name) => {
                let found = session
                    .hall
                    .careers(&name)
                    .map(|(name, careers)| Message::Stats(name, careers));
                conversation.conclude(found.ok_or_else(|| Refusal::nobody(name.as_str())));
            }
            Effect::Standing { practised } => {
                conversation
                    .conclude(Ok(Message::Standing((!practised).then(|| session.standing()))));
            }
            Effect::Who => {
                let (names, connections) = session.hall.who();
                conversation.conclude(Ok(Message::Who { names, connections }));
            }
            Effect::Watch(None, query) => self.watch(None, query),
            Effect::Watch(Some(code), query) => match session.hall.find_table(code).await {
                Ok(table) => self.watch(Some(table), query),
                Err(refusal) => conversation.conclude(Err(refusal)),
            },
            Effect::Tables => conversation.conclude(Ok(Message::Tables(session.hall.listings()))),
            Effect::Host(terms) => {
                let answer = self.host(terms).await;
                self.conversation.conclude(answer);
            }
            Effect::Start => {
                let started = self.as_host().and_then(Hosting::start);
                self.conversation.conclude(started.map(|()| Message::Started));
            }
            Effect::Stop => {
                let stopped = self.as_host().and_then(Hosting::stop);
                self.conversation.conclude(stopped.map(|()| Message::Stopped));
            }
            Effect::StopHosting => {
                // A table in play stays its host's, who may yet want to stop it.
                self.hosting.take_if(|it| it.table.read(Table::phase) == Phase::Waiting);
                conversation.conclude(Ok(Message::Left));
            }
            Effect::Join(code) => self.join(code).await,
            Effect::Move(action) => self.make_move(action).await?,
            Effect::Close(reason) => return Err(CloseReason::Bye(reason)),
        }
        Ok(())
    }

    fn watch(&mut self, table: Option<FoundTable>, query: Query) {
        self.conversation.conclude(Ok(Message::Watching));
        let board = self.watcher.insert(Box::new(self.session.hall.watch(table, query))).first();
        self.show(board);
    }

    pub(super) fn show(&mut self, board: Arc<Board>) {
        let own = self.conversation.name().cloned();
        self.conversation.out.say(&Message::Watched(board, own));
    }
}
