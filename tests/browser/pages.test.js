import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE,
  RESULT,
  assertOnScreen,
  bot,
  eachWithAHall,
  joinTable,
  logIn,
  press,
  see,
} from "./rig.js";

const hall = await eachWithAHall();
const { open, player } = hall;

test("a person plays each game, by buttons and by keys, and is recorded as human", async () => {
  const page = await player("Mary Johnson");
  await page.getByLabel("Coach").check();
  await press(page, /^Twenty-one/);
  await press(page, "Stick");
  await see(page, "Coach: the better choice was to roll");
  for (const steps of [
    [
      ["2", "How much"],
      ["Enter", "which face"],
      ["3", RESULT],
    ],
    [
      [/^Double/, "How much"],
      ["Enter", "which face"],
      ["6", "one more die"],
      ["y", "20 on which"],
      ["1", RESULT],
    ],
    [
      [/^Between/, "fall between \\d"],
      ["n", RESULT],
    ],
  ]) {
    for (const [key, words] of steps) {
      // After a face was picked, the digits begin no game.
      await (key instanceof RegExp ? press(page, key) : page.keyboard.press(key, { delay: 350 }));
      await see(page.locator(".prompt"), new RegExp(words));
    }
  }
  await see(page, "in 4 rounds");
  const { records } = await (await fetch(`${hall.server.url}/api/players/Mary_Johnson`)).json();
  assert.deepEqual(
    records.map(({ kind, rounds }) => `${kind} ${rounds}`),
    [...Array(4).fill("human 1"), "human 4"],
  );
  await page.getByLabel("Practice").check();
  await press(page, /^Between/);
  await press(page, "Hint");
  await see(page, /yes wins [\d.]+% of the time/);
});

test("a bot's round arrives on the board, whose tabs are kept in the URL", async () => {
  const page = await open("/");
  const bots = page.getByRole("region", { name: "Bots" });
  await see(bots, "Nobody yet");
  await (
    await bot(hall.server, "李明")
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
  const [host, rival] = [await bot(hall.server, ""), await bot(hall.server, "r2")];
  const code = (await host("host between 2 8"))[2];
  const [page, projector] = [await player("Ada"), await open(`/table/${code}`)];
  await see(projector, "Waiting for players");
  await see(projector, `Bots and terminals: 127.0.0.1, port ${hall.server.port}`);
  await joinTable(page, code.toLowerCase());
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
  await page.getByLabel("The game").waitFor({ state: "hidden" });
});

test("the pages say that they are stale, and survive a restart", async () => {
  const [board, page] = [await open("/"), await player("Ada", { secret: "hunter22" })];
  await see(board, "Live");
  await hall.server.kill();
  await Promise.all([see(board, "Reconnecting"), see(page, "Reconnecting")]);
  await hall.restart();
  await see(page, "You are logged out.");
  await logIn(page, "Ada", "hunter22");
  await see(board.locator("aside"), "Ada");
  await see(page, "Playing as");
  await press(page, /^Between/);
  await press(page, "No");
  await see(board.getByRole("region", { name: "People" }), "Ada");
});

test("the odds are drawn, and words in the path stay text", async () => {
  const odds = await open("/odds#liar", PHONE);
  await see(odds, "stick at 16");
  await assertOnScreen(odds.locator("#liar h2"));
  assert.equal(await odds.locator(".grid td.yes").count(), 20);
  await see(await open(`/player/${encodeURIComponent("<b>x</b>")}`), 'Nobody is called "<b>x</b>"');
});
