/** New secrets, as slips to print and cut up. They are only in this page's memory, and shown this once. */

import { button } from "../shared/controls.js";
import { counted, el, fill } from "../shared/dom.js";
import { download } from "../shared/download.js";
import { qrCode, sharedAddress } from "../shared/sharing.js";
import { today } from "./parts.js";

/** @typedef {{name: string, secret: string, listed_as?: string}} Slip */

const LAST_CHANCE = "These secrets will never be shown again. Have you printed or saved them?";

export class Slips {
  #url;
  /** @type {Slip[]} */
  #slips = [];
  /** This has the same secrets for a mail merge, if they all came from one import. */
  #sheet = "";
  #awaited = 0;
  element = el("section", { class: "card stack slips", "aria-label": "Slips", hidden: "" });

  /**
   * @param {string} url
   * @param {AbortSignal} ended
   */
  constructor(url, ended) {
    this.#url = url;
    const warn = (/** @type {BeforeUnloadEvent} */ event) => {
      if (!this.hasSecrets) return;
      event.preventDefault();
      event.returnValue = LAST_CHANCE;
    };
    addEventListener("beforeunload", warn, { signal: ended });
  }

  get hasSecrets() {
    return this.#slips.length + this.#awaited > 0;
  }

  /**
   * Secrets that are on their way must not be lost either.
   * @template Reply
   * @param {Promise<Reply>} reply
   */
  awaiting(reply) {
    this.#awaited++;
    return reply.finally(() => this.#awaited--);
  }

  /** A name's older slip is of no more use. @param {Slip[]} slips */
  add(slips, sheet = "") {
    if (slips.length === 0) return;
    this.#sheet = this.#slips.length === 0 ? sheet : "";
    const kept = this.#slips.filter(({ name }) => !slips.some((it) => it.name === name));
    this.#slips = [...kept, ...slips];
    this.#draw();
    this.element.scrollIntoView();
  }

  /** Asks first, if any secret would be lost. */
  mayGo() {
    return !this.hasSecrets || confirm(LAST_CHANCE);
  }

  #draw() {
    const finish = () => this.mayGo() && ((this.#slips = []), this.#draw());
    const save = () => download(`secrets-${today()}.csv`, this.#sheet);
    this.element.hidden = this.#slips.length === 0;
    document.body.classList.toggle("has-slips", !this.element.hidden);
    fill(
      this.element,
      el(
        "div",
        "row spread unprinted",
        el("h2", {}, `${counted(this.#slips.length, "slip")} to print`),
        el("p", {}, "The secrets are shown only this once. Keep them off the projector."),
        el(
          "div",
          "row",
          button("Print", () => print(), { style: "primary" }),
          this.#sheet && button("Save as CSV", save),
          button("Done", finish),
        ),
      ),
      el("ul", {}, ...this.#slips.map((slip) => this.#slip(slip))),
    );
  }

  /** The QR code is made by the server, so it has the name and never the secret. @param {Slip} slip */
  #slip({ name, secret, listed_as }) {
    /** @type {(label: string, words: string) => HTMLElement} */
    const line = (label, words) =>
      el("p", {}, el("small", {}, label), el("code", {}, el("bdi", {}, words)));
    return el(
      "li",
      {},
      el(
        "div",
        {},
        listed_as && el("small", "listed", listed_as),
        line("Open", `${sharedAddress(this.#url).host}/play`),
        line("Name", name),
        line("Secret", secret),
      ),
      qrCode(this.#url, `/play?${new URLSearchParams({ name })}`),
    );
  }
}
