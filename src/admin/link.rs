//! Links to the teacher's page. Only somebody who can write the database can make one.

use super::{Failure, NO_SERVER};
use crate::limits::ADMIN_LINK_LIFE;
use crate::player::Secret;
use crate::player::activity::unix_time;
use crate::store::Store;

/// The key stands after a `#`, which a browser sends to no server, so no proxy can log it.
pub fn make(origin: &str, store: &mut Store) -> Result<String, Failure> {
    let key = Secret::unguessable();
    store.add_admin_link(&key, unix_time() + ADMIN_LINK_LIFE.as_secs())?;
    Ok(format!("{origin}/admin#{}", key.expose()))
}

/// Asks the running servers where their page is.
pub fn to_a_running_server(store: &mut Store) -> Result<String, Failure> {
    let (reports, _) = store.gather_reports()?;
    match reports.iter().find_map(|it| it.admin_origin.as_deref()) {
        Some(origin) => make(origin, store),
        None if reports.is_empty() => Err(format!("{NO_SERVER} Start one first.").into()),
        None => {
            Err("the server has no web port, or is behind a proxy without HTTPS; for a proxy, \
                     give it --trusted-proxy and a --web-url that starts with https://"
                .into())
        }
    }
}
