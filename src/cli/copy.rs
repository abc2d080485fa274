//! `dicehall copy` and `dicehall backup`.

use std::fs::File;
use std::io;
use std::path::Path;

use super::common::{Failure, open, progress, unless_stopped};
use crate::store::{Access, CopyFormat, Location, check_path};

pub fn run(from: &Location, to: &Location) -> Result<(), Failure> {
    match to {
        Location::File(file) if file.symlink_metadata().is_err() => {
            copy_to_new_file(from, file, CopyFormat::Newest)?;
        }
        _ => copy(from, to, CopyFormat::Newest)?,
    }
    eprintln!("Copied {from} to {to}.");
    Ok(())
}

pub fn backup(from: &Location, file: &Path) -> Result<(), Failure> {
    if file.symlink_metadata().is_ok() {
        return Err(exists(file));
    }
    copy_to_new_file(from, file, CopyFormat::Same)?;
    eprintln!("Backed up {from} to {}.", file.display());
    Ok(())
}

fn exists(file: &Path) -> Failure {
    format!("{} exists, and a backup never overwrites; choose a new name", file.display()).into()
}

/// The copy gets its name only when it is whole. Its draft is in a folder that is named after it,
/// so that what `kill -9` leaves can be seen and understood.
fn copy_to_new_file(from: &Location, file: &Path, format: CopyFormat) -> Result<(), Failure> {
    const DRAFT: &str = "draft.db";
    let unwritable = |error: io::Error| match error.kind() {
        io::ErrorKind::AlreadyExists => exists(file),
        io::ErrorKind::NotFound => {
            format!("cannot write {}: its folder does not exist", file.display()).into()
        }
        kind => format!("cannot write {}: {kind}; check its folder", file.display()).into(),
    };
    check_path(file).map_err(|error| Location::File(file.into()).unusable(&error))?;
    let whole = std::path::absolute(file).map_err(unwritable)?;
    let parent = whole.parent().unwrap_or(&whole);
    let folder = unless_stopped(|| {
        let mut prefix = whole.file_name().unwrap_or_default().to_owned();
        prefix.push(".partial-");
        let folder = tempfile::TempDir::with_prefix_in(prefix, parent).map_err(unwritable)?;
        let (from, draft) = (from.clone(), Location::File(folder.path().join(DRAFT)));
        Ok((DraftFolder(folder), move || copy(&from, &draft, format)))
    })?;
    let draft = tempfile::TempPath::try_from_path(folder.0.path().join(DRAFT))?;
    draft.persist_noclobber(file).map_err(|fault| unwritable(fault.error))?;
    // So that the name survives a power cut. Not every system can open or sync a folder.
    let _ = File::open(parent).and_then(|parent| parent.sync_all());
    Ok(())
}

struct DraftFolder(tempfile::TempDir);

impl Drop for DraftFolder {
    /// A copy that was stopped is still running, and may add a file while the folder is emptied.
    fn drop(&mut self) {
        const TRIES: usize = 10;
        (0..TRIES).any(|_| std::fs::remove_dir_all(self.0.path()).is_ok());
    }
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
