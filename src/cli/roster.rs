//! `dicehall admin roster`.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;

use super::common::{Failure, await_servers, byte_order_mark, open, progress, read_file};

use crate::limits::{ROSTER_BYTES, ROSTER_FAULTS};
use crate::name::Name;
use crate::secret::{Hasher, Secret, hashes_at_once};
use crate::store::{Access, Location, Store};

pub fn run(file: &Path, location: &Location) -> Result<(), Failure> {
    let refuse = |faults: Vec<String>| {
        let more = faults
            .len()
            .checked_sub(ROSTER_FAULTS + 1)
            .map(|more| format!("and {} more", more + 1));
        let faults: Vec<_> = faults.into_iter().take(ROSTER_FAULTS).chain(more).collect();
        format!("nothing was imported from {}:\n  {}", file.display(), faults.join("\n  "))
    };
    let listed = crate::roster::parse(&read_file(file, ROSTER_BYTES)?).map_err(refuse)?;
    if let Location::File(path) = location
        && !path.exists()
    {
        let path = std::path::absolute(path)?;
        eprintln!("Creating {}. If your server uses another, give that with --db.", path.display());
    }
    let (count, store) = (listed.len(), &mut open(location, Access::Create)?);
    let names = newcomers(store, listed)?.map_err(refuse)?;

    let secrets: Vec<Secret> = names.iter().map(|_| Secret::easy()).collect();
    let hashes = hash_all(&secrets);
    let roster: Vec<_> =
        names.iter().zip(&hashes).map(|(name, hash)| (name, Some(&**hash))).collect();
    let added = if roster.is_empty() { Vec::new() } else { store.add_roster(&roster)? };

    let mut csv =
        format!("{}name,secret\n", byte_order_mark(names.iter().any(|it| !it.as_str().is_ascii())));
    for at in &added {
        writeln!(csv, "{},{}", names[*at], secrets[*at].expose())?;
    }
    io::stdout().write_all(csv.as_bytes()).map_err(|error| {
        format!(
            "the names are added, but their secrets could not be written ({error}); use admin reset"
        )
    })?;
    if !added.is_empty() {
        await_servers(store);
    }
    eprintln!("New in {location}: {}. There already: {}.", added.len(), count - added.len());
    Ok(())
}

/// The listed names that are not in the store yet, or the lines of those that look like another.
fn newcomers(
    store: &mut Store,
    listed: Vec<(usize, Name)>,
) -> Result<Result<Vec<Name>, Vec<String>>, Failure> {
    let (mut known, mut names, mut faults) = (store.names()?, Vec::new(), Vec::new());
    for (line, name) in listed {
        let players = &known;
        match players.find(&name).and_then(|player| players.get(player)) {
            Some(player) if player.secret.is_none() => {
                eprintln!(
                    "line {line}: {name} exists, with no secret. To lock it: dicehall admin reset {name}"
                );
            }
            Some(_) => {}
            None if players.has_look_alike(&name) => {
                faults.push(format!("line {line}: {name} looks like another name. Change it."));
            }
            None => {
                known.insert(name.clone());
                names.push(name);
            }
        }
    }
    Ok(if faults.is_empty() { Ok(names) } else { Err(faults) })
}

fn hash_all(secrets: &[Secret]) -> Vec<Box<str>> {
    let bar = progress("Locking names", secrets.len() as u64);
    let hash_share = |share: &[Secret]| {
        let mut hasher = Hasher::default();
        share.iter().map(|secret| hasher.hash(secret)).inspect(|_| bar.inc(1)).collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        let shares = secrets.chunks(secrets.len().div_ceil(hashes_at_once()).max(1));
        let threads: Vec<_> = shares.map(|share| scope.spawn(|| hash_share(share))).collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().expect("hashing does not panic"))
            .collect()
    })
}
