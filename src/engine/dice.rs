//! Dice, and where their values come from. Fair ones come from `rand`'s thread generator, which is
//! ChaCha12 seeded by the operating system.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use rand::Rng;
use rand::distr::{Distribution, Uniform};
use serde::{Serialize, Serializer};

use crate::text::Field;

/// A source of chance whose faces are equally likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Die {
    least: u8,
    most: u8,
    /// The house's number settles a round, so a table draws it after every other die.
    pub is_house: bool,
}

impl Die {
    pub const SIX: Self = Self::with_sides(6);

    pub const fn with_sides(sides: u8) -> Self {
        Self { least: 1, most: sides, is_house: false }
    }

    pub const fn house(least: u8, most: u8) -> Self {
        Self { least, most, is_house: true }
    }

    pub fn faces(self) -> RangeInclusive<u8> {
        self.least..=self.most
    }

    /// A fair draw. `Uniform` rejects and redraws, where `random_range` accepts a slight bias.
    pub fn roll(self, rng: &mut dyn Rng) -> u8 {
        Uniform::try_from(self.faces()).expect("every die has a face").sample(rng)
    }
}

/// The faces of a few dice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faces([u8; Faces::MOST]);

impl Faces {
    pub const MOST: usize = 5;

    pub fn new(faces: &[u8]) -> Self {
        Self(std::array::from_fn(|at| faces.get(at).copied().unwrap_or(0)))
    }
}

impl std::ops::Deref for Faces {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.0.split(|face| *face == 0).next().unwrap_or_default()
    }
}

/// As one word of digits.
impl Field for Faces {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.iter().map(|face| b'0' + face));
    }
}

impl Serialize for Faces {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

/// A loaded value that its die cannot show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadLoad {
    pub value: u32,
    pub die: Die,
}

/// Values that replace a player's next draws.
#[derive(Clone, Debug, Default)]
pub struct Loaded(VecDeque<u32>);

impl Loaded {
    pub fn new(values: Vec<u32>) -> Self {
        Self(values.into())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The next loaded value, or a fair one when none is left. One that does not fit drops the rest of the load.
    pub fn draw(&mut self, die: Die, rng: &mut dyn Rng) -> Result<u8, BadLoad> {
        let Some(value) = self.0.pop_front() else {
            return Ok(die.roll(rng));
        };
        u8::try_from(value).ok().filter(|face| die.faces().contains(face)).ok_or_else(|| {
            self.0.clear();
            BadLoad { value, die }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    #[test]
    fn every_face_comes_up_about_equally() {
        let mut rng = StdRng::seed_from_u64(1);
        for die in [Die::SIX, Die::with_sides(12), Die::house(15, 21)] {
            let mut counts = [0_u32; 22];
            for _ in 0..die.faces().len() * 4000 {
                counts[usize::from(die.roll(&mut rng))] += 1;
            }
            for (face, count) in (0..).zip(counts) {
                let expected = if die.faces().contains(&face) { 3750..4250 } else { 0..1 };
                assert!(expected.contains(&count), "{die:?} showed {face} {count} times");
            }
        }
    }
}
