//! The house's bots. Each duel says how they play it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HouseBot {
    Rookie,
    Regular,
    Shark,
    /// It [learns](super::Learner) its opponent, and so has no rating.
    Sleuth,
}

impl HouseBot {
    /// Those that play every duel, and never change.
    pub const ALL: [Self; 3] = [Self::Rookie, Self::Regular, Self::Shark];

    /// The strongest that a person is given unasked, after so many wins.
    pub fn for_a_person(wins: u64) -> Self {
        match wins {
            0..2 => Self::Rookie,
            2..5 => Self::Regular,
            _ => Self::Shark,
        }
    }

    pub fn name(self) -> &'static str {
        ["@rookie", "@regular", "@shark", "@sleuth"][self as usize]
    }

    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .chain([Self::Sleuth])
            .find(|bot| bot.name().eq_ignore_ascii_case(word))
    }
}
