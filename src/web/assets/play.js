/** Playing in the browser. It knows no rules: it sends requests, and shows the replies. */

import { follow, showLiveness } from "./api.js";
import { counted, el, fill, playerLink, refresh, title } from "./dom.js";
import { gameCalled } from "./games.js";
import { Line } from "./line.js";
import { Stage, keyButton } from "./round.js";
import { clock, podium, waitingFor } from "./table.js";

/** @typedef {import("./line.js").Reply} Reply */

const RECONNECT_MS = 1_000;
/** How long a result stays up at a table, if the clock allows. */
const RESULT_MS = 2_000;
/** How much later than the server the page may have started a question's clock. */
const LATENCY_MS = 500;

/** @param {HTMLElement} main */
export function playPage(main) {
  document.title = "Play - Dicehall";
  new Client(main).connect();
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type !== "checkbox";
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.repeat ||
      (isTyping && event.key !== "Escape")
    )
      return;
    const buttons = [...main.querySelectorAll("button")].filter((button) => !button.disabled);
    const pressed = buttons.find(
      (it) => it.getAttribute("aria-keyshortcuts")?.toLowerCase() === event.key.toLowerCase(),
    );
    if (pressed) event.preventDefault();
    pressed?.click();
  });
}

/**
 * @param {string} label
 * @param {HTMLInputElement[]} inputs each is labelled by its name
 * @param {() => void} submit
 */
function form(label, inputs, submit) {
  const element = el(
    "form",
    "stack",
    ...inputs.map((input) => el("label", {}, input.name, input)),
    el("button", {}, label),
  );
  element.onsubmit = (event) => {
    event.preventDefault();
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    submit();
  };
  return element;
}

class Client {
  /** @type {Line | undefined} */
  #line;
  #stage = new Stage();
  #name = "";
  #game = "";
  /** A request is unanswered. */
  #pending = false;
  #askedAt = 0;
  /** @type {{code: string, seconds: number, stop: () => void, timer: number} | undefined} */
  #seat;

  #games = el("div", { class: "games", role: "group", "aria-label": "Games" });
  #error = el("p", { class: "error", role: "alert" });
  #notice = el("p", { class: "notice", role: "status" });
  #standing = el("p", "soft", "You are a guest. Take a name to get on the board.");
  #rules = el("ul", "rules");
  #nameInput = el("input", {
    name: "Name",
    required: "",
    autocomplete: "username",
    autocapitalize: "none",
  });
  #secretInput = el("input", {
    name: "Secret, to lock it (optional)",
    type: "password",
    autocomplete: "current-password",
  });
  #codeInput = el("input", { name: "Table code", required: "", autocomplete: "off" });
  #practice = el("input", { type: "checkbox" });
  #coach = el("input", { type: "checkbox" });

  /** @param {HTMLElement} main */
  constructor(main) {
    this.#nameInput.value = sessionStorage.getItem("name") ?? "";
    this.#secretInput.value = sessionStorage.getItem("secret") ?? "";
    this.#codeInput.value = new URLSearchParams(location.search).get("table") ?? "";
    this.#coach.onchange = () => this.#tellCoach();
    const switches = [
      el("label", "row", this.#practice, "Practice, with hints"),
      el("label", "row", this.#coach, "Coach: point out my mistakes"),
    ];
    const aside = el(
      "aside",
      "stack",
      el(
        "section",
        "card stack",
        this.#standing,
        form("Take this name", [this.#nameInput, this.#secretInput], () => this.#logIn()),
      ),
      el(
        "section",
        "card",
        form("Join the table", [this.#codeInput], () => this.#join()),
      ),
      el("section", "card stack", ...switches, this.#rules),
    );
    fill(
      main,
      el("h1", "unseen", "Play"),
      el(
        "div",
        "play",
        el("div", "stack", this.#games, this.#notice, this.#error, this.#stage.section),
        aside,
      ),
    );
  }

  async connect() {
    const wasSeated = this.#unseat();
    this.#line?.close();
    this.#line = new Line(
      (bye) => this.#lost(bye),
      (words) => fill(this.#notice, `From the host: ${words}`),
    );
    this.#name = "";
    await this.#ask("bot");
    showLiveness(true);
    const games = (await this.#ask("games")).lines.filter(([keyword]) => keyword === "GAME");
    fill(
      this.#games,
      ...games.map(([, game, ...words], at) => {
        const button = keyButton(title(game), String(at + 1), () => this.#play(game));
        return fill(
          button,
          el("strong", {}, ...button.childNodes),
          el("small", {}, words.join(" ")),
        );
      }),
    );
    this.#lobby();
    await this.#tellCoach();
    if (this.#nameInput.value) await this.#logIn();
    if (wasSeated) await this.#join();
  }

  /** @param {string[] | undefined} bye */
  #lost(bye) {
    this.#busy(true);
    this.#error.textContent = bye?.slice(2).join(" ") ?? "";
    if (bye && bye[1] !== "shutdown") {
      this.#stage.say(
        "The server has hung up.",
        keyButton("Connect again", "a", () => this.connect(), "primary"),
      );
    } else {
      showLiveness(false);
      setTimeout(() => this.connect(), RECONNECT_MS);
    }
  }

  /**
   * @param {string} request
   * @returns {Promise<Reply>}
   */
  async #ask(request) {
    this.#pending = true;
    const reply = await /** @type {Line} */ (this.#line).ask(request);
    this.#pending = false;
    this.#error.textContent = reply.last[0] === "ERR" ? reply.last.slice(2).join(" ") : "";
    return reply;
  }

  /**
   * Sends a login or a join. After a refusal, a bare `bot` says that playing on is wanted.
   * @param {string} request
   */
  async #enter(request) {
    const { last } = await this.#ask(request);
    if (last[0] === "ERR" && last[1] !== "busy") await this.#line?.ask("bot");
    return last[0] === "OK" ? last : undefined;
  }

  #tellCoach() {
    return this.#line?.ask(`coach ${this.#coach.checked ? "on" : "off"}`);
  }

  async #logIn() {
    // As two words, "Mary Johnson" would be a name and a secret.
    const [name, secret] = [
      this.#nameInput.value.trim().replace(/\s+/g, "_"),
      this.#secretInput.value,
    ];
    const reply = await this.#enter(`name ${name} ${secret}`);
    if (!reply) return;
    this.#name = this.#nameInput.value = reply[2];
    sessionStorage.setItem("name", name);
    sessionStorage.setItem("secret", secret);
    await this.#showStanding();
  }

  async #showStanding() {
    const rows = this.#name ? (await this.#line?.ask("rank"))?.lines : undefined;
    if (!rows) return;
    const own = rows.find(
      ([keyword, , name, kind]) => keyword === "ROW" && name === this.#name && kind === "human",
    );
    const place = own
      ? `: number ${own[1]}, with ${counted(Number(own[5]), "win")} in ${counted(Number(own[4]), "round")}.`
      : ".";
    fill(this.#standing, "Playing as ", el("b", {}, playerLink(this.#name)), place);
  }

  /** @param {boolean} busy */
  #busy(busy) {
    for (const button of this.#games.querySelectorAll("button")) button.disabled = busy;
    fill(this.#stage.extras);
  }

  #lobby() {
    this.#unseat();
    this.#busy(false);
    this.#stage.begin("twentyone");
    this.#stage.show([["DICE", "5", "2"]]);
    this.#stage.say("Pick a game to start.");
  }

  /** @param {string} game */
  async #explain(game) {
    if (game === this.#game) return;
    this.#game = game;
    const { lines } = await this.#ask(`rules ${game}`);
    fill(this.#rules, ...lines.slice(0, -1).map((words) => el("li", {}, words.slice(1).join(" "))));
  }

  /** @param {string} game */
  async #play(game) {
    if (this.#pending) return;
    await this.#explain(game);
    if (this.#seat) this.#stage.say("Waiting for the table.");
    await this.#move(
      `${this.#practice.checked && !this.#seat ? "practice" : "play"} ${game}`,
      true,
    );
  }

  /**
   * Sends a request that moves the round on, and shows where that leaves it.
   * @param {string} request
   */
  async #move(request, isNewRound = false) {
    if (this.#pending) return;
    if (this.#seat && !isNewRound) this.#stage.say("Waiting for the others.");
    const { lines, last } = await this.#ask(request);
    if (last[0] === "ERR") return this.#seat && this.#stage.say("", this.#again("Try again"));
    if (isNewRound) this.#stage.begin(this.#game);
    this.#stage.show(lines);
    if (last[0] === "ASK") this.#question(last);
    else if (last[0] === "RESULT") await this.#result(last, lines[0][0] === "TIMEOUT");
    else if (last[1] === "over") this.#stage.say("The table is over.");
    else this.#lobby();
  }

  /** @param {string[]} line */
  #question(line) {
    this.#stage.ask(line, (answer) => this.#move(answer));
    this.#askedAt = performance.now();
    if (this.#seat) return;
    this.#busy(true);
    const hint = keyButton("Hint", "h", async () =>
      this.#stage.show((await this.#ask("hint")).lines),
    );
    fill(
      this.#stage.extras,
      (this.#practice.checked || !this.#name) && hint,
      keyButton("Leave", "Escape", () => this.#move("leave")),
    );
  }

  /**
   * @param {string[]} line
   * @param {boolean} timedOut
   */
  async #result(line, timedOut) {
    await this.#showStanding();
    if (!this.#seat) this.#busy(false);
    if (!this.#seat || timedOut)
      return this.#stage.finish(line, this.#again(timedOut ? "Deal me in" : "Again"));
    this.#stage.finish(line);
    this.#seat.timer = setTimeout(
      () => this.#play(this.#game),
      Math.min(RESULT_MS, 300 * this.#seat.seconds),
    );
  }

  /** @param {string} label */
  #again(label) {
    return keyButton(label, "a", () => this.#play(this.#game), "primary");
  }

  async #join() {
    if (!this.#name && this.#nameInput.value) await this.#logIn();
    if (!this.#name) {
      this.#error.textContent ||= "A seat needs a name. Take one first.";
      return this.#nameInput.focus();
    }
    const reply = await this.#enter(`join ${this.#codeInput.value}`);
    if (!reply) return;
    const [, , code, game] = reply;
    if (gameCalled(game)?.is_duel) {
      await this.#ask("leave");
      this.#error.textContent = `This page cannot play ${title(game)}. Join ${code} with telnet, or with a bot.`;
      return;
    }
    const events = `/api/tables/${code}/summary/events?name=${encodeURIComponent(this.#name)}`;
    const stop = follow(events, ({ table, seat }) => this.#showTable(table, seat));
    this.#seat = { code, seconds: 1, stop, timer: 0 };
    this.#busy(true);
    this.#stage.begin(game);
    this.#stage.section.scrollIntoView({ block: "nearest" });
    // Requests wait their turn behind the table, but hanging up leaves it at once.
    fill(
      this.#stage.extras,
      keyButton("Leave the table", "Escape", () => this.#unseat() && this.connect()),
    );
    await this.#play(game);
  }

  /**
   * @param {import("./table.js").Summary} table
   * @param {import("./table.js").Seat | null} own
   */
  #showTable(table, own) {
    if (!this.#seat) return;
    this.#seat.seconds = table.seconds;
    const progress = {
      waiting: "The host will start soon.",
      playing: `Round ${table.round} of ${table.rounds}.`,
    }[table.state];
    const place =
      own &&
      table.played > 0 &&
      `You are number ${own.rank} of ${table.seat_count}, with ${counted(own.wins, "win")}.`;
    const words = el("p", {}, [progress, place, waitingFor(table)].filter(Boolean).join(" "));
    refresh(
      this.#stage.table,
      el("span", "code prompt", table.code),
      words,
      clock(table),
      table.state === "over" && podium(table),
    );
    // The end of a missed round is held until the next request, and any answer fetches it.
    const isLate = performance.now() - this.#askedAt > 1000 * table.seconds - LATENCY_MS;
    if (own?.status === "away" && isLate && this.#stage.isAsking()) this.#move("n");
  }

  /** Forgets the seat, and says whether there was one. */
  #unseat() {
    const seat = this.#seat;
    this.#seat = undefined;
    seat?.stop();
    clearTimeout(seat?.timer);
    fill(this.#stage.table);
    return seat !== undefined;
  }
}
