/** A real server, a real browser, and bots over TCP. */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, beforeEach } from "node:test";
import { chromium, firefox } from "playwright-core";

const BINARY = process.env.BINARY ?? join(import.meta.dirname, "../../target/debug/dicehall");

export async function serve(db, web = "127.0.0.1:0", ...more) {
  const flags = ["--db", db, "--listen", "127.0.0.1:0", "--web", web, ...more];
  const child = spawn(BINARY, flags, {
    cwd: dirname(db),
    stdio: ["ignore", "pipe", "pipe"],
    env: { ...process.env, RUST_LOG: "trace" },
  });
  let log = "";
  child.stderr.on("data", (data) => (log += data));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const port = Number((await lines.next()).value.split(":").pop());
  const url = (await lines.next()).value.split(" ").pop();
  const exited = once(child, "exit");
  return { port, url, log: () => log, kill: (signal = "SIGKILL") => (child.kill(signal), exited) };
}

/** The system's own Chromium or Firefox. Playwright 1.65 needs a command that Firefox 153 lacks. */
export function launch(program = "chromium") {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, program));
  const executablePath = onPath.find(existsSync);
  if (program !== "chromium") return firefox.launch({ channel: "moz-firefox", executablePath });
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? executablePath });
}

/** Returns a function that sends a request, and gives the words of its final line. */
export async function bot(server, name) {
  const socket = connect(server.port, "127.0.0.1").on("error", () => {});
  const reader = createInterface(socket).on("error", () => {});
  const lines = reader[Symbol.asyncIterator]();
  const ask = async (request) => {
    socket.write(`${request}\n`);
    for (;;) {
      const words = (await lines.next()).value.split(" ");
      if (["OK", "ASK", "RESULT", "ERR"].includes(words[0])) return words;
    }
  };
  await ask(`bot ${name}`);
  return ask;
}

/** Stands between a browser and the server. While it is silent, bytes vanish and nobody is told. */
export async function relay(target) {
  const far = target.startsWith("http")
    ? { host: "127.0.0.1", port: new URL(target).port }
    : target;
  let pairs = [];
  let isSilent = false;
  const listener = createServer((near) => {
    const pair = { sockets: [near, connect(far)], isDead: isSilent };
    pairs.push(pair);
    pair.sockets.forEach((from, at) => {
      const to = pair.sockets[1 - at];
      from.on("data", (data) => pair.isDead || to.write(data));
      from.on("close", () => pair.isDead || to.end()).on("error", () => {});
    });
  });
  await once(listener.listen(0, "127.0.0.1").unref(), "listening");
  const cut = (which = pairs) =>
    which.forEach(({ sockets }) => sockets.forEach((it) => it.destroy()));
  return {
    url: `http://127.0.0.1:${listener.address().port}`,
    silence() {
      isSilent = true;
      pairs.forEach((pair) => (pair.isDead = true));
    },
    /** New connections work again. The old ones stay dead, as after a change of network. */
    restore: () => (isSilent = false),
    cut: () => (cut(), (pairs = [])),
  };
}

export const see = (within, text) =>
  within.getByText(text).filter({ visible: true }).first().waitFor();
export const press = (page, name) =>
  page
    .getByRole("button", { name, exact: typeof name === "string" })
    .first()
    .click();
export const RESULT = /You (won|lost|are even)[.!,]/;
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** Gives each test of a file a new server, and fails it at any fault in a page. */
export async function eachWithAHall({ program = "chromium", flags: usualFlags = [] } = {}) {
  const browser = await launch(program);
  let contexts, faults;
  const hall = {
    /** Each page is on a device of its own. */
    async open(path, { url = hall.server.url, ...device } = {}) {
      const context = await browser.newContext({ ignoreHTTPSErrors: true, ...device });
      contexts.push(context);
      context.setDefaultTimeout(15_000);
      context.on("weberror", (fault) => faults.push(fault.error().stack));
      context.on(
        "console",
        (line) => line.text().includes("Security Policy") && faults.push(line.text()),
      );
      const page = await context.newPage();
      await page.goto(url + path);
      return page;
    },
    async player(name, { secret = "", ...device } = {}) {
      const page = await hall.open("/play", device);
      await logIn(page, name, secret);
      await see(page, "Playing as");
      return page;
    },
    async restart(signal, ...flags) {
      await hall.server.kill(signal);
      hall.server = await serve(
        join(hall.folder, "hall.db"),
        new URL(hall.server.url).host,
        ...(flags.length > 0 ? flags : usualFlags),
      );
    },
    admin: (...words) =>
      execFileSync(BINARY, ["admin", ...words], {
        env: { DICEHALL_DB: join(hall.folder, "hall.db") },
      }),
    /** Gives the faults so far, for a test that causes some. */
    takeFaults: () => faults.splice(0),
    json: async (path) => (await fetch(hall.server.url + path)).json(),
    rounds: async (name) => (await hall.json(`/api/players/${name}`)).records?.at(-1)?.rounds ?? 0,
  };
  beforeEach(async () => {
    [contexts, faults] = [[], []];
    hall.folder = mkdtempSync(join(tmpdir(), "dicehall-"));
    hall.server = await serve(join(hall.folder, "hall.db"), "127.0.0.1:0", ...usualFlags);
  });
  afterEach(async () => {
    await Promise.all(contexts.map((context) => context.close()));
    await hall.server.kill();
    rmSync(hall.folder, { recursive: true });
    assert.deepEqual(faults, []);
  });
  after(() => browser.close());
  return hall;
}

export async function logIn(page, name, secret = "") {
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByLabel("Secret (optional)").fill(secret);
  await press(page, "Take this name");
}

/** From now on the page's timers wait for `page.clock`, so that a slow test misses no frame. */
export async function stopClock(page) {
  await page.clock.install({ time: Date.now() - 1_000 });
  await page.clock.pauseAt(Date.now());
}

export async function joinTable(page, code) {
  await page.getByLabel("Table code").fill(code);
  await press(page, "Join the table");
}

export async function assertOnScreen(locator) {
  await locator.waitFor();
  const [box, screen] = [await locator.boundingBox(), locator.page().viewportSize()];
  assert.ok(box.y >= 0 && box.y + box.height <= screen.height, JSON.stringify(box));
  assert.equal(await locator.page().evaluate("document.documentElement.scrollWidth"), screen.width);
}
