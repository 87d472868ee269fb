import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { expect, onTestFinished, test } from "vitest";
import { checkpoint, remember, start } from "../../src/index.js";
import { createServer } from "../../src/mcp/server.js";
import { fire, PlayedAgent, payloadOf, wired } from "../support/agents.js";
import { record } from "../support/team.js";

/** A branch on which a running Claude Code has a session open. */
async function besideAnother(agents) {
  const work = wired(["claude", ...agents]);
  new PlayedAgent(work, "claude", "other").start();
  const theirs = await start(work.envWith({ variables: { CLAUDE_CODE_SESSION_ID: "other" } }), { goal: "Other work" });
  const inShell = (variables, ...args) =>
    JSON.parse(work.run("git", ["memnyx", "--json", ...args], { variables }).stdout);
  return { work, theirs, inShell };
}

async function clientNamed(name, env) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createServer(env, { isFolderFixed: true }).connect(far);
  const client = new Client({ name, version: "1" });
  await client.connect(near);
  onTestFinished(() => client.close());
  return client;
}

test("Gemini CLI, whose shell has no id, checkpoints in its own session and never in another running agent's", async () => {
  const { work, theirs, inShell } = await besideAnother(["gemini"]);
  const before = work.read(theirs.path);
  const gemini = new PlayedAgent(work, "gemini");
  gemini.start();
  gemini.send("agent-compact", { trigger: "manual" });
  const own = inShell({ GEMINI_CLI: "1" }, "start", "--fresh", "My work");
  expect(inShell({ GEMINI_CLI: "1" }, "remember", "Mine").session).toBe(own.session);
  gemini.send("agent-compact", { trigger: "auto" });
  expect(work.read(own.path)).not.toContain("Replay Anchor");
  // No start hook follows its compaction, so the next prompt brings the brief.
  expect([gemini.prompt("Go on"), gemini.prompt("Go on")]).toEqual([expect.stringContaining("# Brief"), ""]);

  // With a second one at work here, there is no telling whose shell it is.
  new PlayedAgent(work, "gemini", "second").start();
  gemini.prompt("Go on");
  expect(inShell({ GEMINI_CLI: "1" }, "remember", "Whose?").error.code).toBe("ambiguous");
  gemini.send("agent-end", {});
  expect(work.read(own.path)).toContain("Replay Anchor");
  expect(work.read(theirs.path)).toBe(before);
});

test("a hook leaves a committed session as it is", async () => {
  const work = wired(["claude"]);
  await record(work, "Tokens live in a cookie");
  await checkpoint(work.env, { commit: true });
  work.commit({ "a.js": "" });
  for (const hook of ["agent-compact", "agent-end"]) new PlayedAgent(work).send(hook, {});
  expect(work.git("status", "--porcelain")).toBe("");
});

test("the subagents of Codex and of Copilot CLI write to their parent's session", async () => {
  const { work, inShell } = await besideAnother(["copilot"]);
  const asCodex = (thread) => work.envWith({ variables: { CODEX_SESSION_ID: "parent", CODEX_THREAD_ID: thread } });
  const { session } = await start(asCodex("parent"), { fresh: true });
  expect((await remember(asCodex("child"), { text: "From below" })).session).toBe(session);

  new PlayedAgent(work, "copilot").start();
  const own = inShell({ COPILOT_AGENT_SESSION_ID: "copilot-1" }, "start", "--fresh");
  expect(inShell({ COPILOT_AGENT_SESSION_ID: "child" }, "remember", "From below").session).toBe(own.session);
});

test("Copilot CLI answers Claude Code's hooks in its own form, unless it has its own, and a Claude Code inside it is itself", () => {
  const work = wired(["claude", "copilot"]);
  const subfolder = work.sandbox.folder("work/src");
  const input = JSON.stringify({ session_id: "one", cwd: subfolder.path });
  const reply = (variables) =>
    work.run("git", ["memnyx", "hook", "agent-start", "claude"], { input, variables }).stdout;
  expect(reply({ COPILOT_CLI: "1" })).toBe("");
  expect(reply({ COPILOT_CLI: "1", CLAUDE_CODE_SESSION_ID: "one" })).toMatch(/^{"hookSpecificOutput"/);
  work.git("rm", "-q", ".github/hooks/memnyx.json");
  expect(JSON.parse(reply({ COPILOT_CLI: "1" }))).toEqual({ additionalContext: expect.stringContaining("# Brief") });
});

test("the server knows which agent calls, gives it the brief as prose, and tells any other to name its session", async () => {
  const { work, theirs } = await besideAnother([]);
  const mine = await start(work.envWith({ variables: { CODEX_SESSION_ID: "mine" } }), { fresh: true });
  const call = { name: "remember", arguments: { text: "From the server" } };
  const [codex, claude, other] = await Promise.all(
    ["codex-mcp-client", "claude-code", "script"].map((name) => clientNamed(name, work.env)),
  );
  expect((await codex.callTool({ ...call, _meta: { sessionId: "mine" } })).structuredContent.session).toBe(
    mine.session,
  );
  expect((await claude.callTool(call)).structuredContent.session).toBe(theirs.session);
  expect((await other.callTool(call)).structuredContent.error.hint).toContain("`session` argument");

  const brief = await claude.callTool({ name: "brief", arguments: {} });
  expect(brief).toEqual({ content: [{ type: "text", text: expect.stringMatching(/^# Brief/) }] });
  expect(brief.content[0].text).not.toContain(`${theirs.session} was left open`);
  for (const { annotations } of (await codex.listTools()).tools) expect(annotations.openWorldHint).toBe(false);
});

test("a start hook that is told a session moves the agent to it", async () => {
  const work = wired(["claude"]);
  const env = work.envWith({ variables: { CLAUDE_CODE_SESSION_ID: "ours" } });
  await start(env, { goal: "First" });
  const second = await start(work.envWith({ variables: { CLAUDE_CODE_SESSION_ID: "other" } }), {
    goal: "Second",
    fresh: true,
  });
  fire(work, "claude", "start", payloadOf("claude", "start", work, "ours"), { MEMNYX_SESSION: second.session });
  expect((await remember(env, { text: "Anything" })).session).toBe(second.session);
});
