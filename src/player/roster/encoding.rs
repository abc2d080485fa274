//! From a file's bytes to its text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Bytes outside ASCII that the detector needs to tell one legacy encoding from another.
const ENOUGH_EVIDENCE: usize = 30;
/// The same, if it keeps to its guess when it is told to expect a Western one.
const SOME_EVIDENCE: usize = 12;

pub struct Decoded {
    /// With LF line ends.
    pub text: String,
    /// The encoding, if the file is in a legacy one that nobody named.
    pub guess: Option<&'static Encoding>,
    /// False if the bytes do not fit the encoding, or might well be in another.
    pub is_sure: bool,
}

/// A byte order mark counts for more than `named`.
pub fn decode(bytes: &[u8], named: Option<&'static Encoding>) -> Decoded {
    let zeros = |first| bytes.iter().skip(first).step_by(2).filter(|byte| **byte == 0).count();
    let known = match Encoding::for_bom(bytes).map(|it| it.0).or(named) {
        // With no mark, UTF-16 shows by the zero half of each Latin letter. A stray NUL is not that.
        None if zeros(1) > bytes.len() / 8 => Some(UTF_16LE),
        None if zeros(0) > bytes.len() / 8 => Some(UTF_16BE),
        None if str::from_utf8(bytes).is_ok() => Some(UTF_8),
        known => known,
    };
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(if known.is_some() { &[] } else { bytes }, true);
    let guess =
        |country: Option<&str>| detector.guess(country.map(str::as_bytes), Utf8Detection::Deny);
    let encoding = known.unwrap_or_else(|| guess(None));
    let (text, _, has_errors) = encoding.decode(bytes);
    let agrees_in_the_west = || guess(Some("de")) == encoding;
    let evidence = bytes.iter().filter(|byte| !byte.is_ascii()).count();
    let is_likely = || {
        let is_settled = match encoding == WINDOWS_1252 {
            true => is_everyday_western(&text),
            false => {
                evidence >= ENOUGH_EVIDENCE
                    || evidence >= SOME_EVIDENCE
                        && encoding.is_single_byte()
                        && agrees_in_the_west()
            }
        };
        is_settled
            && text
                .split(|c: char| c.is_ascii() && !c.is_alphabetic() || c.is_whitespace())
                .all(looks_like_a_word)
    };
    let is_sure = !has_errors && (known.is_some() || is_likely());
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{1a}', "");
    Decoded { text, guess: known.is_none().then_some(encoding), is_sure }
}

/// Other Latin encodings, read as Windows-1252, put its letters where no Western language has them.
/// The detector often misses that in so short a text as a class list.
fn is_everyday_western(text: &str) -> bool {
    let letters: Vec<char> = format!(" {} ", text.to_lowercase()).chars().collect();
    let is_vowel = |c| "aeiouáéíóúy".contains(c);
    letters.windows(3).all(|it| match it[1] {
        'ð' | 'þ' | 'ý' | 'š' | 'ž' | 'û' | '‘' => false,
        'õ' => it[2] == 'e',
        'ñ' => is_vowel(it[2]),
        'ë' => is_vowel(it[0]),
        'è' => !is_vowel(it[2]),
        'ì' | 'ù' => !it[2].is_alphabetic(),
        _ => true,
    })
}

/// A wrong encoding gives signs among the letters, capitals after small letters, or a word of
/// nothing but accented Latin letters.
fn looks_like_a_word(word: &str) -> bool {
    let letters: Vec<char> = word.chars().collect();
    let is_accented = |c: &char| ('\u{c0}'..'\u{250}').contains(c);
    let is_sign = |c: &char| {
        ('\u{80}'..'\u{c0}').contains(c) && *c != '´' || "ƒˆ˜†‡‰‹›•™€‚„…“”–—×÷".contains(*c)
    };
    let has_late_capital = letters
        .windows(2)
        .any(|it| it[0].is_lowercase() && it[1].is_uppercase() && !it[1].is_ascii())
        || letters
            .windows(3)
            .any(|it| it[1].is_uppercase() && !it[1].is_ascii() && it[2].is_lowercase());
    letters.len() < 2
        || !(letters.iter().any(is_sign) || has_late_capital || letters.iter().all(is_accented))
}
