//! Enums whose variants each have a fixed word, in the protocol or in the store.

/// Declares an enum with each variant's word beside it, and gives it `ALL` and `word`.
macro_rules! keyword_enum {
    ($(#[$meta:meta])* pub enum $Name:ident {
        $($(#[$variant_meta:meta])* $Variant:ident => $word:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $Name { $($(#[$variant_meta])* $Variant),+ }

        impl $Name {
            #[allow(dead_code, reason = "an enum that is never parsed has no use for it")]
            pub const ALL: [Self; [$($word),+].len()] = [$(Self::$Variant),+];

            pub fn word(self) -> &'static str {
                [$($word),+][self as usize]
            }
        }
    };
}
pub(crate) use keyword_enum;
