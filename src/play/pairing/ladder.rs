//! The ladder of one duel and one kind of player.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rand::{Rng, RngExt};

use super::Ticket;
use crate::engine::{GameId, HouseBot};
use crate::limits::{BOT_WAIT, FREE_TIME, LADDER_MEMORY, PERSON_WAIT};
use crate::player::{Kind, PlayerRef};

/// Ratings are blurred by up to this much, so that near ones are likelier to meet but all can.
const BLUR: i32 = 300;
/// After this many players in a row comes the house, which ties every rating to one scale.
const PLAYERS_IN_A_ROW: u8 = 3;
/// A bot that kept its opponent waiting meets only the house for this many times as long.
const SLOW_PENALTY: u32 = 3;
/// A bot may take `1 / SLOW_MARGIN` longer than its opponent, since one side may move more often.
const SLOW_MARGIN: u32 = 2;

#[derive(Clone, Copy, Debug)]
pub struct LadderPlayer {
    pub ticket: Ticket,
    pub player: PlayerRef,
    pub rating: i32,
    /// The strongest house bot that they may be given.
    pub strongest: HouseBot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    Players(Ticket, Ticket),
    House(Ticket, HouseBot),
}

#[derive(Clone, Copy, Debug)]
struct History {
    paired_at: Instant,
    players_in_a_row: u8,
    house_only_until: Instant,
}

#[derive(Debug)]
pub struct Ladder {
    game: GameId,
    kind: Kind,
    /// Each with the time at which it gets the house instead.
    waiting: Vec<(LadderPlayer, Instant)>,
    /// The names that wait or play another name, and since when. Their other connections get the
    /// house, so that a name weighs as one.
    engaged: HashMap<PlayerRef, Instant>,
    histories: HashMap<PlayerRef, History>,
    /// Up to two names that are expected back soon, and by when. With two, whoever enters finds at
    /// least one that is not their own.
    expected: Vec<(PlayerRef, Instant)>,
    forget_at: Instant,
}

impl Ladder {
    pub fn new(game: GameId, kind: Kind, now: Instant) -> Self {
        let (waiting, engaged, histories, expected) = Default::default();
        Self { game, kind, waiting, engaged, histories, expected, forget_at: now + LADDER_MEMORY }
    }

    /// A player who is alone gets the house at once, and so does a name that is engaged already.
    /// Others wait for [`pair`](Self::pair).
    pub fn enter(
        &mut self,
        entry: LadderPlayer,
        others_are_online: bool,
        now: Instant,
        rng: &mut dyn Rng,
    ) -> Option<Pairing> {
        if now >= self.forget_at {
            self.histories.retain(|_, it| now < it.paired_at + LADDER_MEMORY);
            self.engaged.retain(|_, since| now < *since + LADDER_MEMORY);
            self.forget_at = now + LADDER_MEMORY;
        }
        if self.engaged.contains_key(&entry.player) {
            return Some(self.house_for(entry, rng));
        }
        let history = self.histories.get(&entry.player).copied();
        if history.is_some_and(|it| now < it.house_only_until) {
            return Some(self.with_house(entry, now, rng));
        }
        let since_last_pairing =
            history.map_or(Duration::ZERO, |it| now - it.paired_at).min(BOT_WAIT);
        // That is about as long as the player's last match. A bot waits no longer than that, and is
        // expected back unless its next match takes twice as long.
        self.note_expected(entry.player, now + BOT_WAIT + 2 * since_last_pairing, now);
        let has_company = self.expected.len() > 1;
        if !(others_are_online || has_company || !self.waiting.is_empty()) {
            return Some(self.with_house(entry, now, rng));
        }
        self.engaged.insert(entry.player, now);
        self.waiting.push((
            entry,
            now + if self.kind == Kind::Human { PERSON_WAIT } else { since_last_pairing },
        ));
        None
    }

    /// Takes one who waits off the ladder.
    pub fn withdraw(&mut self, ticket: Ticket) -> Option<LadderPlayer> {
        let at = self.waiting.iter().position(|(entry, _)| entry.ticket == ticket)?;
        let (entry, _) = self.waiting.swap_remove(at);
        self.engaged.remove(&entry.player);
        Some(entry)
    }

    /// To be called at every pairing gap. `next` is the time of the call after this one.
    pub fn pair(&mut self, now: Instant, next: Instant, rng: &mut dyn Rng) -> Vec<Pairing> {
        let is_due_the_house = |(entry, _): &mut (LadderPlayer, Instant)| {
            self.histories
                .get(&entry.player)
                .is_some_and(|history| history.players_in_a_row >= PLAYERS_IN_A_ROW)
        };
        let mut for_house: Vec<_> = self.waiting.extract_if(.., is_due_the_house).collect();
        let mut rest = std::mem::take(&mut self.waiting);
        // Drawn by lot, or it would always be the one at an end of the ratings.
        let odd = (rest.len() % 2 == 1).then(|| rest.swap_remove(rng.random_range(..rest.len())));
        rest.sort_by_cached_key(|(entry, _)| entry.rating + rng.random_range(-BLUR..=BLUR));
        let mut pairings = Vec::new();
        for [(a, _), (b, _)] in rest.as_chunks().0 {
            for player in [a.player, b.player] {
                self.paired(player, now).players_in_a_row += 1;
            }
            pairings.push(Pairing::Players(a.ticket, b.ticket));
        }
        self.waiting.extend(odd);
        for_house.extend(self.waiting.extract_if(.., |(_, until)| *until < next));
        pairings.extend(for_house.into_iter().map(|(entry, _)| self.with_house(entry, now, rng)));
        pairings
    }

    pub fn with_house(&mut self, entry: LadderPlayer, now: Instant, rng: &mut dyn Rng) -> Pairing {
        self.engaged.remove(&entry.player);
        self.paired(entry.player, now).players_in_a_row = 0;
        self.house_for(entry, rng)
    }

    fn house_for(&self, entry: LadderPlayer, rng: &mut dyn Rng) -> Pairing {
        let aim = entry.rating + rng.random_range(-BLUR..=BLUR);
        let nearest = HouseBot::ALL
            .into_iter()
            .take(entry.strongest as usize + 1)
            .min_by_key(|bot| bot.rating(self.game).map(|it| it.abs_diff(aim)));
        Pairing::House(entry.ticket, nearest.unwrap_or(HouseBot::Regular))
    }

    /// To be called when a match between two players has ended, with how long each took.
    pub fn report(&mut self, times: [(PlayerRef, Duration); 2], now: Instant) {
        for (player, _) in times {
            self.engaged.remove(&player);
        }
        if self.kind == Kind::Human {
            return;
        }
        for [(player, own), (_, other)] in [times, [times[1], times[0]]] {
            if let Some(history) = self.histories.get_mut(&player)
                && own > other + FREE_TIME.max(other / SLOW_MARGIN)
            {
                history.house_only_until =
                    history.house_only_until.max(now + SLOW_PENALTY * (own - other));
                self.expected.retain(|(other, _)| *other != player);
            } else {
                // Otherwise the first player back from a long match would seem to be alone.
                self.note_expected(player, now + BOT_WAIT, now);
            }
        }
    }

    /// Notes that a name will be back by `until`, and keeps the one other that is expected latest.
    fn note_expected(&mut self, player: PlayerRef, until: Instant, now: Instant) {
        self.expected.retain(|(other, back_by)| *other != player && now < *back_by);
        self.expected.sort_by_key(|(_, back_by)| std::cmp::Reverse(*back_by));
        self.expected.truncate(1);
        self.expected.push((player, until));
    }

    fn paired(&mut self, player: PlayerRef, now: Instant) -> &mut History {
        let new = History { paired_at: now, players_in_a_row: 0, house_only_until: now };
        let history = self.histories.entry(player).or_insert(new);
        history.paired_at = now;
        history
    }
}
