/** One kept match, to step through or to play. */

import { fetchJson } from "../shared/api.js";
import { el, fill, moment, title } from "../shared/dom.js";
import { label } from "../shared/names.js";
import { chanceChart } from "./chance.js";
import { mistakeLists } from "./mistakes.js";
import { Playback } from "./playback.js";
import { steppedTranscript } from "./transcript.js";

/** @typedef {import("./playback.js").Kept} Kept */

/**
 * @param {HTMLElement} main
 * @param {string} id
 */
export async function matchPage(main, id) {
  /** @type {Kept} */
  const match = await fetchJson(`/api/matches/${id}`);
  const names = match.players.map(label).join(" against ");
  document.title = `${names} - Dicehall`;
  const playback = new Playback(match, () => {
    toggle.textContent = playback.isPlaying ? "Pause" : "Play";
    slider.value = String(playback.at);
    slider.setAttribute("aria-valuetext", match.story[playback.at].caption);
    chart?.point(playback.at);
    transcript.point(playback.at);
    // Browsers limit how often the address may change.
    clearTimeout(noting);
    noting = setTimeout(() => history.replaceState(null, "", `#${playback.at}`), 300);
  });
  let noting = 0;
  /** @type {(words: string, action: () => unknown, style?: string) => HTMLElement} */
  const control = (words, onclick, style = "") =>
    Object.assign(el("button", style, words), { onclick });
  const toggle = control(
    "Play",
    () => (playback.isPlaying ? playback.go(playback.at) : playback.play()),
    "primary",
  );
  const slider = el("input", {
    type: "range",
    max: String(match.story.length - 1),
    "aria-label": "Step",
  });
  slider.oninput = () => playback.go(slider.valueAsNumber);
  addEventListener("keydown", ({ key, target, altKey }) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (move && !altKey && target !== slider) playback.go(playback.at + move);
  });
  const chart = match.story[0].chance === undefined ? undefined : chanceChart(match);
  /** On a phone the scene is above the lists, and may be out of sight. @param {number} at */
  const visit = (at) => {
    playback.go(at);
    playback.scene.scrollIntoView({ block: "nearest" });
  };
  const transcript = steppedTranscript(match.story, visit);
  const controls = el(
    "div",
    "row",
    control("Back", () => playback.go(playback.at - 1)),
    toggle,
    control("Forward", () => playback.go(playback.at + 1)),
  );
  const proof = el(
    "details",
    "soft",
    el("summary", {}, "The dice were sealed before the first move"),
    el("p", {}, "Seal ", el("code", {}, match.seal)),
    el("p", {}, "Seed ", el("code", {}, match.seed)),
  );
  fill(
    main,
    el("h1", "unseen", names),
    el("p", "soft", `${title(match.game)}, ${match.mode}, ${moment(match.unix_time)}`),
    el(
      "div",
      "match",
      el(
        "div",
        "stack",
        el("section", "felt stage", playback.scene, slider, controls),
        chart?.section,
      ),
      el("section", "felt told", transcript.list),
      match.cost_measure && mistakeLists(match, visit),
    ),
    proof,
  );
  const followAddress = () => playback.go(parseInt(location.hash.slice(1)) || 0);
  addEventListener("hashchange", followAddress);
  followAddress();
}
