/** Where the code on /code is kept: with the name, in a file, and beside an exam. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PYODIDE, choose, editor, outcome, run, tap } from "./coding.js";
import { eachWithAHall, logIn, relay, see } from "./rig.js";

const hall = await eachWithAHall({ flags: ["--pyodide", PYODIDE] });

const holds = (page, code) =>
  page.waitForFunction((it) => document.querySelector("textarea")?.value === it, code);
const isSaved = (page) => see(page, /^Saved with the name/);
const handedIn = (page) => page.getByLabel("Handed in", { exact: true });

async function asAda(device) {
  const page = await hall.open("/code", device);
  await logIn(page, "Ada", "opensesame");
  await isSaved(page);
  return page;
}

async function write(page, code) {
  await editor(page).fill(code);
  await isSaved(page);
}

const open = (page, name, buffer) =>
  page.getByLabel("File to open").setInputFiles({ name, mimeType: "text/plain", buffer });

test("code follows a locked name to another device, through a restart, and not to the next pupil", async () => {
  const page = await hall.open("/code");
  const starter = await editor(page).inputValue();
  const [first, second] = ["first", "second"].map((word) => `${starter}// ${word}`);
  await run(page, first);
  await see(outcome(page), "of 1 against @shark");
  await page.reload();
  await holds(page, first);
  await see(page, "lasts only as long as this tab");
  await tap(page, "Keep it");
  await page.waitForTimeout(320);
  await logIn(page, "Ada", "opensesame");
  await isSaved(page);
  await write(page, second);
  await hall.restart("SIGKILL");
  await see(page, "You are logged out.");
  await holds(page, starter);

  const other = await asAda();
  await holds(other, second);
  await other.getByText("Earlier versions").click();
  await tap(other, /^Bring back/);
  await holds(other, first);
  await tap(other, "Log out");
  await holds(other, starter);
  await other.waitForTimeout(320);
  await logIn(other, "Ben");
  await editor(other).press("Control+z");
  await holds(other, starter);
  assert.equal(await other.getByText("Earlier versions").isVisible(), false);
  assert.doesNotMatch(
    await other.evaluate("JSON.stringify([localStorage, sessionStorage])"),
    /first/,
  );
  await holds(await asAda(), first);
});

test("an open name's code belongs to the tab, and Log out asks before it drops that", async () => {
  const page = await hall.open("/code");
  const starter = await editor(page).inputValue();
  await logIn(page, "Ben");
  await editor(page).fill("// mine");
  await tap(page, "Log out");
  await see(page, "The code in this tab is not saved");
  await tap(page, "Yes, log out");
  await holds(page, starter);
  await page.waitForTimeout(320);
  await logIn(page, "Ben");
  await see(page, "Playing as");
  await holds(page, starter);
});

test("what was typed before a login is kept beside the name's own draft, and never over it", async () => {
  await write(await asAda(), "// weeks of work");
  const page = await hall.open("/code");
  await editor(page).fill("// a doodle");
  await page.getByLabel("Name", { exact: true }).fill("Ada");
  await page.getByLabel("Secret (optional)").fill("opensesame");
  await tap(page, "Hand in");
  await see(outcome(page), "Check it, and press again.");
  await holds(page, "// weeks of work");
  await isSaved(page);
  await holds(await asAda(), "// weeks of work");
  await tap(page, "Show that one");
  await holds(page, "// a doodle");
});

test("typing without a network is sent later, even after the login has ended", async () => {
  const network = await relay(hall.server.url);
  const page = await asAda({ url: network.url });
  await write(page, "// one");
  network.silence();
  await editor(page).fill("// two");
  await see(page, "Not saved yet. The server cannot be reached.");
  await editor(page).fill("// three");
  network.restore();
  network.cut();
  await isSaved(page);
  assert.equal(await page.getByText("Earlier versions").isVisible(), false);

  await page.route("**/api/code/**", (route) => route.abort());
  await editor(page).fill("// four");
  await hall.restart("SIGKILL");
  await see(page, "You are logged out.");
  await page.unrouteAll();
  await page.reload();
  await logIn(page, "Ada", "opensesame");
  await isSaved(page);
  await holds(await asAda(), "// four");
});

test("two devices that edit at once keep both texts, and one that waits follows the other", async () => {
  const here = await asAda();
  await write(here, "// common");
  const there = await asAda();
  await write(here, "// common, and more");
  await there.evaluate("dispatchEvent(new Event('focus'))");
  await holds(there, "// common, and more");
  await write(here, "// here");
  await write(there, "// there");
  await see(there.getByRole("note"), "Another tab or device has changed this code.");
  await holds(there, "// there");
  await tap(there, "Show that one");
  await holds(there, "// here");
  await there.getByText("Earlier versions").click();
  await tap(there, /^Bring back/);
  await holds(there, "// there");
});

test("a text that has waited for weeks is kept, however many versions came meanwhile", async () => {
  const home = await hall.open("/code");
  await home.evaluate(() => {
    const versions = Array.from({ length: 50 }, (_, at) => ({
      code: `// ${at}`,
      time: 1.5e9,
      result: "",
    }));
    localStorage["code ada"] = JSON.stringify({ "liar js": { versions } });
  });
  await logIn(home, "Ada", "opensesame");
  await tap(home, "Keep it with my name");
  await isSaved(home);
  const lab = await hall.open("/code");
  await lab.clock.setFixedTime(1e12);
  await editor(lab).fill("// waited");
  await lab.clock.setFixedTime(Date.now());
  await logIn(lab, "Ada", "opensesame");
  await isSaved(lab);
  await tap(lab, "Show that one");
  await holds(lab, "// waited");
});

test("a text that another device edits away stays saved while it is shown", async () => {
  const here = await asAda();
  await run(here, "// ran");
  await see(outcome(here), "no function called decide");
  await write(here, "// ran, and more");
  const there = await asAda();
  await write(there, "// ran");
  const saved = here.waitForResponse((reply) => reply.request().method() === "PUT");
  await here.evaluate("dispatchEvent(new Event('focus'))");
  await saved;
  await there.reload();
  await there.getByText("Earlier versions").click();
  await there.getByRole("button", { name: /^Bring back/, disabled: false }).click();
  await holds(there, "// ran, and more");
});

test("code that is too long is refused by name, and stays in the editor", async () => {
  const page = await asAda();
  await write(page, "// short");
  const long = `// ${"x".repeat(70_000)}`;
  await editor(page).fill(long);
  await see(page.getByRole("alert"), "It is longer than 64 KiB.");
  await holds(await asAda(), "// short");
  await page.reload();
  await holds(page, long);
  await write(page, "// short again");
  assert.equal(await page.getByText("Earlier versions").isVisible(), false);
});

test("code that release 3 left is offered to a locked name, and to no open one", async () => {
  const page = await hall.open("/code");
  await page.evaluate(() => {
    const versions = [{ code: "// older", time: 1e9, result: "Won 1 of 2 (50.0%)." }];
    localStorage["code ada"] = JSON.stringify({ "liar js": { draft: "// old", versions } });
  });
  await logIn(page, "Ada");
  await see(page.getByRole("note"), "You get it once the name is locked.");
  assert.doesNotMatch(await editor(page).inputValue(), /old/);
  await page.getByLabel("New secret").fill("opensesame");
  await tap(page, "Lock this name");
  await tap(page, "Keep it with my name");
  await see(page.getByRole("note"), "share its variables");
  await isSaved(page);
  assert.equal(await page.evaluate("localStorage['code ada']"), undefined);
  const other = await asAda();
  await holds(other, "// old");
  await other.getByText("Earlier versions").click();
  await see(other, /2001.* Won 1 of 2/);
});

test("a download has its author's name, plays whatever its names are, and opens again", async () => {
  const [page, other] = [await asAda(), await hall.open("/code")];
  const OWN = {
    js: ["node", 'const fail = "mine", main = 1, Lane = 2;\n', "$&\n  console.log(fail);"],
    py: ["python3", 'Lane = main = socket = "mine"\n', "$&\n    print(socket)"],
  };
  for (const [language, [program, names, print]] of Object.entries(OWN)) {
    await choose(page, "Language", language);
    for (const game of ["liar", "pig", "twentyone", "between"]) {
      await choose(page, "Game", game);
      const code = names + (await editor(page).inputValue()).replace(/.* decide\(.*/, print);
      await editor(page).fill(code);
      const [download] = await Promise.all([page.waitForEvent("download"), tap(page, "Download")]);
      assert.equal(download.suggestedFilename(), `Ada-${game}.${language}`);
      const file = join(hall.folder, download.suggestedFilename());
      await download.saveAs(file);
      const words = [file, "127.0.0.1", hall.server.port, language, 9].map(String);
      assert.match(execFileSync(program, words, { encoding: "utf8" }), /^mine\n[^]*Won \d of 9/);

      const onWindows = `\ufeff${readFileSync(file, "utf8").replaceAll("\n", "\r\n")}`;
      await open(other, "bot (1).txt", Buffer.from(onWindows, game === "pig" ? "utf16le" : "utf8"));
      await holds(other, code);
      assert.equal(await other.getByLabel("Game", { exact: true }).inputValue(), game);
    }
  }
  await open(other, "bot.js", Buffer.from("// caf\xe9 ", "latin1"));
  await see(other.getByRole("note"), "bot.js is not text in UTF-8.");
  await open(other, "bot.js", readFileSync(join(import.meta.dirname, "../../examples/bot.js")));
  await see(other.getByRole("note"), "Opened your own part of bot.js.");
  await run(other, "", 3);
  await see(outcome(other), "of 3 against @shark");
});

test("Hand in sits the exam with what the bot has learnt, and says when the editor differs", async () => {
  const page = await hall.open("/code");
  page.setDefaultTimeout(120_000);
  await tap(page, "Hand in");
  await see(outcome(page), "To hand in, enter your name and its secret.");
  await page.waitForTimeout(320);
  await logIn(page, "Ada", "opensesame");
  await see(handedIn(page), "Nothing is handed in");
  const learner = `let ended = 0;
const decide = (hand) => (hand.bids.length ? "liar" : "1 2");
function learn({ dice, shown, loser }) {
  if ((loser === "you" ? dice : shown).length === 1) console.log(++ended);
}`;
  await run(page, learner, 7);
  await see(outcome(page), "of 7 against @shark");
  await tap(page, "Hand in");
  await see(outcome(page), /^Handed in\. It won [\d.]+% \(likely/);
  assert.match(await outcome(page).getByLabel("Printed").textContent(), /\n6007\n$/);
  await see(handedIn(page), "That is the code in the editor.");

  const [exam] = (await hall.json("/api/players/Ada/reports")).reports[0].exams;
  await editor(page).fill("const decide = () => nothing;");
  await see(handedIn(page), "The code in the editor differs from it.");
  await tap(page, "Hand in");
  await see(outcome(page), "The exam was not finished");
  await see(handedIn(page), `Version ${exam.label}, on`);
  hall.admin("code", "liar", "--output", join(hall.folder, "final"));
  assert.ok(readFileSync(join(hall.folder, "final/Ada.js"), "utf8").includes(learner));
  const own = await hall.open("/player/Ada");
  await see(own.getByRole("table", { name: "Exams" }), `${(100 * exam.score).toFixed(1)}%`);
});
