//! A server in a process of its own, so that the client's work is not counted as the server's.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Command, Stdio};

/// Killed, with no chance to tidy up, when it is dropped.
pub struct Child {
    pub process: std::process::Child,
    pub address: SocketAddr,
}

impl Child {
    /// Returns once the server is ready. It has no limits by address, and none of the user's settings.
    pub fn serve(program: &Path, db: impl AsRef<OsStr>) -> io::Result<Self> {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"DICEHALL_") {
                command.env_remove(name);
            }
        }
        command
            .args(["--listen=127.0.0.1:0", "--max-per-address=0", "--max-new-names=0", "--db"])
            .arg(db);
        let process =
            command.env("RUST_LOG", "error").stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
        let mut child = Self { process, address: ([0; 4], 0).into() };
        let stdout = child.process.stdout.take().expect("piped above");
        let first = BufReader::new(stdout).lines().next().transpose()?.unwrap_or_default();
        let address = first.strip_prefix("listening on ").and_then(|address| address.parse().ok());
        child.address = address.ok_or_else(|| io::Error::other("the server did not start"))?;
        Ok(child)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
