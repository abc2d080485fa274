//! Confinement on Linux. Landlock guards files and ports, and a filter of system calls guards the rest.

mod system_calls;

use std::os::unix::process::CommandExt;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, NetPort, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetStatus, path_beneath_rules,
};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use super::{Flags, Shortfall};
use crate::cli::common::Failure;

/// This is the Landlock of Linux 6.7, the first that guards ports. What later ones add is refused
/// by the filter, so a bot has the same rights on every kernel since.
const LANDLOCK: ABI = ABI::V4;
/// A file that a confined bot writes may grow to this size.
const FILE_BYTES: u64 = 64 << 20;
/// Threads and processes that may be added to the machine's before a confined bot can start no
/// more. It stops a bot that forks without end, until the bound on memory ends that bot.
const NEW_TASKS: u64 = 8192;

pub fn shortfall() -> Option<Shortfall> {
    let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    if strict().handle_access(AccessFs::from_all(ABI::V3)).and_then(Ruleset::create).is_err() {
        let words = "a bot could read and change all your files, as this is no Linux 6.2 or later with Landlock";
        return Some(Shortfall { words, is_total: true });
    }
    strict().handle_access(AccessNet::ConnectTcp).is_err().then_some(Shortfall {
        words: "before Linux 6.7 a bot is kept from your files, but not from the network or its rivals' ports",
        is_total: false,
    })
}

/// Returns only if the bot could not be confined or started.
pub fn become_bot(flags: &Flags) -> Result<(), Failure> {
    limit_resources()?;
    guard_files_and_ports(flags)?;
    // Root's rights do not come back at the exec, since Landlock has set `no_new_privs`.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    system_calls::filter()?;
    let error = Command::new(&flags.words[0]).args(&flags.words[1..]).exec();
    Err(format!("{} cannot be run: {error}", flags.words[0].display()).into())
}

fn limit_resources() -> Result<(), Failure> {
    // The limit on tasks counts all of the user's, so it starts from those that the machine has.
    let load = std::fs::read_to_string("/proc/loadavg")?;
    let tasks: u64 = load.split([' ', '/']).nth(4).ok_or("/proc/loadavg is cut short")?.parse()?;
    for (resource, most) in
        [(Resource::Nproc, tasks + NEW_TASKS), (Resource::Fsize, FILE_BYTES), (Resource::Core, 0)]
    {
        let most = Some(most.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
        setrlimit(resource, Rlimit { current: most, maximum: most })?;
    }
    Ok(())
}

fn guard_files_and_ports(flags: &Flags) -> Result<(), Failure> {
    let (read, all) = (AccessFs::from_read(LANDLOCK), AccessFs::from_all(LANDLOCK));
    let status = Ruleset::default()
        .handle_access(all)?
        .handle_access(AccessNet::from_all(LANDLOCK))?
        .create()?
        .add_rules(path_beneath_rules(&flags.read, read))?
        .add_rules(path_beneath_rules(["/proc/self"], read))?
        .add_rules(path_beneath_rules([&flags.scratch, &"/dev/null".into()], all))?
        .add_rule(NetPort::new(flags.port, AccessNet::ConnectTcp))?
        .restrict_self()?;
    match status.ruleset {
        RulesetStatus::NotEnforced => Err("this kernel has no Landlock".into()),
        RulesetStatus::FullyEnforced | RulesetStatus::PartiallyEnforced => Ok(()),
    }
}
