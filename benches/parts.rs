//! The codec, a round and the board, each alone: `cargo bench --features internals --bench parts`.

use std::hint::black_box;

use bytes::BytesMut;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use dicehall::internals::engine::GameId;
use dicehall::internals::play::leaderboard::{Leaderboard, Query, Record};
use dicehall::internals::player::{Kind, LoginOutcome, Name, Players};
use dicehall::internals::protocol::codec::{Codec, Frame};
use dicehall::internals::protocol::conversation::{Context, Conversation, Effect, Input, Reply};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tokio_util::codec::Decoder;

fn codec(criterion: &mut Criterion) {
    let (requests, mut codec, mut input) =
        ("play guess 10 3\n".repeat(32), Codec::default(), BytesMut::new());
    criterion.benchmark_group("codec").throughput(Throughput::Elements(32)).bench_function(
        "32 requests",
        |b| {
            b.iter(|| {
                input.extend_from_slice(requests.as_bytes());
                while black_box(codec.decode(&mut input).unwrap()).is_some() {}
            });
        },
    );
}

fn round(criterion: &mut Criterion) {
    let mut context = Context {
        now: std::time::Instant::now(),
        rng: &mut StdRng::seed_from_u64(1),
        storage_is_up: true,
        has_room_for_a_lane: true,
        player: None,
        has_locked_name: &|| false,
        rating: &|_| None,
    };
    let mut conversation = Conversation::default();
    let request = |line: &str| Input::Frame(Frame::Line(line.into()));
    let Some(Effect::Login(login, attempt)) = conversation.handle(request("bot r2"), &mut context)
    else {
        panic!("`bot` asks for a login");
    };
    let reply = Reply::Login(attempt, Ok((login.name, LoginOutcome::New)));
    conversation.handle(Input::Reply(reply), &mut context);
    for (name, requests) in
        [("round/guess", &["play guess 10 3"][..]), ("round/twentyone", &["play 21", "n"])]
    {
        criterion.bench_function(name, |b| {
            b.iter(|| {
                for line in requests {
                    conversation.handle(request(black_box(line)), &mut context);
                }
                (conversation.take_unstored(), conversation.take_output())
            });
        });
    }
}

fn board(criterion: &mut Criterion) {
    let (mut rng, mut board) = (StdRng::seed_from_u64(1), Leaderboard::default());
    let mut accounts = Players::default();
    let add = |number| {
        let name = Name::parse(&format!("p{number}")).unwrap();
        let player = accounts.insert(name.clone());
        board.set_name(player, name);
        player
    };
    let players: Vec<_> = (0..100_000).map(add).collect();
    for player in &players {
        let record = Record { rounds: 500, wins: rng.random_range(0..500), ..Record::default() };
        board.change_record(*player, Kind::Bot, GameId::Guess, |it| it.add(&record));
    }
    criterion.bench_function("board/top of 100,000", |b| b.iter(|| board.top(Query::default())));
    criterion.bench_function("board/a win and rank among 100,000", |b| {
        b.iter(|| {
            let (player, win) = (
                *players.choose(&mut rng).unwrap(),
                Record { rounds: 1, wins: 1, ..Record::default() },
            );
            board.change_record(player, Kind::Bot, GameId::Guess, |it| it.add(&win));
            board.around(Query::default(), player, Kind::Bot)
        });
    });
}

criterion_group!(parts, codec, round, board);
criterion_main!(parts);
