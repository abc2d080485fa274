//! Three clients play a script in a real hall. `script` says how it is read, and what must hold.
#![no_main]

mod script;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| script::run(&String::from_utf8_lossy(bytes)));
