// The three model APIs, as far as the hosts use them: what a request tells the model, and how an
// answer is streamed.

import type { HostName } from "./install.ts";
import type { Answer } from "./script.ts";

/** One piece of text that reached the model. */
export interface Told {
  /** The call that it is the result of. Absent for a message. */
  call?: string;
  text: string;
}

interface Protocol {
  /** Everything in a request but the system prompt and the model's own turns. */
  told(request): Told[];
  /** An agent's request offers tools. The host's own questions, as for a title, do not. */
  offersTools(request): boolean;
  events(answers: Answer[], request): Record<string, unknown>[];
}

const blockText = (block) => block.text ?? block.encrypted_content ?? JSON.stringify(block);
const blocksOf = (content) => typeof content === "string" ? [{ text: content }] : content ?? [];
const contentText = (content) => blocksOf(content).map(blockText).join("\n");

function stringsIn(value): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}

const anthropicMessages: Protocol = {
  told: ({ messages = [] }) =>
    messages.filter(({ role }) => role !== "assistant")
      .flatMap(({ content }) => blocksOf(content))
      .map((block) =>
        block.type === "tool_result"
          ? { call: block.tool_use_id, text: contentText(block.content) }
          : { text: blockText(block) }
      ),
  offersTools: ({ tools }) => tools?.length > 0,
  events(answers, { model }) {
    const usage = { input_tokens: 10, output_tokens: 1 }, id = `msg_${crypto.randomUUID()}`;
    const message = { id, type: "message", role: "assistant", model, content: [], usage };
    const blocks = answers.flatMap((answer, index) => {
      const [content_block, delta] = "say" in answer
        ? [{ type: "text", text: "" }, { type: "text_delta", text: answer.say }]
        : [
          { type: "tool_use", id: answer.id, name: answer.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(answer.args) },
        ];
      return [
        { type: "content_block_start", index, content_block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ];
    });
    const stop_reason = answers.some((answer) => "tool" in answer) ? "tool_use" : "end_turn";
    return [
      { type: "message_start", message },
      ...blocks,
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ];
  },
};

function responsesItem(answer: Answer) {
  if ("say" in answer) {
    const content = [{ type: "output_text", text: answer.say }];
    return { type: "message", role: "assistant", content };
  }
  const call = { call_id: answer.id, name: answer.tool, namespace: answer.namespace };
  return typeof answer.args === "string"
    ? { type: "custom_tool_call", ...call, input: answer.args }
    : { type: "function_call", ...call, arguments: JSON.stringify(answer.args) };
}

const openAiResponses: Protocol = {
  told: ({ input = [] }) =>
    input.flatMap((item) => {
      if (item.type?.endsWith("_output")) {
        return { call: item.call_id, text: contentText(item.output ?? item.tools) };
      }
      if (item.role === "assistant" || item.type?.endsWith("_call")) return [];
      return blocksOf(item.content).map((block) => ({ text: blockText(block) }));
    }),
  offersTools: (request) => [request, ...request.input ?? []].some(({ tools }) => tools?.length),
  events(answers) {
    const id = `resp_${crypto.randomUUID()}`;
    const usage = { input_tokens: 10, output_tokens: 1, total_tokens: 11 };
    return [
      { type: "response.created", response: { id } },
      ...answers.map(responsesItem).map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id, usage } },
    ];
  },
};

const geminiContents: Protocol = {
  told: ({ contents = [] }) =>
    contents.filter(({ role }) => role !== "model").flatMap(({ parts }) => parts)
      .map(({ functionResponse: result, text = "" }) =>
        result ? { call: result.id, text: stringsIn(result.response).join("\n") } : { text }
      ),
  offersTools: ({ tools }) => tools?.length > 0,
  events(answers) {
    const parts = answers.map((answer) =>
      "say" in answer ? { text: answer.say } : {
        functionCall: { id: answer.id, name: answer.tool, args: answer.args },
        thoughtSignature: "scripted",
      }
    );
    return [{
      candidates: [{ index: 0, finishReason: "STOP", content: { role: "model", parts } }],
      usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 1, totalTokenCount: 11 },
    }];
  },
};

export const PROTOCOLS: Record<HostName, Protocol> = {
  "claude-code": anthropicMessages,
  codex: openAiResponses,
  gemini: geminiContents,
};
