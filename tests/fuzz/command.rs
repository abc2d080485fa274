//! Any words parse or are refused in clean words, and any valid name is harmless.
#![no_main]

use dicehall::internals::player::Name;
use dicehall::internals::protocol::command::{COMMANDS, unknown};
use dicehall::internals::text::Words;

libfuzzer_sys::fuzz_target!(|line: &str| {
    let refusals = COMMANDS.iter().filter_map(|spec| spec.parse(Words::of(line)).err());
    for refusal in refusals.chain([unknown(line)]) {
        assert!(!refusal.words.contains(char::is_control) && refusal.words.len() < 600);
    }
    if let Ok(name) = Name::parse(line) {
        assert!(
            !line.contains(|c: char| c.is_control() || c.is_whitespace() || "<>&\",;".contains(c))
        );
        assert!(!line.starts_with(['=', '+', '-', '@']));
        assert!(name.skeletons().iter().all(|skeleton| !skeleton.is_empty()));
    }
});
