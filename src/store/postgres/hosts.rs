//! The hosts of a URL, tried in turn.
//!
//! tokio-postgres would wait for ever on one that accepts a connection and then says nothing.

use std::time::Duration;

use rand::seq::SliceRandom;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, LoadBalanceHosts};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::connection::Connection;
use crate::store::error::{Result, StoreError};

#[derive(Clone)]
pub struct Hosts {
    /// One for each host, with the last to have answered first.
    configs: Vec<Config>,
    tls: MakeRustlsConnect,
}

impl Hosts {
    /// `places` has the hosts and ports, and `shared` has every other setting.
    pub fn new(places: &Config, shared: Config, tls: MakeRustlsConnect) -> Result<Self> {
        let (names, addresses) = (places.get_hosts(), places.get_hostaddrs());
        let (ports, count) = (places.get_ports(), names.len().max(addresses.len()));
        let fits = |given: usize| given == 0 || given == count;
        if count == 0 || names.contains(&Host::Tcp(String::new())) {
            return Err(StoreError::new(
                "the URL names no host; give it one, or for a local socket add its folder, as in \
                 ?host=/var/run/postgresql",
            ));
        }
        if !fits(names.len()) || !fits(addresses.len()) {
            return Err(StoreError::new("give hostaddr or PGHOSTADDR one address for each host"));
        }
        if ports.len() != 1 && !fits(ports.len()) {
            return Err(StoreError::new("give each host's port once, as HOST:PORT"));
        }
        let mut configs = vec![shared; count];
        for (at, config) in configs.iter_mut().enumerate() {
            match names.get(at) {
                Some(Host::Tcp(name)) => config.host(name),
                #[cfg(unix)]
                Some(Host::Unix(folder)) => config.host_path(folder),
                None => config.host(addresses[at].to_string()),
            };
            if let Some(address) = addresses.get(at) {
                config.hostaddr(*address);
            }
            if let Some(port) = ports.get(at).or(ports.first()) {
                config.port(*port);
            }
        }
        if configs[0].get_load_balance_hosts() == LoadBalanceHosts::Random {
            configs.shuffle(&mut rand::rng());
        }
        Ok(Self { configs, tls })
    }

    /// `timeout` is for each answer once connected.
    pub fn connect(&mut self, timeout: Duration) -> Result<Connection> {
        let mut causes = Vec::new();
        for at in 0..self.configs.len() {
            match Connection::connect(&self.configs[at], self.tls.clone(), timeout) {
                Ok(connection) => {
                    self.configs.rotate_left(at);
                    return Ok(connection);
                }
                Err(error) => causes.push(error.to_string()),
            }
        }
        Err(StoreError::new(causes.join("; at the next host: ")))
    }
}
