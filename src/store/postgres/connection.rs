//! One connection to PostgreSQL, as blocking calls with a time-out.

use std::collections::HashMap;
use std::pin::pin;
use std::time::Duration;

use futures::TryStreamExt;
use tokio::runtime::Runtime;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Config, SimpleQueryMessage, Statement};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::store::error::{Result, StoreError};
use crate::store::sql::{OnRow, Row};

/// How long anybody waits for a connection, and a server for one answer. Short enough to leave time
/// for another try.
pub const TIMEOUT: Duration = Duration::from_secs(4);

pub const SHARED_SESSION: &str = "a pooler shares each session among its clients, which breaks \
    locks and prepared statements; connect directly, or set pool_mode = session";

pub type Parameter<'a> = (&'a (dyn ToSql + Sync), Type);

/// After any error, drop it: that is the one sure way to end whatever it was doing.
pub struct Connection {
    client: Client,
    statements: HashMap<String, Statement>,
    executor: Executor,
}

/// A runtime of the connection's own, which runs only during a call.
struct Executor {
    runtime: Option<Runtime>,
    timeout: Duration,
}

impl Executor {
    fn wait<T>(
        &self,
        work: impl Future<Output = std::result::Result<T, tokio_postgres::Error>>,
    ) -> Result<T> {
        let runtime = self.runtime.as_ref().expect("there until the drop");
        let done = runtime.block_on(async { tokio::time::timeout(self.timeout, work).await });
        Ok(done.map_err(|_| StoreError::new("PostgreSQL did not answer in time"))??)
    }
}

impl Drop for Executor {
    /// A plain drop would wait, which panics on an async thread.
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl Connection {
    pub fn connect(config: &Config, tls: MakeRustlsConnect, timeout: Duration) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| StoreError::new(error.to_string()))?;
        let patience = config.get_connect_timeout().copied().unwrap_or(TIMEOUT);
        let mut executor = Executor { runtime: Some(runtime), timeout: patience };
        let client = executor.wait(async {
            let (client, connection) = config.connect(tls).await?;
            tokio::spawn(connection);
            Ok(client)
        })?;
        executor.timeout = timeout;
        Ok(Self { client, statements: HashMap::new(), executor })
    }

    pub fn run_script(&mut self, sql: &str) -> Result<()> {
        self.executor.wait(self.client.batch_execute(sql))
    }

    /// The id of the process that answers. It prepares no statement, so any pooler passes it on.
    pub fn backend(&mut self) -> Result<Option<String>> {
        let answer = self.executor.wait(self.client.simple_query("SELECT pg_backend_pid()"))?;
        Ok(answer.iter().find_map(|message| match message {
            SimpleQueryMessage::Row(row) => Some(row.try_get(0).ok()??.to_owned()),
            _ => None,
        }))
    }

    /// Returns the number of rows changed. The time-out is for each row, not for all.
    pub fn run(&mut self, sql: &str, parameters: &[Parameter<'_>], each: OnRow<'_>) -> Result<u64> {
        if !self.statements.contains_key(sql) {
            let types: Vec<Type> = parameters.iter().map(|(_, kind)| kind.clone()).collect();
            let statement = self.executor.wait(self.client.prepare_typed(sql, &types))?;
            self.statements.insert(sql.to_owned(), statement);
        }
        let values = parameters.iter().map(|(value, _)| *value);
        let mut rows =
            pin!(self.executor.wait(self.client.query_raw(&self.statements[sql], values))?);
        while let Some(row) = self.executor.wait(rows.try_next())? {
            each(&row)?;
        }
        Ok(rows.rows_affected().unwrap_or(0))
    }
}

impl Row for tokio_postgres::Row {
    fn optional_int(&self, column: usize) -> Result<Option<i64>> {
        Ok(self.try_get(column)?)
    }

    fn optional_real(&self, column: usize) -> Result<Option<f64>> {
        Ok(self.try_get(column)?)
    }

    fn optional_blob(&self, column: usize) -> Result<Option<&[u8]>> {
        Ok(self.try_get(column)?)
    }

    fn optional_text(&self, column: usize) -> Result<Option<&str>> {
        Ok(self.try_get(column)?)
    }
}

/// The server's detail is left out: it can quote a row, and so the hash of a secret.
impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::new(match (error.as_db_error(), std::error::Error::source(&error)) {
            (Some(refusal), _) => match (refusal.code(), refusal.message()) {
                (&SqlState::INSUFFICIENT_PRIVILEGE, words) => {
                    format!("{words}; the role must own the database and its tables")
                }
                (&SqlState::DUPLICATE_PSTATEMENT | &SqlState::INVALID_SQL_STATEMENT_NAME, _) => {
                    SHARED_SESSION.to_owned()
                }
                (_, words) if words.contains("pg_hba.conf") => format!(
                    "{words}; allow it there, or choose an sslmode that it allows, since prefer \
                     makes no second try without TLS"
                ),
                (_, words) => words.to_owned(),
            },
            (None, Some(cause)) => format!("{error}: {cause}"),
            (None, None) => error.to_string(),
        })
    }
}
