/**
 * The worker in which a student's code runs. It is not linked with the pages: sandbox.js sends it into
 * a frame that has no origin and no network. It answers each request in turn.
 */

/**
 * @typedef {import("./sandbox.js").Reply} Reply
 * @typedef {[name: string, lane: number, given: any]} Call is given a list of numbers, or else a hand
 * @typedef {object} Runtime
 * @property {(code: string, isNew: boolean) => Reply | Promise<Reply>} load starts a run
 * @property {(calls: string) => Reply} work queues these, and makes calls for as long as it may
 * @property {(call: string) => Reply} trace makes one call, and gives the line that returned
 */

/** The answers so far are sent after this long, so that slow code is not taken for an endless loop. */
const WORK_MS = 250;
/** What one call may print. The rest is dropped. */
const PRINTED_CHARS = 2000;
/** How often code is run again to get an answer that it may give only by chance. */
const TRACES = 200;
const FILE = "\n//# sourceURL=your-code.js";

let printed = "";
/** @param {string} text */
const keepPrinted = (text) => void (printed += text.slice(0, PRINTED_CHARS - printed.length));

/** @param {unknown} value */
function shown(value) {
  try {
    const isPlain = typeof value === "object" && !(value instanceof Error);
    return isPlain ? JSON.stringify(value) : String(value);
  } catch {
    return "(a value that cannot be shown)";
  }
}

/** @returns {Runtime} */
function javascript() {
  const run = eval;
  /** @typedef {{decide?: Function, learn?: Function}} Bot */
  /** @type {Bot} */
  let bot = {};
  let source = "";
  /** @type {Call[]} */
  let queue = [];
  /** By lane, the notes of the hand in play and the last showdown. @type {{notes: object, last: object}[]} */
  let lanes = [];
  /** @type {(code: string) => Bot} */
  const compile = (code) => {
    const own = (/** @type {string} */ name) =>
      `${name}: typeof ${name} === "function" ? ${name} : undefined`;
    return run(
      `(function () { ${code}\n;return { ${own("decide")}, ${own("learn")} }; })()${FILE}`,
    );
  };
  /** @type {(bot: Bot, call: Call) => unknown} */
  const make = ({ decide, learn }, [name, number, given]) => {
    if (Array.isArray(given)) return decide?.(...given);
    const lane = (lanes[number] ??= {
      notes: {},
      last: { opponent: "", dice: [], theirs: 0, bids: [], shown: [], loser: "", notes: {} },
    });
    // Before a hand's second bid, decide has not been called in it.
    if (name === "decide" && given.bids.length < 2) lane.notes = {};
    given.notes = lane.notes;
    if (name === "decide") return decide?.(given, lane.last);
    lane.last = given;
    return void learn?.(given);
  };
  /** @param {() => Reply} work */
  const caught = (work) => {
    try {
      return work();
    } catch (error) {
      const line = /your-code\.js:(\d+)/.exec(error instanceof Error ? String(error.stack) : "");
      return {
        fault: shown(error) || "It threw an empty error.",
        line: line ? Number(line[1]) : undefined,
      };
    }
  };
  /**
   * Only an uncaught syntax error tells its line, so this throws in either case.
   * @param {string} code
   * @returns {Promise<Reply | undefined>}
   */
  const syntaxFault = (code) =>
    new Promise((done) => {
      self.onerror = (_words, _file, line, _column, error) => {
        done(error instanceof SyntaxError ? { fault: shown(error), line } : undefined);
        return true;
      };
      setTimeout(() => run(`throw 0; ${code}`));
    });
  for (const level of ["log", "info", "warn", "error", "debug", "table"])
    Object.assign(console, {
      [level]: (/** @type {unknown[]} */ ...values) =>
        printed.length < PRINTED_CHARS && keepPrinted(`${values.map(shown).join(" ")}\n`),
    });
  return {
    load: async (code, isNew) => {
      [queue, lanes] = [[], []];
      if (!isNew) return {};
      const define = () => {
        [source, bot] = [code, compile(code)];
        return bot.decide ? {} : { fault: "There is no function called decide." };
      };
      return (await syntaxFault(code)) ?? caught(define);
    },
    work: (calls) => {
      queue = queue.concat(JSON.parse(calls));
      /** @type {string[][]} */
      const results = [];
      const end = performance.now() + WORK_MS;
      const failure = caught(() => {
        for (const call of queue) {
          results.push([String(make(bot, call)), printed]);
          printed = "";
          if (performance.now() > end) break;
        }
        return {};
      });
      queue.splice(0, results.length);
      return { results: failure.fault ? [...results, ["", printed]] : results, ...failure };
    },
    trace: (call) =>
      caught(() => {
        const own = String(bot.decide);
        const start = source.indexOf(own);
        const lineAt = (/** @type {number} */ at) => source.slice(0, start + at).split("\n").length;
        const marked = own.replace(/\breturn +(?=[^;\n])/g, (_, at) => {
          return `return self.returnedAt = ${lineAt(at)}, `;
        });
        const scope = Object.assign(self, { returnedAt: lineAt(own.length) });
        const answer = String(make(compile(source.replace(own, () => marked)), JSON.parse(call)));
        return { results: [[answer, ""]], line: scope.returnedAt };
      }),
  };
}

/**
 * @param {{files: Record<string, ArrayBuffer>, harness: string, starter: string}} parts
 * @returns {Promise<Runtime>}
 */
async function python({ files, harness, starter }) {
  /** @param {string} name */
  const script = (name) =>
    import(`data:text/javascript,${encodeURIComponent(new TextDecoder().decode(files[name]))}`);
  // Pyodide fetches its other files, and nothing here can reach a network.
  self.fetch = async (address) =>
    new Response(files[String(address).split("/").pop() ?? ""], {
      headers: { "content-type": "application/wasm" },
    });
  const [loader, module] = [await script("pyodide.mjs"), await script("pyodide.asm.mjs")];
  const pyodide = await new Promise((done, fail) => {
    // If its WebAssembly cannot start, Pyodide only warns of the error, and then waits for ever.
    console.warn = (why) => why instanceof Error && fail(why);
    loader
      .loadPyodide({ indexURL: "https://pyodide.invalid/", createPyodideModule: module.default })
      .then(done, fail);
  });
  Reflect.deleteProperty(self, "fetch");
  const scope = pyodide.toPy({ __name__: "harness" });
  pyodide.runPython(harness, { globals: scope });
  const bot = scope.get("Bot")(starter, PRINTED_CHARS, WORK_MS / 1000);
  /** @type {(name: string) => (...values: unknown[]) => Reply} */
  const method = (name) => {
    const bound = bot[name].copy();
    return (...values) => JSON.parse(bound(...values));
  };
  return { load: method("load"), work: method("work"), trace: method("trace") };
}

onmessage = ({ ports: [port] }) => {
  // The code must not be able to flood the frame, which may share a thread with the page.
  for (let holder = self; holder; holder = Object.getPrototypeOf(holder))
    Reflect.deleteProperty(holder, "postMessage");
  // Nor may it start threads, which no time limit would cover.
  Reflect.deleteProperty(self, "Worker");
  const send = port.postMessage.bind(port);
  /** @type {Runtime} */
  let runtime;
  /** @type {Record<string, (...values: any[]) => Reply | Promise<Reply>>} */
  const requests = {
    start: async (parts) => ((runtime = parts ? await python(parts) : javascript()), {}),
    load: (code, isNew) => runtime.load(code, isNew),
    work: (calls) => runtime.work(calls),
    trace: (call, answer) => {
      for (let tries = 0; tries < TRACES; tries++) {
        const reply = runtime.trace(call);
        if (reply.results?.[0][0] === answer) return reply;
      }
      return {};
    },
  };
  port.onmessage = async ({ data: [name, ...values] }) => {
    printed = "";
    try {
      const reply = await requests[name](...values);
      send(JSON.stringify({ printed, ...reply }));
    } catch (error) {
      send(JSON.stringify({ fault: shown(error) }));
    }
  };
};
