//! The boards against a plain sorted list.

use std::collections::BTreeMap;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::player::{PlayerId, Players, StoredPlayer};

type Model = BTreeMap<(Name, Kind), Career>;

fn sorted(model: &Model, query: Query) -> Vec<Row> {
    let mut rows: Vec<Row> = model
        .iter()
        .filter(|((_, kind), _)| query.league.kinds().contains(kind))
        .filter_map(|((name, kind), career)| {
            let score = query.order.score(career, query.game).ok()?;
            let record = career.record(query.game);
            Some(Row { rank: 0, name: name.clone(), kind: *kind, record, score, conduct: None })
        })
        .collect();
    let direction = if query.order == Order::Wins { 1 } else { -1 };
    rows.sort_by_key(|row| (-row.score.units, direction * row.record.rounds as i64));
    let scores: Vec<i64> = rows.iter().map(|row| row.score.units).collect();
    for row in &mut rows {
        row.rank = 1 + scores.iter().filter(|score| **score > row.score.units).count();
    }
    rows
}

fn some_rounds(rng: &mut StdRng) -> Record {
    let rounds = rng.random_range(1..12);
    let wins = rng.random_range(0..=rounds.min(3));
    let (chips, cost) = (rng.random_range(-2..2), f64::from(rng.random_range(0..3)));
    Record {
        rounds,
        wins,
        losses: rounds - wins,
        chips,
        judged: rounds,
        recent_cost: cost,
        total_cost: cost,
        rating: Rating {
            matches: rng.random_range(0..200),
            gain: 1000 * chips as i32,
            certainty: 0,
        },
    }
}

fn check(
    board: &mut Leaderboard,
    model: &Model,
    rng: &mut StdRng,
    player: Option<PlayerRef>,
    name: &Name,
    kind: Kind,
) {
    let query = Query {
        is_plain: false,
        game: GameId::ALL.get(rng.random_range(0..GameId::ALL.len() + 2)).copied(),
        order: *Order::ALL.choose(rng).unwrap(),
        league: *League::ALL.choose(rng).unwrap(),
        rows: rng.random_range(1..=100),
    };
    let rows = sorted(model, query);
    let top = board.top(query);
    assert_eq!(top.players, rows.len());
    assert_eq!(top.rows, rows[..rows.len().min(query.rows)]);

    let skip = rng.random_range(0..rows.len() + 3);
    let page = board.page(&Selection { query, skip, find: "".into() }, None);
    let (shown, later) = (&page.board.rows, rows.iter().skip(skip + query.rows));
    assert!(shown.iter().eq(rows.iter().skip(skip).take(query.rows)));
    assert_eq!(page.more_tied, later.filter(|it| it.rank == shown.last().unwrap().rank).count());
    assert!(
        page.qualifying
            .iter()
            .all(|it| !rows.iter().any(|row| (&row.name, row.kind) == (&it.name, it.kind)))
    );
    let found = board.page(&Selection { query, skip: 0, find: "b1".into() }, None).board.rows;
    assert!(
        found.iter().eq(rows.iter().filter(|it| it.name.as_str().contains("B1")).take(query.rows))
    );

    let Some(player) = player else { return };
    let at = rows.iter().position(|row| row.name == *name && row.kind == kind);
    let page = board.page(&Selection { query, ..Selection::default() }, Some(player));
    assert_eq!(page.rows_before, rows.iter().position(|row| row.name == *name));
    let around = at.map(|at| rows[at.saturating_sub(2)..rows.len().min(at + 3)].to_vec());
    assert_eq!(board.around(query, player, kind).map(|board| board.rows), around);
    match board.place(query, player, kind) {
        Place::Ranked(row) => assert_eq!(row, rows[at.unwrap()]),
        _ => assert_eq!(at, None),
    }
}

#[test]
fn boards_match_a_sorted_list() {
    for seed in 0..4 {
        let mut rng = StdRng::seed_from_u64(seed);
        let names: Vec<Name> = (0..90)
            .map(|n| Name::parse(&format!("{}{n}", ["a", "B", "é"][n % 3])).unwrap())
            .collect();
        let stored = (1..).zip(&names[..60]).map(|(id, name)| StoredPlayer {
            id: PlayerId::new(id).unwrap(),
            name: name.clone(),
            secret: None,
        });
        let stored: Vec<_> = stored.collect();
        let (mut model, mut loader) = (Model::new(), Loader::new(&stored));
        for (id, name) in (1..).zip(&names[..60]) {
            let (id, record) = (PlayerId::new(id).unwrap(), some_rounds(&mut rng));
            loader.record(id, Kind::Bot, GameId::Guess, record);
            *model
                .entry((name.clone(), Kind::Bot))
                .or_insert(Career::new(Kind::Bot))
                .record_mut(GameId::Guess) = record;
        }
        let (mut players, mut board) = (Players::of(stored), loader.finish());
        for _ in 0..1200 {
            let name = names.choose(&mut rng).unwrap();
            let kind = *Kind::ALL.choose(&mut rng).unwrap();
            let player = players.find(name).unwrap_or_else(|| {
                let player = players.insert(name.clone());
                board.set_name(player, name.clone());
                player
            });
            if rng.random_bool(0.03) {
                board.remove(player);
                players.remove(player);
                model.retain(|key, _| key.0 != *name);
                board.change_record(player, kind, GameId::Guess, |_| panic!("the player is gone"));
            } else if let other = names.choose(&mut rng).unwrap()
                && players.find(other).is_none()
            {
                board.set_name(player, other.clone());
                players.rename(player, other.clone());
                let renamed = |old: Name| if old == *name { other.clone() } else { old };
                model =
                    model.into_iter().map(|((old, kind), it)| ((renamed(old), kind), it)).collect();
            } else {
                let (game, record) =
                    (*GameId::ALL.choose(&mut rng).unwrap(), some_rounds(&mut rng));
                board.change_record(player, kind, game, |it| it.add(&record));
                model
                    .entry((name.clone(), kind))
                    .or_insert(Career::new(kind))
                    .record_mut(game)
                    .add(&record);
            }
            if rng.random_bool(0.25) {
                check(&mut board, &model, &mut rng, players.find(name), name, kind);
            }
        }
    }
}

#[test]
fn a_search_overlooks_separators_accents_and_case() {
    let names = "Jean-Luc Mary_Jane J.R.Ewing OBrien Γιώργος Søren Lukasz Фёдор Nguyễn أحمد שָׂרָה 李明 Lisa Işık";
    let (mut players, mut board) = (Players::of(Vec::new()), Loader::new(&[]).finish());
    for name in names.split(' ').map(Name::stored) {
        let player = players.insert(name.clone());
        board.set_name(player, name);
        board.change_record(player, Kind::Human, GameId::Guess, |it| it.rounds = 1);
    }
    for (typed, expected) in [
        ("jean luc", "Jean-Luc"),
        ("jeanluc", "Jean-Luc"),
        ("mary-j", "Mary_Jane"),
        ("jr ewing", "J.R.Ewing"),
        ("O’Brien", "OBrien"),
        ("γιωργος", "Γιώργος"),
        ("ΓΙΩΡΓΟΣ", "Γιώργος"),
        ("giorgos", "Γιώργος"),
        ("soren", "Søren"),
        ("Łukasz", "Lukasz"),
        ("федор", "Фёдор"),
        ("nguyên", "Nguyễn"),
        ("احمد", "أحمد"),
        ("שרה", "שָׂרָה"),
        ("IŞIK", "Işık"),
        ("李", "李明"),
        ("li ming", "李明"),
        ("-", "Jean-Luc"),
        ("?", ""),
    ] {
        let selection = Selection { find: Name::sought(typed).key(), ..Selection::default() };
        let rows = board.page(&selection, None).board.rows;
        let found: Vec<_> = rows.iter().map(|row| row.name.as_str()).collect();
        assert_eq!(found.join(" "), expected, "{typed}");
    }
}

#[test]
fn rate_is_the_lower_wilson_bound_after_twenty_rounds() {
    let rate = |wins, rounds| {
        let mut career = Career::default();
        *career.record_mut(GameId::Between) = Record { rounds, wins, ..Record::default() };
        Order::Rate.score(&career, None).map(|score| score.to_string())
    };
    assert_eq!(rate(6, 6), Err(14));
    assert_eq!(rate(0, 20).unwrap(), "0.0000");
    assert_eq!(rate(10, 20).unwrap(), "0.2993");
    assert_eq!(rate(20, 20).unwrap(), "0.8389");
    assert_eq!(rate(50, 100).unwrap(), "0.4038");
}

#[test]
fn the_rating_board_with_no_game_is_that_of_liar() {
    let query = Query::default().named(None, Some(Order::Rating)).unwrap();
    assert_eq!(query.game.map(GameId::word), Some("liar"));
}

#[test]
fn only_betting_puts_a_career_on_the_chips_board() {
    let mut career = Career::default();
    career.record_mut(GameId::Between).rounds = 5;
    assert_eq!(Order::Chips.score(&career, None), Err(1));
    career.record_mut(GameId::Double).rounds = 1;
    assert_eq!(Order::Chips.score(&career, None).unwrap().units, 0);
}

#[test]
fn rounds_add_up_alike_one_by_one_and_in_batches() {
    let round = |n: u32| Record {
        rounds: 1,
        judged: 1,
        recent_cost: f64::from(n % 7) / 10.0,
        ..Record::default()
    };
    let sum = |records: &[Record]| {
        records.iter().fold(Record::default(), |mut sum, it| {
            sum.add(it);
            sum
        })
    };
    let rounds: Vec<Record> = (0..500).map(round).collect();
    let batches: Vec<Record> = rounds.chunks(37).map(sum).collect();
    assert!((sum(&rounds).recent_cost - sum(&batches).recent_cost).abs() < 1e-9);
    assert_eq!(sum(&[round(1), Record { judged: u64::MAX, ..Record::default() }]).recent_cost, 0.0);
}
