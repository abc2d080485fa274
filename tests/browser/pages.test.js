import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, beforeEach, test } from "node:test";
import { bot, launch, serve } from "./rig.js";

const browser = await launch();
let folder, server, context, faults;

beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), "dicehall-"));
  server = await serve(join(folder, "hall.db"));
  context = await browser.newContext();
  faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().message));
  context.on(
    "console",
    (line) => line.text().includes("Security Policy") && faults.push(line.text()),
  );
});

afterEach(async () => {
  await context.close();
  await server.kill();
  rmSync(folder, { recursive: true });
  assert.deepEqual(faults, []);
});

after(() => browser.close());

async function open(path) {
  const page = await context.newPage();
  await page.goto(server.url + path);
  return page;
}

const see = (within, text) => within.getByText(text).first().waitFor();
const press = (page, name) =>
  page.getByRole("button", { name, exact: typeof name === "string" }).click();
const RESULT = /You (won|lost|are even)/;

async function player(name) {
  const page = await open("/play");
  await see(page, "Pick a game");
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("Secret").fill("hunter22");
  await press(page, "Take this name");
  await see(page, "Playing as");
  return page;
}

test("a person plays each game, by buttons and by keys, and is recorded as human", async () => {
  const page = await player("Mary Johnson");
  await page.getByLabel("Coach").check();
  await press(page, /^Twenty-one/);
  await press(page, "Stick");
  await see(page, 'Coach: "Roll" was better');
  for (const steps of [
    [
      ["2", "How much"],
      ["Enter", "which face"],
      ["3", RESULT],
    ],
    [
      ["3", "How much"],
      ["Enter", "which face"],
      ["6", "one more die"],
      ["y", "20 on which"],
      ["1", RESULT],
    ],
    [
      ["4", "fall between \\d"],
      ["n", RESULT],
    ],
  ]) {
    for (const [key, words] of steps) {
      await page.keyboard.press(key);
      await see(page.locator(".prompt"), new RegExp(words));
    }
  }
  await see(page, "in 4 rounds");
  const { records } = await (await fetch(`${server.url}/api/players/Mary_Johnson`)).json();
  assert.deepEqual(
    records.map(({ kind, rounds }) => `${kind} ${rounds}`),
    [...Array(4).fill("human 1"), "human 4"],
  );
  await page.getByLabel("Practice").check();
  await press(page, /^Between/);
  await press(page, "Hint");
  await see(page, /Yes wins \d+% of the time/);
});

test("a bot's round arrives on the board, whose tabs are kept in the URL", async () => {
  const page = await open("/");
  const bots = page.getByRole("region", { name: "Bots" });
  await see(bots, "Nobody yet");
  await (
    await bot(server, "李明")
  )("play guess 10 3");
  await see(bots, "李明");
  await page.getByRole("link", { name: "Between" }).click();
  await see(bots, "Nobody yet");
  await page.reload();
  assert.equal(await page.locator(".tabs [aria-current]").first().textContent(), "Between");
  await page.goBack();
  await bots.getByRole("link", { name: "李明" }).click();
  await see(page, "Played by bot");
});

test("a person sits at a table with a bot, times out once, and the projector follows", async () => {
  const [host, rival] = [await bot(server, ""), await bot(server, "r2")];
  const code = (await host("host between 2 4"))[2];
  const [page, projector] = [await player("Ada"), await open(`/table/${code}`)];
  await see(projector, "Waiting for players");
  await page.getByLabel("Table code").fill(code.toLowerCase());
  await press(page, "Join the table");
  await see(projector, "1 seat taken");
  await rival(`join ${code}`);
  await host("start");
  await rival("play between");
  const answered = rival("n");
  await see(projector, "Waiting for Ada");
  assert.equal(await projector.locator(".draws .die").count(), 2);
  await answered;
  await see(page, "Time ran out");
  await press(page, "Deal me in");
  await rival("play between");
  await Promise.all([rival("y"), press(page, "Yes")]);
  await see(projector, "Over after 2 rounds");
  await see(projector.getByLabel("Podium"), "Ada");
  await see(page, "The table is over");
  await press(page, "Leave the table");
  await see(page, "Pick a game");
});

test("the pages say that they are stale, and survive a restart", async () => {
  const [board, page] = [await open("/"), await player("Ada")];
  await see(board, "Live");
  await server.kill();
  await Promise.all([see(board, "Stale"), see(page, "Stale")]);
  server = await serve(join(folder, "hall.db"), new URL(server.url).host);
  await see(board.locator("aside"), "Ada");
  await press(page, /^Between/);
  await press(page, "No");
  await see(board.getByRole("region", { name: "People" }), "Ada");
});

test("the odds are drawn, and words in the path stay text", async () => {
  const odds = await open("/odds");
  await see(odds, "stick at 16");
  assert.equal(await odds.locator(".grid td.yes").count(), 20);
  await see(await open(`/player/${encodeURIComponent("<b>x</b>")}`), 'Nobody is called "<b>x</b>"');
});
