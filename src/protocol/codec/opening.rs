//! Tells by a connection's first bytes that it does not speak in plain lines.

/// The longest signature.
const BYTES: usize = 8;

/// What a client speaks in place of lines of UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foreign {
    Http,
    Tls,
    Ssh,
    /// A balancer's header that nobody asked for.
    Proxy,
    Utf16,
    /// Java's object streams, or Python's pickles.
    Objects,
}

pub enum Sign {
    Foreign(Foreign),
    /// The byte before this one was a length that looked like text.
    Length,
}

#[derive(Debug, Default)]
pub struct Opening {
    bytes: [u8; BYTES],
    seen: usize,
}

impl Opening {
    pub fn is_past(&self) -> bool {
        self.seen == BYTES
    }

    pub fn feed(&mut self, byte: u8) -> Option<Sign> {
        *self.bytes.get_mut(self.seen)? = byte;
        self.seen += 1;
        Some(Sign::Foreign(match &self.bytes[..self.seen] {
            [0x16, 0x03] => Foreign::Tls,
            b"SSH-2.0-" => Foreign::Ssh,
            b"\r\n\r\n\0" => Foreign::Proxy,
            // The little-endian mark alone is also telnet's DONT.
            [0xfe, 0xff] | [0xff, 0xfe, _, 0] => Foreign::Utf16,
            [0xac, 0xed] | [0x80, 2..=5] => Foreign::Objects,
            // In UTF-16 without a mark, the third byte would be NUL again.
            [0, b' '..=0xfe, 1..=0xff] => return Some(Sign::Length),
            _ => return None,
        }))
    }
}
