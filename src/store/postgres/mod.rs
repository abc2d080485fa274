//! PostgreSQL: one database, shared by any number of servers.

mod link;
mod tls;
mod url;

use std::time::Duration;

use tokio_postgres::Config;
use tokio_postgres::types::Type;
use tokio_postgres_rustls::MakeRustlsConnect;

use super::records::Sums;
use super::sql::{Database, Result, Row, Transaction, Value};
use super::{Access, StoreError, check_format};
use crate::leaderboard::{NEGLIGIBLE, Record};
use link::{Link, Parameter};
pub use url::Url;

/// How long a server waits for one answer. Short enough to leave time for another try.
const SERVER_PATIENCE: Duration = Duration::from_secs(4);
/// The same for a host's command, which may read every record.
const BULK_PATIENCE: Duration = Duration::from_secs(120);
/// Each running server holds this advisory lock shared, so that they can be counted.
const SERVING: &str = "to_regclass('hall')::oid";
/// The advisory lock under which the schema is made: "Dicehall".
const MIGRATING: i64 = 0x4469_6365_6861_6c6c;

pub struct Postgres {
    config: Config,
    tls: MakeRustlsConnect,
    access: Access,
    /// Made again at the next call after any error.
    link: Option<Link>,
}

impl Postgres {
    pub fn open(url: &Url, access: Access) -> Result<Self> {
        let (mut config, tls) = url.parse()?;
        config.application_name("dicehall").keepalives_idle(Duration::from_secs(30));
        let mut postgres = Self { config, tls, access, link: None };
        postgres.with_link(|_| Ok(())).map_err(|error| {
            StoreError::new(format!("{error}; check the URL, and that PostgreSQL is running"))
        })?;
        (&mut postgres as &mut dyn Database)
            .transact(Transaction::Write, |db| prepare(db, access))?;
        // The next link finds the schema, and so can be counted as a server.
        postgres.link = None;
        Ok(postgres)
    }

    fn with_link<T>(&mut self, work: impl FnOnce(&mut Link) -> Result<T>) -> Result<T> {
        let mut link = match self.link.take() {
            Some(link) => link,
            None => self.connect()?,
        };
        let value = work(&mut link)?;
        self.link = Some(link);
        Ok(value)
    }

    fn connect(&self) -> Result<Link> {
        let is_server = self.access == Access::Serve;
        let patience = if is_server { SERVER_PATIENCE } else { BULK_PATIENCE };
        let mut link = Link::connect(&self.config, self.tls.clone(), patience)?;
        // So that PostgreSQL stops waiting for a lock when this client stops waiting for it.
        link.run_script(&format!("SET lock_timeout = {}", patience.as_millis()))?;
        if is_server {
            link.run_script(&format!("SELECT pg_advisory_lock_shared({SERVING}::bigint)"))?;
        }
        Ok(link)
    }

    fn run(
        &mut self,
        sql: &str,
        values: &[Value<'_>],
        each: &mut dyn FnMut(&dyn Row) -> Result<()>,
    ) -> Result<u64> {
        let parameters: Vec<Parameter<'_>> = values.iter().map(parameter).collect();
        self.with_link(|link| link.run(sql, &parameters, each))
    }
}

/// Makes the schema if there is none. Servers that start together take turns.
fn prepare(db: &mut dyn Database, access: Access) -> Result<()> {
    db.execute(&format!("SELECT pg_advisory_xact_lock({MIGRATING})"), &[])?;
    if db.int(
        "SELECT count(*) WHERE current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')",
        &[],
    )? == 0
    {
        return Err(StoreError::new(
            "its encoding cannot hold every name; create it with ENCODING 'UTF8'",
        ));
    }
    let exists =
        "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'hall'";
    if db.int(exists, &[])? > 0 {
        return check_format(db);
    }
    if access == Access::Admin {
        return Err(StoreError::new("there is no hall in it; give the server's own URL with --db"));
    }
    let schema =
        include_str!("../schema.sql").replace("INTEGER", "BIGINT").replace("BLOB", "BYTEA");
    let schema = schema.replace(" WITHOUT ROWID", "")
        + "CREATE INDEX records_by_version ON records (version);";
    db.execute(&format!("DO $$ BEGIN {schema} END $$"), &[]).map(drop)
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
    fn is_shared(&self) -> bool {
        true
    }

    fn begin(&mut self, kind: Transaction) -> Result<()> {
        self.with_link(|link| {
            link.run_script(match kind {
                Transaction::Read => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
                // Writers queue for the hall's row, so one that freezes must not keep it.
                _ => "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '3s'",
            })
        })
    }

    fn commit(&mut self) -> Result<()> {
        self.with_link(|link| link.run_script("COMMIT"))
    }

    fn roll_back(&mut self) {
        self.link.take_if(|link| link.run_script("ROLLBACK").is_err());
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

    fn query(
        &mut self,
        sql: &str,
        values: &[Value<'_>],
        each: &mut dyn FnMut(&dyn Row) -> Result<()>,
    ) -> Result<()> {
        self.run(sql, values, each).map(drop)
    }

    /// One statement for them all. A key may stand in it only once, which `Sums` sees to.
    fn add_records(&mut self, sums: &Sums) -> Result<()> {
        const ADD: &str = "
            INSERT INTO records AS old
            SELECT season, player, kind, game, rounds, wins, losses, chips, judged, recent, total, version
            FROM hall, unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
                AS new(player, kind, game, rounds, wins, losses, chips, judged, recent, total)
            WHERE (SELECT true FROM players WHERE id = player)
            ON CONFLICT (season, player, kind, game) DO UPDATE SET
                rounds = old.rounds + excluded.rounds, wins = old.wins + excluded.wins,
                losses = old.losses + excluded.losses, chips = old.chips + excluded.chips,
                judged = old.judged + excluded.judged, total_cost = old.total_cost + excluded.total_cost,
                version = excluded.version,
                recent_cost = (
                    SELECT CASE WHEN cost < $12 THEN 0 ELSE cost END
                    FROM (SELECT old.recent_cost * power($11, least(excluded.judged, 10000))
                                 + excluded.recent_cost AS cost) AS faded
                )";
        let players: Vec<i64> = sums.keys().map(|key| key.0.get()).collect();
        let (kinds, games): (Vec<_>, Vec<_>) =
            sums.keys().map(|key| (key.1.word(), key.2.word())).unzip();
        let counts: [fn(&Record) -> i64; 5] = [
            |it| it.rounds.cast_signed(),
            |it| it.wins.cast_signed(),
            |it| it.losses.cast_signed(),
            |it| it.chips,
            |it| it.judged.cast_signed(),
        ];
        let counts = counts.map(|count| sums.values().map(count).collect::<Vec<_>>());
        let (recent, total): (Vec<_>, Vec<_>) =
            sums.values().map(|it| (it.recent_cost, it.total_cost)).unzip();
        let fade = Record { judged: 1, ..Record::default() }.fade();

        let mut parameters: Vec<Parameter<'_>> = vec![
            (&players, Type::INT8_ARRAY),
            (&kinds, Type::TEXT_ARRAY),
            (&games, Type::TEXT_ARRAY),
        ];
        parameters.extend(counts.iter().map(|count| (count as _, Type::INT8_ARRAY)));
        parameters.extend([&recent, &total].map(|costs| (costs as _, Type::FLOAT8_ARRAY)));
        parameters.extend([&fade, &NEGLIGIBLE].map(|number| (number as _, Type::FLOAT8)));
        self.with_link(|link| link.run(ADD, &parameters, &mut |_| Ok(()))).map(drop)
    }
}
