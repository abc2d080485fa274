/** The front page: people and bots side by side, live. */

import { follow, showSeason } from "../shared/api.js";
import { counted, el, fill, number, refresh, title } from "../shared/dom.js";
import { GAMES, gameCalled, ordersOf } from "../shared/games.js";
import { League, ORDERS } from "./league.js";
import { recentMatches } from "./tv.js";
import { playerLink } from "../shared/names.js";
import { qrCode, sharedAddress } from "../shared/sharing.js";
import { tableLink } from "../tables/tables.js";

/**
 * @typedef {import("./league.js").Board} Board
 * @typedef {{connections: number, players: {name: string, kind: string}[]}} Online
 * @typedef {{humans: Board, bots: Board, season: string, renamings: number, online: Online, tables: import("../tables/tables.js").Listing[], url: string, game_port: number}} Hall
 */

/** A class of 30, with its teacher and one to spare. */
const PAGE_ROWS = 32;
/** What the names of those online may add up to, with room for a gap after each. */
const ONLINE_CHARS = 100;
const TYPING_MS = 200;

/** The page that has the row after so many. @param {number} rows */
export const pageAfter = (rows) => 1 + Math.floor(rows / PAGE_ROWS);

/** What the address asks for in vain, if anything. */
function slipInAddress() {
  const chosen = new URLSearchParams(location.search);
  const { game, order } = readAddress();
  const [askedGame, askedOrder] = [chosen.get("game") || game, chosen.get("order") || order];
  if (game === "all" && askedGame.toLowerCase() !== game)
    return `There is no game called "${askedGame}", so this is the board of all games.`;
  if (askedOrder.toLowerCase() !== order)
    return `This board has no order called "${askedOrder}", so it is by ${order}.`;
  return "";
}

function readAddress() {
  const chosen = new URLSearchParams(location.search);
  const game = gameCalled(chosen.get("game") ?? "")?.word ?? "all";
  const orders = ordersOf(game);
  const order = orders.find((it) => it === chosen.get("order")?.toLowerCase()) ?? orders[0];
  const page = Math.min(1e6, Math.max(1, parseInt(chosen.get("page") ?? "") || 1));
  return { game, order, page, find: chosen.get("find") ?? "" };
}

/** @param {Partial<ReturnType<typeof readAddress>>} changes */
function addressWith(changes) {
  const { page, ...rest } = { ...readAddress(), page: 1, ...changes };
  const parts = Object.entries({ ...rest, page: page > 1 ? String(page) : "" });
  return `/?${new URLSearchParams(parts.filter(([, value]) => value))}`;
}

/** @param {HTMLElement} main */
export function boardPage(main) {
  const [tabs, meaning, pager] = [
    el("div", "row spread"),
    el("p", "soft meaning"),
    el("div", "row"),
  ];
  const search = el("input", {
    type: "search",
    placeholder: "Find a name",
    "aria-label": "Find a name",
    maxlength: "40",
  });
  const people = new League(
    "People",
    el("a", { class: "button primary", href: "/play" }, "Play a round"),
  );
  const bots = new League("Bots", el("a", { class: "button", href: "/bots" }, "Get a starter bot"));
  const [joining, online] = [el("section", "felt stack"), el("section", "card stack")];
  const controls = el("div", "controls", tabs, meaning, pager, search);
  const slip = el("p", { class: "card bad slip", role: "status" });
  const columns = el(
    "div",
    "hall",
    people.section,
    bots.section,
    el("aside", "stack", joining, online),
  );
  fill(main, el("h1", "unseen", "Leaderboard"), slip, controls, columns);

  const tv = recentMatches();
  const arrange = () => {
    const { page, find } = readAddress();
    columns.dataset.sizes = `${people.size} ${bots.size}`;
    const place = [bots, people].find((it) => it.size === "empty" && page === 1 && !find)?.section;
    if (!place) tv.element.remove();
    else if (tv.element.parentElement !== place) place.append(tv.element);
    tv.play();
  };

  let stop = () => {};
  const open = () => {
    const { game, order, page, find } = readAddress();
    const games = ["all", ...GAMES.map(({ word }) => word)];
    // Between a duel and a solo game, the usual order changes with it.
    const orderFor = (/** @type {string} */ other) =>
      order !== ordersOf(game)[0] && ordersOf(other).includes(order) ? order : ordersOf(other)[0];
    fill(
      tabs,
      tabList("Game", games, game, (game) => addressWith({ game, order: orderFor(game) })),
      tabList("Order", ordersOf(game), order, (order) => addressWith({ order })),
    );
    slip.textContent = slipInAddress();
    meaning.textContent = ORDERS[order].meaning;
    if (document.activeElement !== search) search.value = find;
    stop();
    [people, bots].forEach((league) => league.clear());
    const wanted = new URLSearchParams({
      game,
      order,
      find,
      rows: `${PAGE_ROWS}`,
      skip: `${PAGE_ROWS * (page - 1)}`,
    });
    stop = follow(`/api/hall/events?${wanted}`, (/** @type {Hall} */ hall) => {
      const part = { isFirst: page === 1, isSearch: find.trim() !== "" };
      people.show(hall.humans, part);
      bots.show(hall.bots, part);
      tv.follow(hall.renamings);
      arrange();
      /** @type {(words: string, page: number) => HTMLElement} */
      const turn = (words, page) =>
        el("a", { class: "button", href: addressWith({ page }) }, words);
      refresh(
        pager,
        page > 1 && turn("Previous", page - 1),
        (hall.humans.has_more || hall.bots.has_more) && turn("Next", page + 1),
      );
      refresh(joining, ...howToJoin(hall));
      refresh(online, ...whoIsHere(hall.online));
      showSeason(hall.season);
    });
  };
  controls.addEventListener("click", (event) => {
    if (!(event.target instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    history.pushState(null, "", event.target.href);
    open();
  });
  let typing = 0;
  search.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(
      () => (history.replaceState(null, "", addressWith({ find: search.value })), open()),
      TYPING_MS,
    );
  };
  addEventListener("popstate", open);
  open();
}

/** @type {(name: string, choices: string[], chosen: string, address: (choice: string) => string) => HTMLElement} */
function tabList(name, choices, chosen, address) {
  const link = (/** @type {string} */ choice) =>
    el(
      "a",
      { href: address(choice), ...(choice === chosen && { "aria-current": "true" }) },
      title(choice),
    );
  return el("nav", { class: "tabs", "aria-label": name }, ...choices.map(link));
}

/** @param {Hall} hall */
function howToJoin({ url, game_port, tables }) {
  const { host, hostname } = sharedAddress(url);
  return [
    el("h2", {}, "Join in"),
    qrCode(url, "/play"),
    el(
      "div",
      {},
      el("h3", {}, "In a browser"),
      el("a", { class: "address", href: "/play" }, host, el("wbr"), "/play"),
    ),
    el("div", {}, el("h3", {}, "In a terminal"), el("code", {}, `telnet ${hostname} ${game_port}`)),
    tables.length > 0 && el("div", {}, el("h3", {}, "Tables"), ...tables.map(tableLink)),
  ];
}

/** @param {Online} online */
function whoIsHere({ connections, players }) {
  const names = [...new Set(players.map(({ name }) => name))];
  let room = ONLINE_CHARS;
  const shown = names.filter((name) => (room -= name.length + 5) >= 0);
  const tags = shown.map((name) => el("li", "tag", playerLink(name)));
  return [
    el(
      "div",
      "row spread",
      el("h2", {}, "Online"),
      el("span", "soft", counted(connections, "connection")),
    ),
    el(
      "ul",
      "row online",
      ...tags,
      names.length > shown.length &&
        el("li", "soft", `and ${number(names.length - shown.length)} more`),
    ),
  ];
}
