//! The admin in the middle of a login. The test holds the login's hash back, so the order is certain.

use futures::FutureExt;
use tokio_util::sync::CancellationToken;

use super::*;
use crate::hall::{ConnectionKind, Hall, StoreWriter};
use crate::player::roster::{Enrolled, Entry};
use crate::player::{Hasher, LoginError, LoginOutcome, Secret, hashes_at_once};
use crate::protocol::command::Credentials;
use crate::protocol::conversation::DueNotes;
use crate::store::{Access, Location, Store};

fn name(text: &str) -> Name {
    Name::parse(text).unwrap()
}

fn credentials(text: &str, secret: &str) -> Credentials {
    Credentials::new(name(text), Secret::parse(secret))
}

/// A client of a running hall, and the admin's connection to its store.
fn open(folder: &tempfile::TempDir) -> (Arc<Hall>, Identity, Store) {
    let location = Location::File(folder.path().join("hall.db"));
    let mut store = Store::open(&location, Access::Serve).unwrap();
    let hall = Hall::new(store.load().unwrap().0, Settings::default());
    tokio::spawn(StoreWriter::new(hall.clone(), store).run(CancellationToken::new()));
    let slot = hall.connections.admit([127, 0, 0, 1].into(), ConnectionKind::Game).unwrap();
    (
        hall.clone(),
        Identity::guest(hall.accounts.clone(), slot),
        Store::open(&location, Access::Admin).unwrap(),
    )
}

async fn log_in_around(
    hall: &Hall,
    client: &mut Identity,
    credentials: &Credentials,
    action: impl FnOnce(),
) -> Result<(Name, LoginOutcome), LoginError> {
    let held = client.slot.hash_permits.clone().acquire_many_owned(hashes_at_once() as u32).await;
    let mut login = std::pin::pin!(client.log_in(credentials, Kind::Bot));
    assert!(login.as_mut().now_or_never().is_none());
    action();
    hall.store.run(|_| Ok(())).await.unwrap();
    drop(held);
    login.await
}

#[tokio::test]
async fn a_rename_during_a_login_stays_with_its_player() {
    let folder = tempfile::tempdir().unwrap();
    let (hall, mut client, mut admin) = open(&folder);
    client.log_in(&credentials("Ada", "hunter2"), Kind::Bot).await.unwrap();
    let rename = || admin.rename(&name("Ada"), &name("Eve")).unwrap();
    let answer = log_in_around(&hall, &mut client, &credentials("Bob", "hunter2"), rename).await;
    assert_eq!(answer, Ok((name("Bob"), LoginOutcome::Locked)));
    let from_admin = client.slot.mailbox.take(DueNotes::Lobby).unwrap().from_admin;
    assert!(from_admin.is_empty(), "{from_admin:?}");
    assert!(
        hall.accounts.find(&name("Eve")).is_some() && hall.accounts.find(&name("Ada")).is_none()
    );
}

#[tokio::test]
async fn a_login_in_progress_takes_no_listed_name() {
    let folder = tempfile::tempdir().unwrap();
    let (hall, mut client, mut admin) = open(&folder);
    let listed = credentials("Ada", "from-the-list");
    let hash = Hasher::default().hash(listed.secret.as_ref().unwrap());
    let roster = [(Enrolled { name: name("Ada"), entry: Entry::default() }, Some(hash))];
    let import = || assert_eq!(admin.enrol(&roster).unwrap(), [0]);
    let answer = log_in_around(&hall, &mut client, &credentials("Ada", "hunter2"), import).await;
    assert_eq!(answer, Err(LoginError::WrongSecret));
    assert_eq!(client.log_in(&listed, Kind::Bot).await, Ok((name("Ada"), LoginOutcome::Returning)));
}
