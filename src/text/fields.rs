//! Writing a bot's line: a keyword and fields, with a space between them.

/// Written without `format!`, because every round passes through here.
pub trait Field {
    fn write(&self, out: &mut Vec<u8>);
}

impl Field for str {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.as_bytes());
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
integer_fields!(i32, u32, i64, u64, usize);

/// Mostly a face or a count of dice.
impl Field for u8 {
    fn write(&self, out: &mut Vec<u8>) {
        if *self < 10 { out.push(b'0' + self) } else { u32::from(*self).write(out) }
    }
}

macro_rules! write_line {
    ($out:expr, $keyword:expr $(, $field:expr)*) => {{
        $keyword.write($out);
        $( $out.push(b' '); $field.write($out); )*
        $out.push(b'\n');
    }};
}

pub(crate) use write_line as line;

/// `-` where there is none.
impl<T: Field> Field for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Some(value) => value.write(out),
            None => out.push(b'-'),
        }
    }
}
