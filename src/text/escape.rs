//! Makes other people's words safe to print.

use crate::limits::ECHO_CHARS;

/// A client's words in quotes, cut short, with nothing that a terminal would act on.
pub fn quoted(words: &str) -> String {
    let mut shown: String = words.chars().take(ECHO_CHARS).collect();
    if shown.len() < words.len() {
        shown.push_str("...");
    }
    format!("\"{}\"", shown.escape_debug()).replace("\\'", "'")
}

/// The admin's words, with a space for anything that a terminal would act on.
pub fn plain(words: &str) -> String {
    let reorders = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    words.replace(|c: char| c.is_control() || reorders(c), " ")
}
