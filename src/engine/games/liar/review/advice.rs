//! Turns the counts of `liar` into sentences: which habit costs most, and where.

use super::{Cause, Counter, Kind, Need, Result, Risk};
use crate::engine::{Counts, Findings, Loss};
use crate::text::{grouped, percent};

/// Habits that are told, and places that are told of one.
const TOLD_HABITS: usize = 2;
const TOLD_PLACES: usize = 3;
/// A habit that costs fewer dice a match is not worth a sentence.
const NOTABLE_COST: f64 = 0.05;
/// A hand that goes on is taken to be won this often.
const OPEN_HAND: f64 = 0.5;
/// How often `@shark`'s first bid of a hand names its best face.
pub const SHARKS_BEST_FACE: f64 = 0.63;
/// Past this, a first bid gives the dice away.
const TELLING_BEST_FACE: f64 = 0.8;
/// Fewer bids or dice than this say little.
const ENOUGH: u64 = 50;

/// How one kind of move has gone.
#[derive(Clone, Copy)]
struct Moves {
    kind: Kind,
    made: u64,
    lost: f64,
    other_was_right: f64,
    /// The dice that the other choice would have saved, as far as luck cannot explain it.
    cost: f64,
}

impl Moves {
    fn of(kind: Kind, counts: &Counts) -> Option<Self> {
        let [lost, won, raised, other] =
            [Result::Lost, Result::Won, Result::Raised, Result::OtherWasRight]
                .map(|result| counts.get(Counter::Moves(kind, result).number()) as f64);
        let made = lost + won + raised;
        // A true bid is no win, since the opponent need not call it.
        let other_wins =
            if let Kind::Raise(_) = kind { other } else { other.min(OPEN_HAND * made) };
        // The root is two standard errors.
        let cost = other_wins - (won + OPEN_HAND * raised) - made.sqrt();
        let (lost, other_was_right) = (lost / made, other / made);
        (cost > 0.0).then_some(Self { kind, made: made as u64, lost, other_was_right, cost })
    }

    fn sentence(self) -> String {
        let (made, lost, other) =
            (grouped(self.made), percent(self.lost), percent(self.other_was_right));
        match self.kind {
            Kind::Call(need) => format!(
                "When {} you called {made} times, and it held {lost} of the time. Your safest raise \
                 would have held {other}.",
                need.clause()
            ),
            Kind::Raise(need) => format!(
                "When {} you raised {made} times, though it was false {other} of the time. You were \
                 caught in {lost} of those.",
                need.clause()
            ),
            Kind::Risky(risk) => format!(
                "You did so {made} times, and {lost} of those bids cost a die at once. {} would have \
                 held {other} of the time.",
                if risk == Risk::Opening { "The safest opening" } else { "Your safest raise" }
            ),
        }
    }

    fn in_brief(self) -> String {
        match self.kind {
            Kind::Call(need) => format!("{} (it held {})", need.clause(), percent(self.lost)),
            Kind::Raise(need) => {
                format!("{} (it was false {})", need.clause(), percent(self.other_was_right))
            }
            Kind::Risky(_) => String::new(),
        }
    }
}

impl Need {
    fn clause(self) -> String {
        match (self.needed, self.theirs) {
            (0, _) => "your own dice, sixes included, made the bid true".to_owned(),
            (needed, theirs) if needed > theirs => "the bid needed more dice than they had".into(),
            (_, 1) => "the bid needed their last die".to_owned(),
            (needed, theirs) => format!("the bid needed {needed} of their {theirs} dice"),
        }
    }
}

/// One way to lose dice, with the places where it does, the costliest first.
struct Habit {
    heading: &'static str,
    places: Vec<Moves>,
}

impl Habit {
    fn of(heading: &'static str, kinds: impl Iterator<Item = Kind>, counts: &Counts) -> Self {
        let mut places: Vec<_> = kinds.filter_map(|kind| Moves::of(kind, counts)).collect();
        places.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        Self { heading, places }
    }

    fn cost(&self) -> f64 {
        self.places.iter().map(|it| it.cost).sum()
    }

    fn words(&self, matches: u64) -> String {
        let (cost, worst) = (self.cost() / matches as f64, self.places[0].sentence());
        let mut others: Vec<_> = self.places[1..].iter().map(|it| it.in_brief()).collect();
        others.retain(|it| !worst.contains(it.split(" (").next().unwrap_or_default()));
        others.dedup_by(|a, b| a.split(" (").next() == b.split(" (").next());
        others.truncate(TOLD_PLACES - 1);
        let others = match others.join(", and when ") {
            none if none.is_empty() => none,
            others => format!(" It also happened when {others}."),
        };
        format!("{}, which costs about {cost:.2} dice a match. {worst}{others}", self.heading)
    }
}

fn habits(counts: &Counts) -> Vec<Habit> {
    let risky = |risk| {
        let heading = match risk {
            Risk::Opening => "You open higher than your dice support",
            Risk::Jump => "You raise the count further than you have to",
            Risk::Sixes => "You bid sixes, which no other face helps, when another bid is safer",
            Risk::TheirFace => "You stay on their face when another is safer by your own dice",
            Risk::WeakFace => "You move to a face that you hold few of when another is safer",
        };
        Habit::of(heading, [Kind::Risky(risk)].into_iter(), counts)
    };
    let mut habits = vec![
        Habit::of("You call too soon", Need::all().map(Kind::Call), counts),
        Habit::of("You call too late", Need::all().map(Kind::Raise), counts),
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
        advice.push("No one habit costs you more than luck could explain.".to_owned());
    }
    let lost: f64 = losses.iter().map(|it| it.own as f64).sum();
    if let Some(worst) = losses.iter().filter(|it| it.own > 0).max_by_key(|it| it.own) {
        let share = percent(worst.own as f64 / lost);
        advice.push(format!("For {share} of the dice that you lost, you had {}.", worst.words));
    }
    advice.extend(share(counts, Counter::TheirFittingDice, Counter::TheirDice).map(|share| {
        let share = percent(share);
        format!("{share} of their dice fitted the face of their first bid, where chance gives 33%.")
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
