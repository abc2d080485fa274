//! Dicehall: a multiplayer dice server for people and bots, with a live leaderboard.
//!
//! Most people want the `dicehall` command. To run the server inside another program:
//!
//! ```
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), dicehall::StartError> {
//! let mut config = dicehall::Config::default();
//! config.listen.set_port(0);
//! config.db = ":memory:".into();
//! let server = dicehall::Server::bind(config).await?;
//! println!("telnet 127.0.0.1 {}", server.address().port());
//! server.run(async { /* until this completes */ }).await;
//! # Ok(())
//! # }
//! ```

#![cfg_attr(feature = "internals", allow(missing_docs))]

// Each module imports only from those above it. docs/architecture.md gives the reasons.

// Pure: no sockets, files or clocks.
mod limits;

mod code;
mod crypto;
mod dice;
mod name;
mod seal;
mod terminal;
mod words;

mod account;
mod ban;
mod game;
mod secret;
mod spelling;

mod solver;

mod house;
mod leaderboard;

mod activity;
mod pairing;
mod replay;
mod room;

mod protocol;

mod conversation;
mod overview;
mod roster;

// With I/O.
mod load;
mod store;

mod hall;

mod connection;

mod web;

mod server;

#[doc(hidden)]
pub mod cli;

pub use limits::Limits;
pub use server::{Config, Server, StartError};

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub mod account {
        pub use crate::account::*;
    }
    pub mod code {
        pub use crate::code::*;
    }
    pub mod conversation {
        pub use crate::conversation::*;
    }
    pub mod dice {
        pub use crate::dice::*;
    }
    pub mod game {
        pub use crate::game::*;
    }
    pub mod house {
        pub use crate::house::*;
    }
    pub mod leaderboard {
        pub use crate::leaderboard::*;
    }
    pub mod limits {
        pub use crate::limits::*;
    }
    pub mod load {
        pub use crate::load::*;
    }
    pub mod name {
        pub use crate::name::*;
    }
    pub mod seal {
        pub use crate::seal::*;
    }
    pub mod solver {
        pub use crate::solver::*;
    }
    pub mod pairing {
        pub use crate::pairing::*;
    }
    pub mod replay {
        pub use crate::replay::*;
    }
    pub mod room {
        pub use crate::room::*;
    }
    pub mod protocol {
        pub use crate::protocol::*;
        pub use crate::words::Words;
    }
}
