//! The text voice: prose for people, in lines that end with CR LF.

pub(super) mod advice;
mod boards;
mod duels;
mod prospects;
mod replays;
mod reports;
mod tables;

use super::codec::Foreign;
use super::command::{COMMANDS, PEOPLES_COMMANDS, Spec, Topic};
use super::help;
use super::message::{ByeReason, Message, Series};
use super::profile::Voice;
use super::refusal::Code;
use super::setting::Setting;
use crate::engine::{GameId, Verdict};
use crate::limits::TEXT_COLUMNS;
use crate::player::{Kind, LoginOutcome, Name};
use crate::text::{DASHES, NUMERALS, Page, Style, counted, plain, side_by_side, six_sided};

const NEXT: &str = "Type a game's number to play, top for the leaderboard, or help for more.";
/// A newcomer needs only these.
const FIRST_COMMANDS: [&str; 10] =
    ["games", "play", "rules", "leave", "top", "stats", "who", "challenge", "secret", "quit"];

pub fn say(message: &Message, page: &mut Page<'_>) {
    match message {
        Message::Greeting => greeting(page),
        // The mark keeps any line of it from passing for a keyword, however it is split.
        Message::Motd(text) => {
            for line in text.trim().lines().map(plain) {
                for part in textwrap::wrap(&line, TEXT_COLUMNS - 2) {
                    page.say(format!("* {part}").trim_end());
                }
            }
        }
        Message::Notice(words) => page.styled(Style::Notice, format!("From the admin: {words}")),
        Message::AskName => page.styled(Style::Question, "What is your name? (or type guest)"),
        Message::AskSecret(name) => {
            page.styled(Style::Question, format!("What is the secret for {name}? (or type leave)"));
        }
        Message::Lobby => page.say(NEXT),
        Message::Guest => {
            page.say("Welcome, guest. Your rounds are practice until you type: name YOURNAME");
        }
        Message::Named(name, outcome) => welcome(name, *outcome, page),
        Message::Homecoming(news) => prospects::homecoming(news, page),
        Message::SecretChanged => page.say(
            "Your name is locked with that secret, and its other logins have ended. Keep it safe.",
        ),

        Message::Games => menu(page),
        Message::Rules(game) => explain(Topic::Game(*game), page),
        Message::Help(Some(Topic::Command(Spec { name: "help", .. })) | None) => {
            first_commands(page)
        }
        Message::Help(Some(topic)) => explain(*topic, page),
        Message::AllCommands => commands(page),
        Message::Who { names, connections } => who(names, *connections, page),
        Message::Set(setting, on) => page.say(match (setting, on) {
            (Setting::Strict, true) => "Strict is on: each game takes only its classic answers.",
            (Setting::Strict, false) => "Strict is off.",
            (Setting::Coach, true) => {
                "The coach is on, and speaks up when there was a better choice."
            }
            (Setting::Coach, false) => "The coach is off.",
            (Setting::Color, true) => "Color is on.",
            (Setting::Color, false) => "Color is off.",
        }),
        Message::Pong => page.say("Pong."),
        Message::Loaded(0) => page.say("The dice are fair."),
        Message::Loaded(count) => {
            let draws = counted(*count, "draw");
            page.say(format!("Loaded {draws}. A round that starts with loaded dice is practice."));
        }
        Message::Left => page.say("You are in the lobby."),

        Message::Intro(game) if game.is_duel() => duels::intro(*game, page),
        Message::Intro(game) => (game.info().intro)(page),
        Message::Invite => page.styled(Style::Question, "Would you like to play? (yes/no)"),
        Message::Declined => page.say("Okay you don't want to play. Game Over."),
        Message::Invalid => page.styled(Style::Notice, "Invalid input. Game Over."),
        Message::BetTooMuch => page.styled(Style::Notice, "Sorry, bet is too much. Game Over."),
        Message::Event(event) => (event.kind.tell)(*event, page),
        Message::Ask(question) => (question.kind.prompt)(question.values(), page),
        Message::Hint(Ok(odds)) => {
            let [comparison, verdict] = advice::hint(odds);
            page.say(comparison);
            page.styled(Style::Notice, verdict);
        }
        Message::Hint(Err(words)) => page.say(words),
        Message::Coach(odds, _) => {
            for sentence in advice::coach(odds) {
                page.styled(Style::Notice, sentence);
            }
        }
        Message::Result(round, outcome, _) => {
            page.styled(style_of(outcome.verdict), round.result(*outcome))
        }
        Message::PlayAgain => page.styled(Style::Question, "Do you wish to play again [y / n] :"),
        Message::Series(series) => results(*series, page),
        Message::AfterRound(after) => prospects::after_round(after, page),

        Message::Top(board, place) | Message::Rank(board, place) => {
            boards::with_place(board, place, page)
        }
        Message::Unranked(query, place) => boards::absence(*query, place, page),
        Message::Stats(name, careers, bot) => {
            boards::stats(name, careers.as_slice(), page);
            if let Some(bot) = bot {
                boards::last_error(bot, page);
            }
        }
        Message::NoLineEnd => page.styled(Style::Notice, help::NO_LINE_END),
        Message::Watching
        | Message::BotReady(_)
        | Message::NowLocked(_)
        | Message::SplitRequests => {}
        Message::Watched(board, own) => {
            page.redraw();
            boards::draw(board, None, own.as_ref(), page);
            page.styled(Style::Faint, "Watching live. Press Enter to stop.");
            page.say("");
        }

        Message::Hosted(table, url) => tables::hosted(table, url.as_deref(), page),
        Message::Tables(list) => tables::list(list, page),
        Message::TableWaits(table) => tables::mention(table, page),
        Message::Joined(table) => tables::joined(table, page),
        Message::Seated { was_away: true } => {
            page.say("You are back, and dealt in at the next round.")
        }
        Message::Seated { was_away: false } => {
            page.say("You have a seat. Wait for a question, or type: leave")
        }
        Message::Started => page.say("The table has started."),
        Message::Removed(name) => page.say(format!("{name} has been removed from your table.")),
        Message::Stopped => page.say("No more rounds will be dealt."),
        Message::Timeout => {
            page.styled(
                Style::Notice,
                "Time is up, which counts as no. Press Enter to be dealt in again.",
            );
        }
        Message::News(news, own) => tables::tell(news, own.as_ref(), page),

        Message::Match(note, opponent) => duels::tell(note, opponent, page),
        Message::Version(label) => {
            page.say(format!("Your next matches count as {}.", label.in_words()))
        }
        Message::Report(report, now, whose) => reports::show(report, *now, whose, page),
        Message::Matches(name, matches, now) => replays::list(name, matches, *now, page),
        Message::Replay(replay) => replays::show(&replay.0, page),
        Message::PageState(_) | Message::Pass(_) | Message::Done | Message::ExamHasBegun(_) => {}
        Message::AskAgain(view, opponent) => view.ask_again(opponent.as_str(), page),
        Message::PressEnter => page.styled(Style::Question, "Press Enter to go on."),
        Message::Challenged(name, game, is_free) => duels::challenged(name, *game, *is_free, page),
        Message::ChallengeDeclined => page.say("You have declined."),
        Message::RunningScore(name, game, score) => {
            page.say(help::running_score(name, *game, *score))
        }
        Message::Seal(sealed) => duels::seal(*sealed, page),
        Message::ColorOffer => page.say("If your terminal shows colour, type: color on"),
        Message::Tv(scene) => replays::tv(scene, page),
        Message::ChallengeEnded(name, why) => {
            page.styled(Style::Faint, help::ending_for_challenged(name, *why))
        }
        Message::TheirTurn(name) => duels::their_turn(name, page),
        Message::AfterMatch(game, again, stronger) => {
            duels::after_match(*game, *again, *stronger, page)
        }

        // These two keep their keywords and stay uncoloured, for a bot that has not said `bot` yet.
        Message::Refused(refusal) if refusal.code == Code::BadLine => {
            page.say(format!("ERR {} {}", refusal.code.word(), refusal.words));
        }
        Message::Bye(reason) => page.say(format!("BYE {} {}", reason.word(), reason.words())),
        Message::Refused(refusal) => page.styled(Style::Notice, &refusal.words),
    }
}

/// No line of it is blank or starts with a word in capitals, so a bot can read past it carelessly.
fn greeting(page: &mut Page<'_>) {
    let count = NUMERALS.get(GameId::ALL.len()).unwrap_or(&"many");
    let motto =
        format!("{}{} dice games, one leaderboard.", count[..1].to_uppercase(), &count[1..]);
    let title = ["", "D I C E H A L L", &motto, "", ""];
    let dice = side_by_side(&[5, 2].map(six_sided));
    for (dice, words) in dice.iter().zip(title) {
        page.say(format!("{dice}    {words}").trim_end());
    }
    menu(page);
    page.say("Type help for the commands, or quit to hang up.");
}

fn menu(page: &mut Page<'_>) {
    page.styled(Style::Strong, "Pick a game by its number or name:");
    for (number, game) in (1..).zip(GameId::ALL) {
        page.say(format!("  {number}  {game:<10} {}", game.info().description));
    }
}

fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Win => Style::Good,
        Verdict::Lose => Style::Bad,
        Verdict::Even => Style::Notice,
    }
}

fn results(Series { won, lost }: Series, page: &mut Page<'_>) {
    page.styled(Style::Strong, "Computer Dice Results");
    page.say(DASHES);
    page.say(format!("You played {}", counted(won + lost, "round")));
    page.say(format!("Rounds won : {won}"));
    page.say(format!("Rounds lost : {lost}"));
    page.say(DASHES);
}

fn welcome(name: &Name, outcome: LoginOutcome, page: &mut Page<'_>) {
    page.say(match outcome {
        LoginOutcome::New => {
            format!(
                "Welcome, {name}! This name is open, so anybody can play under it. To keep it for \
                 yourself, type this before you leave: secret PASSWORD"
            )
        }
        LoginOutcome::Locked => {
            format!(
                "Welcome, {name}! This name is new. It is now locked, and the word after it is its secret."
            )
        }
        LoginOutcome::Returning => format!("Welcome back, {name}!"),
    });
}

fn explain(topic: Topic, page: &mut Page<'_>) {
    for line in topic.lines() {
        page.say(line);
    }
}

fn first_commands(page: &mut Page<'_>) {
    for spec in FIRST_COMMANDS.into_iter().filter_map(|name| Spec::find(name, Voice::Text)) {
        page.say(format!("  {:<24}{}", spec.usage, spec.summary));
    }
    page.say("For more on one, type as in: help top. For every command, type: help all");
}

/// In two columns, so that they fit one screen.
fn commands(page: &mut Page<'_>) {
    let (play, rest) = COMMANDS.split_at(1);
    let all: Vec<_> = play.iter().chain(PEOPLES_COMMANDS).chain(rest).collect();
    let (left, right) = all.split_at(all.len().div_ceil(2));
    let entry = |spec: &&Spec| format!("{:<10}{}", spec.name, spec.summary);
    for (at, spec) in left.iter().enumerate() {
        let right = right.get(at).map(entry).unwrap_or_default();
        page.say(format!("  {:<38}{right}", entry(spec)).trim_end());
    }
    page.say("For more on one of them, type help and its name, as in: help top");
}

/// A name and its bot are often in the same list.
fn label(name: &Name, kind: Kind) -> String {
    match kind {
        Kind::Human => name.to_string(),
        Kind::Bot => format!("{name} (bot)"),
    }
}

fn who(names: &[(Name, Kind)], connections: usize, page: &mut Page<'_>) {
    let names: Vec<String> = names.iter().map(|(name, kind)| label(name, *kind)).collect();
    let names = if names.is_empty() { "nobody with a name".to_owned() } else { names.join(", ") };
    page.say(format!("Here now, on {}: {names}.", counted(connections, "connection")));
}

/// What a browser on the game port is told. It can show it only `in_http`, and that is possible only
/// if nothing has been sent before.
pub fn web_pointer(page: Option<&str>, in_http: bool) -> String {
    let http = ByeReason::Foreign(Foreign::Http);
    let (reason, words) = (http.word(), http.words());
    let (status, bye) = match page {
        Some(url) => (
            format!("303 See Other\r\nLocation: {url}/"),
            format!("BYE {reason} Browsers go to {url}/\r\n"),
        ),
        None => ("400 Bad Request".to_owned(), format!("BYE {reason} {words}\r\n")),
    };
    if !in_http {
        return bye;
    }
    let head = format!("HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nConnection: close");
    format!("{head}\r\nContent-Length: {}\r\n\r\n{bye}", bye.len())
}
