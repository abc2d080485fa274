use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn frames<'a>(reads: impl IntoIterator<Item = &'a [u8]>) -> Vec<Frame> {
    let (mut codec, mut input, mut frames) = (Codec::default(), BytesMut::new(), Vec::new());
    for read in reads {
        input.extend_from_slice(read);
        frames.extend(std::iter::from_fn(|| codec.decode(&mut input).unwrap()));
        assert!(input.is_empty() && codec.line.len() <= REQUEST_BYTES);
    }
    frames.extend(std::iter::from_fn(|| codec.decode_eof(&mut input).unwrap()));
    frames
}

#[track_caller]
fn check(bytes: &[u8], expected: &[Frame]) {
    assert_eq!(frames([bytes]), expected, "{:?}", bytes.escape_ascii().to_string());
    assert_eq!(frames(bytes.chunks(1)), expected);
}

fn line(text: &str) -> Frame {
    Frame::Line(text.into())
}

#[test]
fn a_line_that_fits_a_length_by_chance_is_still_edited() {
    check(b"\x05ab\x7fc\n", &[line("ac")]);
}

#[test]
fn a_key_before_a_first_line_that_fits_it_as_a_length_costs_no_later_enter() {
    let [blank, play] = [line(""), line("1")];
    for (first, frames) in [
        ("\nAlexander\n", vec![blank.clone(), line("Alexander")]),
        ("\nMargaret\r\n", vec![blank.clone(), line("Margaret")]),
        ("\tMargaret\n", vec![line("Margaret")]),
        ("\x08Matilda\n", vec![line("Matilda")]),
    ] {
        let expected = [frames, vec![blank.clone(), play.clone(), blank.clone()]].concat();
        check(format!("{first}\n1\n\n").as_bytes(), &expected);
    }
}

#[test]
fn an_arrow_key_after_such_a_line_is_still_a_key() {
    check(b"\nAlexander\n\x1b[Atop\n", &[line(""), line("Alexander"), line("top")]);
}

#[test]
fn lengths_are_still_dropped_after_a_first_one_that_looks_like_a_key() {
    let lines = [line("play 21"), line("no"), line("yes"), line("stats Ada")];
    check(b"\x08play 21\n\x03no\n\x04yes\n\x0astats Ada\n", &lines);
}

#[test]
fn every_line_end_makes_one_request() {
    for end in ["\n", "\r\n", "\r\0", "\r\0\r\n", "\r"] {
        check(format!("a{end}b{end}").as_bytes(), &[line("a"), line("b")]);
        check(format!("a{end}{end}b").as_bytes(), &[line("a"), line(""), line("b")]);
    }
    check(b"a\r\0\rb", &[line("a"), line(""), line("b")]);
    check(b"a\r\0\r", &[line("a"), line("")]);
}

#[test]
fn a_long_line_is_reported_once() {
    let longest = "x".repeat(REQUEST_BYTES);
    check(format!("\u{feff}{longest}\r\n").as_bytes(), &[line(&longest)]);
    check(format!("{longest}x\r\nping\n").as_bytes(), &[Frame::TooLong, line("ping")]);
    check(longest.repeat(5).as_bytes(), &[Frame::TooLong]);
}

#[test]
fn other_encodings_spoil_only_their_own_line() {
    check(b"Jos\xe9\nping\n", &[Frame::NotUtf8, line("ping")]);
    check(b"L'Ha\xff\nping\n", &[Frame::NotUtf8, line("ping")]);
    check(b"\xff\xff\nping\n", &[Frame::NotUtf8, line("ping")]);
}

#[test]
fn erasing_takes_one_character() {
    check(b"\x08tox\x08q\x7fp\n", &[line("top")]);
    check("to李\x08é\x7f🎲\x08p\n".as_bytes(), &[line("top")]);
    check(b"Jos\xe9\x08e\xa9\x08\n", &[line("Jose")]);
    check(b"oops\x15tox\xff\xf7p\nno\xff\xf8y\n", &[line("top"), line("y")]);
}

#[test]
fn keys_that_mean_quit() {
    check(b"\x04", &[Frame::Quit]);
    check(b"\xff\xec", &[Frame::Quit]);
    check(b"\x03", &[Frame::Quit]);
    check(b"to\x04p\n", &[line("top")]);
    check(b"\xff\xf4\xff\xfd\x06", &[Frame::Interrupt, Frame::Negotiation(NO_TIMING_MARK)]);
    check(b"\xff\xed\xff\xfd\x06", &[Frame::Negotiation(NO_TIMING_MARK)]);
    check(b"\xff\xf3\xff\xfd\x06", &[Frame::Negotiation(NO_TIMING_MARK)]);
}

#[test]
fn options_are_refused_and_refusals_are_not_answered() {
    let refusals = [Frame::Negotiation([0xff, 0xfe, 0x1f]), Frame::Negotiation([0xff, 0xfc, 0x01])];
    check(b"\xff\xfb\x1f\xff\xfd\x01\xff\xfc\x1f\xff\xfe\x01", &refusals);
}

#[test]
fn a_subnegotiation_without_end_does_not_mute_the_client() {
    let bytes = [b"\xff\xfa".as_slice(), &[b'x'; 1100], b"\nping\n"].concat();
    check(&bytes, &[Frame::NotUtf8, line("ping")]);
}

#[test]
fn other_protocols_are_recognised() {
    assert_eq!(frames([b"POST / HTTP/1.1\r\n".as_slice()]), [Frame::Foreign(Foreign::Http)]);
    assert_eq!(
        frames([format!("POST /{} HTTP/1.1\r\n", "a".repeat(2000)).as_bytes()]),
        [Frame::Foreign(Foreign::Http)]
    );
    assert_eq!(frames([b"\x16\x03\x01\x02".as_slice()]), [Frame::Foreign(Foreign::Tls)]);
    check(b"GET lost\n", &[line("GET lost")]);
}

#[test]
fn first_bytes_that_are_not_lines_are_named() {
    for (bytes, what) in [
        (b"PROXY TCP4 192.0.2.7 192.0.2.1 5000 2121\r\n".as_slice(), Foreign::Proxy),
        (b"PROXY UNKNOWN\r\n", Foreign::Proxy),
        (b"\r\n\r\n\0\r\nQUIT\n\x20\0\0\0", Foreign::Proxy),
        (b"SSH-2.0-OpenSSH_9.2\r\n", Foreign::Ssh),
        (b"\xff\xfeb\0o\0t\0\n\0", Foreign::Utf16),
        (b"\xfe\xff\0b\0o\0t\0\n", Foreign::Utf16),
        (b"\xac\xed\0\x05t\0\x03bot", Foreign::Objects),
        (b"\x80\x03X\x03\0\0\0bot", Foreign::Objects),
    ] {
        let first = frames([bytes]).into_iter().find(|frame| *frame != line(""));
        assert_eq!(first, Some(Frame::Foreign(what)), "{}", bytes.escape_ascii());
    }
    check(b"PROXY hunter22\n", &[line("PROXY hunter22")]);
}

#[test]
fn a_length_before_a_line_is_dropped() {
    let counted = |text: &str| [&[0, text.len() as u8 + 1], text.as_bytes(), b"\n"].concat();
    for length in 0..254 {
        let text = "x".repeat(length);
        check(&[counted("no"), counted(&text)].concat(), &[line("no"), line(&text)]);
    }
    let long = "x".repeat(40);
    check(&[counted(&long), counted(&long)].concat(), &[line(&long), line(&long)]);
    check(b"\0\0\0\x04top\n", &[line("top")]);
}

#[test]
fn a_length_with_no_nul_is_dropped_once_the_first_line_has_shown_it() {
    for end in ["\n", "\r\n"] {
        let counted =
            |text: &str| format!("{}{text}{end}", char::from((text.len() + end.len()) as u8));
        for length in 0..=125 {
            let text = "x".repeat(length);
            let bytes = ["bot r2", "no", &text, "yes", "y"].map(counted).concat();
            check(bytes.as_bytes(), &["bot r2", "no", &text, "yes", "y"].map(line));
        }
        for length in 1..=121 {
            let login = format!("bot {}", "x".repeat(length));
            let mut seen = frames([[counted(&login), counted("no")].concat().as_bytes()]);
            // A first length of 10 or 13 is a line end as well.
            seen.retain(|frame| *frame != line(""));
            assert_eq!(seen, [line(&login), line("no")]);
        }
    }
}

#[test]
fn a_first_byte_that_is_no_length_stays() {
    check(b"Ada\n\x03", &[line("Ada"), Frame::Quit]);
    check(b"\nbot r2345\nping\n\x03", &[line(""), line("bot r2345"), line("ping"), Frame::Quit]);
    let login = format!("bot r2 {}", "x".repeat(usize::from(b'b') - 7));
    check(format!("{login}\n\x03").as_bytes(), &[line(&login), Frame::Quit]);
}

#[test]
fn other_nuls_take_nothing_with_them() {
    for bytes in [b"no\n\0y\n\0\0".as_slice(), b"\0n\0o\0\n\0y\0\n", b"n\0o\0\n\0y\0\n\0"] {
        check(bytes, &[line("no"), line("y")]);
    }
    check(b"no\r\0\x03", &[line("no"), Frame::Quit]);
}

#[test]
fn a_window_size_of_255_ends_whether_or_not_it_is_doubled() {
    for size in [b"\0P\0\xff".as_slice(), b"\0P\0\xff\xff", b"\0\xff\0\x18", b"\0\xff\0\xff"] {
        check(&[b"\xff\xfa\x1f", size, b"\xff\xf0ping\n"].concat(), &[line("ping")]);
    }
}

/// What telnet may send between any two bytes.
const TELNET: &[&[u8]] = &[
    b"\xff\xf1",
    b"\xff\xf2",
    b"\xff\xfc\x0a",
    b"\xff\xfa\x1f\x00\x50\x00\x0a\xff\xf0",
    b"\xff\xfa\x18\xff\xff\xf0\r\n\xff\xf0",
];

/// What keys may send between any two characters.
const KEYS: &[&str] = &[
    "\x1b[A",
    "\x1bOP",
    "\x1b[15;2~",
    "\x1b[[A",
    "\x1b[2$",
    "\x1b\x1b[D",
    "\x1bx",
    "\x1bé",
    "\x1b[200~",
    "\x1b[<0;3;4M",
    "李\x08",
    "\x07",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

    #[test]
    fn the_cuts_between_reads_change_nothing(
        reads in prop::collection::vec(prop::collection::vec(prop_oneof![
            any::<u8>(),
            prop::sample::select(b"\r\n\0\x1b[\x08\xff\xfa\xf0\xfd".to_vec()),
        ], 0..12), 0..30),
    ) {
        prop_assert_eq!(frames(reads.iter().map(Vec::as_slice)), frames([reads.concat().as_slice()]));
    }

    #[test]
    fn keys_and_telnet_commands_vanish_anywhere(
        keys in prop::collection::vec(prop::sample::select(KEYS), 6),
        commands in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(TELNET)), 0..8),
    ) {
        let typed: String = "né 李x\r".chars().zip(&keys).map(|(c, key)| format!("{key}{c}")).collect();
        let mut pieces: Vec<Vec<u8>> = typed.bytes().chain(*b"\0y\r\n").map(|byte| vec![byte]).collect();
        for (at, command) in commands {
            pieces.insert(at.index(pieces.len()), command.to_vec());
        }
        check(&pieces.concat(), &[line("né 李x"), line("y")]);
    }
}
