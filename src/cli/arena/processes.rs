//! Starts the bots' processes so that each can be ended with all that it has started.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::io;
use std::time::{Duration, Instant};

use tokio::process::{Child, Command};

const STRAY_GAP: Duration = Duration::from_secs(1);

pub struct Processes {
    /// The ids of those that run. Each leads a group.
    leaders: RefCell<HashSet<u32>>,
    last_search: Cell<Instant>,
}

impl Processes {
    pub fn new() -> Self {
        // A process that leaves its group and loses its parent then becomes a child of this one.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        Self { leaders: RefCell::default(), last_search: Cell::new(Instant::now()) }
    }

    /// In a group of its own, a bot also gets no Ctrl-C, which would count as its crash.
    pub fn start(&self, command: &mut Command) -> io::Result<(Child, u32)> {
        #[cfg(unix)]
        command.process_group(0);
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            command.creation_flags(CREATE_NEW_PROCESS_GROUP);
        }
        let child = command.kill_on_drop(true).spawn()?;
        let id = child.id().expect("it has not been waited for");
        self.leaders.borrow_mut().insert(id);
        Ok((child, id))
    }

    /// Says whether it had ended already, and left others of its group running.
    pub async fn end(&self, mut child: Child, id: u32) -> bool {
        let had_ended = child.id().is_none();
        let had_members = end_group(id, had_ended).await;
        let _ = child.kill().await;
        self.leaders.borrow_mut().remove(&id);
        had_ended && had_members
    }

    /// Ends the processes that have lost both their parent and their bot's group. It looks only now and then.
    pub fn end_strays(&self) {
        if self.last_search.get().elapsed() >= STRAY_GAP {
            self.last_search.set(Instant::now());
            end_strays(&self.leaders.borrow());
        }
    }

    /// Each stray that ends may leave more.
    pub fn end_all_strays(&self) {
        let began = Instant::now();
        while end_strays(&self.leaders.borrow()) > 0 && began.elapsed() < STRAY_GAP {}
    }
}

#[cfg(unix)]
async fn end_group(id: u32, _: bool) -> bool {
    use rustix::process::{Pid, Signal, kill_process_group};
    Pid::from_raw(id as i32).is_some_and(|group| kill_process_group(group, Signal::KILL).is_ok())
}

/// Windows finds a process's descendants only while it runs.
#[cfg(windows)]
async fn end_group(id: u32, had_ended: bool) -> bool {
    if !had_ended {
        let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &id.to_string()]).output().await;
    }
    false
}

/// Gives how many it found.
#[cfg(target_os = "linux")]
fn end_strays(leaders: &HashSet<u32>) -> usize {
    use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
    let stray = |entry: std::fs::DirEntry| {
        let id: u32 = entry.file_name().to_str()?.parse().ok()?;
        let status = std::fs::read(entry.path().join("stat")).ok()?;
        // The process's name is in brackets, and may hold any bytes.
        let fields = str::from_utf8(status.rsplit(|it| *it == b')').next()?).ok()?;
        let mut numbers = fields.split_whitespace().skip(1).map(|it| it.parse::<u32>().ok());
        let (parent, group) = (numbers.next()??, numbers.next()??);
        let is_stray =
            parent == std::process::id() && !leaders.contains(&group) && !leaders.contains(&id);
        Pid::from_raw(id as i32).filter(|_| is_stray)
    };
    let strays: Vec<_> =
        std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(stray).collect();
    for id in &strays {
        let _ = kill_process(*id, Signal::KILL);
        let _ = waitpid(Some(*id), WaitOptions::NOHANG);
    }
    strays.len()
}

#[cfg(not(target_os = "linux"))]
fn end_strays(_: &HashSet<u32>) -> usize {
    0
}

/// Completes when the terminal is closed.
pub fn hang_up() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut signal = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?;
    #[cfg(windows)]
    let mut signal = tokio::signal::windows::ctrl_close()?;
    Ok(async move {
        signal.recv().await;
    })
}
