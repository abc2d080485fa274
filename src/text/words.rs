//! The small words inside a request: numbers, and ways to say yes and no.

/// The words of a request, split on spaces and tabs.
#[derive(Clone, Debug)]
pub struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    pub fn of(line: &'a str) -> Self {
        Self(line)
    }

    /// The words that are left, with the gaps that they came with.
    pub fn as_str(&self) -> &'a str {
        self.0
    }

    /// The one word that is left, if there is exactly one.
    pub fn lone(mut self) -> Option<&'a str> {
        self.next().filter(|_| self.next().is_none())
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let is_gap = |byte| byte == b' ' || byte == b'\t';
        let rest = &self.0[self.0.bytes().position(|byte| !is_gap(byte))?..];
        let (word, rest) = rest.split_at(rest.bytes().position(is_gap).unwrap_or(rest.len()));
        self.0 = rest;
        Some(word)
    }
}

/// A whole number in digits alone. One too large for the type is `u32::MAX`, and so is still known
/// to be a number that is too large.
pub fn number(word: &str) -> Option<u32> {
    let digits = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    digits.then(|| word.parse().unwrap_or(u32::MAX))
}

/// The small numbers in words, from 0.
pub const NUMERALS: [&str; 11] =
    ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

pub fn is_one_of(word: &str, choices: &[&str]) -> bool {
    choices.iter().any(|choice| choice.eq_ignore_ascii_case(word))
}

/// The words that count as yes and as no.
#[derive(Clone, Copy, Debug)]
pub struct Vocabulary {
    yes: &'static [&'static str],
    no: &'static [&'static str],
}

impl Vocabulary {
    pub const PLAIN: Self = Self { yes: &["y", "yes"], no: &["n", "no"] };
    pub const CASUAL: Self =
        Self { yes: &["y", "yes", "ok", "sure", "yeah"], no: &["n", "no", "nope"] };
    pub const CARD_TABLE: Self = Self { yes: &["roll", "hit"], no: &["stick", "stand"] };
    pub const ROLL_OR_HOLD: Self = Self { yes: &["r", "roll"], no: &["h", "hold", "stick"] };
    pub const WHOLE_WORDS: Self = Self { yes: &["yes"], no: &["no"] };
    pub const LETTERS: Self = Self { yes: &["y"], no: &["n"] };

    /// Whether `word` is a yes, if it is either.
    pub fn read(self, word: &str) -> Option<bool> {
        let is_yes = is_one_of(word, self.yes);
        (is_yes || is_one_of(word, self.no)).then_some(is_yes)
    }
}

/// Whether some question would take `word` as a yes or a no.
pub fn is_yes_or_no(word: &str) -> bool {
    Vocabulary::CASUAL.read(word).or(Vocabulary::CARD_TABLE.read(word)).is_some()
}
