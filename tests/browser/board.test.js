import assert from "node:assert/strict";
import { test } from "node:test";
import decodeQr from "jsqr";
import { NAMES, match, peopleWhoHavePlayed, person, tournament } from "./class.js";
import { bot, eachWithAHall, press, see, stopClock } from "./rig.js";

const hall = await eachWithAHall();
const link = (page, name) => page.getByRole("link", { name, exact: true }).first();

test("everybody is found, by paging or by search, and their place is the same on each page", async () => {
  await peopleWhoHavePlayed(hall.server, [...NAMES, ...NAMES.slice(10, 20).map((it) => `${it}2`)]);
  const page = await hall.open("/?game=GUESS");
  const rows = page.getByRole("region", { name: "People" }).getByRole("listitem");
  await link(page, "Next").click();
  await link(page, "Previous").waitFor();
  assert.equal(await rows.count(), 8);
  await page.getByLabel("Find a name").fill("mary j");
  await link(page, "Previous").waitFor({ state: "hidden" });
  await page.reload();
  await see(rows, "Mary_Jane");
  assert.equal(await rows.count(), 1);
  const rank = await rows.locator(".rank").textContent();
  await see(
    await hall.open("/player/Mary Jane"),
    new RegExp(`^${rank}\\w\\w of 40 people by wins`),
  );

  await see((await hall.open("/?find=soren")).locator(".league"), "Søren");

  const [eve, rival] = [await hall.player("Eve"), await bot(hall.server, "r2")];
  await rival("play guess 1 1");
  const own = await hall.open("/player/Eve");
  await see(own, "No ranked round yet");
  await press(eve, /^Between/);
  await press(eve, "No");
  await Promise.all([see(eve, /number \d+ of 41 people/), see(own, "of 41 people by wins")]);
});

test("a place leads to the page that has the row, even among ties", async () => {
  const names = Array.from({ length: 40 }, (_, at) => `b${10 + at}`);
  for (const name of names) {
    const ask = await bot(hall.server, name);
    while ((await ask("play guess 1 1"))[2] !== "win");
  }
  const { rows } = await hall.json("/api/board?rows=40");
  for (const [at, number] of [
    [31, "1"],
    [32, "2"],
  ]) {
    const page = await hall.open(`/player/${rows[at].name}`);
    await link(page, "1st of 40 bots by wins").click();
    await see(page.locator(".league"), rows[at].name);
    assert.equal(new URL(page.url()).searchParams.get("page"), number);
  }
});

test("tabs offer what means something, and show no rows of another tab", async () => {
  await (
    await bot(hall.server, "r2")
  )("play guess 1 1");
  hall.admin("season", "Spring term");
  await (
    await bot(hall.server, "c3")
  )("play guess 1 1");
  const page = await hall.open("/?game=21&order=chips");
  await see(page, "Season: Spring term");
  assert.deepEqual(await page.locator(".tabs [aria-current]").allTextContents(), [
    "Twenty-one",
    "Wins",
  ]);
  assert.equal(await link(page, "Chips").count(), 0);
  await link(page, "Guess").click();
  await see(page.locator(".league"), "c3");
  await hall.server.kill();
  await link(page, "Double").click();
  await see(page, "Reconnecting");
  assert.equal(await page.locator(".league li").count(), 0);
});

test("a link keeps the focus as its row moves", async () => {
  const [first, second] = [await bot(hall.server, "a"), await bot(hall.server, "b")];
  await first("play guess 1 1");
  const page = await hall.open("/");
  await link(page.locator(".league"), "a").focus();
  for (let wins = 0; wins < 2;) wins += (await second("play guess 1 1"))[2] === "win";
  await see(page.locator(".league li").first(), /^b$/);
  assert.equal(await page.evaluate("document.activeElement.textContent"), "a");
});

test("twelve tabs are live at once, and so is one that gets no WebSocket", async () => {
  const pages = [await hall.open("/")];
  while (pages.length < 12) {
    pages.push(await pages[0].context().newPage());
    if (pages.length === 12) await pages[11].routeWebSocket(/ws/, (socket) => socket.close());
    await pages.at(-1).goto(hall.server.url);
  }
  await (
    await bot(hall.server, "r2")
  )("play guess 1 1");
  for (const page of pages) await see(page.locator(".league"), "r2");
});

test("a slip in the address gets a page", async () => {
  for (const [path, words] of [
    ["/odds/", "stick at 16"],
    ["/player/", "Join in"],
    ["/table/", "None is open"],
    ["/constructor", "no such page"],
    ["/match/zz", "No kept match"],
    ["/?game=<b>chess", 'There is no game called "<b>chess"'],
    ["/?game=21&order=chips", 'no order called "chips", so it is by wins'],
  ])
    await see(await hall.open(path), words);
});

test("the QR codes lead to the play page", async () => {
  await hall.restart("SIGKILL", "--web-url", "https://dice.example.org");
  const code = (await (await bot(hall.server, ""))("host 21 5"))[2];
  for (const [path, expected] of [
    ["/", "/play"],
    [`/table/${code}`, `/play?table=${code}`],
  ]) {
    const picture = (await hall.open(path, { colorScheme: "dark" })).locator(".qr");
    const pixels = await picture.evaluate(async (image) => {
      await image.decode();
      const canvas = new OffscreenCanvas(300, 300).getContext("2d");
      canvas.drawImage(image, 0, 0, 300, 300);
      return [...canvas.getImageData(0, 0, 300, 300).data];
    });
    assert.equal(
      decodeQr(Uint8ClampedArray.from(pixels), 300, 300).data,
      `https://dice.example.org${expected}`,
    );
  }
});

test("a table says that it waits for people, and how they chose", async () => {
  const [host, rival, ada] = [
    await bot(hall.server, ""),
    await bot(hall.server, "Ada"),
    await person(hall.server, "Ada"),
  ];
  const code = (await host("host between 6 1"))[2];
  await ada(`join ${code}`, "You have a seat");
  await rival(`join ${code}`);
  await host("start");
  await rival("again");
  await rival("y");
  rival("again").catch(() => {});
  const page = await hall.open(`/table/${code}`);
  await see(page, "Every person is away");
  assert.deepEqual(await page.locator(".answers li").allTextContents(), [
    "Yes1",
    "No0",
    "Out of time1",
  ]);
  assert.deepEqual((await page.locator(".seats .nameplate").allTextContents()).sort(), [
    "Ada",
    "Adabot",
  ]);
});

test("a finished tournament is found after a restart, with its squares and a match to step through", async () => {
  const bots = await Promise.all(["a", "b", "c", "d"].map((name) => bot(hall.server, name)));
  const code = await tournament(hall.server, bots, "pig 9");
  await hall.restart();
  const page = await hall.open("/tables");
  await page.getByRole("region", { name: "Finished" }).getByText(code).click();
  await page.getByTitle(/^a \(bot\) beat b \(bot\) in \d of 3$/).waitFor();
  await see(page.getByLabel("Standings"), "±3");
  await see(page, /rolled a \d/);
  await link(page, "A recent match between leaders").click();
  // These bots hold far too soon.
  await page.getByLabel("Mistakes").getByRole("button").first().click();
  await see(page.locator(".caption"), "Rolling was better");
  await page.getByLabel("Step").press("End");
  await page.waitForURL(/#\d\d/);
  await see(page, /100%/);
  const scores = await page.locator(".points").allTextContents();
  assert.equal(scores.filter((it) => it >= 100).length, 1);
});

test("each row of a cross-table adds up, with the house and the seats that have no row", async () => {
  const bots = await Promise.all(Array.from({ length: 35 }, (_, at) => bot(hall.server, `b${at}`)));
  for (const [seated, terms, legend] of [
    [bots, "liar 4", /the housethe rest$/],
    [bots.slice(15, 18), "pig 30", /b\d+the house$/],
  ]) {
    const page = await hall.open(`/table/${await tournament(hall.server, seated, terms)}`);
    await see(page, legend);
    await page
      .getByTitle(/beat b\d+ .* of/)
      .first()
      .waitFor();
    const rows = await page
      .locator(".crosstable li:not(.heading)")
      .evaluateAll((all) =>
        all.map((row) =>
          [...row.querySelectorAll(".wins b, .squares > *")].map((it) => +it.textContent),
        ),
      );
    assert.equal(rows.length, Math.min(32, seated.length));
    const bandless = await page.getByTitle("Too few matches for a band").count();
    assert.equal(bandless, terms === "liar 4" ? rows.length : 0);
    for (const [wins, ...squares] of rows)
      assert.equal(
        squares.reduce((a, b) => a + b),
        wins,
      );
    await Promise.all(seated.map((ask) => ask("leave")));
  }
});

test("a player's page leads to a match of liar, which shows both hands and plays by itself", async () => {
  await match(await bot(hall.server, "r2"), "play liar @rookie", 1);
  const page = await hall.open("/player/r2");
  await page.getByLabel("Matches").getByText("@rookie").click();
  await see(page, "starts.");
  await press(page, "Forward");
  assert.equal(await page.locator(".playback .side .die:not(.hidden)").count(), 10);
  await stopClock(page);
  await press(page, "Play");
  await page.clock.runFor(1_200);
  await see(page.locator(".caption"), " bid ");
  await press(page, "Pause");
  await press(page, "Back");
  await see(page.locator(".caption"), "A new hand.");
});

test("a player's page shows their bot's last error, until a round mends it", async () => {
  const ask = await bot(hall.server, "r2");
  const page = await hall.open("/player/r2");
  await ask("<b>jump</b>");
  await see(page, /last error.*unknown-command/);
  await ask("play guess 1 1");
  await see(page, "It has finished a round since");
});
