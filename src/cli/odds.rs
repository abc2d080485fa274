//! `dicehall odds`: what the solver knows about a game.

use std::io::{self, Write};

use clap::{Args, ValueEnum};

use super::Failure;
use super::output::Output;
use crate::engine::GameId;
use crate::protocol::odds::{Decision, Plan, Report};
use crate::text::{BAR_WIDTH, bar};

#[derive(Args)]
pub struct Flags {
    #[arg(value_parser = game, help = GameId::choices())]
    game: GameId,
    #[arg(long, env = "DICEHALL_FORMAT", default_value = "table")]
    format: Format,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}

pub fn game(word: &str) -> Result<GameId, String> {
    GameId::parse(word).ok_or_else(|| format!("choose {}", GameId::choices()))
}

pub fn run(Flags { game, format, output }: Flags) -> Result<(), Failure> {
    output.print(|mut out| write(game, format, &mut out))
}

fn write(game: GameId, format: Format, out: &mut impl Write) -> Result<(), Failure> {
    let report = Report::of(game)?;
    match (format, &report) {
        (Format::Json, _) => writeln!(out, "{}", serde_json::to_string_pretty(&report)?)?,
        (Format::Table, Report::Decisions { best_chance, decisions, .. }) => {
            writeln!(out, "Best play wins {:.2}% of {game} rounds.\n", 100.0 * best_chance)?;
            decisions.chunk_by(is_same_question).try_for_each(|it| decision_table(it, out))?;
        }
        (Format::Table | Format::Csv, Report::Duel(_)) => {
            let report = game.duel().and_then(|duel| duel.odds);
            let write = report.map(|it| if let Format::Csv = format { it.csv } else { it.table });
            out.write_all(write.map(|write| write()).unwrap_or_default().as_bytes())?;
        }
        (Format::Table, Report::Bets { plans, .. }) => plan_table(plans, out)?,
        (Format::Csv, Report::Decisions { decisions, .. }) => {
            decisions.chunk_by(is_same_question).try_for_each(|it| decision_csv(it, out))?;
        }
        (Format::Csv, Report::Bets { plans, .. }) => {
            writeln!(out, "plan,result,chips,chance,expected_chips")?;
            for Plan { plan, expected_chips, endings, .. } in plans {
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

fn is_same_question(a: &Decision, b: &Decision) -> bool {
    a.heading(",") == b.heading(",") && a.chances.len() == b.chances.len()
}

fn decision_csv(decisions: &[Decision], out: &mut impl Write) -> io::Result<()> {
    let answers: String =
        decisions[0].chances.iter().map(|(answer, _)| format!("{},", answer)).collect();
    writeln!(out, "{},{answers}best", decisions[0].heading(","))?;
    for it in decisions {
        let chances: String =
            it.chances.iter().map(|(_, chance)| format!("{:.6},", chance)).collect();
        writeln!(out, "{},{chances}{}", it.situation(","), it.best)?;
    }
    Ok(())
}

fn decision_table(decisions: &[Decision], out: &mut impl Write) -> io::Result<()> {
    let answers = &decisions[0].chances;
    let (width, lead) = if answers.len() == 2 { (BAR_WIDTH, "chance to win ") } else { (0, "") };
    write!(out, "{:>8}", decisions[0].heading(" "))?;
    for (at, (answer, _)) in answers.iter().enumerate() {
        write!(
            out,
            "  {:1$}",
            format!("{}with {answer}", if at == 0 { lead } else { "" }),
            width + 7
        )?;
    }
    writeln!(out, "  best")?;
    for it in decisions {
        let bars: String =
            it.chances.iter().map(|(_, chance)| bar(*chance, width) + "  ").collect();
        writeln!(
            out,
            "{:>8}  {bars}{}",
            it.situation(" "),
            if it.toss_up { "either" } else { &it.best }
        )?;
    }
    Ok(())
}

fn plan_table(plans: &[Plan], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "For a bet of 1 chip. No face is better than another.")?;
    for Plan { plan, expected_chips, win_chance, endings } in plans {
        writeln!(
            out,
            "\nWith {plan}: {expected_chips:+.2} chips on average, and {:.1}% of rounds won",
            100.0 * win_chance
        )?;
        for it in endings {
            writeln!(
                out,
                "  {:<4} {:>+3}  {}",
                it.result,
                it.chips,
                bar(it.chance, BAR_WIDTH).trim_end()
            )?;
        }
    }
    Ok(())
}
