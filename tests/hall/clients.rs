//! What real clients send. The codec's own tests cover each kind of byte.

use std::process::Stdio;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;

use crate::support::*;

#[tokio::test]
async fn quirks_give_the_same_replies_as_clean_requests_whole_or_a_byte_at_a_time() {
    let hall = Hall::start().await;
    let clean = session(hall.address, [b"load 3 4 15\n1\nping\n".as_slice()]).await;
    for bytes in [
        b"load 3 4 15\r\n1\r\nping\r\n".as_slice(),
        b"load 3 4 15\r\x001\r\0ping\r\0",
        b"load 3 4 15\r\0\r\n1\r\0\r\nping\r\0\r\n",
        b"\xef\xbb\xbfload 3 4 15\r1\rping",
        b"\0\x0cload 3 4 15\n\0\x031\r\n\0\x05ping\n",
        b"lo\x1b[Aad 3 5\x084 15\n2\x7f1\npi\xff\xfa\x1f\0P\0\n\xff\xf0ng\n",
    ] {
        assert_eq!(session(hall.address, [bytes]).await, clean);
        assert_eq!(session(hall.address, bytes.chunks(1)).await, clean);
    }
    assert!(!clean.contains(&0xff));
}

#[tokio::test]
async fn telnet_options_and_keys_get_their_answers() {
    let hall = Hall::start().await;
    let greeting = session(hall.address, []).await;
    let bye = b"BYE quit Thanks for playing.\r\n".as_slice();
    for (bytes, answer) in [
        (
            b"\xff\xfb\x1f\xff\xfb\x18\xff\xfd\x01\xff\xfd\x03".as_slice(),
            b"\xff\xfe\x1f\xff\xfe\x18\xff\xfc\x01\xff\xfc\x03".to_vec(),
        ),
        (b"\xff\xed\xff\xfd\x06\xff\xf3\xff\xfd\x06", b"\xff\xfc\x06\xff\xfc\x06".to_vec()),
        (b"\xff\xf4\xff\xfd\x06", [b"\xff\xfc\x06", bye].concat()),
        (b"\x04", bye.to_vec()),
        (b"\xff\xec", bye.to_vec()),
    ] {
        let expected = [greeting.clone(), answer].concat();
        assert_eq!(session(hall.address, [bytes]).await, expected);
        assert_eq!(session(hall.address, bytes.chunks(1)).await, expected);
    }
}

#[tokio::test]
async fn a_bad_line_is_reported_once_and_the_next_request_works() {
    let hall = Hall::start().await;
    for (line, words) in [(b"Jos\xe9".to_vec(), "UTF-8"), (vec![b'x'; 300_000], "1024 bytes")] {
        let reply =
            String::from_utf8(session(hall.address, [&line[..], b"\nping\n"]).await).unwrap();
        let errors: Vec<_> = reply.lines().filter(|it| it.starts_with("ERR bad-line")).collect();
        assert!(errors.len() == 1 && errors[0].contains(words) && reply.contains("Pong."));
    }
}

#[tokio::test]
async fn the_goodbye_arrives_despite_requests_after_quit() {
    let hall = Hall::start().await;
    for _ in 0..10 {
        let requests = format!("quit\n{}", "ping\n".repeat(5000));
        assert!(session(hall.address, [requests.as_bytes()]).await.ends_with(b"for playing.\r\n"));
    }
}

#[tokio::test]
async fn http_and_tls_run_nothing() {
    let hall = Hall::start().await;
    let body = "Host: x\r\n\r\nbot intruder\nplay guess 1 1\n";
    for bytes in [
        format!("POST / HTTP/1.1\r\n{body}"),
        format!("POST /{} HTTP/1.1\r\n{body}", "a".repeat(3000)),
        format!("\x16\x03\x01\n{body}"),
    ] {
        for size in [1, usize::MAX] {
            let reply =
                String::from_utf8(session(hall.address, bytes.as_bytes().chunks(size)).await)
                    .unwrap();
            assert!(reply.contains("BYE protocol ") && !reply.contains("OK bot"), "{reply}");
        }
    }
    hall.bot("").await.refused("stats intruder", "not-found").await;
}

/// Plays a round through a real program, and ends with `last`.
async fn play_through(command: &str, in_terminal: bool, last: &[u8]) {
    let hall = Hall::start().await;
    let command = command.replace("PORT", &hall.address.port().to_string());
    let words: Vec<String> = match in_terminal {
        true => vec![
            "socat".into(),
            "-t9".into(),
            "-".into(),
            format!("EXEC:{command},pty,setsid,ctty,stderr"),
        ],
        false => command.split(' ').map(String::from).collect(),
    };
    let mut program = Command::new(&words[0]);
    program.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    let mut program = program.spawn().unwrap();
    let (mut keys, mut screen) =
        (program.stdin.take().unwrap(), BufReader::new(program.stdout.take().unwrap()));
    let typing = async {
        for (cue, typed) in [
            ("What is your name?", b"Ada\n".as_slice()),
            ("Welcome, Ada!", b"1\n"),
            ("roll again?", b"no\n"),
            ("You are the only person", last),
            ("BYE quit", b""),
        ] {
            let mut line = Vec::new();
            while !String::from_utf8_lossy(&line).contains(cue) {
                assert_ne!(
                    screen.read_until(b'\n', &mut line).await.unwrap(),
                    0,
                    "{command}: no {cue}"
                );
            }
            keys.write_all(typed).await.unwrap();
        }
        drop(keys);
        screen.read_to_end(&mut Vec::new()).await.unwrap();
    };
    tokio::time::timeout(std::time::Duration::from_secs(60), typing).await.expect(&command);
    assert_eq!(hall.bot("").await.record("Ada", "human").await.rounds, 1);
}

#[tokio::test]
#[ignore = "needs telnet, plink and socat"]
async fn telnet_and_plink_play_in_a_terminal() {
    play_through("telnet 127.0.0.1 PORT", true, b"\x03").await;
    play_through("telnet 127.0.0.1 PORT", true, b"\x04").await;
    play_through("plink -telnet -P PORT 127.0.0.1", true, b"\x04").await;
}

#[tokio::test]
#[ignore = "needs nc, ncat, socat and plink"]
async fn pipes_play() {
    for command in [
        "nc -N 127.0.0.1 PORT",
        "ncat 127.0.0.1 PORT",
        "socat - TCP:127.0.0.1:PORT",
        "plink -raw -P PORT 127.0.0.1",
    ] {
        play_through(command, false, b"quit\n").await;
    }
}

#[tokio::test]
#[ignore = "needs Python"]
async fn the_verifier_fails_if_any_match_is_unchecked() {
    let (hall, db) = (Hall::start().await, Db::file());
    let whole = hall.bot("r2").await.duel("play pig").await;
    for (rest, is_checked) in [(&whole[..], true), (&whole[..3], false), (&whole[1..], false)] {
        db.write("lines.txt", [&whole[..], rest].concat().join("\n"));
        let mut command = Command::new("python3");
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/verify.py"));
        let output = command.arg(db.folder.path().join("lines.txt")).output().await.unwrap();
        assert_eq!(output.status.success(), is_checked, "{output:?}");
    }
}
