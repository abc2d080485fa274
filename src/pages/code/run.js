/** Plays a piece of code as a bot, on one connection or several. It draws nothing. */

import { gameCalled } from "../shared/games.js";
import { Connection, Trouble } from "./connection.js";
import { kitOf, versionOf } from "./starters.js";

/**
 * @typedef {object} Plan
 * @property {string} game
 * @property {string} code
 * @property {string} request that starts each round
 * @property {number} rounds
 * @property {number} copies connections that play at once
 * @property {string} [table]
 * @property {boolean} isRanked
 *
 * @typedef {{given: Record<string, unknown>, printed: string, answer?: string}} Decision
 * @typedef {{id: string, opponent: string, side: number, lines: string[][], decisions: Decision[], won: boolean}} Round
 * @typedef {{words: string, line?: number, round?: Round}} Fault the round's last decision is the faulty one
 * @typedef {{number: number, connection: Connection, hear: ReturnType<import("./starters.js").Kit["listener"]>}} Copy
 */

/** Practice before anything that counts, so that code that fails at once costs nothing. */
const TRIAL_ROUNDS = 3;
/** How long Stop lets open matches finish, so that they are not forfeited. */
const STOP_MS = 700;
const LISTED_LOSSES = 6;
const KEPT_PRINT_CHARS = 6_000;
const QUOTED_CHARS = 40;

export class Run {
  #sandbox;
  #changed;
  /** @type {Connection[]} */
  #connections = [];
  #begun = 0;
  plan;
  version;
  played = 0;
  wins = 0;
  /** The matches that the server could not store. */
  unkept = 0;
  /** @type {Round | undefined} */
  last;
  /** The newest, which the server still keeps. @type {Round[]} */
  losses = [];
  /** In a solo game, by the values given: how often, at what cost, and the better answer.
   * @type {Map<string, {count: number, cost: number, better: string}>} */
  mistakes = new Map();
  /** The end of what the code has printed. */
  printed = "";
  /** What the run waits for, if it is not playing. */
  waitsFor = "Starting";
  /** @type {Fault | undefined} */
  fault;
  trouble = "";
  isStopped = false;

  /**
   * @param {Plan} plan
   * @param {import("./sandbox.js").Sandbox} sandbox
   * @param {() => void} changed
   */
  constructor(plan, sandbox, changed) {
    this.plan = plan;
    this.#sandbox = sandbox;
    this.#changed = changed;
    this.version = versionOf(plan.code);
  }

  stop() {
    this.isStopped = true;
    setTimeout(() => this.#close(), this.waitsFor ? 0 : STOP_MS);
  }

  /** @param {() => Promise<string>} login gives a bot's first request */
  async go(login) {
    const { code, copies } = this.plan;
    try {
      const { fault } = await this.#sandbox.started;
      if (fault) throw new Trouble(`The code cannot be run in this browser. ${fault}`);
      const loaded = await this.#sandbox.request("load", code, copies);
      this.printed = loaded.printed ?? "";
      if (loaded.fault) this.fault = { words: loaded.fault, line: loaded.line };
      if (!this.#mayGoOn) return;
      const request = await login();
      const play = (/** @type {unknown} */ _, /** @type {number} */ at) =>
        this.#playAs(at, request).catch((why) => this.#note(why));
      await Promise.all(Array.from({ length: copies }, play));
    } catch (why) {
      this.#note(why);
    } finally {
      this.#close();
    }
  }

  get #mayGoOn() {
    return !this.isStopped && !this.fault && !this.trouble;
  }

  /** @param {unknown} why */
  #note(why) {
    if (this.#mayGoOn) this.trouble = why instanceof Error ? why.message : String(why);
  }

  #close() {
    this.#sandbox.close();
    for (const connection of this.#connections) connection.close();
  }

  /**
   * @param {number} number
   * @param {string} login
   */
  async #playAs(number, login) {
    const { game, request, table, isRanked } = this.plan;
    if (!this.#mayGoOn) return;
    const connection = new Connection();
    const copy = { number, connection, hear: kitOf(game).listener() };
    this.#connections.push(connection);
    // The first copy must get in. Without room for the others, it plays their share.
    const entered = connection.demand(login);
    if (number > 0 && !(await entered.catch(() => false))) return;
    await entered;
    await connection.demand(`version ${this.version}`);
    if (!gameCalled(game)?.is_duel) await connection.demand("coach on");
    for (let trial = 0; isRanked && trial < TRIAL_ROUNDS && this.#mayGoOn; trial++)
      await this.#playRound(copy, `practice ${game}`);
    this.mistakes.clear();
    if (table && this.#mayGoOn) await connection.demand(`join ${table}`);
    while (this.#mayGoOn && this.#begun++ < this.plan.rounds) {
      if (table && this.played === 0) this.#await(`Seated at table ${table}, and waiting`);
      const round = await this.#playRound(copy, request);
      if (!round) return;
      [this.last, this.played, this.wins] = [round, this.played + 1, this.wins + Number(round.won)];
      if (!round.won && round.id) this.losses = [round, ...this.losses].slice(0, LISTED_LOSSES);
      this.#changed();
    }
  }

  /** @param {string} words */
  #await(words) {
    if (words === this.waitsFor) return;
    this.waitsFor = words;
    this.#changed();
  }

  /**
   * Gives nothing after a fault, or if the table is over.
   * @param {Copy} copy
   * @param {string} request
   * @returns {Promise<Round | undefined>}
   */
  async #playRound({ number, connection, hear }, request) {
    const kit = kitOf(this.plan.game);
    /** @type {Round} */
    const round = { id: "", opponent: "", side: 0, lines: [], decisions: [], won: false };
    let lines = await connection.demand(request);
    for (;;) {
      this.#await("");
      const last = lines[lines.length - 1];
      const given = lines.map((words) => (this.#read(words, round), hear(words))).pop() ?? {};
      if (last[0] !== "ASK") return last[0] === "RESULT" ? round : undefined;

      const values = JSON.stringify(Object.values(given));
      const {
        answer,
        fault,
        line,
        printed = "",
      } = await this.#sandbox.request("ask", number, values);
      round.decisions.push({ given: JSON.parse(JSON.stringify(given)), printed, answer });
      if (printed) this.printed = (this.printed + printed).slice(-KEPT_PRINT_CHARS);
      // The connection is logged in, so it must carry nothing from the code but an answer.
      const isAnswer = answer !== undefined && kit.answers.test(answer.trim());
      lines = isAnswer ? await connection.ask(answer.trim()) : [];
      const end = lines[lines.length - 1];
      if (end && end[0] !== "ERR") continue;

      if (fault) this.fault ??= { words: fault, line, round };
      else if (answer !== undefined && !this.fault) {
        const words = end ? `${end.slice(2).join(" ")}` : `${returned(answer)} ${kit.wanted}`;
        const own = (this.fault = /** @type {Fault} */ ({ words, round }));
        own.line = (await this.#sandbox.request("trace", values, answer)).line;
      }
      await connection.ask("leave");
      return undefined;
    }
  }

  /**
   * @param {string[]} words
   * @param {Round} round
   */
  #read(words, round) {
    round.lines.push(words);
    if (words[0] === "MATCH")
      Object.assign(round, { id: words[1], opponent: words[3], side: +(words[6] !== "first") });
    if (words[0] === "UNKEPT") [round.id, this.unkept] = ["", this.unkept + 1];
    if (words[0] === "RESULT") round.won = words[2] === "win";
    if (words[0] !== "COACH") return;
    const given = Object.entries(round.decisions[round.decisions.length - 1]?.given ?? {});
    const key = given.map(([name, value]) => `${name} is ${value}`).join(" and ");
    const { count = 0, cost = 0 } = this.mistakes.get(key) ?? {};
    this.mistakes.set(key, { count: count + 1, cost: cost + Number(words[2]), better: words[1] });
  }
}

/** @param {string} answer */
const returned = (answer) =>
  ["undefined", "None"].includes(answer)
    ? "decide returned nothing."
    : `decide returned ${JSON.stringify(answer.slice(0, QUOTED_CHARS))}, which is no answer.`;
