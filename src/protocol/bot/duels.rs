//! A match, in the bot voice.

use crate::engine::{Outcome, Side};
use crate::play::replay::Replay;
use crate::play::room::MatchNote;
use crate::player::{Kind, Name};
use crate::protocol::help;
use crate::protocol::refusal::{Code, Refusal};
use crate::text::{Field, line};

pub fn tell(note: &MatchNote, out: &mut Vec<u8>) {
    match note {
        MatchNote::NoOpponent(_) => line!(
            out,
            "ERR",
            Code::NotFound.word(),
            "No opponent came, and nothing is lost. Try again, or name a house bot with its @."
        ),
        MatchNote::Begin(it) => {
            let kind = it.kind.map_or("house", Kind::word);
            line!(
                out,
                "MATCH",
                it.id,
                it.game.word(),
                it.opponent.as_str(),
                kind,
                it.rating,
                side_word(it.side)
            );
        }
        MatchNote::Seal(seal) => line!(out, "SEAL", seal),
        MatchNote::Events(side, events) => {
            for event in events {
                event.write(*side, out);
            }
        }
        MatchNote::Turn(view) => view.write_question(out),
        MatchNote::Forfeit(who, why) => line!(out, "FORFEIT", who.word(), why.word()),
        MatchNote::Seed(seed) => line!(out, "SEED", seed),
        MatchNote::Rating(rating) => line!(out, "RATING", rating.points, rating.change),
        MatchNote::Unkept => line!(out, "UNKEPT", help::UNKEPT),
        MatchNote::BadLoad(fault) => {
            line!(out, "ERR", Code::BadDice.word(), Refusal::from(*fault).words)
        }
        MatchNote::Result { game, won, mode, .. } => {
            line!(out, "RESULT", game.word(), result_word(*won), "0", mode.word())
        }
        MatchNote::WaitsForLadder
        | MatchNote::WaitsFor { .. }
        | MatchNote::TimeWarning(_)
        | MatchNote::Find(_)
        | MatchNote::SentAway
        | MatchNote::Unused(_) => {}
    }
}

pub fn list(name: &Name, matches: &[Replay], out: &mut Vec<u8>) {
    for (it, side) in matches {
        let (other, result) = (it.player(side.other()), result_word(it.winner == *side));
        line!(
            out,
            "PLAYED",
            it.id,
            it.game.word(),
            other.name(),
            other.kind_word(),
            result,
            it.mode.word(),
            it.unix_time()
        );
    }
    line!(out, "OK matches", name.as_str());
}

pub fn replay((it, side): &Replay, out: &mut Vec<u8>) {
    let (other, rating) = &it.players[side.other() as usize];
    line!(
        out,
        "MATCH",
        it.id,
        it.game.word(),
        other.name(),
        other.kind_word(),
        rating,
        side_word(*side)
    );
    tell(&MatchNote::Seal(it.seal()), out);
    tell(&MatchNote::Events(*side, it.events(Some(*side)).into()), out);
    if let Some(why) = it.forfeit {
        tell(&MatchNote::Forfeit(it.winner.other().seen_by(*side), why), out);
    }
    tell(&MatchNote::Seed(it.seed), out);
    line!(out, "OK replay", it.id, result_word(it.winner == *side));
}

fn side_word(side: Side) -> &'static str {
    if side == Side::First { "first" } else { "second" }
}

fn result_word(won: bool) -> &'static str {
    Outcome::of_play(won).verdict.word()
}
