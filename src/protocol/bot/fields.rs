//! Writing a line of fields.

use crate::engine::{Faces, Hex};
use crate::play::leaderboard::Score;
use crate::play::replay::MatchId;

/// Written without `format!`, because every round passes through here.
pub trait Field {
    fn write(&self, out: &mut Vec<u8>);
}

impl Field for str {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.as_bytes());
    }
}

impl Field for Score {
    fn write(&self, out: &mut Vec<u8>) {
        compact_str::format_compact!("{self}").write(out);
    }
}

impl Field for MatchId {
    fn write(&self, out: &mut Vec<u8>) {
        compact_str::format_compact!("{self}").write(out);
    }
}

/// A chance.
impl Field for f64 {
    fn write(&self, out: &mut Vec<u8>) {
        compact_str::format_compact!("{self:.4}").write(out);
    }
}

macro_rules! integer_fields {
    ($($integer:ty),*) => {$(
        impl Field for $integer {
            fn write(&self, out: &mut Vec<u8>) {
                itoa::Buffer::new().format(*self).write(out);
            }
        }
    )*};
}
integer_fields!(u8, i32, u32, i64, u64, usize);

macro_rules! write_line {
    ($out:expr, $keyword:expr $(, $field:expr)*) => {{
        $keyword.write($out);
        $( $out.push(b' '); $field.write($out); )*
        $out.push(b'\n');
    }};
}

pub(super) use write_line;

/// `-` where there is none.
impl<T: Field> Field for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Some(value) => value.write(out),
            None => out.push(b'-'),
        }
    }
}

/// One word of digits.
impl Field for Faces {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.iter().map(|face| b'0' + face));
    }
}

impl Field for Hex {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.digits());
    }
}
