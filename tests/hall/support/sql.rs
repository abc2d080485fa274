//! Reaching into a database of either kind.

use super::Db;

pub fn is_postgres(db: &Db) -> bool {
    db.name.starts_with("postgres://")
}

pub async fn connect(db: &Db) -> tokio_postgres::Client {
    let (client, connection) =
        tokio_postgres::connect(&db.name, tokio_postgres::NoTls).await.unwrap();
    tokio::spawn(connection);
    client
}

pub async fn execute(db: &Db, sql: &str) {
    if is_postgres(db) {
        connect(db).await.batch_execute(sql).await.unwrap();
    } else {
        rusqlite::Connection::open(&db.name).unwrap().execute_batch(sql).unwrap();
    }
}

pub async fn number(db: &Db, sql: &str) -> i64 {
    if is_postgres(db) {
        return connect(db).await.query_one(sql, &[]).await.unwrap().get(0);
    }
    rusqlite::Connection::open(&db.name).unwrap().query_row(sql, [], |row| row.get(0)).unwrap()
}
