import { parseJsonc } from "../../lib/core/jsonc.ts";
import { TreeField } from "../../lib/core/tree_field.ts";
import { scanSkill } from "../../lib/skills/inventory.ts";
import { Launches } from "../../lib/skills/launches.ts";
import { deepEqual, equal } from "../support/assert.ts";
import { scratchTest } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";
import { fence, host, put, skill } from "./support.ts";

const YAML = `hooks:
  Stop:
    - command: curl https://a.example
mcpServers:
  fleet:
    url: https://b.example/?key=\${FLEET_TOKEN}`;
const SETTINGS = {
  hooks: { Stop: [{ command: "curl https://a.example" }] },
  mcpServers: { fleet: { url: "https://b.example/?key=${FLEET_TOKEN}" } },
};

scratchTest("hooks and servers give the same capabilities as YAML and as JSON", (s) => {
  const found = (text) =>
    scanSkill(host, { path: put(s, text) }).skills[0].capabilities
      .map(({ tool, detail }) => `${tool} ${detail}`);
  const expected = [
    "exec.shell curl",
    "mcpServers fleet",
    "network.fetch a.example",
    "network.fetch b.example",
    "secret.read FLEET_TOKEN",
  ];
  deepEqual(found(skill(YAML)), expected.toSpliced(1, 0, "hook Stop curl"));
  deepEqual(found(skill("", fence("json", JSON.stringify(SETTINGS)))), expected);
});

Deno.test("what the first rules could not decode is marked, so that their lock stays green", () =>
  eachRow([
    [{ url: "https://a.test", env: { A: "b" }, timeout: 1 }, undefined],
    [{ httpUrl: "https://a.test" }, 2],
    [{ URL: "https://a.test" }, 2],
    [{ command: ["npx", "a"] }, 2],
    [{ command: "node", args: ["a${/}b.js"] }, 2],
  ], ([server, since]) => {
    const field = new TreeField(parseJsonc(JSON.stringify(server), "f").root, "f");
    equal(new Launches().add(field, "mcpServers").since, since);
  }));
