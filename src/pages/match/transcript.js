/** A kept match as a list of its steps, which follows the playback and leads it. */

import { el } from "../shared/dom.js";

/**
 * @param {import("../shared/duels.js").Frame[]} story
 * @param {(at: number) => void} go
 */
export function steppedTranscript(story, go) {
  const lines = story.map(({ caption, mistake }, at) => {
    const line = el("button", { class: mistake ? "faulted" : "", tabindex: "-1" }, caption);
    return Object.assign(line, { onclick: () => go(at) });
  });
  const list = el(
    "ol",
    { class: "replay", "aria-label": "Replay" },
    ...lines.map((line) => el("li", {}, line)),
  );
  let current = lines[0];
  /** Only the present line is a stop for the tab key. @param {number} at */
  const point = (at) => {
    current.removeAttribute("aria-current");
    current.tabIndex = -1;
    current = lines[at];
    current.setAttribute("aria-current", "step");
    current.tabIndex = 0;
    if (list.contains(document.activeElement)) current.focus({ preventScroll: true });
    // `scrollIntoView` would move the page too.
    const [top, room] = [current.offsetTop, list.clientHeight - current.offsetHeight];
    if (top < list.scrollTop || top > list.scrollTop + room) list.scrollTop = top - room / 2;
  };
  return { list, point };
}
