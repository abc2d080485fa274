//! Secrets and their hashes.

use std::fmt;
use std::sync::LazyLock;

use argon2::password_hash::phc::{Output, PasswordHash, Salt};
use argon2::{Algorithm, Argon2, Block, Params, Version};

use crate::limits::SECRET_CHARS;

/// What unlocks a name. It has no `Display`, and its `Debug` hides it, so that it reaches no log.
#[derive(Clone)]
pub struct Secret(Box<str>);

impl Secret {
    pub fn parse(typed: &str) -> Option<Self> {
        let fits = SECRET_CHARS.contains(&typed.chars().count());
        (fits && !typed.contains([' ', '\t'])).then(|| Self(typed.into()))
    }

    /// A random one that is easy to read out and to type, such as `bamo-tisu-denu`: 34 bits, which
    /// is ample against ten guesses a minute.
    pub fn easy() -> Self {
        let pick = |letters: &[u8]| char::from(letters[rand::random_range(..letters.len())]);
        let word =
            |_| ["bdfhjmnrstv", "aeiou"].repeat(2).iter().map(|it| pick(it.as_bytes())).collect();
        Self([0; 3].map::<_, String>(word).join("-").into())
    }

    /// A random one that nobody has to type: 128 bits.
    pub fn unguessable() -> Self {
        Self(format!("{:032x}", rand::random::<u128>()).into())
    }

    /// For comparing an unguessable one, in a time that tells nothing of it.
    pub fn digest(&self) -> [u8; 32] {
        <sha2::Sha256 as sha2::Digest>::digest(self.expose()).into()
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

/// How many hashes may run at once: one for each core, up to a bound on their memory.
pub fn hashes_at_once() -> usize {
    static COUNT: LazyLock<usize> = LazyLock::new(|| {
        std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8))
    });
    *COUNT
}

/// Argon2id at its recommended cost: about 19 MiB, and 25 ms of one core.
///
/// It holds the working memory from one hash to the next. Allocated afresh each time, it
/// fragments glibc's heap by hundreds of megabytes within a few dozen logins.
#[derive(Default)]
pub struct Hasher(Vec<Block>);

impl Hasher {
    /// A salted hash in PHC form, which names its own parameters.
    pub fn hash(&mut self, secret: &Secret) -> Box<str> {
        let mut build = || {
            let salt = Salt::new(&rand::random::<[u8; 16]>()).ok()?;
            Some(PasswordHash {
                algorithm: Algorithm::Argon2id.ident(),
                version: Some(Version::V0x13.into()),
                params: (&Params::DEFAULT).try_into().ok()?,
                hash: Some(self.digest(secret, &salt, Params::DEFAULT)?),
                salt: Some(salt),
            })
        };
        build().expect("the default parameters take any secret").to_string().into()
    }

    pub fn matches(&mut self, secret: &Secret, hash: &str) -> bool {
        let mut compare = || {
            let hash = PasswordHash::new(hash).ok()?;
            let params = Params::try_from(&hash).ok()?;
            // `Output` compares in constant time.
            Some(self.digest(secret, &hash.salt?, params)? == hash.hash?)
        };
        compare().unwrap_or(false)
    }

    fn digest(&mut self, secret: &Secret, salt: &[u8], params: Params) -> Option<Output> {
        self.0.resize(params.block_count(), Block::default());
        let mut digest = [0; Params::DEFAULT_OUTPUT_LEN];
        let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, params);
        let secret = secret.expose().as_bytes();
        argon2.hash_password_into_with_memory(secret, salt, &mut digest, &mut self.0).ok()?;
        Output::new(&digest).ok()
    }
}

#[cfg(test)]
mod tests {
    use argon2::PasswordVerifier;

    use super::*;

    #[test]
    fn a_hash_is_standard_argon2id_even_from_used_memory() {
        let [right, wrong] = ["hunter2", "hunter3"].map(|word| Secret::parse(word).unwrap());
        let mut hasher = Hasher::default();
        let (first, second) = (hasher.hash(&right), hasher.hash(&right));
        assert!(first != second && second.starts_with("$argon2id$v=19$m=19456,t=2,p=1$"));
        let parsed = PasswordHash::new(&second).unwrap();
        assert!(Argon2::default().verify_password(b"hunter2", &parsed).is_ok());
        assert!(hasher.matches(&right, &first));
        assert!(!hasher.matches(&wrong, &first) && !hasher.matches(&right, "junk"));
    }
}
