//! The house's bots. They see only what a player sees, and have a generator apart from the dice.

pub mod liar;
#[cfg(test)]
mod tests;
#[cfg(any(test, feature = "internals"))]
pub mod trial;

use rand::Rng;

use crate::engine::{Action, GameId, View, solver};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HouseBot {
    Rookie,
    Regular,
    Shark,
}

impl HouseBot {
    pub const ALL: [Self; 3] = [Self::Rookie, Self::Regular, Self::Shark];

    pub fn name(self) -> &'static str {
        ["@rookie", "@regular", "@shark"][self as usize]
    }

    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|bot| bot.name().eq_ignore_ascii_case(word))
    }

    /// Fixed, so that every rating is on one scale. `@regular` is 1500, and the others are measured
    /// against it: `cargo bench --features internals --bench house`.
    pub fn rating(self, game: GameId) -> i32 {
        (if game == GameId::Pig { [1356, 1500, 1528] } else { liar::RATINGS })[self as usize]
    }

    pub fn choose(self, view: View, rng: &mut dyn Rng) -> Action {
        let roll_if = |rolls| if rolls { Action::Roll } else { Action::Hold };
        match (view, self) {
            (View::Pig(view), Self::Rookie) => roll_if(view.total < 10),
            (View::Pig(view), Self::Regular) => roll_if(view.total < 20),
            (View::Pig(view), Self::Shark) => roll_if(solver::pig::choice(view).should_roll()),
            (View::Liar(view), Self::Rookie) => liar::rookie(view, rng),
            (View::Liar(view), Self::Regular) => liar::regular(view, rng),
            (View::Liar(view), Self::Shark) => liar::shark(view, rng),
        }
    }
}
