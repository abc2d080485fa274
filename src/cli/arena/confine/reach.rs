//! What a confined bot may read besides its own files.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::cli::arena::language::Installation;

/// The parts of an installation that hold programs. The rest may be anything, since `~/bin/node`
/// is installed in a home folder.
const PARTS: [&str; 9] =
    ["bin", "sbin", "lib", "lib64", "libexec", "conf", "release", "pyvenv.cfg", "ssl/openssl.cnf"];
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const SYSTEM_PROGRAMS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// Most of `/etc` is left out, since a server's settings are kept there.
const SYSTEM_PATTERNS: [&str; 21] = [
    "/usr/share",
    "/nix/store",
    "/home/linuxbrew/.linuxbrew/Cellar",
    "/etc/ld[.-]*",
    "/etc/localtime",
    "/etc/hosts",
    "/etc/nsswitch.conf",
    "/etc/passwd",
    "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.*",
    "/etc/crypto-policies",
    "/etc/java",
    "/etc/java*-openjdk",
    "/etc/python3*",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
];

/// Some of these paths do not exist.
pub fn needed_by(installation: &Installation) -> Vec<PathBuf> {
    let mut programs = vec![installation.program.clone()];
    programs.extend(installation.program.canonicalize());
    programs.extend(installation.bases.iter().cloned());
    let prefixes = programs.iter().filter_map(|program| prefix_of(program));
    let prefixes = prefixes.chain(SYSTEM_PREFIXES.map(Path::new));
    let parts = prefixes.flat_map(|prefix| PARTS.map(|part| prefix.join(part)));
    let system = SYSTEM_PATTERNS.into_iter().flat_map(glob::glob).flatten().flatten();
    let user_packages = python_user_base().map(|base| base.join("lib"));
    parts.chain(system).chain(user_packages).chain([installation.program.clone()]).collect()
}

/// Where `pip install --user` puts packages.
pub fn python_user_base() -> Option<PathBuf> {
    let usual = || Some(std::env::home_dir()?.join(".local"));
    std::env::var_os("PYTHONUSERBASE").map(PathBuf::from).or_else(usual)
}

pub fn search_path(installation: &Installation) -> OsString {
    let own = prefix_of(&installation.program).map(|prefix| prefix.join("bin"));
    std::env::join_paths(own.into_iter().chain(SYSTEM_PROGRAMS.map(PathBuf::from)))
        .unwrap_or_default()
}

/// The folder in whose `bin` a program lies.
fn prefix_of(program: &Path) -> Option<&Path> {
    program.parent().filter(|folder| folder.ends_with("bin"))?.parent()
}
