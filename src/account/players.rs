//! Every known name, found by name, by its id in the store, or by how it looks.

use std::hash::BuildHasher;
use std::num::NonZeroI64;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use crate::name::Name;

/// A player's key in the store. It is never reused.
pub type PlayerId = NonZeroI64;

/// A player's place in memory. Places are reused.
pub type Slot = u32;

/// Refers to one player for good: after a removal it finds nobody, whoever has the slot then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PlayerRef {
    pub slot: Slot,
    generation: u32,
}

#[derive(Debug)]
pub struct Player {
    pub name: Name,
    /// `None` until the name is stored, which its first ranked round or its lock does.
    pub id: Option<PlayerId>,
    /// The hash of a locked name's secret.
    pub secret: Option<Box<str>>,
    generation: u32,
}

/// A method that changes a player takes only one that [`get`](Self::get) finds.
#[derive(Debug, Default)]
pub struct Players {
    slots: Vec<Player>,
    free: Vec<Slot>,
    hasher: DefaultHashBuilder,
    by_name: HashTable<Slot>,
    by_id: HashTable<Slot>,
    /// How many names have each skeleton, by its hash: those in ASCII, then the others.
    looks: HashMap<u64, [u32; 2]>,
}

impl Players {
    pub fn with_room(players: usize) -> Self {
        Self {
            slots: Vec::with_capacity(players),
            by_name: HashTable::with_capacity(players),
            by_id: HashTable::with_capacity(players),
            looks: HashMap::with_capacity(players),
            ..Self::default()
        }
    }

    pub fn get(&self, player: PlayerRef) -> Option<&Player> {
        self.slots.get(player.slot as usize).filter(|it| it.generation == player.generation)
    }

    pub fn find(&self, name: &Name) -> Option<PlayerRef> {
        let found = |slot: &Slot| self.name(*slot) == name;
        self.by_name.find(self.hasher.hash_one(name.key()), found).map(|slot| self.refer(*slot))
    }

    pub fn find_id(&self, id: PlayerId) -> Option<PlayerRef> {
        let found = |slot: &Slot| self.slots[*slot as usize].id == Some(id);
        self.by_id.find(self.hasher.hash_one(Some(id)), found).map(|slot| self.refer(*slot))
    }

    /// Whether a new name could pass for a known one. Two ASCII names never count, or `Ian` would
    /// bar `lan`.
    pub fn has_look_alike(&self, name: &Name) -> bool {
        let mut counts = self.looks_of(name).filter_map(|look| self.looks.get(&look));
        counts.any(|[ascii, other]| *other > 0 || *ascii > 0 && !name.as_str().is_ascii())
    }

    fn name(&self, slot: Slot) -> &Name {
        &self.slots[slot as usize].name
    }

    /// Adds a name that [`find`](Self::find) does not know.
    pub fn insert(&mut self, name: Name) -> PlayerRef {
        let slot = if let Some(slot) = self.free.pop() {
            self.slots[slot as usize].name = name;
            slot
        } else {
            self.slots.push(Player { name, id: None, secret: None, generation: 0 });
            (self.slots.len() - 1) as Slot
        };
        self.list_name(slot);
        self.refer(slot)
    }

    /// Takes on what the store holds for the player.
    pub fn update(
        &mut self,
        PlayerRef { slot, .. }: PlayerRef,
        id: PlayerId,
        secret: Option<Box<str>>,
    ) {
        let player = &mut self.slots[slot as usize];
        player.secret = secret;
        if player.id.replace(id).is_none() {
            let hash = |slot: &Slot| self.hasher.hash_one(self.slots[*slot as usize].id);
            self.by_id.insert_unique(hash(&slot), slot, hash);
        }
    }

    pub fn rename(&mut self, PlayerRef { slot, .. }: PlayerRef, name: Name) {
        self.unlist_name(slot);
        self.slots[slot as usize].name = name;
        self.list_name(slot);
    }

    pub fn remove(&mut self, PlayerRef { slot, .. }: PlayerRef) {
        self.unlist_name(slot);
        let player = &mut self.slots[slot as usize];
        let id_hash = self.hasher.hash_one(player.id.take());
        if let Ok(entry) = self.by_id.find_entry(id_hash, |other| *other == slot) {
            entry.remove();
        }
        player.secret = None;
        player.generation = player.generation.wrapping_add(1);
        self.free.push(slot);
    }

    fn refer(&self, slot: Slot) -> PlayerRef {
        PlayerRef { slot, generation: self.slots[slot as usize].generation }
    }

    fn looks_of(&self, name: &Name) -> impl Iterator<Item = u64> + use<> {
        name.skeletons().map(|skeleton| self.hasher.hash_one(skeleton)).into_iter()
    }

    fn list_name(&mut self, slot: Slot) {
        let hash = |slot: &Slot| self.hasher.hash_one(self.slots[*slot as usize].name.key());
        self.by_name.insert_unique(hash(&slot), slot, hash);
        let script = usize::from(!self.name(slot).as_str().is_ascii());
        for look in self.looks_of(self.name(slot)) {
            self.looks.entry(look).or_default()[script] += 1;
        }
    }

    fn unlist_name(&mut self, slot: Slot) {
        let hash = self.hasher.hash_one(self.name(slot).key());
        if let Ok(entry) = self.by_name.find_entry(hash, |other| *other == slot) {
            entry.remove();
        }
        let script = usize::from(!self.name(slot).as_str().is_ascii());
        for look in self.looks_of(self.name(slot)) {
            let counts = self.looks.entry(look).or_default();
            counts[script] -= 1;
            if *counts == [0, 0] {
                self.looks.remove(&look);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn look_alikes_are_found_until_the_name_is_removed() {
        let name = |text| Name::parse(text).unwrap();
        let mut players = Players::default();
        let tom = players.insert(name("TOM"));
        players.insert(name("Ian"));
        players.insert(name("асе"));
        assert!(players.has_look_alike(&name("ТОМ")));
        assert!(players.has_look_alike(&name("ACE")));
        assert!(!players.has_look_alike(&name("lan")));
        assert!(!players.has_look_alike(&name("T0M")));
        players.remove(tom);
        assert!(!players.has_look_alike(&name("ТОМ")));
    }
}
