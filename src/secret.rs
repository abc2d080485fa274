//! Hashes of secrets: argon2id at its recommended cost, about 19 MiB and 25 ms of one core.

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash};

use crate::name::Secret;

/// A salted hash in PHC form, which names its own parameters.
pub fn hash(secret: &Secret) -> Box<str> {
    let hash: PasswordHash = Argon2::default()
        .hash_password(secret.expose().as_bytes())
        .expect("the default parameters take any secret");
    hash.to_string().into()
}

pub fn matches(secret: &Secret, hash: &str) -> bool {
    PasswordHash::new(hash).is_ok_and(|hash| {
        Argon2::default().verify_password(secret.expose().as_bytes(), &hash).is_ok()
    })
}
