/** A real server, a real browser, and bots over TCP. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const BINARY = process.env.BINARY ?? join(import.meta.dirname, "../../target/debug/dicehall");

export async function serve(db, web = "127.0.0.1:0") {
  const flags = ["--db", db, "--listen", "127.0.0.1:0", "--web", web];
  const child = spawn(BINARY, flags, { cwd: dirname(db), stdio: ["ignore", "pipe", "ignore"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const port = Number((await lines.next()).value.split(":").pop());
  const url = (await lines.next()).value.split(" ").pop();
  const exited = once(child, "exit");
  return { port, url, kill: () => (child.kill("SIGKILL"), exited) };
}

export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
}

/** Returns a function that sends a request, and gives the words of its final line. */
export async function bot(server, name) {
  const socket = connect(server.port, "127.0.0.1").on("error", () => {});
  const reader = createInterface(socket).on("error", () => {});
  const lines = reader[Symbol.asyncIterator]();
  const ask = async (request) => {
    socket.write(`${request}\n`);
    for (;;) {
      const words = (await lines.next()).value.split(" ");
      if (["OK", "ASK", "RESULT", "ERR"].includes(words[0])) return words;
    }
  };
  await ask(`bot ${name}`);
  return ask;
}
