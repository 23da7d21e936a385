// The first process of the namespaces: it serves the scripted model, and runs the host against it.
// When it exits, the kernel ends whatever the host left running.

import { dirname } from "node:path";
import { LAUNCHERS } from "./launch.ts";
import { serveModel } from "./model.ts";

const job = JSON.parse(Deno.readTextFileSync(Deno.args[0]));

if (Deno.pid !== 1) throw new Error("A host may only be started through runHost");
if (!new Deno.Command("ip", { args: ["link", "set", "lo", "up"] }).outputSync().success) {
  throw new Error("Cannot bring up the loopback interface");
}

const model = serveModel(job.host, job.scripts, job.log);
const start = LAUNCHERS[job.host].start(job.launch, `http://127.0.0.1:${model.addr.port}`);
for (const [name, content] of Object.entries(start.files)) {
  const path = `${job.env.HOME}/${name}`;
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
}

const [program, ...args] = [...start.command, ...job.args];
const env = { ...start.env, ...job.env };
const host = new Deno.Command(program, { args, env, clearEnv: true, stdin: "null" }).spawn();
Deno.exit((await host.status).code);
