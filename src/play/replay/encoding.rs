//! The bytes of a kept match. Every later release must read them, so they are pinned by a fixture.

use smallvec::SmallVec;

use super::{KeptMatch, KeptPlayer, MatchId};
use crate::engine::{Action, Forfeit, GameId, Hex, HouseBot, Mode, Side};
use crate::player::{Kind, PlayerId};

/// The first byte. Any change to [`Packed`], to a game's rules or to the order in which it takes its
/// dice needs a new one, and [`unpack`] must go on reading the old.
const VERSION: u8 = 1;
/// Enough for most matches, so that packing one allocates once.
const BYTES_BESIDE_MOVES: usize = 96;

/// In postcard's encoding: the id, the end, the game, whether it was ranked, the players, the seed,
/// the moves, whether the first player won, and the forfeit.
type Packed<'a> =
    (i64, u64, &'a str, bool, [PackedPlayer<'a>; 2], [u8; 32], &'a [u8], bool, &'a str);

/// The kind or the house bot's name, the id and the rating.
type PackedPlayer<'a> = (&'a str, Option<PlayerId>, Option<i32>);

/// It is damaged, or from a later release.
#[derive(Debug, PartialEq, Eq)]
pub struct Unreadable;

pub fn pack(it: &KeptMatch<PlayerId>) -> Vec<u8> {
    let players = it.players.each_ref().map(|(player, rating)| match player {
        KeptPlayer::House(bot) => (bot.name(), None, *rating),
        KeptPlayer::Client(id, kind) => (kind.word(), Some(*id), *rating),
        KeptPlayer::Removed(kind) => (kind.word(), None, *rating),
    });
    let moves: SmallVec<[u8; 64]> = it.actions.iter().map(|action| action.0).collect();
    let (is_ranked, forfeit) = (it.mode == Mode::Ranked, it.forfeit.map_or("", Forfeit::word));
    let first_won = it.winner == Side::First;
    let packed: Packed<'_> = (
        it.id.0,
        it.ended,
        it.game.word(),
        is_ranked,
        players,
        it.seed.0,
        &moves,
        first_won,
        forfeit,
    );
    let room = Vec::with_capacity(BYTES_BESIDE_MOVES + moves.len());
    postcard::to_extend(&(VERSION, packed), room).expect("a vector has room")
}

pub fn unpack(bytes: &[u8]) -> Result<KeptMatch<PlayerId>, Unreadable> {
    let [VERSION, rest @ ..] = bytes else { return Err(Unreadable) };
    let (id, ended, game, is_ranked, players, seed, moves, first_won, forfeit): Packed<'_> =
        postcard::from_bytes(rest).map_err(|_| Unreadable)?;
    let [first, second] = players.map(|(word, id, rating)| {
        let player = match (Kind::ALL.into_iter().find(|kind| kind.word() == word), id) {
            (Some(kind), Some(id)) => KeptPlayer::Client(id, kind),
            (Some(kind), None) => KeptPlayer::Removed(kind),
            (None, _) => KeptPlayer::House(HouseBot::parse(word).ok_or(Unreadable)?),
        };
        Ok((player, rating))
    });
    Ok(KeptMatch {
        id: MatchId(id),
        ended,
        game: GameId::parse(game).ok_or(Unreadable)?,
        mode: if is_ranked { Mode::Ranked } else { Mode::Practice },
        players: [first?, second?],
        seed: Hex(seed),
        actions: moves.iter().copied().map(Action).collect(),
        winner: if first_won { Side::First } else { Side::Second },
        forfeit: [Forfeit::Left, Forfeit::Time].into_iter().find(|it| it.word() == forfeit),
    })
}
