//! Every command: its words, its help and its parser.

use super::When::{Always, AtTable, InLobby};
use super::{Command, Spec, arguments};
use crate::engine::Mode;
use crate::protocol::refusal::Code;
use crate::protocol::setting::Setting;

/// Words that people type unprompted, each with its command. The bot voice does not know them.
pub const ALIASES: [(&str, &str); 7] = [
    ("menu", "games"),
    ("leaderboard", "top"),
    ("score", "stats"),
    ("colour", "color"),
    ("?", "help"),
    ("exit", "quit"),
    ("q", "quit"),
];

/// What the play page sends beside [`COMMANDS`], or in place of one with the same name.
pub static PAGE_COMMANDS: &[Spec] = &[
    Spec {
        name: "secret",
        usage: "secret NEW [PRESENT]",
        summary: "",
        detail: "",
        when: InLobby,
        arguments: |words| {
            let new = arguments::secret(words.next().unwrap_or(""))?;
            Ok(Command::Secret(new, words.next().map(arguments::secret).transpose()?))
        },
    },
    Spec {
        name: "decline",
        usage: "decline ID",
        summary: "",
        detail: "",
        when: Always,
        arguments: |words| {
            Ok(Command::Decline(words.next().and_then(|id| id.parse().ok()).unwrap_or(0)))
        },
    },
    Spec {
        name: "pass",
        usage: "pass",
        summary: "",
        detail: "",
        when: Always,
        arguments: |_| Ok(Command::Pass),
    },
    // Logging out must not cost a round that began while the tap was on its way.
    Spec {
        name: "quit",
        usage: "quit",
        summary: "",
        detail: "",
        when: InLobby,
        arguments: |_| Ok(Command::Quit),
    },
];

/// A bot does not know these, so that its voice stays as it is.
pub static PEOPLES_COMMANDS: &[Spec] = &[
    Spec {
        name: "challenge",
        usage: "challenge NAME [GAME]",
        summary: "play a friend",
        detail: "They answer yes or no. The game is {duels}, or else the one that you played last.",
        when: InLobby,
        arguments: arguments::challenge,
    },
    Spec {
        name: "tv",
        usage: "tv [NAME]",
        summary: "watch recent duels",
        detail: "It plays finished matches back, with all dice shown, until you press Enter.",
        when: InLobby,
        arguments: |words| arguments::player(words).map(Command::Tv),
    },
    Spec {
        name: "seal",
        usage: "seal",
        summary: "check a duel's dice",
        detail: "The seal fixes every die of a match before its first move. The seed opens it after the last.",
        when: Always,
        arguments: |_| Ok(Command::Seal),
    },
];

/// In the order that `help` lists them.
pub static COMMANDS: &[Spec] = &[
    Spec {
        name: "play",
        usage: "play GAME",
        summary: "start a round",
        detail: "The betting games also take the first answers: play guess 10 3 bets 10 on the 3. \
                 A duel takes an opponent: play pig @rookie, or play pig and a friend's name. \
                 In liar, @sleuth learns your habits.",
        when: AtTable,
        arguments: |words| arguments::play(words, Mode::Ranked),
    },
    Spec {
        name: "practice",
        usage: "practice GAME",
        summary: "play, unrecorded",
        detail: "It takes the same words as play, and the round counts on no board.",
        when: InLobby,
        arguments: |words| arguments::play(words, Mode::Practice),
    },
    Spec {
        name: "again",
        usage: "again",
        summary: "the last game again",
        detail: "It is practice if the last one was, and every question is asked afresh.",
        when: AtTable,
        arguments: |_| Ok(Command::Again),
    },
    Spec {
        name: "leave",
        usage: "leave",
        summary: "back to the lobby",
        detail: "Leaving answers no: once a die is rolled, the round is settled and counts. \
                 Leaving a match loses it.",
        when: Always,
        arguments: |_| Ok(Command::Leave),
    },
    Spec {
        name: "games",
        usage: "games",
        summary: "list the games",
        detail: "Type rules and a game's name to learn one.",
        when: Always,
        arguments: |_| Ok(Command::Games),
    },
    Spec {
        name: "rules",
        usage: "rules GAME",
        summary: "explain a game",
        detail: "During a round, rules alone explains the game that you are in.",
        when: Always,
        arguments: |words| words.next().map(arguments::game).transpose().map(Command::Rules),
    },
    Spec {
        name: "hint",
        usage: "hint",
        summary: "the odds, in practice",
        detail: "At a question of a practice round, it gives the chance to win with each answer.",
        when: Always,
        arguments: |_| Ok(Command::Hint),
    },
    Spec {
        name: "coach",
        usage: "coach on|off",
        summary: "point out mistakes",
        detail: "After a decision that lowered your chance to win, it says so. Ranked rounds too.",
        when: Always,
        arguments: |words| arguments::switch(words, Setting::Coach),
    },
    Spec {
        name: "top",
        usage: "top [BOARD]",
        summary: "the leaderboard",
        detail: arguments::BOARD_WORDS,
        when: Always,
        arguments: |words| arguments::board_or_table(words, Command::Top),
    },
    Spec {
        name: "rank",
        usage: "rank [BOARD]",
        summary: "the rows around you",
        detail: arguments::BOARD_WORDS,
        when: Always,
        arguments: |words| arguments::board(words).map(Command::Rank),
    },
    Spec {
        name: "watch",
        usage: "watch [BOARD]",
        summary: "a live board",
        detail: arguments::BOARD_WORDS,
        when: InLobby,
        arguments: |words| arguments::board_or_table(words, Command::Watch),
    },
    Spec {
        name: "stats",
        usage: "stats [NAME]",
        summary: "a player's record",
        detail: "Without a name it shows your own.",
        when: Always,
        arguments: |words| arguments::player(words).map(Command::Stats),
    },
    Spec {
        name: "matches",
        usage: "matches [NAME]",
        summary: "a player's duels",
        detail: "The newest 100 ranked and 100 practice matches of each duel are kept.",
        when: Always,
        arguments: |words| arguments::player(words).map(Command::Matches),
    },
    Spec {
        name: "replay",
        usage: "replay [ID]",
        summary: "go over a match",
        detail: "Without an id it shows your newest. Type matches for the ids.",
        when: Always,
        arguments: |words| arguments::match_id(words).map(Command::Replay),
    },
    Spec {
        name: "report",
        usage: "report GAME [LABEL [EARLIER]]",
        summary: "why you lose duels",
        detail: "It judges your play in {duels}, and compares your last version with the one before.",
        when: Always,
        arguments: arguments::report,
    },
    Spec {
        name: "version",
        usage: "version LABEL",
        summary: "label your matches",
        detail: "Your later matches count under that label, so that report can tell whether a change \
                 has helped.",
        when: AtTable,
        arguments: |words| arguments::label(words.next().unwrap_or("")).map(Command::Version),
    },
    Spec {
        name: "who",
        usage: "who",
        summary: "who is here",
        detail: "Guests are counted, but have no name to list.",
        when: Always,
        arguments: |_| Ok(Command::Who),
    },
    Spec {
        name: "tables",
        usage: "tables",
        summary: "list the tables",
        detail: "At a table everybody plays the same dice. For its standings, type top and its code.",
        when: InLobby,
        arguments: |_| Ok(Command::Tables),
    },
    Spec {
        name: "join",
        usage: "join CODE",
        summary: "sit at a table",
        detail: "It also gives you your seat back, with your wins, after you have left.",
        when: InLobby,
        arguments: |words| Ok(Command::Join(arguments::table_code(words))),
    },
    Spec {
        name: "host",
        usage: "host GAME ROUNDS [SECONDS]",
        summary: "open a table",
        detail: "SECONDS is the time for each answer: 20, or 1 to 600. To play too, join the table. \
                 A table of {duels} is a tournament.",
        when: InLobby,
        arguments: |words| arguments::terms(words).map(Command::Host),
    },
    Spec {
        name: "start",
        usage: "start",
        summary: "start your table",
        detail: "Latecomers play the rounds that remain. It also sends on a table that waits for people.",
        when: AtTable,
        arguments: |_| Ok(Command::Start),
    },
    Spec {
        name: "stop",
        usage: "stop",
        summary: "end your table",
        detail: "A round in play is finished first.",
        when: AtTable,
        arguments: |_| Ok(Command::Stop),
    },
    Spec {
        name: "remove",
        usage: "remove NAME",
        summary: "unseat a player",
        detail: "It takes that name's seats at your table away for good. Its results stay.",
        when: AtTable,
        arguments: |words| {
            let missing = || Code::BadArgument.because("Say whose seat, as in: remove Ada");
            arguments::player(words)?.map(Command::Remove).ok_or_else(missing)
        },
    },
    Spec {
        name: "name",
        usage: "name NAME [SECRET]",
        summary: "take a name",
        detail: "A secret given with a new name locks it. Without one, anybody may use the name.",
        when: InLobby,
        arguments: |words| Ok(Command::Name(arguments::credentials(words))),
    },
    Spec {
        name: "secret",
        usage: "secret NEW",
        summary: "lock your name",
        detail: "It changes your secret, or locks a name that you created on this connection. \
                 The name's other logins end.",
        when: InLobby,
        arguments: |words| {
            Ok(Command::Secret(arguments::secret(words.next().unwrap_or(""))?, None))
        },
    },
    Spec {
        name: "bot",
        usage: "bot [NAME [SECRET]]",
        summary: "talk as a program",
        detail: "Replies become keywords and fields, until you reconnect. A bot has its own record.",
        when: InLobby,
        arguments: |words| {
            Ok(Command::Bot(words.clone().next().map(|_| arguments::credentials(words))))
        },
    },
    Spec {
        name: "load",
        usage: "load N...",
        summary: "choose the next dice",
        detail: "Rounds with loaded dice are practice. With no numbers it clears them.",
        when: InLobby,
        arguments: arguments::load,
    },
    Spec {
        name: "color",
        usage: "color on|off",
        summary: "use colour",
        detail: "It also makes watch redraw in place.",
        when: Always,
        arguments: |words| arguments::switch(words, Setting::Color),
    },
    Spec {
        name: "strict",
        usage: "strict on|off",
        summary: "classic yes and no",
        detail: "Each game takes only its classic answers. In twentyone, all but yes is then no.",
        when: Always,
        arguments: |words| arguments::switch(words, Setting::Strict),
    },
    Spec {
        name: "ping",
        usage: "ping",
        summary: "check the line",
        detail: "It does nothing but answer.",
        when: Always,
        arguments: |_| Ok(Command::Ping),
    },
    Spec {
        name: "help",
        usage: "help [COMMAND]",
        summary: "explain a command",
        detail: "Alone, it lists them all.",
        when: Always,
        arguments: arguments::help,
    },
    Spec {
        name: "quit",
        usage: "quit",
        summary: "hang up",
        detail: "A round in play is settled first, as if you had answered no.",
        when: Always,
        arguments: |_| Ok(Command::Quit),
    },
];
