//! Why a die was lost.

use super::{Liar, Side};

/// Every lost die has exactly one. Reports store them by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    WrongCall,
    BadOpening,
    MissedCall,
    Overbid,
}

impl Cause {
    pub const ALL: [Self; 4] = [Self::WrongCall, Self::BadOpening, Self::MissedCall, Self::Overbid];

    pub fn word(self) -> &'static str {
        ["wrong-call", "bad-opening", "missed-call", "overbid"][self as usize]
    }

    /// To follow the name of the loser.
    pub fn deed(self) -> &'static str {
        match self {
            Self::WrongCall => "called a bid that held",
            Self::BadOpening => "opened with a false bid",
            Self::MissedCall => "raised a bid that was false already",
            Self::Overbid => "raised a true bid to a false one",
        }
    }
}

impl Liar {
    /// Who would lose a die to a call now, and why. `None` before the first bid.
    pub(super) fn loss_at_call(&self) -> Option<(Side, Cause)> {
        let [last, earlier] = self.bids.map(|bid| bid.map(|bid| bid.holds(self.hands)));
        Some(match (last?, earlier) {
            (true, _) => (self.side, Cause::WrongCall),
            (false, None) => (self.side.other(), Cause::BadOpening),
            (false, Some(false)) => (self.side.other(), Cause::MissedCall),
            (false, Some(true)) => (self.side.other(), Cause::Overbid),
        })
    }
}
