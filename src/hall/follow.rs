//! Brings the hall's memory up to date with the store, and acts on the host's actions.

use super::{Hall, State};
use crate::code::TableCode;
use crate::leaderboard::PlayerRef;
use crate::name::Name;
use crate::protocol::ByeReason;
use crate::store::{ActionKind, AdminAction, Changes, Delta, StoredPlayer};

impl Hall {
    pub(super) fn follow(&self, Changes { actions, mut players, records, bans }: Changes) {
        let state = &mut *self.state.lock();
        // Removals first and new players last, so that a name is free before it is given again.
        for action in &actions {
            tracing::info!(deed = action.kind.word(), subject = ?action.subject, "done by the host");
            self.act_on(state, action);
        }
        players
            .sort_by_cached_key(|stored| state.leaderboard.players().find_id(stored.id).is_none());
        for stored in players {
            self.take_on(state, stored);
        }
        for Delta { player, kind, game, record } in records {
            let player = state.leaderboard.players().find_id(player);
            if let Some(total) = player.and_then(|it| state.leaderboard.record_mut(it, kind, game))
            {
                *total = record;
            }
        }
        if let Some(bans) = bans {
            state.bans = bans;
            state.enforce_bans();
        }
        self.tell_watchers(state);
    }

    fn act_on(&self, state: &mut State, AdminAction { kind, subject, player }: &AdminAction) {
        let players = state.leaderboard.players();
        let player = match kind {
            ActionKind::Kick => players.find(&Name::stored(subject)),
            _ => player.and_then(|id| players.find_id(id)),
        };
        match (kind, player) {
            (ActionKind::Kick, Some(player)) => state.dismiss(player, ByeReason::Kicked),
            (ActionKind::Reset, Some(player)) => state.dismiss(player, ByeReason::NameChanged),
            (ActionKind::Remove, Some(player)) => self.remove(state, player, ByeReason::Kicked),
            (ActionKind::Season, _) => state.leaderboard.clear_records(),
            (ActionKind::Stop, _) => {
                if let Some(table) =
                    TableCode::parse(subject).and_then(|code| self.live_table(code))
                {
                    let _ = table.change(self, |table, _| table.stop());
                }
            }
            (ActionKind::Say, _) => state.visitors.announce(subject),
            _ => {}
        }
    }

    fn take_on(&self, state: &mut State, StoredPlayer { id, name, secret }: StoredPlayer) {
        let players = state.leaderboard.players();
        let unstored =
            players.find(&name).filter(|it| players.get(*it).is_some_and(|it| it.id.is_none()));
        let player = match (players.find_id(id), unstored) {
            (Some(player), rival) => {
                rival
                    .into_iter()
                    .for_each(|rival| self.remove(state, rival, ByeReason::NameChanged));
                player
            }
            (None, Some(player)) => player,
            (None, None) => state.leaderboard.insert(name.clone()),
        };
        let known = state.player(player).expect("found under this lock");
        let is_renamed = known.name.as_str() != name.as_str();
        // An open name has been locked from elsewhere, and those who hold it here have no secret.
        let is_ours = state.names.holds.get(&player).is_some_and(|hold| hold.own_hash == secret);
        if known.secret.is_none() && secret.is_some() && !is_ours {
            state.dismiss(player, ByeReason::NameChanged);
        }
        if known.secret != secret
            && let Some(hold) = state.names.holds.get_mut(&player)
        {
            hold.holders.iter_mut().for_each(|holder| holder.knows_secret = false);
        }
        if is_renamed {
            state.bells_of(player).for_each(|bell| bell.rename(name.clone()));
            self.relabel_seats(player, Some(&name));
            state.leaderboard.rename(player, name);
        }
        state.leaderboard.update(player, id, secret);
    }

    fn remove(&self, state: &mut State, player: PlayerRef, reason: ByeReason) {
        state.dismiss(player, reason);
        self.relabel_seats(player, None);
        state.leaderboard.remove(player);
    }

    fn relabel_seats(&self, player: PlayerRef, name: Option<&Name>) {
        for table in self.live_tables() {
            table.change(self, |table, _| table.relabel(player, name));
        }
    }
}

impl State {
    fn bells_of(&self, player: PlayerRef) -> impl Iterator<Item = &super::bell::Bell> {
        let holders = self.names.holds.get(&player).into_iter().flat_map(|hold| &hold.holders);
        holders.filter_map(|holder| self.visitors.bell(holder.session))
    }

    fn dismiss(&self, player: PlayerRef, reason: ByeReason) {
        self.bells_of(player).for_each(|bell| bell.dismiss(reason));
    }

    fn enforce_bans(&self) {
        self.visitors.dismiss_banned(&self.bans);
        for player in self.names.holds.keys() {
            if self.player(*player).is_some_and(|it| self.bans.cover_name(&it.name)) {
                self.dismiss(*player, ByeReason::Banned);
            }
        }
    }
}
