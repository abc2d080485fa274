//! What several commands need.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};

use crate::store::{Access, Acknowledged, Location, Store};

/// An error that is shown to the user as it stands.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

pub const NO_SERVER: &str = "No server is running, so nobody is connected.";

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

/// Waits for the servers to act. The action is stored already, so a failure is only a warning.
pub fn await_servers(store: &mut Store) -> Acknowledged {
    let outcome = store.wait_for_servers().unwrap_or(Acknowledged::NotYet);
    if outcome == Acknowledged::NotYet {
        eprintln!("dicehall: the change is stored, but a server has not acted on it yet");
    }
    outcome
}

/// Reads a file, but never more than `most` bytes of it.
pub fn read_file(path: &Path, most: u64) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    if bytes.len() as u64 > most {
        let (path, most) = (path.display(), indicatif::DecimalBytes(most));
        return Err(format!("{path} is over {most}; check that it is the right file").into());
    }
    Ok(bytes)
}

/// The environment's variables that are this program's settings. One may hold a password.
pub fn setting_variables() -> impl Iterator<Item = OsString> {
    std::env::vars_os()
        .map(|(name, _)| name)
        .filter(|it| it.as_encoded_bytes().starts_with(b"DICEHALL_"))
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
