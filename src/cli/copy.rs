//! `dicehall copy` and `dicehall backup`.

use std::path::Path;

use super::common::{Failure, open, progress};
use crate::store::{Access, CopyFormat, Location};

pub fn run(from: &Location, to: &Location) -> Result<(), Failure> {
    copy(from, to, CopyFormat::Newest)?;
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
    copy(from, &Location::File(draft.clone()), CopyFormat::Same)?;
    tempfile::TempPath::try_from_path(draft)?.persist_noclobber(file).map_err(
        |fault| match fault.error.kind() {
            std::io::ErrorKind::AlreadyExists => exists(),
            _ => unwritable(fault.error),
        },
    )?;
    eprintln!("Backed up {from} to {}.", file.display());
    Ok(())
}

fn copy(from: &Location, to: &Location, format: CopyFormat) -> Result<(), Failure> {
    let (mut source, bar) = (open(from, Access::Read)?, progress("Copying", 1));
    let mut target = open(to, Access::CopyTarget)?;
    source.copy_to(&mut target, format, |copied, total| {
        bar.set_length(total);
        bar.set_position(copied);
    })?;
    Ok(target.close()?)
}
