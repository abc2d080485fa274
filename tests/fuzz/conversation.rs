//! Any requests get whole, clean lines: narrow ones for a person, and one final line for a bot.
//!
//! Two clients share real tables, matches and a ladder. `world` says how the input is read.
#![no_main]

mod world;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((seed, script)) = bytes.split_first() {
        world::World::new(*seed).run(&String::from_utf8_lossy(script));
    }
});
