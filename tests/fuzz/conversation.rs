//! Any requests get whole, clean lines: narrow ones for a person, and one final line for a bot.
#![no_main]

use dicehall::internals::account::LoginOutcome;
use dicehall::internals::conversation::{Context, Conversation, Effect, Response};
use dicehall::internals::name::Name;
use dicehall::internals::protocol::{Code, Message, Voice};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use unicode_width::UnicodeWidthStr;

/// Stands in for the hall, which may agree or refuse. Says whether the conversation goes on.
fn answer(conversation: &mut Conversation, effect: Effect, rng: &mut StdRng) -> bool {
    let codes = [Code::NameLocked, Code::WrongSecret, Code::NameInUse, Code::Limit];
    let verdict = codes.get(rng.random_range(0..8)).map_or(Ok(()), |code| Err(code.because("No.")));
    let response = match effect {
        Effect::Login(login) => Response::LoggedIn(login.name, LoginOutcome::New),
        Effect::SwitchKind => Response::LoggedIn(Name::stored("Ada"), LoginOutcome::Returning),
        Effect::Quit => return false,
        _ => Response::Say(Message::Pong),
    };
    conversation.resume(verdict.map(|()| response));
    true
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut rng = StdRng::seed_from_u64(bytes.len() as u64);
    let mut conversation = Conversation::default();
    for line in String::from_utf8_lossy(bytes).split(|c: char| c.is_ascii_control() && c != '\t') {
        let storage_is_up = rng.random_ratio(15, 16);
        if let Some(effect) = conversation.hear(line, &mut Context { rng: &mut rng, storage_is_up })
            && !answer(&mut conversation, effect, &mut rng)
        {
            break;
        }
        let said = String::from_utf8(std::mem::take(&mut conversation.out.bytes)).unwrap();
        assert!(said.is_empty() || said.ends_with('\n'));
        if conversation.out.profile.voice == Voice::Bot {
            let is_final = |line: &&str| {
                ["OK ", "ASK ", "RESULT ", "ERR "].iter().any(|it| line.starts_with(it))
            };
            let is_request = !line.trim_matches([' ', '\t']).is_empty();
            assert_eq!(said.lines().filter(is_final).count(), usize::from(is_request), "{said}");
            assert!(said.lines().last().is_none_or(|line| is_final(&line)));
            assert!(!said.contains(|c: char| c.is_control() && c != '\n'));
        } else if !conversation.out.color {
            assert!(
                said.lines().all(|line| line.width() <= 79 && !line.contains(char::is_control)),
                "{said}"
            );
        }
    }
    conversation.depart(false, &mut Context { rng: &mut rng, storage_is_up: true });
});
