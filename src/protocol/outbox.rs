//! Output that waits to be written, in the connection's voice.

use super::message::Message;
use super::{bot, text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Voice {
    #[default]
    Text,
    Bot,
}

#[derive(Debug, Default)]
pub struct Outbox {
    pub voice: Voice,
    pub color: bool,
    /// Whole lines, and answers to telnet's options.
    pub bytes: Vec<u8>,
}

impl Outbox {
    pub fn say(&mut self, message: &Message) {
        match self.voice {
            Voice::Text => text::say(message, &mut text::Page::new(&mut self.bytes, self.color)),
            Voice::Bot => bot::say(message, &mut self.bytes),
        }
    }
}
