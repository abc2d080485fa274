/** What there is to look at: matches on the board, a still board, and a person's history. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { NAMES, match } from "./class.js";
import { bot, eachWithAHall, see } from "./rig.js";

const hall = await eachWithAHall();

test("an empty league shows recent matches, and a busy one is still for most of the time", async () => {
  const bots = await Promise.all(NAMES.map((name) => bot(hall.server, name)));
  await match(bots[0], "play liar", 0);
  const page = await hall.open("/?game=guess&order=chips");
  const people = page.getByRole("region", { name: "People" });
  const play = () => Promise.all(bots.map((ask) => ask("play guess 50 3")));
  await play();
  await people
    .getByRole("group", { name: "A recent match" })
    .getByRole("img", { name: /^\d$/ })
    .nth(9)
    .waitFor();
  await page.clock.install();
  const order = () => page.locator(".league .nameplate").allTextContents();
  const orders = new Set();
  await page.clock.pauseAt(Date.now() + 5_000);
  for (let round = 0; round < 12; round++) {
    await play();
    await page.waitForTimeout(150);
    orders.add(String((await order()).filter((it) => it !== "@rookie")));
  }
  assert.ok(orders.size <= 2, `${orders.size} orders`);
  await page.clock.resume();
  const { rows } = await hall.json("/api/board?game=guess&order=chips");
  await see(page.getByRole("region", { name: "Bots" }).locator("li").first(), rows[0].name);
});

test("a person's page charts their rating, counts each opponent, and filters the matches", async () => {
  const socket = connect(hall.server.port, "127.0.0.1");
  socket.end("Ada\n5\nleave\n5\nleave\n5\nleave\nplay liar @shark\nleave\n");
  await once(createInterface(socket), "close");
  await match(await bot(hall.server, "Ada"), "play liar @rookie", 0);
  const page = await hall.open("/player/Ada");
  await page.getByRole("img", { name: /^From \d+ to \d+, over 3 ranked matches/ }).waitFor();
  await see(page.getByLabel("Opponents"), "0 to 3 against @rookiePig, by hand");
  await see(page.locator("[data-label=Rating]"), /^\d+\?$/);
  const listed = () => page.getByRole("region", { name: "Matches" }).getByRole("link").count();
  for (const [name, value, count] of [
    ["Game", "liar", 2],
    ["Played", "human", 1],
    ["Result", "win", 0],
  ]) {
    await page.getByLabel(name, { exact: true }).selectOption(value);
    assert.equal(await listed(), count);
  }
});

test("the projector shows the last round's dice before the podium", async () => {
  const ada = await bot(hall.server, "Ada");
  const code = (await ada("host between 1"))[2];
  for (const request of [`join ${code}`, "start", "again"]) await ada(request);
  const page = await hall.open(`/table/${code}`);
  await see(page, "Round 1 of 1");
  await ada("n");
  await see(page, "The last round");
  assert.equal(await page.locator(".middle .die").count(), 3);
  await see(page.getByLabel("Podium"), "Ada");
});

test("a name that the admin takes away leaves the board's playback and a finished table", async () => {
  const [host, ...bots] = await Promise.all(["", "Rude", "Ada"].map((it) => bot(hall.server, it)));
  await host("host liar 1");
  for (const ask of bots) await ask("join 7TR");
  await host("start");
  await Promise.all(bots.map((ask) => match(ask, "again", 0)));
  const pages = [await hall.open("/"), await hall.open("/table/7TR")];
  const playbacks = pages.map((page) => page.getByRole("group", { name: /^A (recent )?match/ }));
  for (const playback of playbacks) await see(playback, "Rude");
  hall.admin("rename", "Rude", "Sam");
  for (const playback of playbacks) await see(playback, "Sam");
  hall.admin("remove", "Sam");
  for (const page of pages) {
    await page.waitForFunction(() => !/Rude|Sam/.test(document.body.textContent), null, {
      timeout: 4_000,
    });
  }
});
