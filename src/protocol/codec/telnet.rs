//! Separates telnet's commands (RFC 854) from the text around them.

use crate::limits::SUBNEGOTIATION_BYTES;

const IAC: u8 = 0xff;
const DONT: u8 = 0xfe;
const DO: u8 = 0xfd;
const WONT: u8 = 0xfc;
const WILL: u8 = 0xfb;
const SUB_BEGIN: u8 = 0xfa;
const ERASE_LINE: u8 = 0xf8;
const ERASE_CHARACTER: u8 = 0xf7;
const INTERRUPT: u8 = 0xf4;
const SUB_END: u8 = 0xf0;
const END_OF_FILE: u8 = 0xec;
const TIMING_MARK: u8 = 0x06;
const WINDOW_SIZE: u8 = 0x1f;

/// After Ctrl-C, telnet asks for a timing mark and hides all output until it gets this.
pub const NO_TIMING_MARK: [u8; 3] = [IAC, WONT, TIMING_MARK];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Telnet {
    #[default]
    Text,
    Command,
    Option {
        verb: u8,
    },
    SubOption,
    Sub {
        option: u8,
        skipped: usize,
        after_iac: bool,
    },
}

pub enum Piece {
    /// Text, or the control character of the key that a command stands for.
    Byte(u8),
    /// Text that follows broken telnet, which spoils its line.
    Stray(u8),
    Reply([u8; 3]),
    Interrupt,
}

impl Telnet {
    pub fn feed(&mut self, byte: u8) -> Option<Piece> {
        match (std::mem::take(self), byte) {
            (Self::Text, IAC) => *self = Self::Command,
            (Self::Text, _) | (Self::Command, IAC) => return Some(Piece::Byte(byte)),
            (Self::Command, WILL..=DONT) => *self = Self::Option { verb: byte },
            (Self::Command, SUB_BEGIN) => *self = Self::SubOption,
            (Self::SubOption, option) => {
                *self = Self::Sub { option, skipped: 1, after_iac: option == IAC }
            }
            (Self::Command, INTERRUPT) => return Some(Piece::Interrupt),
            (Self::Command, END_OF_FILE) => return Some(Piece::Byte(super::CTRL_D)),
            (Self::Command, ERASE_CHARACTER) => return Some(Piece::Byte(super::BACKSPACE)),
            (Self::Command, ERASE_LINE) => return Some(Piece::Byte(super::CTRL_U)),
            // No telnet command: the 0xff was text in another encoding. Losing this byte could
            // lose a line end.
            (Self::Command, ..END_OF_FILE) => return Some(Piece::Stray(byte)),
            (Self::Option { verb: WILL }, _) => return Some(Piece::Reply([IAC, DONT, byte])),
            (Self::Option { verb: DO }, _) => return Some(Piece::Reply([IAC, WONT, byte])),
            // A refusal is never answered, which is what prevents a loop (RFC 1143).
            (Self::Command | Self::Option { .. }, _) => {}
            (Self::Sub { after_iac: true, .. }, SUB_END) => {}
            (Self::Sub { skipped: SUBNEGOTIATION_BYTES.., .. }, _) => {
                return Some(Piece::Stray(byte));
            }
            (Self::Sub { option, skipped, after_iac }, _) => {
                // Some clients do not double a size of 255, and no window is 0xfff0 wide or high.
                let is_doubled = after_iac && option != WINDOW_SIZE;
                let after_iac = byte == IAC && !is_doubled;
                *self = Self::Sub { option, skipped: skipped + 1, after_iac };
            }
        }
        None
    }
}
