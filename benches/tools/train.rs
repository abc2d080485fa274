//! Builds `@shark`'s table: trains each pair of dice counts, and rounds the result to quarters.
//!
//! A position is its dice, the number against it, the last bid and the face of its own bid before
//! that. So it forgets most of the bidding, and is barely trained to answer a jump of over 15 bids.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::regret::{MEMORIES, Trainer, memory_of};
use dicehall::internals::engine::Faces;
use dicehall::internals::engine::liar::Hand;
use dicehall::internals::engine::liar::house::table::{self, CALL, Choices, RUN, hands};

/// Scales the steps of training, in the table that is shipped.
pub const EFFORT: u32 = 40_000;

/// The table for sides with up to `most_dice` each. The same arguments give the same bytes.
pub fn build(most_dice: u8, effort: u32) -> Vec<u8> {
    let last_row = table::row_index(&vec![6; most_dice.into()], Faces::MOST as u8);
    let mut rows = vec![Default::default(); last_row + 1];
    for more in 1..=most_dice {
        for fewer in 1..=more {
            // More dice need more steps, but a lopsided hand seldom decides a match.
            let steps = effort * u32::from(fewer * (more + fewer));
            // Unlike `StdRng`, this generator is the same in every version of `rand`.
            let mut rng = Xoshiro256PlusPlus::seed_from_u64((more * 10 + fewer).into());
            let trainer = Trainer::trained([more, fewer], steps, &mut rng);
            for (mine, theirs) in [(more, fewer), (fewer, more)] {
                for (dice, _) in hands(mine) {
                    rows[table::row_index(&dice.faces(), theirs)] =
                        row(&trainer, dice, mine + theirs);
                }
            }
        }
    }
    encode(&rows)
}

/// A position that the row's own bids cannot lead to is left as a call, which takes no room.
fn row(trainer: &Trainer, dice: Hand, in_play: u8) -> (Choices, Vec<Choices>) {
    let openings = quarters(trainer.opening(dice));
    let mut answers = vec![Choices::default(); table::position(in_play, MEMORIES, 1)];
    let mut reached_from = [usize::MAX; MEMORIES];
    reached_from[0] = 0;
    note_raises(&mut reached_from, 0, openings);
    for rank in 1..=usize::from(in_play) * 6 {
        for memory in 0..MEMORIES {
            if rank < reached_from[memory] {
                continue;
            }
            let choices = quarters(trainer.answer(dice, memory, rank));
            answers[table::position(in_play, memory, rank)] = choices;
            note_raises(&mut reached_from, rank, choices);
        }
    }
    (openings, answers)
}

/// After a raise, any higher bid may have to be answered with that raise in memory.
fn note_raises(reached_from: &mut [usize; MEMORIES], rank: usize, choices: Choices) {
    for raise in choices.iter().filter(|it| **it > 0).map(|it| rank + usize::from(*it)) {
        let from = &mut reached_from[memory_of(raise)];
        *from = (raise + 1).min(*from);
    }
}

/// Shares out four quarters by the Sainte-Laguë method, which gives none to a chance of 0.
fn quarters<const N: usize>(chances: [f32; N]) -> Choices {
    let mut given = [0.0; N];
    let mut choices: Choices = std::array::from_fn(|_| {
        let claim = |choice: usize| chances[choice] / (2.0 * given[choice] + 1.0);
        let next = (1..N).fold(0, |best, it| if claim(it) > claim(best) { it } else { best });
        given[next] += 1.0;
        next as u8
    });
    choices.sort_unstable();
    choices
}

/// The bytes of a table with these rows, each its openings and its other positions. Choices must
/// be in rising order.
pub fn encode(rows: &[(Choices, Vec<Choices>)]) -> Vec<u8> {
    let (mut offsets, mut entries) = (Vec::new(), Vec::new());
    for (openings, answers) in rows {
        offsets.extend(((rows.len() * size_of::<u32>() + entries.len()) as u32).to_le_bytes());
        entries.extend(openings);
        let runs = answers.chunk_by(|a, b| *a == CALL && *b == CALL);
        for run in runs.flat_map(|run| run.chunks(u8::MAX.into())) {
            entries.extend(match run[0] {
                CALL => [RUN, run.len() as u8],
                [a, b, c, d] => [a << 4 | b, c << 4 | d],
            });
        }
    }
    [offsets, entries].concat()
}
