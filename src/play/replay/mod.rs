//! A match as it is kept: its seed and its moves, from which the rest is played again.

mod encoding;
mod id;
mod scene;

use smallvec::SmallVec;

use crate::engine::{
    Action, Duel, DuelEvent, Forfeit, GameId, Hex, HouseBot, Mode, Position, SealedDice, Side,
    Turn, View,
};
use crate::player::{Kind, Name};
pub use encoding::{pack, unpack};
pub use id::MatchId;
pub use scene::Scene;

/// The moves of both sides. Most matches of Liar's dice allocate nothing for them.
pub type Actions = SmallVec<[Action; 56]>;

/// `P` is how a player is known: by reference in the hall, by id in the store, by name when shown.
#[derive(Clone, Debug, PartialEq)]
pub struct KeptMatch<P> {
    pub id: MatchId,
    /// The unit is a microsecond of Unix time. It is 0 until the hall queues the match for the store.
    pub ended: u64,
    pub game: GameId,
    pub mode: Mode,
    /// Each side has its player, and the rating that the opponent was shown.
    pub players: [(KeptPlayer<P>, Option<i32>); 2],
    pub seed: Hex,
    pub actions: Actions,
    pub winner: Side,
    /// The loser's.
    pub forfeit: Option<Forfeit>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum KeptPlayer<P> {
    House(HouseBot),
    Client(P, Kind),
    /// The admin has removed the player.
    Removed(Kind),
}

/// One die or one move of a match that is played again.
#[derive(Clone, Debug)]
pub struct Step {
    /// The move, with who made it and all that they knew. `None` for a die.
    pub choice: Option<(Side, View, Action)>,
    pub events: Vec<DuelEvent>,
    pub after: Position,
}

/// A match, and the side from which it is told.
pub type Replay = (KeptMatch<Name>, Side);

impl<P> KeptMatch<P> {
    pub fn clients(&self) -> impl Iterator<Item = (Side, &P, Kind)> {
        Side::BOTH.into_iter().filter_map(|side| match self.player(side) {
            KeptPlayer::Client(player, kind) => Some((side, player, *kind)),
            _ => None,
        })
    }

    pub fn player(&self, side: Side) -> &KeptPlayer<P> {
        &self.players[side as usize].0
    }

    /// The side of this player. In a match with themselves, it is the one of this kind.
    pub fn side_of(&self, player: &P, kind: Kind) -> Option<Side>
    where
        P: PartialEq,
    {
        self.clients()
            .filter(|(_, client, _)| *client == player)
            .min_by_key(|(_, _, held_as)| *held_as != kind)
            .map(|(side, ..)| side)
    }

    /// A player for whom `convert` has nothing counts as removed.
    pub fn with_players<Q>(&self, mut convert: impl FnMut(&P) -> Option<Q>) -> KeptMatch<Q> {
        let players = self.players.each_ref().map(|(player, rating)| {
            let player = match player {
                KeptPlayer::House(bot) => KeptPlayer::House(*bot),
                KeptPlayer::Removed(kind) => KeptPlayer::Removed(*kind),
                KeptPlayer::Client(player, kind) => convert(player)
                    .map_or(KeptPlayer::Removed(*kind), |it| KeptPlayer::Client(it, *kind)),
            };
            (player, *rating)
        });
        let Self { id, ended, game, mode, seed, winner, forfeit, .. } = *self;
        let actions = self.actions.clone();
        KeptMatch { id, ended, game, mode, players, seed, actions, winner, forfeit }
    }

    pub fn unix_time(&self) -> u64 {
        self.ended / 1_000_000
    }

    pub fn seal(&self) -> Hex {
        SealedDice::from_seed(self.seed).seal()
    }

    /// Plays it again, up to its end or its forfeit.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        let (mut dice, mut actions) = (SealedDice::from_seed(self.seed), self.actions.iter());
        let mut position = self.game.first_position();
        std::iter::from_fn(move || {
            let (before, mut events) = (position?, Vec::new());
            let tell = &mut |event| events.push(event);
            let (choice, after) = match before.turn() {
                Turn::WonBy(_) => return None,
                Turn::Roll => (None, before.draw(dice.roll(), tell)),
                Turn::Ask(side) => {
                    let action = *actions.next()?;
                    (Some((side, before.view(side), action)), before.act(action, tell)?)
                }
            };
            position = Some(after);
            Some(Step { choice, events, after })
        })
    }

    /// What one side saw of it, or with `None` everything.
    pub fn events(&self, viewer: Option<Side>) -> Vec<DuelEvent> {
        let seen = |event| viewer.map_or(event, |side| Position::seen_by(event, side));
        self.steps().flat_map(|step| step.events).map(seen).collect()
    }
}

impl KeptMatch<Name> {
    /// What a replay calls each side, even if one was removed or both have one name.
    pub fn distinct_names(&self) -> [String; 2] {
        Side::BOTH.map(|side| match self.player(side).name() {
            "-" => "(removed)".to_owned(),
            name if name == self.player(side.other()).name() => {
                format!("{name} ({})", side as usize + 1)
            }
            name => name.to_owned(),
        })
    }

    /// Who won, and by what score.
    pub fn ending(&self, winner: &str) -> String {
        let end = self.steps().last().filter(|_| self.forfeit.is_none());
        let score = end.map(|it| format!(", {}", it.after.score(self.winner)));
        format!("{winner} wins{}.", score.unwrap_or_default())
    }
}

impl KeptPlayer<Name> {
    pub fn name(&self) -> &str {
        match self {
            Self::House(bot) => bot.name(),
            Self::Client(name, _) => name.as_str(),
            Self::Removed(_) => "-",
        }
    }

    pub fn kind_word(&self) -> &'static str {
        match self {
            Self::House(_) => "house",
            Self::Client(_, kind) | Self::Removed(kind) => kind.word(),
        }
    }
}
