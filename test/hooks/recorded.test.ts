import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PlayedAgent, watchNode } from "../support/agents.js";
import { LESSONS, REQUEST, teamWithLessons } from "../support/lessons.js";
import { PROJECT } from "../support/sandbox.js";

// The fixtures are what the real agents sent to their hooks in the first story of test/real/agents.real.ts.

/** Codex says how a command ended only in its transcript, in lines like these. */
function codexTranscript(calls) {
  const checks = calls.filter(({ tool_input }) => tool_input?.command === "sh check.sh");
  const timestamp = new Date(Date.now() + 60_000).toISOString();
  return checks
    .map(({ tool_use_id: id, tool_response }) => {
      const item = {
        type: "CommandExecution",
        id,
        command: ["/bin/bash", "-c", "sh check.sh"],
        exit_code: tool_response ? 3 : 0,
      };
      return `${JSON.stringify({ timestamp, type: "event_msg", payload: { type: "item_completed", item } })}\n`;
    })
    .join("");
}

test.each(["claude", "codex", "gemini", "copilot", "opencode"])(
  "what %s really sends gets each lesson once, and Node only for those",
  (agent) => {
    const { work } = teamWithLessons([agent]);
    const fixture = readFileSync(join(PROJECT, `test/fixtures/agents/${agent}.jsonl`), "utf8");
    const firings = fixture
      .replaceAll("/project", work.path)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const home = work.sandbox.folder("home");
    home.write("transcript.jsonl", codexTranscript(firings.map(({ payload }) => payload)));
    const played = new PlayedAgent(work, agent);
    const hasStartedNode = watchNode(work);

    const said = firings.flatMap(({ hook, payload }) => {
      if (JSON.stringify(payload).includes("select 2")) work.write("db/002.sql", "select 2;\n");
      const text = played.send(hook, JSON.stringify({ ...payload, transcript_path: home.file("transcript.jsonl") }));
      const parts = Object.entries({ ...LESSONS, request: REQUEST }).flatMap(([name, part]) =>
        text.includes(part) ? name : [],
      );
      const mayStartNode = hook !== "agent-tool" || text || /git memnyx|invoke_agent/.test(JSON.stringify(payload));
      expect(hasStartedNode() && !mayStartNode, JSON.stringify(payload)).toBe(false);
      return parts;
    });
    // The subagent has a brief of its own, which by then is about the new file too, and its own reminder.
    expect(said).toEqual(["always", "prompt", "file", "rule", "failure", "always", "rule", "file", "request"]);
    expect(work.has(".git/memnyx/last-hook-error")).toBe(false);
    expect(work.git("status", "--porcelain", "--", "docs")).toBe("");
    expect(
      work.run("grep", ["-rE", "Rotate the|look around|Error: connect", ".git/memnyx/agents", ".git/memnyx/given.log"])
        .output,
    ).toBe("");
  },
);

test("OpenCode's plugin briefs once, reminds, names its session to the shell, and briefs again after a compaction", () => {
  const { work } = teamWithLessons(["opencode"]);
  work.sandbox.folder("home").write("plugin.mjs", work.read(".opencode/plugins/memnyx.js"));
  const script = `
    const { Memnyx } = await import(process.env.HOME + "/plugin.mjs");
    const hooks = await Memnyx({ directory: process.cwd() });
    const message = async (sessionID) => {
      const parts = [{ id: "prt_1", type: "text", text: "Go on" }];
      await hooks["chat.message"]({ sessionID }, { message: { id: "msg_1" }, parts });
      return parts[1]?.text ?? "";
    };
    const read = async () => {
      const result = { output: "old" };
      await hooks["tool.execute.after"]({ tool: "read", sessionID: "top", args: { filePath: "src/upload.js" } }, result);
      return result.output;
    };
    const tell = (type, properties) => hooks.event({ event: { type, properties } });
    await tell("session.created", { info: { id: "top" } });
    await tell("session.created", { info: { id: "sub", parentID: "top" } });
    const texts = [await message("top"), await message("top"), await read(), await read()];
    await tell("session.compacted", { sessionID: "top" });
    const env = {};
    await hooks["shell.env"]({ sessionID: "sub" }, { env });
    console.log(JSON.stringify([...texts, await read(), env]));`;
  expect(JSON.parse(work.run(process.execPath, ["--input-type=module", "-e", script]).output)).toEqual([
    expect.stringContaining(LESSONS.always),
    "",
    expect.stringMatching(`^old\n\n[^]*${LESSONS.file}`),
    "old",
    expect.stringMatching(`${LESSONS.always}[^]*${LESSONS.file}`),
    { MEMNYX_AGENT: "opencode", MEMNYX_AGENT_SESSION_ID: "top" },
  ]);
});
