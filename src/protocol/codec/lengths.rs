//! Drops the length that Java's `writeUTF` and its like put before a line: NULs, then one byte.

#[derive(Clone, Copy, Debug, Default)]
pub struct Lengths {
    pub after_nul: bool,
    /// The client is known to send lengths. Until then a printable byte after a NUL is text,
    /// because C programs send the NULs that end their strings.
    pub are_sent: bool,
}

impl Lengths {
    /// Whether `byte` is text. A NUL `after_cr` is part of a line end.
    pub fn feed(&mut self, byte: u8, after_cr: bool) -> bool {
        let is_length = std::mem::replace(&mut self.after_nul, byte == 0 && !after_cr)
            && match byte {
                0 => false,
                b'\t' | b'\n' | b'\r' | b' '.. => self.are_sent,
                _ => true,
            };
        self.are_sent |= is_length;
        !is_length
    }
}
