/** Every page, with a whole class, on three screens. With SCREENSHOTS=FOLDER it saves what it sees. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { NAMES, match, peopleWhoHavePlayed, tournament } from "./class.js";
import { bot, eachWithAHall, see } from "./rig.js";

const hall = await eachWithAHall();
const SCREENS = [
  [360, 640],
  [1024, 768],
  [1280, 720],
  [1920, 1080],
];

/** Runs in the page. Text must lie inside the screen's width, its own box and its card, and be legible. */
function faults([mustFit, smallest]) {
  const found = [];
  const root = document.documentElement;
  if (root.scrollWidth > innerWidth) found.push(`${root.scrollWidth} wide`);
  if (mustFit && root.scrollHeight > innerHeight) found.push(`${root.scrollHeight} tall`);
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const [text, range] = [texts.currentNode, document.createRange()];
    if (
      !text.data.trim() ||
      !text.parentElement.checkVisibility() ||
      text.parentElement.closest(".unseen")
    )
      continue;
    const size = parseFloat(getComputedStyle(text.parentElement).fontSize);
    if (size < smallest - 0.05) found.push(`"${text.data}" is ${size} px`);
    range.selectNode(text);
    const own = range.getBoundingClientRect();
    const box = text.parentElement
      .closest(".nameplate, td, li, .card, .felt, body")
      .getBoundingClientRect();
    const isCutShort = smallest > 0 && text.parentElement.closest(".nameplate");
    if (isCutShort) continue;
    if (own.left < box.left - 1 || own.right > box.right + 1)
      found.push(`"${text.data}" sticks out`);
    if (own.top > box.bottom || own.bottom < box.top)
      found.push(`"${text.data}" is above or below its box`);
  }
  return found;
}

/** Runs in the page. Names are fitted as a frame is drawn, so it looks when none has come since. */
async function asDrawn(measure) {
  for (;;) {
    await new Promise((done) => requestAnimationFrame(done));
    const fitted = new Set(document.querySelectorAll(".nameplate"));
    await new Promise((done) => setTimeout(done));
    if ([...document.querySelectorAll(".nameplate")].every((it) => fitted.has(it)))
      return measure();
  }
}

/** A table plays a match by itself, so any of its captions may be the one that is up. */
const CAPTION = /starts\.|rolled|bid |called liar|lost a die|held|wins/;

/** Unless it `scrolls`, a page must fit whole on all but a phone. */
async function look(name, path, ready, { scrolls = false } = {}) {
  const [page, found] = [await hall.open(path, { reducedMotion: "reduce" }), []];
  for (const words of ready) await see(page, words);
  for (const [width, height] of SCREENS) {
    await page.setViewportSize({ width, height });
    const demands = [
      width > 360 && !scrolls,
      width === 1024 && /^\/($|\?|table\/)/.test(path) ? 14 : 0,
    ];
    const seen = await page.evaluate(`(${asDrawn})(() => (${faults})(${JSON.stringify(demands)}))`);
    found.push(...seen.map((it) => `${name} at ${width}: ${it}`));
    for (const colorScheme of process.env.SCREENSHOTS ? ["light", "dark"] : []) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({
        path: `${process.env.SCREENSHOTS}/${name}-${width}-${colorScheme}.png`,
        fullPage: true,
      });
    }
  }
  await page.close();
  return found;
}

test("the boards and a shared table hold a class", async () => {
  const people = await peopleWhoHavePlayed(hall.server);
  const found = await look("people", "/?order=rate", NAMES);
  const [host, ada] = [await bot(hall.server, ""), await bot(hall.server, "Ada")];
  const code = (await host("host between 2 600"))[2];
  await Promise.all(people.map((type) => type(`join ${code}`, "You have a seat")));
  await ada(`join ${code}`);
  const table = (name, ...ready) => look(name, `/table/${code}`, ready);
  found.push(...(await table("waiting", "31 seats taken")));
  await host("start");
  for (const round of [1, 2]) {
    await ada("again");
    if (round === 2) found.push(...(await table("playing", "How the class chose", "Waiting for")));
    await Promise.all([
      ada("n"),
      ...people.map((type, at) =>
        type(at % 3 ? "n" : "y", round === 1 ? "Wins so far" : "is over"),
      ),
    ]);
  }
  found.push(...(await table("over", "Tied for 1st")));
  found.push(...(await look("odds", "/odds", ["Still needed"], { scrolls: true })));
  assert.ok(found.length === 0, found.join("\n"));
});

test("the ratings, a tournament, a player and a match hold a class of bots", async () => {
  await peopleWhoHavePlayed(hall.server);
  const bots = await Promise.all(NAMES.map((name) => bot(hall.server, name)));
  await Promise.all(bots.map((ask, at) => match(ask, "play pig", at)));
  for (const game of ["21", "between", "pig", "liar"])
    await (
      await bot(hall.server, "")
    )(`host ${game} 10`);
  const code = await tournament(hall.server, bots, "pig 58");
  const other = await tournament(hall.server, bots.slice(0, 7), "liar 21");
  const [pig, liar] = await Promise.all(
    [code, other].map((it) => hall.json(`/api/tables/${it}/match`)),
  );
  const live = await tournament(hall.server, bots, "liar 100 600", 3);
  const found = [
    await look("live", `/table/${live}`, ["Round 4 of 100", CAPTION]),
    await look("board", "/", [...NAMES, "Liar's dice: 0 seats"]),
    await look("rating", "/?game=pig", ["@shark", "199 to go"]),
    await look("tournament", `/table/${code}`, ["Over after 58", CAPTION]),
    await look("small-tournament", `/table/${other}`, ["Over after 21", CAPTION]),
    await look("tables", "/tables", ["58 rounds"]),
    await look("pig", `/match/${pig.id}#25`, ["The chance to win"]),
    await look("liar", `/match/${liar.id}#3`, ["called liar"]),
    await look("player", `/player/${NAMES[0]}`, ["of 30 people by wins", "Show all"], {
      scrolls: true,
    }),
    await look("bots", "/bots#Rust", ["Download bot.rs"], { scrolls: true }),
    await look("play", "/play", ["Host a table"], { scrolls: true }),
  ];
  assert.ok(found.flat().length === 0, found.flat().join("\n"));
});
