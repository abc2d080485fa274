//! Output that waits to be written, in the connection's voice.

use super::message::Message;
use super::profile::{Profile, Voice};
use super::progress::Progress;
use super::{bot, page, text};
use crate::text::Page;

#[derive(Debug, Default)]
pub struct Outbox {
    pub profile: Profile,
    pub color: bool,
    pub progress: Progress,
    /// Whole lines, and answers to telnet's options.
    pub bytes: Vec<u8>,
}

impl Outbox {
    pub fn say(&mut self, message: &Message) {
        self.progress.note(message);
        match self.profile.voice {
            Voice::Text => text::say(message, &mut Page::new(&mut self.bytes, self.color)),
            Voice::Page => page::say(message, &mut self.bytes),
            Voice::Bot => bot::say(message, &mut self.bytes),
        }
    }
}
