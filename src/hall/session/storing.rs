//! A client's waits for the store. Every result passes through one of them before it is told.

use super::Session;
use crate::hall::clients::mailbox::HeldNotes;
use crate::hall::storage::batch::FinishedMatch;
use crate::hall::storage::receipt::{Receipt, StoreDown};
use crate::play::exam::Exam;
use crate::play::leaderboard::Played;
use crate::play::room::{MatchResult, Note};
use crate::play::versions::Label;
use crate::player::activity::unix_microseconds;
use crate::protocol::conversation::Unstored;

impl Session {
    /// Commits what the client has played by itself.
    pub async fn store(&mut self, results: &Unstored) -> Result<(), StoreDown> {
        self.identity.played = true;
        for exam in &results.exams {
            self.store_exam(exam.clone()).await?;
        }
        let _room_in_a_commit = match results.practice_matches.len() {
            0 | 1 => None,
            flood => tokio::select! {
                room = self.hall.store.room_for(flood) => Some(room?),
                // In a shutdown there is no time to queue.
                () = self.hall.closing.cancelled() => None,
            },
        };
        let rounds = results.rounds.iter().filter_map(|&(game, record)| {
            self.identity.player.map(|(player, kind)| Played { player, kind, game, record })
        });
        let finished = |(result, label): &(MatchResult, Label)| {
            let labels = result.seats.map(|seat| seat.map(|_| label.clone()).unwrap_or_default());
            FinishedMatch::of(result.clone(), labels)
        };
        let matches = results.practice_matches.iter().filter_map(finished);
        self.await_commit(&self.hall.store.submit(rounds, matches)).await
    }

    async fn store_exam(&self, exam: Exam) -> Result<(), StoreDown> {
        let id_of = |(player, _)| self.hall.accounts.read(|all| all.get(player)?.id);
        // A locked name has an id, unless the admin has just removed it.
        let Some(player) = self.identity.player.and_then(id_of) else { return Ok(()) };
        let ended = unix_microseconds();
        let receipt = self.hall.store.submit_job(move |store| store.add_exam(player, &exam, ended));
        self.await_commit(&receipt).await
    }

    /// Gives out a room's notes once all that they tell of is stored, with what the store adds to a result.
    pub async fn once_stored(&self, held: HeldNotes) -> Result<Vec<Note>, StoreDown> {
        let HeldNotes { mut notes, receipts } = held;
        for receipt in &receipts {
            self.await_commit(receipt).await?;
        }
        if let Some(note) = receipts.iter().find_map(Receipt::note)
            && let Some(result_at) = notes.iter().position(Note::is_result)
        {
            notes.insert(result_at, Note::Match(note));
        }
        Ok(notes)
    }

    /// In a shutdown this gives up early, so that there is time to say goodbye.
    async fn await_commit(&self, receipt: &Receipt) -> Result<(), StoreDown> {
        let is_stored = self.hall.store.stored(receipt, || self.hall.closing.is_cancelled()).await;
        if is_stored || receipt.is_optional() { Ok(()) } else { Err(StoreDown) }
    }
}
