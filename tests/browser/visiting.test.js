/** What a visitor meets between games: challenges, friends, a second device and the way back. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { match } from "./class.js";
import {
  PHONE,
  RESULT,
  bot,
  eachWithAHall,
  joinTable,
  logIn,
  press,
  relay,
  see,
  stopClock,
} from "./rig.js";

const hall = await eachWithAHall();
const NARROW = { ...PHONE, viewport: { width: 320, height: 568 } };
const LONG = ["Wolfeschlegelsteinha", "Maximiliana_Wolmarch"];
const button = (page, name) => page.getByRole("button", { name }).first();

async function assertFits(page) {
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 320);
}

test("friends come and go, a link is copied, and both sides learn why a challenge ended", async () => {
  const ada = await hall.player(LONG[0], { ...NARROW, permissions: ["clipboard-read"] });
  await press(ada, /^Pig/);
  await see(ada, "Send them this link");
  const bo = await hall.player(LONG[1], NARROW);
  await button(ada, LONG[1]).waitFor();
  await press(ada, "Copy");
  assert.match(await ada.evaluate("navigator.clipboard.readText()"), /game=pig&friend=Wolfe/);
  await assertFits(ada);
  await press(ada, LONG[1]);
  await see(bo, "challenges you to Pig");
  await assertFits(bo);
  await press(bo, /^Liar's dice/);
  await press(bo, LONG[0]);
  await see(bo, "has challenged you to Pig already. Answer that first.");
  await press(ada, "Stop waiting");
  await see(ada, "You have withdrawn your challenge");
  await see(bo, "has withdrawn the challenge");
  await press(bo, LONG[0]);
  await button(ada, "Accept").waitFor();
  await ada.keyboard.press("c");
  for (const page of [ada, bo]) {
    await see(page, "Liar's dice, practice");
    await assertFits(page);
  }
});

test("neither more dice nor a notice moves the answers, or covers the navigation", async () => {
  const page = await hall.player("Ada", NARROW);
  const place = () =>
    button(page, "Stick").evaluate((it) => it.getBoundingClientRect().top + scrollY);
  await page.evaluate(() => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (words) {
      if (words === "play twentyone") send.call(this, `load ${"1 ".repeat(20)}`);
      send.call(this, words);
    };
  });
  await press(page, /^Twenty-one/);
  const first = await place();
  for (const total of [4, 6, 8, 10, 12]) {
    await press(page, /^Roll/);
    await see(page, `Total ${total}`);
    assert.equal(await place(), first);
  }
  await assertFits(page);
  assert.ok((await page.locator("header").boundingBox()).height < 60, "the header has one row");
  hall.admin("say", "The lesson ends in five minutes, so finish your round and then log out.");
  await see(page, "From the admin");
  assert.equal(await place(), first);
  (await bot(hall.server, "r2"))("play pig Ada").catch(() => {});
  await see(page, "r2 challenges you");
  assert.equal(await place(), first);
  await page.getByRole("link", { name: "Board" }).click();
});

test("the keyboard reaches the name at once, and a face's key begins no game", async () => {
  const page = await hall.open("/play");
  await button(page, /^Guess/).waitFor();
  for (const key of ["Tab", "Enter", "A", "d", "a"]) await page.keyboard.press(key);
  await page.waitForTimeout(320);
  await page.keyboard.press("Enter");
  await see(page, "Playing as");
  assert.notEqual(await page.evaluate("document.activeElement.tagName"), "BODY");
  await page.keyboard.press("2");
  await press(page, "Bet");
  await button(page, "1").waitFor();
  await page.keyboard.press("1");
  await see(page, RESULT);
  assert.equal(await page.locator(".games [aria-keyshortcuts]").count(), 0);
});

test("the wait for an opponent ends with the match's first word, and a slow reply is told of", async () => {
  const line = await relay(hall.server.url);
  const page = await hall.player("Ada", { url: line.url });
  await hall.player("Bo");
  await press(page, /^Liar's dice/);
  await press(page, "Find an opponent, for a rating");
  await see(page, "Looking for an opponent");
  await stopClock(page);
  await page.keyboard.press("a");
  await page.getByRole("group", { name: "@rookie" }).waitFor();
  assert.equal(await page.getByText(/Looking for an|Play the house now/).count(), 0);
  await page.clock.resume();
  await press(page, "Leave");
  line.silence();
  await press(page, "Yes, leave");
  await see(page, "Waiting for the server");
});

test("a second device is told of the seat, and of what moving it costs", async () => {
  const code = (await (await bot(hall.server, ""))("host 21 5"))[2];
  const first = await hall.player("Ada", { secret: "opensesame" });
  await joinTable(first, code);
  await see(first, "The host will start soon");
  const second = await hall.open("/play");
  await logIn(second, "Ada", "opensesame");
  await see(second, `You have a seat at table ${code} on another device. Moving it here gives up`);
  await press(second, "Move it here");
  await see(second, "The host will start soon");
});

test("a person's name opens on the person, and Back from a match keeps the list as it was", async () => {
  const ask = await bot(hall.server, "Ada");
  for (let at = 0; at < 20; at++) await match(ask, "play liar", at);
  const person = await hall.player("Ada");
  await press(person, /^Twenty-one/);
  await press(person, /^Stick/);
  await see(person, RESULT);
  const page = await hall.open("/");
  await page.getByLabel("People").getByRole("link", { name: "Ada" }).click();
  await page.getByLabel("Matches").waitFor();
  assert.match(await page.locator("main h2").first().textContent(), /hand/);
  await page.getByLabel("Game", { exact: true }).selectOption("liar");
  await press(page, "Show all");
  const last = page.locator(".played a").nth(19);
  await last.scrollIntoViewIfNeeded();
  const { y } = await last.boundingBox();
  await last.click();
  await see(page, "The match turned on hand");
  await page.goBack();
  await last.waitFor();
  assert.equal(await page.getByLabel("Game", { exact: true }).inputValue(), "liar");
  assert.ok(Math.abs((await last.boundingBox()).y - y) < 2);
});
