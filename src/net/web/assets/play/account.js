/** The player's name: taking it, locking it and giving it up. */

import { button, form, labelled, redraw } from "../shared/controls.js";
import { counted, el } from "../shared/dom.js";
import { playerLink } from "../shared/names.js";
import { lastOf } from "./messages.js";

/** @param {string} autocomplete */
const secretBox = (autocomplete) =>
  el("input", {
    type: "password",
    autocomplete,
    minlength: "6",
    pattern: "\\S*",
    title: "One word",
  });

export class Account {
  #client;
  #name = el("input", { required: "", autocomplete: "username", autocapitalize: "none" });
  #secret = secretBox("current-password");
  #newSecret = Object.assign(secretBox("new-password"), { required: true });
  #guest = form(
    "fields",
    () => this.logIn(),
    labelled("Name", this.#name),
    labelled("Secret (optional)", this.#secret),
    el("button", { "aria-label": "Take this name" }, "Go"),
  );
  #locking = form(
    "fields",
    () => this.#lock(),
    labelled("New secret", this.#newSecret),
    el("button", {}, "Save"),
  );
  #own = el("div", "row spread");
  #error = el("p", { class: "error", role: "alert" });
  #standing = { of: /** @type {unknown} */ (""), words: "" };
  #isLocking = false;
  /** The name that the server last said was held. */
  #held = /** @type {string | null} */ (null);
  section = el(
    "section",
    { class: "card stack", "aria-label": "Your name" },
    this.#guest,
    this.#own,
    this.#locking,
    this.#error,
  );

  /** @param {import("./client.js").Client} client */
  constructor(client) {
    this.#client = client;
    this.#name.value = client.kept.name;
  }

  /** Logs in with what is in the boxes. Says whether a name is held afterwards. */
  async logIn() {
    if (this.#client.model.you.name) return true;
    // As two words, "Mary Johnson" would be a name and a secret.
    const [name, secret] = [this.#name.value.trim().replace(/\s+/g, "_"), this.#secret.value];
    this.#secret.value = "";
    if (!name) this.#client.complain("account", "That needs a name. Enter one first.");
    else if (/\s/.test(secret)) this.#client.complain("account", "A secret is one word.");
    else if (await this.#client.logIn(name, secret)) return true;
    const needsSecret = ["name-locked", "wrong-secret"].includes(this.#client.error.code);
    (needsSecret ? this.#secret : this.#name).focus();
    return false;
  }

  async #lock() {
    const secret = this.#newSecret.value;
    this.#newSecret.value = "";
    this.#isLocking = !(await this.#client.lock(secret));
    this.draw();
  }

  draw() {
    const { model, error, kept } = this.#client;
    const { name, is_locked, doing, hosted } = model.you;
    if (name !== this.#held) {
      [this.#held, this.#isLocking] = [name, false];
      [this.#name.value, this.#secret.value, this.#newSecret.value] = [
        name ? "" : kept.name,
        "",
        "",
      ];
    }
    const isFree = doing === "lobby";
    this.section.hidden = !name && !isFree;
    [this.#guest.hidden, this.#own.hidden] = [Boolean(name), !name];
    this.#locking.hidden = !(this.#isLocking && isFree);
    this.#error.textContent = error.part === "account" ? error.words : "";
    const toggle = () => {
      this.#isLocking = !this.#isLocking;
      this.draw();
      this.#newSecret.focus();
    };
    redraw(
      this.#own,
      name && el("p", "soft", "Playing as ", el("b", {}, playerLink(name)), this.#standing.words),
      name &&
        isFree &&
        el(
          "div",
          "row small",
          button(is_locked ? "Change secret" : "Lock this name", toggle, { isStep: true }),
          button(hosted ? "Log out, and stop hosting" : "Log out", () => this.#client.logOut()),
        ),
    );
    this.#followStanding();
  }

  /** Asks for the player's place once for each name and each result. */
  async #followStanding() {
    const { you, round } = this.#client.model;
    const of = round?.result ?? you.name;
    if (!you.name) this.#standing = { of, words: "" };
    if (of === this.#standing.of || (round && !round.result) || !this.#client.isReady) return;
    this.#standing.of = of;
    const own = lastOf(await this.#client.look("rank humans"), "rank");
    this.#standing.words = own
      ? `: number ${own.rank} of ${own.players} ${own.players === 1 ? "person" : "people"}, with ${counted(own.wins, "win")} in ${counted(own.rounds, "round")}`
      : "";
    this.draw();
  }
}
