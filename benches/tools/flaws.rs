//! Players with known flaws, and players that follow the advice, to check that it is true and that it pays.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use dicehall::internals::engine::liar::house::{regular, shark};
use dicehall::internals::engine::liar::review::advice::{Habit, habits};
use dicehall::internals::engine::liar::review::{Kind, REVIEW, Reading};
use dicehall::internals::engine::liar::{Bid, Hand, Liar, Move, View, WILD};
use dicehall::internals::engine::{Counts, Die, Duel, Findings, Side, Turn};

pub type Player = fn(View, &mut dyn Rng) -> Move;

pub const REGULAR: Player = regular;

/// This is the `decide` of the starters.
pub const STARTER: Player = |view, _| match view.bid {
    None => Move::Bid(Bid { count: 1, face: view.dice.faces()[0] }),
    Some(bid) if 3 * bid.count >= 3 * bid.found_in(view.dice) + view.theirs => Move::Call,
    Some(bid) => Move::Bid(Bid { count: bid.count + 1, ..bid }),
};

const PASSES_OVER: &str = "You pass over your likeliest raise";

/// Each flaw, the words with which the first advice must name it, and the flawed player.
pub const FLAWS: [(&str, &str, Player); 8] = [
    ("calls any bid under 70%", "You call too soon", |view, rng| match view.bid {
        Some(bid) if view.chance(bid) < 0.7 => Move::Call,
        _ => regular(view, rng),
    }),
    ("calls only a bid under 3%", "You call too late", |view, rng| {
        let is_believed = view.bid.is_some_and(|bid| view.chance(bid) >= 0.03);
        let named = view.bid.map_or(0, |bid| 1 << bid.face);
        match (regular(view, rng), Reading { view, named }.likeliest_bid()) {
            (Move::Call, Some((bid, _))) if is_believed => Move::Bid(bid),
            (chosen, _) => chosen,
        }
    }),
    ("opens two above its dice", "You open higher", |view, rng| {
        changed(view, rng, |bid| {
            view.bid.is_none().then_some(Bid { count: bid.found_in(view.dice) + 2, ..bid })
        })
    }),
    ("raises by one too many", PASSES_OVER, |view, rng| {
        changed(view, rng, |bid| view.bid.map(|_| Bid { count: bid.count + 1, ..bid }))
    }),
    ("never changes the face", PASSES_OVER, |view, rng| {
        changed(view, rng, |_| view.bid.map(|bid| Bid { count: bid.count + 1, ..bid }))
    }),
    ("takes sixes for any face", PASSES_OVER, |view, rng| {
        changed(view, rng, |_| view.bid.map(|bid| Bid { face: WILD, ..bid }))
    }),
    ("raises on any face", PASSES_OVER, |view, rng| {
        let face = rng.random_range(1..WILD);
        changed(view, rng, |_| view.bid.and(view.raises().find(|it| it.face == face)))
    }),
    ("forgets that its sixes are wild", "You call too soon", |view, rng| {
        let plain: Vec<_> =
            view.dice.faces().iter().copied().filter(|face| *face != WILD).collect();
        let blind = View { dice: Hand::new(&plain), ..view };
        match view.bid {
            Some(bid) if bid.face != WILD && regular(blind, rng) == Move::Call => Move::Call,
            _ => regular(view, rng),
        }
    }),
];

/// Plays as `@regular`, but with another bid wherever `change` gives one that is allowed.
fn changed(view: View, rng: &mut dyn Rng, change: impl Fn(Bid) -> Option<Bid>) -> Move {
    match regular(view, rng) {
        Move::Bid(bid) => Move::Bid(change(bid).filter(|it| view.allows(*it)).unwrap_or(bid)),
        call => call,
    }
}

/// A player, with the edits that it has been advised to make.
#[derive(Clone)]
pub struct Bot {
    player: Player,
    /// Each edit makes the other choice in these kinds of move.
    edits: Vec<Vec<Kind>>,
}

pub struct Run {
    pub matches: u64,
    pub wins: u64,
    pub counts: Counts,
}

impl Bot {
    pub fn new(player: Player) -> Self {
        Self { player, edits: Vec::new() }
    }

    pub fn mending(&self, habit: &Habit) -> Self {
        let mut bot = self.clone();
        bot.edits.push(habit.kinds.clone());
        bot
    }

    fn choose(&self, reading: Reading, rng: &mut dyn Rng) -> Move {
        let best = reading.likeliest_bid();
        let likeliest = || best.map_or(Move::Call, |(bid, _)| Move::Bid(bid));
        self.edits.iter().fold((self.player)(reading.view, rng), |chosen, edit| {
            let is_edited =
                reading.kinds(chosen, best).iter().flatten().any(|kind| edit.contains(kind));
            match edit[0] {
                Kind::RiskyRaise if reading.view.bid.is_some() && chosen != Move::Call => {
                    likeliest()
                }
                _ if !is_edited => chosen,
                Kind::Raise(_) => Move::Call,
                _ => likeliest(),
            }
        })
    }

    pub fn against_shark(&self, matches: u64, seed: u64) -> Run {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut run = Run { matches, wins: 0, counts: Counts::default() };
        for seat in Side::BOTH.into_iter().cycle().take(matches as usize) {
            let (mut state, mut moves, mut named) = (Liar::START, Vec::new(), 0);
            run.wins += loop {
                state = match state.turn() {
                    Turn::WonBy(side) => break u64::from(side == seat),
                    Turn::Roll => {
                        named = 0;
                        state.draw(Die::SIX.roll(rng), &mut |_| ())
                    }
                    Turn::Ask(side) => {
                        let view = state.view(side);
                        let chosen = if side == seat {
                            named |= view.bid.map_or(0, |bid| 1 << bid.face);
                            self.choose(Reading { view, named }, rng)
                        } else {
                            shark(view, rng)
                        };
                        moves.push((state, chosen));
                        state.act(chosen, &mut |_| ()).expect("a legal move")
                    }
                };
            };
            (REVIEW.count)(&moves, seat, &mut run.counts);
        }
        run
    }
}

impl Run {
    pub fn share(&self) -> f64 {
        self.wins as f64 / self.matches as f64
    }

    pub fn findings(&self) -> Findings {
        (REVIEW.findings)(&self.counts, self.matches)
    }

    pub fn habits(&self) -> Vec<Habit> {
        habits(&self.counts, self.matches)
    }
}
