//! The sockets: listeners, the loop of a connection, and the web side.

pub mod connection;
pub mod server;
mod web;
