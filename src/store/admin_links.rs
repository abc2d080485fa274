//! The `admin_links` table. It has only digests, so reading the database gives nobody a link.

use super::error::Result;
use super::sql::{Transaction, values};
use super::{Store, version};
use crate::player::Secret;
use crate::player::activity::unix_time;

const IS_GOOD: &str = "digest = $1 AND expires > $2";

impl Store {
    pub fn add_admin_link(&mut self, key: &Secret, expires: u64) -> Result<()> {
        let add = "INSERT INTO admin_links (digest, expires) VALUES ($1, $2)";
        version::locked(&mut *self.db, |db| {
            db.execute("DELETE FROM admin_links WHERE expires <= $1", values![unix_time()])?;
            db.execute(add, values![&key.digest()[..], expires]).map(drop)
        })
    }

    pub fn has_admin_link(&mut self, key: &Secret) -> Result<bool> {
        let count = format!("SELECT count(*) FROM admin_links WHERE {IS_GOOD}");
        Ok(self.db.int(&count, values![&key.digest()[..], unix_time()])? > 0)
    }

    /// Says whether the link was good. Of any number of calls, on any servers, only one is told so.
    pub fn use_admin_link(&mut self, key: &Secret) -> Result<bool> {
        let delete = format!("DELETE FROM admin_links WHERE {IS_GOOD}");
        self.db.transact(Transaction::Synced, |db| {
            version::lock(db)?;
            Ok(db.execute(&delete, values![&key.digest()[..], unix_time()])? > 0)
        })
    }
}
