//! One suite for both databases. `tests/hall` has those that need whole servers.

use super::*;
use crate::engine::{Forfeit, GameId, Hex, HouseBot, Mode, Side};
use crate::limits::KEPT_MATCHES;
use crate::play::leaderboard::Record;
use crate::play::replay::{KeptMatch, KeptPlayer, MatchId};
use crate::player::{Kind, Name, PlayerId};

macro_rules! on_both {
    ($($test:ident),*) => {$(
        mod $test {
            #[test]
            fn sqlite() {
                let folder = tempfile::tempdir().unwrap();
                super::$test(&super::Location::File(folder.path().join("hall.db")));
            }

            #[test]
            #[ignore = "needs PostgreSQL: see tests/cluster.sh"]
            fn postgres() {
                super::$test(&super::new_postgres());
            }
        }
    )*};
}
on_both!(
    batches_add_up_as_in_memory,
    only_the_right_party_locks_a_name,
    a_commit_follows_the_admin_actions_before_it,
    a_damaged_match_is_an_error_by_itself_and_left_out_of_lists
);

fn new_postgres() -> Location {
    let cluster = std::env::var("TEST_POSTGRES").expect("TEST_POSTGRES");
    let name = format!("test{}", rand::random::<u64>());
    let mut admin =
        Postgres::open(&Url(format!("{cluster}/postgres")), Access::CopyTarget).unwrap();
    admin.execute(&format!("CREATE DATABASE {name}"), &[]).unwrap();
    Location::from(format!("{cluster}/{name}").as_str())
}

fn name(text: &str) -> Name {
    Name::parse(text).unwrap()
}

/// A server's store, with one player.
fn with_ada(location: &Location) -> (Store, PlayerId) {
    let mut store = Store::open(location, Access::Serve).unwrap();
    store.load().unwrap();
    store.add_players(&[name("Ada"), name("ADA")]).unwrap();
    let [player] = store.changes().unwrap().players.try_into().unwrap();
    (store, player.id)
}

fn rounds(player: PlayerId, rounds: u64, cost: f64) -> Delta {
    let record = Record {
        rounds,
        wins: 1,
        losses: rounds - 1,
        chips: -7,
        judged: rounds,
        recent_cost: cost,
        total_cost: cost,
        rating: crate::play::leaderboard::Rating { matches: 1, gain: -1234, certainty: 56 },
    };
    Delta { player, kind: Kind::Bot, game: GameId::Between, record }
}

fn record_of_ada(location: &Location) -> Record {
    let (Contents { players, leaderboard: board, .. }, _) =
        Store::open(location, Access::Admin).unwrap().load().unwrap();
    let ada = players.find(&name("ada")).unwrap();
    board.career(ada, Kind::Bot).record(Some(GameId::Between))
}

fn batches_add_up_as_in_memory(location: &Location) {
    let ((mut store, ada), mut expected) = (with_ada(location), Record::default());
    // The long clean runs fade the cost far below the smallest number.
    let batches = [
        (3, 0.5),
        (40, 0.25),
        (900, 0.0),
        (900, 0.0),
        (5_000_000_000, 0.0),
        (90_000, 0.0),
        (2, 0.125),
    ];
    for (number, (count, cost)) in (1..).zip(batches) {
        let batch = [rounds(ada, count, cost), rounds(ada, 1, 0.0)];
        store.commit(number, &only(batch)).unwrap();
        for delta in batch {
            expected.add(&delta.record);
        }
        let found = record_of_ada(location);
        assert!((found.recent_cost - expected.recent_cost).abs() < 1e-12);
        assert_eq!(Record { recent_cost: expected.recent_cost, ..found }, expected);
    }
}

fn only_the_right_party_locks_a_name(location: &Location) {
    let (mut creator, ada) = with_ada(location);
    creator.commit(1, &only([rounds(ada, 1, 0.0)])).unwrap();
    creator.fold().unwrap();
    let mut other = Store::open(location, Access::Admin).unwrap();
    let lock = |store: &mut Store, old, new| {
        store.add_locked(&name("ada"), "as if new").unwrap();
        store.relock(ada, old, new).unwrap();
        let names = store.names().unwrap();
        names.get(names.find(&name("ada")).unwrap()).unwrap().secret.clone()
    };
    assert_eq!(lock(&mut other, None, "stolen"), None);
    assert_eq!(lock(&mut creator, None, "first"), Some("first".into()));
    assert_eq!(lock(&mut creator, None, "again"), Some("first".into()));
    assert_eq!(lock(&mut other, Some("first"), "second"), Some("second".into()));
    assert_eq!(lock(&mut creator, Some("first"), "stale"), Some("second".into()));
}

fn a_commit_follows_the_admin_actions_before_it(location: &Location) {
    let (mut server, ada) = with_ada(location);
    let mut admin = Store::open(location, Access::Admin).unwrap();
    server.commit(1, &only([rounds(ada, 5, 0.0)])).unwrap();
    admin.start_season("spring").unwrap();
    assert_eq!(
        server.commit(2, &only([rounds(ada, 2, 0.0)])).unwrap().changes.actions[0].kind,
        ActionKind::Season
    );
    assert_eq!(admin.seasons().unwrap().iter().map(|it| it.rounds).collect::<Vec<_>>(), [5, 2]);

    admin.remove(&name("ada")).unwrap();
    server.commit(3, &only([rounds(ada, 1, 0.0)])).unwrap();
    server.add_players(&[name("ada")]).unwrap();
    assert_ne!(server.changes().unwrap().players[0].id, ada);
    assert!(admin.seasons().unwrap().iter().all(|season| season.rounds == 0));
}

/// Forfeits against the house, each with its number as its id and its time.
fn forfeits(player: PlayerId, numbers: std::ops::Range<i64>) -> Additions {
    let players = [KeptPlayer::Client(player, Kind::Bot), KeptPlayer::House(HouseBot::Regular)];
    let forfeit = |number| KeptMatch {
        id: MatchId(number),
        ended: number as u64,
        game: GameId::Pig,
        mode: Mode::Practice,
        players: players.clone().map(|player| (player, None)),
        seed: Hex([0; 32]),
        actions: Default::default(),
        winner: Side::Second,
        forfeit: Some(Forfeit::Left),
    };
    Additions { matches: ByOwner::of(numbers.map(forfeit)), ..Additions::default() }
}

#[test]
fn many_matches_are_filed_in_slices_and_kept_at_every_step() {
    let folder = tempfile::tempdir().unwrap();
    let location = Location::File(folder.path().join("hall.db"));
    let (mut store, _) = with_ada(&location);
    let names: Vec<_> = (0..20).map(|number| name(&format!("p{number}"))).collect();
    store.add_players(&names).unwrap();
    let players = store.changes().unwrap().players;
    for player in &players {
        let first = player.id.get() * 1000;
        store.commit(1, &forfeits(player.id, first..first + 150)).unwrap();
    }
    let assert_all_kept = |store: &Store| {
        let mut reader = store.reader().unwrap().unwrap();
        for player in &players {
            let id = |number| MatchId(player.id.get() * 1000 + number);
            let listed = reader.matches_of(&player.name).unwrap();
            assert!(listed.iter().map(|it| it.id).eq((50..150).rev().map(id)));
            assert_eq!(reader.newest_match(&player.name).unwrap().as_ref(), listed.first());
            assert_eq!(reader.kept_match(id(50)).unwrap().as_ref(), listed.last());
            assert_eq!(reader.kept_match(id(49)), Ok(None));
        }
    };
    let filed = |store: &mut Store| store.db.int("SELECT count(*) FROM matches", &[]).unwrap();
    assert_all_kept(&store);
    for slices in 1..=2 {
        assert_eq!(store.file_matches(), Ok(true));
        store.fold().unwrap();
        assert_eq!(filed(&mut store), slices * 2 * KEPT_MATCHES as i64);
        assert_all_kept(&store);
    }
    drop(store);
    let mut store = Store::open(&location, Access::Serve).unwrap();
    store.load().unwrap();
    assert_all_kept(&store);

    let unstored = forfeits(players[0].id, 900_000..900_001);
    store.dry_run(|store| store.commit(2, &unstored).map(drop)).unwrap();
    assert_all_kept(&store);
}

#[test]
fn a_server_reads_no_match_from_the_journal_and_a_start_passes_over_a_damaged_one() {
    let (mut store, ada) = with_ada(&Location::Memory);
    store.commit(1, &forfeits(ada, 1..3)).unwrap();
    store.db.execute("UPDATE journal SET matches = 7", &[]).unwrap();
    assert_eq!(store.matches_of(&name("ada")).unwrap().len(), 2);
    store.load().unwrap();
}

fn a_damaged_match_is_an_error_by_itself_and_left_out_of_lists(location: &Location) {
    let (mut store, ada) = with_ada(location);
    let played = forfeits(ada, 1..3);
    store.commit(1, &played).unwrap();
    store.file_matches().unwrap();
    let unfinished =
        replay::pack(&KeptMatch { forfeit: None, ..played.matches.all().last().unwrap().clone() });
    for data in [&unfinished[..], &unfinished[..9]] {
        store.db.execute("UPDATE matches SET data = $1 WHERE id = 2", sql::values![data]).unwrap();
        assert!(store.kept_match(MatchId(2)).unwrap_err().is_damage());
        assert!(store.newest_match(&name("ada")).unwrap_err().is_damage());
        assert!(store.kept_match(MatchId(1)).unwrap().is_some());
    }
    assert_eq!(store.matches_of(&name("ada")).unwrap().len(), 1);
}

#[test]
fn a_reader_can_move_the_log_into_the_database_but_write_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hall.db");
    let (mut store, ada) = with_ada(&Location::File(path.clone()));
    let (mut reader, before) = (store.reader().unwrap().unwrap(), path.metadata().unwrap().len());
    store.commit(1, &forfeits(ada, 1..1000)).unwrap();
    reader.checkpoint().unwrap();
    assert!(path.metadata().unwrap().len() > before);
    assert!(reader.add_players(&[name("bob")]).is_err());
}

#[test]
fn no_way_of_writing_a_url_shows_its_password() {
    for text in [
        "postgres://ada:hunter2@db/hall",
        "postgress://ada:hunter2@db/hall",
        "postgres://ada:hunter2",
        "postgres://ada:x@hunter2@db/hall",
        "postgres://ada:hunter2?x@db/hall",
        "postgres://ada@db/hall?password=hunter2",
        "postgres://db/hall?password=x@hunter2",
        "postgres:/ada:hunter2@db/hall",
        "host=db password=hunter2",
    ] {
        assert!(!Location::from(text).to_string().contains("hunter2"), "{text}");
    }
}

fn only(deltas: impl Into<Vec<Delta>>) -> Additions {
    Additions { deltas: deltas.into(), ..Additions::default() }
}
