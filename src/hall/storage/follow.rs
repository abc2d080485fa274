//! Brings each part of the hall up to date with the store, and carries out the admin's actions.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::hall::Hall;
use crate::play::TableCode;
use crate::player::PlayerRef;
use crate::protocol::ByeReason;
use crate::store::{ActionKind, AdminAction, Changes, Delta, name_in};

pub fn apply(hall: &Hall, Changes { actions, mut players, records, bans, listed }: Changes) {
    // Removals first and new players last, so that a name is free before it is given again.
    for action in actions.iter().filter(|it| it.kind != ActionKind::Report) {
        tracing::info!(deed = action.kind.word(), subject = ?action.subject, "done by the admin");
        carry_out(hall, action);
    }
    hall.accounts.read(|known| players.sort_by_cached_key(|it| known.find_id(it.id).is_none()));
    for stored in players {
        let name = stored.name.clone();
        let update = hall.accounts.update(stored);
        if let Some(displaced) = update.displaced {
            hall.tables.relabel(displaced, None);
        }
        if update.is_renamed {
            hall.tables.relabel(update.player, Some(&name));
        }
        hall.boards.change(|board| board.set_name(update.player, name));
    }
    let players: Vec<Option<PlayerRef>> =
        hall.accounts.read(|known| records.iter().map(|it| known.find_id(it.player)).collect());
    hall.boards.change(|board| {
        for (player, Delta { kind, game, record, .. }) in players.into_iter().zip(records) {
            if let Some(player) = player {
                board.change_record(player, kind, game, |total| *total = record);
            }
        }
    });
    if actions.iter().any(|it| matches!(it.kind, ActionKind::Rename | ActionKind::Remove)) {
        hall.renamings.fetch_add(1, Relaxed);
    }
    if let Some(names) = listed {
        hall.accounts.set_listed(names);
    }
    if let Some(bans) = bans.map(Arc::new) {
        hall.connections.enforce(bans.clone());
        hall.accounts.enforce(bans);
    }
}

fn carry_out(hall: &Hall, AdminAction { kind, subject, player: id }: &AdminAction) {
    let name = name_in(subject);
    let player = hall.accounts.read(|all| id.map_or_else(|| all.find(&name), |id| all.find_id(id)));
    match (kind, player) {
        (ActionKind::Kick, Some(player)) => {
            hall.accounts.dismiss(player, ByeReason::Kicked);
            hall.tables.bar(player);
        }
        (ActionKind::Remove, Some(player)) => {
            hall.accounts.remove(player);
            hall.tables.relabel(player, None);
            hall.boards.change(|board| board.remove(player));
        }
        (ActionKind::Rename, None) if let Some(id) = id => hall.accounts.adopt(&name, *id),
        (ActionKind::Season, _) => hall.boards.start_season(subject),
        (ActionKind::Stop, _) => {
            if let Some(table) = TableCode::parse(subject).and_then(|code| hall.tables.live(code)) {
                let _ = table.change(|table, _| table.stop());
            }
        }
        (ActionKind::Say, _) => hall.connections.announce(subject.as_str().into()),
        _ => {}
    }
}
