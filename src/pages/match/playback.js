/** A kept match, frame by frame, with both hands shown. */

import { pause } from "../shared/api.js";
import { el, refresh } from "../shared/dom.js";
import { duelScene } from "../shared/duels.js";
import { label, nameplate } from "../shared/names.js";

/**
 * @typedef {object} Kept
 * @property {string} game
 * @property {string} mode
 * @property {number} unix_time
 * @property {string} seal
 * @property {string} seed
 * @property {string | null} cost_measure what a mistake's cost is, in a duel that has them
 * @property {{name: string, kind: string}[]} players
 * @property {import("../shared/duels.js").Frame[]} story
 */

/** A pause of 1, at the pace that a room in front of a projector can follow. */
const PAUSE_MS = 900;

export class Playback {
  #match;
  #onStep;
  /** Stands for the call of `play` that is running, if one is. @type {object | undefined} */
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
    this.#draw();
  }

  get isPlaying() {
    return this.#run !== undefined;
  }

  /** Stops there. @param {number} at */
  go(at) {
    [this.#run, this.at] = [undefined, Math.max(0, Math.min(at, this.#match.story.length - 1))];
    this.#draw();
    this.#onStep();
  }

  /** Goes on to the end, or from the end starts again. */
  async play() {
    const end = this.#match.story.length - 1;
    this.go(this.at === end ? 0 : this.at);
    const run = (this.#run = {});
    while (this.at < end) {
      this.#draw();
      this.#onStep();
      await pause(PAUSE_MS * this.#match.story[this.at].pause);
      if (this.#run !== run) return;
      this.at += 1;
    }
    this.go(end);
  }

  #draw() {
    const { game, players, story } = this.#match;
    const labels = players.map((player) => ({
      name: label({ name: player.name }),
      label: nameplate(player),
    }));
    refresh(
      this.scene,
      ...duelScene(game, story.slice(0, this.at + 1), labels, 0),
      el("p", "caption", story[this.at].caption),
    );
  }
}
