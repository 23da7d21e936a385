// The MCP server, in both styles of the protocol.

import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { handoverTest } from "../support/handover.ts";
import { scratchTest } from "../support/scratch.ts";

const META = "io.modelcontextprotocol";
const hello = (protocolVersion = "2025-11-25") => ({
  method: "initialize",
  params: { protocolVersion },
});
const call = (name, input) => ({ method: "tools/call", params: { name, arguments: input } });
const stateless = ({ method, params }, version = "2026-07-28") => ({
  method,
  params: {
    ...params,
    _meta: { [`${META}/protocolVersion`]: version, [`${META}/clientCapabilities`]: {} },
  },
});

/** Sends requests, or raw lines, and returns the replies. */
async function converse(scratch, messages, flags = []) {
  const lines = messages.map((m, id) =>
    typeof m === "string" ? m : JSON.stringify({ jsonrpc: "2.0", id, ...m })
  );
  const { stdout } = await scratch.run(["mcp", ...flags], { exit: 0, stdin: lines.join("\n") });
  return stdout.trim().split("\n").map((line) => JSON.parse(line));
}

scratchTest(
  "tools come from the table, without those that approve or write telemetry",
  async (scratch) => {
    const list = async (flags) =>
      (await converse(scratch, [hello(), { method: "tools/list" }], flags))[1].result.tools;
    const [some, all] = [await list(), await list(["--all-tools"])];
    const names = (tools) => tools.map(({ name }) => name);
    deepEqual(names(all).filter((name) => !names(some).includes(name)), [
      "evidence_prune",
      "skill_record",
      "skill_approve",
      "handoff_observe",
    ]);
    ok(!names(all).includes("handoff_hook"));
    ok(!("report" in some.find(({ name }) => name === "skill_check").inputSchema.properties));
    const finish = some.find(({ name }) => name === "evidence_finish");
    match(finish.description, /environment of the MCP server/);
    deepEqual(some.find(({ name }) => name === "handoff_audit").inputSchema.required, ["dir"]);
    const { exitCode, testResults } = finish.inputSchema.properties;
    deepEqual([exitCode.type, exitCode.maximum, testResults.items], ["integer", 255, {
      type: "string",
    }]);
  },
);

handoverTest(
  "exit 1 is a result, exit 2 an error, and no tool reads standard input",
  async (project) => {
    await project.setUp("evidence begin --workspace @/ws --output @/open --scope s --command c");
    project.write("ws/src/new", "");
    const [, changed, piped, mistyped, withheld, last] = await converse(project, [
      hello(),
      '{"jsonrpc": "2.0", "method": "notifications/initialized"}',
      call("evidence_inspect", { record: "rec" }),
      call("evidence_finish", { record: "open", exitCode: 0, log: "-" }),
      call("verify", { paths: "rec" }),
      call("skill_record", { path: "skills" }),
      { method: "ping" },
    ]);
    deepEqual([changed.result.isError, changed.result.structuredContent], [
      false,
      await project.inspect(1),
    ]);
    deepEqual(JSON.parse(changed.result.content[0].text), changed.result.structuredContent);
    deepEqual([piped.result.isError, mistyped.result.isError], [true, true]);
    match(piped.result.content[0].text, /cannot use standard input/);
    equal(mistyped.result.structuredContent.error.code, "usage");
    deepEqual([withheld.error.code, last], [-32602, { jsonrpc: "2.0", id: 6, result: {} }]);
  },
);

handoverTest("the 2026-07-28 revision needs no handshake", async (project) => {
  const requests = [{ method: "server/discover" }, { method: "tools/list" }, call("verify", {})];
  const [found, listed, called] = (await converse(project, requests.map((r) => stateless(r)))).map((
    r,
  ) => r.result);
  deepEqual([found.supportedVersions, found._meta[`${META}/serverInfo`].name], [
    ["2026-07-28"],
    "waybill",
  ]);
  deepEqual([listed.ttlMs, listed.cacheScope, called.structuredContent.status], [
    0,
    "private",
    "holds",
  ]);
  ok([found, listed, called].every(({ resultType }) => resultType === "complete"));
});

scratchTest("protocol errors have their codes, and the server goes on", async (scratch) => {
  const ping = '{"jsonrpc": "2.0", "id": "p", "method": "ping"}';
  const replies = await converse(scratch, [
    "{not json",
    `[${ping}]`,
    { method: "resources/list" },
    { method: "tools/list" },
    stateless({ method: "tools/list" }, "2099-01-01"),
    stateless({ method: "ping" }),
    hello("1999-01-01"),
    hello("2025-03-26"),
    `[${ping}]`,
  ]);
  deepEqual(replies.slice(0, 6).map(({ error }) => error.code), [
    -32700,
    -32600,
    -32601,
    -32602,
    -32022,
    -32601,
  ]);
  deepEqual(replies[4].error.data, { supported: ["2026-07-28"], requested: "2099-01-01" });
  deepEqual(replies.slice(6, 8).map(({ result }) => result.protocolVersion), [
    "2025-11-25",
    "2025-03-26",
  ]);
  deepEqual(replies[8], [{ jsonrpc: "2.0", id: "p", result: {} }]);
});

scratchTest(
  "a line that is too long, or no request, gets an error without an id",
  async (scratch) => {
    const lines = ["x".repeat(17 * 2 ** 20), "not JSON", '{"id": null}', { method: "ping" }];
    const replies = await converse(scratch, lines);
    deepEqual(replies.map(({ id, error }) => [id, error?.code]), [
      [undefined, -32600],
      [undefined, -32700],
      [undefined, -32600],
      [3, undefined],
    ]);
    match(replies[0].error.message, /limit of 16 MiB/);
  },
);

scratchTest("only the tools that may replace something are marked destructive", async (scratch) => {
  const [, { result }] = await converse(scratch, [hello(), { method: "tools/list" }], [
    "--all-tools",
  ]);
  const marked = result.tools.filter(({ annotations }) => annotations.destructiveHint !== false);
  deepEqual(marked.map(({ name }) => name).sort(), [
    "evidence_prune",
    "pack",
    "skill_approve",
    "skill_record",
  ]);
});
