//! Every known name, found by name, by its id in the store, or by how it looks.

use std::hash::BuildHasher;
use std::num::NonZeroI64;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::player::Name;

/// A player's key in the store. It is never reused.
pub type PlayerId = NonZeroI64;

/// A player's position in [`Players`]. A removed player's index is given to a later one.
pub type PlayerIndex = u32;

/// A handle to one player. After their removal it finds nobody, even if the index is reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PlayerRef {
    pub index: PlayerIndex,
    generation: u32,
}

impl PlayerRef {
    pub const NOBODY: Self = Self::first_at(PlayerIndex::MAX);

    pub const fn first_at(index: PlayerIndex) -> Self {
        Self { index, generation: 0 }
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

/// One of a name's [skeletons](Name::skeletons), by its hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Look {
    short_hash: u32,
    index: PlayerIndex,
}

impl Look {
    /// `HashTable` uses both the high and the low bits of a hash, so the short one fills both.
    fn hash(&self) -> u64 {
        u64::from(self.short_hash) << 32 | u64::from(self.short_hash)
    }
}

/// The methods that change a player must be given one that [`get`](Self::get) still finds.
#[derive(Debug, Default)]
pub struct Players {
    all: Vec<Player>,
    free: Vec<PlayerIndex>,
    hasher: DefaultHashBuilder,
    by_name: HashTable<PlayerIndex>,
    by_id: HashTable<PlayerIndex>,
    /// An entry keeps its hash, because a skeleton is slow to compute again when the table grows.
    looks: HashTable<Look>,
}

impl Players {
    /// Each player's index is their position in `stored`.
    pub fn of(stored: Vec<StoredPlayer>) -> Self {
        let mut players = Self {
            all: Vec::with_capacity(stored.len()),
            by_name: HashTable::with_capacity(stored.len()),
            by_id: HashTable::with_capacity(stored.len()),
            looks: HashTable::with_capacity(stored.len()),
            ..Self::default()
        };
        for StoredPlayer { id, name, secret } in stored {
            let player = players.insert(name);
            players.update(player, id, secret);
        }
        players
    }

    pub fn get(&self, player: PlayerRef) -> Option<&Player> {
        self.all.get(player.index as usize).filter(|it| it.generation == player.generation)
    }

    pub fn name_of(&self, player: PlayerRef) -> Option<Name> {
        self.get(player).map(|it| it.name.clone())
    }

    pub fn find(&self, name: &Name) -> Option<PlayerRef> {
        let found = |index: &PlayerIndex| self.name(*index) == name;
        self.by_name.find(self.hasher.hash_one(name.key()), found).map(|index| self.refer(*index))
    }

    /// The player with this name, if they are not in the store yet.
    pub fn find_unstored(&self, name: &Name) -> Option<PlayerRef> {
        self.find(name).filter(|it| self.all[it.index as usize].id.is_none())
    }

    pub fn find_id(&self, id: PlayerId) -> Option<PlayerRef> {
        let found = |index: &PlayerIndex| self.all[*index as usize].id == Some(id);
        self.by_id.find(self.hasher.hash_one(Some(id)), found).map(|index| self.refer(*index))
    }

    /// Whether a new name could pass for a known one. Two ASCII names never count, or `Ian` would
    /// bar `lan`.
    pub fn has_look_alike(&self, name: &Name) -> bool {
        name.skeletons().iter().any(|own| {
            let is_alike = |look: &Look| {
                let other = self.name(look.index);
                !(name.as_str().is_ascii() && other.as_str().is_ascii())
                    && other.skeletons().contains(own)
            };
            self.looks.find(self.look(own, 0).hash(), is_alike).is_some()
        })
    }

    fn name(&self, index: PlayerIndex) -> &Name {
        &self.all[index as usize].name
    }

    /// Adds a name that [`find`](Self::find) does not know.
    pub fn insert(&mut self, name: Name) -> PlayerRef {
        let index = if let Some(index) = self.free.pop() {
            self.all[index as usize].name = name;
            index
        } else {
            self.all.push(Player { name, id: None, secret: None, generation: 0 });
            (self.all.len() - 1) as PlayerIndex
        };
        self.list_name(index);
        self.refer(index)
    }

    /// Sets the player's id and secret to those in the store.
    pub fn update(&mut self, player: PlayerRef, id: PlayerId, secret: Option<Box<str>>) {
        let index = player.index;
        let player = &mut self.all[index as usize];
        player.secret = secret;
        if player.id.replace(id).is_none() {
            let hash = |index: &PlayerIndex| self.hasher.hash_one(self.all[*index as usize].id);
            self.by_id.insert_unique(hash(&index), index, hash);
        }
    }

    pub fn rename(&mut self, PlayerRef { index, .. }: PlayerRef, name: Name) {
        self.unlist_name(index);
        self.all[index as usize].name = name;
        self.list_name(index);
    }

    pub fn remove(&mut self, PlayerRef { index, .. }: PlayerRef) {
        self.unlist_name(index);
        let player = &mut self.all[index as usize];
        remove_entry(&mut self.by_id, self.hasher.hash_one(player.id.take()), index);
        player.secret = None;
        player.generation = player.generation.wrapping_add(1);
        self.free.push(index);
    }

    fn refer(&self, index: PlayerIndex) -> PlayerRef {
        PlayerRef { index, generation: self.all[index as usize].generation }
    }

    fn look(&self, skeleton: &str, index: PlayerIndex) -> Look {
        Look { short_hash: self.hasher.hash_one(skeleton) as u32, index }
    }

    fn looks_of(&self, index: PlayerIndex) -> impl Iterator<Item = Look> + use<> {
        let looks = self.name(index).skeletons().map(|it| self.look(&it, index));
        looks.into_iter().take(1 + usize::from(looks[0] != looks[1]))
    }

    fn list_name(&mut self, index: PlayerIndex) {
        let hash = |index: &PlayerIndex| self.hasher.hash_one(self.all[*index as usize].name.key());
        self.by_name.insert_unique(hash(&index), index, hash);
        for look in self.looks_of(index) {
            self.looks.insert_unique(look.hash(), look, Look::hash);
        }
    }

    fn unlist_name(&mut self, index: PlayerIndex) {
        let hash = self.hasher.hash_one(self.name(index).key());
        remove_entry(&mut self.by_name, hash, index);
        for look in self.looks_of(index) {
            remove_entry(&mut self.looks, look.hash(), look);
        }
    }
}

fn remove_entry<T: PartialEq>(table: &mut HashTable<T>, hash: u64, value: T) {
    if let Ok(entry) = table.find_entry(hash, |other| *other == value) {
        entry.remove();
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
