//! What went wrong with a bot, in words for whoever must tell its author.

use super::program::{Program, Shape};
use super::supervisor::Runs;
use crate::engine::GameId;
use crate::play::arena::{Bot, Placing, Visits};
use crate::text::{counted, grouped, plain};

const ADDRESS_HINT: &str = "A bot must take HOST and PORT from its last two arguments.";
const FOLDER_HINT: &str =
    "A bot of several files needs a folder of its own, inside the folder that you give.";
const CLIENT_HINT: &str = "It has no code that talks to a server. If it is only a decide function, paste it into a starter.";
const CONFINED_HINT: &str = "It is confined: it can read only its own file or folder, write only in \
                             TMPDIR, and connect only to its port. If it is your own, give --trust.";
const CALL_HINT: &str =
    "It is confined, so it cannot make that system call. If it is your own, give --trust.";
const JAVA_HINT: &str =
    "Java before 22 runs only one file. If the bot has several, hand in a .jar.";

/// These words in a cause, in lower case, show what kind of failure it was.
const NO_KEYBOARD: &[&str] = &["eoferror", "no line found"];
const NO_SERVER: &[&str] = &["refused", "no server", "connect eacces"];
const NO_MODULE: &[&str] = &["no module named", "cannot find module", "cannot find package"];
const NO_FILE: &[&str] = &["no such file", "nosuchfile", "classnotfound"];
const NO_SYMBOL: &[&str] = &["cannot find symbol"];
const NO_ACCESS: &[&str] = &["permission denied", "eacces", "accessdenied", "not permitted"];
const NO_CALL: &[&str] = &["function not implemented", "enosys", "file too large"];

/// All that is known of one program at the arena's end.
pub struct Evidence<'a> {
    pub game: GameId,
    pub program: Option<&'a Program>,
    pub bot: &'a Bot,
    pub placing: &'a Placing,
    pub runs: &'a Runs,
    pub visits: &'a Visits,
}

#[derive(Default)]
struct Sentences(Vec<String>);

impl Sentences {
    fn say(&mut self, is_so: bool, words: impl Into<String>) {
        self.0.extend(is_so.then(|| words.into()));
    }
}

impl Evidence<'_> {
    /// This is empty if nothing went wrong.
    pub fn trouble(&self) -> String {
        if let Some(words) = &self.runs.cannot_start {
            return words.clone();
        }
        let (Self { bot, placing, .. }, mut out) = (self, Sentences::default());
        self.say_how_far_it_came(&mut out);
        self.say_how_it_failed(&mut out);
        self.say_what_to_mend(&mut out);
        out.say(bot.is_out && bot.has_played, "It failed again and again, and was taken out.");
        let left = format!("It left in the middle of a match {}.", counted(bot.forfeits, "time"));
        out.say(out.0.is_empty() && bot.forfeits > 0, left);
        if bot.has_played && (placing.is_behind || placing.estimate.is_none()) {
            let lack = if placing.estimate.is_some() { "band" } else { "score" };
            let played = grouped(placing.total.matches);
            out.say(true, format!("It played too few matches for a {lack}: {played}."));
            let (starts, pace) =
                (counted(self.runs.starts, "time"), placing.ms_per_move.unwrap_or(0.0));
            let why = format!("It took {pace:.1} ms a move, and was started {starts}.");
            out.say(!bot.is_out, format!("{why} Give more --seconds."));
        }
        let passed_over = self.program.map(|it| it.passed_over.join(", ")).unwrap_or_default();
        out.say(
            !passed_over.is_empty(),
            format!("Its folder also has {passed_over}, which was not run."),
        );
        out.0.join(" ")
    }

    fn say_how_far_it_came(&self, out: &mut Sentences) {
        let Self { bot, runs, visits, game, .. } = self;
        if let Some(limit) = runs.late_start {
            let limit = counted(limit.as_secs(), "second");
            out.say(true, format!("It asked for no match within {limit} of its start."));
            out.say(true, "If it needs longer, raise --start-seconds.");
        } else if runs.was_still_starting {
            out.say(true, "It had asked for no match when the arena ended.");
            out.say(true, "If it needs longer to start, raise --seconds.");
        } else if !visits.has_connected {
            out.say(true, "It never connected.");
        } else {
            out.say(bot.requests == 0, "It never asked for a match of the game.");
        }
        if let Some(other) = visits.other_game {
            let was_fatal = !bot.has_played && (other.is_duel() || visits.fatal_refusal.is_some());
            out.say(was_fatal, format!("It asked for {other}, and not for {game}."));
        }
    }

    fn say_how_it_failed(&self, out: &mut Sentences) {
        let (Self { bot, runs, visits, .. }, cause) = (self, self.cause());
        out.say(
            bot.crashes > 0 && bot.begun > 0,
            format!("It crashed {}.", counted(bot.crashes, "time")),
        );
        out.say(!cause.is_empty(), format!("{}.", cause.trim_end_matches('.')));
        let last_refusal =
            visits.refused.as_ref().map(|(words, _)| words).filter(|_| !bot.has_played);
        if let Some(refusal) = visits.fatal_refusal.as_ref().or(last_refusal) {
            out.say(!cause.contains(refusal.as_str()), format!("It was told: {}", plain(refusal)));
        }
        out.say(bot.timeouts > 0, format!("It ran out of time {}.", counted(bot.timeouts, "time")));
        out.say(
            runs.hangs > 0,
            format!("It hung outside a match {}.", counted(runs.hangs, "time")),
        );
        out.say(!bot.has_played && runs.has_printed_much, "It printed without end.");
        out.say(runs.has_left_processes, "It left processes running, which were ended.");
    }

    fn say_what_to_mend(&self, out: &mut Sentences) {
        let (Self { runs, program, .. }, cause) = (self, self.cause().to_lowercase());
        let shows = |signs: &[&str]| signs.iter().any(|sign| cause.contains(sign));
        let is_one_file = program.is_some_and(|it| !matches!(it.shape, Shape::Folder { .. }));
        let is_waiting = runs.late_start.is_some() || runs.was_still_starting;
        let is_unheard = !self.visits.has_connected && !is_waiting;
        let is_quiet = cause.is_empty() && !runs.has_printed_much && !runs.has_left_processes;
        // The refusal of a file ends on the file's name, and that of a port on nothing.
        let is_port_denied = cause.ends_with("] permission denied")
            || cause.ends_with("exception: permission denied");
        if shows(NO_KEYBOARD) {
            out.say(true, "It reads the keyboard, and the arena has none.");
        } else if is_unheard && (shows(NO_SERVER) || is_port_denied) {
            out.say(true, ADDRESS_HINT);
            out.say(is_port_denied && runs.is_confined, CONFINED_HINT);
        } else if shows(NO_ACCESS) {
            out.say(runs.is_confined, CONFINED_HINT);
        } else if shows(NO_CALL) {
            out.say(runs.is_confined, CALL_HINT);
        } else if shows(NO_SYMBOL) {
            out.say(true, JAVA_HINT);
        } else if shows(NO_MODULE) || shows(NO_FILE) {
            out.say(is_one_file, FOLDER_HINT);
            out.say(shows(NO_MODULE), "A package must be installed first.");
            out.say(is_one_file && runs.is_confined, CONFINED_HINT);
        } else if is_unheard && is_one_file && program.is_some_and(Program::lacks_a_client) {
            out.say(true, CLIENT_HINT);
            out.say(is_quiet, FOLDER_HINT);
        } else {
            out.say(is_unheard && is_quiet, ADDRESS_HINT);
        }
    }

    /// What a bot that played well printed as errors is no cause of anything.
    fn cause(&self) -> &str {
        let has_failed = self.bot.crashes > 0 || !self.bot.has_played;
        self.runs.cause.as_deref().filter(|_| has_failed).unwrap_or_default()
    }
}
