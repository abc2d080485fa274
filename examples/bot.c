// A Dicehall bot, for Linux, macOS or WSL. Edit decide, run it, and read the report:
//
// cc bot.c -o bot && ./bot HOST PORT NAME 4000 --game liar --house shark

#define _POSIX_C_SOURCE 200809L
#include <limits.h>
#include <netdb.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_DICE = 5, MAX_BIDS = 60, MAX_NAME = 96 };

typedef struct {
    bool is_yours;
    int count, face;
} Bid;

typedef struct {
    char opponent[MAX_NAME];
    int mine, dice[MAX_DICE];    // how many dice you have, and their faces, lowest first
    int theirs, shown[MAX_DICE]; // how many they have, and their faces after the call
    int bid_count;
    Bid bids[MAX_BIDS]; // oldest first
    bool you_lost;      // after the call
} Hand;

// Many matches are open at once, so calls of decide alternate between them.

// Liar's dice: returns a bid, or LIAR to call. last is the last showdown, or all zeros.
#define LIAR ((Bid){.count = 0})
static Bid decide(const Hand *hand, const Hand *last) {
    (void)last; // not used yet
    if (hand->bid_count == 0) return (Bid){.count = 1, .face = hand->dice[0]};
    Bid bid = hand->bids[hand->bid_count - 1];
    int fitting = 0;
    for (int i = 0; i < hand->mine; i++) {
        if (hand->dice[i] == bid.face || hand->dice[i] == 6) fitting++; // sixes are wild
    }
    if (bid.count >= fitting + hand->theirs / 3.0) return LIAR;
    return (Bid){.count = bid.count + 1, .face = bid.face};
}

static bool same(const char *a, const char *b) { return strcmp(a, b) == 0; }

static const char *other_games(const char *question, int a, int b, int c) {
    if (same(question, "pig")) return c < 15 ? "y" : "n";        // your score, theirs, the turn's
    if (same(question, "roll")) return a < 19 ? "y" : "n";       // twentyone: your total
    if (same(question, "between")) return b - a > 4 ? "y" : "n"; // the low die, the high die
    return same(question, "bet") || same(question, "face") ? "1" : "n";
}

// The rest talks to the server, and needs no change.

static const char USAGE[] =
    "Usage: ./bot [HOST [PORT [NAME [ROUNDS]]]] [--game GAME] [--join CODE]\n"
    "With --game pig or liar: --against NAME, or --house rookie|regular|shark|sleuth|all\n"
    "With --game pig or liar: --exam sits the exam, after any practice with --house\n"
    "With --house or --exam: --lanes 1-1000, for the matches that are open at once";

enum { MAX_WORDS = 8, MAX_LINE = 2048, MAX_LANES = 1000 };

// Plays one match after another. Its requests start with its prefix, such as "7: ".
typedef struct {
    char prefix[16];
    Hand hand, last;
    bool is_in_play;
    char question[16]; // the open one, or empty
    int numbers[3];    // those that follow it
} Lane;

static FILE *from_server, *to_server;
static const char *words[MAX_WORDS]; // of the line that was read last
static Lane lanes[MAX_LANES];
static int played, wins, unkept;
static volatile sig_atomic_t is_stopping;

static void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static void connect_to(const char *host, const char *port) {
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM}, *found = NULL;
    if (getaddrinfo(host, port, &wanted, &found) != 0) found = NULL;
    for (struct addrinfo *it = found; it && !to_server; it = it->ai_next) {
        int server = socket(it->ai_family, SOCK_STREAM, 0);
        if (connect(server, it->ai_addr, it->ai_addrlen) == 0) {
            from_server = fdopen(server, "r");
            to_server = fdopen(dup(server), "w");
        }
    }
    if (!to_server) {
        fprintf(stderr, "No server at %s %s.\n", host, port);
        exit(1);
    }
    freeaddrinfo(found);
    static char wave[MAX_LANES * 32]; // so that a whole wave goes in one write
    setvbuf(to_server, wave, _IOFBF, sizeof wave);
}

static int read_dice(const char *digits, int *dice) {
    int count = 0;
    for (; count < MAX_DICE && digits[count]; count++) dice[count] = digits[count] - '0';
    return count;
}

static void remember(Lane *lane) {
    Hand *hand = &lane->hand;
    if (same(words[0], "MATCH")) snprintf(hand->opponent, MAX_NAME, "%s", words[3]);
    if (same(words[0], "UNKEPT")) unkept++;
    if (same(words[0], "HAND")) {
        hand->mine = read_dice(words[1], hand->dice);
        hand->theirs = atoi(words[2]);
        hand->bid_count = 0;
    }
    if (same(words[0], "BID") && hand->bid_count < MAX_BIDS) {
        Bid bid = {same(words[1], "you"), atoi(words[2]), atoi(words[3])};
        hand->bids[hand->bid_count++] = bid;
    }
    if (same(words[0], "SHOWN")) {
        lane->last = *hand;
        read_dice(words[1], lane->last.shown);
    }
    if (same(words[0], "LOST")) lane->last.you_lost = same(words[1], "you");
}

// Leaves the reply's final line in words.
static void read_reply(Lane *lane) {
    static char line[MAX_LINE], copy[MAX_LINE];
    while (fgets(line, MAX_LINE, from_server)) {
        line[strcspn(line, "\r\n")] = '\0';
        strcpy(copy, line);
        for (int i = 0; i < MAX_WORDS; i++) {
            words[i] = strtok(i == 0 ? copy : NULL, " ");
            if (!words[i]) words[i] = "";
        }
        if (same(words[0], "OK") || same(words[0], "ASK") || same(words[0], "RESULT")) return;
        if (*lane->prefix && same(words[0], "ERR") && same(words[1], "limit")) return;
        if (same(words[0], "ERR") || same(words[0], "BYE")) fail(line);
        if (same(words[0], "STAT") || same(words[0], "ROW")) puts(line);
        if (strncmp(line, "TEXT ", 5) == 0) puts(line + 5);
        remember(lane);
    }
    fail("The server hung up.");
}

// Sends one request in one write, as printf would print it. Its final line is left in words.
static void ask(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vfprintf(to_server, format, values);
    va_end(values);
    fputc('\n', to_server);
    fflush(to_server);
    read_reply(&(Lane){0});
}

static void write_request(const Lane *lane, const char *game, const char *opponent) {
    const int *numbers = lane->numbers;
    fputs(lane->prefix, to_server);
    if (!*lane->question) {
        fprintf(to_server, "play %s %s\n", game, opponent);
    } else if (same(lane->question, "bid")) {
        Bid bid = decide(&lane->hand, &lane->last);
        if (bid.count == 0) fputs("liar\n", to_server);
        else fprintf(to_server, "%d %d\n", bid.count, bid.face);
    } else {
        fprintf(to_server, "%s\n", other_games(lane->question, numbers[0], numbers[1], numbers[2]));
    }
}

// Plays in waves: one write has a request for each lane, and the replies come in order.
static void play(const char *game, const char *opponent, int rounds, int lane_count) {
    int may_begin = lane_count;
    for (bool any_is_in_play = true; any_is_in_play;) {
        any_is_in_play = false;
        for (Lane *lane = lanes; lane < lanes + lane_count; lane++) {
            if (!lane->is_in_play && rounds > 0 && !is_stopping && may_begin-- > 0) {
                lane->is_in_play = true;
                rounds--;
            }
            if (lane->is_in_play) write_request(lane, game, opponent);
            any_is_in_play |= lane->is_in_play;
        }
        fflush(to_server);
        may_begin = 0;
        for (Lane *lane = lanes; lane < lanes + lane_count; lane++) {
            if (!lane->is_in_play) continue;
            read_reply(lane);
            lane->is_in_play = same(words[0], "ASK");
            snprintf(lane->question, sizeof lane->question, "%s", lane->is_in_play ? words[1] : "");
            for (int i = 0; i < 3; i++) lane->numbers[i] = atoi(words[2 + i]);
            if (same(words[0], "OK")) rounds = 0; // the table or the exam has no more
            if (same(words[0], "ERR")) rounds++;  // the lane may have room later
            if (same(words[0], "RESULT")) may_begin += 2; // this lane, and one that was refused
            if (same(words[0], "RESULT")) played++;
            if (same(words[0], "RESULT") && same(words[2], "win")) wins++;
        }
    }
}

static void stop(int signal_number) {
    static const char NOTE[] = " Finishing what is open. Press Ctrl-C again to leave.\n";
    is_stopping = true;
    signal(signal_number, SIG_DFL);
    if (write(STDERR_FILENO, NOTE, sizeof NOTE - 1) < 0) return;
}

// A hash (FNV-1a) of this program, and not of bot.c, which may have changed since it was built.
static unsigned own_version(const char *path) {
    FILE *self = fopen("/proc/self/exe", "rb");
    if (!self) self = fopen(path, "rb");
    if (!self) fail("Run the bot by its path, as in ./bot");
    unsigned hash = 2166136261u;
    for (int byte; (byte = getc(self)) != EOF;) hash = (hash ^ (unsigned)byte) * 16777619u;
    fclose(self);
    return hash >> 8;
}

static bool is_number(const char *word) { return *word && !word[strspn(word, "0123456789")]; }

int main(int argc, char **argv) {
    const char *given[] = {"127.0.0.1", "2121", "cbot", "100"};
    const char *chosen = "", *against = "", *house = "", *table = "", *most = "1000";
    bool exam = false;
    for (int at = 1, count = 0; at < argc; at++) {
        if (argv[at][0] != '-' && count < 4) given[count++] = argv[at];
        else if (same(argv[at], "--exam")) exam = true;
        else if (at + 1 == argc) fail(USAGE);
        else if (same(argv[at], "--game")) chosen = argv[++at];
        else if (same(argv[at], "--against")) against = argv[++at];
        else if (same(argv[at], "--house")) house = argv[++at];
        else if (same(argv[at], "--join")) table = argv[++at];
        else if (same(argv[at], "--lanes")) most = argv[++at];
        else fail(USAGE);
    }
    char game[MAX_LINE], opponent[MAX_LINE];
    snprintf(game, MAX_LINE, "%s", *chosen ? chosen : "twentyone");
    snprintf(opponent, MAX_LINE, *house ? "@%s" : "%s", *house ? house : against);
    if (!is_number(given[1]) || !is_number(given[3]) || atol(given[1]) > 65535) fail(USAGE);
    if ((*house && *against) || (*opponent && !*chosen)) fail(USAGE);
    if (!is_number(most) || atol(most) < 1 || atol(most) > MAX_LANES) fail(USAGE);
    bool is_duel = same(game, "pig") || same(game, "liar");
    if (exam && (!is_duel || *against || *table)) fail(USAGE);
    bool has_lanes = *opponent == '@' || exam;
    int lane_count = has_lanes ? atoi(most) : 1;
    for (int at = 0; has_lanes && at < lane_count; at++) {
        snprintf(lanes[at].prefix, sizeof lanes[at].prefix, "%d: ", at + 1);
    }

    unsigned version = own_version(argv[0]);
    connect_to(given[0], given[1]);
    ask("bot %s", given[2]);
    bool has_name = !same(words[3], "-");
    ask("version %06x", version);
    if (*table) {
        ask("join %s", table);
        strcpy(game, words[3]);
    }
    if (*opponent && *opponent != '@') {
        const char *hint = "For a house bot, use --house shark.";
        fprintf(stderr, "Waiting for the player %s to name you. %s\n", opponent, hint);
    }
    struct sigaction at_ctrl_c = {.sa_handler = stop, .sa_flags = SA_RESTART};
    if (!exam) sigaction(SIGINT, &at_ctrl_c, NULL); // an exam that is cut short has nothing to finish
    if (!exam || *house) play(game, opponent, *table ? INT_MAX : atoi(given[3]), lane_count);
    if (exam) {
        played = wins = 0;
        play(game, "@exam", INT_MAX, lane_count);
    }
    if (has_name && !*table) ask("stats");
    if (*chosen && !*table) printf("Won %d of %d.\n", wins, played);
    if (unkept) printf("The server could not store %d of them, so no report has those.\n", unkept);
    if (has_name && played > 0 && (same(game, "pig") || same(game, "liar"))) {
        ask("report %s %06x", game, version);
    }
    return 0;
}
