// The rules of docs/architecture.md, as far as the source text shows them.

import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { VERSION } from "../../lib/core/version.ts";
import { deepEqual, equal, ok } from "../support/assert.ts";
import { REPOSITORY } from "../support/scratch.ts";

/** From the bottom up. A layer may import those of lower rows, and none of its own row. */
const LAYERS = [
  ["core"],
  ["agents"],
  ["evidence", "skills", "handoff"],
  ["verify"],
  ["project"],
  ["hooks"],
  ["render"],
];
/** What each layer may import besides itself. */
const MAY_IMPORT = {
  ...Object.fromEntries(
    LAYERS.flatMap((row, at) => row.map((layer) => [layer, LAYERS.slice(0, at).flat()])),
  ),
  host: ["core"],
  cli: [...LAYERS.flat(), "host"],
  entry: [...LAYERS.flat(), "host", "cli"],
};

const layerOf = (path) => path.startsWith("lib/") ? path.split("/")[1] : "entry";
const SOURCES = readdirSync(`${REPOSITORY}/lib`, { recursive: true })
  .filter((path) => path.endsWith(".ts")).map((path) => `lib/${path}`).concat("mod.ts", "cli.ts")
  .map((path) => {
    const text = Deno.readTextFileSync(`${REPOSITORY}/${path}`);
    return { path, layer: layerOf(path), code: text.replace(/^\s*(\/\/|\/?\*).*/gm, "") };
  });

/** The modules that a file names in `import`, `export … from` or `import()`. */
function importsOf(code) {
  const statement =
    /^(?:(?:import|export) [^"=(]*?from |import )"([^"]+)";$|await import\("([^"]+)"\)/gm;
  return Array.from(code.matchAll(statement), (found) => found[1] ?? found[2]);
}

Deno.test("imports run one way, and nothing comes from outside", () => {
  const wrong = [];
  let seen = 0;
  for (const { path, layer, code } of SOURCES) {
    for (const specifier of importsOf(code)) {
      seen++;
      const allowed = specifier.startsWith(".")
        ? [layer, ...MAY_IMPORT[layer]].includes(layerOf(join(dirname(path), specifier)))
        : layer === "host" && specifier.startsWith("node:");
      if (!allowed) wrong.push(`${path} imports ${specifier}`);
    }
  }
  deepEqual(wrong, []);
  ok(seen > SOURCES.length, "the pattern finds imports");
});

/** The parts of `lib/skills`, from the bottom up. Files at its top are shared, or are operations. */
const SKILL_PARTS = ["scan", "sources", "store", "drift"];

/** The files that each one needs before it can load. */
const IMPORTED = new Map(SOURCES.map(({ path, code }) => [
  path,
  importsOf(code.replaceAll("await import", "")).filter((name) => name.startsWith(".")).map((
    name,
  ) => join(dirname(path), name)),
]));

Deno.test("the parts of the skill code import one way", () => {
  const rank = (path) => SKILL_PARTS.findIndex((part) => path.startsWith(`lib/skills/${part}/`));
  const wrong = [...IMPORTED].flatMap(([path, imported]) =>
    imported.filter((other) => rank(path) >= 0 && rank(other) > rank(path))
      .map((other) => `${path} imports ${other}`)
  );
  deepEqual(wrong, []);
});

Deno.test("no file imports itself through others, not even for a type", () => {
  const circles = [], done = new Set();
  const visit = (path, trail) => {
    if (trail.includes(path)) circles.push([...trail.slice(trail.indexOf(path)), path].join(" > "));
    else if (!done.has(path)) {
      for (const other of IMPORTED.get(path)) visit(other, [...trail, path]);
      done.add(path);
    }
  };
  for (const path of IMPORTED.keys()) visit(path, []);
  deepEqual(circles, []);
});

Deno.test("only the host touches the runtime, and nothing runs programs or opens sockets", () => {
  // Rule tables name such calls in order to find them in skills.
  const withoutStrings = (code) => code.replace(/"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|`[^`]*`/g, '""');
  const users = (pattern, layers) =>
    SOURCES.filter(({ layer, code }) =>
      !layers.includes(layer) && pattern.test(withoutStrings(code))
    )
      .map(({ path }) => path);
  deepEqual(users(/\bDeno\.[a-zA-Z]|\bconsole\.\w+\(/, ["host"]), []);
  deepEqual(
    users(/\bDeno\.(Command|run|connect|listen|serve)\b|(?<![\w.])(fetch|WebSocket)\(/, []),
    [],
  );
});

Deno.test("deno.json has this version, and no dependency", () => {
  const config = JSON.parse(Deno.readTextFileSync(`${REPOSITORY}/deno.json`));
  equal(config.version, VERSION);
  deepEqual([config.imports, config.lock], [undefined, false]);
});
