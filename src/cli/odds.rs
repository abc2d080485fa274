//! `dicehall odds`: what the solver knows about a game.

use std::io::{self, Write};

use clap::{Args, ValueEnum};

use super::Failure;
use crate::game::GameId;
use crate::protocol::help;
use crate::protocol::odds::{Decision, Plan, Report};

/// The width of a bar that stands for certainty.
const BAR: usize = 20;

#[derive(Args)]
pub struct Flags {
    /// twentyone, guess, double or between
    #[arg(value_parser = game)]
    game: GameId,
    #[arg(long, env = "DICEHALL_FORMAT", default_value = "table")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Csv,
    Json,
}

pub fn game(word: &str) -> Result<GameId, String> {
    GameId::parse(word).ok_or_else(|| format!("choose {}", help::game_list()))
}

pub fn run(Flags { game, format }: Flags) -> Result<(), Failure> {
    let (report, out) = (Report::of(game), &mut io::stdout().lock());
    match (format, &report) {
        (Format::Json, _) => writeln!(out, "{}", serde_json::to_string_pretty(&report)?)?,
        (Format::Table, Report::Decisions { best_chance, decisions, .. }) => {
            writeln!(out, "Best play wins {:.2}% of {game} rounds.\n", 100.0 * best_chance)?;
            decision_table(decisions, out)?;
        }
        (Format::Table, Report::Bets { plans, .. }) => plan_table(plans, out)?,
        (Format::Csv, Report::Decisions { decisions, .. }) => {
            writeln!(out, "{},yes,no,best", decisions[0].heading(","))?;
            for it in decisions {
                writeln!(out, "{},{:.6},{:.6},{}", it.situation(","), it.yes, it.no, it.best)?;
            }
        }
        (Format::Csv, Report::Bets { plans, .. }) => {
            writeln!(out, "plan,result,chips,chance,expected_chips")?;
            for Plan { plan, expected_chips, endings } in plans {
                for it in endings {
                    writeln!(
                        out,
                        "{plan},{},{},{:.6},{expected_chips:.6}",
                        it.result, it.chips, it.chance
                    )?;
                }
            }
        }
    }
    Ok(())
}

fn decision_table(decisions: &[Decision], out: &mut impl Write) -> io::Result<()> {
    let (question, width) = (decisions[0].heading(" "), BAR + 7);
    writeln!(
        out,
        "{question:>8}  {:width$}  {:width$}  best",
        "chance to win with yes", "with no"
    )?;
    for it in decisions {
        let best = if it.toss_up { "either" } else { it.best };
        writeln!(out, "{:>8}  {}  {}  {best}", it.situation(" "), bar(it.yes), bar(it.no))?;
    }
    Ok(())
}

fn plan_table(plans: &[Plan], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "For a bet of 1 chip. No face is better than another.")?;
    for Plan { plan, expected_chips, endings } in plans {
        writeln!(out, "\nWith {plan}: {expected_chips:+.2} chips on average")?;
        for it in endings {
            writeln!(out, "  {:<4} {:>+3}  {}", it.result, it.chips, bar(it.chance).trim_end())?;
        }
    }
    Ok(())
}

fn bar(chance: f64) -> String {
    format!("{:5.1}% {:BAR$}", 100.0 * chance, "#".repeat((chance * BAR as f64).round() as usize))
}
