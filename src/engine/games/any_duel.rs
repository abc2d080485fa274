//! The types through which the rest of the server handles a duel without knowing which it is.

use super::{GameId, Position};
use crate::engine::{DuelStrategy, DuelWords, HouseBot, Info, OddsReport};

/// Declares a position, a view and an event of any duel. Each method passes its call on to the
/// duel's own, in [`Duel`](crate::engine::Duel), [`DuelWords`] or [`DuelStrategy`].
macro_rules! any_duel {
    ($($Duel:ident),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Position { $($Duel($Duel)),+ }

        #[derive(Clone, Copy, Debug, serde::Serialize)]
        #[serde(untagged)]
        pub enum View { $($Duel(<$Duel as Duel>::View)),+ }

        #[derive(Clone, Copy, Debug, serde::Serialize)]
        #[serde(untagged)]
        pub enum DuelEvent { $($Duel(<$Duel as Duel>::Event)),+ }

        impl Duel for Position {
            type Move = Action;
            type View = View;
            type Event = DuelEvent;

            fn turn(&self) -> Turn {
                match self { $(Self::$Duel(it) => it.turn()),+ }
            }

            fn draw(self, face: u8, tell: &mut impl FnMut(DuelEvent)) -> Self {
                match self { $(Self::$Duel(it) => {
                    Self::$Duel(it.draw(face, &mut |event| tell(DuelEvent::$Duel(event))))
                })+ }
            }

            fn act(self, action: Action, tell: &mut impl FnMut(DuelEvent)) -> Option<Self> {
                match self { $(Self::$Duel(it) => {
                    let tell = &mut |event| tell(DuelEvent::$Duel(event));
                    it.act($Duel::unpack(action)?, tell).map(Self::$Duel)
                })+ }
            }

            fn view(&self, side: Side) -> View {
                match self { $(Self::$Duel(it) => View::$Duel(it.view(side))),+ }
            }

            fn moves(view: View) -> Vec<Action> {
                match view { $(View::$Duel(it) => {
                    $Duel::moves(it).into_iter().map($Duel::pack).collect()
                })+ }
            }

            fn seen_by(event: DuelEvent, side: Side) -> DuelEvent {
                match event { $(DuelEvent::$Duel(it) => DuelEvent::$Duel($Duel::seen_by(it, side))),+ }
            }

            fn pack(action: Action) -> Action {
                action
            }

            fn unpack(action: Action) -> Option<Action> {
                Some(action)
            }
        }

        impl Position {
            pub fn game(self) -> GameId {
                match self { $(Self::$Duel(_) => GameId::$Duel),+ }
            }

            pub fn facts(self) -> &'static DuelFacts {
                match self { $(Self::$Duel(_) => const { &DuelFacts::of::<$Duel>() }),+ }
            }

            /// See [`Review::count_match`]. This is the match's first position.
            pub fn count(self, dice: SealedDice, actions: &[Action], wanted: [bool; 2]) -> [Counts; 2] {
                match self { $(Self::$Duel(it) => {
                    $Duel::REVIEW.map(|review| review.count_match(it, dice, actions, wanted))
                })+ }
                .unwrap_or_default()
            }

            /// `None` in a duel without a review, and if it has counted none of these matches.
            pub fn findings(self, counts: &Counts, all: u64, played_out: u64) -> Option<Findings> {
                match self { $(Self::$Duel(_) => {
                    let review = $Duel::REVIEW?;
                    let counted = if review.counts_forfeits { all } else { played_out };
                    (counted > 0).then(|| (review.findings)(counts, counted))
                })+ }
            }

            /// `None` in a duel that is not solved.
            pub fn costs(self, counts: &Counts) -> Option<crate::engine::Costs> {
                match self { $(Self::$Duel(_) => Some($Duel::REVIEW?.costs?(counts))),+ }
            }

            pub fn score(self, side: Side) -> String {
                match self { $(Self::$Duel(it) => it.score(side)),+ }
            }

            /// `None` in a duel without a learner.
            pub fn learner(self) -> Option<Box<dyn Learner<Self>>> {
                match self { $(Self::$Duel(_) => Some(Box::new(AnyLearner($Duel::LEARNER?())))),+ }
            }

            /// `None` in a duel without a judge.
            pub fn chance(self, side: Side) -> Option<f64> {
                match self { $(Self::$Duel(it) => Some(($Duel::JUDGE?.chance)(it, side))),+ }
            }
        }

        struct AnyLearner<D>(Box<dyn Learner<D>>);

        $(impl Learner<Position> for AnyLearner<$Duel> {
            fn twin(&self) -> Box<dyn Learner<Position>> {
                Box::new(Self(self.0.twin()))
            }

            fn see(&mut self, event: DuelEvent, side: Side) {
                if let DuelEvent::$Duel(it) = event {
                    self.0.see(it, side);
                }
            }

            fn choose(&mut self, view: View, rng: &mut dyn rand::Rng) -> Action {
                match view {
                    View::$Duel(it) => $Duel::pack(self.0.choose(it, rng)),
                    other => other.house_move(HouseBot::Sleuth, rng),
                }
            }

            fn find(&self) -> Option<String> {
                self.0.find()
            }
        })+

        impl View {
            pub fn read(
                self,
                words: crate::text::Words<'_>,
                style: answers::AnswerStyle,
            ) -> Result<Action, String> {
                match self { $(Self::$Duel(it) => $Duel::read(it, words, style).map($Duel::pack)),+ }
            }

            /// The request and the label of each move that is allowed.
            pub fn buttons(self) -> Vec<[String; 2]> {
                match self { $(Self::$Duel(it) => {
                    $Duel::moves(it).into_iter().map($Duel::request_and_label).collect()
                })+ }
            }

            pub fn prompt(self) -> String {
                match self { $(Self::$Duel(it) => $Duel::prompt(it)),+ }
            }

            pub fn ask(self, opponent: &str, page: &mut crate::text::Page<'_>) {
                match self { $(Self::$Duel(it) => $Duel::ask(it, opponent, page)),+ }
            }

            pub fn ask_again(self, opponent: &str, page: &mut crate::text::Page<'_>) {
                match self { $(Self::$Duel(it) => $Duel::ask_again(it, opponent, page)),+ }
            }

            pub fn hint(self, style: answers::AnswerStyle) -> Result<Box<solver::Odds>, String> {
                match self { $(Self::$Duel(it) => $Duel::hint(it, style)),+ }
            }

            pub fn write_question(self, out: &mut Vec<u8>) {
                match self { $(Self::$Duel(it) => $Duel::write_question(it, out)),+ }
            }

            pub fn move_as_json(self, action: Action) -> Option<serde_json::Value> {
                match self { $(Self::$Duel(it) => {
                    Some($Duel::move_as_json(it, $Duel::unpack(action)?))
                })+ }
            }

            pub fn house_move(self, bot: HouseBot, rng: &mut dyn rand::Rng) -> Action {
                match self { $(Self::$Duel(it) => $Duel::pack($Duel::choose(bot, it, rng))),+ }
            }

            /// `None` for a best move, and in a duel without a judge.
            pub fn mistake(self, action: Action) -> Option<Mistake> {
                match self { $(Self::$Duel(it) => ($Duel::JUDGE?.mistake)(it, $Duel::unpack(action)?)),+ }
            }

            /// `None` for a sound move, and in a duel without a critic.
            pub fn criticise(self, action: Action) -> Option<Criticism> {
                match self { $(Self::$Duel(it) => {
                    ($Duel::CRITIC?.criticise)(it, $Duel::unpack(action)?)
                })+ }
            }
        }

        impl DuelEvent {
            pub fn sentence(self, viewer: Viewer<'_>) -> String {
                match self { $(Self::$Duel(it) => $Duel::sentence(it, viewer)),+ }
            }

            pub fn tell(events: &[Self], viewer: Viewer<'_>, page: &mut crate::text::Page<'_>) {$(
                let own = |event: &Self| if let Self::$Duel(it) = event { Some(*it) } else { None };
                $Duel::tell(&events.iter().filter_map(own).collect::<Vec<_>>(), viewer, page);
            )+}

            pub fn turning_point(events: &[Self], viewer: Viewer<'_>) -> Option<crate::engine::TurningPoint> {
                None$(.or_else(|| {
                    let own = |event: &Self| if let Self::$Duel(it) = event { Some(*it) } else { None };
                    $Duel::turning_point(&events.iter().filter_map(own).collect::<Vec<_>>(), viewer)
                }))+
            }

            pub fn pause(self) -> f64 {
                match self { $(Self::$Duel(it) => $Duel::pause(it)),+ }
            }

            pub fn is_a_climax(self) -> bool {
                match self { $(Self::$Duel(it) => $Duel::is_a_climax(it)),+ }
            }

            pub fn write(self, side: Side, out: &mut Vec<u8>) {
                match self { $(Self::$Duel(it) => $Duel::write_event(it, side, out)),+ }
            }

            pub fn as_json(self) -> Vec<(Side, serde_json::Value)> {
                match self { $(Self::$Duel(it) => $Duel::event_as_json(it)),+ }
            }
        }
    };
}
pub(super) use any_duel;

/// What a duel says about itself, whatever the position.
pub struct DuelFacts {
    pub info: Info,
    pub drawing: Option<&'static str>,
    /// See [`Critic::measure`](crate::engine::Critic::measure). `None` without a critic.
    pub cost_measure: Option<&'static str>,
    pub odds: Option<OddsReport>,
    pub write_bench_answer: fn(&[&str], &mut Vec<u8>),
    ratings: [i32; HouseBot::ALL.len()],
    has_learner: bool,
}

impl DuelFacts {
    pub(super) const fn of<D: DuelWords + DuelStrategy>() -> Self {
        let info = Info {
            word: D::WORD,
            title: D::TITLE,
            description: D::DESCRIPTION,
            rules: D::RULES,
            has_skill: D::JUDGE.is_some(),
            ..Info::USUAL
        };
        let write_bench_answer = D::write_bench_answer;
        let cost_measure = match D::CRITIC {
            Some(critic) => Some(critic.measure),
            None => None,
        };
        Self {
            info,
            drawing: D::DRAWING,
            cost_measure,
            odds: D::ODDS,
            write_bench_answer,
            ratings: D::RATINGS,
            has_learner: D::LEARNER.is_some(),
        }
    }
}

impl GameId {
    /// `None` for a solo game.
    pub fn duel(self) -> Option<&'static DuelFacts> {
        self.first_position().map(Position::facts)
    }

    /// For a person who names none: the last in the menu.
    pub fn usual_duel() -> Self {
        Self::ALL[Self::ALL.len() - 1]
    }

    /// Those that play it, the weakest first. A solo game has none.
    pub fn house_bots(self) -> impl Iterator<Item = HouseBot> {
        let sleuth = |duel: &DuelFacts| duel.has_learner.then_some(HouseBot::Sleuth);
        self.duel().into_iter().flat_map(move |duel| HouseBot::ALL.into_iter().chain(sleuth(duel)))
    }
}

impl HouseBot {
    /// The house's ratings never move, so that every other rating is on one scale. `@sleuth` has none.
    pub fn rating(self, game: GameId) -> Option<i32> {
        game.duel()?.ratings.get(self as usize).copied()
    }
}
