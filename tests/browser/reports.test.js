/** The report on a player's page. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { match, person } from "./class.js";
import { PHONE, bot, eachWithAHall, press, relay, see } from "./rig.js";

const hall = await eachWithAHall();
const link = (page, name) => page.getByRole("table").getByRole("link", { name, exact: true });
const heading = (page, name) => page.getByRole("heading", { name }).waitFor();

async function play(ask, label, request, times = 1) {
  await ask(`version ${label}`);
  for (let count = 0; count < times; count++) await match(ask, request, 1);
}

test("the report of the last record leads, and the address keeps the version that is picked", async () => {
  const ask = await bot(hall.server, "r2");
  await play(ask, "p", "play pig");
  await play(ask, "old", "play liar @all", 3);
  await play(ask, "new", "play liar @shark", 2);
  const said = async (query) => (await hall.json(`/api/players/r2/reports${query}`)).reports[0];
  const [newest, oldest] = [await said(""), await said("?label=old")];
  const page = await hall.open("/player/r2");
  const report = page.getByRole("region", { name: "Report" });
  await see(report, newest.verdict);
  assert.deepEqual(await page.getByLabel("Advice").locator("li").allTextContents(), newest.advice);
  assert.deepEqual(
    await page.locator(".climb b").allTextContents(),
    newest.steps.map(({ opponent }) => opponent),
  );
  assert.deepEqual(await page.locator(".axis small").allTextContents(), ["old", "new"]);
  assert.equal(await page.locator(".plot .whisker").count(), 4);
  await see(page, "Ranked rounds won");
  assert.ok(!(await page.locator(".tiles b").allTextContents()).includes("-"));

  await page.getByLabel("Compare with").selectOption("old");
  await page.reload();
  await see(report.locator(".verdict.unclear"), (await said("?earlier=old")).verdict);

  await page.locator(".plot a").first().click();
  await see(report, oldest.verdict);
  await page.reload();
  await see(report, oldest.verdict);
  await page.getByRole("link", { name: "Pig by bot" }).click();
  await see(report, "100 is best play");
  const { rating } = (await hall.json("/api/players/r2")).records[0];
  await see(report.locator(".tiles b").first(), String(rating));
  await page.goBack();
  await see(report, oldest.verdict);
});

test("the page follows practice through a lost network, and keeps the focus and the scroll", async () => {
  const [ask, network] = [await bot(hall.server, "r2"), await relay(hall.server.url)];
  await play(ask, "a", "play liar @rookie");
  const page = await hall.open("/player/r2", { ...PHONE, url: network.url });
  await see(page, "None yet");
  const place = async () => Math.round((await link(page, "a").boundingBox()).y);
  await link(page, "a").focus();
  const before = await place();
  network.cut();
  await play(ask, "a", "play liar @rookie", 2);
  await see(page, / of 3, practice included/);
  await page.getByLabel("Matches").getByRole("link").nth(2).waitFor();
  assert.equal(await page.locator(":focus").textContent(), "a");
  assert.ok(Math.abs((await place()) - before) <= 1, `${before} became ${await place()}`);

  await play(ask, "b", "play liar @rookie");
  await heading(page, "Liar's dice by bot: b");
  await page.route("**/reports*", (route) => route.abort());
  await see(page, "The report is not up to date");
  await heading(page, "Liar's dice by bot: b");
  await page.unroute("**/reports*");
  await page.getByText("not up to date").waitFor({ state: "hidden" });
});

test("a hidden tab asks for no report, and catches up when it is shown", async () => {
  const ask = await bot(hall.server, "r2");
  await play(ask, "a", "play liar @rookie");
  const page = await hall.open("/healthz");
  await page.clock.install();
  await page.goto(`${hall.server.url}/player/r2`);
  await heading(page, "Liar's dice by bot: a");
  await page.evaluate(() => {
    const fetchAnything = fetch;
    Object.defineProperty(document, "hidden", { value: true, configurable: true });
    window.asked = [];
    window.fetch = (path, options) => (window.asked.push(path), fetchAnything(path, options));
  });
  await play(ask, "b", "play liar @rookie");
  await page.clock.runFor(4_000);
  assert.doesNotMatch(await page.evaluate("asked.join()"), /reports/);
  await page.evaluate(
    "delete document.hidden; document.dispatchEvent(new Event('visibilitychange'))",
  );
  await heading(page, "Liar's dice by bot: b");
});

test("two versions that run side by side keep their places", async () => {
  const ask = await bot(hall.server, "r2");
  for (const label of ["a", "b"]) await play(ask, label, "play liar @rookie");
  const page = await hall.open("/player/r2");
  await heading(page, "Liar's dice by bot: b");
  await play(ask, "a", "play liar @rookie");
  await see(page.getByRole("table"), /% of 2/);
  assert.deepEqual(await page.locator(".axis small").allTextContents(), ["a", "b"]);
});

test("fifty long labels fit a phone, and the page says when the one that it shows is gone", async () => {
  const ask = await bot(hall.server, "r2");
  const labels = Array.from({ length: 51 }, (_, at) => String(at).padStart(24, "W"));
  const forfeit = async (label) => {
    for (const request of [`version ${label}`, "play liar @rookie", "leave"]) await ask(request);
  };
  for (const label of labels.slice(0, 50)) await forfeit(label);
  const page = await hall.open(`/player/r2?label=${labels[0]}`, PHONE);
  await heading(page, labels[0]);
  await press(page, "All 50 versions");
  await link(page, labels[20]).waitFor();
  assert.equal(await page.locator(".plot .whisker").count(), 50);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), PHONE.viewport.width);
  await forfeit(labels[50]);
  await see(page, "That version is not kept");
  await heading(page, labels[50]);
});

test("a person's report has no versions, and a player without duels has no report", async () => {
  const type = await person(hall.server, "Ada");
  await type("play guess 1 1\nstats", "The record of");
  const page = await hall.open("/player/Ada");
  await heading(page, "Luck");
  assert.equal(await page.getByRole("region", { name: "Report" }).count(), 0);
  await type("play liar @rookie", "Your turn");
  await type("leave");
  await heading(page, "Liar's dice by hand");
  const own = await page.locator(".report :is(h2, h3, th)").allTextContents();
  assert.doesNotMatch(own.join(), /version|label/i);
});
