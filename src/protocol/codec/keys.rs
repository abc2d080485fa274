//! Drops the escape sequences that arrows, function keys and Alt send.

pub const ESC: u8 = 0x1b;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keys {
    #[default]
    Text,
    Escape,
    /// After `ESC [` or `ESC O`.
    Sequence {
        fresh: bool,
    },
    /// The rest of a multi-byte character that was typed with Alt.
    Trailing {
        bytes: u32,
    },
}

impl Keys {
    /// Whether `byte` is text. A control character always is, so a lone Escape cannot eat Enter.
    pub fn feed(&mut self, byte: u8) -> bool {
        match (std::mem::take(self), byte) {
            (_, ESC) => *self = Self::Escape,
            (Self::Text, _) | (_, ..b' ') => return true,
            (Self::Escape, b'[' | b'O') => *self = Self::Sequence { fresh: true },
            (Self::Escape, 0xc2..=0xf4) => {
                *self = Self::Trailing { bytes: byte.leading_ones() - 1 }
            }
            // rxvt ends some keys with `$`, which the standard counts as a middle byte.
            (Self::Escape, _) | (Self::Sequence { .. }, b'$') => {}
            // The Linux console sends F1 as `ESC [ [ A`.
            (Self::Sequence { fresh: true }, b'[') | (Self::Sequence { .. }, b' '..=b'?') => {
                *self = Self::Sequence { fresh: false };
            }
            (Self::Sequence { .. }, b'@'..=b'~') | (Self::Trailing { bytes: 1 }, 0x80..=0xbf) => {}
            (Self::Trailing { bytes }, 0x80..=0xbf) => *self = Self::Trailing { bytes: bytes - 1 },
            (Self::Sequence { .. } | Self::Trailing { .. }, _) => return true,
        }
        false
    }
}
