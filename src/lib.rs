//! Dicehall: a multiplayer dice server for people and bots, with a live leaderboard.
//!
//! Most people want the `dicehall` command. To run the server inside another program:
//!
//! ```
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut config = dicehall::Config::default();
//! config.listen.set_port(0);
//! config.db = ":memory:".into();
//! let server = dicehall::Server::bind(config).await?;
//! println!("telnet 127.0.0.1 {}", server.address().port());
//! server.run(async { /* until this completes */ }).await?;
//! # Ok(())
//! # }
//! ```

#![cfg_attr(any(test, feature = "internals"), allow(missing_docs))]

// The layers, lowest first. A module imports only from those before it, which tests/hall/layers.rs
// checks.
mod limits;

mod crypto;

mod text;

mod player;

mod engine;

mod play;

mod protocol;

mod store;

mod admin;

mod hall;

mod net;

#[doc(hidden)]
pub mod cli;

pub use limits::Limits;
pub use net::server::{Config, RunError, Server, StartError};

/// Private modules, opened for the fuzz targets and benchmarks. Nothing here is promised.
#[cfg(any(test, feature = "internals"))]
#[doc(hidden)]
pub mod internals {
    macro_rules! open {
        ($($layer:ident),+) => {$(
            pub mod $layer {
                pub use crate::$layer::*;
            }
        )+};
    }
    open!(limits, crypto, text, player, engine, play, protocol, store, admin, hall, net, cli);
}

// Unit tests use the benchmarks' tools and the fuzzer's stage, which name this crate from outside.
#[cfg(test)]
extern crate self as dicehall;
#[cfg(test)]
#[path = "../tests/fuzz/script/mod.rs"]
mod script;
#[cfg(test)]
#[path = "../benches/tools/mod.rs"]
mod tools;
