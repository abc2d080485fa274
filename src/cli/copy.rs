//! `dicehall copy` and `dicehall backup`.

use std::path::Path;

use super::{Failure, open};
use crate::store::{Access, Location};

pub fn run(from: &Location, to: &Location) -> Result<(), Failure> {
    copy(from, to)?;
    eprintln!("Copied {from} to {to}.");
    Ok(())
}

/// The copy gets its name only when it is whole.
pub fn backup(from: &Location, file: &Path) -> Result<(), Failure> {
    let exists =
        || format!("{} exists, and a backup never overwrites; choose a new name", file.display());
    if file.symlink_metadata().is_ok() {
        return Err(exists().into());
    }
    let unwritable = |error: std::io::Error| {
        format!("cannot write {}: {}; check its folder", file.display(), error.kind())
    };
    let folder = std::path::absolute(file)
        .and_then(|file| tempfile::tempdir_in(file.parent().unwrap_or(&file)));
    let folder = folder.map_err(unwritable)?;
    let draft = folder.path().join("draft.db");
    copy(from, &Location::File(draft.clone()))?;
    tempfile::TempPath::try_from_path(draft)?.persist_noclobber(file).map_err(
        |fault| match fault.error.kind() {
            std::io::ErrorKind::AlreadyExists => exists(),
            _ => unwritable(fault.error),
        },
    )?;
    eprintln!("Backed up {from} to {}.", file.display());
    Ok(())
}

fn copy(from: &Location, to: &Location) -> Result<(), Failure> {
    let (mut source, bar) = (open(from, Access::Admin)?, super::progress("Copying", 1));
    let mut target = open(to, Access::Create)?;
    source.copy_to(&mut target, |copied, total| {
        bar.set_length(total);
        bar.set_position(copied);
    })?;
    Ok(target.close()?)
}
