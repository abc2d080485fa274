//! One side's dice.

use serde::{Serialize, Serializer};

use crate::engine::Faces;
use crate::text::Field;

/// Four bits say how many dice there are, and the next four how many show a one, and so on up to six.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hand(u32);

impl Hand {
    pub const NONE: Self = Self(0);

    pub fn new(faces: &[u8]) -> Self {
        faces.iter().copied().fold(Self::NONE, Self::with)
    }

    /// With one more die, for which there must be room.
    pub fn with(self, face: u8) -> Self {
        Self(self.0 + 1 + (1 << (4 * face)))
    }

    pub fn size(self) -> u8 {
        self.0 as u8 & 15
    }

    /// How many show this face, which is from 1 to 6.
    pub fn showing(self, face: u8) -> u8 {
        (self.0 >> (4 * face)) as u8 & 15
    }

    /// In rising order.
    pub fn faces(self) -> Faces {
        // A byte for each die. Each face adds one to all of those that are not below it.
        let (mut bytes, mut below) = (0_u64, 0);
        for face in 1..=6 {
            bytes += 0x01_01_01_01_01 << (8 * below) & 0xff_ff_ff_ff_ff;
            below += self.showing(face);
        }
        Faces::new(&bytes.to_le_bytes()[..self.size().into()])
    }
}

impl Field for Hand {
    fn write(&self, out: &mut Vec<u8>) {
        self.faces().write(out);
    }
}

impl Serialize for Hand {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.faces().serialize(serializer)
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_hand_holds_its_dice_in_order(mut rolled in proptest::collection::vec(1..=6_u8, 0..=5)) {
        let hand = Hand::new(&rolled);
        rolled.sort_unstable();
        assert_eq!((&*hand.faces(), usize::from(hand.size())), (&*rolled, rolled.len()));
    }
}
