/** A class of 30 with awkward names, who play by hand and by bot. */

import { once } from "node:events";
import { connect } from "node:net";
import { bot } from "./rig.js";

export const NAMES =
  `Alexandra_Williamson Alexandra_Williamsen WWWWWWWWWWWWWWWWWWWW عبد_الرحمن אברהם_כהן
  น้ำทิพย์_ศรีสุข Nguyễn_Thị_Hường မြင့်ကျော် 佐々木健太郎 Ольга_Смирнова Ada Ben Chloe Dev Elif Femi Grace
  Hugo Ines Jun Kofi Lena Mary_Jane Noor Omar Priya Quinn Rosa Søren Tariq`.split(/\s+/);

/** A person at a terminal. Returns a function that types a line, and waits to read some words. */
export async function person(server, name) {
  const socket = connect(server.port, "127.0.0.1").on("error", () => {});
  let screen = "";
  socket.setEncoding("utf8").on("data", (text) => (screen += text));
  const type = async (line, awaited = "") => {
    screen = "";
    socket.write(`${line}\n`);
    while (!screen.includes(awaited)) await once(socket, "data");
  };
  await type(`name ${name}`, name);
  return type;
}

export function peopleWhoHavePlayed(server, names = NAMES) {
  return Promise.all(
    names.map(async (name, at) => {
      const type = await person(server, name);
      await type(`${"play guess 10 3\n".repeat(15 + at)}stats`, "The record of");
      return type;
    }),
  );
}

/** Plays one match to its end. The bolder a bot is, the longer it rolls or raises. */
export async function match(ask, request, boldness) {
  let line = await ask(request);
  while (line[0] === "ASK") {
    const [, key, count, , total] = line;
    const bid =
      count < 1 + (boldness % 3) && count < Number(total) ? `${Number(count) + 1} 2` : "liar";
    line = await ask(
      key === "pig" ? (total < 4 + boldness ? "y" : "n") : count === "0" ? "1 2" : bid,
    );
  }
  return line;
}

/** Plays a tournament, or its first `rounds`, and returns its code. */
export async function tournament(server, bots, terms, rounds = Infinity) {
  const host = await bot(server, "");
  const code = (await host(`host ${terms}`))[2];
  for (const ask of bots) await ask(`join ${code}`);
  await host("start");
  await Promise.all(
    bots.map(async (ask, at) => {
      for (let round = 0; round < rounds; round++)
        if ((await match(ask, "again", at))[0] !== "RESULT") return ask("leave");
    }),
  );
  return code;
}
