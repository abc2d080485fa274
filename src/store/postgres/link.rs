//! One connection to PostgreSQL, as blocking calls with a time-out.

use std::collections::HashMap;
use std::pin::pin;
use std::time::Duration;

use futures::TryStreamExt;
use tokio::runtime::Runtime;
use tokio::time::timeout;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Config, Statement};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::store::StoreError;
use crate::store::sql::{Result, Row};

pub type Parameter<'a> = (&'a (dyn ToSql + Sync), Type);

/// After any error, drop it: that is the one sure way to end whatever it was doing.
pub struct Link {
    client: Client,
    statements: HashMap<String, Statement>,
    driver: Driver,
}

/// A runtime of the link's own, which runs only during a call.
struct Driver {
    runtime: Option<Runtime>,
    patience: Duration,
}

impl Driver {
    fn wait<T>(
        &self,
        work: impl Future<Output = std::result::Result<T, tokio_postgres::Error>>,
    ) -> Result<T> {
        let runtime = self.runtime.as_ref().expect("there until the drop");
        let done = runtime.block_on(async { timeout(self.patience, work).await });
        Ok(done.map_err(|_| StoreError::new("PostgreSQL did not answer in time"))??)
    }
}

impl Drop for Driver {
    /// A plain drop would wait, which panics on an async thread.
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

impl Link {
    pub fn connect(config: &Config, tls: MakeRustlsConnect, patience: Duration) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| StoreError::new(error.to_string()))?;
        let mut driver = Driver { runtime: Some(runtime), patience: super::SERVER_PATIENCE };
        let client = driver.wait(async {
            let (client, connection) = config.connect(tls).await?;
            tokio::spawn(connection);
            Ok(client)
        })?;
        driver.patience = patience;
        Ok(Self { client, statements: HashMap::new(), driver })
    }

    pub fn run_script(&mut self, sql: &str) -> Result<()> {
        self.driver.wait(self.client.batch_execute(sql))
    }

    /// Returns the number of rows changed. The time-out is for each row, not for all.
    pub fn run(
        &mut self,
        sql: &str,
        parameters: &[Parameter<'_>],
        each: &mut dyn FnMut(&dyn Row) -> Result<()>,
    ) -> Result<u64> {
        if !self.statements.contains_key(sql) {
            let types: Vec<Type> = parameters.iter().map(|(_, kind)| kind.clone()).collect();
            self.statements
                .insert(sql.to_owned(), self.driver.wait(self.client.prepare_typed(sql, &types))?);
        }
        let values = parameters.iter().map(|(value, _)| *value);
        let mut rows =
            pin!(self.driver.wait(self.client.query_raw(&self.statements[sql], values))?);
        while let Some(row) = self.driver.wait(rows.try_next())? {
            each(&row)?;
        }
        Ok(rows.rows_affected().unwrap_or(0))
    }
}

impl Row for tokio_postgres::Row {
    fn int(&self, column: usize) -> Result<i64> {
        Ok(self.try_get(column)?)
    }

    fn real(&self, column: usize) -> Result<f64> {
        Ok(self.try_get(column)?)
    }

    fn blob(&self, column: usize) -> Result<&[u8]> {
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
            (Some(refusal), _) => refusal.message().to_owned(),
            (None, Some(cause)) => format!("{error}: {cause}"),
            (None, None) => error.to_string(),
        })
    }
}
