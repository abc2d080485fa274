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
 * @property {(code: string, call: string) => Reply} trace makes one call, and gives the line that returned
 * @property {(code: string, calls: string, hasHung: boolean) => Reply} diagnose makes calls until one loops or recurses for ever
 */

/** The answers so far are sent after this long, so that slow code is not taken for an endless loop. */
const WORK_MS = 250;
/** What one call may print. The rest is dropped. */
const PRINTED_CHARS = 2000;
/** How often code is run again to get an answer that it may give only by chance. */
const TRACES = 200;
const FILE = "\n//# sourceURL=your-code.js";

/** A call that takes this long is watched for as long again, to find the loop that never ends. */
const SUSPECT_MS = 1000;
/** The clock is slow to read, and would make a loop that ends look like one that does not. */
const TURNS_PER_LOOK = 64;

let printed = "";
/** Sends what is printed at once, since code that hangs sends no reply. @type {(text: string) => void} */
let tellPrinted;
/** @param {string} text */
function keepPrinted(text) {
  const kept = text.slice(0, PRINTED_CHARS - printed.length);
  printed += kept;
  tellPrinted(kept);
}

/** What probes.js puts into the code. Each probe is given the line of its statement. */
const probes = {
  since: Infinity,
  turns: 0,
  /** The call had taken this long at the last look. */
  ms: 0,
  /** These loops have begun while the code was watched, so they also end. @type {Set<number>} */
  entered: new Set(),
  /** @type {Set<number>} */
  looping: new Set(),
  /** @type {number | undefined} */
  endless: undefined,
  /** This has the last `return` at each depth of calls. @type {Map<number, number>} */
  returned: new Map(),
  isTracing: false,
  /** @param {number} line */
  enters(line) {
    if (this.ms > SUSPECT_MS) this.entered.add(line);
  },
  /** @param {number} line */
  loops(line) {
    if (this.turns++ % TURNS_PER_LOOK === 0) this.ms = performance.now() - this.since;
    if (this.ms > SUSPECT_MS) this.looping.add(line);
    if (this.ms < 2 * SUSPECT_MS) return;
    const endless = [...this.looping].filter((it) => !this.entered.has(it));
    this.endless = endless[endless.length - 1];
    throw new Error();
  },
  /** @param {number} line */
  returns(line) {
    if (this.isTracing) this.returned.set(String(new Error().stack).split("\n").length, line);
  },
};

/** @param {unknown} error */
function lineOf(error) {
  if (!(error instanceof Error)) return undefined;
  const lines = [...String(error.stack).matchAll(/your-code\.js:(\d+)/g)].map((it) =>
    Number(it[1]),
  );
  // WebKit's stack has no lines of evaluated code, but its error has one.
  const { line, sourceURL } = /** @type {{line?: number, sourceURL?: string}} */ (error);
  if (!/call stack|too much recursion/.test(error.message))
    return lines[0] ?? (sourceURL ? undefined : line);
  // The stack may run out in any helper that the recursion calls.
  return lines.slice(1).find((it, at, rest) => rest.indexOf(it) < at);
}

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
      const fault =
        error instanceof Error ? shown(error) : `It threw ${JSON.stringify(shown(error))}.`;
      return { fault, line: lineOf(error) };
    }
  };
  /**
   * A syntax error tells its line only if it is in a script of its own, and nothing catches it.
   * @param {string} code
   * @returns {Promise<Reply | undefined>}
   */
  const syntaxFault = (code) =>
    new Promise((done) => {
      if (!caught(() => (new Function(code), {})).fault) return done(undefined);
      self.onerror = (_words, _file, line, _column, error) => {
        done({ fault: shown(error), line: Object(error).line ?? line });
        return true;
      };
      const script = encodeURIComponent(`throw 0; ${code}`);
      setTimeout(() => Object(self).importScripts(`data:text/javascript;charset=utf-8,${script}`));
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
        bot = compile(code);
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
    trace: (code, call) =>
      caught(() => {
        const probed = compile(code);
        Object.assign(Error, { stackTraceLimit: 100 });
        Object.assign(probes, { isTracing: true, returned: new Map() });
        // This shows how deep decide's own returns are. Any others are those of its helpers.
        make({ decide: () => void probes.returns(0) }, JSON.parse(call));
        const [depth] = probes.returned.keys();
        const answer = String(make(probed, JSON.parse(call)));
        return { results: [[answer, ""]], line: probes.returned.get(depth) };
      }),
    diagnose: (code, calls) => {
      /** @type {string[][]} */
      const results = [];
      caught(() => {
        probes.since = performance.now();
        const probed = compile(code);
        for (const call of JSON.parse(calls)) {
          [printed, probes.since, probes.ms] = ["", performance.now(), 0];
          for (const seen of [probes.entered, probes.looping]) seen.clear();
          results.push(["", ""]);
          make(probed, call);
          if (probes.endless !== undefined) break;
        }
        return {};
      });
      if (probes.endless === undefined) return {};
      return {
        line: probes.endless,
        ...(results.length > 0 && { results: [...results.slice(1), ["", printed]] }),
      };
    },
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
  const bot = scope.get("Bot")(starter, PRINTED_CHARS, WORK_MS / 1000, tellPrinted);
  /** @type {(name: string) => (...values: unknown[]) => Reply} */
  const method = (name) => {
    const bound = bot[name].copy();
    return (...values) => JSON.parse(bound(...values));
  };
  return {
    load: method("load"),
    work: method("work"),
    trace: method("trace"),
    diagnose: method("diagnose"),
  };
}

onmessage = ({ ports: [port] }) => {
  // The code must not be able to flood the frame, which may share a thread with the page.
  for (let holder = self; holder; holder = Object.getPrototypeOf(holder))
    Reflect.deleteProperty(holder, "postMessage");
  // Nor may it start threads, which no time limit would cover.
  Reflect.deleteProperty(self, "Worker");
  const send = port.postMessage.bind(port);
  tellPrinted = (text) => send({ printed: text });
  Object.assign(self, { probes });
  /** @type {Runtime} */
  let runtime;
  /** @type {Record<string, (...values: any[]) => Reply | Promise<Reply>>} */
  const requests = {
    hello: () => ({}),
    diagnose: (code, calls, hasHung) => runtime.diagnose(code, calls, hasHung),
    start: async (parts) => ((runtime = parts ? await python(parts) : javascript()), {}),
    load: (code, isNew) => runtime.load(code, isNew),
    work: (calls) => runtime.work(calls),
    trace: (code, call, answer) => {
      for (let tries = 0; tries < TRACES; tries++) {
        const reply = runtime.trace(code, call);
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
      // Python does not survive an overflow of the browser's own stack.
      send(JSON.stringify({ fault: shown(error), isLost: name !== "start" }));
    }
  };
};
