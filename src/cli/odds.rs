//! `dicehall odds`: what the solver knows about a game.

use std::io::{self, Write};

use clap::{Args, ValueEnum};

use super::Failure;
use crate::engine::solver::pig;
use crate::engine::{Answer, GameId, PIG_GOAL};

use crate::protocol::odds::{Decision, Plan, Report};

/// The width of a bar that stands for certainty, where there are two to a line.
const BAR: usize = 20;

#[derive(Args)]
pub struct Flags {
    #[arg(value_parser = game, help = GameId::choices())]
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
    GameId::parse(word).ok_or_else(|| format!("choose {}", GameId::choices()))
}

pub fn run(Flags { game, format }: Flags) -> Result<(), Failure> {
    let (report, out) = (Report::of(game), &mut io::stdout().lock());
    match (format, &report) {
        (Format::Json, _) => writeln!(out, "{}", serde_json::to_string_pretty(&report)?)?,
        (Format::Table, Report::Decisions { best_chance, decisions, .. }) => {
            writeln!(out, "Best play wins {:.2}% of {game} rounds.\n", 100.0 * best_chance)?;
            decisions.chunk_by(is_same_question).try_for_each(|it| decision_table(it, out))?;
        }
        (Format::Table, Report::Holds { chances, hold_at, .. }) => {
            writeln!(
                out,
                "With best play on both sides, the one who starts wins {:.4}%.\n",
                100.0 * chances[0][0]
            )?;
            hold_table(hold_at, out)?;
        }
        (Format::Csv, Report::Holds { .. }) => pig_csv(&mut io::BufWriter::new(out))?,
        (Format::Table, Report::Bids { bids, .. }) => {
            writeln!(out, "The chance that their dice have what a bid needs beyond your own.\n")?;
            writeln!(out, "their dice  needed  {:1$}  for sixes", "for faces 1 to 5", BAR + 7)?;
            for it in bids {
                writeln!(
                    out,
                    "{:>10}  {:>6}  {}  {}",
                    it.unseen,
                    it.needed,
                    bar(it.chance, BAR),
                    bar(it.chance_for_sixes, BAR).trim_end()
                )?;
            }
        }
        (Format::Csv, Report::Bids { bids, .. }) => {
            writeln!(out, "unseen,needed,chance,chance_for_sixes")?;
            for it in bids {
                writeln!(
                    out,
                    "{},{},{:.6},{:.6}",
                    it.unseen, it.needed, it.chance, it.chance_for_sixes
                )?;
            }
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
    let answers: String = decisions[0].chances.iter().map(|it| format!("{},", it.0)).collect();
    writeln!(out, "{},{answers}best", decisions[0].heading(","))?;
    for it in decisions {
        let chances: String = it.chances.iter().map(|it| format!("{:.6},", it.1)).collect();
        writeln!(out, "{},{chances}{}", it.situation(","), it.best)?;
    }
    Ok(())
}

fn decision_table(decisions: &[Decision], out: &mut impl Write) -> io::Result<()> {
    let answers = &decisions[0].chances;
    let (width, lead) = if answers.len() == 2 { (BAR, "chance to win ") } else { (0, "") };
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
        let bars: String = it.chances.iter().map(|it| bar(it.1, width) + "  ").collect();
        writeln!(
            out,
            "{:>8}  {bars}{}",
            it.situation(" "),
            if it.toss_up { "either" } else { &it.best }
        )?;
    }
    Ok(())
}

fn hold_table(hold_at: &[Vec<Option<usize>>], out: &mut impl Write) -> io::Result<()> {
    const STEP: usize = 10;
    writeln!(out, "The least total at which to hold. A dash means: roll until you win.\n")?;
    let heading: String = (0..hold_at.len()).step_by(STEP).map(|it| format!("{it:>5}")).collect();
    writeln!(out, "they have{heading}")?;
    for (mine, row) in hold_at.iter().enumerate().step_by(STEP) {
        let cell =
            |total: &Option<usize>| format!("{:>5}", total.map_or("-".into(), |it| it.to_string()));
        writeln!(out, "you {mine:>5}{}", row.iter().step_by(STEP).map(cell).collect::<String>())?;
    }
    writeln!(out, "\nFor every position, add --format csv.")
}

fn pig_csv(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "mine,theirs,total,yes,no,best")?;
    for (mine, theirs) in (0..PIG_GOAL).flat_map(|mine| (0..PIG_GOAL).map(move |it| (mine, it))) {
        for (total, it) in pig::choices(mine, theirs).into_iter().enumerate() {
            writeln!(
                out,
                "{mine},{theirs},{total},{:.6},{:.6},{}",
                it.roll,
                it.hold,
                Answer::from(it.should_roll())
            )?;
        }
    }
    out.flush()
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
                bar(it.chance, BAR).trim_end()
            )?;
        }
    }
    Ok(())
}

fn bar(chance: f64, width: usize) -> String {
    format!(
        "{:5.1}% {:width$}",
        100.0 * chance,
        "#".repeat((chance * width as f64).round() as usize)
    )
}
