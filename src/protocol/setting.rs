//! What a client can switch on and off.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Strict,
    Color,
    Coach,
}

impl Setting {
    pub fn word(self) -> &'static str {
        match self {
            Self::Strict => "strict",
            Self::Color => "color",
            Self::Coach => "coach",
        }
    }
}
