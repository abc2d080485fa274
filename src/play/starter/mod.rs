//! Makes a whole program of the code that an author wrote on the page.
//!
//! On the page that code cannot disturb the names of whatever runs it. So that the file plays the same,
//! its frame also keeps the two apart: a student may well call something `fail`, `main` or `sum`.

use serde::Serialize;

use super::saved_code::Language;
use super::versions::Label;
use crate::engine::GameId;

/// The starter of one game, cut around the part that the editor holds.
#[derive(Debug, Serialize)]
pub struct Starter {
    /// It still has the places `{file}` and `{version}`, which the page fills in as `whole` does.
    before: String,
    /// A newcomer's editor holds this.
    code: String,
    after: String,
}

struct Parts {
    example: &'static str,
    frame: &'static str,
    /// The example's opening words end so, and the frame has its own.
    end_of_usage: &'static str,
    /// This stands between two functions.
    gap: &'static str,
    keyword: &'static str,
    /// It takes the place of the game's function, whose name is `{function}`.
    binding: &'static str,
    /// The first is replaced by the second, which makes `{game}` the default.
    default_game: [&'static str; 2],
}

const JAVASCRIPT: Parts = Parts {
    example: include_str!("../../../examples/bot.js"),
    frame: include_str!("frame.js.txt"),
    end_of_usage: "--house shark\n",
    gap: "\n\n",
    keyword: "function",
    binding: "const { decide: {function}, learn } = yourCode();",
    default_game: ["game: \"\"", "game: \"{game}\""],
};

const PYTHON: Parts = Parts {
    example: include_str!("../../../examples/bot.py"),
    frame: include_str!("frame.py.txt"),
    end_of_usage: "--house shark\n\"\"\"\n",
    gap: "\n\n\n",
    keyword: "def",
    binding: "{function}, learn = run_your_code()",
    default_game: ["help=\"or else each solo game in turn\"", "default=\"{game}\""],
};

impl Starter {
    /// `None` if the examples have no function for this game. That of Liar's dice is plain `decide`.
    pub fn of(game: GameId, language: Language) -> Option<Self> {
        let (word, (initial, rest)) = (game.word(), game.word().split_at(1));
        let (parts, function) = match language {
            Language::Js => (JAVASCRIPT, format!("decide{}{rest}", initial.to_uppercase())),
            Language::Py => (PYTHON, format!("decide_{word}")),
        };
        let function = if game == GameId::Liar { "decide" } else { &function };
        let [example, frame] = [parts.example, parts.frame].map(|it| it.replace("\r\n", "\n"));
        let (_, example) = example.split_once(parts.end_of_usage)?;
        let head = format!("{} {function}(", parts.keyword);
        let own = example.split(parts.gap).find(|part| part.contains(&head))?;
        let [plain_default, own_default] = parts.default_game;
        let rest = example
            .replacen(own, &parts.binding.replace("{function}", function), 1)
            .replacen(plain_default, &own_default.replace("{game}", word), 1);
        let opponent = if game.is_duel() { " --house shark" } else { "" };
        let frame = frame.replace("{game}", word).replace("{opponent}", opponent);
        let (before, after) = frame.split_once("{code}")?;
        let code = own.replacen(&head, &format!("{} decide(", parts.keyword), 1) + "\n";
        Some(Self { before: before.to_owned(), code, after: after.replace("{rest}", rest.trim()) })
    }

    pub fn whole(&self, file: &str, version: &Label, code: &str) -> String {
        let before = self.before.replace("{file}", file).replace("{version}", version.as_str());
        [&before, code.trim_end(), &self.after].concat()
    }
}

#[test]
fn four_games_have_a_starter_that_plays_them_by_default() {
    for language in Language::ALL {
        let with_starter = |game| Some((game, Starter::of(game, language)?));
        let all: Vec<_> = GameId::ALL.into_iter().filter_map(with_starter).collect();
        assert_eq!(all.len(), 4);
        for (game, starter) in all {
            let file = starter.whole("Ada.x", &Label::default(), &starter.code);
            assert!(file.contains(&format!("Ada.x HOST PORT NAME 4000 --game {game}")), "{file}");
            assert!(file.contains(&starter.code) && starter.code.contains(" decide("));
            let defaults = [format!("game: \"{game}\""), format!("default=\"{game}\"")];
            assert!(file.contains(&defaults[language as usize]), "{file}");
        }
    }
}
