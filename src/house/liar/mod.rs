//! How the house plays `liar`.

use rand::Rng;

use crate::game::{Action, LiarView};

pub const RATINGS: [i32; 3] = [1500; 3];

pub fn regular(view: LiarView, _: &mut dyn Rng) -> Action {
    let likeliest = view.raises().min_by(|a, b| view.chance(*b).total_cmp(&view.chance(*a)));
    likeliest
        .filter(|_| view.bid.is_none_or(|bid| view.chance(bid) >= 0.5))
        .map_or(Action::Call, Action::Bid)
}

pub use regular as rookie;
pub use regular as shark;
