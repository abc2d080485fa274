/** Recent matches, one after another, in the room that an empty league leaves. */

import { fetchJson, pause } from "../shared/api.js";
import { el, fill, title } from "../shared/dom.js";
import { Playback } from "../match/playback.js";

const BETWEEN_MATCHES_MS = 4_000;
/** The server lists each recent player's newest match first, so this many are a round of them. */
const ROUND = 12;

export class Tv {
  #isOn = false;
  #shown = 0;
  element = el("div", {
    class: "felt stack screen",
    role: "group",
    "aria-label": "A recent match",
    hidden: "",
  });

  /** It plays for as long as it is on the page. @param {HTMLElement | undefined} place */
  async moveTo(place) {
    if (!place) return this.element.remove();
    if (this.element.parentElement !== place) place.append(this.element);
    if (this.#isOn) return;
    this.#isOn = true;
    while (this.element.isConnected) {
      const { match } = await fetchJson(`/api/tv?skip=${this.#shown % ROUND}`).catch(() => ({}));
      if (match) {
        const playback = new Playback(match);
        const heading = el(
          "a",
          { href: `/match/${match.id}` },
          `A recent match of ${title(match.game)}`,
        );
        fill(this.element, el("h3", {}, heading), playback.scene).hidden = false;
        this.#shown += 1;
        await playback.play();
      }
      await pause(BETWEEN_MATCHES_MS);
    }
    this.#isOn = false;
  }
}
