//! Where a command's result goes. A shell's `>` may garble it, as Windows PowerShell 5.1 does.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::common::Failure;

#[derive(Args)]
pub struct Output {
    /// Write to this file, in place of printing
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

/// How the files start whose contents could not be made again.
const NEVER_REPLACED: [(&str, &str); 3] = [
    ("SQLite format 3", "a database"),
    ("name,secret", "a sheet of secrets"),
    ("\u{feff}name,secret", "a sheet of secrets"),
];

/// A file that keeps what it holds until the result is ready.
pub struct Destination(Option<(File, PathBuf)>);

impl Output {
    pub fn open(&self) -> Result<Destination, Failure> {
        let Some(path) = &self.output else { return Ok(Destination(None)) };
        let mut start = Vec::new();
        if path.is_file() {
            File::open(path)?.take(16).read_to_end(&mut start)?;
        }
        if let Some((_, what)) =
            NEVER_REPLACED.iter().find(|(magic, _)| start.starts_with(magic.as_bytes()))
        {
            return Err(format!("{} is {what}; give --output another file", path.display()).into());
        }
        let file = File::options().write(true).create(true).truncate(false).open(path);
        Ok(Destination(Some((file.map_err(|it| cannot_write(path, &it))?, path.clone()))))
    }

    /// A new file, which only its owner can read.
    pub fn open_for_secrets(&self) -> Result<Destination, Failure> {
        let Some(path) = &self.output else { return Ok(Destination(None)) };
        let file = create_private(path).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => format!(
                "{} exists, and may hold the only copy of some secrets; give --output another file",
                path.display()
            )
            .into(),
            _ => cannot_write(path, &error),
        })?;
        Ok(Destination(Some((file, path.clone()))))
    }

    /// For a result that takes no time to make.
    pub fn print(
        &self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        self.open()?.fill(&bytes[..])
    }
}

impl Destination {
    pub fn fill(&mut self, mut result: impl Read) -> Result<(), Failure> {
        let Some((file, path)) = &mut self.0 else {
            let mut out = io::stdout().lock();
            io::copy(&mut result, &mut out)?;
            return Ok(out.flush()?);
        };
        let mut write = || {
            // A device or a pipe has no length, and cannot be synced.
            let is_on_disk = file.metadata()?.is_file();
            if is_on_disk {
                file.set_len(0)?;
                file.rewind()?;
            }
            io::copy(&mut result, file)?;
            if is_on_disk { file.sync_all() } else { Ok(()) }
        };
        write().map_err(|it| cannot_write(path, &it))
    }

    /// Deletes the file.
    pub fn discard(self) {
        if let Some((file, path)) = self.0 {
            drop(file);
            let _ = std::fs::remove_file(path);
        }
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    format!(
        "cannot write {}: {error}; close it if it is open, or give --output another file",
        path.display()
    )
    .into()
}

#[cfg(unix)]
fn create_private(path: &Path) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;
    File::options().write(true).create_new(true).mode(0o600).open(path)
}

#[cfg(windows)]
fn create_private(path: &Path) -> io::Result<File> {
    /// The well-known id of whoever owns a file, with all rights.
    const OWNER_ALONE: &str = "*S-1-3-4:F";
    let file = File::create_new(path)?;
    let mut command = std::process::Command::new("icacls");
    if command
        .arg(path)
        .args(["/inheritance:r", "/grant:r", OWNER_ALONE])
        .output()
        .is_ok_and(|it| it.status.success())
    {
        return Ok(file);
    }
    drop(file);
    std::fs::remove_file(path)?;
    Err(io::Error::other("it cannot be kept from other users"))
}
