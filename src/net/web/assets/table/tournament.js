/** A tournament in play or over: its standings, who beat whom, and a match to watch. */

import { fetchJson, pause, refetcher } from "../shared/api.js";
import { counted, el, number, rankBadge, refresh, withShare } from "../shared/dom.js";
import { label, nameplate } from "../shared/names.js";
import { Playback } from "../match/playback.js";

/**
 * @typedef {import("./table.js").Seat} Seat
 * @typedef {{name: string, kind: string}} Player
 */

/** As many as one screen holds. The rest are listed below. */
const CROSSED_SEATS = 32;
const CROSSTABLE_GAP_MS = 1_000;
const BETWEEN_MATCHES_MS = 5_000;

/** @type {(one: Player, other: Player) => string} */
const pair = (one, other) => [one.name, one.kind, other.name, other.kind].join(" ");

export class Tournament {
  #list = el("ol");
  /** One seat's wins over another, by their `pair`. @type {Map<string, number>} */
  #beat = new Map();
  /** @type {Seat[]} */
  #seats = [];
  #played = 0;
  #fetchCrosstable;
  screen = el("div", {
    class: "stack screen",
    role: "group",
    "aria-label": "A match between leaders",
  });
  standings = el(
    "section",
    { class: "card crosstable", "aria-label": "Standings" },
    this.#list,
    el(
      "p",
      "soft",
      "± is what luck may account for, and pace is per move.  A square is the row's wins over that place: ",
      el("span", "key ahead", "ahead"),
      " or ",
      el("span", "key behind", "behind"),
      ".",
    ),
  );

  /** @param {string} code */
  constructor(code) {
    const path = `/api/tables/${code}/crosstable?rows=${CROSSED_SEATS}`;
    this.#fetchCrosstable = refetcher(
      path,
      CROSSTABLE_GAP_MS,
      (/** @type {{seats: (Player & {beat: number[]})[]}} */ { seats }) => {
        this.#beat = new Map(
          seats.flatMap((one) => seats.map((other, at) => [pair(one, other), one.beat[at]])),
        );
        this.#draw();
      },
    );
    this.#playMatches(code);
  }

  /**
   * Returns the seats that it has no room for.
   * @param {import("./table.js").Table} table
   */
  show({ seats, played }) {
    const isNews =
      played !== this.#played || this.#seats.some((it, at) => it.name !== seats[at]?.name);
    if (isNews) this.#fetchCrosstable();
    [this.#seats, this.#played] = [seats.slice(0, CROSSED_SEATS), played];
    this.#draw();
    return seats.slice(CROSSED_SEATS);
  }

  #draw() {
    const seats = this.#seats;
    this.standings.style.setProperty("--count", String(seats.length));
    const heading = el(
      "li",
      { class: "soft heading", "aria-hidden": "true" },
      el("span"),
      el("span"),
      el("span", "wins", "Wins"),
      el("small", {}, "Pace"),
      el("div", "squares", ...seats.map(({ rank }) => el("span", {}, el("span", {}, rank)))),
    );
    refresh(
      this.#list,
      heading,
      ...seats.map((seat) => {
        const { rank, wins, margin, status, ms_per_move = 0, forfeits } = seat;
        const conduct = forfeits
          ? el("small", "bad", counted(forfeits, "forfeit"))
          : el("small", "soft", `${number(Math.round(ms_per_move))} ms`);
        return el(
          "li",
          status,
          rankBadge(rank),
          nameplate(seat),
          el("span", "wins", el("b", {}, number(wins)), el("small", "soft", ` ±${margin}`)),
          conduct,
          el("div", "squares", ...seats.map((other) => this.#square(seat, other))),
        );
      }),
    );
  }

  /**
   * @param {Seat} seat
   * @param {Seat} other
   */
  #square(seat, other) {
    const [won = 0, lost = 0] = [pair(seat, other), pair(other, seat)].map((it) =>
      this.#beat.get(it),
    );
    if (won + lost === 0) return el("span", seat === other ? "own" : "");
    const title = `${label(seat)} beat ${label(other)} in ${won} of ${won + lost}`;
    const square = el(
      "span",
      { class: won < lost ? "behind" : "ahead", title },
      el("span", {}, won),
    );
    return withShare(square, Math.abs(won - lost) / (won + lost));
  }

  /** Plays the newest match to its end, however many follow meanwhile. @param {string} code */
  async #playMatches(code) {
    for (;;) {
      const match = await fetchJson(`/api/tables/${code}/match`).catch(() => null);
      if (match) {
        const playback = new Playback(match);
        this.screen.replaceChildren(
          el("h3", {}, el("a", { href: `/match/${match.id}` }, "A recent match between leaders")),
          playback.scene,
        );
        await playback.play();
      }
      await pause(BETWEEN_MATCHES_MS);
    }
  }
}
