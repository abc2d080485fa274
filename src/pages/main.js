/** Picks the page by the path, and runs the header. */

import { Refusal, clearHeader, pause } from "./shared/api.js";
import { el, refresh } from "./shared/dom.js";
import { local } from "./shared/storage.js";
import { hasSession } from "./play/session.js";

/**
 * Each page's modules are fetched only for that page.
 * @type {Record<string, (main: HTMLElement, word: string) => Promise<void>>}
 */
const PAGES = {
  "": async (main) => (await import("./board/board.js")).boardPage(main),
  play: async (main) => (await import("./play/play.js")).playPage(main),
  code: async (main) => (await import("./code/code.js")).codePage(main),
  admin: async (main) => (await import("./admin/admin.js")).adminPage(main),
  bots: async (main) => (await import("./bots/bots.js")).botsPage(main),
  guide: async (main, name) => (await import("./guide/guide.js")).guidePage(main, name),
  odds: async (main) => (await import("./odds/odds.js")).oddsPage(main),
  tables: async (main) => (await import("./tables/tables.js")).tablesPage(main),
  table: async (main, code) =>
    code ? (await import("./table/table.js")).tablePage(main, code) : PAGES.tables(main, ""),
  player: async (main, name) =>
    name ? (await import("./player/player.js")).playerPage(main, name) : PAGES[""](main, ""),
  match: async (main, id) =>
    id ? (await import("./match/match.js")).matchPage(main, id) : PAGES[""](main, ""),
};

/** Why the server may not know what a page is about. @type {Record<string, string>} */
const WHY_MISSING = {
  player:
    "The player may have been renamed or removed. A name is kept once it has played or is locked.",
  table: "A table that has played no round is not kept when it ends, or when the server stops.",
  match: "Only each player's newest matches are kept, so newer ones may have replaced it.",
};
const OWN_SHEETS = new Map([
  ["admin", ["admin/admin"]],
  ["bots", ["bots/bots"]],
  ["code", ["player/player", "player/report", "code/code"]],
  ["guide", ["guide/guide"]],
  ["table", ["table/projector"]],
  ["player", ["player/player", "player/report"]],
]);
const RETRY_MS = 3_000;

const root = document.documentElement;
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const [, page, word = ""] = location.pathname.split("/");

root.dataset.theme = local.get("theme") ?? "";
document.querySelector("#theme")?.addEventListener("click", () => {
  const theme = root.dataset.theme;
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  local.set("theme", root.dataset.theme);
});
document.querySelector(`nav a[href="/${page}"]`)?.setAttribute("aria-current", "page");

if (!["play", "code"].includes(page) && hasSession())
  import("./play/play.js").then(({ keepPlaying }) => keepPlaying());
addSheets(OWN_SHEETS.get(page) ?? []);
run();

/** The page stays unseen until its sheets have come. @param {string[]} names */
async function addSheets(names) {
  main.style.visibility = "hidden";
  const loads = names.map((name) => {
    const link = el("link", {
      rel: "stylesheet",
      href: new URL(`${name}.css`, import.meta.url).href,
    });
    return new Promise((done) => (document.head.appendChild(link).onload = link.onerror = done));
  });
  await Promise.all(loads);
  main.style.visibility = "";
}

async function run() {
  if (!Object.keys(PAGES).includes(page)) return explain("There is no such page.");
  try {
    await PAGES[page](main, word);
  } catch (error) {
    if (!(error instanceof Refusal)) {
      explain("Something went wrong.");
      throw error;
    }
    explain(error.message, error.isFinal ? WHY_MISSING[page] : "This page will try again.");
    if (!error.isFinal) pause(RETRY_MS).then(run);
  }
}

/**
 * Takes the place of all that the page has said.
 * @param {string} words
 * @param {string} [note]
 */
function explain(words, note) {
  document.title = "Dicehall";
  clearHeader();
  refresh(
    main,
    el(
      "section",
      { class: "stack invite", role: "alert" },
      el("h1", {}, words),
      note && el("p", {}, note),
      el("a", { class: "button", href: "/" }, "To the board"),
    ),
  );
}
