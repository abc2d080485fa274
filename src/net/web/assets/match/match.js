/** One kept match, to step through or to play. */

import { fetchJson } from "../shared/api.js";
import { counted, el, fill, moment, percent, refresh, title } from "../shared/dom.js";
import { transcript } from "../shared/duels.js";
import { label } from "../shared/names.js";
import { Playback } from "./playback.js";

/** @typedef {import("./playback.js").Kept} Kept */

/** @param {number} cost */
const costInWords = (cost) => (cost < 0.0005 ? "under 0.1%" : percent(cost, 1));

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
  const chart = match.story[0].chance === undefined ? undefined : chanceChart(match, playback);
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
      el("section", "felt stage", playback.scene, slider, controls),
      chart?.section ?? el("section", "felt", transcript(match.story)),
    ),
    proof,
  );
  playback.go(parseInt(location.hash.slice(1)) || 0);
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Node[]) => Element} */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, ...children);
}

/**
 * The starter's chance to win at each step, with best play from there on.
 * @param {Kept} match
 * @param {Playback} playback
 */
function chanceChart({ players, story }, playback) {
  const [first, second] = players.map(label);
  /** @param {number} at */
  const across = (at) => percent(at / (story.length - 1), 2);
  const points = story.map(({ chance = 0 }, at) => ({ x: across(at), y: percent(1 - chance, 2) }));
  const line = points
    .slice(1)
    .map(({ x, y }, at) => shape("line", { x1: points[at].x, y1: points[at].y, x2: x, y2: y }));
  const mistakes = story.flatMap(({ mistake }, at) => (mistake ? [{ ...mistake, at }] : []));
  const dots = mistakes.map(({ at, side }) =>
    shape("circle", { cx: points[at].x, cy: points[at].y, r: "0.3em", class: `by-${side}` }),
  );
  const [cursor, now] = [shape("line", { class: "cursor", y2: "100%" }), el("p")];
  const picture = shape(
    "svg",
    { class: "chance", role: "img", "aria-label": "The chance to win, move by move" },
    shape("line", { class: "even", x2: "100%", y1: "50%", y2: "50%" }),
    cursor,
    ...line,
    ...dots,
  );
  const isHouse = (/** @type {number} */ side) => Number(players[side].kind === "house");
  const listed = mistakes
    .sort((a, b) => isHouse(a.side) - isHouse(b.side) || b.cost - a.cost)
    .map(({ at, side, cost }) => {
      const words = `${story[at].caption} It cost ${costInWords(cost)}.`;
      const onclick = () => playback.go(at);
      return el("li", {}, Object.assign(el("button", `by-${side}`, words), { onclick }));
    });
  const section = el(
    "section",
    "card stack",
    el("h2", {}, "The chance to win"),
    now,
    el(
      "div",
      {},
      el("small", "soft", `Top: ${first} wins`),
      picture,
      el("small", "soft", `Bottom: ${second} wins`),
    ),
    el(
      "h3",
      {},
      listed.length > 0 ? `${counted(listed.length, "mistake")}, the worst first` : "No mistakes",
    ),
    el("ol", { class: "mistakes", "aria-label": "Mistakes" }, ...listed),
  );
  /** @param {number} at */
  const point = (at) => {
    const { chance = 0 } = story[at];
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, across(at));
    refresh(now, `With best play: ${first} ${percent(chance)}, ${second} ${percent(1 - chance)}`);
  };
  return { section, point };
}
