//! Lanes, held against matches that are played alone. Each lane draws from a generator of its own here.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::*;

const PLAYS: [&str; 4] =
    ["play liar @shark", "play liar @rookie", "play pig @regular", "play pig @shark"];
/// Answers are listed several times, so that many matches are played to their end.
const REQUESTS: [(&str, usize); 11] = [
    ("liar", 20),
    ("1 2", 20),
    ("4 3", 10),
    ("y", 20),
    ("n", 10),
    ("again", 5),
    ("hint", 2),
    ("99 9", 1),
    ("nonsense", 1),
    ("play pig @rookie", 1),
    ("leave", 1),
];

struct Bot {
    conversation: Conversation,
    has_room_for_a_lane: bool,
}

impl Bot {
    fn new() -> Self {
        let mut bot = Self { conversation: Conversation::default(), has_room_for_a_lane: true };
        for request in ["bot", "coach on"] {
            bot.ask(request, &mut StdRng::seed_from_u64(0));
        }
        bot
    }

    fn ask(&mut self, request: &str, rng: &mut StdRng) -> String {
        let context = &mut Context {
            now: Instant::now(),
            rng,
            storage_is_up: true,
            has_room_for_a_lane: self.has_room_for_a_lane,
            player: None,
            has_locked_name: &|| false,
            rating: &|_| None,
        };
        match self.conversation.handle(Input::Frame(Frame::Line(request.into())), context) {
            Some(Effect::Call(Call::StopHosting)) => {
                self.conversation.handle(Input::Reply(Reply::Call(Ok(Message::Left))), context);
            }
            effect => assert!(effect.is_none(), "{effect:?}"),
        }
        String::from_utf8(self.conversation.take_output()).unwrap()
    }
}

fn script() -> impl Strategy<Value = Vec<&'static str>> {
    let requests: Vec<_> = REQUESTS.iter().flat_map(|(it, times)| vec![*it; *times]).collect();
    (select(&PLAYS), vec(select(requests), 0..150))
        .prop_map(|(play, rest)| [vec![play], rest].concat())
}

fn replies(script: &[&str], prefix: &str, seed: u64) -> Vec<String> {
    let (mut bot, mut rng) = (Bot::new(), StdRng::seed_from_u64(seed));
    script.iter().map(|request| bot.ask(&format!("{prefix}{request}"), &mut rng)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_lanes_match_equals_a_lone_one(script in script(), lane in 1..=1000, seed: u64) {
        prop_assert_eq!(replies(&script, &format!("{lane}: "), seed), replies(&script, "", seed));
    }

    #[test]
    fn lanes_never_leak_into_each_other(
        scripts in [script(), script(), script(), script()],
        order in vec(0..4_usize, 0..400),
        seeds: [u64; 4],
    ) {
        let (prefixes, mut bot) = (["", "1: ", "2:", " 1000:\t"], Bot::new());
        let (mut rngs, mut heard) = (seeds.map(StdRng::seed_from_u64), [(); 4].map(|()| Vec::new()));
        for at in order {
            if let Some(request) = scripts[at].get(heard[at].len()) {
                heard[at].push(bot.ask(&format!("{}{request}", prefixes[at]), &mut rngs[at]));
            }
        }
        for (at, heard) in heard.into_iter().enumerate() {
            prop_assert_eq!(replies(&scripts[at][..heard.len()], "", seeds[at]), heard);
        }
    }
}

#[test]
fn with_no_room_only_lane_1_or_a_first_lane_opens_and_a_refusal_skips_no_house_bot() {
    let (mut bot, rng) = (Bot::new(), &mut StdRng::seed_from_u64(0));
    bot.has_room_for_a_lane = false;
    for (request, start) in [
        ("5: play liar @all", "MATCH - liar @rookie "),
        ("6: play liar @all", "ERR limit "),
        ("1: play liar @all", "MATCH - liar @regular "),
        ("5: leave", "FORFEIT you left"),
        ("5: again", "ERR limit "),
        ("play liar @all", "MATCH - liar @shark "),
    ] {
        let reply = bot.ask(request, rng);
        assert!(reply.starts_with(start), "{request}: {reply}");
    }
    assert_eq!(bot.conversation.open_lanes(), 1);
}
