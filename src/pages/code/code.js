/** Writing a bot and running it, with nothing but the browser. */

import { fetchJson, showLiveness } from "../shared/api.js";
import { button, form, redraw } from "../shared/controls.js";
import { el, fill } from "../shared/dom.js";
import { gameCalled } from "../shared/games.js";
import { Account } from "../play/account.js";
import { Client } from "../play/client.js";
import { Notices, acceptElsewhere } from "../play/notices.js";
import { Choices } from "./choices.js";
import { Trouble } from "./connection.js";
import { guideTo } from "./guide.js";
import { Outcome, faultOf, scoreOf } from "./outcome.js";
import { Pass } from "./pass.js";
import { Run } from "./run.js";
import { Sandbox, lackOf } from "./sandbox.js";
import { versionOf } from "./starters.js";
import { Workbench } from "./workbench.js";

/** @typedef {import("./choices.js").Purpose} Purpose */

/** While somebody types or a bot plays, the page's own session must not go idle. */
const PING_MS = 30_000;

/** @param {HTMLElement} main */
export async function codePage(main) {
  document.title = "Code a bot - Dicehall";
  /** @type {{pyodide: string | null}} */
  const { pyodide } = await fetchJson("/api/address");
  new CodePage(main, pyodide ?? "");
}

class CodePage {
  #pyodide;
  /** @type {Choices} */
  #choices;
  #client = new Client(() => this.#draw(), false);
  #account = new Account(this.#client);
  /** The name that the page last drew. */
  #name = this.#client.kept.name;
  #pass = new Pass(this.#client);
  #bench = new Workbench(this.#pass, {
    choose: (game, language) => this.#choices.choose(game, language),
    offerName: () => this.#account.askForLockedName("To keep your code"),
  });
  #guide = el("section", { class: "card stack", "aria-label": "What decide is given" });
  /** Each login has its own, so that a run which ends late shows the next one nothing. */
  #outcome = new Outcome();
  #parts = el("div", { class: "stack", hidden: "" });
  #notices = new Notices();
  #afterLoss = el("p", "soft", "The code of a locked name comes back when you log in.");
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
   * @param {string} pyodide
   */
  constructor(main, pyodide) {
    this.#pyodide = pyodide;
    this.#choices = new Choices(Boolean(pyodide), () => (this.#open(), this.#draw()));
    const bar = form(
      "fields",
      () => this.#go("run"),
      ...this.#choices.fields,
      this.#buttons,
      this.#bench.status,
    );
    const beside = el(
      "div",
      "stack",
      this.#outcome.element,
      this.#bench.exam,
      this.#guide,
      this.#account.section,
    );
    const columns = el("div", "columns", this.#bench.element, beside);
    fill(
      this.#parts,
      this.#afterLoss,
      el("div", "play coding", bar, columns),
      this.#outcome.report,
    );
    fill(main, el("h1", "unseen", "Code a bot"), ...this.#notices.elements, this.#parts);
    main.oninput = () => this.#stayAwake();
    addEventListener("keydown", (event) => {
      if (
        event.key === "Enter" &&
        (event.ctrlKey || event.metaKey) &&
        !this.#parts.hidden &&
        bar.reportValidity()
      )
        this.#go("run");
    });
    const { drafts } = this.#bench;
    const isUnsent = () => Boolean(drafts.name) && drafts.unsent.length > 0;
    addEventListener("beforeunload", (event) => {
      if (!this.#run?.plan.trial && !this.#run?.plan.isExam && !isUnsent()) return;
      event.preventDefault();
      event.returnValue = "Your bot is playing, or your code is not saved yet.";
    });
    // Whoever leaves has their last keys sent at once, and whoever returns sees another device's work.
    for (const change of ["focus", "blur"]) addEventListener(change, () => drafts.sync());
    this.#account.saveAll = async () => {
      await drafts.sync();
      return isUnsent() ? "Some code is not saved. Only this browser will have it." : "";
    };
    this.#open();
    this.#draw();
    this.#client.connect();
  }

  #open() {
    const { game, language } = this.#choices;
    this.#bench.open(game, language);
    fill(this.#guide, ...guideTo(game));
    this.#outcome.clear();
    if (lackOf(language)) this.#outcome.complain(lackOf(language));
    this.#used?.close();
    this.#spare?.close();
    this.#spare = this.#newSandbox();
  }

  #newSandbox() {
    return new Sandbox(this.#choices.language === "py" ? this.#pyodide : undefined);
  }

  #followLogin() {
    const { name, is_locked } = this.#client.model.you;
    this.#bench.becomes(name ?? "", is_locked);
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
    this.#afterLoss.hidden = !client.kept.loss || Boolean(this.#name);
    this.#account.isRunningBots = this.#isBusy;
    this.#account.draw();
    this.#choices.disable(this.#isBusy);
    this.#notices.draw(client, acceptElsewhere);
    redraw(
      this.#buttons,
      this.#isBusy
        ? button(this.#run?.isStopped ? "Leave now" : "Stop", () => this.#stop(), {
            style: "primary",
          })
        : el("button", "primary", "Run"),
      button("Step", () => this.#go("step"), { isOff: this.#isBusy }),
      gameCalled(this.#choices.game)?.is_duel &&
        button("Hand in", () => this.#go("exam"), { isOff: this.#isBusy }),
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

  /**
   * Says whether the page holds a name that will do. For practice, a visitor who has typed none is given one.
   * @param {Purpose} purpose
   */
  async #hasName(purpose) {
    const client = this.#client;
    if (!(await client.whenOpen())) throw new Trouble("The server cannot be reached.");
    if (!(await this.#account.logInIfTyped())) return false;
    if (purpose === "exam" && !client.model.you.is_locked) {
      this.#account.askForLockedName("To hand in");
      return false;
    }
    if (client.model.you.name) return true;
    const madeUpName = `coder${String(Math.random()).slice(2, 8)}`;
    const isIn = await client.logIn(madeUpName, "");
    if (isIn) client.keep({ madeUpName });
    else client.complain("account", "Enter your name first, and its secret if it has one.");
    return isIn;
  }

  /** @param {Purpose} purpose */
  async #go(purpose) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    this.#outcome.clear();
    this.#draw();
    const { code } = this.#bench.editor;
    try {
      if (await this.#hasName(purpose)) await this.#play(purpose, code);
      else this.#outcome.complain(this.#client.error.words);
    } catch (why) {
      this.#outcome.complain(why instanceof Error ? why.message : String(why));
    }
    [this.#isBusy, this.#run] = [false, undefined];
    this.#spare ??= this.#newSandbox();
    this.#draw();
    this.#outcome.element.scrollIntoView({ block: "nearest" });
  }

  /**
   * Makes a version of the code, once the name's own has come. An exam's must reach the server too.
   * @type {(purpose: Purpose, code: string) => Promise<void>}
   */
  async #keep(purpose, code) {
    const { drafts, keep } = this.#bench;
    if (drafts.isLoading) await drafts.sync();
    if (drafts.isLoading) throw new Trouble(`Your code has not come yet. ${drafts.trouble}`);
    if (code !== this.#bench.editor.code)
      throw new Trouble("The editor now has your saved code. Check it, and press again.");
    keep(code, "");
    if (purpose !== "exam") return;
    await drafts.sync();
    if (drafts.unsent.some(({ label }) => label === versionOf(code)))
      throw new Trouble("This code is not saved, so it cannot be handed in yet.");
  }

  /** @type {(purpose: Purpose, code: string) => Promise<void>} */
  async #play(purpose, code) {
    const [name, outcome] = [this.#name, this.#outcome];
    await this.#keep(purpose, code);
    const plan = { ...(await this.#choices.plan(code, purpose)), language: this.#choices.language };
    if (outcome !== this.#outcome) return;
    const { editor, keep, drafts } = this.#bench;
    const run = new Run(plan, this.#sandboxFor(plan.code), () => this.#showProgress());
    this.#run = run;
    editor.mark();
    outcome.progress(run);
    // A browser may freeze a tab in the background, unless it holds a lock. Only HTTPS has locks.
    const { locks } = /** @type {{locks?: LockManager}} */ (Object(navigator));
    const going = run.go(async () => `bot ${name} pass ${await this.#pass.renew()}`);
    locks?.request("run", { mode: "shared" }, () => going).catch(() => {});
    await going;
    this.#run = undefined;
    if (outcome !== this.#outcome) return;
    outcome.progress(run, true);
    if (run.fault || purpose !== "step") keep(plan.code, run.fault ? "It failed." : scoreOf(run));
    drafts.tellFault(faultOf(run));
    if (run.fault && editor.code === plan.code) editor.mark(run.fault.line);
    outcome.fault(run, (line) => editor.select(line));
    if (plan.isExam) {
      await drafts.sync();
      outcome.exam(
        run,
        drafts.trouble ? undefined : drafts.exams.find((it) => it.game === plan.game),
      );
    } else if (run.fault) return;
    else if (purpose === "step" && run.last && !run.unkept) await outcome.step(run);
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
