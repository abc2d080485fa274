//! Starts the bots' processes so that each can be ended with all that it has started.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io;
use std::process::Stdio;
use std::time::{Duration, Instant};

use tokio::process::{Child, Command};

const CENSUS_GAP: Duration = Duration::from_millis(200);
const STRAY_PATIENCE: Duration = Duration::from_secs(1);
/// A warden's input closes when the arena ends, however that happens. It then ends its own group.
const WARDEN: &str = "read _; kill -9 0";

pub struct Processes {
    /// The bytes of memory that each running bot held at the last census, by the id of its group.
    groups: RefCell<HashMap<u32, u64>>,
    last_census: Cell<Instant>,
}

/// One start of a bot, with whatever that has started.
pub struct Group {
    pub bot: Child,
    pub id: u32,
    warden: Option<Child>,
}

impl Processes {
    pub fn new() -> Self {
        // A process that leaves its group and loses its parent then becomes a child of this one.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        Self { groups: RefCell::default(), last_census: Cell::new(Instant::now()) }
    }

    /// In a group of its own, a bot also gets no Ctrl-C, which would count as its crash.
    /// A confined bot cannot leave the group, or signal the warden that leads it.
    pub fn start(&self, command: &mut Command, is_confined: bool) -> io::Result<Group> {
        let mut warden = Command::new("/bin/sh");
        warden.args(["-c", WARDEN]).env_clear().stdin(Stdio::piped());
        warden.stdout(Stdio::null()).stderr(Stdio::null());
        let warden = is_confined.then(|| spawn_in_group(&mut warden, None)).transpose()?;
        let leader = warden.as_ref().and_then(Child::id);
        let bot = spawn_in_group(command, leader)?;
        let id = leader.or(bot.id()).expect("it has not been waited for");
        self.groups.borrow_mut().insert(id, 0);
        Ok(Group { bot, id, warden })
    }

    /// Says whether the bot had ended already, and left others of its group running.
    pub async fn end(&self, Group { mut bot, id, warden }: Group) -> bool {
        let had_ended = bot.id().is_none();
        if let Some(mut warden) = warden {
            let _ = warden.kill().await;
        }
        let had_members = end_group(id, had_ended).await;
        let _ = bot.kill().await;
        self.groups.borrow_mut().remove(&id);
        had_ended && had_members
    }

    /// The bytes that all of a group's processes held at the last census.
    pub fn memory_of(&self, group: u32) -> u64 {
        self.groups.borrow().get(&group).copied().unwrap_or(0)
    }

    /// Measures each bot's memory, and ends the processes that have lost both their parent and
    /// their bot's group. It looks only now and then.
    pub fn take_census(&self) {
        if self.last_census.get().elapsed() >= CENSUS_GAP {
            self.last_census.set(Instant::now());
            census(&mut self.groups.borrow_mut());
        }
    }

    /// Each stray that ends may leave more.
    pub fn end_all_strays(&self) {
        let began = Instant::now();
        while census(&mut self.groups.borrow_mut()) > 0 && began.elapsed() < STRAY_PATIENCE {}
    }
}

/// Without a `leader`, the process leads a new group.
fn spawn_in_group(command: &mut Command, leader: Option<u32>) -> io::Result<Child> {
    #[cfg(unix)]
    command.process_group(leader.unwrap_or(0) as i32);
    #[cfg(windows)]
    if leader.is_none() {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    }
    command.kill_on_drop(true).spawn()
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

/// Gives how many strays it found.
#[cfg(target_os = "linux")]
fn census(groups: &mut HashMap<u32, u64>) -> usize {
    use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
    let figures = |entry: std::fs::DirEntry| {
        let id: u32 = entry.file_name().to_str()?.parse().ok()?;
        let status = std::fs::read(entry.path().join("stat")).ok()?;
        // The process's name is in brackets, and may hold any bytes.
        let fields = str::from_utf8(status.rsplit(|it| *it == b')').next()?).ok()?;
        let field = |place| fields.split_whitespace().nth(place)?.parse::<u32>().ok();
        let (parent, group, pages) = (field(1)?, field(2)?, field(21)?);
        Some((id, parent, group, pages))
    };
    groups.values_mut().for_each(|bytes| *bytes = 0);
    let mut strays = 0;
    let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    for (id, parent, group, pages) in processes.filter_map(figures) {
        if let Some(bytes) = groups.get_mut(&group) {
            *bytes += u64::from(pages) * rustix::param::page_size() as u64;
        } else if parent == std::process::id()
            && !groups.contains_key(&id)
            && let Some(stray) = Pid::from_raw(id as i32)
        {
            let _ = kill_process(stray, Signal::KILL);
            let _ = waitpid(Some(stray), WaitOptions::NOHANG);
            strays += 1;
        }
    }
    strays
}

#[cfg(not(target_os = "linux"))]
fn census(_: &mut HashMap<u32, u64>) -> usize {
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
