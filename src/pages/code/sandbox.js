/** Runs a student's code apart from the page, and trusts nothing that comes back. */

import { fetchBytes, fetchText } from "../shared/api.js";
import { el } from "../shared/dom.js";

/**
 * @typedef {object} Reply
 * @property {string[][]} [results] the answer of each call, and what it printed. A fault is the last one's.
 * @property {string} [fault]
 * @property {number} [line]
 * @property {string} [printed]
 */

/**
 * By request, and enough for a slow or busy device. Python is slow to start and to import, and a trace
 * asks many times. A bot has 10 seconds for a whole match, so an answer that takes half is no use.
 */
const PATIENCE_SECONDS = { start: 120, load: 30, trace: 30, work: 5 };
const REPLY_CHARS = 20_000;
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

/** Each is used for one piece of code, which could otherwise lie in wait for the next. */
export class Sandbox {
  #frame = el("iframe", { src: "/code/sandbox", sandbox: "allow-scripts", hidden: "" });
  #channel = new MessageChannel();
  /** @type {{name: keyof typeof PATIENCE_SECONDS, done: (reply: Reply) => void}[]} */
  #waiting = [];
  #timer = 0;
  #isClosed = false;
  /** @type {string | undefined} */
  #code;
  /** Fails if a file cannot be fetched. @type {Promise<Reply>} */
  started;

  /** @param {string | undefined} pyodide is its address, if the code is Python */
  constructor(pyodide) {
    this.#channel.port1.onmessage = ({ data }) => this.#hear(data);
    this.started = this.#start(pyodide);
    // One that was started ahead may never be waited for.
    this.started.catch(() => {});
  }

  /** @param {string | undefined} pyodide is its address, if the code is Python */
  async #start(pyodide) {
    const [runner, parts] = await Promise.all([
      fetchText(ownFile("runner.js")),
      pyodide && pythonParts(pyodide),
      new Promise((done) => (document.body.appendChild(this.#frame).onload = done)),
    ]);
    const type = pyodide ? "module" : "classic";
    this.#frame.contentWindow?.postMessage({ runner, type }, "*", [this.#channel.port2]);
    return this.request("start", parts);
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

  /** @param {string} [fault] is the reply to the request that it was working on */
  close(fault) {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#channel.port1.close();
    this.#frame.remove();
    this.#waiting.splice(0).forEach(({ done }, at) => done(at === 0 ? { fault } : {}));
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
    const giveUp = () => (this.#timer = setTimeout(() => this.close(words), 100));
    this.#timer = setTimeout(giveUp, seconds * 1000);
  }

  /** @param {unknown} data */
  #hear(data) {
    const reply = this.#waiting.length > 0 && read(data);
    if (!reply) return this.close("Your code has broken the program that runs it.");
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
    const { results, fault, line, printed } = JSON.parse(String(data));
    return {
      results: results?.map((/** @type {unknown[]} */ [answer, own]) => [
        text(answer) ?? "",
        text(own) ?? "",
      ]),
      fault: text(fault),
      line: Number(line) || undefined,
      printed: text(printed),
    };
  } catch {
    return undefined;
  }
}
