/** Whom a table waits for, and for how long. */

import { counted, el, withShare } from "../shared/dom.js";
import { label } from "../shared/names.js";

/** @param {import("./table.js").Summary} table */
export function waitingFor({ deciding, deciding_count, waits_for_people, state, seconds_left }) {
  if (waits_for_people) return "Every person is away, so the table waits. The host can send it on.";
  if (state === "playing" && deciding_count === 0 && seconds_left === null)
    return "Nobody is ready, so the table waits.";
  const names = deciding.map(label);
  const more = deciding_count > names.length ? ` and ${deciding_count - names.length} more` : "";
  return names.length > 0 ? `Waiting for ${names.join(", ")}${more}` : "";
}

/** @param {Pick<import("./table.js").Head, "seconds" | "seconds_left">} table */
export function clock({ seconds, seconds_left }) {
  if (seconds_left === null) return null;
  const label = `${counted(seconds_left, "second")} left`;
  return withShare(
    el("div", { class: "clock", role: "timer", "aria-label": label }, seconds_left),
    seconds_left / seconds,
  );
}
