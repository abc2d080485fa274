/** What it takes to load the pages: from the network, from a proxy and from the browser. */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:http2";
import { get } from "node:https";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { connect as connectTls } from "node:tls";
import { match } from "./class.js";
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

test("a first visit fetches a few small files, and a later one only the shell", async () => {
  const page = await hall.open("/play");
  await see(page, "Host a table");
  const first = await fetched(page);
  assert.ok(first.length <= 5 && sum(first) < 75_000, String(first));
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

/** Starts nginx as docs/hosting.md has it, with HTTP/2, and gives the way to connect to it. */
async function documentedProxy(context) {
  const manual = readFileSync(join(import.meta.dirname, "../../docs/hosting.md"), "utf8");
  const block = manual.split("```nginx")[1].split("```")[0];
  const [path, options] = [join(hall.folder, "socket"), { cwd: hall.folder, stdio: "ignore" }];
  const certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=dice -keyout key -out cert";
  execFileSync("openssl", certify.split(" "), options);
  const folders = "client_body proxy fastcgi uwsgi scgi ".replaceAll(" ", "_temp_path .;");
  const locations = block
    .replace("http://127.0.0.1:2122", hall.server.url)
    .replace("$remote_addr", "192.0.2.1");
  writeFileSync(
    join(hall.folder, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events { worker_connections 768; }
     http { ${folders} access_log off; server { listen unix:${path} ssl http2;
     ssl_certificate cert; ssl_certificate_key key; ${locations} } }`,
  );
  const nginx = spawn("nginx", ["-e", "stderr", "-c", "nginx.conf", "-p", hall.folder], options);
  context.after(() => nginx.kill());
  while (!existsSync(path)) await pause(20);
  return (protocol) => connectTls({ path, rejectUnauthorized: false, ALPNProtocols: [protocol] });
}

test("a class of 60 behind one address loads at once, with room for only 64 players", async (context) => {
  await hall.restart("SIGKILL", "--trusted-proxy=127.0.0.1", "--max-per-address=64");
  const dial = await documentedProxy(context);
  const pupil = async () => {
    const session = connect("https://dice.test", { createConnection: () => dial("h2") });
    context.after(() => session.destroy());
    const load = async (path) => {
      const stream = session.request({ ":path": path, "accept-encoding": "gzip" });
      const [head] = await once(stream, "response");
      assert.equal(head[":status"], 200, path);
      return (await stream.toArray()).join("");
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
    await Promise.all((await load("/")).match(/\/assets\/[^"]+/g).map(load));
    await Promise.all(["kind=human", "follow=/api/hall/events"].map(openSocket));
  };
  await Promise.all(Array.from({ length: 60 }, pupil));
  assert.match(await (await fetch(`${hall.server.url}/metrics`)).text(), /_connections 60\n/);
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
