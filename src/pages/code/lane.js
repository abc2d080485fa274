/** Follows one round after another, and says which calls of the code they need. */

import { kitOf } from "./starters.js";

/**
 * @typedef {{given: Record<string, unknown>, printed: string, answer?: string}} Decision
 * @typedef {{id: string, opponent: string, side: number, lines: string[][], decisions: Decision[], won: boolean, place?: number}} Round
 * @typedef {{lane: Lane, round: Round, name: "decide" | "learn", decision: Decision}} Call
 */

/** @returns {Round} */
const newRound = () => ({ id: "", opponent: "", side: 0, lines: [], decisions: [], won: false });

export class Lane {
  #listen;
  /** @type {Call[]} */
  #calls = [];
  number;
  round = newRound();
  /** The open question, or the one that was answered last. @type {Call | undefined} */
  asked;

  /**
   * @param {string} game
   * @param {number} number is 0 for play that the server does not allow in lanes
   */
  constructor(game, number) {
    this.number = number;
    this.#listen = kitOf(game).listener((hand) => this.#call("learn", { hand }));
  }

  /** @param {string} request */
  numbered = (request) => (this.number ? `${this.number}: ${request}` : request);

  beginRound() {
    [this.round, this.asked] = [newRound(), undefined];
  }

  /** @param {import("./connection.js").Reply} reply */
  hear(reply) {
    const { round } = this;
    for (const words of reply) {
      const given = this.#listen(words);
      round.lines.push(words);
      if (words[0] === "MATCH")
        [round.id, round.opponent, round.side] = [words[1], words[3], +(words[6] !== "first")];
      if (words[0] === "UNKEPT") round.id = "";
      if (words[0] === "RESULT") round.won = words[2] === "win";
      if (!given) continue;
      this.asked = this.#call("decide", given);
      round.decisions.push(this.asked.decision);
    }
    return this.#calls.splice(0);
  }

  /** @type {(name: Call["name"], given: Decision["given"]) => Call} */
  #call(name, given) {
    const call = { lane: this, round: this.round, name, decision: { given, printed: "" } };
    this.#calls.push(call);
    return call;
  }
}

/**
 * A call as the sandbox takes it. A hand goes without the last one, which the sandbox has kept.
 * @param {Call} call
 */
export const forSandbox = ({ lane, name, decision: { given } }) => [
  name,
  lane.number,
  given.hand ?? Object.values(given),
];
