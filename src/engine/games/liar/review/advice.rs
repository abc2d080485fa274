//! Which habits cost a player hands, and the edit that mends each.
//!
//! The benchmark `reports` follows each kind of advice, and measures what that gains. The estimates
//! here only choose the advice, so its sentences give counts and no cost.

use super::{Counter, Ending, Kind, Need};
use crate::engine::Counts;
use crate::text::{grouped, percent};

/// No bot in the benchmark gained from advice beyond this share, and one that learns would lose by it.
pub(super) const CEILING: (f64, &str) = (0.41, HABITS_END);
const HABITS_END: &str = "No simple habit is left to mend. A bot gets further by counting which moves win: \
                          see the guide's chapter \"A bot that learns\", at /guide/learning.";
const TOLD_HABITS: usize = 2;
/// Mending a habit that seems to cost fewer hands a match gains nothing that can be measured.
const NOTABLE_COST: f64 = 0.05;
/// The other choice must win this much more often. With less, mending one habit makes its opposite.
const LEAST_GAP: f64 = 0.05;
/// By then a costly habit has nearly always shown.
const MATCHES_TO_FIND_A_HABIT: u64 = 1000;
/// How often a hand that goes on is taken to be won.
const OPEN_HAND: f64 = 0.5;
/// A true bid is no win, since the opponent need not call it. So it is taken to win at most this often.
const AFTER_TRUE_BID: f64 = 0.55;
/// A raise in place of a call is a high bid, which wins this share of the times that it holds.
const WINS_PER_TRUE_RAISE: f64 = 0.75;
/// It is taken to win at most this often.
const AFTER_HIGH_RAISE: f64 = 0.45;
const LIKELIEST: &str = "To find that raise, work out each face's chance to hold. Count each of their \
                         dice as a 3 in 5 chance for a face that they have bid, and as 1 in 3 for another. \
                         The guide has the code.";

/// How some moves have gone.
#[derive(Clone, Copy, Default)]
struct Moves {
    made: f64,
    won: f64,
    other_was_right: f64,
    /// The other choice would have won about this many more hands.
    cost: f64,
}

impl Moves {
    /// `None` unless the other choice was surely better.
    fn of(kind: Kind, counts: &Counts) -> Option<Self> {
        let [lost, won, lost_later, won_later, other] =
            Ending::ALL.map(|ending| Counter::Moves(kind, ending).of(counts) as f64);
        let made = lost + won + lost_later + won_later;
        // A move is credited with a bluff that pays later, and is not blamed for a later mistake.
        let wins = won + won_later.max(OPEN_HAND * (lost_later + won_later));
        let other_wins = match kind {
            Kind::Raise(_) => other,
            Kind::Call(_) => (WINS_PER_TRUE_RAISE * other).min(AFTER_HIGH_RAISE * made),
            Kind::RiskyRaise => other.min(AFTER_TRUE_BID * made),
            // A safe opening is never called, so it only keeps the hand open.
            Kind::RiskyOpening => OPEN_HAND * made,
        };
        let (cost, two_standard_errors) = (other_wins - wins, made.sqrt());
        (cost > two_standard_errors + LEAST_GAP * made).then_some(Self {
            made,
            won: won + won_later,
            other_was_right: other,
            cost,
        })
    }
}

/// One way to lose hands.
pub struct Habit {
    /// These are the kinds of move in which the other choice is better. There is at least one.
    pub kinds: Vec<Kind>,
    moves: Moves,
}

impl Habit {
    fn of(kinds: impl IntoIterator<Item = Kind>, counts: &Counts) -> Self {
        let (mut costly, mut all) = (Vec::new(), Moves::default());
        for (kind, moves) in kinds.into_iter().filter_map(|it| Some((it, Moves::of(it, counts)?))) {
            costly.push(kind);
            all.made += moves.made;
            all.won += moves.won;
            all.other_was_right += moves.other_was_right;
            all.cost += moves.cost;
        }
        Self { kinds: costly, moves: all }
    }

    fn words(&self) -> String {
        let Moves { made, won, other_was_right, .. } = self.moves;
        let [won, other] = [won, other_was_right].map(|it| percent(it / made));
        let (made, needs) = (grouped(made as u64), self.needs());
        match self.kinds[0] {
            Kind::Call(_) => format!(
                "You call too soon when their bid needs {needs}. You won {won} of {made} such calls, and \
                 your likeliest raise would have held {other} of the time. Raise there."
            ),
            Kind::Raise(_) => format!(
                "You call too late when their bid needs {needs}. You won {won} of {made} hands in which \
                 you raised such a bid, and a call would have won {other}. Call there."
            ),
            Kind::RiskyRaise => format!(
                "You pass over your likeliest raise. You won {won} of the {made} hands in which you did, \
                 and it would have held {other} of the time. Make it whenever you raise."
            ),
            Kind::RiskyOpening => format!(
                "You open higher than your dice support. You won {won} of the {made} hands in which you \
                 did. Open with no more than you hold."
            ),
        }
    }

    /// Such as "1 of their 2 dice, or 2 or 3 of their 5".
    fn needs(&self) -> String {
        let needs = self.kinds.iter().filter_map(|kind| match kind {
            Kind::Call(need) | Kind::Raise(need) => Some(*need),
            Kind::RiskyRaise | Kind::RiskyOpening => None,
        });
        let needs: Vec<_> = needs.collect();
        let groups = needs.chunk_by(|a, b| a.held == b.held).map(|group| {
            let each = group.iter().map(|it| match it.needed {
                0 => "none".to_owned(),
                needed if needed > it.held => "more than all".to_owned(),
                needed => needed.to_string(),
            });
            let each = each.collect::<Vec<_>>().join(" or ");
            match group[0].held {
                1 => format!("{each} of their 1 die"),
                held => format!("{each} of their {held} dice"),
            }
        });
        groups.collect::<Vec<_>>().join(", or ")
    }
}

/// The costliest comes first.
pub fn habits(counts: &Counts, matches: u64) -> Vec<Habit> {
    let mut habits = vec![
        Habit::of(Need::all().map(Kind::Call), counts),
        Habit::of(Need::all().map(Kind::Raise), counts),
        Habit::of([Kind::RiskyRaise], counts),
        Habit::of([Kind::RiskyOpening], counts),
    ];
    habits.retain(|it| it.moves.cost >= NOTABLE_COST * matches as f64);
    habits.sort_by(|a, b| b.moves.cost.total_cmp(&a.moves.cost));
    // A small habit beside a large one is mostly a part of it, and mending it alone gains nothing.
    let largest = habits.first().map_or(0.0, |it| it.moves.cost);
    habits.retain(|it| it.moves.cost >= largest * 2.0 / 3.0);
    habits.truncate(TOLD_HABITS);
    habits
}

pub(super) fn sentences(counts: &Counts, matches: u64) -> Vec<String> {
    let habits = habits(counts, matches);
    let mut sentences: Vec<_> = habits.iter().map(Habit::words).collect();
    if let Some(at) =
        habits.iter().position(|it| matches!(it.kinds[0], Kind::Call(_) | Kind::RiskyRaise))
    {
        sentences[at] += &format!(" {LIKELIEST}");
    }
    if habits.is_empty() {
        sentences.push(match matches {
            ..MATCHES_TO_FIND_A_HABIT => "No habit stands out from luck yet. Play more matches, or go over one with replay.",
            _ => HABITS_END,
        }.to_owned());
    }
    sentences
}
