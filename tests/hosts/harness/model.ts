// A model that follows scripts, and writes down all that it was sent. That log is the ground truth.

import type { HostName } from "./install.ts";
import { PROTOCOLS, type Told } from "./protocols.ts";
import { type Answer, CUE, REFUSE, say, type Scripts } from "./script.ts";

/** One request of an agent to its model. */
export interface Exchange {
  script: string;
  /** The whole conversation so far, as this request carried it. */
  told: Told[];
  answers: Answer[];
}

/** Serves on the loopback address, and appends each exchange to `log` as a line of JSON. */
export function serveModel(host: HostName, scripts: Scripts, log: string) {
  const protocol = PROTOCOLS[host], remaining = structuredClone(scripts);
  let calls = 0;

  function answer(request): Answer[] | undefined {
    const told = protocol.told(request), script = scriptOf(told);
    if (!script || !protocol.offersTools(request)) {
      const schema = request.generationConfig?.responseJsonSchema;
      return [say(schema ? JSON.stringify(plainestValue(schema)) : "Done.")];
    }
    if (remaining[script]?.[0] === REFUSE) return undefined;
    const step = fillIn(remaining[script]?.shift() ?? say("Done."), told);
    const answers = [step].flat().map((one) => ({ id: `call_${++calls}`, ...one }));
    Deno.writeTextFileSync(log, `${JSON.stringify({ script, told, answers })}\n`, { append: true });
    return answers;
  }

  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (http) => {
    if (http.method !== "POST") return new Response(null, { status: 404 });
    const request = await http.json();
    if (/count_?tokens/i.test(http.url)) {
      const tokens = protocol.told(request).reduce((sum, { text }) => sum + text.length, 0) >> 2;
      return Response.json({ input_tokens: tokens, totalTokens: tokens });
    }
    const answers = answer(request);
    if (!answers) return Response.json({ error: { code: 400, message: "No" } }, { status: 400 });
    const events = protocol.events(answers, request);
    if (http.url.includes(":generateContent")) return Response.json(events[0]);
    const stream = events.map((event) =>
      `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`
    );
    return new Response(stream.join(""), { headers: { "content-type": "text/event-stream" } });
  });
}

/** The last cue in a message wins, since a forked subagent is sent its parent's prompt too. */
function scriptOf(told: Told[]): string | undefined {
  const messages = told.filter(({ call }) => !call).map(({ text }) => text).join("\n");
  return [...messages.matchAll(CUE)].at(-1)?.[1];
}

function fillIn<T>(step: T, told: Told[]): T {
  const lastMatch = (_: string, pattern: string) => {
    const all = told.map(({ text }) => text).join("\n");
    const found = [...all.matchAll(new RegExp(pattern, "g"))].at(-1);
    return found?.[1] ?? found?.[0] ?? "";
  };
  return JSON.parse(
    JSON.stringify(step),
    (_, value) =>
      typeof value === "string" ? value.replace(/\{\{last:(.+?)\}\}/g, lastMatch) : value,
  );
}

/** Answers a question that the host itself asks, such as which model should take the task. */
function plainestValue(schema) {
  if (schema.enum) return schema.enum[0];
  const type = String(schema.type).toLowerCase();
  if (type !== "object") return { integer: 1, number: 0, boolean: false, array: [] }[type] ?? "";
  const members = Object.entries(schema.properties ?? {});
  return Object.fromEntries(members.map(([key, member]) => [key, plainestValue(member)]));
}
