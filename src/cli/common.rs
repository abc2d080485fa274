//! What several commands need.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};

pub use crate::admin::Failure;
use crate::admin::{Notes, SchoolFile, too_large};
use crate::limits::ROSTER_BYTES;
use crate::store::{Access, Location, Store};

pub fn open(location: &Location, access: Access) -> Result<Store, Failure> {
    let store = Store::open(location, access).map_err(|error| location.unusable(&error))?;
    if let Some(report) = store.migration_report() {
        eprintln!("dicehall: {report}");
    }
    Ok(store)
}

/// Opens a database for queries only, without migrating it.
pub fn open_readable(location: &Location) -> Result<Store, Failure> {
    Ok(open(location, Access::Read)?.into_readable().map_err(|error| location.unusable(&error))?)
}

/// Prints the notes that `work` leaves, even if it fails.
pub fn noting<T>(work: impl FnOnce(&mut Notes) -> T) -> T {
    let mut notes = Notes::new();
    let result = work(&mut notes);
    notes.iter().for_each(|note| eprintln!("{note}"));
    result
}

pub fn read_school_file(path: &Path) -> Result<SchoolFile, Failure> {
    Ok(SchoolFile { name: path.display().to_string(), bytes: read_file(path, ROSTER_BYTES)? })
}

/// Reads a file, but never more than `most` bytes of it.
pub fn read_file(path: &Path, most: u64) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    if bytes.len() as u64 > most {
        return Err(too_large(&path.display().to_string(), most).into());
    }
    Ok(bytes)
}

/// The environment's variables that are this program's settings. One may hold a password.
pub fn setting_variables() -> impl Iterator<Item = OsString> {
    std::env::vars_os()
        .map(|(name, _)| name)
        .filter(|it| it.as_encoded_bytes().starts_with(b"DICEHALL_"))
}

pub fn may_be_double_clicked() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal() && std::env::args_os().len() == 1
}

/// A bar on standard error, if that is a terminal. It clears itself when it is dropped.
pub fn progress(label: &'static str, steps: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} [{bar:40}] {percent}%").expect("a valid template");
    ProgressBar::new(steps).with_style(style.progress_chars("=> ")).with_message(label)
}

/// Catches Ctrl-C and SIGTERM, then runs the work that `prepare` returns on another thread. On a
/// signal the work is abandoned and the prepared value is dropped, which lets that clean up.
pub fn unless_stopped<P, W: FnOnce() -> Result<(), Failure> + Send + 'static>(
    prepare: impl FnOnce() -> Result<(P, W), Failure>,
) -> Result<P, Failure> {
    block_on(async {
        let stop = stop_signal()?;
        let (prepared, work) = prepare()?;
        tokio::select! {
            done = tokio::task::spawn_blocking(work) => done?.map(|()| prepared),
            () = stop => Err("stopped before the end, so nothing was written".into()),
        }
    })
}

/// Runs `work` on this thread. Blocking work that is still stuck at its end is abandoned.
pub fn block_on<T>(work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(work);
    runtime.shutdown_background();
    result
}

#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    // With a handler, a file that outgrows `ulimit -f` is a failed write and not the end.
    const SIGXFSZ: i32 = 25;
    drop(signal(SignalKind::from_raw(SIGXFSZ))?);
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
    let (mut interrupt, mut stop, mut close) = (ctrl_c()?, ctrl_break()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = stop.recv() => {}
            _ = close.recv() => {}
        }
    })
}
