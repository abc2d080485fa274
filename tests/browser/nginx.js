/** The proxy of docs/hosting.md, with TLS and HTTP/2. */

import { execFileSync, spawn } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

/** Gives the path of its socket. It logs to access.log in the hall's folder. */
export async function documentedNginx(hall, context) {
  const manual = readFileSync(join(import.meta.dirname, "../../docs/hosting.md"), "utf8");
  const block = manual.split("```nginx")[1].split("```")[0];
  const [path, options] = [join(hall.folder, "socket"), { cwd: hall.folder, stdio: "ignore" }];
  const certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=dice -keyout key -out cert";
  execFileSync("openssl", certify.split(" "), options);
  const folders = "client_body proxy fastcgi uwsgi scgi ".replaceAll(" ", "_temp_path .;");
  const locations = block
    .replace("http://127.0.0.1:2122", hall.server.url)
    .replace("$remote_addr", "192.0.2.1");
  writeFileSync(
    join(hall.folder, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events { worker_connections 768; }
     http { ${folders} access_log access.log; server { listen unix:${path} ssl http2;
     ssl_certificate cert; ssl_certificate_key key; ${locations} } }`,
  );
  const nginx = spawn("nginx", ["-e", "stderr", "-c", "nginx.conf", "-p", hall.folder], options);
  context.after(() => nginx.kill());
  while (!existsSync(path)) await pause(20);
  return path;
}
