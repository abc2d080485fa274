/** The player's name: taking it, locking it and giving it up. */

import { button, form, labelled, redraw } from "../shared/controls.js";
import { counted, el, refresh } from "../shared/dom.js";
import { playerLink } from "../shared/names.js";
import { session } from "../shared/storage.js";
import { TAB_CODE } from "./client.js";
import { lastOf } from "./messages.js";

/** @param {string} autocomplete */
const secretBox = (autocomplete) =>
  el("input", {
    type: "password",
    autocomplete,
    // A secret that is pasted often brings a space with it.
    pattern: "\\s*(\\S{6,}\\s*)?",
    title: "One word of 6 or more characters",
  });

/** @type {(name: string | null, canLock: boolean) => import("../shared/dom.js").Child[]} */
const whatOpenMeans = (name, canLock) =>
  canLock
    ? [
        "Anybody can use this name until you lock it. After this visit, you may have to ask the admin to lock it.",
      ]
    : [
        "This name is open, so anybody can use it. The admin can lock it for you with ",
        el("code", {}, `dicehall admin reset ${name}`),
      ];

export class Account {
  /** A new secret would send those away, so none is offered meanwhile. */
  isRunningBots = false;
  /** It saves what it can before a login ends, and says what is still unsaved. */
  saveAll = async () => "";
  #client;
  #name = el("input", { required: "", autocomplete: "username", autocapitalize: "none" });
  #secret = secretBox("current-password");
  #newSecret = Object.assign(secretBox("new-password"), { required: true });
  #presentSecret = secretBox("current-password");
  #present = labelled("Present secret", this.#presentSecret);
  #stays = el("input", { type: "checkbox" });
  #guest = form(
    "fields",
    () => this.logIn(),
    labelled("Name", this.#name),
    labelled("Secret (optional)", this.#secret),
    el("button", { "aria-label": "Take this name" }, "Go"),
  );
  #staying = el(
    "label",
    "row small",
    this.#stays,
    "Keep me logged in for 3 minutes if this tab closes",
  );
  #save = el("button");
  #locking = form(
    "fields secrets",
    () => this.#lock(),
    this.#present,
    labelled("New secret", this.#newSecret),
    this.#save,
    button("Not now", () => this.#showLocking(false), { isStep: true }),
  );
  #openness = el("p", "soft small");
  #own = el("div", "row spread");
  #error = el("p", { class: "error", role: "alert" });
  #standing = { of: /** @type {unknown} */ (""), words: "" };
  #isLocking = false;
  /** While this is not empty, it asks whether to log out all the same. */
  #costOfLeaving = "";
  /** The name that the server last said was held. */
  #held = /** @type {string | null} */ (null);
  /** This is the first stop of the Tab key. */
  shortcut = button("Skip to your name", () => this.#name.focus(), { style: "skip", isStep: true });
  section = el(
    "section",
    { class: "card stack", "aria-label": "Your name" },
    this.#guest,
    this.#own,
    this.#openness,
    this.#locking,
    this.#staying,
    this.#error,
  );

  /** @param {import("./client.js").Client} client */
  constructor(client) {
    this.#client = client;
    // A slip's QR code gives the name.
    this.#name.value = new URLSearchParams(location.search).get("name") ?? "";
    this.#stays.onchange = () => (client.stays = this.#stays.checked);
  }

  /** A name that has been typed is meant, even if Go was not tapped. Says whether play may begin. */
  async logInIfTyped() {
    return !this.#name.value.trim() || this.logIn();
  }

  /** Logs in with what is in the boxes. Says whether a name is held afterwards. */
  async logIn() {
    if (this.#hasOwnName) return true;
    // As two words, "Mary Johnson" would be a name and a secret.
    const [name, secret] = [
      this.#name.value.trim().replace(/\s+/g, "_"),
      this.#secret.value.trim(),
    ];
    this.#secret.value = "";
    if (!name) this.#client.complain("account", "That needs a name. Enter one first.");
    else if (/\s/.test(secret)) this.#client.complain("account", "A secret is one word.");
    else if (await this.#client.logIn(name, secret)) return true;
    const needsSecret = ["name-locked", "wrong-secret"].includes(this.#client.error.code);
    (needsSecret ? this.#secret : this.#name).focus();
    return false;
  }

  /** Leads to the next step toward a locked name. @param {string} purpose starts a sentence */
  askForLockedName(purpose) {
    const { can_lock } = this.#client.model.you;
    if (this.#hasOwnName) this.#showLocking(can_lock);
    const step = this.#hasOwnName
      ? "this name must be locked with a secret."
      : "enter your name and its secret. If you have none, make them up.";
    this.#client.complain("account", `${purpose}, ${step}`);
    this.section.scrollIntoView({ block: "center" });
    (this.#hasOwnName ? this.#newSecret : this.#name).focus();
  }

  get #hasOwnName() {
    const { model, kept } = this.#client;
    return Boolean(model.you.name) && model.you.name !== kept.madeUpName;
  }

  async #askOrLogOut() {
    const unsaved = await this.saveAll();
    const { is_locked, hosted } = this.#client.model.you;
    const ofTable = is_locked
      ? `If table ${hosted} has not started, it ends unless you log in again within 10 minutes.`
      : `If table ${hosted} has not started, it ends. Otherwise it plays on without a host.`;
    const ofTab = "The code in this tab is not saved, and will be lost.";
    const costs = [hosted && ofTable, session.get(TAB_CODE) && ofTab, unsaved];
    this.#costOfLeaving = costs.filter(Boolean).join(" ");
    if (this.#costOfLeaving) this.draw();
    else this.#client.logOut();
  }

  async #lock() {
    const [secret, present] = [this.#newSecret, this.#presentSecret].map((box) => box.value.trim());
    [this.#newSecret.value, this.#presentSecret.value] = ["", ""];
    this.#showLocking(!(await this.#client.lock(secret, present)));
  }

  /** @param {boolean} isShown */
  #showLocking(isShown) {
    this.#isLocking = isShown;
    this.#client.keep({ leavesOpen: true });
  }

  draw() {
    const { model, error, kept } = this.#client;
    const { name, is_locked, can_lock, doing } = model.you;
    if (name !== this.#held) {
      [this.#held, this.#isLocking, this.#costOfLeaving] = [name, false, ""];
      for (const box of [this.#name, this.#secret, this.#newSecret, this.#presentSecret])
        box.value = "";
    }
    const hadFocus = this.#guest.contains(document.activeElement);
    const isFree = doing === "lobby" && this.#client.isFree;
    this.section.hidden = !name && !isFree;
    [this.#guest.hidden, this.#own.hidden] = [this.#hasOwnName || !isFree, !name];
    const mayLock = isFree && (is_locked || can_lock) && !this.isRunningBots;
    const isOffered = can_lock && !kept.leavesOpen && name !== kept.madeUpName;
    this.#locking.hidden = !(mayLock && (this.#isLocking || isOffered));
    refresh(this.#save, is_locked ? "Save" : "Lock this name");
    this.#openness.hidden = !name || is_locked || !isFree;
    refresh(this.#openness, ...whatOpenMeans(name, can_lock));
    [this.#present.hidden, this.#presentSecret.required] = [!is_locked, is_locked];
    [this.#staying.hidden, this.#stays.checked] = [!name || !isFree, this.#client.stays];
    this.#error.textContent = error.part === "account" ? error.words : "";
    const beginLocking = () => {
      this.#showLocking(true);
      (is_locked ? this.#presentSecret : this.#newSecret).focus();
    };
    const choices = [
      mayLock &&
        this.#locking.hidden &&
        button(is_locked ? "Change secret" : "Lock this name", beginLocking, { isStep: true }),
      button("Log out", () => this.#askOrLogOut()),
    ];
    const warning = [
      el("p", { role: "alert" }, this.#costOfLeaving),
      button("Stay", () => ((this.#costOfLeaving = ""), this.draw())),
      button("Yes, log out", () => this.#client.logOut()),
    ];
    redraw(
      this.#own,
      name &&
        el(
          "p",
          "soft",
          "Playing as ",
          el("b", {}, playerLink(name, "human")),
          this.#standing.words,
        ),
      name && isFree && el("div", "row small", ...(this.#costOfLeaving ? warning : choices)),
    );
    this.shortcut.hidden = this.#guest.hidden;
    // The keyboard goes on from here, and the games' keys work at once.
    if (hadFocus && this.#guest.hidden) {
      Object.assign(this.section, { tabIndex: -1 }).focus({ preventScroll: true });
      this.#locking.scrollIntoView({ block: "nearest" });
    }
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
