/** Opening a table, and running it. */

import { follow } from "../shared/api.js";
import { button, form, labelled, redraw } from "../shared/controls.js";
import { counted, el, title } from "../shared/dom.js";
import { GAMES } from "../shared/games.js";
import { label } from "../shared/names.js";
import { sharedAddress } from "../shared/sharing.js";

/** @typedef {import("../table/table.js").Seat & {waited_ms: number, waiting_ms: number | null, lapses: number, is_removed: boolean}} Seat */

const LISTED_DELAYS = 3;
const NOTABLE_WAIT_MS = 1000;

/** @type {(value: string, max: string) => HTMLInputElement} */
const numberBox = (value, max) =>
  el("input", { type: "number", min: "1", max, value, required: "" });

/** @param {import("../table/table.js").Table} table */
const situation = ({ state, round, seats }) => `${state} ${round} ${seats.length}`;

/** How long the table has been waiting for it now, unless that is as quick as any move. @param {Seat} seat */
const stall = ({ waiting_ms }) => (waiting_ms && waiting_ms >= NOTABLE_WAIT_MS ? waiting_ms : 0);

/** @param {number} ms */
const inSeconds = (ms) => counted(Math.floor(ms / 1000), "second");

export class Hosting {
  #client;
  #account;
  #game = el(
    "select",
    { "aria-label": "Game" },
    ...GAMES.filter((it) => it.has_tables).map((it) => el("option", { value: it.word }, it.title)),
  );
  #rounds = numberBox("10", "10000");
  #seconds = numberBox("20", "600");
  #opening = el(
    "details",
    {},
    el("summary", {}, "Host a table"),
    form(
      "fields",
      () => this.#open(),
      labelled("Game", this.#game),
      labelled("Rounds", this.#rounds),
      labelled("Seconds to answer", this.#seconds),
      el("button", {}, "Open the table"),
    ),
  );
  #running = el("div", "stack");
  #error = el("p", { class: "error", role: "alert" });
  #followed = { code: /** @type {string | null} */ (null), stop: () => {} };
  /** @type {import("../table/table.js").Table | undefined} */
  #table;
  #isStopping = false;
  /** The teacher's page links here for hosting, which then comes first. */
  #isInvited = new URLSearchParams(location.search).has("host");
  /** The name that the host is asked about, before it is removed. */
  #removing = "";
  section = el(
    "section",
    { class: "card stack", "aria-label": "Hosting" },
    this.#running,
    this.#opening,
    this.#error,
  );

  /**
   * @param {import("./client.js").Client} client
   * @param {import("./account.js").Account} account
   */
  constructor(client, account) {
    this.#client = client;
    this.#account = account;
    this.#opening.open = this.#isInvited;
    let isFollowingALink = false;
    addEventListener("click", ({ target }) => {
      isFollowingALink = Boolean(/** @type {Element} */ (target).closest("a[href]:not([target])"));
    });
    // Only a locked name can come back to a table that has not started.
    addEventListener("beforeunload", (event) => {
      const isAtRisk = this.#table?.state === "waiting" && !client.model.you.is_locked;
      if (!isAtRisk || isFollowingALink) return;
      event.preventDefault();
      event.returnValue = "Closing this tab ends your table.";
    });
  }

  async #open() {
    const terms = [this.#game, this.#rounds, this.#seconds].map((field) => field.value).join(" ");
    if ((await this.#account.logInIfTyped()) && (await this.#client.toLobby()))
      this.#opening.open = !(await this.#client.send("host", `host ${terms}`));
  }

  draw() {
    const { model, error } = this.#client;
    const { hosted, doing } = model.you;
    if (hosted !== this.#followed.code) {
      this.#followed.stop();
      [this.#table, this.#isStopping, this.#removing] = [undefined, false, ""];
      /** @param {import("../table/table.js").Table} table */
      const show = (table) => {
        const hasMovedOn = situation(table) !== (this.#table && situation(this.#table));
        this.#table = table;
        // A refusal was about the table as it stood then.
        if (hasMovedOn && this.#client.error.part === "host") this.#client.complain("", "");
        else this.draw();
      };
      this.#followed = {
        code: hosted,
        stop: hosted ? follow(`/api/tables/${hosted}/events`, show, () => {}) : () => {},
      };
    }
    const isOn = Boolean(hosted) && this.#table?.state !== "over";
    this.#opening.hidden = isOn || doing !== "lobby";
    this.#running.hidden = !this.#table;
    this.section.hidden = !hosted && this.#opening.hidden;
    this.section.classList.toggle("hosts", (isOn || this.#isInvited) && doing === "lobby");
    this.#error.textContent = error.part === "host" ? error.words : "";
    redraw(this.#running, ...(this.#table ? this.#controls(this.#table) : []));
  }

  /** @param {import("../table/table.js").Table} table */
  #controls({ code, game, rounds, round, state, seats, url, waits_for_people }) {
    const client = this.#client;
    const { is_stopping, is_locked } = client.model.you;
    const progress =
      { waiting: "not started", playing: `round ${round} of ${rounds}` }[state] ?? "over";
    const here = seats.filter(({ status }) => state === "over" || status !== "gone");
    /** @param {boolean} isStopping */
    const ask = (isStopping) => ((this.#isStopping = isStopping), this.draw());
    const stop = () => (ask(false), client.send("host", "stop"));
    const choices = this.#isStopping
      ? [button("Keep playing", () => ask(false)), button("Yes, end it", stop)]
      : [
          (state === "waiting" || waits_for_people) &&
            button(
              waits_for_people ? "Go on without those away" : "Start",
              () => client.send("host", "start"),
              { style: "primary" },
            ),
          button("Stop", () => ask(true)),
        ];
    return [
      el("h2", {}, `You host table ${code}`),
      el("p", {}, `${title(game)}, ${counted(rounds, "round")}: ${progress}.`),
      state === "playing" &&
        is_stopping &&
        el("p", { role: "status" }, "The table ends after this round."),
      state === "waiting" &&
        !is_locked &&
        el("p", "soft", "Keep this tab open, or the table ends."),
      state !== "over" &&
        el(
          "p",
          {},
          "Players open ",
          el("code", {}, `${sharedAddress(url).host}/play?table=${code}`),
        ),
      el(
        "div",
        "row",
        ...(state === "over" || is_stopping ? [] : choices),
        el("a", { class: "button", href: `/table/${code}`, target: "_blank" }, "Projector"),
      ),
      el("p", "soft", `${counted(here.length, "seat")} taken`),
      el(
        "ul",
        { class: "row", "aria-label": "Who has joined" },
        ...here.map((seat) =>
          state === "waiting"
            ? el("li", "small", this.#removeButton(seat, `${label(seat)} ×`))
            : el("li", "tag", label(seat)),
        ),
      ),
      ...(state !== "over" && this.#removing ? this.#confirmation(this.#removing) : []),
      state === "playing" && !this.#removing && this.#delays(/** @type {Seat[]} */ (seats)),
    ];
  }

  /** @param {string} name empty to ask about nobody */
  #askToRemove(name) {
    this.#removing = name;
    this.draw();
    // The question stands below all the names, which may be off the screen.
    if (name) this.#running.lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {{name: string}} seat
   * @param {string} words
   */
  #removeButton({ name }, words) {
    return button(words, () => this.#askToRemove(name), { name: `Remove ${name}` });
  }

  /** @param {string} name */
  #confirmation(name) {
    const remove = () => (this.#askToRemove(""), this.#client.send("host", `remove ${name}`));
    return [
      el("p", { role: "alert" }, `${name} will lose any open round, and cannot join again.`),
      el(
        "div",
        "row small",
        button("Keep", () => this.#askToRemove("")),
        button("Yes, remove", remove),
      ),
    ];
  }

  /** Who holds the table up now, and then who has done so most. @param {Seat[]} seats */
  #delays(seats) {
    const slowest = seats
      .filter((it) => !it.is_removed && (it.lapses > 0 || it.waited_ms >= NOTABLE_WAIT_MS))
      .sort((a, b) => stall(b) - stall(a) || b.waited_ms - a.waited_ms)
      .slice(0, LISTED_DELAYS);
    const row = (/** @type {Seat} */ seat) => {
      const missed = seat.lapses > 0 ? `, and ${counted(seat.lapses, "clock")} missed` : "";
      const all = `${inSeconds(seat.waited_ms)} in all${missed}`;
      const words = stall(seat)
        ? el(
            "b",
            {},
            `The table is waiting for ${label(seat)}: ${inSeconds(stall(seat))} now, ${all}.`,
          )
        : `Earlier it waited for ${label(seat)}: ${all}.`;
      return el("li", "row spread small", words, this.#removeButton(seat, "Remove"));
    };
    return el(
      "ul",
      { class: "stack", "aria-label": "Who holds the table up" },
      ...slowest.map(row),
    );
  }
}
