/** Picks the page by the path, and runs the header. */

import { fetchJson, showSeason } from "./shared/api.js";
import { boardPage } from "./board/board.js";
import { el, fill } from "./shared/dom.js";
import { matchPage } from "./match/match.js";
import { oddsPage } from "./odds/odds.js";
import { keepPlaying, playPage } from "./play/play.js";
import { playerPage } from "./player/player.js";
import { tablePage } from "./table/table.js";
import { tablesPage } from "./tables/tables.js";

/** @type {Record<string, (main: HTMLElement, word: string) => void | Promise<void>>} */
const PAGES = {
  "": boardPage,
  play: playPage,
  odds: oddsPage,
  tables: tablesPage,
  table: (main, code) => (code ? tablePage(main, code) : tablesPage(main)),
  player: (main, name) => (name ? playerPage(main, name) : boardPage(main)),
  match: (main, id) => (id ? matchPage(main, id) : boardPage(main)),
};

const root = document.documentElement;
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const [, page, word = ""] = location.pathname.split("/");

root.dataset.theme = localStorage.getItem("theme") ?? "";
document.querySelector("#theme")?.addEventListener("click", () => {
  const theme = root.dataset.theme;
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
});
document.querySelector(`nav a[href="/${page}"]`)?.setAttribute("aria-current", "page");

if (page !== "play") keepPlaying();
fetchJson("/api/season").then(
  ({ name }) => showSeason(name),
  () => {},
);

try {
  if (!Object.hasOwn(PAGES, page)) throw new Error("There is no such page.");
  await PAGES[page](main, word);
} catch (error) {
  const words = error instanceof Error ? error.message : "Something went wrong.";
  fill(
    main,
    el(
      "section",
      "stack invite",
      el("h1", {}, words),
      el("a", { class: "button", href: "/" }, "To the board"),
    ),
  );
}
