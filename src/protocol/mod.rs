//! The wire: bytes to lines, lines to commands, and typed messages to the two voices.

mod bot;
pub mod codec;
pub mod command;
pub mod help;
mod message;
pub mod odds;
mod outbox;
mod refusal;
mod text;
pub mod words;

pub use message::{ByeReason, LoginOutcome, Message, Mode, Series, Setting};
pub use outbox::{Outbox, Voice};
pub use refusal::{Code, Refusal, plain, quoted};
pub use text::{counted, web_pointer};
