//! The house's bots. Each duel says how they play it.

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
}
