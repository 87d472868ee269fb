import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { checkpoint, remember, start } from "../../src/index.js";
import { readGiven } from "../../src/store/given-log.js";
import { ALL, commandOf, contextIn, fire, payloadOf, wired } from "../support/agents.js";
import { CLI } from "../support/sandbox.js";
import { snapshotOf } from "../support/snapshot.js";
import { DIR, record, sessionPath } from "../support/team.js";

const SILENT = { status: 0, output: "" };
const LESSON = "Tokens live in a cookie";
const asAgent = (folder, id) => folder.envWith({ variables: { CLAUDE_CODE_SESSION_ID: id } });

test("each agent's start payload gets exactly that agent's output shape, each time it is fired", async () => {
  const work = wired();
  await record(work, LESSON);
  const context = expect.stringContaining(LESSON);
  const nested = { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: context } };
  const flat = { additional_context: context, env: { MEMNYX_AGENT: "cursor", MEMNYX_AGENT_SESSION_ID: "cursor-1" } };
  for (const agent of [...ALL, ...ALL]) {
    const result = fire(work, agent, "start");
    expect(result).toMatchObject({ status: 0, stderr: "" });
    expect(JSON.parse(result.stdout)).toStrictEqual(agent === "cursor" ? flat : nested);
  }
  const afterCompaction = { ...payloadOf("claude", "start", work), source: "compact" };
  const again = fire(work, "claude", "start", afterCompaction);
  expect(JSON.parse(again.stdout)).toStrictEqual(nested);
  expect(contextIn(again)).not.toContain("start --resume");
});

test("compaction and exit save the anchor in silence, and a second firing changes nothing", async () => {
  const work = wired();
  const { path } = await record(work, LESSON);
  for (const agent of ALL) {
    for (const moment of ["compact", "end"]) {
      work.commit({ "a.js": `${agent} ${moment}` }, `Before ${agent} ${moment}`);
      expect(fire(work, agent, moment)).toMatchObject(SILENT);
      expect(work.read(path)).toMatch(new RegExp(`Last commit: \\w+ Before ${agent} ${moment}`));
    }
    expect(work.read(path)).toContain(`${agent}-1`);
  }
  const once = work.read(path);
  fire(work, "cursor", "end");
  expect(work.read(path)).toBe(once);
  expect(once).not.toMatch(/example\.invalid|nowhere/);
});

test("no hook puts a file into a clean worktree, and a start leaves a committed session as it is", async () => {
  const tree = wired().worktree("subagent");
  for (const moment of ["start", "compact", "end"]) expect(fire(tree, "claude", moment).status).toBe(0);
  expect(tree.git("status", "--porcelain", "--ignored")).toBe("");
  expect(tree.json("status").sessions).toEqual([]);

  await record(tree, LESSON);
  await checkpoint(tree.env, { commit: true });
  for (const agent of ALL) expect(contextIn(fire(tree, agent, "start"))).toContain(LESSON);
  expect(tree.git("status", "--porcelain", "--ignored")).toBe("");
});

test("a killed session is resumed with nothing lost", async () => {
  const work = wired(["claude"]);
  fire(work, "claude", "start");
  const script = `
    git memnyx start "Rotate the refresh tokens"
    git memnyx remember "${LESSON}" --kind decision
    git memnyx checkpoint --next "Wire the logout route" --context "Staging has the old key"
    git memnyx remember "The proxy strips Set-Cookie on a 304" --kind pitfall
    kill -KILL $$`;
  const died = work.run("sh", ["-ec", script], { variables: { CLAUDE_CODE_SESSION_ID: "claude-1" } });
  expect(died.status).toBeNull();
  const [{ id }] = work.json("status").sessions;
  work.git("clean", "-fdq");

  const context = contextIn(fire(work, "claude", "start", payloadOf("claude", "start", work, "claude-2")));
  for (const kept of [
    `start --resume ${id}`,
    LESSON,
    "strips Set-Cookie",
    "Wire the logout route",
    "Staging has the old key",
  ]) {
    expect(context).toContain(kept);
  }
  expect((await start(asAgent(work, "claude-2"), { resume: id })).resumed).toBe(true);
  expect((await remember(asAgent(work, "claude-2"), { text: "Logout is wired" })).session).toBe(id);
  expect(work.json("finalize")).toMatchObject({ session: id, entries: 3 });
  expect(work.git("show", `HEAD:${sessionPath(id)}`)).toMatch(/claude-1[\s\S]*claude-2/);
});

test("the start hook binds the agent to the open session, so a second one beside it causes no doubt", async () => {
  const work = wired(["claude"]);
  const { session } = await record(work, LESSON);
  fire(work, "claude", "start");
  await start(asAgent(work, "other"), { fresh: true });
  expect((await remember(asAgent(work, "claude-1"), { text: "Mine" })).session).toBe(session);

  const stranger = (moment) => fire(work, "claude", moment, payloadOf("claude", moment, work, "third"));
  expect(contextIn(stranger("start"))).toContain("Several sessions are open here");
  expect(stranger("end")).toMatchObject(SILENT);
  expect(work.has(".git/memnyx/last-hook-error")).toBe(false);
});

test("a hook acts where the payload says that the agent is, and nowhere when that folder is gone", async () => {
  const work = wired(["claude"]);
  const tree = work.worktree("oauth", "HEAD", "work/.claude/worktrees/oauth");
  const [outer, inner] = [await record(work, "Outer"), await record(tree, "Inner")];
  const deep = work.sandbox.folder("work/.claude/worktrees/oauth/src/deep");
  fire(work, "claude", "end", payloadOf("claude", "end", deep), { CLAUDE_PROJECT_DIR: work.path });
  expect(tree.read(inner.path)).toContain("Replay Anchor");

  work.git("worktree", "remove", "--force", tree.path);
  expect(fire(work, "claude", "end", payloadOf("claude", "end", tree))).toMatchObject(SILENT);
  expect(work.read(outer.path)).not.toContain("Replay Anchor");
});

test("Cursor, which also runs Claude Code's hooks, gets one brief, in its own shape", () => {
  const work = wired(["claude", "cursor"]);
  const imported = () => fire(work, "claude", "start", payloadOf("cursor", "start", work));
  expect(imported()).toMatchObject(SILENT);
  rmSync(work.file(".cursor/hooks.json"));
  expect(Object.keys(JSON.parse(imported().stdout))).toEqual(["additional_context", "env"]);
});

test("the brief fits each agent's cap whatever the budget and the script, and counts what it leaves out", () => {
  const work = wired();
  const facts = Array.from(
    { length: 400 },
    (_, n) => `- 第${n}号の設定は起動時に一度だけ読み込まれ、変更には再起動が要る`,
  );
  work.commit({ [`${DIR}/MEMORY.md`]: `## Facts\n\n${facts.join("\n")}\n`, ".memnyxrc": "brief: { budget: 50000 }\n" });
  for (const agent of ALL) {
    const context = contextIn(fire(work, agent, "start"));
    const [size, cap] = agent === "codex" ? [Buffer.byteLength(context), 8000] : [context.length, 10_000];
    expect(size).toBeLessThanOrEqual(cap);
    expect(size).toBeGreaterThan(cap / 3);
    expect(context).toMatch(/Left out: \d+ entries/);
  }
  const counts = [...readGiven(work.file(".git/memnyx")).values()].map(({ count }) => count);
  expect(Math.max(...counts)).toBe(ALL.length);
});

test("the hooks are silent for a teammate with no memnyx, with MEMNYX=0, and where nobody has opted in", () => {
  const work = wired();
  const mate = work.sandbox.clone(work, "mate");
  mate.git("config", "help.autocorrect", "immediate");
  const before = snapshotOf(mate);
  for (const agent of ALL) {
    for (const moment of ["start", "compact", "end"]) expect(fire(mate, agent, moment)).toMatchObject(SILENT);
  }
  expect(snapshotOf(mate)).toEqual(before);

  const payload = payloadOf("claude", "start", work);
  expect(fire(work, "claude", "start", payload, { MEMNYX: "0" })).toMatchObject(SILENT);
  const nowhere = work.sandbox.folder("nowhere");
  expect(fire(work, "claude", "start", { ...payload, cwd: nowhere.path })).toMatchObject(SILENT);
  expect(nowhere.run("sh", ["-c", commandOf(work, "claude", "start")])).toMatchObject(SILENT);
  work.git("rm", "-rq", DIR);
  work.git("commit", "-qm", "Opt out");
  expect(fire(work, "claude", "start")).toMatchObject(SILENT);
});

test("nothing exits 2: not bad input, bad usage, a malformed config or a missing runtime", async () => {
  const work = wired(["claude"]);
  await record(work, LESSON);
  for (const input of ["", "not JSON", "[]", '{"cwd": 7, "session_id": {}}']) {
    expect(contextIn(fire(work, "claude", "start", input))).toContain(LESSON);
  }
  for (const args of [[], ["agent-start"], ["agent-start", "vim"], ["agent-stop", "claude"], ["agent-end", "--what"]]) {
    expect(work.run(process.execPath, [CLI, "hook", ...args])).toMatchObject({ status: 1, stdout: "" });
  }

  work.write(".memnyxrc", "fold: sometimes\n");
  expect(contextIn(fire(work, "claude", "start"))).toMatch(/could not load.*\.memnyxrc/);
  expect(fire(work, "claude", "end")).toMatchObject(SILENT);
  rmSync(work.file(".memnyxrc"));
  expect(work.memnyx("doctor").output).toMatch(/A hook failed: agent-end: .*\.memnyxrc/);

  rmSync(work.file(".git/memnyx/runtime"), { recursive: true });
  expect(fire(work, "claude", "start")).toMatchObject(SILENT);
});
