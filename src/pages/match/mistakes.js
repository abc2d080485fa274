/** Where a kept match turned, and each player's mistakes, the worst first. */

import { counted, el, percent } from "../shared/dom.js";
import { label } from "../shared/names.js";

/** @param {number} cost */
const costInWords = (cost) => (cost < 0.0005 ? "under 0.1%" : percent(cost, 1));

/**
 * @param {import("./playback.js").Kept} match
 * @param {(at: number) => void} go
 */
export function mistakeLists({ players, story, cost_measure }, go) {
  const all = story
    .flatMap(({ mistake, caption }, at) => (mistake ? [{ ...mistake, caption, at }] : []))
    .sort((a, b) => b.cost - a.cost);
  const isTwin = players[0].name === players[1].name;
  /** @param {number} side */
  const list = (side) => {
    const name = label(players[side]) + (isTwin ? ` (${side + 1})` : "");
    const own = all.filter((it) => it.side === side);
    const items = own.map(({ caption, cost, at }) => {
      const item = el("button", `by-${side}`, `${caption} It cost ${costInWords(cost)}.`);
      return el("li", {}, Object.assign(item, { onclick: () => go(at) }));
    });
    return [
      el("h3", {}, `${name}: ${own.length ? counted(own.length, "mistake") : "no clear mistake"}`),
      own.length > 0 &&
        el("ol", { class: "mistakes", "aria-label": `Mistakes of ${name}` }, ...items),
    ];
  };
  const turning = story.findIndex((frame) => frame.turning_point);
  const turningPoint = [
    el("h2", {}, "Where it turned"),
    el(
      "ol",
      "mistakes",
      el(
        "li",
        {},
        Object.assign(el("button", {}, story[turning]?.turning_point), {
          onclick: () => go(turning),
        }),
      ),
    ),
  ];
  const sides = players[0].kind === "house" ? [1, 0] : [0, 1];
  return el(
    "section",
    "card stack judgement",
    ...(turning >= 0 ? turningPoint : []),
    el("h2", {}, "The worst moves"),
    ...sides.flatMap(list),
    all.length > 0 && el("small", "soft", cost_measure),
  );
}
