/** Pages whose subject changes or goes away while they are open. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { match } from "./class.js";
import { bot, eachWithAHall, see } from "./rig.js";

const hall = await eachWithAHall();

test("a page for a renamed or removed player, or a vanished table, says so and asks no more", async () => {
  for (const name of ["old", "gone"]) await (await bot(hall.server, name))("play guess 1 1");
  const code = (await (await bot(hall.server, ""))("host 21 5"))[2];
  const [table, ...players] = await Promise.all(
    [`/table/${code}`, "/player/old", "/player/gone"].map((path) => hall.open(path)),
  );
  const pages = [table, ...players];
  for (const page of pages) await see(page, /^Live$/);
  hall.admin("rename", "old", "new");
  hall.admin("remove", "gone");
  for (const page of players) await see(page, "renamed or removed");
  await hall.restart();
  await see(table, "There is no table with that code");
  const asked = [];
  for (const page of pages) {
    assert.doesNotMatch(await page.locator("body").innerText(), /reconnecting|Live|Waiting|Played/);
    for (const kind of ["request", "websocket"]) page.on(kind, (it) => asked.push(it.url()));
  }
  await table.waitForTimeout(3_500);
  assert.deepEqual(asked, []);
});

test("a removed opponent is called that, and a missing match says which are kept", async () => {
  const [a, b] = [await bot(hall.server, "a"), await bot(hall.server, "b")];
  await Promise.all([match(a, "play pig b", 1), match(b, "play pig a", 2)]);
  hall.admin("remove", "b");
  const page = await hall.open("/player/a");
  await page.getByRole("link", { name: /^(Beat|Lost to) a removed player Pig/ }).click();
  await see(page.locator(".nameplate"), /^\(removed\)$/);
  await see(await hall.open("/match/zz"), "Only each player's newest matches are kept");
});

test("a page that could not reach the server tries again, and the list of tables says when it is stale", async () => {
  const page = await hall.open("/healthz");
  await page.route("**/api/tables", (route) => route.abort(), { times: 1 });
  await page.goto(`${hall.server.url}/tables`);
  await see(page, "The server cannot be reached");
  await see(page, "None is open");
  await hall.server.kill();
  await see(page, "Reconnecting");
});
