//! Whether a file is on a network drive, where SQLite's log is not safe.

use std::path::Path;

/// The numbers by which `statfs` tells NFS, SMB, CIFS, SMB2, 9P, AFS and Ceph.
#[cfg(target_os = "linux")]
const NETWORK_SYSTEMS: [u32; 7] =
    [0x6969, 0x517b, 0xff53_4d42, 0xfe53_4d42, 0x0102_1997, 0x5346_414f, 0x00c3_6400];

#[cfg(target_os = "linux")]
pub fn is_on_network(path: &Path) -> bool {
    rustix::fs::statfs(path).is_ok_and(|drive| NETWORK_SYSTEMS.contains(&(drive.f_type as u32)))
}

/// On Windows, the canonical path of a mapped drive names its share.
#[cfg(not(target_os = "linux"))]
pub fn is_on_network(path: &Path) -> bool {
    use std::path::{Component, Prefix};
    path.canonicalize().is_ok_and(|path| {
        matches!(path.components().next(), Some(Component::Prefix(prefix))
            if matches!(prefix.kind(), Prefix::UNC(..) | Prefix::VerbatimUNC(..)))
    })
}
