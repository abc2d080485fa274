//! A server in a process of its own, so that the client's work is not counted as the server's.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::cli::common::setting_variables;

/// Killed, with no chance to tidy up, when it is dropped.
pub struct Child {
    pub process: std::process::Child,
    pub address: SocketAddr,
    pub web: SocketAddr,
}

impl Child {
    /// Returns once the server is ready. It has no limits by address, and none of the user's settings.
    pub fn serve(program: &Path, db: impl AsRef<OsStr>, flags: &[String]) -> io::Result<Self> {
        let mut command = Command::new(program);
        for name in setting_variables() {
            command.env_remove(name);
        }
        command
            .args([
                "--listen=127.0.0.1:0",
                "--web=127.0.0.1:0",
                "--max-per-address=0",
                "--max-new-names=0",
                "--db",
            ])
            .arg(db)
            .args(flags);
        let process =
            command.env("RUST_LOG", "error").stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
        let unknown = ([0; 4], 0).into();
        let mut child = Self { process, address: unknown, web: unknown };
        let mut lines = BufReader::new(child.process.stdout.take().expect("piped above")).lines();
        let mut address_after = |words: &str| {
            let address =
                lines.next().and_then(|line| line.ok()?.strip_prefix(words)?.parse().ok());
            address.ok_or_else(|| io::Error::other("the server did not start"))
        };
        (child.address, child.web) =
            (address_after("listening on ")?, address_after("web on http://")?);
        Ok(child)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
