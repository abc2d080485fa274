//! The bounds on what clients can cause, each with its reason. A number that only one file needs,
//! such as a rule of a game or a setting of SQLite, is named in that file.

use std::ops::RangeInclusive;
use std::time::Duration;

/// The bounds that an admin may change.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Connections at once.
    pub max_connections: usize,
    /// Game connections at once from one address (for IPv6, one /64). 0 is no limit.
    pub max_per_address: usize,
    /// New names an hour from one address. 0 is no limit.
    pub max_new_names: u32,
    /// How long a client may go without a whole request, or leave one question open.
    pub idle_timeout: Duration,
}

impl Default for Limits {
    /// Roomy enough for a whole school behind one address.
    fn default() -> Self {
        Self {
            max_connections: 16_384,
            max_per_address: 2_048,
            max_new_names: 10_000,
            idle_timeout: Duration::from_secs(900),
        }
    }
}

// Requests and replies

/// A request without its line end. The longest useful one, a login, is about 600 bytes.
pub const REQUEST_BYTES: usize = 1024;
/// A telnet subnegotiation. Past it the bytes count as text, so a missing end cannot mute a client.
pub const SUBNEGOTIATION_BYTES: usize = 1024;
/// The room that a connection makes for a read, which is twice the size of its last one.
pub const READ_BYTES: RangeInclusive<usize> = 256..=16 * 1024;
/// Unanswered input that the server holds for one client.
pub const INPUT_BYTES: usize = 64 * 1024;
/// A connection answers requests for this long, and then the others get their turn.
pub const TURN: Duration = Duration::from_micros(100);
/// This many connections with a backlog of requests have a turn between two looks at the sockets.
pub const BACKLOGS_PER_TURN: usize = 2;
/// With this much output, a connection stores its results and writes before it handles another request.
pub const OUTPUT_BYTES: usize = 32 * 1024;
/// The kernel's buffers for one socket, each way. Left alone they grow to megabytes.
pub const SOCKET_BUFFER_BYTES: usize = 128 * 1024;
/// Characters of a client's own words that an error repeats.
pub const ECHO_CHARS: usize = 24;
/// The text voice's width: a full 80th column makes some terminals wrap.
pub const TEXT_COLUMNS: usize = 79;

// Players

/// Characters in a name, so that a board fits a terminal.
pub const NAME_CHARS: usize = 20;
/// Characters in a secret.
pub const SECRET_CHARS: std::ops::RangeInclusive<usize> = 6..=128;
/// People who share one locked name, and bots that do, each.
pub const CONNECTIONS_PER_LOCKED_NAME: usize = 16;
/// Names that one connection created and may still lock. Past it, the oldest is no longer its own.
pub const CREATED_NAMES: usize = 16;
/// Different wrong secrets for one name from one address, within [`WRONG_SECRET_WINDOW`].
pub const WRONG_SECRETS: u32 = 10;
/// Wrong secrets are counted over this long.
pub const WRONG_SECRET_WINDOW: Duration = Duration::from_secs(60);
/// The period of [`Limits::max_new_names`].
pub const NEW_NAME_WINDOW: Duration = Duration::from_secs(3600);
/// Keys that one throttle remembers. Past it, the oldest is forgotten.
pub const THROTTLE_KEYS: usize = 100_000;
/// Passed checks of a secret that are remembered, and failed ones, so that a reconnecting bot costs no hash.
pub const REMEMBERED_SECRETS: usize = 20_000;
/// How long a login waits for a name's last holder to finish leaving.
pub const HANDOVER_WAIT: Duration = Duration::from_millis(400);
/// Draws that `load` takes.
pub const LOADED_DRAWS: usize = 100;
/// Names that `who` lists.
pub const WHO_NAMES: usize = 100;

/// Ranked rounds of a game that one login must finish before a hang-up or a time-out is left out of
/// its skill. With fewer, hanging up at the hard questions would be a strategy.
pub const ROUNDS_TO_BE_EXCUSED: u8 = 10;
/// An address's web connections for each game connection that it may have. A browser opens up to six
/// for files and keeps them a while, and a pupil may have two live pages.
pub const WEB_CONNECTIONS_PER_PLAYER: usize = 8;
/// An address's web connections are at most one in this many of all connections.
pub const WEB_SHARE_OF_AN_ADDRESS: usize = 4;
/// A limit that keeps biting one address is logged again after this long.
pub const LIMIT_LOG_WINDOW: Duration = Duration::from_secs(3600);

// Boards

/// Rows on a board.
pub const BOARD_ROWS: usize = 100;
/// The leading rows of a board that are searched for a part of a name, or for those who qualify.
pub const SEARCHED_ROWS: usize = 1000;
/// Rounds before a record is ranked by an average. Fewer say too little.
pub const QUALIFYING_ROUNDS: u64 = 20;
/// Changed records that may wait to be re-ranked, which bounds the work of the next `top`.
pub const STALE_RECORDS: usize = 2048;
/// How long one snapshot of a board or a table serves all who follow it, whatever has changed.
pub const SNAPSHOT_GAP: Duration = Duration::from_millis(100);
/// The least time between two boards to one watcher.
pub const WATCH_GAP: Duration = Duration::from_millis(250);
/// In a large audience each watcher adds this to the gap between boards, so that watching leaves room for play.
pub const WATCH_SPACING: Duration = Duration::from_micros(330);
/// The gap between boards grows no further, so that every watcher is current within a second.
pub const WATCH_LONGEST_GAP: Duration = Duration::from_millis(750);
/// An unchanged board is sent again after this long, which also finds dead watchers.
pub const WATCH_HEARTBEAT: Duration = Duration::from_secs(25);

// Tables

/// Seats at one table, those that were left after a round included.
pub const TABLE_SEATS: usize = 1000;
/// Rounds at one table.
pub const TABLE_ROUNDS: u32 = 10_000;
/// With more rounds than this, a table tells its host's terminal the standings only ten times.
pub const LONG_TABLE_ROUNDS: u32 = 50;
/// Seconds on a table's clock.
pub const TABLE_CLOCK: std::ops::RangeInclusive<u32> = 1..=600;
/// Tables that are not over.
pub const UNFINISHED_TABLES: usize = 1000;
/// Tables that one address may open within [`NEW_TABLE_WINDOW`], since each is stored for good.
pub const NEW_TABLES: u32 = 2000;
/// An address's new tables are counted over this long.
pub const NEW_TABLE_WINDOW: Duration = Duration::from_secs(3600);
/// Tables that are still listed when they are over. The standings of all stay in the store.
pub const FINISHED_TABLES: usize = 20;
/// A table with no round for this long is over.
pub const TABLE_LIFE: Duration = Duration::from_secs(3600);
/// News that waits for one slow reader: a few rounds' worth. Past it, the oldest is dropped.
pub const WAITING_NEWS: usize = 64;
/// Names in a line of news. The rest are counted.
pub const NAMES_IN_A_LINE: usize = 3;
/// How long a table holds its next round for a bot that has missed the clock.
pub const LATE_BOT_WAIT: Duration = Duration::from_secs(10);
/// The least time between two saves of a table's standings. With the save itself, under a second.
pub const STANDINGS_GAP: Duration = Duration::from_millis(500);
/// The least time between two unasked lines about a new table, to one person.
pub const MENTION_GAP: Duration = Duration::from_secs(10);
/// The least time between two lines about who has joined.
pub const ANNOUNCEMENT_GAP: Duration = Duration::from_millis(250);

// Duels

/// A person's time for each question, where somebody else waits.
pub const PERSON_CLOCK: Duration = Duration::from_secs(30);
/// A person may overrun their clock by this much in a whole match, except at a table, where many would wait.
pub const PERSON_RESERVE: Duration = Duration::from_secs(120);
/// A person is warned this long before their time ends.
pub const CLOCK_WARNING: Duration = Duration::from_secs(10);
/// A bot's time for a whole match.
pub const BOT_CLOCK: Duration = Duration::from_secs(10);
/// The part of each of a bot's answers that is not counted, so that distance costs nothing.
pub const FREE_TIME: Duration = Duration::from_millis(250);
/// How often the ladder pairs those who wait. Pairing on arrival would feed fast bots to slow ones.
pub const PAIRING_GAP: Duration = Duration::from_millis(100);
/// How long a person waits for another, before they get the house.
pub const PERSON_WAIT: Duration = Duration::from_secs(10);
/// A bot waits for another no longer than this, nor longer than its last match took.
pub const BOT_WAIT: Duration = Duration::from_secs(2);
/// How long the ladder remembers a name: longer than any is kept to the house.
pub const LADDER_MEMORY: Duration = Duration::from_secs(600);
/// How long a challenge stands.
pub const CHALLENGE_WAIT: Duration = Duration::from_secs(60);
/// The challenges that a person is shown at once.
pub const SHOWN_CHALLENGES: usize = 5;
/// Unanswered challenges that a person is shown within [`CHALLENGE_WAIT`], from one name and from all.
pub const CHALLENGE_NOTICES: [u32; 2] = [5, 40];
/// Ladder matches before a person is on a rating board, and before a bot is.
pub const QUALIFYING_MATCHES: [u32; 2] = [10, 200];

// Lanes

/// One connection's lanes. With these, 4,000 matches take about 70 round trips.
pub const LANES: usize = 1000;
/// The lanes that are open on the whole server, but for each connection's first.
pub const SERVER_LANES: usize = 120_000;
/// The lanes that are open from one address. They are enough for a class of 60 to be refused none.
pub const ADDRESS_LANES: usize = 80_000;
/// A connection gets another lane only while this many are free for each that it holds.
pub const FREE_LANES_PER_HELD: usize = 16;

// Exams and saved code

/// A report shows this many of a record's exams in one duel and season.
pub const SHOWN_EXAMS: usize = 20;
/// The store keeps this many, so that exams after a deadline do not push out the one before it.
pub const KEPT_EXAMS: usize = 500;
/// One saved text has room for about 1,500 lines. A connection holds as much of any other input.
pub const CODE_BYTES: usize = INPUT_BYTES;
/// All of one name's texts. A term's work takes a few hundredths of this.
pub const NAME_CODE_BYTES: i64 = 8 << 20;
/// All the texts on the server, so that strangers cannot fill its disk with them.
pub const SERVER_CODE_BYTES: i64 = 2 << 30;
/// This much is kept of the words that say how a text's last run went.
pub const CODE_RESULT_CHARS: usize = 80;
/// The admin is shown this much of the error that ended a run.
pub const CODE_FAULT_CHARS: usize = 300;
/// One save replaces at most this many texts: its original, and those whose replies were lost.
pub const REPLACED_TEXTS: usize = 8;
/// This many saves may wait for the writer. The others wait for their turn to join them.
pub const QUEUED_SAVES: usize = 8;
/// How long an HTTP client has to send a text or a class list.
pub const UPLOAD_TIMEOUT: Duration = Duration::from_secs(30);

// Time

/// How long the greeting waits for first bytes, so that a browser can be answered in HTTP.
pub const GREETING_DELAY: Duration = Duration::from_millis(25);
/// How long a request may lack its line end before the client is told.
pub const LINE_END_WAIT: Duration = Duration::from_secs(3);
/// The wait between two pieces of a request that points to Nagle's algorithm. The second piece waits
/// for a round trip and a delayed acknowledgement, which takes 40 ms on Linux and up to 200 elsewhere.
pub const SPLIT_WAIT: RangeInclusive<Duration> =
    Duration::from_millis(30)..=Duration::from_millis(300);
/// Requests in a row with such a wait, after which a bot is told. Fewer could be the network's doing.
pub const SPLIT_REQUESTS: u8 = 4;
/// How often a socket that is too full to read is checked for a hang-up.
pub const HANG_UP_CHECK: Duration = Duration::from_secs(1);
/// How long a client has for its TLS handshake.
pub const TLS_HANDSHAKE: Duration = Duration::from_secs(10);
/// How long a client may take no output.
pub const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
/// How long unread input is drained at a close. Closing on it would reset the goodbye away.
pub const CLOSING_DRAIN: Duration = Duration::from_millis(500);
/// Refused clients whose input is being drained at once.
pub const REFUSALS_AT_ONCE: usize = 32;
/// File descriptors kept from connections: for refusals, reloads, listeners and the database.
pub const SPARE_DESCRIPTORS: usize = REFUSALS_AT_ONCE + RESERVE_CONNECTIONS + 32;
/// Silence before TCP keepalive starts. With its probes, a dead peer is gone in 100 seconds.
pub const KEEPALIVE_IDLE: Duration = Duration::from_secs(60);
/// The time between keepalive probes.
pub const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(10);
/// How long a peer may acknowledge nothing, be it a probe or data.
pub const DEAD_PEER: Duration = Duration::from_secs(100);
/// The pause after a failed accept, so that a lack of descriptors does not spin a core.
pub const ACCEPT_RETRY: Duration = Duration::from_millis(50);
/// How long connections get to say goodbye at shutdown.
pub const SHUTDOWN_GOODBYES: Duration = Duration::from_secs(2);
/// A wait for the store looks this often whether to give up, which it does at once in a shutdown.
pub const STORAGE_CHECK: Duration = Duration::from_millis(500);
/// How long the store gets to finish at shutdown. With the goodbyes, under five seconds.
pub const SHUTDOWN_SYNC: Duration = Duration::from_secs(2);

// Storage

/// How long a result is held and retried before the store counts as down.
pub const STORAGE_PATIENCE: Duration = Duration::from_secs(10);
/// How long the store works on names and tables before it looks at waiting rounds again.
pub const JOBS_PER_TURN: Duration = Duration::from_millis(2);
/// This many matches that came in lanes or were sent ahead may wait for a commit, or else one client's.
pub const FLOOD_MATCHES: usize = 64;
/// The pause between tries at a store that refuses.
pub const STORAGE_RETRY: Duration = Duration::from_millis(100);
/// How often the store syncs to disk. Under a second, to leave time for the sync itself.
pub const SYNC_INTERVAL: Duration = Duration::from_millis(750);
/// How much of an export waits for its reader in memory. The rest waits in a temporary file.
pub const EXPORT_MEMORY_BYTES: usize = 8 << 20;

// The web

/// How long an HTTP client has for the head of its next request.
pub const HTTP_HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// The first bytes on the web port, by which a bot is told from a browser.
pub const HTTP_OPENING_BYTES: usize = 128;
/// The head of an HTTP request.
pub const HTTP_HEAD_BYTES: usize = 32 * 1024;
/// All the large replies and events that clients have yet to read. The largest is a few megabytes.
pub const UNSENT_REPLY_BYTES: usize = 64 << 20;
/// A longer reply than this counts as large, and a connection is given this much of it at a time.
pub const REPLY_PIECE_BYTES: usize = 16 << 10;
/// A large reply that nobody has read from for this long gives way to one that waits for room.
pub const UNREAD_REPLY_PATIENCE: Duration = Duration::from_secs(3);
/// Web connections beyond the limits, on which a play page can load and find its session again.
/// Past it, the oldest is closed, since a reload needs one for only a moment.
pub const RESERVE_CONNECTIONS: usize = 128;
/// How often a live page is checked for a change. With [`SNAPSHOT_GAP`], under half a second.
pub const FEED_GAP: Duration = Duration::from_millis(350);
/// An unchanged event is sent again after this long, so that a page can tell quiet from stale.
pub const FEED_HEARTBEAT: Duration = Duration::from_secs(5);
/// New connections, replies and events that the web side handles before players' sockets are looked at again.
pub const WEB_REPLIES_PER_TURN: usize = 8;
/// How long the snapshot of an unchanged table is kept. Stored standings are then read again.
pub const TABLE_SNAPSHOT_LIFE: Duration = Duration::from_secs(30);
/// Seats in each list of a table's summary: a podium's worth.
pub const SUMMARY_SEATS: usize = 3;
/// Open tables that the front page names.
pub const FRONT_PAGE_TABLES: usize = 4;
/// Past tables in one reply.
pub const PAST_TABLES: usize = 50;
/// The link in a QR code. A longer one would be too fine to scan across a room.
pub const QR_BYTES: usize = 200;
/// Silence before a WebSocket is pinged. Proxies commonly hang up after a minute of it.
pub const PING_AFTER: Duration = Duration::from_secs(30);
/// A WebSocket has this long to answer a ping, so that a dead one goes as soon as it would over TCP.
pub const PONG_TIMEOUT: Duration = DEAD_PEER.saturating_sub(PING_AFTER);
/// A balancer's PROXY header. Version 2 may add a few hundred bytes of its own fields.
pub const PROXY_HEADER_BYTES: usize = 4096;
/// A balancer has this long for its PROXY header, which it sends as it connects.
pub const PROXY_HEADER_TIMEOUT: Duration = Duration::from_secs(3);

// The admin

/// Lines that wait for the log's reader. Past it, new ones are dropped and counted.
pub const WAITING_LOG_LINES: usize = 10_000;
/// A server waits this long for the log's reader, at its start and its end.
pub const LOG_CATCH_UP: Duration = Duration::from_millis(500);
/// How often a server looks for what the admin's commands have changed.
pub const FOLLOW_INTERVAL: Duration = Duration::from_millis(100);
/// How long an admin's command waits for the running servers to act on it.
pub const SERVERS_CATCH_UP: Duration = Duration::from_secs(3);
/// A link to the teacher's page works for this long.
pub const ADMIN_LINK_LIFE: Duration = Duration::from_secs(10 * 60);
/// A login to that page ends after this long without a click. It outlasts a double lesson.
pub const ADMIN_IDLE: Duration = Duration::from_secs(3 * 60 * 60);
/// So many browsers may be logged in to it. One more ends the login that has been idle longest.
pub const ADMIN_LOGINS: usize = 16;
/// Its view of a lesson has this many players at most, starting with those who need help.
pub const LESSON_ROWS: usize = 1000;
/// A class list. A real one is a thousandth of this.
pub const ROSTER_BYTES: u64 = 10_000_000;
/// Faults of a class list that are shown. The wrong file may have one on every line.
pub const ROSTER_FAULTS: usize = 200;
/// The columns of a class list that are kept.
pub const LIST_COLUMNS: usize = 16;
/// This many characters are kept of each cell of a class list.
pub const LIST_CELL_CHARS: usize = 200;
/// An error on `/code` that is older than this belongs to an earlier lesson.
pub const CODE_FAULT_LIFE: Duration = Duration::from_secs(3600);
/// A question that a person has left open this long, or a bot, shows them as stuck.
pub const STUCK_AFTER: [Duration; 2] = [Duration::from_secs(60), Duration::from_secs(5)];
/// How often a server stores who has come and gone, and their last errors.
pub const ACTIVITY_GAP: Duration = Duration::from_secs(1);
/// A server stores this many players' activity at a time, so that a flood of logins leaves room for rounds.
pub const ACTIVITY_PER_SAVE: usize = 256;
/// This many players' activity may wait to be stored. Past it, news of others is dropped.
pub const UNSAVED_ACTIVITY: usize = 32_768;
/// Connections that went away with no name and an error. Past it, the oldest is forgotten.
pub const FAILED_VISITS: usize = 256;
/// The admin is shown a failed visit for this long.
pub const FAILED_VISIT_LIFE: Duration = Duration::from_secs(600);
/// How long `stats` waits for a bot's last error.
pub const LAST_ERROR_WAIT: Duration = Duration::from_millis(500);
/// The message of the day, which every new connection is sent.
pub const MOTD_BYTES: u64 = 4000;
/// Characters in a notice.
pub const NOTICE_CHARS: usize = 500;
/// Notices that wait for one connection. Past it, the oldest is dropped.
pub const WAITING_NOTICES: usize = 8;
/// Characters in a season's name.
pub const SEASON_CHARS: usize = 60;

/// The matches that a record keeps, of ranked and of practice each.
pub const KEPT_MATCHES: usize = 100;
/// The labels that a record keeps in each duel, those of its own that each counts as opponents, and the
/// texts that a name keeps for each game and language.
pub const KEPT_VERSIONS: usize = 50;
/// A label is this long at most, and so needs no allocation.
pub const LABEL_CHARS: usize = 24;
/// A bot's time for a match of a tournament, once it has run out twice in a row.
pub const SHORT_CLOCK: Duration = Duration::from_secs(1);
/// How long a table that has not started waits for a host who has hung up under a locked name.
pub const HOST_RETURN: Duration = Duration::from_secs(600);
/// What `@sleuth` may hold for each connection that has played it.
pub const LEARNER_BYTES: usize = 16 << 10;
/// A table with more seats than this tells them in turns, so that nobody else waits for them all.
pub const LARGE_TABLE: usize = 128;
/// With more game connections than this, bots take turns so that no person waits for them all.
pub const BUSY_SERVER: usize = 200;
/// Bots stop taking turns once no person has done anything for this long, since turns cost them a fifth of their rate.
pub const PERSONS_PAUSE: Duration = Duration::from_secs(120);
/// The connections that take turns and go on between two looks at the sockets.
pub const CROWD_PER_TURN: usize = 16;

/// How long the play page's session waits for its page, with its name, round and seat.
pub const PAGE_ABSENCE: Duration = Duration::from_secs(180);
/// A session waits only this long after its page was closed, unless its owner chose to stay. A reload fits, and the next
/// pupil at that computer does not.
pub const PAGE_RELOAD: Duration = Duration::from_secs(15);
/// A page that waits for an opponent speaks twice a second. After this much silence it is away.
pub const PAGE_WAITING_SILENCE: Duration = Duration::from_secs(2);
/// Ended sessions whose last output is kept for their page. Past it, the oldest is forgotten.
pub const ENDED_SESSIONS: usize = 2048;
/// This much of an ended session's output is kept.
pub const LAST_OUTPUT_BYTES: usize = 2048;
/// The play page is sent something this often, and answers, so that both notice a dead network.
pub const PAGE_BEAT: Duration = Duration::from_secs(3);
/// A play page's socket that has been silent this long is closed.
pub const PAGE_SILENCE: Duration = Duration::from_secs(30);
/// What a session keeps of its newest output. Several turns of any match fit, and a reload needs one.
pub const PAGE_HISTORY_BYTES: usize = 32 << 10;
/// What waits between a session and its connection, each way.
pub const PAGE_PIPE_BYTES: usize = 4 << 10;

// The arena

/// Arguments of one arena. Each is a process and a port, and the pairs grow as the square.
pub const ARENA_BOTS: usize = 200;
/// Connections of one bot, so that its flood cannot keep another out.
pub const ARENA_CONNECTIONS: usize = 12;
/// After this long with no new request, those who wait are paired, however few they are.
pub const ARENA_PAIRING_GAP: Duration = Duration::from_millis(2);
/// Refusals in a row that lose a match, so that an opponent need not wait out the clock.
pub const ARENA_REFUSALS: u32 = 10;
/// Forfeits in a row that take a bot out. A time-out or a failed start counts as several.
pub const ARENA_STRIKES: u32 = 12;
/// How long a process may go without asking for its next match.
pub const ARENA_PATIENCE: Duration = Duration::from_secs(10);
/// The least time from one start of a bot to the next.
pub const ARENA_RESTART_GAP: Duration = Duration::from_millis(50);
/// A bot's output is read this much at a time, with this pause. One that prints more has to wait.
pub const ARENA_READ: (usize, Duration) = (64 << 10, Duration::from_millis(20));
/// The end of a bot's errors that is searched for the cause of a crash.
pub const ARENA_ERROR_BYTES: usize = 8 << 10;
/// The standings show this many characters of a crash's cause.
pub const ARENA_CAUSE_CHARS: usize = 200;
/// The start of a bot's source that is read to tell what it uses.
pub const ARENA_SOURCE_BYTES: u64 = 256 << 10;
/// Folders, one inside the other, through which a bot's files are sought.
pub const ARENA_FOLDER_DEPTH: usize = 4;
/// The memory that all the processes of a confined bot may hold together.
pub const ARENA_MEMORY_BYTES: u64 = 1 << 30;
/// One bot's file in `--logs`.
pub const ARENA_LOG_BYTES: usize = 1 << 20;

// Watching matches

/// `tv` draws on this many of the players who played last.
pub const TV_PLAYERS: usize = 12;
/// `tv` draws on this many matches of each of those players.
pub const TV_MATCHES_EACH: usize = 8;
/// `tv` reads its matches again this often while anybody watches, which finds those of other servers.
pub const TV_GAP: Duration = Duration::from_secs(3);
/// `tv` reads its matches again this often while matches end on this server.
pub const TV_LOOK_GAP: Duration = Duration::from_millis(500);
