/** The page of starters. `tests/hall/starters.rs` tests the starters themselves. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { assertOnScreen, bot, eachWithAHall, see } from "./rig.js";

const hall = await eachWithAHall();

test("the page's own commands fetch each starter and run it, under the name that is typed", async () => {
  const page = await hall.open("/");
  await page.getByRole("navigation", { name: "Pages" }).getByText("Bots").click();
  await page.getByLabel("Your bot's name").fill("Zoë's bot");
  await page.getByLabel("A secret").fill("opensesame");
  for (const name of ["Python", "JavaScript", "Java", "C", "Rust", "Bash"]) {
    await page.getByRole("link", { name, exact: true }).click();
    await page.locator(".tabs [aria-current]", { hasText: new RegExp(`^${name}$`) }).waitFor();
    const script = (await page.locator(".command").allTextContents()).join("\n");
    const env = { ...process.env, LC_ALL: "C.UTF-8" };
    const options = { cwd: hall.folder, env, encoding: "utf8", stdio: "pipe" };
    const said = execFileSync("bash", ["-ec", script.replace(" 4000 ", " 3 ")], options);
    assert.match(said, /^Won \d of 3\.\n./m, name);
  }
  const { reports } = await hall.json("/api/players/Zoë_s_bot/reports");
  assert.equal(reports[0].versions.length, 6);
  assert.equal((await (await bot(hall.server, ""))("name Zoë_s_bot"))[1], "name-locked");
  await page.getByRole("link", { name: "Your bot's page" }).click();
  await see(page, "@shark");
  assert.match(await (await fetch(`${hall.server.url}/bots.md`)).text(), /^# Writing a bot/);
});

test("the guide is a page, whose links lead on", async () => {
  const page = await hall.open("/bots");
  await page.getByRole("link", { name: "The guide" }).click();
  await page.getByRole("link", { name: "A bot that learns" }).click();
  await page.getByRole("link", { name: "hand in" }).click();
  await assertOnScreen(page.getByRole("heading", { name: "Handing in" }));
});

test("a secret reaches the server as it was typed, or the page says why it cannot", async () => {
  const page = await hall.open("/bots");
  const commands = page.locator(".command");
  for (const [at, secret] of ["pa$$w0rd!", "a`b&c;d*e", "back\\slash%"].entries()) {
    await page.getByLabel("Your bot's name").fill(`bot${at}`);
    await page.getByLabel("A secret").fill(secret);
    const script = (await commands.allTextContents()).join("\n").replace(" 4000 ", " 1 ");
    execFileSync("bash", ["-ec", script], { cwd: hall.folder, stdio: "pipe" });
    assert.equal((await (await bot(hall.server, ""))(`name bot${at} ${secret}`))[0], "OK");
  }
  for (const [secret, words] of [
    ["it's-mine", "no quotation mark"],
    ["two words", "one word"],
    ["short", "6 or more"],
  ]) {
    await page.getByLabel("A secret").fill(secret);
    await see(page.getByRole("status"), words);
    assert.equal(await commands.count(), 1);
  }
});

test("the commands name the host at which others reach the server", async () => {
  await hall.restart("SIGKILL", "--web-url=https://dice.test");
  const page = await hall.open("/bots");
  await see(page, "curl -o bot.py https://dice.test/bot.py");
  await see(page, `python3 bot.py dice.test ${hall.server.port} YOURNAME 4000`);
});
