/** The tables that are open, and those of the past. */

import { fetchJson, pause, showLiveness } from "../shared/api.js";
import { counted, el, moment, refresh, title } from "../shared/dom.js";

/**
 * @typedef {{code: string, game: string, seats: number, state: string}} Listing
 * @typedef {{code: string, game: string, seats: number, played: number, unix_time: number | null}} Past
 */

const LOOK_AGAIN_MS = 5_000;

/** @type {(code: string, words: string) => HTMLElement} */
const link = (code, words) =>
  el(
    "a",
    { class: "open-table", href: `/table/${code}` },
    el("span", "code", code),
    el("span", {}, words),
  );

/** @param {Listing} table */
export const tableLink = ({ code, game, seats, state }) =>
  link(code, `${title(game)}: ${counted(seats, "seat")}, ${state}`);

/** @param {Past} table */
function pastLink({ code, game, seats, played, unix_time }) {
  const words = [
    `${title(game)}: ${counted(seats, "seat")}`,
    counted(played, "round"),
    unix_time && moment(unix_time),
  ];
  return link(code, words.filter(Boolean).join(", "));
}

/** @param {HTMLElement} main */
export async function tablesPage(main) {
  document.title = "Tables - Dicehall";
  const skip = Number(new URLSearchParams(location.search).get("skip"));
  const draw = async () => {
    /** @type {[{tables: Listing[]}, {tables: Past[], has_more: boolean}]} */
    const [now, past] = await Promise.all([
      fetchJson("/api/tables"),
      fetchJson(`/api/past-tables?skip=${skip}`),
    ]);
    const open = now.tables.filter(({ state }) => state !== "over").reverse();
    const over = past.tables.filter(({ code }) => !open.some((it) => it.code === code));
    /** @type {(name: string, links: HTMLElement[], otherwise: string) => HTMLElement} */
    const list = (name, links, otherwise) =>
      el(
        "section",
        { class: "felt stack", "aria-label": name },
        el("h2", {}, name),
        links.length > 0 ? el("div", "table-list", ...links) : el("p", {}, otherwise),
      );
    refresh(
      main,
      el("h1", {}, "Tables"),
      list("Open", open.map(tableLink), "None is open. Anybody can host one, on the Play page."),
      list("Finished", over.map(pastLink), "None has finished yet."),
      past.has_more &&
        el(
          "div",
          "row",
          el("a", { class: "button", href: `/tables?skip=${skip + past.tables.length}` }, "Older"),
        ),
    );
  };
  await draw();
  for (let isLive = true; ;) {
    showLiveness(isLive);
    await pause(LOOK_AGAIN_MS);
    isLive = await draw().then(
      () => true,
      () => false,
    );
  }
}
