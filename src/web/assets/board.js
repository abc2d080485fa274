/** The front page: people and bots side by side, live. */

import { follow } from "./api.js";
import {
  counted,
  el,
  fill,
  number,
  percent,
  playerLink,
  rankBadge,
  refresh,
  signed,
  sixSided,
  title,
} from "./dom.js";
import { GAMES, gameCalled } from "./games.js";

/**
 * @typedef {{rank: number, name: string, rounds: number, wins: number, score: number}} Row
 * @typedef {{order: string, players: number, rows: Row[]}} Board
 * @typedef {{code: string, game: string, seats: number, state: string}} Listing
 * @typedef {{connections: number, players: {name: string, kind: string}[]}} Online
 * @typedef {{humans: Board, bots: Board, online: Online, tables: Listing[], url: string, game_port: number}} Hall
 */

const TABS = ["all", ...GAMES.map(({ word }) => word)];
const NAMES_SHOWN = 24;

/** @type {Record<string, (score: number) => string>} */
const SCORES = {
  wins: number,
  rate: (score) => percent(score, 2),
  chips: signed,
  skill: (score) => score.toFixed(2),
  rating: String,
};

/** @param {HTMLElement} main */
export function boardPage(main) {
  const tabs = el("div", "row spread");
  const [people, bots] = [new League("People"), new League("Bots")];
  const [joining, online] = [el("section", "felt stack"), el("section", "card stack")];
  const aside = el("aside", "stack", joining, online);
  fill(
    main,
    el("h1", "unseen", "Leaderboard"),
    tabs,
    el("div", "hall", people.section, bots.section, aside),
  );

  let stop = () => {};
  const open = () => {
    const chosen = new URLSearchParams(location.search);
    const game = TABS.find((game) => game === chosen.get("game")) ?? "all";
    const isDuel = gameCalled(game)?.is_duel ?? false;
    const orders = Object.keys(SCORES).filter(
      (order) => ({ skill: gameCalled(game)?.has_skill ?? true, rating: isDuel })[order] ?? true,
    );
    const order =
      orders.find((order) => order === chosen.get("order")) ?? (isDuel ? "rating" : "wins");
    fill(tabs, tabList("game", TABS, { game, order }), tabList("order", orders, { game, order }));
    stop();
    stop = follow(`/api/hall/events?game=${game}&order=${order}`, (/** @type {Hall} */ hall) => {
      people.show(hall.humans, el("a", { class: "button primary", href: "/play" }, "Play a round"));
      bots.show(hall.bots, el("code", {}, "bot NAME, then play 21"));
      refresh(joining, ...howToJoin(hall));
      refresh(online, ...whoIsHere(hall.online));
    });
  };
  tabs.addEventListener("click", (event) => {
    if (!(event.target instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const list = event.target.parentElement?.getAttribute("aria-label");
    history.pushState(null, "", event.target.href);
    open();
    /** @type {HTMLElement | null} */ (
      tabs.querySelector(`[aria-label="${list}"] [aria-current]`)
    )?.focus();
  });
  addEventListener("popstate", open);
  open();
}

/**
 * @param {string} name
 * @param {string[]} choices
 * @param {Record<string, string>} chosen
 */
function tabList(name, choices, chosen) {
  const links = choices.map((choice) => {
    const link = el(
      "a",
      { href: `?${new URLSearchParams({ ...chosen, [name]: choice })}` },
      title(choice),
    );
    if (choice === chosen[name]) link.setAttribute("aria-current", "true");
    return link;
  });
  return el("nav", { class: "tabs", "aria-label": title(name) }, ...links);
}

/** One column of the board. Its rows keep their elements, so that they can glide. */
class League {
  /** @type {Map<string, HTMLElement>} */
  #rows = new Map();
  #count = el("span", "soft");
  #list = el("ol");
  #invite = el("div", "stack invite");

  /** @param {string} name */
  constructor(name) {
    const heading = el("div", "row spread", el("h2", {}, name), this.#count);
    this.section = el(
      "section",
      { class: "card league", "aria-label": name },
      heading,
      this.#list,
      this.#invite,
    );
  }

  /**
   * @param {Board} board
   * @param {HTMLElement} invitation what to offer while it is empty
   */
  show({ order, players, rows }, invitation) {
    this.#count.textContent = counted(players, "player");
    this.#invite.hidden = rows.length > 0;
    const needed =
      {
        rate: "20 rounds take",
        skill: "20 rounds take",
        chips: "One bet takes",
        rating: "10 matches, or 200 for a bot, take",
      }[order] ?? "One round takes";
    refresh(
      this.#invite,
      el("span", "dice", sixSided(1)),
      el("p", {}, `Nobody yet. ${needed} first place.`),
      invitation,
    );

    const tops = new Map([...this.#rows.values()].map((item) => [item, item.offsetTop]));
    this.#rows = new Map(
      rows.map(({ name }) => [
        name,
        this.#rows.get(name) ?? el("li", {}, el("div"), el("div"), el("div")),
      ]),
    );
    const items = [...this.#rows.values()];
    rows.forEach(({ rank, name, rounds, wins, score }, at) => {
      const [place, who, points] = items[at].children;
      if (!who.firstChild) fill(who, playerLink(name), el("small"));
      who.children[1].textContent = `${counted(rounds, "round")}, ${percent(wins / rounds)} won`;
      refresh(place, rankBadge(rank));
      refresh(points, el("span", "score", SCORES[order](score)));
    });
    const shown = this.#list.children;
    if (shown.length === items.length && items.every((item, at) => shown[at] === item)) return;
    fill(this.#list, ...items);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const item of items) {
      const from = tops.get(item);
      const start =
        from === undefined
          ? { opacity: 0 }
          : { transform: `translateY(${from - item.offsetTop}px)` };
      item.animate([start, { opacity: 1, transform: "none" }], {
        duration: 330,
        easing: "ease-in-out",
      });
    }
  }
}

/**
 * The address to give others: the server's own idea of it, if this is the host's browser.
 * @param {string} url
 */
export function sharedAddress(url) {
  return new URL(
    ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"].includes(location.hostname)
      ? url
      : location.origin,
  );
}

/** @param {Hall} hall */
function howToJoin({ url, game_port, tables }) {
  const { host, hostname } = sharedAddress(url);
  const listed = tables.map(({ code, game, seats, state }) => {
    const words = el("span", {}, `${title(game)}: ${counted(seats, "seat")}, ${state}`);
    return el(
      "a",
      { class: "open-table", href: `/table/${code}` },
      el("span", "code", code),
      words,
    );
  });
  return [
    el("h2", {}, "Join in"),
    el(
      "div",
      {},
      el("h3", {}, "In a browser"),
      el("a", { class: "address", href: "/play" }, host, el("wbr"), "/play"),
    ),
    el("div", {}, el("h3", {}, "In a terminal"), el("code", {}, `telnet ${hostname} ${game_port}`)),
    listed.length > 0 && el("div", {}, el("h3", {}, "Tables"), ...listed),
  ];
}

/** @param {Online} online */
function whoIsHere({ connections, players }) {
  const names = [...new Set(players.map(({ name }) => name))];
  const tags = names.slice(0, NAMES_SHOWN).map((name) => el("li", "tag", playerLink(name)));
  return [
    el("div", "row spread", el("h2", {}, "Online"), el("span", "soft", number(connections))),
    el("ul", "row", ...tags, names.length > NAMES_SHOWN && el("li", "soft", "and more")),
  ];
}
