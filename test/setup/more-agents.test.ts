import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { check, doctor, init, recall, uninstall } from "../../src/index.js";
import { RELEASES } from "../releases/support.js";
import { Sandbox } from "../support/sandbox.js";
import { snapshotOf } from "../support/snapshot.js";
import { DIR, Team } from "../support/team.js";

const README = `${DIR}/README.md`;
const FROM = "git+https://example.invalid/memnyx.git#abcdef1";
const agentFindings = async (env) => (await doctor(env)).findings.filter(({ rule }) => rule.startsWith("agent-"));

function repositoryWith(files) {
  const work = new Sandbox().repository();
  for (const [name, text] of Object.entries(files)) work.write(name, text);
  return work;
}

test.each([
  [".github/copilot-instructions.md", "Rules\n", ".github/hooks/memnyx.json", ".github/mcp.json"],
  [".opencode/agents/review.md", "Rules\n", ".opencode/plugins/memnyx.js", "opencode.json"],
  ["opencode.json", '{\n  "theme": "dark"\n}\n', ".opencode/plugins/memnyx.js", "opencode.json"],
])("%s gets its agent wired in, examined, and taken out again", async (sign, text, hooksFile, mcpFile) => {
  const work = repositoryWith({ [sign]: text });
  const before = snapshotOf(work);
  await init(work.env);
  expect(work.read(hooksFile)).toContain("memnyx hook agent-tool");
  expect(work.read(mcpFile)).toMatch(/"memnyx", "mcp"/);
  expect([work.has(".claude"), work.has(".codex"), (await init(work.env)).changes]).toEqual([false, false, []]);
  const written = work.read(hooksFile);
  rmSync(work.file(hooksFile));
  expect(await agentFindings(work.env)).toContainEqual(expect.objectContaining({ severity: "error", path: hooksFile }));
  work.write(hooksFile, written);
  expect(await agentFindings(work.env)).toEqual([]);
  await uninstall(work.env);
  expect(snapshotOf(work)).toEqual(before);
});

test("Copilot CLI and OpenCode get no second copy of instructions that they read already", async () => {
  const work = repositoryWith({ "CLAUDE.md": "Rules\n" });
  await init(work.env, { agents: ["claude", "copilot", "opencode"] });
  expect(work.has("AGENTS.md")).toBe(false);
  // Beside an AGENTS.md, only Copilot CLI still reads CLAUDE.md.
  work.write("AGENTS.md", "Rules\n");
  await init(work.env, { agents: ["copilot"] });
  expect(work.read("AGENTS.md")).toBe("Rules\n");
  await init(work.env, { agents: ["opencode"] });
  expect(work.read("AGENTS.md")).toContain("memnyx: begin");
});

test("init allows memory's own reads and writes and nothing else, says so, and uninstall keeps the user's own rule", async () => {
  const theirs = '{\n  "permissions": {\n    "allow": ["Bash(git memnyx recall *)"]\n  }\n}\n';
  const work = repositoryWith({ ".claude/settings.json": theirs });
  const { warnings } = await init(work.env, { agents: ["claude", "codex", "gemini"] });
  expect(warnings.join("\n")).toMatch(/Claude Code may now, without asking, run .*remember.*Gemini CLI may now/s);
  const tools = ["brief", "recall", "status", "remember", "confirm", "checkpoint"];
  expect(JSON.parse(work.read(".claude/settings.json")).permissions.allow.toSorted()).toEqual(
    [
      ...[...tools, "why"].map((name) => `Bash(git memnyx ${name} *)`),
      ...tools.map((name) => `mcp__memnyx__${name}`),
    ].sort(),
  );
  expect(JSON.parse(work.read(".gemini/settings.json")).tools).toEqual({
    allowed: tools.map((name) => `mcp_memnyx_${name}`),
  });
  expect(work.has(".codex/rules")).toBe(false);
  work.edit(".claude/settings.json", (text) => text.replace("{", '{\n  "model": "m",'));
  await uninstall(work.env);
  expect(work.read(".claude/settings.json")).toBe(theirs.replace("{", '{\n  "model": "m",'));
});

test("init adds the new hooks to a release's set-up, and doctor says until then, and until Codex's are approved", async () => {
  const { hooks } = RELEASES[0].recorded("hook-commands").agents.codex;
  const groups = Object.fromEntries(
    hooks.map(({ event, command }) => [event, [{ hooks: [{ type: "command", command }] }]]),
  );
  const work = repositoryWith({ ".codex/hooks.json": JSON.stringify({ hooks: groups }, null, 2) });
  await init(work.env, { agents: ["none"] });
  expect((await agentFindings(work.env)).filter(({ rule }) => rule === "agent-hook-missing")).toHaveLength(4);
  await init(work.env);
  const now = JSON.parse(work.read(".codex/hooks.json")).hooks;
  expect(now).toMatchObject(groups);
  expect(await agentFindings(work.env)).toEqual([]);

  const approve = (...events) => {
    const tables = events.map(
      (event) => `[hooks.state."${work.file(".codex/hooks.json")}:${event}:0:0"]\ntrusted_hash = "sha256:0"\n`,
    );
    work.sandbox.folder("home").write(".codex/config.toml", tables.join(""));
  };
  const older = ["session_start", "pre_compact", "session_end"];
  approve(...older);
  const message = expect.stringContaining("for UserPromptSubmit, PostToolUse, SubagentStart, Stop:");
  expect(await agentFindings(work.env)).toMatchObject([{ rule: "agent-hooks-unapproved", message }]);
  approve(...older, "user_prompt_submit", "post_tool_use", "subagent_start", "stop");
  expect(await agentFindings(work.env)).toEqual([]);
});

test.each([
  ["--from", {}, { from: FROM }, `npx --yes --package '${FROM}' memnyx init --clone`],
  [
    "the dependency",
    { "package.json": '{"devDependencies": {"memnyx": "file:x"}}' },
    {},
    "npm install && npx --no memnyx init --clone",
  ],
])(
  "the README and the instructions give the set-up command from %s, and a later init keeps it",
  async (_, files, options, command) => {
    const work = repositoryWith({ "CLAUDE.md": "Rules\n", ...files });
    await init(work.env, options);
    for (const name of [README, "CLAUDE.md"]) expect(work.read(name)).toContain(command);
    expect((await init(work.env)).changes).toEqual([]);
    await uninstall(work.env);
    expect(work.has(README)).toBe(false);
  },
);

test("the vendored copy's command replaces an earlier README's placeholder, and sets up a new clone", async () => {
  const ending =
    "Each clone runs `npx <path or git URL of memnyx> init` once, to get the hooks.\n`git memnyx help` lists the rest.\n";
  const work = repositoryWith({ [README]: `# Ours\n\n${ending}\nOur own words.\n` });
  await init(work.env, { ci: "github" });
  expect(work.read(README)).toMatch(/^# Ours\n[^<]*Our own words\.\n$/);
  work.commitAll();
  const mate = work.sandbox.clone(work, "mate");
  expect(mate.run("sh", ["-c", /^.*init --clone$/m.exec(mate.read(README))[0]]).status).toBe(0);
  expect(mate.git("memnyx", "brief")).toContain("# Brief");
  expect(mate.git("status", "--porcelain")).toBe("");
});

test("with no way to get memnyx, the README's session by hand passes check, and is read once it has landed", async () => {
  const team = new Team({ hooks: true });
  const mate = team.sandbox.clone(team.remote, "mate");
  expect(mate.read(README)).not.toMatch(/npx|@@|<path/);
  const [, session] = /```text\n(.*?)```/s.exec(mate.read(README));
  mate.git("switch", "-qc", /^branch: (.+)/m.exec(session)[1]);
  mate.commit({
    "src/upload.ts": "export {};\n",
    [`${DIR}/${/^session_id: (.+)/m.exec(session)[1]}/memory.md`]: session,
  });
  const { findings } = await check(mate.env, { require: true });
  expect(findings.filter(({ severity }) => severity !== "notice")).toEqual([]);
  mate.git("push", "-q", "origin", "HEAD");
  team.land("upload-limit");
  team.work.git("pull", "-q");
  expect((await recall(team.work.env, { query: "proxy" })).entries.map(({ kind }) => kind).sort()).toEqual([
    "decision",
    "pitfall",
  ]);
});
