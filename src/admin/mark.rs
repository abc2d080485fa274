//! `--mark`, `--as` and `--scale`: one column of the gradebook, as the school wants it.

use std::str::FromStr;

use clap::Args;

use super::rows::{Cell, number};
use crate::text::{plain, quoted};

#[derive(Args)]
pub struct Marking {
    /// Give this one column of the gradebook, such as liar_bot_exam
    #[arg(long, value_name = "FIGURE", requires = "gradebook")]
    pub mark: Option<String>,
    /// The heading to put it under, such as one that the file of --into has
    #[arg(long = "as", value_name = "HEADING", requires = "mark", value_parser = heading)]
    pub heading: Option<String>,
    /// Turn the figure into a mark, by straight lines through these points, as in 34=8,67=20
    #[arg(long, value_name = "FIGURE=MARK,...", requires = "mark", allow_hyphen_values = true)]
    pub scale: Option<Scale>,
}

pub struct Mark<'a> {
    pub heading: String,
    /// The figure has this name and this place among the gradebook's columns.
    pub figure: String,
    pub column: usize,
    /// A count of wins means nothing without a round, and this column has the rounds.
    rounds: Option<usize>,
    scale: Option<&'a Scale>,
}

pub fn heading(typed: &str) -> Result<String, &'static str> {
    Some(plain(typed).trim().to_owned()).filter(|it| !it.is_empty()).ok_or("give one such as Grade")
}

impl Marking {
    /// `None` if no mark is asked for.
    pub fn among(&self, columns: &[String]) -> Result<Option<Mark<'_>>, String> {
        let Some(wanted) = &self.mark else { return Ok(None) };
        let Some(column) = columns.iter().rposition(|it| it.eq_ignore_ascii_case(wanted)) else {
            let (wanted, columns) = (quoted(wanted), plain(&columns.join(", ")));
            return Err(format!(
                "the gradebook has no column {wanted}; give --mark one of: {columns}"
            ));
        };
        let figure = columns[column].clone();
        let heading = self.heading.clone().unwrap_or_else(|| figure.clone());
        let rounds = figure.strip_suffix("_wins").map(|record| format!("{record}_rounds"));
        let rounds = columns.iter().rposition(|it| Some(it) == rounds.as_ref());
        Ok(Some(Mark { heading, figure, column, rounds, scale: self.scale.as_ref() }))
    }
}

impl Mark<'_> {
    /// Takes a whole row of the gradebook. A student without the figure gets no mark, and not the lowest.
    pub fn of(&self, row: &[Cell]) -> Result<Cell, String> {
        if self.rounds.is_some_and(|at| row[at].written() == "0") {
            return Ok(Cell::Empty);
        }
        match (&row[self.column], self.scale) {
            (cell @ Cell::Empty, _) | (cell, None) => Ok(cell.clone()),
            (Cell::Number(text) | Cell::Text(text), Some(scale)) => {
                let not_a_number =
                    || format!("{} is no number, so it takes no scale", plain(&self.figure));
                Ok(number(scale.mark(finite(text).ok_or_else(not_a_number)?)))
            }
        }
    }
}

/// It has at least two points, in the order of their figures.
#[derive(Clone, Debug)]
pub struct Scale(Vec<Point>);

#[derive(Clone, Copy, Debug)]
struct Point {
    figure: f64,
    mark: f64,
}

impl FromStr for Scale {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let point = |text: &str| {
            let (figure, mark) = text.split_once('=')?;
            Some(Point { figure: finite(figure)?, mark: finite(mark)? })
        };
        let points: Option<Vec<_>> = text.split(',').map(point).collect();
        let mut points = points
            .filter(|points| points.len() >= 2)
            .ok_or("give two or more points, with a dot in any decimal, as in 34=8,67=19.5")?;
        points.sort_by(|a, b| a.figure.total_cmp(&b.figure));
        if points.windows(2).any(|pair| pair[0].figure == pair[1].figure) {
            return Err("two points have the same figure; give each figure once");
        }
        Ok(Self(points))
    }
}

impl Scale {
    /// Gives two decimals at most. Beyond the ends, the mark stays at theirs.
    fn mark(&self, figure: f64) -> f64 {
        let next = self.0.partition_point(|it| it.figure < figure).clamp(1, self.0.len() - 1);
        let (low, high) = (self.0[next - 1], self.0[next]);
        let part = ((figure - low.figure) / (high.figure - low.figure)).clamp(0.0, 1.0);
        // Adding zero turns -0 into 0.
        (100.0 * (low.mark + part * (high.mark - low.mark))).round() / 100.0 + 0.0
    }
}

fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|it: &f64| it.is_finite())
}

#[test]
fn a_scale_is_straight_between_its_points_and_flat_beyond_them() {
    let marks = |scale: &str, figures: [f64; 5]| {
        figures.map(|figure| scale.parse::<Scale>().unwrap().mark(figure).to_string())
    };
    assert_eq!(marks("34=8,67=20", [0.0, 34.0, 50.5, 56.3, 99.0]), ["8", "8", "14", "16.11", "20"]);
    assert_eq!(
        marks("30=0, 1=10,10=5.5", [0.0, 3.0, 10.0, 20.0, 31.0]),
        ["10", "9", "5.5", "2.75", "0"]
    );
    for bad in ["", "34=8", "34=8,34=9", "34=8,5,67=20", "34=8,inf=9", "34=A,67=B"] {
        assert!(bad.parse::<Scale>().is_err(), "{bad}");
    }
}
