// A model that follows a script, in as much of four wire formats as the agents need. It keeps what it was sent.
// A turn is `{say}`, or `{tool, args}` with `namespace`, or with `input` for a patch. `tokens` is the size to claim,
// and `awaitsSubagent` holds the turn back until the subagent has reached the end of its script.
import { once } from "node:events";
import { createServer } from "node:http";

let serial = 0;
const newId = (prefix) => `${prefix}_${++serial}`;
const namedEvents = (events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
const dataEvent = (event) => `data: ${JSON.stringify(event)}\n\n`;

function anthropic({ say, tool, args, tokens = 100 }, { model, stream }) {
  const usage = { input_tokens: tokens, output_tokens: 1 };
  const message = { id: newId("msg"), type: "message", role: "assistant", model, content: [], usage };
  if (!stream) return { ...message, content: [{ type: "text", text: say }], stop_reason: "end_turn" };
  const block = tool ? { type: "tool_use", id: newId("toolu"), name: tool, input: {} } : { type: "text", text: "" };
  const delta = tool
    ? { type: "input_json_delta", partial_json: JSON.stringify(args) }
    : { type: "text_delta", text: say };
  return namedEvents([
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage: { output_tokens: 1 } },
    { type: "message_stop" },
  ]);
}

function responses({ say, tool, args, input, namespace, tokens = 100 }) {
  const call = { call_id: newId("call"), name: tool, namespace };
  const called = input
    ? { type: "custom_tool_call", ...call, input }
    : { type: "function_call", ...call, arguments: JSON.stringify(args) };
  const said = { type: "message", role: "assistant", id: newId("msg"), content: [{ type: "output_text", text: say }] };
  const response = { id: newId("resp"), usage: { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 } };
  return namedEvents([
    { type: "response.created", response },
    { type: "response.output_item.done", item: tool ? called : said },
    { type: "response.completed", response },
  ]);
}

function gemini({ say, tool, args, tokens = 100 }, isStreamed) {
  const parts = [tool ? { functionCall: { name: tool, args } } : { text: say }];
  const usageMetadata = { promptTokenCount: tokens, candidatesTokenCount: 1, totalTokenCount: tokens + 1 };
  const reply = { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata };
  return isStreamed ? dataEvent(reply) : reply;
}

function chatCompletions({ say, tool, args, tokens = 100 }, { model, stream }) {
  const call = {
    index: 0,
    id: newId("call"),
    type: "function",
    function: { name: tool, arguments: JSON.stringify(args) },
  };
  const message = { role: "assistant", ...(tool ? { tool_calls: [call] } : { content: say }) };
  const choice = { index: 0, finish_reason: tool ? "tool_calls" : "stop", [stream ? "delta" : "message"]: message };
  const usage = { prompt_tokens: tokens, completion_tokens: 1, total_tokens: tokens + 1 };
  const reply = { id: newId("chat"), model, created: 0, choices: [choice], usage };
  return stream ? `${dataEvent(reply)}data: [DONE]\n\n` : reply;
}

/** Each text of a conversation, with the role that it came under. */
function textsIn(value, role = "system", key = "") {
  if (typeof value === "string") return /^(type|role|name|.*id)$/.test(key) ? [] : [{ text: value, role, key }];
  return Object.entries(value ?? {}).flatMap(([name, inner]) => textsIn(inner, value.role ?? role, name));
}

/** A subagent's task begins with this word. */
export const SUBTASK = "SUBTASK";

export class ScriptedModel {
  url = "";
  /** For the agent and for its subagent, each request: its conversation as one text, and its tools as JSON. */
  requests = { main: [], subagent: [] };
  #script;
  #endSubagent;
  #subagentEnd = new Promise((resolve) => {
    this.#endSubagent = resolve;
  });
  #server = createServer((request, response) => this.#serve(request, response));

  constructor({ main = [], subagent = [] }) {
    this.#script = { main: main.flat(), subagent: subagent.flat() };
  }

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #serve(request, response) {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString() || "{}");
    const reply = request.method === "POST" && (await this.#reply(request.url.split("?")[0], body));
    if (!reply) return response.writeHead(404).end("{}");
    const isStream = typeof reply === "string";
    response.writeHead(200, { "content-type": isStream ? "text/event-stream" : "application/json" });
    response.end(isStream ? reply : JSON.stringify(reply));
  }

  async #reply(path, body) {
    if (/count_?tokens/i.test(path)) return { input_tokens: 100, totalTokens: 100 };
    if (path.endsWith("/messages")) return anthropic(await this.#turnFor(body), body);
    if (path.endsWith("/responses")) return responses(await this.#turnFor(body));
    if (/generateContent$/i.test(path)) return gemini(await this.#turnFor(body), path.includes(":stream"));
    return path.endsWith("/chat/completions") && chatCompletions(await this.#turnFor(body), body);
  }

  async #turnFor({ tools, system, instructions, systemInstruction, messages, input, contents }) {
    const texts = textsIn({ system, instructions, systemInstruction, messages, input, contents });
    const end = texts.slice(-3).map(({ text }) => text);
    // A request for a title or a summary must not use up the script.
    const asksForSummary = /CONTEXT CHECKPOINT COMPACTION|create a detailed summary|single-line task title/;
    if (!tools?.length || asksForSummary.test(end.join("\n"))) return { say: "<summary>Summary.</summary>" };
    const isTask = ({ text, role, key }) =>
      !/assistant|model/.test(role) && /^(text|content)$/.test(key) && new RegExp(`^${SUBTASK}`, "m").test(text);
    const lane = texts.some(isTask) ? "subagent" : "main";
    this.requests[lane].push({ text: texts.map(({ text }) => text).join("\n"), tools: JSON.stringify(tools) });
    const turn = this.#script[lane].shift();
    if (!turn && lane === "subagent") this.#endSubagent();
    if (turn?.awaitsSubagent) await this.#subagentEnd;
    return turn ?? { say: "Done." };
  }
}
