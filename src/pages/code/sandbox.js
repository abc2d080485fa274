/** Runs a student's code apart from the page, and trusts nothing that comes back. */

import { fetchBytes, fetchJson, fetchText } from "../shared/api.js";
import { el } from "../shared/dom.js";

/**
 * @typedef {object} Reply
 * @property {string[][]} [results] the answer of each call, and what it printed. A fault is the last one's.
 * @property {string} [fault]
 * @property {number} [line]
 * @property {string} [printed]
 * @property {boolean} [isLost] says that the worker has hung or died, and could not tell where
 * @property {boolean} [hasHung] says which
 */

/**
 * By request, and enough for a slow or busy device. Python is slow to start and to import, and a trace
 * asks many times. A bot has 10 seconds for a whole match, so an answer that takes half is no use.
 */
const PATIENCE_SECONDS = { hello: 10, start: 120, load: 30, trace: 30, diagnose: 15, work: 5 };
const REPLY_CHARS = 20_000;
/** This much is kept of what code prints before it hangs. */
const PRINTED_CHARS = 4000;
/** Code that keeps to its limits cannot print so often between two replies. */
const MOST_PRINTS = 500_000;
const BLOCKED =
  "This browser does not start the worker in which code runs. An extension or a school's policy may block it.";
const PYODIDE_FILES = [
  "pyodide.mjs",
  "pyodide.asm.mjs",
  "pyodide.asm.wasm",
  "pyodide-lock.json",
  "python_stdlib.zip",
];

/** @param {string} name */
const ownFile = (name) => new URL(name, import.meta.url).href;

/**
 * The page fetches these, so that the sandbox needs no network at all.
 * @param {string} pyodide
 */
async function pythonParts(pyodide) {
  const file = async (/** @type {string} */ name) => [name, await fetchBytes(pyodide + name)];
  const files = Object.fromEntries(await Promise.all(PYODIDE_FILES.map(file)));
  const [starter, harness] = await Promise.all(["/bot.py", ownFile("harness.py")].map(fetchText));
  return { files, starter, harness };
}

/**
 * Says why this browser cannot run a language, if that is known without trying. Each Safari is told by
 * a feature that came with the one that is needed.
 * @param {import("./starters.js").Language} language
 */
export function lackOf(language) {
  const [version, isThere] =
    language === "py" ? ["16.4", "fromAsync" in Array] : ["15.5", "inert" in HTMLElement.prototype];
  const lacks = navigator.vendor.startsWith("Apple") && !isThere;
  return lacks
    ? `This language needs Safari or iOS ${version}. Update it, or use another device.`
    : "";
}

/** Each is used for one piece of code, which could otherwise lie in wait for the next. */
export class Sandbox {
  #pyodide;
  /** @type {HTMLIFrameElement | undefined} */
  #frame;
  #channel = new MessageChannel();
  /** @type {{name: keyof typeof PATIENCE_SECONDS, done: (reply: Reply) => void}[]} */
  #waiting = [];
  #timer = 0;
  #isClosed = false;
  /** @type {string | undefined} */
  #code;
  /** This is what has been printed since the last reply. */
  #printed = "";
  #prints = 0;
  /** @type {Promise<void> | undefined} */
  #started;

  /** It starts ahead, since Python takes seconds. @param {string | undefined} pyodide is its address, if the code is Python */
  constructor(pyodide) {
    this.#pyodide = pyodide;
    this.#started = this.#start();
    this.#started.catch(() => (this.#started = undefined));
  }

  /** Makes another for the same language. */
  sibling() {
    return new Sandbox(this.#pyodide);
  }

  /** Fails with the cause. A start ahead may have met a server that was down, so it gets a second try. */
  ready() {
    return (this.#started ??= this.#start());
  }

  async #start() {
    this.#drop({});
    const lack = lackOf(this.#pyodide ? "py" : "js");
    if (lack) throw new Error(lack);
    // A frame cannot tell that it has failed to load.
    const [runner, parts] = await Promise.all([
      fetchText(ownFile("runner.js")),
      this.#pyodide && pythonParts(this.#pyodide),
      fetchJson("/api/address"),
    ]);
    if (this.#isClosed) return;
    const frame = (this.#frame = el("iframe", {
      src: "/code/sandbox",
      sandbox: "allow-scripts",
      hidden: "",
    }));
    await new Promise((done) => (document.body.appendChild(frame).onload = done));
    this.#channel = new MessageChannel();
    this.#channel.port1.onmessage = ({ data }) => this.#hear(data);
    const type = this.#pyodide ? "module" : "classic";
    frame.contentWindow?.postMessage({ runner, type }, "*", [this.#channel.port2]);
    if ((await this.request("hello")).fault) throw new Error(BLOCKED);
    const { fault } = await this.request("start", parts);
    if (fault) throw new Error(`The code cannot be run in this browser. ${fault}`);
  }

  /** Whether it has loaded this code, and still has its variables. @param {string} code */
  holds(code) {
    return !this.#isClosed && this.#code === code;
  }

  /** Gets ready for a run. Code that it holds already is not run again. @param {string} code */
  load(code) {
    const isNew = !this.holds(code);
    this.#code = code;
    return this.request("load", code, isNew);
  }

  /**
   * runner.js has the requests. Once the sandbox is closed, each gets an empty reply.
   * @param {keyof typeof PATIENCE_SECONDS} name
   * @param {unknown[]} values
   * @returns {Promise<Reply>}
   */
  async request(name, ...values) {
    if (this.#isClosed) return {};
    this.#channel.port1.postMessage([name, ...values]);
    return new Promise((done) => {
      if (this.#waiting.push({ name, done }) === 1) this.#watch();
    });
  }

  /** Closes it, unless it is at rest with variables that the next run may want. */
  interrupt() {
    if (this.#waiting.length > 0 || this.#code === undefined) this.close();
  }

  close() {
    this.#isClosed = true;
    this.#drop({});
  }

  /** Ends the worker. @param {Reply} reply is for the request that it was working on */
  #drop(reply) {
    clearTimeout(this.#timer);
    this.#channel.port1.close();
    // A frame that is removed never loads, and a start may be waiting for that.
    this.#frame?.dispatchEvent(new Event("load"));
    this.#frame?.remove();
    this.#waiting.splice(0).forEach(({ done }, at) => done(at === 0 ? reply : {}));
  }

  /** Only a worker that has had no code can be started again. @param {string} fault */
  #giveUp(fault, hasHung = false) {
    this.#isClosed ||= this.#code !== undefined;
    this.#drop({ fault, printed: this.#printed, isLost: true, hasHung });
  }

  #watch() {
    clearTimeout(this.#timer);
    const [{ name }] = this.#waiting;
    const seconds = PATIENCE_SECONDS[name];
    const words =
      name === "start"
        ? `Its language did not start in ${seconds} seconds. Close other tabs, and run it again.`
        : `Your code ran for ${seconds} seconds with no answer. Is a loop endless?`;
    // A page that was busy or asleep first hears the reply that has been waiting for it.
    const giveUp = () => (this.#timer = setTimeout(() => this.#giveUp(words, true), 100));
    this.#timer = setTimeout(giveUp, seconds * 1000);
  }

  /** @param {unknown} data */
  #hear(data) {
    if (typeof data === "object" && this.#prints++ < MOST_PRINTS) {
      this.#printed = (this.#printed + String(Object(data).printed)).slice(-PRINTED_CHARS);
      return;
    }
    const reply = this.#waiting.length > 0 && read(data);
    if (!reply) return this.#giveUp("Your code has broken the program that runs it.");
    if (reply.isLost) return this.#giveUp(String(reply.fault));
    [this.#printed, this.#prints] = ["", 0];
    this.#waiting.shift()?.done(reply);
    if (this.#waiting.length > 0) this.#watch();
    else clearTimeout(this.#timer);
  }
}

/**
 * @param {unknown} data
 * @returns {Reply | undefined}
 */
function read(data) {
  /** @param {unknown} value */
  const text = (value) => (typeof value === "string" ? value.slice(0, REPLY_CHARS) : undefined);
  try {
    const { results, fault, line, printed, isLost } = JSON.parse(String(data));
    return {
      results: results?.map((/** @type {unknown[]} */ [answer, own]) => [
        text(answer) ?? "",
        text(own) ?? "",
      ]),
      fault: text(fault),
      line: Number(line) || undefined,
      printed: text(printed),
      isLost: Boolean(isLost),
    };
  } catch {
    return undefined;
  }
}
