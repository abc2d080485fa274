//! `dicehall serve`.

use std::io::{self, IsTerminal, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{self, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::{BoolishValueParser, RangedU64ValueParser};

use super::Failure;
use super::common::{may_be_double_clicked, stop_signal};
use super::log::{Log, LogFormat};
use crate::admin::link;
use crate::hall::off_thread;
use crate::limits::{Limits, MOTD_BYTES, SPARE_DESCRIPTORS};
use crate::net::server::{Config, Port, Server, TlsConfig, reachable};
use crate::store::{Access, Location, Store};

const USUAL_WEB: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 2122);

#[derive(Args)]
pub struct Flags {
    /// The game port; port 0 picks a free one
    #[arg(long, env = "DICEHALL_LISTEN", value_name = "ADDR", default_value_t = Config::default().listen)]
    listen: SocketAddr,
    /// The web port [default: 127.0.0.1:2122]
    #[arg(long, env = "DICEHALL_WEB", value_name = "ADDR")]
    web: Option<SocketAddr>,
    /// Serve no web pages
    #[arg(long, env = "DICEHALL_NO_WEB", value_parser = BoolishValueParser::new())]
    no_web: bool,
    /// The address of the pages in links, if a proxy gives them another
    #[arg(long, env = "DICEHALL_WEB_URL", value_name = "URL")]
    web_url: Option<String>,
    /// Offer Python on the page /code, with the Pyodide in this folder or at this address
    #[arg(long, env = "DICEHALL_PYODIDE", value_name = "DIR|URL")]
    pyodide: Option<String>,
    /// Believe X-Forwarded-For from this reverse proxy; may be repeated
    #[arg(long, env = "DICEHALL_TRUSTED_PROXY", value_name = "ADDR", value_delimiter = ',')]
    trusted_proxy: Vec<IpAddr>,
    /// The ports on which a trusted proxy sends a PROXY header, version 1 or 2
    #[arg(long, env = "DICEHALL_PROXY_PROTOCOL", value_name = "PORTS", value_delimiter = ',')]
    #[arg(requires = "trusted_proxy")]
    proxy_protocol: Vec<Port>,
    /// Listen on all interfaces, so that other machines can join
    #[arg(long, env = "DICEHALL_PUBLIC", value_parser = BoolishValueParser::new())]
    public: bool,
    /// Open the teacher's page in a browser, even if the server is running already
    #[arg(long, env = "DICEHALL_OPEN", value_parser = BoolishValueParser::new())]
    open: bool,
    /// Refuse new names; those that exist, and those from admin roster, still work
    #[arg(long, env = "DICEHALL_ROSTER_ONLY", value_parser = BoolishValueParser::new())]
    roster_only: bool,
    /// A text file to show in the greeting
    #[arg(long, env = "DICEHALL_MOTD", value_name = "FILE")]
    motd: Option<PathBuf>,
    /// How to write the log; RUST_LOG sets its level
    #[arg(long, env = "DICEHALL_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,

    /// A second game port, with TLS
    #[arg(long, env = "DICEHALL_TLS_LISTEN", value_name = "ADDR", help_heading = "TLS")]
    #[arg(requires_all = ["tls_cert", "tls_key"])]
    tls_listen: Option<SocketAddr>,
    /// Its certificate chain, as PEM
    #[arg(long, env = "DICEHALL_TLS_CERT", value_name = "FILE", help_heading = "TLS")]
    #[arg(requires = "tls_listen")]
    tls_cert: Option<PathBuf>,
    /// Its private key, as PEM
    #[arg(long, env = "DICEHALL_TLS_KEY", value_name = "FILE", help_heading = "TLS")]
    #[arg(requires = "tls_listen")]
    tls_key: Option<PathBuf>,

    /// Connections at once; fewer if file descriptors are short
    #[arg(long, env = "DICEHALL_MAX_CONNECTIONS", value_name = "N", help_heading = "Limits")]
    #[arg(default_value_t = Limits::default().max_connections)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    max_connections: usize,
    /// Game connections from one address; 0 is no limit
    #[arg(long, env = "DICEHALL_MAX_PER_ADDRESS", value_name = "N", help_heading = "Limits")]
    #[arg(default_value_t = Limits::default().max_per_address)]
    max_per_address: usize,
    /// New names an hour from one address; 0 is no limit
    #[arg(long, env = "DICEHALL_MAX_NEW_NAMES", value_name = "N", help_heading = "Limits")]
    #[arg(default_value_t = Limits::default().max_new_names)]
    max_new_names: u32,
    /// Time without a request, or with one question open, before the server hangs up
    #[arg(long, env = "DICEHALL_IDLE_TIMEOUT", value_name = "SECONDS", help_heading = "Limits")]
    #[arg(default_value_t = Limits::default().idle_timeout.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    idle_timeout: u64,
}

impl Flags {
    fn exposed(&self, mut address: SocketAddr) -> SocketAddr {
        if self.public && !address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::UNSPECIFIED.into());
        }
        address
    }

    fn config(&self, db: String) -> Result<Config, Failure> {
        let motd = self.motd.as_ref().map(|file| super::read_file(file, MOTD_BYTES)).transpose()?;
        let tls_listen = self.tls_listen.map(|address| self.exposed(address));
        let tls = tls_listen.zip(self.tls_cert.clone()).zip(self.tls_key.clone());
        let limits = Limits {
            max_connections: connections_that_fit(self.max_connections),
            max_per_address: self.max_per_address,
            max_new_names: self.max_new_names,
            idle_timeout: Duration::from_secs(self.idle_timeout),
        };
        Ok(Config {
            listen: self.exposed(self.listen),
            db,
            limits,
            web: (!self.no_web).then(|| self.exposed(self.web.unwrap_or(USUAL_WEB))),
            web_url: self.web_url.clone(),
            trusted_proxies: self.trusted_proxy.clone(),
            proxy_protocol: self.proxy_protocol.clone(),
            web_is_optional: self.web.is_none(),
            tls: tls.map(|((listen, cert), key)| TlsConfig { listen, cert, key }),
            motd: motd.map(|bytes| crate::player::roster::decode(&bytes, None).0),
            roster_only: self.roster_only,
            pyodide: self.pyodide.clone(),
        })
    }
}

pub fn run(flags: &Flags, db: String) -> Result<(), Failure> {
    let log = Log::start(flags.log_format);
    let end = super::block_on(async {
        let stop = stop_signal()?;
        let (location, config) = (Location::from(db.as_str()), flags.config(db)?);
        let max_connections = config.limits.max_connections;
        #[cfg(target_os = "linux")]
        reserve_descriptors(max_connections.min(Limits::default().max_connections));
        // Only on Windows and macOS does a double click give a terminal, and it gives no flag.
        let opens =
            flags.open || cfg!(any(windows, target_os = "macos")) && may_be_double_clicked();
        let server = match Server::bind(config).await {
            Ok(server) => server,
            Err(_)
                if opens
                    && let Ok(link) = with_store(&location, link::to_a_running_server).await =>
            {
                eprintln!(
                    "A server is running already, and keeps its flags. This only opens its teacher's page."
                );
                open_in_browser(&link);
                return Ok(());
            }
            Err(error) => return Err(error.into()),
        };
        if max_connections < flags.max_connections {
            tracing::warn!(max_connections, "file descriptors are short; raise ulimit -n for more");
        }
        // Whatever is not a terminal may be a log.
        let is_seen = io::stdout().is_terminal();
        let link = match server.admin_origin().filter(|_| opens || is_seen).map(str::to_owned) {
            Some(origin) => {
                Some(with_store(&location, move |store| link::make(&origin, store)).await)
            }
            None => None,
        };
        let link =
            link.and_then(|it| it.inspect_err(|why| tracing::warn!("no admin link: {why}")).ok());
        if let Some(link) = link.as_deref().filter(|_| opens) {
            open_in_browser(link);
        }
        let banner = banner(&server, &location, link.filter(|_| is_seen));
        log.catch_up();
        // A standard output that is closed or paused is no reason to stop serving.
        std::thread::spawn(move || io::stdout().write_all(banner.as_bytes()));
        Ok(server.run(stop).await?)
    });
    log.catch_up();
    end
}

async fn with_store(
    location: &Location,
    work: impl FnOnce(&mut Store) -> Result<String, Failure> + Send + 'static,
) -> Result<String, Failure> {
    let location = location.clone();
    off_thread(move || work(&mut Store::open(&location, Access::Admin)?)).await
}

/// The library's own words for a failure may hold the link, so only their kind is logged.
fn open_in_browser(link: &str) {
    if let Err(error) = open::that_detached(link) {
        tracing::warn!(cause = %error.kind(), "cannot open a browser; run: dicehall admin link");
    }
}

/// Scripts read the first lines, so those are promised.
fn banner(server: &Server, location: &Location, link: Option<String>) -> String {
    let (address, shared) = (server.address(), reachable(server.address()));
    let (host, port) = (shared.ip(), shared.port());
    let mut lines = vec![format!("listening on {address}")];
    lines.extend(server.web_address().map(|web| format!("web on http://{web}")));
    lines.extend(server.tls_address().map(|tls| format!("tls on {tls}")));
    lines.push(String::new());
    lines.extend(server.web_url().map(|url| format!("Open in a browser:   {url}")));
    lines.push(format!("Play in a terminal:  telnet {host} {port}    (or: nc {host} {port})"));
    lines.extend(
        link.map(|it| format!("The teacher's page:  {it}\n{:21}(once, within ten minutes)", "")),
    );
    // After a double click, nobody has chosen the current folder.
    if let Location::File(path) = location {
        lines.extend(
            path::absolute(path).map(|it| format!("Results are kept in: {}", it.display())),
        );
    }
    if address.ip().is_loopback() {
        lines.push("Only this machine can connect. To let others in, add --public.".to_owned());
    }
    lines.join("\n") + "\nPress Ctrl-C to stop.\n"
}

/// Raises the limit on open files as far as it goes, and fits the connections to it.
fn connections_that_fit(wanted: usize) -> usize {
    let descriptors = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX);
    let descriptors = usize::try_from(descriptors).unwrap_or(usize::MAX);
    wanted.min(descriptors.saturating_sub(SPARE_DESCRIPTORS).max(descriptors / 4))
}

/// Linux doubles its table of a process's descriptors whenever that is full, and each time stalls
/// an `accept`, and so every game, for tens of milliseconds. One high descriptor grows it at once.
#[cfg(target_os = "linux")]
fn reserve_descriptors(count: usize) {
    let _ = rustix::io::fcntl_dupfd_cloexec(io::stdout(), count as i32);
}

#[cfg(test)]
mod tests {
    use clap::FromArgMatches;

    use super::*;

    #[tokio::test]
    async fn a_server_starts_without_pages_if_the_usual_web_port_is_taken() {
        let command =
            Flags::augment_args(clap::Command::new("dicehall")).mut_args(|it| it.env(None));
        let matches = command.get_matches_from(["dicehall", "--listen", "127.0.0.1:0"]);
        let config = Flags::from_arg_matches(&matches).unwrap().config(":memory:".into()).unwrap();
        assert_eq!(config.web, Some(USUAL_WEB));
        let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server::bind(Config { web: taken.local_addr().ok(), ..config }).await.unwrap();
        assert_eq!(server.web_address(), None);
    }
}
