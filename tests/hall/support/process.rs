use std::ffi::OsStr;
use std::net::SocketAddr;
use std::process::Stdio;

use tempfile::NamedTempFile;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::Client;

/// The real binary, untouched by the settings of whoever runs the tests.
pub fn dicehall() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dicehall"));
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("DICEHALL_")) {
        command.env_remove(name);
    }
    command
        .env_remove("RUST_LOG")
        .env("DICEHALL_LISTEN", "127.0.0.1:0")
        .env("DICEHALL_WEB", "127.0.0.1:0");
    command.stdin(Stdio::null()).kill_on_drop(true);
    command
}

/// The real binary, serving.
pub struct Process {
    pub child: Child,
    pub address: SocketAddr,
    pub web: Option<SocketAddr>,
    log: NamedTempFile,
}

impl Process {
    pub async fn serve(db: impl AsRef<OsStr>) -> Self {
        Self::spawn(dicehall().arg("--db").arg(db)).await
    }

    pub async fn spawn(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let mut child =
            command.stdout(Stdio::piped()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let first = lines.next_line().await.unwrap();
        let first = first.unwrap_or_else(|| panic!("{}", std::fs::read_to_string(&log).unwrap()));
        let address = first.strip_prefix("listening on ").unwrap().parse().unwrap();
        let second = lines.next_line().await.unwrap().unwrap();
        let web = second.strip_prefix("web on http://").map(|web| web.parse().unwrap());
        Self { child, address, web, log }
    }

    pub async fn bot(&self, login: &str) -> Client {
        Client::bot(self.address, login).await
    }

    /// `kill -9`.
    pub async fn kill(&mut self) {
        self.child.kill().await.unwrap();
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }
}
