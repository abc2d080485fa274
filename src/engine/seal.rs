//! Dice that are fixed before a match, in a way that its players can check afterwards.

use std::fmt;

use rand::Rng;
use sha2::{Digest, Sha256};

/// A seed or a seal. It is written as 64 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hex(pub [u8; 32]);

impl Hex {
    pub fn digits(&self) -> [u8; 64] {
        std::array::from_fn(|at| {
            b"0123456789abcdef"[usize::from(self.0[at / 2] >> (4 - at % 2 * 4) & 15)]
        })
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.digits()))
    }
}

#[derive(Clone, Debug)]
pub struct SealedDice {
    pub seed: Hex,
    block: [u8; 32],
    bytes_used: usize,
}

impl SealedDice {
    /// `rng` must be a cryptographic generator.
    pub fn fresh(rng: &mut dyn Rng) -> Self {
        let mut seed = [0; 32];
        rng.fill_bytes(&mut seed);
        Self::from_seed(Hex(seed))
    }

    pub fn from_seed(seed: Hex) -> Self {
        Self { seed, block: [0; 32], bytes_used: 0 }
    }

    pub fn seal(&self) -> Hex {
        Hex(Sha256::digest(self.seed.digits()).into())
    }

    pub fn roll(&mut self) -> u8 {
        /// The bytes from here up would favour the low faces.
        const UNEVEN: u8 = 252;
        loop {
            let (number, at) = (self.bytes_used / 32, self.bytes_used % 32);
            if at == 0 {
                let text = Sha256::new().chain_update(self.seed.digits()).chain_update(":");
                self.block =
                    text.chain_update(itoa::Buffer::new().format(number)).finalize().into();
            }
            self.bytes_used += 1;
            if self.block[at] < UNEVEN {
                return self.block[at] % 6 + 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_of_zeros_gives_the_documented_dice() {
        let mut dice = SealedDice::from_seed(Hex([0; 32]));
        assert_eq!([0; 10].map(|_| dice.roll()), [5, 5, 6, 5, 1, 4, 5, 2, 1, 2]);
        assert_eq!(
            dice.seal().to_string(),
            "60e05bd1b195af2f94112fa7197a5c88289058840ce7c6df9693756bc6250f55"
        );
    }
}
