// A Dicehall bot. Edit decide, run it, and read the report:
//
// node bot.js HOST PORT NAME 4000 --game liar --house shark

/** @typedef {{who: string, count: number, face: number}} Bid who is "you" or "them" */

class Hand {
  opponent = "";
  /** @type {number[]} yours, lowest first */
  dice = [];
  /** how many dice they have */
  theirs = 0;
  /** @type {Bid[]} oldest first */
  bids = [];
  /** @type {number[]} their dice, after the call */
  shown = [];
  /** "you" or "them", after the call */
  loser = "";
  /** @type {Record<string, any>} your own, empty with each new hand */
  notes = {};
}

// Many matches are open at once, so calls of decide alternate between them. Keep what belongs to
// one hand in hand.notes. If you define learn(hand), it is called after each showdown.

/**
 * Liar's dice: "COUNT FACE" bids, and "liar" calls.
 * @param {Hand} hand
 * @param {Hand} last the last showdown, or empty
 */
function decide(hand, last) {
  const bid = hand.bids[hand.bids.length - 1];
  if (!bid) return `1 ${hand.dice[0]}`;
  // Sixes are wild.
  const fitting = hand.dice.filter((die) => die === bid.face || die === 6).length;
  if (bid.count >= fitting + hand.theirs / 3) return "liar";
  return `${bid.count + 1} ${bid.face}`;
}

/**
 * Pig: "y" rolls again, and "n" holds.
 * @param {number} mine your score
 * @param {number} theirs their score
 * @param {number} total this turn's points
 */
function decidePig(mine, theirs, total) {
  return total < 15 ? "y" : "n";
}

/**
 * Twenty-one: "y" rolls again, and "n" sticks.
 * @param {number} total
 */
function decideTwentyone(total) {
  return total < 19 ? "y" : "n";
}

/**
 * Between: "y" if the third die will fall between these.
 * @param {number} low
 * @param {number} high
 */
function decideBetween(low, high) {
  return high - low > 4 ? "y" : "n";
}

// The rest talks to the server, and needs no change.

const USAGE = `Usage: node bot.js [HOST [PORT [NAME [ROUNDS]]]] [--game GAME] [--join CODE] [--forever]
With --game pig or liar: --against NAME, or --house rookie|regular|shark|sleuth|all [--lanes 1-1000]
In a duel, --exam sits the exam, after any practice with --house.
In a duel, --log FILE adds each hand or turn to that file as a line of JSON.`;
const PASSING_TROUBLE = /^(ERR|BYE) (shutdown|storage|full|idle|limit|name-in-use) /;

/** @type {(words: string) => never} */
const fail = (words) => {
  console.error(words);
  process.exit(1);
};

/** The server cannot be played on now, but may be later. */
class Lost extends Error {}

class Server {
  unsent = "";
  /** The start of a line whose end has not come. */
  rest = "";

  /** @param {import("node:net").Socket} socket */
  constructor(socket) {
    this.socket = socket.setNoDelay().setEncoding("utf8");
    this.pieces = socket[Symbol.asyncIterator]();
  }

  /**
   * Sends all requests in one write, and gives the lines that come next.
   * @returns {Promise<string[]>}
   */
  async exchange() {
    this.socket.write(this.unsent);
    this.unsent = "";
    const { value } = await this.pieces.next().catch(() => ({ value: "" }));
    if (!value) throw new Lost("The server hung up.");
    const lines = (this.rest + value).split("\n");
    this.rest = lines.pop() ?? "";
    return lines;
  }

  /**
   * Sends one request, and returns the words of its final line.
   * @param {string} request
   */
  async ask(request) {
    this.unsent += `${request}\n`;
    for (;;) {
      const lines = await this.exchange();
      lines.forEach((line) => this.heed(line.trim()));
      const last = lines.find((line) => line.startsWith("OK "));
      if (last) return last.split(" ");
    }
  }

  /**
   * Prints a line that is meant for a person, and stops at an error.
   * @param {string} line
   */
  heed(line) {
    if (PASSING_TROUBLE.test(line)) throw new Lost(line);
    if (/^(ERR|BYE) /.test(line)) fail(line);
    if (/^(STAT|ROW|TEXT) /.test(line)) console.log(line.replace(/^TEXT /, ""));
  }
}

/** Plays one match after another. */
class Lane {
  match = "";
  opponent = "";
  hand = new Hand();
  last = new Hand();
  /** @type {Record<string, number>} in Pig */
  scores = {};
  /** @type {number[]} of the turn in play */
  rolls = [];

  /**
   * @param {string} prefix starts each of its requests, as "7: " does
   * @param {((entry: object) => void) | undefined} log
   */
  constructor(prefix, log) {
    this.prefix = prefix;
    this.log = log;
  }

  /**
   * Follows the match, and says whether the line was a part of it.
   * @param {string[]} words
   */
  remember([keyword, a, b, c]) {
    const { match, opponent, hand } = this;
    if (keyword === "BID") hand.bids.push({ who: a, count: Number(b), face: Number(c) });
    else if (keyword === "HAND") {
      this.hand = new Hand();
      this.hand.opponent = opponent;
      this.hand.dice = [...a].map(Number);
      this.hand.theirs = Number(b);
    } else if (keyword === "SHOWN") hand.shown = [...a].map(Number);
    else if (keyword === "LOST") {
      [hand.loser, this.last] = [a, hand];
      this.log?.({ match, ...hand, notes: undefined });
      // @ts-ignore It is yours to define.
      if (typeof learn === "function") learn(hand);
    } else if (keyword === "ROLLED" || keyword === "HELD") {
      if (this.log) this.logTurn(a, keyword === "ROLLED" ? Number(b) : 0);
    } else if (keyword === "MATCH") {
      [this.match, this.opponent, this.scores, this.rolls] = [a, c, { you: 0, them: 0 }, []];
    } else return false;
    return true;
  }

  /**
   * Follows a turn of Pig, and logs it at its end.
   * @param {string} who
   * @param {number} face is 0 for a hold
   */
  logTurn(who, face) {
    const { match, opponent, scores, rolls } = this;
    if (face) rolls.push(face);
    const points = face === 1 ? 0 : rolls.reduce((sum, each) => sum + each, 0);
    if (face > 1 && scores[who] + points < 100) return;
    this.log?.({ match, opponent, mine: scores.you, theirs: scores.them, who, rolls, points });
    scores[who] += points;
    this.rolls = [];
  }

  /** @param {string[]} words of an ASK line */
  answer([, question, a, b, c]) {
    if (question === "bid") return decide(this.hand, this.last);
    if (question === "pig") return decidePig(Number(a), Number(b), Number(c));
    if (question === "roll") return decideTwentyone(Number(a));
    if (question === "between") return decideBetween(Number(a), Number(b));
    return question === "bet" || question === "face" ? "1" : "n";
  }
}

/** The rounds or matches of one run, over however many connections it takes. */
class Run {
  played = 0;
  wins = 0;
  unkept = 0;
  isStopping = false;

  /**
   * @param {ReturnType<typeof readArguments>} options
   * @param {string} version
   * @param {((entry: object) => void) | undefined} log
   */
  constructor(options, version, log) {
    this.options = options;
    this.version = version;
    this.log = log;
  }

  /**
   * Logs in, plays and prints the report.
   * @param {Server} server
   */
  async visit(server) {
    const { name, rounds, chosen, opponent, table, lanes, exam } = this.options;
    const hasName = (await server.ask(`bot ${name}`))[3] !== "-";
    await server.ask(`version ${this.version}`);
    const game = table ? (await server.ask(`join ${table}`))[3] : chosen || "twentyone";
    const numbered = Array.from({ length: lanes }, (_, at) => `${at + 1}: `);
    if (opponent && !opponent.startsWith("@")) {
      const hint = "For a house bot, use --house shark.";
      console.error(`Waiting for the player ${opponent} to name you. ${hint}`);
    }
    const stop = () => {
      if (this.isStopping) process.exit(130);
      this.isStopping = true;
      console.error(" Finishing what is open. Press Ctrl-C again to leave.");
    };
    // An exam that is cut short has nothing to finish.
    if (!exam) process.on("SIGINT", stop);
    if (opponent || !exam) {
      const prefixes = opponent.startsWith("@") ? numbered : [""];
      const playing = this.play(server, prefixes, `play ${game} ${opponent}`, rounds);
      await playing.finally(() => process.off("SIGINT", stop));
    }
    if (exam) {
      this.played = this.wins = 0;
      await this.play(server, numbered, `play ${game} @exam`, Infinity);
    }
    if (hasName && !table) await server.ask("stats");
    if (chosen && !table) console.log(`Won ${this.wins} of ${this.played}.`);
    if (this.unkept) {
      console.log(`The server could not store ${this.unkept} of them, so no report has those.`);
    }
    if (hasName && this.played && ["pig", "liar"].includes(game)) {
      await server.ask(`report ${game} ${this.version}`);
    }
  }

  /** @type {(server: Server, prefixes: string[], play: string, rounds: number) => Promise<void>} */
  async play(server, prefixes, play, rounds) {
    /** @type {Lane[]} Replies come in order, so each is for the lane that has waited longest. */
    const waiting = [];
    /** @type {(lane: Lane, request: string) => void} */
    const send = (lane, request) => {
      server.unsent += `${lane.prefix}${request}\n`;
      waiting.push(lane);
    };
    const idle = prefixes.map((prefix) => new Lane(prefix, this.log)).reverse();
    /** @param {number} most */
    const begin = (most) => {
      const lanes = idle.splice(idle.length - Math.min(most, idle.length, rounds)).reverse();
      rounds -= lanes.length;
      for (const lane of lanes) send(lane, play);
    };
    begin(idle.length);
    while (waiting.length > 0) {
      for (const line of await server.exchange()) {
        const [lane, words] = [waiting[0], line.split(" ")];
        if (lane?.remember(words)) continue;
        const isRefused = lane?.prefix && line.startsWith("ERR limit");
        if (isRefused || ["ASK", "RESULT", "OK"].includes(words[0])) waiting.shift();
        if (words[0] === "ASK") send(lane, lane.answer(words));
        else if (words[0] === "RESULT") {
          this.played++;
          if (words[2] === "win") this.wins++;
          idle.push(lane);
          if (!this.isStopping) begin(2); // this lane, and one that was refused before
        } else if (isRefused) {
          idle.push(lane);
          rounds++;
        } else if (words[0] === "UNKEPT") this.unkept++;
        else server.heed(line);
      }
    }
  }
}

function readArguments() {
  /** @type {Record<string, string>} */
  const flags = { game: "", against: "", house: "", join: "", lanes: "1000", log: "" };
  const rest = process.argv.slice(2).filter((word) => !["--forever", "--exam"].includes(word));
  const words = [];
  for (let word; (word = rest.shift()) !== undefined;) {
    if (!word.startsWith("-")) words.push(word);
    else if (Object.hasOwn(flags, word.slice(2)))
      flags[word.slice(2)] = rest.shift() ?? fail(USAGE);
    else fail(USAGE);
  }
  const [host = "127.0.0.1", port = "2121", name = "jsbot", count = "100", ...extra] = words;
  const { game: chosen, against, house, join: table, log } = flags;
  const [opponent, lanes] = [house ? `@${house}` : against, Number(flags.lanes)];
  const [forever, exam] = ["--forever", "--exam"].map((flag) => process.argv.includes(flag));
  if (extra.length || !/^\d+$/.test(port + count + flags.lanes)) fail(USAGE);
  if (Number(port) > 65535 || lanes < 1 || lanes > 1000) fail(USAGE);
  if ((house && against) || (forever && (against || table))) fail(USAGE);
  if (exam && (against || table || forever)) fail(USAGE);
  if ((opponent || exam || (log && !table)) && !["pig", "liar"].includes(chosen)) fail(USAGE);
  const rounds = table || forever ? Infinity : Number(count);
  const address = { host, port: Number(port) };
  return { ...address, name, rounds, chosen, opponent, table, lanes, forever, exam, log };
}

// Node's modules come by import(), which works with and without "type": "module" in package.json.

/** @type {(options: {host: string, port: number, forever: boolean}) => Promise<Server>} */
async function connect({ host, port, forever }) {
  // Nothing on the ladder takes half a minute, so such a silence is a lost network.
  const socket = (await import("node:net")).connect({ port, host, timeout: forever ? 30_000 : 0 });
  socket.on("timeout", () => socket.destroy(new Error("It does not answer.")));
  await new Promise((done, refuse) => {
    socket.on("connect", done);
    socket.on("error", (why) => refuse(new Lost(`No server at ${host} ${port}. ${why.message}`)));
  });
  return new Server(socket);
}

/** A hash of this file. */
async function ownVersion() {
  const require = (await import("node:module")).createRequire(process.argv[1]);
  const source = require("node:fs").readFileSync(require.resolve(process.argv[1]));
  return require("node:crypto").createHash("sha256").update(source).digest("hex").slice(0, 6);
}

/** @type {(path: string, version: string) => Promise<(entry: object) => void>} */
async function openLog(path, version) {
  const { openSync, writeSync } = await import("node:fs");
  try {
    const file = openSync(path, "a");
    return (entry) => writeSync(file, `${JSON.stringify({ version, ...entry })}\n`);
  } catch (why) {
    fail(`Cannot write to ${path}. ${why}`);
  }
}

/** In an endless loop, Node cannot hear Ctrl-C. So a second process ends this one at the second. */
async function guardAgainstEndlessLoops() {
  const guard = `let presses = 0;
    const kill = () => process.kill(${process.pid}, "SIGKILL");
    process.on("SIGINT", () => presses++ && setTimeout(kill, 200));
    process.stdin.on("end", () => process.exit()).resume();`;
  const { spawn } = await import("node:child_process");
  spawn(process.execPath, ["-e", guard], { stdio: ["pipe", "ignore", "ignore"] }).unref();
}

async function main() {
  const [options, version] = [readArguments(), await ownVersion()];
  const run = new Run(
    options,
    version,
    options.log ? await openLog(options.log, version) : undefined,
  );
  if ([0, 1, 2].some((await import("node:tty")).isatty)) await guardAgainstEndlessLoops();
  for (let pause = 1; ;) {
    const played = run.played;
    try {
      const server = await connect(options);
      return await run.visit(server).finally(() => server.socket.destroy());
    } catch (why) {
      if (!(why instanceof Lost)) throw why;
      if (!options.forever || run.isStopping) fail(why.message);
      pause = run.played > played ? 1 : Math.min(2 * pause, 60);
      console.error(`${why.message} Trying again in ${pause} s.`);
    }
    await new Promise((done) => setTimeout(done, 1000 * pause));
  }
}

main();
