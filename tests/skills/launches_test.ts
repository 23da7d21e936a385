import { scanSkill } from "../../lib/skills/inventory.ts";
import { deepEqual } from "../support/assert.ts";
import { scratchTest } from "../support/scratch.ts";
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
