//! The sockets: listeners, the loop of a connection, and the web side.

mod connection;
pub mod server;
mod web;
