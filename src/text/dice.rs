//! Pictures of dice, in plain ASCII.

pub const HEIGHT: usize = 5;

/// Three rows of pips for each face up to twelve.
const PIPS: [[&str; 3]; 12] = [
    ["     ", "  o  ", "     "],
    ["o    ", "     ", "    o"],
    ["o    ", "  o  ", "    o"],
    ["o   o", "     ", "o   o"],
    ["o   o", "  o  ", "o   o"],
    ["o   o", "o   o", "o   o"],
    ["o   o", "o o o", "o   o"],
    ["o o o", "o   o", "o o o"],
    ["o o o", "o o o", "o o o"],
    [" o o o ", "o o o o", " o o o "],
    ["o o o o", " o o o ", "o o o o"],
    ["o o o o", "o o o o", "o o o o"],
];

fn pips(face: u8) -> [&'static str; 3] {
    PIPS[usize::from(face - 1)]
}

pub fn six_sided(face: u8) -> [String; HEIGHT] {
    let [a, b, c] = pips(face).map(|row| format!("| {row} |"));
    ["+-------+".to_owned(), a, b, c, "+-------+".to_owned()]
}

pub fn twelve_sided(face: u8) -> [String; HEIGHT] {
    let [a, b, c] = pips(face);
    [
        "  .-------.  ".to_owned(),
        format!(" / {a:^7} \\ "),
        format!("|  {b:^7}  |"),
        format!(" \\ {c:^7} / "),
        "  '-------'  ".to_owned(),
    ]
}

/// A die that stands out from its neighbours without colour.
pub fn marked(face: u8) -> [String; HEIGHT] {
    six_sided(face).map(|row| row.replace(['+', '-', '|'], "#"))
}

/// Dice within a line, as in "[2] [3] [6]".
pub fn small_dice(faces: &[u8]) -> String {
    faces.iter().map(|face| format!("[{face}]")).collect::<Vec<_>>().join(" ")
}

/// As in "2, 3 and 6", or "a 2".
pub fn listed(faces: &[u8]) -> String {
    match faces {
        [] => String::new(),
        [face] => format!("a {face}"),
        [rest @ .., last] => {
            format!("{} and {last}", rest.iter().map(u8::to_string).collect::<Vec<_>>().join(", "))
        }
    }
}

pub fn side_by_side(dice: &[[String; HEIGHT]]) -> [String; HEIGHT] {
    std::array::from_fn(|row| {
        let parts: Vec<&str> = dice.iter().map(|die| die[row].as_str()).collect();
        parts.join(" ").trim_end().to_owned()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_face_has_as_many_pips_as_it_counts() {
        for face in 1..=12 {
            assert_eq!(super::twelve_sided(face).concat().matches('o').count(), usize::from(face));
        }
    }
}
