/** The lines of mistakes in Safari's engine, which Playwright cannot drive as Debian builds it. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { MISTAKES, PYODIDE } from "./coding.js";
import { serve } from "./rig.js";

async function eventually(attempt) {
  for (;;) {
    const found = await attempt();
    if (found) return found;
    await pause(100);
  }
}

/** Gives a function that sends a command of WebDriver. */
async function webKit(context) {
  // The driver cannot pick a port by itself.
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const driver = spawn("xvfb-run", ["-a", "WebKitWebDriver", `--port=${port}`], {
    detached: true,
    stdio: "ignore",
  });
  context.after(() => process.kill(-driver.pid));
  const send = async (path, body) => {
    const reply = await fetch(`http://127.0.0.1:${port}/session${path}`, {
      method: "POST",
      body: JSON.stringify(body),
    });
    const { value } = await reply.json();
    assert.ok(reply.ok, JSON.stringify(value));
    return value;
  };
  await eventually(() => fetch(`http://127.0.0.1:${port}/status`).catch(() => false));
  const { sessionId } = await send("", { capabilities: {} });
  return (command, body) => send(`/${sessionId}/${command}`, body);
}

test("each mistake has its line", { timeout: 400_000 }, async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "dicehall-"));
  const server = await serve(join(folder, "hall.db"), "127.0.0.1:0", "--pyodide", PYODIDE);
  context.after(() => server.kill().then(() => rmSync(folder, { recursive: true })));
  const command = await webKit(context);
  const inPage = (work, ...args) =>
    command("execute/sync", { script: `return (${work})(...arguments)`, args });
  await command("url", { url: `${server.url}/code` });
  await eventually(() => inPage(() => document.querySelector("textarea")?.offsetHeight));
  // Python finds its own lines, except where the browser's stack runs out.
  const ofPython = MISTAKES.py.filter(([, , words]) => words.source.includes("calls itself"));
  for (const [language, mistakes] of Object.entries({ js: MISTAKES.js, py: ofPython })) {
    await inPage(
      (value) =>
        Object.assign(document.querySelector("[aria-label=Language]"), { value }).onchange(),
      language,
    );
    for (const [code, line, words] of mistakes) {
      // Any sooner, the page would take it for the second half of a double tap.
      await pause(320);
      await inPage((value) => {
        Object.assign(document.querySelector("textarea"), { value }).oninput();
        document.querySelector("form.fields").requestSubmit();
      }, code);
      await eventually(() =>
        inPage(() => !!document.querySelector("[aria-label='This run'] [role=alert]")),
      );
      const [said, marked] = await inPage(() =>
        ["[aria-label='This run']", ".faulty"].map(
          (it) => document.querySelector(it)?.textContent ?? "0",
        ),
      );
      assert.match(said, words);
      assert.equal(Number(marked), line, code);
    }
  }
});
