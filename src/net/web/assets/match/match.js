/** One kept match, to step through or to play. */

import { fetchJson } from "../shared/api.js";
import { counted, el, fill, moment, percent, refresh, title } from "../shared/dom.js";
import { label } from "../shared/names.js";
import { Playback, costInWords } from "./playback.js";
import { replay } from "./replay.js";

/** @typedef {import("./replay.js").Kept} Kept */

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
    slider.ariaValueText = playback.scene.querySelector(".caption")?.textContent ?? "";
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
    max: String(playback.steps.length - 1),
    "aria-label": "Step",
  });
  slider.oninput = () => playback.go(slider.valueAsNumber);
  addEventListener("keydown", ({ key, target, altKey }) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (move && !altKey && target !== slider) playback.go(playback.at + move);
  });
  const chart = match.game === "pig" ? chanceChart(match, playback) : undefined;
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
      chart?.section ?? el("section", "felt", replay(match)),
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
function chanceChart({ players }, playback) {
  const [steps, [first, second]] = [playback.steps, players.map(label)];
  const points = steps.flatMap(({ chance, cost, mover }, at) =>
    chance === undefined
      ? []
      : [{ at, cost, mover, x: percent(at / (steps.length - 1), 2), y: percent(1 - chance, 2) }],
  );
  const line = points
    .slice(1)
    .map(({ x, y }, at) => shape("line", { x1: points[at].x, y1: points[at].y, x2: x, y2: y }));
  const mistakes = points.filter(({ cost }) => cost);
  const dots = mistakes.map(({ x, y, mover }) =>
    shape("circle", { cx: x, cy: y, r: "0.3em", class: `by-${mover}` }),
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
    .toSorted((a, b) => isHouse(a.mover) - isHouse(b.mover) || (b.cost ?? 0) - (a.cost ?? 0))
    .map(({ at, mover, cost = 0 }) => {
      const { scores } = steps[at - 1];
      const words = `At ${scores[mover]} to ${scores[1 - mover]}, ${label(players[mover])} ${steps[at].words} It cost ${costInWords(cost)}.`;
      return el(
        "li",
        {},
        Object.assign(el("button", `by-${mover}`, words), { onclick: () => playback.go(at) }),
      );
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
    const { chance } = steps[at];
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, percent(at / (steps.length - 1), 2));
    refresh(
      now,
      chance === undefined
        ? "If both play their best from each step on."
        : `${first} ${percent(chance)}, ${second} ${percent(1 - chance)}`,
    );
  };
  return { section, point };
}
