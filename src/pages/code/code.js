/** Writing a bot and running it, with nothing but the browser. */

import { fetchJson, showLiveness } from "../shared/api.js";
import { button, form, redraw } from "../shared/controls.js";
import { el, fill } from "../shared/dom.js";
import { Account } from "../play/account.js";
import { Client } from "../play/client.js";
import { lastOf } from "../play/messages.js";
import { acceptElsewhere, drawNotices } from "../play/notices.js";
import { Choices } from "./choices.js";
import { Trouble } from "./connection.js";
import { Outcome, scoreOf } from "./outcome.js";
import { Run } from "./run.js";
import { Sandbox } from "./sandbox.js";
import { fetchStarter } from "./starters.js";
import { Workbench } from "./workbench.js";

/** @typedef {Awaited<ReturnType<typeof fetchStarter>>} Starters */

/** While somebody types or a bot plays, the page's own session must not go idle. */
const PING_MS = 30_000;

/** @param {HTMLElement} main */
export async function codePage(main) {
  document.title = "Code a bot - Dicehall";
  /** @type {{pyodide: string | null}} */
  const { pyodide } = await fetchJson("/api/address");
  const [js, py] = await Promise.all([
    fetchStarter("js"),
    pyodide ? fetchStarter("py") : undefined,
  ]);
  new CodePage(main, { js, py: py ?? js }, pyodide ?? "");
}

class CodePage {
  #starters;
  #pyodide;
  #choices;
  #client = new Client(() => this.#draw(), false);
  #account = new Account(this.#client);
  /** The name that the page last drew. */
  #name = this.#client.kept.name;
  #bench = new Workbench(this.#owner);
  /** Each login has its own, so that a run which ends late shows the next one nothing. */
  #outcome = new Outcome();
  #parts = el("div", { hidden: "" });
  #notices = el("div", { class: "notices", role: "status" });
  #afterLoss = el("p", "soft", "Code that you wrote under a name comes back when you log in.");
  #buttons = el("div", "row");
  /** Started ahead, since Python takes seconds. @type {Sandbox | undefined} */
  #spare;
  /** Another run of the same code goes on in this one. @type {Sandbox | undefined} */
  #used;
  /** @type {Run | undefined} */
  #run;
  #isBusy = false;
  #isDrawDue = false;
  #pingedAt = performance.now();

  /**
   * @param {HTMLElement} main
   * @param {Record<import("./starters.js").Language, Starters>} starters
   * @param {string} pyodide
   */
  constructor(main, starters, pyodide) {
    this.#starters = starters;
    this.#pyodide = pyodide;
    this.#choices = new Choices(Boolean(pyodide), () => this.#open());
    const bar = form("fields", () => this.#go(false), ...this.#choices.fields, this.#buttons);
    const beside = el(
      "div",
      "stack",
      this.#outcome.element,
      this.#bench.guide,
      this.#account.section,
    );
    const columns = el("div", "columns", this.#bench.element, beside);
    fill(
      this.#parts,
      this.#afterLoss,
      el("div", "play coding", bar, columns),
      this.#outcome.report,
    );
    fill(main, el("h1", "unseen", "Code a bot"), this.#notices, this.#parts);
    main.oninput = () => this.#stayAwake();
    addEventListener("keydown", (event) => {
      if (
        event.key === "Enter" &&
        (event.ctrlKey || event.metaKey) &&
        !this.#parts.hidden &&
        bar.reportValidity()
      )
        this.#go(false);
    });
    addEventListener("beforeunload", (event) => {
      if (!this.#run?.plan.trial) return;
      event.preventDefault();
      event.returnValue = "Leaving this page stops your bot.";
    });
    this.#open();
    this.#draw();
    this.#client.connect();
  }

  #open() {
    const { game, language } = this.#choices;
    this.#bench.open(game, language, this.#starters[language](game));
    this.#outcome.clear();
    this.#used?.close();
    this.#spare?.close();
    this.#spare = this.#newSandbox();
  }

  #newSandbox() {
    const { game, language } = this.#choices;
    const { code, whole } = this.#starters[language](game);
    return new Sandbox(
      language === "py" ? { pyodide: this.#pyodide, starter: whole(code) } : undefined,
    );
  }

  /** Whose code is shown. */
  get #owner() {
    return this.#client.kept.name || this.#client.kept.madeUpName;
  }

  #followLogin() {
    if (this.#owner !== this.#bench.name) this.#bench.becomes(this.#owner);
    if (this.#client.kept.name === this.#name) return;
    this.#name = this.#client.kept.name;
    this.#run?.leave();
    this.#used?.close();
    const last = this.#outcome;
    [this.#run, this.#outcome] = [undefined, new Outcome()];
    last.clear();
    last.element.replaceWith(this.#outcome.element);
    last.report.replaceWith(this.#outcome.report);
  }

  #draw() {
    const client = this.#client;
    showLiveness(client.isOpen, client.halt ? "Not connected" : undefined);
    this.#followLogin();
    this.#parts.hidden = !client.hasLoaded;
    this.#afterLoss.hidden = !client.kept.loss || Boolean(this.#owner);
    this.#account.isRunningBots = this.#isBusy;
    this.#account.draw();
    this.#choices.disable(this.#isBusy);
    drawNotices(this.#notices, client, acceptElsewhere);
    redraw(
      this.#buttons,
      this.#isBusy
        ? button(this.#run?.isStopped ? "Leave now" : "Stop", () => this.#stop(), {
            style: "primary",
          })
        : el("button", "primary", "Run"),
      button("Step", () => this.#go(true), { isOff: this.#isBusy }),
    );
  }

  #stop() {
    if (this.#run?.isStopped) this.#run.leave();
    else this.#run?.stop();
    this.#draw();
  }

  /** @param {string} code */
  #sandboxFor(code) {
    if (!this.#used?.holds(code)) {
      this.#used?.close();
      [this.#used, this.#spare] = [this.#spare ?? this.#newSandbox(), undefined];
    }
    return this.#used;
  }

  #stayAwake() {
    if (performance.now() - this.#pingedAt < PING_MS) return;
    this.#pingedAt = performance.now();
    this.#client.look("ping");
  }

  /** A visitor who has typed no name is given one. Says whether the page holds a name. */
  async #hasName() {
    const client = this.#client;
    if (!(await client.whenOpen())) throw new Trouble("The server cannot be reached.");
    if (!(await this.#account.logInIfTyped())) return false;
    if (client.model.you.name) return true;
    const madeUpName = `coder${String(Math.random()).slice(2, 8)}`;
    const isIn = await client.logIn(madeUpName, "");
    if (isIn) client.keep({ madeUpName });
    else client.complain("account", "Enter your name first, and its secret if it has one.");
    return isIn;
  }

  async #login() {
    const pass = lastOf(await this.#client.look("pass"), "pass");
    if (!pass) throw new Trouble("The server cannot be reached.");
    return `bot ${this.#name} pass ${pass.word}`;
  }

  /** @param {boolean} isStep */
  async #go(isStep) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    this.#outcome.clear();
    this.#draw();
    try {
      if (await this.#hasName()) await this.#play(isStep);
      else this.#outcome.complain(this.#client.error.words);
    } catch (why) {
      this.#outcome.complain(why instanceof Error ? why.message : String(why));
    }
    [this.#isBusy, this.#run] = [false, undefined];
    this.#spare ??= this.#newSandbox();
    this.#draw();
    this.#outcome.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} isStep */
  async #play(isStep) {
    const [{ editor, keep }, name, outcome] = [this.#bench, this.#name, this.#outcome];
    const plan = await this.#choices.plan(editor.code, isStep);
    if (outcome !== this.#outcome) return;
    const run = new Run(plan, this.#sandboxFor(plan.code), () => this.#showProgress());
    this.#run = run;
    editor.mark();
    keep(plan.code, "");
    outcome.progress(run);
    // A browser may freeze a tab in the background, unless it holds a lock. Not all have locks.
    const { locks } = /** @type {{locks?: LockManager}} */ (Object(navigator));
    const going = run.go(() => this.#login());
    locks?.request("run", { mode: "shared" }, () => going).catch(() => {});
    await going;
    this.#run = undefined;
    if (outcome !== this.#outcome) return;
    outcome.progress(run, true);
    if (run.fault || !isStep) keep(plan.code, run.fault ? "It failed." : scoreOf(run));
    if (run.fault) {
      if (editor.code === plan.code) editor.mark(run.fault.line);
      outcome.fault(run, (line) => editor.select(line));
    } else if (isStep && run.last && !run.unkept) await outcome.step(run);
    else await outcome.results(run, name).catch(() => outcome.lacksReport(run));
  }

  #showProgress() {
    this.#stayAwake();
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    setTimeout(() => {
      this.#isDrawDue = false;
      if (this.#run) this.#outcome.progress(this.#run);
    }, 100);
  }
}
