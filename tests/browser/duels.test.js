/** Pig and Liar's dice on the play page. */

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE,
  RESULT,
  assertOnScreen,
  bot,
  eachWithAHall,
  joinTable,
  press,
  relay,
  see,
  stopClock,
} from "./rig.js";

const hall = await eachWithAHall();
const { open, player } = hall;
const button = (page, name) => page.getByRole("button", { name }).first();

/** Plays to the result by the keyboard alone, with the keys that `choose` gives. */
async function playOut(page, choose) {
  const said = page.locator(".said");
  const deadline = Date.now() + 180_000;
  while (!new RegExp(`${RESULT.source}|The table is over`).test(await said.textContent())) {
    assert.ok(Date.now() < deadline, `the match is stuck at: ${await said.textContent()}`);
    for (const key of ["s", "g", ...choose(await said.textContent())])
      await page.keyboard.press(key, { delay: 20 });
  }
}

/** One key for each prompt, since a key that comes between two questions is lost. */
function inLiar(prompt) {
  if (/all liar/.test(prompt)) return ["l"];
  if (/how many/.test(prompt)) return ["2"];
  return /the face/.test(prompt) ? ["6"] : [];
}

test("liar on the ladder: only raises can be tapped, a call marks the dice, and the end has a rating", async () => {
  const page = await open("/play", PHONE);
  await page.getByLabel("Name", { exact: true }).fill("Eve");
  await assertOnScreen(button(page, /^Liar's dice/));
  await press(page, /^Liar's dice/);
  await press(page, "Find an opponent, for a rating");
  await see(page, "Pick how many");
  await see(page.getByRole("group", { name: "@rookie" }), "@rookie");
  await page.getByText("Are the dice fair?").click();
  await see(page, /^[0-9a-f]{64}$/);
  await page.evaluate("scrollTo(0, 0)");
  for (const viewport of [{ width: 640, height: 340 }, PHONE.viewport]) {
    await page.setViewportSize(viewport);
    for (const name of ["Count 1", "Face 6", "Liar!"]) await assertOnScreen(button(page, name));
  }
  const [, count = 0] = (await page.locator(".bid").textContent()).match(/(\d+) ×/) ?? [];
  const face = count && Number(await page.locator(".bid .die").getAttribute("aria-label"));
  const counts = await page.locator(".count:enabled").allTextContents();
  assert.equal(Number(counts[0]), Math.max(1, Number(count) + (face === 6 ? 1 : 0)));
  assert.equal(await page.locator(".face:enabled").count(), 0);
  await press(page, `Count ${counts[0]}`);
  assert.equal(await page.locator(".face:enabled").count(), 6 - (face % 6));
  await press(page, "Count 10");
  await stopClock(page);
  await press(page, "Bid ten sixes");
  await see(page.locator(".story"), "You bid ten sixes.");
  assert.equal(await page.locator(".die.hidden").count(), 5);
  await page.clock.resume();
  const verdict = await page.locator(".story p", { hasText: "so the bid was" }).textContent();
  const found = verdict.match(/There (?:was a|were) (\w+)/)[1];
  await button(page, "Go on").waitFor();
  assert.equal(await button(page, "Skip ahead").isEnabled(), false);
  assert.equal(
    "no single two three four five six seven eight".split(" ")[
      await page.locator(".die.counts").count()
    ],
    found,
  );
  await playOut(page, inLiar);
  await see(page, /it counts for Eve\. Your provisional rating is \d+ \([+-]\d+\)\. 9 more/);
  await see(page, /^You (won|lost), \w+ di(c?e) to \w+/);
  assert.match(await page.getByRole("log").textContent(), /You bid ten sixes\..*called liar!/);
  await press(page, "Replay");
  await see(page.getByLabel("Replay"), "bid ten sixes");
  await press(page, "Next match");
  await page.locator(".die.hidden").first().waitFor();
});

test("@sleuth is offered in liar alone, and tells its find after a match", async () => {
  const page = await open("/play", { ...PHONE, reducedMotion: "reduce" });
  await press(page, /^Pig/);
  await see(page, "@shark, hard");
  assert.equal(await page.getByText("@sleuth").count(), 0);
  await press(page, "Back");
  await press(page, /^Liar's dice/);
  await press(page, "@sleuth, learns you");
  for (let matches = 1; ; matches++) {
    await page.locator(".die.hidden").first().waitFor();
    await playOut(page, inLiar);
    if (await page.locator(".advice").textContent()) break;
    assert.ok(matches < 20);
    await press(page, "Rematch");
  }
  await assertOnScreen(page.getByText(/^@sleuth has noticed that you.* \d+ of \d+ /));
});

test("pig with a friend from a link, through a cut and a reload", async () => {
  const network = await relay(hall.server.url);
  const ada = await player("Ada", { reducedMotion: "reduce" });
  await press(ada, /^Pig/);
  const link = new URL(await ada.locator("code").textContent());
  const ben = await open(link.pathname + link.search, { ...PHONE, url: network.url });
  await ben.getByLabel("Name", { exact: true }).fill("Ben");
  await press(ben, "Play Ada");
  await see(ada, "Ben challenges you to Pig.");
  await press(ada, "Accept");
  await ben.getByRole("group", { name: "Ada" }).waitFor();
  network.cut();
  await ada.reload();
  await see(ben, "Live");
  const inPig = (prompt) =>
    /worth \d\./.test(prompt) || /worth 1\d/.test(prompt) ? ["y", "x"] : ["n", "x"];
  await Promise.all([playOut(ada, inPig), playOut(ben, inPig)]);
  const scores = await Promise.all(
    [ada, ben].map((page) => page.locator(".points").allTextContents()),
  );
  assert.deepEqual(scores[0], scores[1].toReversed());
  assert.ok(Math.max(...scores[0]) >= 100);
  await see(ada, /Practice: it does not count\. In Pig, .* by 1 to 0\./);
  await press(ben, "Rematch");
  await see(ada, "Ben challenges you to Pig.");
  network.cut();
});

test("a tournament tells a late player at once, and deals them in again", async () => {
  const [page, host] = [await player("Eve"), await bot(hall.server, "")];
  await joinTable(page, (await host("host liar 2 4"))[2]);
  await see(page, "The host will start soon");
  await host("start");
  await page.getByRole("timer").waitFor();
  await see(page, "You ran out of time");
  await press(page, "Deal me in");
  await page.locator(".count:enabled").first().waitFor();
  await playOut(page, inLiar);
  await see(page.getByLabel("Podium"), "Eve");
  assert.equal(await hall.rounds("Eve"), 2);
});

test("a challenge is in view while it stands, on any page, and its sender hears the answer", async () => {
  const [ada, ben] = [await player("Ada"), await player("Ben", PHONE)];
  const challenge = async () => {
    await press(ada, /^Pig/);
    await press(ada, "Ben");
  };
  const notice = ben.getByText("Ada challenges you to Pig.");
  await ben.getByText("Host a table").click();
  await ben.evaluate("scrollTo(0, document.body.scrollHeight)");
  await challenge();
  await assertOnScreen(notice);
  await press(ada, "Stop waiting");
  await notice.waitFor({ state: "hidden" });
  await challenge();
  await press(ben, "Decline");
  await see(ada, "Ben has declined your challenge.");
  await ben.getByRole("link", { name: "Board" }).click();
  await challenge();
  await assertOnScreen(notice);
  await press(ben, "Accept");
  await ada.getByRole("group", { name: "Ben" }).waitFor();

  const stranger = await open("/play?game=pig&friend=Nobody");
  await stranger.getByLabel("Name", { exact: true }).fill("Cy");
  await press(stranger, "Play Nobody");
  await see(stranger, "Nobody called Nobody is here.");
});

test("no button of a match moves, or gives its place to another", async () => {
  for (const [game, choose] of [
    [/^Pig/, () => ["y"]],
    [/^Liar's dice/, inLiar],
  ]) {
    const page = await open("/play", PHONE);
    await press(page, game);
    await press(page, "@shark, hard");
    const places = new Map();
    const look = () =>
      page
        .locator(".in-match button")
        .evaluateAll((all) =>
          all.map((it) => [it.ariaLabel ?? it.firstChild.textContent, it.offsetLeft, it.offsetTop]),
        );
    await button(page, "Leave").waitFor();
    for (let step = 0; step < 25; step++) {
      for (const [name, ...place] of (await look()).filter((it) => !/^(Bid|Face)/.test(it[0]))) {
        assert.equal(places.get(name) ?? String(place), String(place), name);
        places.set(name, String(place));
      }
      const keys = step % 3 ? choose(await page.locator(".said").textContent()) : ["s", "g"];
      for (const key of keys) await page.keyboard.press(key, { delay: 160 });
    }
    assert.equal(new Set(places.values()).size, places.size);
    assert.ok(places.has("Skip ahead") && places.size >= 5);
  }
});
