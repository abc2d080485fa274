/** One round, slowly, with what `decide` was given, printed and answered at each question. */

import { fetchJson } from "../shared/api.js";
import { redraw } from "../shared/controls.js";
import { drawn, el, refresh } from "../shared/dom.js";
import { matchScene } from "../play/round.js";
import { kitOf } from "./starters.js";

/**
 * @typedef {import("./lane.js").Round} Round
 * @typedef {import("./lane.js").Decision} Decision
 * @typedef {{scene: () => import("../shared/dom.js").Child[], caption: string, pause: number, isAsked: boolean}} Moment
 */

const PAUSE_MS = 700;
const DECISION_MS = 1_600;

/** @type {(game: string, round: Round) => Promise<Moment[]>} */
async function matchMoments(game, { id, opponent, side }) {
  /** @type {{story: (import("../shared/duels.js").Frame & {is_asked?: boolean})[]}} */
  const { story } = await fetchJson(`/api/matches/${id}?side=${side}`);
  return story.map(({ caption, pause, is_asked = false }, at) => ({
    scene: () => matchScene({ game, opponent, side, rating: null }, story.slice(0, at + 1)),
    caption,
    pause,
    isAsked: is_asked,
  }));
}

/** @type {(game: string, round: Round) => Moment[]} */
function soloMoments(game, { lines }) {
  /** @type {import("../shared/dom.js").Draw[]} */
  const draws = [];
  return lines.flatMap(([keyword, ...fields]) => {
    if (keyword === "DICE") draws.push({ dice: fields.map(Number) });
    if (keyword === "TOTAL") draws[draws.length - 1].total = Number(fields[0]);
    if (keyword === "HOUSE") draws.push({ house: Number(fields[0]) });
    if (keyword !== "ASK" && keyword !== "RESULT") return [];
    const [soFar, isAsked] = [[...draws], keyword === "ASK"];
    const scene = () => [el("ol", "draws", ...soFar.map((draw) => drawn(draw, game)))];
    const caption = isAsked ? "Your turn." : fields[1] === "win" ? "You won." : "You lost.";
    return [{ scene, caption, pause: 1, isAsked }];
  });
}

/** A value as code would write it, with an object's fields on lines of their own. */
const written = (/** @type {string} */ name, /** @type {unknown} */ value) =>
  (typeof value === "object" && value ? Object.entries(value) : [["", value]]).map(([key, it]) => {
    const text = JSON.stringify(it).replace(/"(\w+)":/g, "$1: ");
    return `${name}${key && "."}${key} = ${text.replace(/,/g, ", ")}`;
  });

/** @param {Decision} decision */
function decisionList({ given, printed, answer }) {
  const values = Object.entries(given).flatMap(([name, value]) => written(name, value));
  /** @type {(heading: string, text: string) => HTMLElement[]} */
  const entry = (heading, text) => [el("dt", {}, heading), el("dd", {}, el("pre", {}, text))];
  return el(
    "dl",
    "decision",
    ...(answer === undefined ? [] : entry("Answered", JSON.stringify(answer))),
    ...(printed ? entry("Printed", printed) : []),
    ...entry("Given", values.join("\n")),
  );
}

export class Stepper {
  #scene = el("div", "scene");
  #controls = el("div", "row");
  #decision = el("div");
  /** @type {Moment[]} */
  #moments = [];
  /** @type {Decision[]} */
  #decisions = [];
  #at = 0;
  /** Set while it plays by itself. */
  #timer = 0;
  element = el(
    "section",
    { class: "stack", "aria-label": "Step by step", hidden: "" },
    el("div", "felt stage", this.#scene, this.#controls),
    this.#decision,
  );

  /** @type {(game: string, round: Round) => Promise<void>} */
  async show(game, round) {
    this.#moments = round.id ? await matchMoments(game, round) : soloMoments(game, round);
    [this.#decisions, this.element.hidden] = [round.decisions, false];
    this.#go(0, true);
  }

  /**
   * A match in which the code failed is dropped, so it is drawn from what the code was given.
   * @type {(game: string, call: import("./lane.js").Call) => void}
   */
  showFault(game, { round, name, decision }) {
    const event = kitOf(game).position?.(decision.given);
    const match = { game, opponent: round.opponent, side: 0, rating: null };
    const scene = round.opponent
      ? matchScene(match, [{ event, caption: "", pause: 1 }])
      : (soloMoments(game, round).pop()?.scene() ?? []);
    this.element.hidden = false;
    this.#controls.replaceChildren();
    refresh(this.#scene, ...scene);
    refresh(this.#decision, el("h3", {}, `This call of ${name} failed`), decisionList(decision));
  }

  hide() {
    clearTimeout(this.#timer);
    this.element.hidden = true;
    for (const part of [this.#scene, this.#decision]) part.replaceChildren();
  }

  /**
   * @param {number} at
   * @param {boolean} goesOn
   */
  #go(at, goesOn) {
    const end = this.#moments.length - 1;
    this.#at = Math.max(0, Math.min(at, end));
    const { scene, caption, pause, isAsked } = this.#moments[this.#at];
    clearTimeout(this.#timer);
    const wait = isAsked ? DECISION_MS : PAUSE_MS * pause;
    this.#timer = goesOn && at < end ? setTimeout(() => this.#go(at + 1, true), wait) : 0;
    refresh(this.#scene, ...scene(), el("p", "caption", caption));
    const asked = this.#moments.slice(0, this.#at + 1).filter((it) => it.isAsked).length;
    const decision = this.#decisions[asked - 1];
    refresh(
      this.#decision,
      decision && el("h3", {}, isAsked ? `Call ${asked} of decide` : `Call ${asked}, before this`),
      decision && decisionList(decision),
    );
    /** @type {(words: string, onclick: () => void) => HTMLElement} */
    const control = (words, onclick) => Object.assign(el("button", {}, words), { onclick });
    redraw(
      this.#controls,
      control("Back", () => this.#go(this.#at - 1, false)),
      this.#timer
        ? control("Pause", () => this.#go(this.#at, false))
        : control("Play", () => this.#go(this.#at === end ? 0 : this.#at, true)),
      control("Forward", () => this.#go(this.#at + 1, false)),
    );
  }
}
