/** Plays a piece of code as a bot, over one connection. It draws nothing. */

import { gameCalled } from "../shared/games.js";
import { Connection, Trouble } from "./connection.js";
import { Lane, forSandbox } from "./lane.js";
import { withProbes } from "./probes.js";
import { kitOf, versionOf } from "./starters.js";

/**
 * @typedef {import("./lane.js").Call} Call
 * @typedef {import("./lane.js").Round} Round
 *
 * @typedef {object} Series
 * @property {string} request that starts each round
 * @property {number} rounds
 * @property {number} lanes matches that are open at once, or 0 where the server has no lanes
 *
 * @typedef {Series & {game: string, code: string, language: string, table?: string, trial?: Series, isExam?: boolean}} Plan
 *   Play that counts has a trial of practice first, so that code that fails at once costs nothing.
 * @typedef {{words: string, line?: number, call?: Call}} Fault
 */

const LISTED_LOSSES = 6;
const KEPT_PRINT_CHARS = 6_000;
const QUOTED_CHARS = 40;

export class Run {
  #sandbox;
  #changed;
  #kit;
  /** @type {Connection | undefined} */
  #connection;
  /** Replies come in order, so each is for the lane that has waited longest. @type {Lane[]} */
  #waiting = [];
  plan;
  version;
  /** The code has the variables that its last run left. */
  goesOn;
  played = 0;
  wins = 0;
  /**
   * This has whether each round was won, in the order that they began, with a gap for each open one.
   * In the order of their ends, short matches would come first, and those are seldom a fair sample.
   * @type {boolean[]}
   */
  results = [];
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
  #hasLeft = false;

  /**
   * @param {Plan} plan
   * @param {import("./sandbox.js").Sandbox} sandbox is closed if the code fails, or is interrupted
   * @param {() => void} changed
   */
  constructor(plan, sandbox, changed) {
    this.plan = plan;
    this.#sandbox = sandbox;
    this.#changed = changed;
    this.#kit = kitOf(plan.game);
    this.version = versionOf(plan.code);
    this.goesOn = sandbox.holds(plan.code);
  }

  /** Begins no more rounds, and lets the open ones finish. */
  stop() {
    this.isStopped = true;
    const isBetweenRounds = this.plan.table && this.#waiting[0] && !this.#waiting[0].asked;
    if (this.waitsFor || isBetweenRounds || this.plan.isExam) this.leave();
  }

  /** Ends the run at once. What is open in a lane counts for nothing, and any other round is lost. */
  leave() {
    this.isStopped = this.#hasLeft = true;
    this.#sandbox.interrupt();
    this.#connection?.close();
  }

  /** @param {() => Promise<string>} login gives a bot's first request */
  async go(login) {
    try {
      await this.#load();
      if (this.#mayGoOn) await this.#visit(await login());
    } catch (why) {
      if (this.#mayGoOn) this.trouble = why instanceof Error ? why.message : String(why);
    }
    this.#connection?.close();
    if (this.fault) this.#sandbox.close();
  }

  get #mayGoOn() {
    return !this.#hasLeft && !this.fault;
  }

  async #load() {
    await this.#sandbox.ready();
    const reply = await this.#sandbox.load(this.plan.code);
    if (reply.isLost) return this.#diagnose([], reply);
    this.printed = reply.printed ?? "";
    if (reply.fault) this.fault = { words: reply.fault, line: reply.line };
  }

  /** Python has its own means to follow the lines. */
  get #probed() {
    return this.plan.language === "js" ? withProbes(this.plan.code) : this.plan.code;
  }

  /** @param {string} login */
  async #visit(login) {
    const { game, table, trial } = this.plan;
    if (!this.#mayGoOn) return;
    const connection = (this.#connection = new Connection());
    await connection.demand(login);
    await connection.demand(`version ${this.version}`);
    if (!gameCalled(game)?.is_duel) await connection.demand("coach on");
    if (trial) await this.#play(connection, trial, () => {});
    if (!this.#mayGoOn || this.isStopped) return;
    if (table) {
      await connection.demand(`join ${table}`);
      this.#await(`Seated at table ${table}, and waiting`);
    }
    await this.#play(connection, this.plan, (round) => this.#count(round));
  }

  /** @param {string} words */
  #await(words) {
    this.waitsFor = words;
    this.#changed();
  }

  /** @type {(connection: Connection, series: Series, ended: (round: Round) => void) => Promise<void>} */
  async #play(connection, { request, rounds, lanes }, ended) {
    const numbers = lanes ? Array.from({ length: lanes }, (_, at) => lanes - at) : [0];
    const idle = numbers.map((number) => new Lane(this.plan.game, number));
    /** @param {number} most */
    const begin = (most) => {
      for (let lane; most-- > 0 && rounds > 0 && !this.isStopped && (lane = idle.pop()); rounds--) {
        lane.beginRound();
        this.#send(lane, request);
      }
    };
    let begun = 0;
    begin(idle.length);
    while (this.#waiting.length > 0 && this.#mayGoOn) {
      /** @type {Call[]} */
      const wave = [];
      for (const reply of await connection.replies()) {
        const lane = /** @type {Lane} */ (this.#waiting.shift());
        const [keyword, code, ...words] = reply[reply.length - 1];
        if (keyword === "ERR" && lane.asked) return this.#blame(lane.asked, words.join(" "));
        if (keyword === "ERR" && !(lanes && code === "limit")) throw new Trouble(words.join(" "));
        if (keyword !== "ERR") lane.round.place ??= begun++;
        wave.push(...lane.hear(reply));
        if (keyword !== "ASK") idle.push(lane);
        if (keyword === "ERR") rounds++;
        if (keyword !== "RESULT") continue;
        ended(lane.round);
        // The second lane is one that was refused before, and may have room now.
        begin(2);
      }
      this.#await("");
      await this.#work(wave);
    }
  }

  /** @type {(lane: Lane, request: string) => void} */
  #send(lane, request) {
    this.#connection?.send(lane.numbered(request));
    this.#waiting.push(lane);
  }

  /**
   * Hands the sandbox a whole wave. Slow code gives its answers in several parts.
   * @param {Call[]} wave
   */
  async #work(wave) {
    for (let calls = wave.map(forSandbox); wave.length > 0 && this.#mayGoOn; calls = []) {
      const reply = await this.#sandbox.request("work", JSON.stringify(calls));
      const { results, fault, line } = reply;
      if (this.#hasLeft) return;
      if (!results?.length) return this.#diagnose(wave, reply);
      this.#changed();
      const done = wave.splice(0, results.length);
      for (const [at, call] of done.entries()) {
        const [answer, printed] = results[at];
        call.decision.printed = printed;
        if (printed) this.printed = (this.printed + printed).slice(-KEPT_PRINT_CHARS);
        if (fault && at === done.length - 1) this.fault = { words: fault, line, call };
        else if (call.name === "decide" && !this.#answer(call, answer))
          return this.#blame(call, `${returned(answer)} ${this.#kit.wanted}`);
      }
    }
  }

  /**
   * Sends what decide returned, and says whether that has the form of an answer.
   * @type {(call: Call, answer: string) => boolean}
   */
  #answer({ lane, decision }, answer) {
    decision.answer = answer;
    // The connection is logged in, so it must carry nothing from the code but an answer.
    const isAnswer = this.#kit.answers.test(answer.trim());
    if (isAnswer) this.#send(lane, answer.trim().replace(/ +/, " "));
    return isAnswer;
  }

  /**
   * A worker that hangs or dies cannot say where. So a new one makes the same calls, and is watched.
   * Code that depends on chance or on earlier calls may not fail again, and then there is no line.
   * @type {(wave: Call[], reply: import("./sandbox.js").Reply) => Promise<void>}
   */
  async #diagnose(wave, reply) {
    const { fault: words = "Your code has stopped answering.", printed = "", hasHung } = reply;
    this.printed = (this.printed + printed).slice(-KEPT_PRINT_CHARS);
    this.#connection?.close();
    this.#await("Looking for the line");
    const sandbox = (this.#sandbox = this.#sandbox.sibling());
    const ask = () =>
      sandbox.request(
        "diagnose",
        this.#probed,
        JSON.stringify(wave.map(forSandbox)),
        Boolean(hasHung),
      );
    /** @type {import("./sandbox.js").Reply} */
    const { line, results, fault } = await sandbox.ready().then(ask, () => ({}));
    const isOfOneLane = wave.every(({ lane }) => lane === wave[0].lane);
    const call = results
      ? wave[results.length - 1]
      : isOfOneLane
        ? wave[wave.length - 1]
        : undefined;
    if (call) call.decision.printed = results?.[results.length - 1][1] ?? printed;
    this.fault = { words: (line && fault) || words, line, call };
  }

  /**
   * Finds the line that returned a bad answer.
   * @type {(call: Call, words: string) => Promise<void>}
   */
  async #blame(call, words) {
    const asked = JSON.stringify(forSandbox(call));
    const { line } = await this.#sandbox.request(
      "trace",
      this.#probed,
      asked,
      call.decision.answer,
    );
    this.fault = { words, line, call };
  }

  /** @param {Round} round */
  #count(round) {
    [this.last, this.played, this.wins] = [round, this.played + 1, this.wins + Number(round.won)];
    this.results[Number(round.place)] = round.won;
    if (!round.won && round.id) this.losses = [round, ...this.losses].slice(0, LISTED_LOSSES);
    let asked = 0;
    for (const [keyword, better, cost] of round.lines) {
      if (keyword === "ASK") asked++;
      if (keyword === "UNKEPT") this.unkept++;
      if (keyword !== "COACH") continue;
      const given = Object.entries(round.decisions[asked - 1]?.given ?? {});
      const key = given.map(([name, value]) => `${name} is ${value}`).join(" and ");
      const before = this.mistakes.get(key) ?? { count: 0, cost: 0 };
      this.mistakes.set(key, { count: before.count + 1, cost: before.cost + Number(cost), better });
    }
  }
}

/** @param {string} answer */
const returned = (answer) =>
  ["undefined", "None"].includes(answer)
    ? "decide returned nothing."
    : `decide returned ${JSON.stringify(answer.slice(0, QUOTED_CHARS))}, which is no answer.`;
