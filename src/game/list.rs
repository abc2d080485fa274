//! What follows from the list of games.

use super::GameId;

/// Declares each folder's module, an id for each game, and a round of any of them.
///
/// A folder gives the game's type with its `START`, and in `words` its `INFO` and `result`.
macro_rules! games {
    ($($Game:ident in $folder:ident,)+) => {
        $(mod $folder;)+

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum GameId { $($Game),+ }

        impl GameId {
            pub const ALL: [Self; [$(GameId::$Game),+].len()] = [$(Self::$Game),+];

            pub fn info(self) -> &'static Info {
                match self { $(Self::$Game => &$folder::words::INFO),+ }
            }

            pub fn start(self) -> Round {
                match self { $(Self::$Game => Round::$Game($folder::$Game::START)),+ }
            }
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Round { $($Game($folder::$Game)),+ }

        impl Round {
            pub fn game(self) -> GameId {
                match self { $(Self::$Game(_) => GameId::$Game),+ }
            }

            /// What a person is told at its end.
            pub fn result(self, outcome: Outcome) -> String {
                match self { $(Self::$Game(it) => $folder::words::result(it, outcome)),+ }
            }
        }

        impl Game for Round {
            fn step(&self) -> Step {
                match self { $(Self::$Game(it) => it.step()),+ }
            }

            fn answer(self, answer: Answer) -> Self {
                match self { $(Self::$Game(it) => Self::$Game(it.answer(answer))),+ }
            }

            fn draw(self, face: u8, tell: &mut impl FnMut(Event)) -> Self {
                match self { $(Self::$Game(it) => Self::$Game(it.draw(face, tell))),+ }
            }

            fn leave(self) -> Option<Self> {
                match self { $(Self::$Game(it) => it.leave().map(Self::$Game)),+ }
            }
        }
    };
}
pub(super) use games;

impl GameId {
    pub fn word(self) -> &'static str {
        self.info().word
    }

    pub fn parse(word: &str) -> Option<Self> {
        let is_named =
            |it: &Self| it.word().eq_ignore_ascii_case(word) || it.info().alias == Some(word);
        Self::ALL.into_iter().find(is_named)
    }

    /// All of them, as in "a, b or c".
    pub fn choices() -> String {
        let [rest @ .., last] = Self::ALL.map(Self::word);
        format!("{} or {last}", rest.join(", "))
    }
}

impl std::fmt::Display for GameId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.word())
    }
}
