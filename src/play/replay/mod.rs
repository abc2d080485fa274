//! A match as it is kept: its seed and its moves, from which the rest is played again.

mod encoding;
mod id;

use crate::engine::{
    Action, Duel, Forfeit, GameId, Hex, HouseBot, Mode, Position, SealedDice, Side, Sight, Turn,
    View,
};
use crate::player::{Kind, Name};
pub use encoding::{pack, unpack};
pub use id::MatchId;

/// `P` is how a player is known: by reference in the hall, by id in the store, by name when shown.
#[derive(Clone, Debug, PartialEq)]
pub struct KeptMatch<P> {
    pub id: MatchId,
    /// In microseconds of Unix time. It is 0 until the hall queues the match for the store.
    pub ended: u64,
    pub game: GameId,
    pub mode: Mode,
    /// By side, with the rating that the opponent was shown.
    pub players: [(Participant<P>, Option<i32>); 2],
    pub seed: Hex,
    pub actions: Vec<Action>,
    pub winner: Side,
    /// The loser's.
    pub forfeit: Option<Forfeit>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Participant<P> {
    House(HouseBot),
    Client(P, Kind),
    /// By the admin.
    Removed(Kind),
}

/// One step of a match that is played again.
#[derive(Clone, Copy, Debug)]
pub enum Happening {
    Saw(Side, Sight),
    /// With all that the side knew.
    Chose(Side, View, Action),
}

/// A match, and the side from which it is told.
pub type Replay = (KeptMatch<Name>, Side);

impl<P> KeptMatch<P> {
    pub fn clients(&self) -> impl Iterator<Item = (Side, &P, Kind)> {
        Side::BOTH.into_iter().filter_map(|side| match self.player(side) {
            Participant::Client(player, kind) => Some((side, player, *kind)),
            _ => None,
        })
    }

    pub fn player(&self, side: Side) -> &Participant<P> {
        &self.players[side as usize].0
    }

    /// The side of this player. In a match with themselves, it is the one of this kind.
    pub fn side_of(&self, player: &P, kind: Kind) -> Option<Side>
    where
        P: PartialEq,
    {
        self.clients().filter(|it| it.1 == player).min_by_key(|it| it.2 != kind).map(|it| it.0)
    }

    /// A player for whom `convert` has nothing counts as removed.
    pub fn with_players<Q>(&self, mut convert: impl FnMut(&P) -> Option<Q>) -> KeptMatch<Q> {
        let players = self.players.each_ref().map(|(player, rating)| {
            let player = match player {
                Participant::House(bot) => Participant::House(*bot),
                Participant::Removed(kind) => Participant::Removed(*kind),
                Participant::Client(player, kind) => convert(player)
                    .map_or(Participant::Removed(*kind), |it| Participant::Client(it, *kind)),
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
    pub fn happenings(&self) -> Vec<Happening> {
        let (mut dice, mut actions) = (SealedDice::from_seed(self.seed), self.actions.iter());
        let (mut all, mut next): (_, Option<Position>) = (Vec::new(), self.game.first_position());
        while let Some(position) = next {
            next = match position.turn() {
                Turn::WonBy(_) => None,
                Turn::Draw => Some(
                    position.draw(dice.roll(), &mut |side, it| all.push(Happening::Saw(side, it))),
                ),
                Turn::Ask(side) => actions.next().and_then(|action| {
                    all.push(Happening::Chose(side, position.view(side), *action));
                    position.act(*action, &mut |side, it| all.push(Happening::Saw(side, it)))
                }),
            };
        }
        all
    }

    pub fn sights(&self, viewer: Side) -> impl Iterator<Item = Sight> {
        self.happenings().into_iter().filter_map(move |it| match it {
            Happening::Saw(side, sight) if side == viewer => Some(sight),
            _ => None,
        })
    }
}

impl Participant<Name> {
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
