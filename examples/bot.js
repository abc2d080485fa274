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
}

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
  return total < 16 ? "y" : "n";
}

/**
 * Between: "y" if the third die will fall between these.
 * @param {number} low
 * @param {number} high
 */
function decideBetween(low, high) {
  return high - low > 7 ? "y" : "n";
}

// The rest talks to the server, and needs no change.

const USAGE = `Usage: node bot.js [HOST [PORT [NAME [ROUNDS]]]] [--game GAME] [--join CODE]
With --game pig or liar: --against NAME, or --house rookie|regular|shark|sleuth|all`;

/** @type {(words: string) => never} */
const fail = (words) => {
  console.error(words);
  process.exit(1);
};

class Server {
  opponent = "";
  hand = new Hand();
  last = new Hand();
  unkept = 0;

  /**
   * @param {import("node:net").Socket} socket
   * @param {AsyncIterable<string>} lines
   */
  constructor(socket, lines) {
    this.socket = socket;
    this.lines = lines[Symbol.asyncIterator]();
  }

  /**
   * Sends one request in one write, and returns the words of its final line.
   * @param {string} request
   */
  async ask(request) {
    this.socket.write(`${request}\n`);
    for (;;) {
      const { value: line, done } = await this.lines.next();
      if (done) fail("The server hung up.");
      const words = line.split(" ");
      if (["OK", "ASK", "RESULT"].includes(words[0])) return words;
      if (["ERR", "BYE"].includes(words[0])) fail(line);
      if (["STAT", "ROW", "TEXT"].includes(words[0])) console.log(line.replace(/^TEXT /, ""));
      this.remember(words);
    }
  }

  /** @param {string[]} words */
  remember([keyword, a, b, c]) {
    if (keyword === "MATCH") this.opponent = c;
    if (keyword === "HAND") {
      this.hand = new Hand();
      this.hand.opponent = this.opponent;
      this.hand.dice = [...a].map(Number);
      this.hand.theirs = Number(b);
    }
    if (keyword === "BID") this.hand.bids.push({ who: a, count: Number(b), face: Number(c) });
    if (keyword === "SHOWN") this.hand.shown = [...a].map(Number);
    if (keyword === "UNKEPT") this.unkept++;
    if (keyword === "LOST") {
      this.hand.loser = a;
      this.last = this.hand;
    }
  }

  /**
   * Plays one round or match. Its last line is RESULT, or OK when a table is over.
   * @param {string} game
   */
  async play(game) {
    let reply = await this.ask(`play ${game}`);
    while (reply[0] === "ASK") reply = await this.ask(this.answer(reply));
    return reply;
  }

  /** @param {string[]} words of an ASK line */
  answer([, question, ...fields]) {
    const [a, b, c] = fields.map(Number);
    if (question === "bid") return decide(this.hand, this.last);
    if (question === "pig") return decidePig(a, b, c);
    if (question === "roll") return decideTwentyone(a);
    if (question === "between") return decideBetween(a, b);
    return question === "bet" || question === "face" ? "1" : "n";
  }
}

// Node's modules come by import(), which works with and without "type": "module" in package.json.

/** @type {(host: string, port: number) => Promise<Server>} */
async function connect(host, port) {
  const [net, readline] = [await import("node:net"), await import("node:readline")];
  let trouble = `No server at ${host} ${port}`;
  const socket = net.connect(port, host, () => (trouble = "The server hung up"));
  socket.on("error", (error) => fail(`${trouble}. ${error.message}`));
  return new Server(socket, readline.createInterface(socket));
}

/** A hash of this file. */
async function ownVersion() {
  const require = (await import("node:module")).createRequire(process.argv[1]);
  const source = require("node:fs").readFileSync(require.resolve(process.argv[1]));
  return require("node:crypto").createHash("sha256").update(source).digest("hex").slice(0, 6);
}

function readArguments() {
  /** @type {Record<string, string>} */
  const flags = { "--game": "", "--against": "", "--house": "", "--join": "" };
  const rest = process.argv.slice(2);
  const words = [];
  for (let word; (word = rest.shift()) !== undefined;) {
    if (!word.startsWith("-")) words.push(word);
    else if (word in flags) flags[word] = rest.shift() ?? fail(USAGE);
    else fail(USAGE);
  }
  const [host = "127.0.0.1", port = "2121", name = "jsbot", rounds = "100", ...extra] = words;
  const { "--game": chosen, "--against": against, "--house": house, "--join": table } = flags;
  const opponent = house ? `@${house}` : against;
  if (extra.length || !/^\d+$/.test(port + rounds) || Number(port) > 65535) fail(USAGE);
  if ((house && against) || (opponent && !chosen)) fail(USAGE);
  return { host, port: Number(port), name, rounds: Number(rounds), chosen, opponent, table };
}

async function main() {
  const { host, port, name, rounds, chosen, opponent, table } = readArguments();
  const version = await ownVersion();
  const server = await connect(host, port);
  const hasName = (await server.ask(`bot ${name}`))[3] !== "-";
  await server.ask(`version ${version}`);
  let [game, played, wins] = [chosen || "twentyone", 0, 0];
  if (table) {
    game = (await server.ask(`join ${table}`))[3];
    while ((await server.play(game))[0] === "RESULT") played++;
  } else {
    if (opponent && !opponent.startsWith("@")) {
      const hint = "For a house bot, use --house shark.";
      console.error(`Waiting for the player ${opponent} to name you. ${hint}`);
    }
    for (; played < rounds; played++) {
      if ((await server.play(`${game} ${opponent}`))[2] === "win") wins++;
    }
    if (hasName) await server.ask("stats");
    if (chosen) console.log(`Won ${wins} of ${played}.`);
  }
  if (server.unkept) {
    console.log(`The server could not store ${server.unkept} of them, so no report has those.`);
  }
  if (hasName && played && ["pig", "liar"].includes(game)) {
    await server.ask(`report ${game} ${version}`);
  }
  server.socket.destroy();
}

main();
