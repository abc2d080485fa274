/** The page on which a bot is written. coding.js has the tests that Firefox runs too. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { test } from "node:test";
import { PYODIDE, choose, editor, openIn, outcome, run, tap, testCoding } from "./coding.js";
import { bot, eachWithAHall, logIn, press, relay, see } from "./rig.js";

const hall = await eachWithAHall({ flags: ["--pyodide", PYODIDE] });
testCoding(hall);

const versionsOf = async (name) =>
  (await hall.json(`/api/players/${name}/reports`)).reports[0].versions;

test("Log out ends a run, and leaves nothing of it or of the code, even for Back", async () => {
  const page = await hall.open("/code");
  const starter = await editor(page).inputValue();
  const own = starter.replace(/.* decide\(.*/, "$&\nconsole.log('mine');");
  const observer = await bot(hall.server, "");
  for (const [name, secret] of [["Ada", "opensesame"], []]) {
    if (name) await logIn(page, name, secret);
    await run(page, own, 100_000);
    await see(outcome(page), /Playing… Won/);
    await tap(page, "Log out");
    if (!name) await tap(page, "Yes, log out");
    await page.getByText("Playing as").waitFor({ state: "hidden" });
    while ((await observer("who"))[2] !== "2") await page.waitForTimeout(100);
    // What is left of the run would be drawn within a tenth of a second.
    await page.waitForTimeout(300);
    assert.doesNotMatch(await page.locator("main").textContent(), /mine|Won \d/);
    assert.equal(await editor(page).inputValue(), starter);
  }
  await logIn(page, "Ada", "opensesame");
  await see(page, "Saved with the name Ada");
  await page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide', { persisted: true }))");
  assert.ok(!(await editor(page).isVisible()));
  await page.routeWebSocket(/kind=page/, () => {});
  await page.reload();
  await editor(page).waitFor({ state: "attached" });
  assert.ok(!(await editor(page).isVisible()));
});

test("Step draws the match with their dice hidden, and shows each call of decide", async () => {
  const page = await hall.open("/code");
  const starter = await editor(page).inputValue();
  await editor(page).fill(
    starter.replace(/.* decide\(.*/, "$&\nconsole.log('I hold', hand.dice);"),
  );
  await tap(page, "Step");
  await press(page, "Pause");
  const call = page.getByText(/^Call \d/);
  while (await call.count()) await press(page, "Back");
  while (!(await call.count())) await press(page, "Forward");
  await see(page, "Call 1 of decide");
  const dice = await page
    .getByRole("group", { name: "You" })
    .getByRole("img")
    .evaluateAll((all) => all.map((it) => it.ariaLabel));
  await see(outcome(page), `I hold [${dice}]`);
  await see(outcome(page), `hand.dice = [${dice.join(", ")}]`);
  await see(outcome(page), /^"(liar|\d \d)"$/);
  await page.getByRole("img", { name: "Hidden dice: 5" }).waitFor();
  for (let step = 0; step < 3; step++) await tap(page, "Forward");

  await choose(page, "Game", "twentyone");
  await tap(page, "Step");
  await see(outcome(page), /^total = \d+$/);
  await run(page, 'function decide(total) { return total < 18 ? "y" : "n"; }', 300);
  await see(outcome(page), 'When total is 17, "n" is better');
});

test("Stop finishes the open matches, and a lost network is told", async () => {
  const network = await relay(hall.server.url);
  const page = await hall.open("/code", { url: network.url });
  await logIn(page, "Ada");
  await choose(page, "Against", "@all");
  await run(page, "", 100_000);
  await see(outcome(page), /Playing… Won [\d,]+ of \d\d/);
  await tap(page, "Stop");
  await see(outcome(page), /has won/);
  const [{ matches, against }] = await versionsOf("Ada");
  await see(outcome(page), new RegExp(`^Stopped. Won [\\d,]+ of ${matches.toLocaleString("en")} `));
  assert.ok(against.length === 3 && matches >= 1000);

  await run(page, "", 100_000);
  await see(outcome(page), /Playing… Won/);
  network.cut();
  await see(outcome(page), "The connection to the server was lost.");
  await run(page, "", 5);
  await see(outcome(page), /Version \w+\. Won \d of 5 /);
});

test("slow code is no endless loop, and a second Stop drops its open matches", async () => {
  const page = await hall.open("/code");
  await logIn(page, "Ada");
  const slow = `let calls = 0;
    function decide(hand) {
      for (const end = Date.now() + 30; Date.now() < end; );
      console.log("call", ++calls);
      return hand.bids.length ? "liar" : "1 2";
    }`;
  await run(page, slow, 1000);
  page.setDefaultTimeout(60_000);
  await see(outcome(page), /call 200\n/);
  await tap(page, "Stop");
  await see(outcome(page), "Finishing the open matches");
  await tap(page, "Leave now");
  await see(outcome(page), "Stopped.");
  assert.deepEqual((await hall.json("/api/players/Ada/reports")).reports, []);
});

test("a bot sits through a tournament while its tab's timers stand still", async () => {
  const [host, other] = [await bot(hall.server, ""), await bot(hall.server, "r2")];
  const code = (await host("host pig 5"))[2];
  const page = await hall.open(`/code?table=${code}`);
  await run(page, "", 0);
  await see(outcome(page), `Table ${code} plays Pig.`);
  await choose(page, "Game", "pig");
  await run(page, "", 0);
  await see(outcome(page), `Seated at table ${code}`);
  // A browser may hold back the timers and frames of a tab in the background.
  await page.evaluate("window.setTimeout = window.requestAnimationFrame = () => 0");
  await other(`join ${code}`);
  await host("start");
  let reply = await other("again");
  while (reply[0] !== "OK") reply = await other(reply[0] === "ASK" ? "n" : "again");
  const { seats } = await hall.json(`/api/tables/${code}`);
  assert.deepEqual(
    seats.map((it) => [it.rounds, it.lapses]),
    [
      [5, 0],
      [5, 0],
    ],
  );
  await see(outcome(page), `The standings of ${code}`);
});

test("Python may come from another site, and without the flag nothing does", async (context) => {
  const replaced = {};
  const site = createServer(({ url }, reply) =>
    reply
      .writeHead(200, { "access-control-allow-origin": "*" })
      .end(replaced[basename(url)] ?? readFileSync(join(PYODIDE, basename(url)))),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  context.after(() => site.close());
  await hall.restart("SIGKILL", "--pyodide", `http://127.0.0.1:${site.address().port}/full`);
  const page = await openIn(hall, "py");
  await run(page);
  await see(outcome(page), "of 1 against @shark");
  replaced["pyodide.asm.wasm"] = "";
  const damaged = await openIn(hall, "py");
  await run(damaged);
  await see(outcome(damaged), /cannot be run in this browser\. CompileError/);

  replaced["pyodide.mjs"] = "await new Promise(() => {});";
  const stalled = await hall.open("/code");
  await stalled.evaluate(() => {
    const wait = setTimeout;
    window.setTimeout = (then, ms) => wait(then, ms === 120_000 ? 0 : ms);
  });
  await choose(stalled, "Language", "py");
  await run(stalled);
  await see(outcome(stalled), "Its language did not start in 120 seconds.");

  await hall.restart("SIGKILL", "--roster-only");
  const plain = await hall.open("/code");
  await run(plain);
  await see(outcome(plain), "Enter your name first");
  assert.equal(await plain.getByLabel("Language").isVisible(), false);
  const policy = (await fetch(`${hall.server.url}/code`)).headers.get("content-security-policy");
  assert.doesNotMatch(policy, /http/);
});

test("the editor colours its text, pairs brackets, and indents what the keyboard selects", async () => {
  const page = await hall.open("/code");
  const code = 'if (a / 2 > f(/[(]/)) // (\n  return "<b>)";\n]';
  await editor(page).fill(code);
  const texts = (style) => page.locator(`.editor pre ${style}`).allTextContents();
  assert.deepEqual(await texts(""), [code]);
  assert.deepEqual(await texts(".is-string"), ["/[(]/", '"<b>)"']);
  assert.deepEqual(
    [await texts(".is-keyword"), await texts(".unpaired")],
    [["if", "return"], ["]"]],
  );
  await editor(page).blur();
  await editor(page).focus();
  for (const key of ["Control+Home", "ArrowRight", "ArrowRight", "ArrowRight"])
    await page.keyboard.press(key);
  assert.deepEqual(await texts(".paired"), ["(", ")"]);
  for (const key of ["Shift+ArrowDown", "Tab"]) await page.keyboard.press(key);
  assert.equal(await editor(page).inputValue(), `  ${code.replace("\n", "\n  ")}`);
});

test("a named version is compared past a typo, shows what changed, and draws its wins", async () => {
  const page = await hall.open("/code");
  const starter = await editor(page).inputValue();
  await run(page, starter, 500);
  await see(outcome(page), /Wins in each 250 matches/);
  await see(outcome(page), "You call too soon");
  await run(page, starter.replace("hand.bids[", "hand.bid["));
  await see(outcome(page), "TypeError");
  await run(page, starter.replace("/ 3", "/ 4"), 3);
  await see(outcome(page), "Unclear");
  await editor(page).fill(starter.replace("/ 3", "/ 1.5"));
  page.once("dialog", (it) => it.accept("Trüsts them!"));
  await tap(page, "Name this version");
  await run(page, "", 500);
  await see(outcome(page), /version Trusts-them\.\w{8} is better than/);
  const { reports } = await hall.json(
    `/api/players/${await page.locator("p b a").first().textContent()}/reports`,
  );
  assert.equal(reports[0].earlier, reports[0].versions[2].label);
  await choose(page, "Compare with", reports[0].versions[1].label);
  await see(outcome(page), reports[0].versions[1].label);
  await tap(page, "What changed?");
  await see(page.getByLabel("Changes").locator("del"), "/ 4");
  assert.equal(await page.getByLabel("Changes").locator("ins").count(), 2);
  hall.takeFaults();
});

test("Twenty-one opens on mistakes, whose costs add up", async () => {
  const page = await hall.open("/code?game=twentyone");
  for (const code of ["", 'const decide = (total) => (total < 8 ? "y" : "n");']) {
    await run(page, code, 300);
    await see(outcome(page), "This version gave up");
    const text = (await outcome(page).innerText()).replace(/The one before gave up \S+/, "");
    const [whole, ...parts] = [...text.matchAll(/(\d+)\.(\d) points/g)].map((it) =>
      Number(it[1] + it[2]),
    );
    assert.equal(
      parts.reduce((a, b) => a + b),
      whole,
    );
  }
});

test("a sandbox that could not start is tried again, and a blocked one is told of at once", async () => {
  const page = await hall.open("/code");
  await editor(page).waitFor();
  await hall.server.kill();
  await choose(page, "Game", "pig");
  await hall.restart();
  await see(page, "Live");
  await run(page, "", 5);
  await see(outcome(page), /Won \d of 5/);
  await page.route("**/code/sandbox", (route) => route.abort());
  await choose(page, "Game", "liar");
  await run(page, "", 5);
  await see(outcome(page), "does not start the worker");
});

test("a Safari that is too old is told so before any run", async () => {
  const page = await hall.open("/healthz");
  await page.addInitScript(() => {
    Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." });
    delete HTMLElement.prototype.inert;
  });
  await page.goto(`${hall.server.url}/code`);
  await see(page, "needs Safari or iOS 15.5");
});
