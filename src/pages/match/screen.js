/** Plays recent matches back, one after another. */

import { pause } from "../shared/api.js";
import { el, fill } from "../shared/dom.js";
import { Playback } from "./playback.js";

/** @typedef {import("./playback.js").Kept & {id: string}} Match */

const BETWEEN_MATCHES_MS = 4_000;

export class Screen {
  #next;
  #heading;
  #isOn = false;
  #renamings = 0;
  /** @type {Playback | undefined} */
  #playback;

  /**
   * @param {Record<string, string>} attributes
   * @param {() => Promise<Match | null>} next
   * @param {(match: Match) => string} heading
   */
  constructor(attributes, next, heading) {
    this.element = el("div", { ...attributes, role: "group", hidden: "" });
    this.#next = next;
    this.#heading = heading;
  }

  /** Plays each match to its end, for as long as the screen is on the page. */
  async play() {
    if (this.#isOn) return;
    this.#isOn = true;
    while (this.element.isConnected) {
      const renamings = this.#renamings;
      const match = await this.#next().catch(() => null);
      if (renamings !== this.#renamings) continue;
      if (match) {
        this.#playback = new Playback(match);
        const link = el("a", { href: `/match/${match.id}` }, this.#heading(match));
        fill(this.element, el("h3", {}, link), this.#playback.scene).hidden = false;
        await this.#playback.play();
      }
      await pause(BETWEEN_MATCHES_MS);
    }
    this.#isOn = false;
  }

  /**
   * Takes the match off if the admin has renamed or removed a player, since it may show that name.
   * @param {number} renamings the server's count
   */
  follow(renamings) {
    if (renamings === this.#renamings) return;
    this.#renamings = renamings;
    this.#playback?.go(0);
    fill(this.element).hidden = true;
  }
}
