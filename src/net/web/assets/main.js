/** Picks the page by the path, and runs the header. */

import { Refusal, clearHeader, pause } from "./shared/api.js";
import { boardPage } from "./board/board.js";
import { botsPage } from "./bots/bots.js";
import { codePage } from "./code/code.js";
import { el, refresh } from "./shared/dom.js";
import { matchPage } from "./match/match.js";
import { oddsPage } from "./odds/odds.js";
import { keepPlaying, playPage } from "./play/play.js";
import { playerPage } from "./player/player.js";
import { local } from "./shared/storage.js";
import { tablePage } from "./table/table.js";
import { tablesPage } from "./tables/tables.js";

/** @type {Record<string, (main: HTMLElement, word: string) => void | Promise<void>>} */
const PAGES = {
  "": boardPage,
  play: playPage,
  code: codePage,
  bots: botsPage,
  odds: oddsPage,
  tables: tablesPage,
  table: (main, code) => (code ? tablePage(main, code) : tablesPage(main)),
  player: (main, name) => (name ? playerPage(main, name) : boardPage(main)),
  match: (main, id) => (id ? matchPage(main, id) : boardPage(main)),
};

/** Why the server may not know what a page is about. @type {Record<string, string>} */
const WHY_MISSING = {
  player:
    "The player may have been renamed or removed. A name is kept once it has played or is locked.",
  table: "A table that has played no round is not kept when it ends, or when the server stops.",
  match: "Only each player's newest matches are kept, so newer ones may have replaced it.",
};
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

if (!["play", "code"].includes(page)) keepPlaying();
run();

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
