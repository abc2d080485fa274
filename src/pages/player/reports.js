/** Reads a player's reports again and again, and picks the one that the address asks for. */

import { Refusal, fetchOrGiveUp } from "../shared/api.js";

/**
 * docs/web.md describes these.
 * @typedef {{opponent: string, matches: number, wins: number, low: number, high: number}} Against
 * @typedef {{matches: number, rating: number, low: number, high: number}} Performance
 * @typedef {{label: string, matches: number, wins: number, unix_time: number, ladder: Performance | null, against: Against[]}} Version
 * @typedef {object} Report
 * @property {string} game
 * @property {string} kind
 * @property {string} label
 * @property {string | null} earlier
 * @property {Version[]} versions
 * @property {{opponent: string, beaten_by: string | null}[]} steps
 * @property {string} verdict
 * @property {string | null} best
 * @property {string} opponent
 * @property {"better" | "worse" | "unclear" | null} outcome
 * @property {{title: string, headings: string[], rows: [string, (number | null)[]][]}[]} tables
 * @property {number | null} skill
 * @property {string[]} advice
 * @property {import("./exams.js").Exam[]} exams
 */

const GAP_MS = 1_500;
/** What has played within this many seconds of the newest may still be running beside it. */
const RUNNING_SECONDS = 10;

/** Without a label, the address follows the newest version.
 * @type {(record: Report, label?: string) => string} */
export const addressOf = ({ game, kind }, label) =>
  `?${new URLSearchParams({ game, kind, ...(label && { label }) })}`;

/** @param {string} label */
export const versionName = (label) => (label === "-" ? "Unlabelled" : label);

/**
 * Keeps things that run side by side in their old order, or they would change places at each look.
 * @template Item
 * @param {Item[]} items the one that played last first
 * @param {Item[]} before
 * @param {(item: Item) => string} keyOf
 * @param {(item: Item) => number} timeOf
 */
function steadied(items, before, keyOf, timeOf) {
  const [keys, running] = [
    before.map(keyOf),
    items.filter((it) => timeOf(it) >= timeOf(items[0]) - RUNNING_SECONDS),
  ];
  running.sort((a, b) => keys.indexOf(keyOf(a)) - keys.indexOf(keyOf(b)));
  return [...running, ...items.filter((it) => !running.includes(it))];
}

export class Reports {
  #path;
  /** Counts the reads, so that a slow one cannot undo a later one. */
  #reads = 0;
  /** One for each record. @type {Report[]} */
  all = [];
  /** @type {Report | undefined} */
  shown;
  /** Why what is shown is not what was asked for, if it is not. */
  notice = "";
  /** Whether the address names the version that is shown. */
  isPinned = false;

  /** @param {string} word the player's name, as it stands in the path */
  constructor(word) {
    this.#path = `/api/players/${word}/reports`;
  }

  /** Puts the choice into the address, from which the next read takes it. @param {string} earlier */
  compareWith(earlier) {
    if (!this.shown) return;
    history.pushState(null, "", `${addressOf(this.shown, this.shown.label)}&earlier=${earlier}`);
    dispatchEvent(new PopStateEvent("popstate"));
  }

  /** If it fails, the last reports stay, with a notice. */
  async read() {
    const own = ++this.#reads;
    try {
      const found = await this.#fetch(new URLSearchParams(location.search));
      if (own === this.#reads) Object.assign(this, found);
    } catch (why) {
      if (!(why instanceof Refusal)) throw why;
      if (own === this.#reads) this.notice = `The report is not up to date. ${why.message}`;
    }
  }

  /** @param {URLSearchParams} asked */
  async #fetch(asked) {
    /** @type {{reports: Report[]}} */
    const { reports } = await fetchOrGiveUp(this.#path);
    const all = steadied(reports, this.all, addressOf, (it) => it.versions[0].unix_time);
    const [game, kind, wanted] = ["game", "kind", "label"].map((name) => asked.get(name));
    const fitting = all.filter(
      (it) => it.game === (game ?? it.game) && it.kind === (kind ?? it.kind),
    );
    const record = fitting[0] ?? all[0];
    if (!record) return { all, shown: undefined, notice: "" };

    const isSame = this.shown && addressOf(this.shown) === addressOf(record);
    const versions = steadied(
      record.versions,
      (isSame && this.shown?.versions) || [],
      (it) => it.label,
      (it) => it.unix_time,
    );
    const at = versions.findIndex((it) => it.label === wanted);
    const { label } = versions[Math.max(at, 0)];
    const earlier = versions.find((it) => it.label === asked.get("earlier"))?.label;
    let shown = record;
    if (label !== record.label || earlier) {
      const query = addressOf(record, label) + (earlier ? `&earlier=${earlier}` : "");
      shown = (await fetchOrGiveUp(this.#path + query)).reports[0] ?? record;
    }
    const isGone = wanted !== null && wanted !== shown.label;
    const notice = isGone ? "That version is not kept, so this is the newest." : "";
    return { all, shown: { ...shown, versions }, notice, isPinned: wanted === shown.label };
  }

  /**
   * Reads while the tab is visible, and at once when a link in `links` changes the address.
   * @param {HTMLElement} links
   * @param {() => void} draw
   * @returns {() => void} stops following
   */
  follow(links, draw) {
    let [timer, isStopped] = [0, false];
    const look = async () => {
      clearTimeout(timer);
      if (isStopped || document.hidden) return;
      await this.read();
      if (isStopped) return;
      draw();
      clearTimeout(timer);
      timer = setTimeout(look, GAP_MS);
    };
    links.onclick = (event) => {
      const link = /** @type {Element} */ (event.target).closest("a[href^='?']");
      if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey)
        return;
      event.preventDefault();
      if (link.href !== location.href) history.pushState(null, "", link.href);
      look().then(() => links.querySelector(".verdict")?.scrollIntoView({ block: "nearest" }));
    };
    addEventListener("popstate", look);
    document.addEventListener("visibilitychange", look);
    timer = setTimeout(look, GAP_MS);
    return () => void (isStopped = true);
  }
}
