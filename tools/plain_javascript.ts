// Turns the source into JavaScript for the offline build and the kit.
//
// Given TypeScript, Deno 1.41 embeds a source map with each module, and checks every byte of them
// at every start. That is a tenth of the time of a short command.

import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { fail, ROOT, run } from "./common.ts";

/** Writes each module into `folder` as `deno` itself transpiles it, under the name NAME.js. */
export function writeJavaScript(deno: string, entries: readonly string[], folder: string): void {
  const cache = `${folder}/cache`, emitted = `${cache}/gen/file${Deno.realPathSync(ROOT)}`;
  const done = run([deno, "cache", "--quiet", "--no-check", "--no-lock", ...entries], {
    cwd: ROOT,
    env: { DENO_DIR: cache },
  });
  if (done?.code !== 0) fail(`${done?.stderr}\nThe source could not be transpiled.`);
  for (const name of readdirSync(emitted, { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".ts.js")) continue;
    const code = Deno.readTextFileSync(`${emitted}/${name}`)
      .replace(/\n\/\/# sourceMappingURL=.*$/s, "\n")
      .replace(/((?:from |import\(|new URL\()"\.[\w./]+)\.ts"/g, '$1.js"');
    const target = `${folder}/${name.replace(/\.ts\.js$/, ".js")}`;
    Deno.mkdirSync(dirname(target), { recursive: true });
    Deno.writeTextFileSync(target, code);
  }
  Deno.copyFileSync(`${ROOT}/deno.json`, `${folder}/deno.json`);
}
