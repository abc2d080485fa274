//! The published odds of `liar`: the chance that some unseen dice have what a bid needs.

use serde_json::{Value, json};

use super::{Bid, WILD};
use crate::engine::{Faces, OddsReport};
use crate::text::{BAR_WIDTH, bar};

pub const REPORT: OddsReport = OddsReport { json, table, csv };

/// Words each case from its unseen dice, its needed ones, and the chances for a plain face and for
/// sixes.
fn cases<T, All: FromIterator<T>>(word: impl Fn(u8, u8, [f64; 2]) -> T) -> All {
    let cases =
        (1..=Faces::MOST as u8).flat_map(|unseen| (1..=unseen).map(move |needed| (unseen, needed)));
    let chances = |unseen, needed| [1, WILD].map(|face| Bid::chance_to_find(face, needed, unseen));
    cases.map(|(unseen, needed)| word(unseen, needed, chances(unseen, needed))).collect()
}

fn json() -> Value {
    let bids: Value = cases(
        |unseen, needed, [plain, sixes]| json!({ "unseen": unseen, "needed": needed, "chance": plain, "chance_for_sixes": sixes }),
    );
    json!({ "game": "liar", "bids": bids })
}

fn table() -> String {
    let rows: String = cases(|unseen, needed, chances| {
        let [plain, sixes] = chances.map(|chance| bar(chance, BAR_WIDTH));
        format!("{unseen:>10}  {needed:>6}  {plain}  {}\n", sixes.trim_end())
    });
    format!(
        "The chance that their dice have what a bid needs beyond your own.\n\n\
         their dice  needed  {:1$}  for sixes\n{rows}",
        "for faces 1 to 5",
        BAR_WIDTH + 7
    )
}

fn csv() -> String {
    let rows: String = cases(|unseen, needed, [plain, sixes]| {
        format!("{unseen},{needed},{plain:.6},{sixes:.6}\n")
    });
    format!("unseen,needed,chance,chance_for_sixes\n{rows}")
}
