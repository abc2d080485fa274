/** What it takes to load the pages: from the network, from a proxy and from the browser. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:http2";
import { get } from "node:https";
import { test } from "node:test";
import { connect as connectTls } from "node:tls";
import { gunzipSync } from "node:zlib";
import { match } from "./class.js";
import { documentedNginx } from "./nginx.js";
import { RESULT, bot, eachWithAHall, logIn, press, see } from "./rig.js";

const hall = await eachWithAHall();

/** The bytes of each request that the page sent over the network. */
const fetched = (page) =>
  page.evaluate(() =>
    performance
      .getEntries()
      .map((it) => it.transferSize)
      .filter(Boolean),
  );
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

test("a first visit fetches only the files of its page, and a later one only the shell", async () => {
  const page = await hall.open("/play");
  await see(page, "Host a table");
  const first = await fetched(page);
  assert.ok(first.length <= 40 && sum(first) < 75_000, String(first));
  for (const [path, words] of [
    ["/odds", "Still needed"],
    ["/play", "Host a table"],
  ]) {
    for (const visit of [1, 2]) {
      await page.goto(`${hall.server.url}${path}?visit=${visit}`);
      await see(page, words);
    }
    const later = await fetched(page);
    assert.ok(later.length === 1 && sum(later) < 2_000, `${path}: ${later}`);
  }
});

test("a class of 60 behind one address loads and connects its bots at once, with room for only 128 players", async (context) => {
  await hall.restart("SIGKILL", "--trusted-proxy=127.0.0.1", "--max-per-address=128");
  const path = await documentedNginx(hall, context);
  const dial = (protocol) =>
    connectTls({ path, rejectUnauthorized: false, ALPNProtocols: [protocol] });
  const pupil = async () => {
    const session = connect("https://dice.test", { createConnection: () => dial("h2") });
    context.after(() => session.destroy());
    const load = async (path) => {
      const stream = session.request({ ":path": path, "accept-encoding": "gzip" });
      const [head] = await once(stream, "response");
      assert.equal(head[":status"], 200, path);
      const body = Buffer.concat(await stream.toArray());
      return String(head["content-encoding"] ? gunzipSync(body) : body);
    };
    const openSocket = async (query) => {
      const headers = {
        connection: "Upgrade",
        upgrade: "websocket",
        "sec-websocket-version": 13,
        "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
      };
      const createConnection = () => dial("http/1.1");
      const request = get(`https://dice.test/ws?${query}`, { headers, createConnection });
      const [reply] = await Promise.race([once(request, "upgrade"), once(request, "response")]);
      context.after(() => request.destroy());
      assert.equal(reply.statusCode, 101, query);
    };
    const begun = new Set();
    /** Fetches a file and all that it imports, as a browser does. */
    const loadAll = async (path) => {
      if (begun.has(path)) return;
      begun.add(path);
      const imports = [...(await load(path)).matchAll(/ from "(\.[^"]+)"/g)];
      const resolve = (relative) => new URL(relative, `https://dice.test${path}`).pathname;
      await Promise.all(imports.map(([, relative]) => loadAll(resolve(relative))));
    };
    const files = (await load("/code")).match(/\/assets\/[^"]+/g);
    await Promise.all(files.map(loadAll));
    // This page has the most modules.
    await loadAll(files.find((path) => path.endsWith("main.js")).replace("main", "code/code"));
    assert.ok(begun.size > 30, String(begun.size));
    await Promise.all(["kind=human", "", "follow=/api/hall/events"].map(openSocket));
  };
  await Promise.all(Array.from({ length: 60 }, pupil));
  assert.match(await (await fetch(`${hall.server.url}/metrics`)).text(), /_connections 120\n/);
});

test("with site data blocked, every page works", async () => {
  const ask = await bot(hall.server, "r2");
  await match(ask, "play pig @rookie", 1);
  const code = (await ask("host 21 5"))[2];
  const [{ id }] = (await hall.json("/api/players/r2/matches")).matches;
  const page = await hall.open("/healthz");
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied for this document.", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  });
  for (const [path, words] of [
    ["/", "Join in"],
    ["/tables", code],
    [`/table/${code}`, "Waiting for players"],
    ["/player/r2", "@rookie"],
    [`/match/${id}`, "The chance to win"],
    ["/odds", "stick at 16"],
    ["/play", "Host a table"],
  ]) {
    await page.goto(hall.server.url + path);
    await see(page, words);
  }
  await press(page, /light and dark/);
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
  await logIn(page, "Eve");
  await see(page, "Playing as");
  await press(page, /^Between/);
  await press(page, "No");
  await see(page, RESULT);
});
