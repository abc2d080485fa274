//! Turns the counts of `liar` into sentences: which habit costs most, and where.

use super::{Cause, Counter, Ending, Face, Kind, Risk, Situation};
use crate::engine::{Counts, Findings, Loss};
use crate::text::{grouped, percent};

/// Habits that are told, and situations that are told of one.
const TOLD_HABITS: usize = 2;
const TOLD_SITUATIONS: usize = 3;
/// A habit that costs fewer dice a match is not worth a sentence.
const NOTABLE_COST: f64 = 0.02;
/// By then a costly habit has nearly always shown.
const MATCHES_TO_FIND_A_HABIT: u64 = 1000;
/// How often a hand that goes on is taken to be won.
const OPEN_HAND: f64 = 0.5;
/// The same after a safe bid, which leaves the opponent more room than most do.
const AFTER_SAFE_BID: f64 = 0.45;
/// How often `@shark`'s first bid of a hand names its best face.
pub const SHARKS_BEST_FACE: f64 = 0.64;
/// Past this, a first bid gives the dice away.
const TELLING_BEST_FACE: f64 = 0.8;
/// Fewer bids or dice than this say little.
const ENOUGH: u64 = 50;

/// How one kind of move has gone.
#[derive(Clone, Copy)]
struct Moves {
    kind: Kind,
    made: u64,
    won: f64,
    other_was_right: f64,
    /// The dice that the other choice would have saved, as far as luck cannot explain it.
    cost: f64,
}

impl Moves {
    /// `None` if it has cost nothing.
    fn of(kind: Kind, counts: &Counts) -> Option<Self> {
        let [lost, won, lost_later, won_later, other] =
            Ending::ALL.map(|ending| counts.get(Counter::Moves(kind, ending).number()) as f64);
        let made = lost + won + lost_later + won_later;
        // A move is credited with a bluff that pays later, and is not blamed for a later mistake.
        let wins = won + won_later.max(OPEN_HAND * (lost_later + won_later));
        let other_wins = match kind {
            Kind::Raise(_) => other,
            // A true bid is no win, since the opponent need not call it.
            Kind::Call(_) | Kind::Risky(_) => other.min(AFTER_SAFE_BID * made),
        };
        // The root is two standard errors.
        let cost = other_wins - wins - made.sqrt();
        let (won, other_was_right) = ((won + won_later) / made, other / made);
        (cost > 0.0).then_some(Self { kind, made: made as u64, won, other_was_right, cost })
    }

    fn sentence(self) -> String {
        let (made, won, other) =
            (grouped(self.made), percent(self.won), percent(self.other_was_right));
        match self.kind {
            Kind::Call(at) => format!(
                "When {} you called {made} times, and it held {} of the time; your safest raise would \
                 have held {other}.",
                at.clause(),
                percent(1.0 - self.won)
            ),
            Kind::Raise(at) => format!(
                "When {} you raised {made} times, and won {won} of those hands; a call would have won \
                 {other}.",
                at.clause()
            ),
            Kind::Risky(Risk::Opening) => {
                format!("You did so {made} times, and won {won} of those hands.")
            }
            Kind::Risky(_) => format!(
                "You did so {made} times, and won {won} of those hands; your safest raise would have \
                 held {other} of the time."
            ),
        }
    }

    fn in_brief(self) -> Option<String> {
        match self.kind {
            Kind::Call(at) => {
                Some(format!("{} (it held {})", at.clause(), percent(1.0 - self.won)))
            }
            Kind::Raise(at) => {
                Some(format!("{} (it was false {})", at.clause(), percent(self.other_was_right)))
            }
            Kind::Risky(_) => None,
        }
    }
}

impl Situation {
    fn clause(self) -> String {
        let bid = match self.face {
            Face::New => "a bid on a new face",
            Face::Repeated => "their second bid on a face",
            Face::Followed => "a bid on your own face",
        };
        let theirs =
            if self.theirs == 1 { "last die".into() } else { format!("{} dice", self.theirs) };
        match self.needed {
            0 => format!("your own dice and sixes covered {bid} from their {theirs}"),
            needed if needed > self.theirs => format!("{bid} needed more than their {theirs}"),
            _ if self.theirs == 1 => format!("{bid} needed their {theirs}"),
            needed => format!("{bid} needed {needed} of their {theirs}"),
        }
    }
}

/// One way to lose dice, with the kinds of move that do, the costliest first.
struct Habit {
    heading: &'static str,
    moves: Vec<Moves>,
}

impl Habit {
    fn of(heading: &'static str, kinds: impl Iterator<Item = Kind>, counts: &Counts) -> Self {
        let mut moves: Vec<_> = kinds.filter_map(|kind| Moves::of(kind, counts)).collect();
        moves.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        Self { heading, moves }
    }

    fn cost(&self) -> f64 {
        self.moves.iter().map(|it| it.cost).sum()
    }

    fn words(&self, matches: u64) -> String {
        let (cost, worst) = (self.cost() / matches as f64, self.moves[0].sentence());
        let others = self.moves.iter().take(TOLD_SITUATIONS).skip(1).filter_map(|it| it.in_brief());
        let others = others.reduce(|a, b| format!("{a}, and when {b}"));
        let others = others.map(|it| format!(" It also happened when {it}.")).unwrap_or_default();
        format!("{}, which costs about {cost:.2} dice a match. {worst}{others}", self.heading)
    }
}

fn habits(counts: &Counts) -> Vec<Habit> {
    let risky = |risk| {
        let heading = match risk {
            Risk::Opening => "You open higher than your dice support",
            Risk::Jump => "You raise the count further than you have to",
            Risk::Sixes => "You bid sixes when another face is safer",
            Risk::TheirFace => "You stay on their face when another is safer by your own dice",
            Risk::WeakFace => "You move to a face that you hold few of when another is safer",
        };
        Habit::of(heading, [Kind::Risky(risk)].into_iter(), counts)
    };
    let mut habits = vec![
        Habit::of("You call too soon", Situation::all().map(Kind::Call), counts),
        Habit::of("You call too late", Situation::all().map(Kind::Raise), counts),
    ];
    habits.extend(Risk::ALL.map(risky));
    habits.sort_by(|a, b| b.cost().total_cmp(&a.cost()));
    habits
}

/// `None` until there is enough to go by.
fn share(counts: &Counts, part: Counter, whole: Counter) -> Option<f64> {
    let whole = counts.get(whole.number());
    (whole >= ENOUGH).then(|| counts.get(part.number()) as f64 / whole as f64)
}

pub fn best_face_share(counts: &Counts) -> Option<f64> {
    share(counts, Counter::FirstBidsOnBestFace, Counter::FirstBids)
}

fn no_habit(matches: u64) -> &'static str {
    if matches < MATCHES_TO_FIND_A_HABIT {
        "No habit stands out from luck yet. Play more matches, or go over one with replay."
    } else {
        "No one habit costs you more than luck could explain. What is left is what your bids give away, \
         and how well you read theirs. Play @sleuth to find out the first."
    }
}

pub fn findings(counts: &Counts, matches: u64) -> Findings {
    let losses = Cause::ALL.map(|cause| Loss {
        cause: cause.word(),
        words: cause.deed(),
        own: counts.get(Counter::OwnLoss(cause).number()),
        theirs: counts.get(Counter::TheirLoss(cause).number()),
    });
    let habits = habits(counts).into_iter().filter(|it| it.cost() >= NOTABLE_COST * matches as f64);
    let mut advice: Vec<_> = habits.take(TOLD_HABITS).map(|it| it.words(matches)).collect();
    if advice.is_empty() {
        advice.push(no_habit(matches).to_owned());
    }
    let lost: f64 = losses.iter().map(|it| it.own as f64).sum();
    if let Some(worst) = losses.iter().filter(|it| it.own > 0).max_by_key(|it| it.own) {
        let share = percent(worst.own as f64 / lost);
        advice.push(format!("For {share} of the dice that you lost, you had {}.", worst.words));
    }
    advice.extend(share(counts, Counter::TheirFittingDice, Counter::TheirDice).map(|share| {
        let share = percent(share);
        format!("When an opponent first named a face, {share} of their dice fitted it; by chance 33% would.")
    }));
    advice.extend(best_face_share(counts).filter(|it| *it > TELLING_BEST_FACE).map(|share| {
        format!(
            "Your first bid names your best face {} of the time, so an opponent can read your dice. \
             @shark's does {}.",
            percent(share),
            percent(SHARKS_BEST_FACE)
        )
    }));
    Findings { losses: losses.into(), skill: None, advice }
}
