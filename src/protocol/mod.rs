//! The wire: bytes to lines, lines to commands, and typed messages to the three voices.

mod bot;
pub mod codec;
pub mod command;
pub mod conversation;
pub mod help;
mod homecoming;
mod message;
pub mod odds;
mod outbox;
pub mod page;
mod profile;
mod progress;
mod refusal;
mod setting;
mod text;

pub use homecoming::Homecoming;
pub use message::{AfterRound, Again, ByeReason, Message, Series, Whose};
pub use outbox::Outbox;
pub use profile::{Profile, Voice};
pub use refusal::{Code, Refusal};
pub use setting::Setting;
pub use text::web_pointer;
