import { rmSync } from "node:fs";
import { afterAll, expect, test, vi } from "vitest";
import { Sandbox } from "../support/sandbox.js";
import { snapshotOf } from "../support/snapshot.js";

// Two made-up agents, which differ from the real ones in every field. All that they get is a place in the table.
const acme = {
  id: "acme",
  title: "Acme",
  caller: "acme-cli",
  signs: [".acme"],
  sessionVariables: ["ACME_CHAT"],
  worktreeFolder: ".acme/trees",
  instructions: ["ACME.md"],
  skillsFolder: ".acme/skills",
  hooks: {
    file: ".acme/hooks.json",
    events: { "agent-start": { name: "begin", timeout: 5 }, "agent-end": { name: "finish", timeout: 1 } },
    entry: (bash, seconds) => ({ bash, seconds }),
    commandKey: "bash",
    requiredKeys: { format: 2 },
  },
  payload: { sessionId: ["chatId"], folders: ["directory"] },
  isRunningHook: (_, variables) => variables.ACME === "1",
  startReply: (context) => ({ say: context }),
  contextCap: { amount: 4000, unit: "characters" },
  mcp: { file: "acme.json", key: "mcp", server: { command: ["git", "memnyx", "mcp"] } },
};
const plugged = {
  ...acme,
  id: "plugged",
  signs: [".plugged"],
  isRunningHook: undefined,
  hooks: {
    file: ".plugged/memnyx.js",
    source: (commandFor) => `export const start = ${JSON.stringify(commandFor("agent-start"))};\n`,
  },
};
// Test files share loaded modules, so the longer table lives in a copy of them that is dropped afterwards.
vi.resetModules();
afterAll(() => void vi.resetModules());
const { PROFILES } = await import("../../src/agents/profiles.js");
PROFILES.push(acme, plugged);
// Named as TypeScript, this stays the source when the other tests are given an installed package.
const { doctor, init, remember, uninstall } = await import("../../src/index.ts");
const { runAgentHook } = await import("../../src/hooks/agent.js");
const { configuredServers } = await import("../../src/agents/mcp-servers.js");

test("an agent that is only a profile is detected, wired in, examined and removed", async () => {
  const work = new Sandbox().repository();
  work.commit({ ".acme/rules.md": "Rules\n", ".plugged/rules.md": "Rules\n" });
  const before = snapshotOf(work);
  await init(work.env);
  expect(JSON.parse(work.read(".acme/hooks.json"))).toEqual({
    format: 2,
    hooks: {
      begin: [{ bash: expect.stringContaining("hook agent-start acme"), seconds: 5 }],
      finish: [{ bash: expect.stringContaining("hook agent-end acme"), seconds: 1 }],
    },
  });
  const plugin = await import(`data:text/javascript,${encodeURIComponent(work.read(".plugged/memnyx.js"))}`);
  expect(plugin.start).toContain("hook agent-start plugged");
  expect(work.read("ACME.md")).toContain("memnyx: begin");
  expect((await configuredServers([work.path], {})).servers[0]).toMatchObject({ name: "memnyx", profile: acme });
  expect((await init(work.env)).changes).toEqual([]);

  const agentFindings = async () => (await doctor(work.env)).findings.filter(({ rule }) => rule.startsWith("agent-"));
  expect(await agentFindings()).toEqual([]);
  rmSync(work.file(".plugged/memnyx.js"));
  expect(await agentFindings()).toMatchObject([{ rule: "agent-hook-missing", path: ".plugged/memnyx.js" }]);
  await init(work.env);
  await uninstall(work.env);
  expect(snapshotOf(work)).toEqual(before);
});

test("its shell, its worktrees and its hooks are recognised, and hints name it", async () => {
  const work = new Sandbox().repository();
  await expect(init(work.env, { agents: ["vim"] })).rejects.toMatchObject({ hint: expect.stringContaining("acme") });
  await init(work.env, { agents: ["none"] });
  work.commitAll();
  // The installed git hooks run the built program, which does not know the made-up agents.
  work.git("-c", "core.hooksPath=none", "worktree", "add", "-qb", "feat", ".acme/trees/login");
  const tree = work.sandbox.folder("work/.acme/trees/login");
  const { session, path } = await remember(tree.envWith({ variables: { ACME_CHAT: "c1" } }), { text: "Use cookies" });
  expect(session).toContain("-login-feat-");
  expect(tree.read(path)).toMatch(/acme-cli[\s\S]*c1|c1[\s\S]*acme-cli/);

  // It runs the hook that was installed for another agent.
  const inHook = work.envWith({ variables: { ACME: "1" } });
  const input = JSON.stringify({ chatId: "c1", directory: tree.path });
  expect(await runAgentHook("agent-start", PROFILES[0], input, inHook)).toEqual({
    say: expect.stringContaining(session),
  });
});
