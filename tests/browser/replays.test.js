/** The transcript and the worst moves on a match's page. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, assertOnScreen, bot, eachWithAHall, see } from "./rig.js";

const hall = await eachWithAHall();

/** Holds at once in Pig. In Liar's dice it bids every die as a six, which is all but hopeless. */
async function playBadly(ask, request) {
  for (let line = await ask(request); line[0] === "ASK";) {
    const [, key, count, , theirs, dice] = line;
    const bid = count === "0" ? `${Number(theirs) + dice?.length} 6` : "liar";
    line = await ask(key === "pig" ? "n" : bid);
  }
}

for (const game of ["liar", "pig"])
  test(`in ${game}, each player has their worst moves, and the transcript follows and leads`, async () => {
    const [a, b] = [await bot(hall.server, "a"), await bot(hall.server, "b")];
    await Promise.all([playBadly(a, `play ${game} b`), playBadly(b, `play ${game} a`)]);
    const [{ id }] = (await hall.json("/api/players/a/matches")).matches;
    const { events, players } = await hall.json(`/api/matches/${id}`);
    const page = await hall.open(`/match/${id}`, PHONE);
    await see(page, "The worst moves");
    for (const [side, { name }] of players.entries()) {
      const costs = events.filter((it) => it.player === side && it.cost > 0).map((it) => it.cost);
      const told = await page.getByLabel(`Mistakes of ${name}`).locator("li").allTextContents();
      assert.equal(told.length, costs.length);
      costs.sort((x, y) => y - x);
      told.forEach((words, at) => {
        const cost = Number(words.match(/([\d.]+)%\.$/)[1]);
        assert.ok(words.startsWith(`${name} `) && Math.abs(cost - 100 * costs[at]) <= 0.1, words);
      });
    }

    const [transcript, caption] = [page.getByLabel("Replay"), page.locator(".caption")];
    const current = transcript.locator("[aria-current]");
    const worst = page.getByLabel("Mistakes of").getByRole("button").first();
    await worst.click();
    await assertOnScreen(caption);
    assert.ok((await worst.textContent()).startsWith(await caption.textContent()));
    assert.equal(await current.textContent(), await caption.textContent());

    const lines = await transcript.getByRole("button").allTextContents();
    await transcript.getByRole("button").nth(2).click();
    await page.keyboard.press("ArrowRight");
    assert.equal(await caption.textContent(), lines[3]);
    assert.equal(await page.locator(":focus").textContent(), lines[3]);
    await page.getByLabel("Step").press("End");
    const [line, box] = [await current.boundingBox(), await transcript.boundingBox()];
    assert.match(await current.textContent(), /wins, .* to .*\.$/);
    assert.ok(line.y >= box.y && line.y + line.height <= box.y + box.height + 1);
  });
