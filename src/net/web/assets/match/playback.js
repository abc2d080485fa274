/** A kept match, step by step, with both hands shown. */

import { pause } from "../shared/api.js";
import { el, percent, refresh, sixSided } from "../shared/dom.js";
import { pigScore, shownDie } from "../play/duel.js";
import { bidInWords } from "../play/model.js";
import { label, nameplate } from "../shared/names.js";

/**
 * @typedef {import("./replay.js").Kept} Kept
 * @typedef {object} Step
 * @property {number} mover
 * @property {string} words what the mover did
 * @property {number} ms how long a room needs for it
 * @property {number[]} scores
 * @property {number[]} rolls of the turn in play
 * @property {number} total
 * @property {number[][]} hands
 * @property {{count: number, face: number} | null} bid
 * @property {boolean} isCalled
 * @property {number} [chance] the starter's, in Pig
 * @property {number} [cost] the chance that a mistake gave up
 */

const PACE_MS = { roll: 750, turn: 1_500, call: 3_200 };

/** @param {number} cost */
export const costInWords = (cost) => (cost < 0.0005 ? "under 0.1%" : percent(cost, 1));

/**
 * @param {Kept} match
 * @returns {Step[]}
 */
function stepsOf({ events, winner, forfeit }) {
  /** @type {Step[]} */
  const steps = [
    {
      mover: 0,
      words: "starts.",
      ms: PACE_MS.turn,
      scores: [0, 0],
      rolls: [],
      total: 0,
      hands: [[], []],
      bid: null,
      isCalled: false,
    },
  ];
  /** @type {(mover: number, words: string, changes?: Partial<Step>) => void} */
  const add = (mover, words, changes) => {
    steps.push({
      ...steps[steps.length - 1],
      mover,
      words,
      ms: PACE_MS.turn,
      cost: undefined,
      ...changes,
    });
  };
  events.forEach((event, at) => {
    const [{ type, player, face, count, total, cost }, last] = [event, steps[steps.length - 1]];
    const chance = event.chance === undefined || player === 0 ? event.chance : 1 - event.chance;
    if (type === "rolled") {
      const rolls = [...(last.mover === player ? last.rolls : []), face];
      if (face === 1) add(player, "rolls a 1, and loses the turn.", { rolls, total, chance });
      else
        add(player, `rolls a ${face}, for ${total}.`, { rolls, total, chance, ms: PACE_MS.roll });
    } else if (type === "roll" && cost) {
      add(player, `rolls on at ${last.total}. Holding was better.`, { chance, cost });
    } else if (type === "hold") {
      const scores = last.scores.with(player, last.scores[player] + last.total);
      add(player, `holds on ${last.total}.${cost ? " Rolling was better." : ""}`, {
        scores,
        total: 0,
        chance,
        cost,
      });
    } else if (type === "hand" && events[at - 1]?.type === "hand") {
      const hands = [0, 1].map((side) => events[side === player ? at : at - 1].dice);
      if (at === 1) steps[0].hands = hands;
      else add(last.mover, "opens the next hand.", { hands, bid: null, isCalled: false });
    } else if (type === "bid") {
      add(player, `bids ${bidInWords(event)}.`, { bid: { count, face } });
    } else if (type === "call") {
      const found = last.hands.flat().filter((it) => it === last.bid?.face || it === 6).length;
      add(player, `calls liar! There ${found === 1 ? "is" : "are"} ${found}.`, {
        isCalled: true,
        ms: PACE_MS.call,
      });
    } else if (type === "lost") add(player, "loses a die.");
  });
  if (forfeit) add(1 - winner, forfeit === "time" ? "runs out of time." : "leaves.");
  const { scores, total, mover, chance } = steps[steps.length - 1];
  const banked = forfeit ? scores : scores.with(mover, scores[mover] + total);
  add(winner, "wins.", {
    scores: banked,
    total: 0,
    chance: chance === undefined ? chance : 1 - winner,
  });
  return steps;
}

export class Playback {
  #match;
  #onStep;
  /** Names the run of `play` that is in charge, if any. @type {object | undefined} */
  #run;
  at = 0;
  scene = el("div", "scene playback");

  /**
   * @param {Kept} match
   * @param {() => void} [onStep]
   */
  constructor(match, onStep = () => {}) {
    this.#match = match;
    this.#onStep = onStep;
    this.steps = stepsOf(match);
    this.#draw();
  }

  get isPlaying() {
    return this.#run !== undefined;
  }

  /** Stops there. @param {number} at */
  go(at) {
    [this.#run, this.at] = [undefined, Math.max(0, Math.min(at, this.steps.length - 1))];
    this.#draw();
    this.#onStep();
  }

  /** Goes on to the end, or from the end starts again. */
  async play() {
    const end = this.steps.length - 1;
    this.go(this.at === end ? 0 : this.at);
    const run = (this.#run = {});
    while (this.at < end) {
      this.#draw();
      this.#onStep();
      await pause(this.steps[this.at].ms);
      if (this.#run !== run) return;
      this.at += 1;
    }
    this.go(end);
  }

  #draw() {
    const [{ game, players }, step] = [this.#match, this.steps[this.at]];
    const sides = players.map((player, side) =>
      el(
        "div",
        `side ${side === step.mover ? "moving" : ""}`,
        nameplate(player),
        ...(game === "pig" ? score(step, side) : [hand(step, side)]),
      ),
    );
    const rolls = step.rolls.map((face) => el("span", face === 1 ? "bust" : "", sixSided(face)));
    const middle =
      game === "pig"
        ? el("div", "dice turn", ...rolls)
        : el("p", "bid", step.bid && `${step.bid.count} ×`, step.bid && sixSided(step.bid.face));
    refresh(
      this.scene,
      ...sides,
      middle,
      el("p", "caption", `${label(players[step.mover])} ${step.words}`),
    );
  }
}

/** @type {(step: Step, side: number) => HTMLElement[]} */
const score = ({ scores, total, mover }, side) =>
  pigScore(scores[side], side === mover ? total : 0);

/** @type {(step: Step, side: number) => HTMLElement} */
function hand({ hands, bid, isCalled }, side) {
  return el("div", "dice", ...hands[side].map((face) => shownDie(face, isCalled ? bid : null)));
}
