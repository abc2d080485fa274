//! PostgreSQL: one database, shared by any number of servers.
//!
//! A commit starts by raising the hall's one version row, which queues all writers. So they cannot
//! deadlock, and no change can appear behind one that a server has already read. The commit reads what
//! the others have written since, adds its own rounds in one statement, and stores its batch number, by
//! which a retry is recognised.

mod connection;
mod hosts;
mod parameters;
mod tls;
mod url;
mod verifier;

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::LazyLock;
use std::time::Duration;

use tokio_postgres::types::Type;

use super::changes::{Changes, Committed};
use super::delta::{Batch, Delta, StoredGame, Sums};
use super::error::{Result, StoreError};
use super::sql::{Access, Database, OnRow, Script, Transaction, Value, values};
use super::{load, matches, records, tallies, version};
use connection::{Connection, Parameter, SHARED_SESSION, TIMEOUT};
use hosts::Hosts;
pub use url::Url;

/// How long a migration or an admin's command waits for one answer, which may take every record.
const BULK_TIMEOUT: Duration = Duration::from_secs(120);
/// How often a migration tries for the servers' lock, and how far apart. PostgreSQL takes a moment
/// to notice that a server has exited.
const LOCK_TRIES: usize = 10;
const LOCK_PAUSE: Duration = Duration::from_millis(50);
/// Each running server holds this advisory lock shared, so that they can be counted.
const SERVING: &str = "to_regclass('hall')::oid";
/// The advisory lock under which the schema is changed: "Dicehall".
const MIGRATING: i64 = 0x4469_6365_6861_6c6c;

pub struct Postgres {
    hosts: Hosts,
    is_serving: bool,
    is_dry_run: bool,
    /// How long to wait for each answer.
    timeout: Duration,
    /// It is made again at the next call after any error.
    connection: Option<Connection>,
}

impl Postgres {
    pub fn open(url: &Url, access: Access) -> Result<Self> {
        let hosts = url.parse()?;
        let mut postgres = Self {
            hosts,
            is_serving: false,
            timeout: BULK_TIMEOUT,
            is_dry_run: false,
            connection: None,
        };
        postgres.with_connection(|_| Ok(())).map_err(|error| {
            StoreError::new(format!("{error}; check the URL, and that PostgreSQL is running"))
        })?;
        if access == Access::Serve && postgres.shares_its_session()? {
            return Err(StoreError::new(SHARED_SESSION));
        }
        let encoding =
            "SELECT count(*) WHERE current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')";
        if (&mut postgres as &mut dyn Database).int(encoding, &[])? == 0 {
            return Err(StoreError::new(
                "its encoding cannot hold every name; create it with ENCODING 'UTF8'",
            ));
        }
        if matches!(access, Access::Admin | Access::Read) && !postgres.has_schema()? {
            return Err(StoreError::new(
                "there is no hall in it; give the server's own URL with --db",
            ));
        }
        Ok(postgres)
    }

    /// A pooler in transaction mode gives one client two backends, or two clients the same one.
    fn shares_its_session(&mut self) -> Result<bool> {
        let (first, again) = self.with_connection(|it| Ok((it.backend()?, it.backend()?)))?;
        // There may be no room for a second connection, which proves nothing.
        let other = self.hosts.connect(TIMEOUT).and_then(|mut other| other.backend());
        Ok(first != again || other == Ok(first))
    }

    fn with_connection<T>(&mut self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.connect()?,
        };
        let value = work(&mut connection)?;
        self.connection = Some(connection);
        Ok(value)
    }

    fn connect(&mut self) -> Result<Connection> {
        let timeout = self.timeout;
        let mut connection = self.hosts.connect(timeout)?;
        // So that PostgreSQL stops waiting for a lock when this client stops waiting for it.
        let lock_timeout = timeout.as_millis();
        // Its JIT would spend 100 ms or more compiling a query that runs in one.
        connection.run_script(&format!("SET lock_timeout = {lock_timeout}; SET jit = off"))?;
        if self.is_serving {
            connection.run_script(&format!("SELECT pg_advisory_lock_shared({SERVING}::bigint)"))?;
        }
        Ok(connection)
    }

    fn run(&mut self, sql: &str, values: &[Value<'_>], each: OnRow<'_>) -> Result<u64> {
        let parameters: Vec<Parameter<'_>> = values.iter().map(parameter).collect();
        self.with_connection(|connection| connection.run(sql, &parameters, each))
    }
}

fn parameter<'a>(value: &'a Value<'_>) -> Parameter<'a> {
    match value {
        Value::Int(number) => (number, Type::INT8),
        Value::Real(number) => (number, Type::FLOAT8),
        Value::Text(text) => (text, Type::TEXT),
        Value::Blob(bytes) => (bytes, Type::BYTEA),
    }
}

impl Database for Postgres {
    fn begin(&mut self, kind: Transaction) -> Result<()> {
        self.with_connection(|connection| {
            connection.run_script(match kind {
                Transaction::Read => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
                // Writers queue for the hall's row, so one that freezes must not keep it.
                _ => "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '3s'",
            })
        })
    }

    fn commit(&mut self) -> Result<()> {
        let end = if self.is_dry_run { "ROLLBACK" } else { "COMMIT" };
        self.with_connection(|connection| connection.run_script(end))
    }

    fn set_dry_run(&mut self, is_on: bool) {
        self.is_dry_run = is_on;
    }

    fn roll_back(&mut self) {
        self.connection.take_if(|connection| connection.run_script("ROLLBACK").is_err());
    }

    /// The next connection takes the lock by which servers are counted.
    fn start_serving(&mut self) {
        (self.is_serving, self.timeout, self.connection) = (true, TIMEOUT, None);
    }

    /// It connects when it is first used.
    fn reader(&self) -> Result<Option<Box<dyn Database>>> {
        let hosts = self.hosts.clone();
        Ok(Some(Box::new(Self { hosts, is_serving: false, connection: None, ..*self })))
    }

    fn has_schema(&mut self) -> Result<bool> {
        let hall = "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'hall'";
        Ok((self as &mut dyn Database).int(hall, &[])? > 0)
    }

    fn run_script(&mut self, script: &Script) -> Result<()> {
        self.with_connection(|connection| connection.run_script(script.postgres))
    }

    fn lock_schema(&mut self) -> Result<()> {
        self.execute(&format!("SELECT pg_advisory_xact_lock({MIGRATING})"), &[]).map(drop)
    }

    fn exclude_servers(&mut self) -> Result<Option<File>> {
        let lock = format!("SELECT pg_try_advisory_xact_lock({SERVING}::bigint)::int::bigint");
        for _ in 0..LOCK_TRIES {
            if (self as &mut dyn Database).int(&lock, &[])? == 1 {
                return Ok(None);
            }
            std::thread::sleep(LOCK_PAUSE);
        }
        Err(StoreError::older_server_is_running())
    }

    fn servers(&mut self) -> Result<i64> {
        let holders = format!(
            "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND classid = 0 AND objid = {SERVING}
             AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        );
        (self as &mut dyn Database).int(&holders, &[])
    }

    fn execute(&mut self, sql: &str, values: &[Value<'_>]) -> Result<u64> {
        self.run(sql, values, &mut |_| Ok(()))
    }

    fn query(&mut self, sql: &str, values: &[Value<'_>], each: OnRow<'_>) -> Result<()> {
        self.run(sql, values, each).map(drop)
    }

    /// Raising the version first puts all writers in one queue. So they cannot deadlock, versions
    /// appear in order, and a retry starts only after the earlier try has committed or rolled back.
    fn commit_batch(&mut self, batch: &Batch<'_>) -> Result<(Committed, i64)> {
        let &Batch { run, number, seen, additions } = batch;
        (self as &mut dyn Database).transact(Transaction::Write, |db| {
            let version = version::raise_from(db, seen)?;
            let changes = if version == seen + 1 {
                Changes::default()
            } else {
                load::changes_since(db, seen)?
            };
            let note = "INSERT INTO runs (run, seen, batch) VALUES ($1, 0, $2)
                        ON CONFLICT (run) DO UPDATE SET batch = $2 WHERE runs.batch < $2";
            let was_repeat = db.execute(note, values![run, number])? == 0;
            if !was_repeat {
                let mut sums = Sums::new();
                for Delta { player, kind, game, record } in &additions.deltas {
                    sums.entry((*player, *kind, StoredGame::Known(*game))).or_default().add(record);
                }
                db.add_records(&sums)?;
                matches::add(db, &additions.matches)?;
                tallies::add(db, additions.tallies.clone())?;
            }
            Ok((Committed { changes, was_repeat }, version))
        })
    }

    fn records_since(&mut self, seen: i64) -> Result<Vec<Delta>> {
        let sql = format!("{} AND version > $1", records::select_present());
        let rows = (self as &mut dyn Database).collect(&sql, values![seen], records::read_known)?;
        Ok(rows.into_iter().flatten().collect())
    }

    /// PostgreSQL syncs each commit by itself, so this only proves that writes work.
    fn sync(&mut self) -> Result<()> {
        (self as &mut dyn Database).transact(Transaction::Synced, version::lock)
    }

    /// Adds all records in one statement. That may name a key only once, which `Sums` ensures.
    fn add_records(&mut self, sums: &Sums) -> Result<()> {
        static ADD: LazyLock<String> = LazyLock::new(|| {
            let rows = "SELECT season, version, added.*
                        FROM hall, unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
                            AS added(player)
                        WHERE (SELECT true FROM players WHERE id = player)";
            // ON CONFLICT sees only the table's own columns, so the fade is looked up by `judged`.
            records::upsert(rows, "($15)[array_position($14, excluded.judged)]")
        });
        let players: Vec<i64> = sums.keys().map(|key| key.0.get()).collect();
        let (kinds, games): (Vec<_>, Vec<_>) =
            sums.keys().map(|key| (key.1.word(), key.2.word())).unzip();
        let integers: Vec<_> = sums.values().map(records::integers).collect();
        let columns: [Vec<i64>; 8] =
            std::array::from_fn(|at| integers.iter().map(|it| it[at]).collect());
        let (recent, total): (Vec<_>, Vec<_>) =
            sums.values().map(|it| (it.recent_cost, it.total_cost)).unzip();
        let fades: BTreeMap<_, _> =
            sums.values().map(|it| (it.judged.cast_signed(), it.fade())).collect();
        let (judged, fades): (Vec<_>, Vec<_>) = fades.into_iter().unzip();

        let mut parameters: Vec<Parameter<'_>> = vec![
            (&players, Type::INT8_ARRAY),
            (&kinds, Type::TEXT_ARRAY),
            (&games, Type::TEXT_ARRAY),
        ];
        parameters.extend(columns.iter().map(|column| (column as _, Type::INT8_ARRAY)));
        parameters.extend([&recent, &total].map(|costs| (costs as _, Type::FLOAT8_ARRAY)));
        parameters.extend([(&judged as _, Type::INT8_ARRAY), (&fades as _, Type::FLOAT8_ARRAY)]);
        self.with_connection(|connection| connection.run(&ADD, &parameters, &mut |_| Ok(())))
            .map(drop)
    }
}
