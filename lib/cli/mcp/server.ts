// MCP over standard input and output, with the `initialize` handshake or, from 2026-07-28, without.

import { quote } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { isObject } from "../../core/json.ts";
import { formatSize, MIB } from "../../core/limits.ts";
import { chunks, linesUpTo } from "../../core/read.ts";
import { VERSION } from "../../core/version.ts";
import { printableJson } from "../../render/text.ts";
import type { Command, Context, Outcome } from "../command.ts";
import { callTool, describeTool, offeredTools } from "./tools.ts";

type Json = Record<string, unknown>;

const MAX_MESSAGE_LENGTH = 16 * MIB;
const HANDSHAKE_VERSIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"] as const;
const STATELESS_VERSION = "2026-07-28";
const META = "io.modelcontextprotocol";

const SERVER_INFO = { name: "waybill", version: VERSION };
const CAPABILITIES = { tools: {} };
const NOT_CACHED = { ttlMs: 0, cacheScope: "private" };

const PARSE_ERROR = -32700, INVALID_REQUEST = -32600, UNKNOWN_METHOD = -32601;
const INVALID_PARAMS = -32602, UNSUPPORTED_VERSION = -32022;

type Answer = { result: Json } | { error: { code: number; message: string; data?: Json } };

function refusal(code: number, message: string, data?: Json): Answer {
  return { error: { code, message, data } };
}

const TOO_LONG = {
  jsonrpc: "2.0",
  ...refusal(INVALID_REQUEST, `The line is past the limit of ${formatSize(MAX_MESSAGE_LENGTH)}`),
};

/** Answers requests one at a time, in order, until standard input ends. */
export async function serve({ host, print }: Context, allTools: boolean): Promise<Outcome> {
  const session = new Session(host, offeredTools(allTools));
  for (const line of linesUpTo(chunks(host.stdin), MAX_MESSAGE_LENGTH)) {
    const reply = "text" in line ? await session.receive(line.text) : TOO_LONG;
    if (reply) print(`${printableJson(JSON.stringify(reply))}\n`);
  }
  return { exitCode: 0, data: undefined, render: () => "" };
}

class Session {
  /** The version that a handshake settled on, if there was one. */
  #agreed: string | undefined;

  constructor(private readonly host: Host, private readonly tools: Map<string, Command>) {}

  async receive(text: string): Promise<Json | Json[] | undefined> {
    if (!text.trim()) return undefined;
    let message: unknown;
    try {
      message = JSON.parse(text);
    } catch {
      return { jsonrpc: "2.0", ...refusal(PARSE_ERROR, "The line is not JSON") };
    }
    // Only this revision has batches.
    if (!Array.isArray(message) || this.#agreed !== "2025-03-26") return await this.#reply(message);
    const replies: Json[] = [];
    for (const one of message) {
      const reply = await this.#reply(one);
      if (reply) replies.push(reply);
    }
    return replies.length > 0 ? replies : undefined;
  }

  async #reply(message: unknown): Promise<Json | undefined> {
    const { jsonrpc, id, method, params = {}, result, error } = isObject(message)
      ? message
      : {} as Json;
    const isNotification = id === undefined && typeof method === "string";
    if (isNotification || (method === undefined && (result ?? error) !== undefined)) {
      return undefined;
    }
    const hasId = typeof id === "string" || Number.isInteger(id);
    const answer = !hasId || jsonrpc !== "2.0" || typeof method !== "string"
      ? refusal(INVALID_REQUEST, "This is not a JSON-RPC 2.0 request")
      : !isObject(params)
      ? refusal(INVALID_PARAMS, "params must be an object")
      : await this.#answer(method, params);
    return { jsonrpc: "2.0", ...hasId && { id }, ...answer };
  }

  async #answer(method: string, params: Json): Promise<Answer> {
    if (method === "initialize") {
      this.#agreed = HANDSHAKE_VERSIONS.find((version) => version === params.protocolVersion) ??
        HANDSHAKE_VERSIONS[0];
      return {
        result: {
          protocolVersion: this.#agreed,
          capabilities: CAPABILITIES,
          serverInfo: SERVER_INFO,
        },
      };
    }
    const meta = isObject(params._meta) ? params._meta : {};
    const requested = meta[`${META}/protocolVersion`];
    if (method === "ping" && requested === undefined) return { result: {} };
    if (!["server/discover", "tools/list", "tools/call"].includes(method)) {
      return refusal(UNKNOWN_METHOD, `Unknown method ${quote(method)}`);
    }
    if (this.#agreed && requested === undefined && method !== "server/discover") {
      return await this.#useTools(method, params);
    }

    if (typeof requested === "string" && requested !== STATELESS_VERSION) {
      const data = { supported: [STATELESS_VERSION], requested };
      return refusal(UNSUPPORTED_VERSION, "Unsupported protocol version", data);
    }
    if (typeof requested !== "string" || !isObject(meta[`${META}/clientCapabilities`])) {
      const needed = `${META}/protocolVersion and ${META}/clientCapabilities`;
      return refusal(INVALID_PARAMS, `Send initialize first, or put ${needed} in params._meta`);
    }
    const answer = method === "server/discover"
      ? { result: { supportedVersions: [STATELESS_VERSION], capabilities: CAPABILITIES } }
      : await this.#useTools(method, params);
    if ("error" in answer) return answer;
    const result: Json = {
      resultType: "complete",
      ...answer.result,
      ...method !== "tools/call" && NOT_CACHED,
    };
    result._meta = {
      ...isObject(result._meta) && result._meta,
      [`${META}/serverInfo`]: SERVER_INFO,
    };
    return { result };
  }

  async #useTools(method: string, { name, arguments: input = {} }: Json): Promise<Answer> {
    if (method === "tools/list") {
      return { result: { tools: [...this.tools].map((tool) => describeTool(...tool)) } };
    }
    if (typeof name !== "string" || !isObject(input)) {
      return refusal(INVALID_PARAMS, "A call needs a name, and its arguments as an object");
    }
    const command = this.tools.get(name);
    if (!command) return refusal(INVALID_PARAMS, `Unknown tool ${quote(name)}`);
    return { result: await callTool(this.host, command, input) };
  }
}
