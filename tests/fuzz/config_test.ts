import { parseJsonc } from "../../lib/core/jsonc.ts";
import { parseToml } from "../../lib/core/toml/parse.ts";
import { deepEqual, throws } from "../support/assert.ts";
import { fuzzTest } from "../support/fuzz.ts";

fuzzTest("TOML", () => ({
  samples: [
    'a.b = "c\\u00e9" # d\n[e."f"]\ng = [1_0, 0x1, -2.5e3, 1979-05-27T07:32:00Z, {h = true}]\n',
    "[[a]]\nb = '''\nc'''\n[a.d]\n[[a]]\ne = \"\"\"f \\\n g\"\"\"\n",
  ],
  run: (_, text) => parseToml(text, "f"),
}));

/** A tree as `JSON.parse` gives it. */
function asJson(node) {
  if (node.kind === "scalar") return node.plain ? JSON.parse(node.text) : node.text;
  if (node.kind === "list") return node.items.map(asJson);
  return Object.fromEntries([...node.entries].map(([key, value]) => [key, asJson(value)]));
}

fuzzTest("JSON with comments is strict just where JSON.parse agrees", () => ({
  samples: ['{"a": [1, -2.5e3, null, "b\\u00e9"], "c": {"d": true}}', '// a\n{"b": [1,], /* c */}'],
  run(_, text) {
    const { root, lenientLine } = parseJsonc(text, "f");
    if (lenientLine === undefined) deepEqual(asJson(root), JSON.parse(text));
    else throws(() => JSON.parse(text));
  },
}));
