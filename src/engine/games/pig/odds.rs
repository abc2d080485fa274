//! The published odds of `pig`.

use serde_json::{Value, json};

use super::{GOAL, solver};
use crate::engine::{Answer, OddsReport};

pub const REPORT: OddsReport = OddsReport { json, table, csv };

/// The least total at which to hold, if best play ever does.
fn hold_at(mine: u8, theirs: u8) -> Option<usize> {
    solver::choices(mine, theirs).iter().position(|it| !it.should_roll())
}

fn json() -> Value {
    fn by_scores<T>(each: fn(u8, u8) -> T) -> Vec<Vec<T>> {
        (0..GOAL).map(|mine| (0..GOAL).map(|theirs| each(mine, theirs)).collect()).collect()
    }
    let chances =
        by_scores(|mine, theirs| (1e6 * solver::chance_at_start(mine, theirs)).round() / 1e6);
    json!({ "game": "pig", "chances": chances, "hold_at": by_scores(hold_at) })
}

fn table() -> String {
    let scores = || (0..GOAL).step_by(10);
    let row = |mine| {
        let cell = |theirs| hold_at(mine, theirs).map_or("-".into(), |it| it.to_string());
        let cells: String = scores().map(|theirs| format!("{:>5}", cell(theirs))).collect();
        format!("you {mine:>5}{cells}\n")
    };
    format!(
        "With best play on both sides, the one who starts wins {:.4}%.\n\n\
         The least total at which to hold. A dash means: roll until you win.\n\n\
         they have{}\n{}\nFor every position, add --format csv.\n",
        100.0 * solver::chance_at_start(0, 0),
        scores().map(|theirs| format!("{theirs:>5}")).collect::<String>(),
        scores().map(row).collect::<String>()
    )
}

fn csv() -> String {
    let mut csv = "mine,theirs,total,yes,no,best\n".to_owned();
    for (mine, theirs) in (0..GOAL).flat_map(|mine| (0..GOAL).map(move |it| (mine, it))) {
        for (total, it) in solver::choices(mine, theirs).into_iter().enumerate() {
            let best = Answer::from(it.should_roll());
            csv += &format!("{mine},{theirs},{total},{:.6},{:.6},{best}\n", it.roll, it.hold);
        }
    }
    csv
}
