//! The short code of a table.

use std::fmt;

/// Starts with a digit and ends with a letter, so it is never a name or a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TableCode([u8; TableCode::LONGEST]);

impl TableCode {
    const LONGEST: usize = 16;

    /// The code of the `number`th table. No two numbers share one, and neighbours look unalike, so
    /// that a slip of the finger finds no table rather than the wrong one.
    pub fn nth(mut number: u64) -> Self {
        // Nothing that is misread from the back of a room, and no vowels, which would spell words.
        const DIGITS: &[u8] = b"2346789";
        const LETTERS: &[u8] = b"CDFHJKMNPRTVWXY";
        /// A prime that divides no count of codes, so multiplying by it only reorders them.
        const STIR: u128 = 1019;
        let (mut letters, mut codes) = (2, (DIGITS.len() * LETTERS.len().pow(2)) as u128);
        while u128::from(number) >= codes && letters < Self::LONGEST - 1 {
            number -= codes as u64;
            (letters, codes) = (letters + 1, codes * LETTERS.len() as u128);
        }
        let (mut rest, mut code) = (u128::from(number) * STIR % codes, [0; Self::LONGEST]);
        for (at, symbol) in code[..=letters].iter_mut().enumerate() {
            let symbols = if at == 0 { DIGITS } else { LETTERS };
            *symbol = symbols[(rest % symbols.len() as u128) as usize];
            rest /= symbols.len() as u128;
        }
        Self(code)
    }

    /// Any word of a code's shape, in any case.
    pub fn parse(word: &str) -> Option<Self> {
        let (bytes, mut code) = (word.as_bytes(), [0; Self::LONGEST]);
        let shaped = bytes.first()?.is_ascii_digit()
            && bytes.last()?.is_ascii_alphabetic()
            && bytes.iter().all(u8::is_ascii_alphanumeric);
        code.get_mut(..bytes.len()).filter(|_| shaped)?.copy_from_slice(bytes);
        code.make_ascii_uppercase();
        Some(Self(code))
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("a code is ASCII").trim_end_matches('\0')
    }
}

impl fmt::Display for TableCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_short_distinct_and_read_back_in_any_case() {
        let codes: std::collections::HashSet<_> = (0..30_000).map(TableCode::nth).collect();
        assert_eq!(codes.len(), 30_000);
        assert_eq!(TableCode::nth(1500).as_str().len(), 3);
        assert!(
            codes.iter().all(|code| TableCode::parse(&code.as_str().to_lowercase()) == Some(*code))
        );
        for word in ["", "21", "Ada", "2é", "2-x", "2xxxxxxxxxxxxxxxx"] {
            assert_eq!(TableCode::parse(word), None);
        }
    }
}
