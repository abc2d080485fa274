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
    pub tls: Option<SocketAddr>,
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
        let (mut web, mut tls) = (None, None);
        while let Some(line) = lines.next_line().await.unwrap().filter(|line| !line.is_empty()) {
            let after = |words| line.strip_prefix(words).map(|address| address.parse().unwrap());
            (web, tls) = (web.or(after("web on http://")), tls.or(after("tls on ")));
        }
        Self { child, address, web, tls, log }
    }

    pub async fn bot(&self, login: &str) -> Client {
        Client::bot(self.address, login).await
    }

    /// `kill -9`.
    pub async fn kill(&mut self) {
        self.child.kill().await.unwrap();
    }

    /// The log, once it has these words. Another thread writes it, so it may be a moment behind.
    pub async fn logged(&self, words: &str) -> String {
        super::eventually(async || self.log().contains(words)).await;
        self.log()
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }
}

/// A database, and the admin's commands on it.
pub struct Db {
    pub name: String,
    pub folder: tempfile::TempDir,
}

impl Db {
    pub fn file() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { name: folder.path().join("hall.db").display().to_string(), folder }
    }

    pub async fn serve(&self) -> Process {
        Process::serve(&self.name).await
    }

    /// Runs in the database's folder. Returns what it printed, or its error.
    /// Gives what the command wrote and what it remarked, or its error.
    pub async fn run_with_notes(&self, words: &str) -> Result<(String, String), String> {
        let mut command = dicehall();
        command.current_dir(&self.folder).env("DICEHALL_DB", &self.name).args(words.split(' '));
        let output = command.output().await.unwrap();
        let [out, error] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        if output.status.success() { Ok((out, error)) } else { Err(error) }
    }

    pub async fn try_run(&self, words: &str) -> Result<String, String> {
        self.run_with_notes(words).await.map(|(out, _)| out)
    }

    pub async fn run(&self, words: &str) -> String {
        self.try_run(words).await.unwrap()
    }

    pub async fn refuses(&self, words: &str, cause: &str) {
        let error = self.try_run(words).await.unwrap_err();
        assert!(error.contains(cause), "{words}: {error}");
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        let path = self.folder.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
}

/// What a command prints, run from the top of the project. It must succeed.
pub async fn printed(command: &mut Command) -> String {
    // ring's build script watches these, so a cargo that inherited them would compile ring again,
    // and every crate that uses it.
    for (name, _) in std::env::vars() {
        if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    let output =
        command.current_dir(env!("CARGO_MANIFEST_DIR")).kill_on_drop(true).output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}
