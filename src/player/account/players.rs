//! Every known name, found by name, by its id in the store, or by how it looks.

use std::hash::BuildHasher;
use std::num::NonZeroI64;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::player::Name;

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

impl PlayerRef {
    pub const NOBODY: Self = Self::first_in(Slot::MAX);

    pub const fn first_in(slot: Slot) -> Self {
        Self { slot, generation: 0 }
    }
}

#[derive(Debug)]
pub struct StoredPlayer {
    pub id: PlayerId,
    pub name: Name,
    pub secret: Option<Box<str>>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Look {
    short_hash: u32,
    slot: Slot,
}

impl Look {
    /// A table goes by both ends of a hash.
    fn hash(&self) -> u64 {
        u64::from(self.short_hash) << 32 | u64::from(self.short_hash)
    }
}

/// A method that changes a player takes only one that [`get`](Self::get) finds.
#[derive(Debug, Default)]
pub struct Players {
    slots: Vec<Player>,
    free: Vec<Slot>,
    hasher: DefaultHashBuilder,
    by_name: HashTable<Slot>,
    by_id: HashTable<Slot>,
    /// For each of a name's skeletons. The hash is kept, since a skeleton is slow to make again.
    looks: HashTable<Look>,
}

impl Players {
    /// Each gets the slot of their place in `stored`.
    pub fn of(stored: Vec<StoredPlayer>) -> Self {
        let [by_name, by_id] = [(); 2].map(|()| HashTable::with_capacity(stored.len()));
        let looks = HashTable::with_capacity(stored.len());
        let mut players = Self {
            slots: Vec::with_capacity(stored.len()),
            by_name,
            by_id,
            looks,
            ..Self::default()
        };
        for StoredPlayer { id, name, secret } in stored {
            let player = players.insert(name);
            players.update(player, id, secret);
        }
        players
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
        name.skeletons().iter().any(|own| {
            let is_alike = |look: &Look| {
                let other = self.name(look.slot);
                !(name.as_str().is_ascii() && other.as_str().is_ascii())
                    && other.skeletons().contains(own)
            };
            self.looks.find(self.look(own, 0).hash(), is_alike).is_some()
        })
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

    fn look(&self, skeleton: &str, slot: Slot) -> Look {
        Look { short_hash: self.hasher.hash_one(skeleton) as u32, slot }
    }

    fn looks_of(&self, slot: Slot) -> impl Iterator<Item = Look> + use<> {
        let looks = self.name(slot).skeletons().map(|it| self.look(&it, slot));
        looks.into_iter().take(1 + usize::from(looks[0] != looks[1]))
    }

    fn list_name(&mut self, slot: Slot) {
        let hash = |slot: &Slot| self.hasher.hash_one(self.slots[*slot as usize].name.key());
        self.by_name.insert_unique(hash(&slot), slot, hash);
        for look in self.looks_of(slot) {
            self.looks.insert_unique(look.hash(), look, Look::hash);
        }
    }

    fn unlist_name(&mut self, slot: Slot) {
        let hash = self.hasher.hash_one(self.name(slot).key());
        if let Ok(entry) = self.by_name.find_entry(hash, |other| *other == slot) {
            entry.remove();
        }
        for look in self.looks_of(slot) {
            if let Ok(entry) = self.looks.find_entry(look.hash(), |other| *other == look) {
                entry.remove();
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
