import { lstatSync, rmSync, symlinkSync } from "node:fs";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { openRepository } from "../../src/git/repository.js";
import { init } from "../../src/index.js";
import { scopeIn } from "../../src/project/open/repository.js";
import { agents } from "../../src/setup/agents/step.js";
import { carryOut } from "../../src/setup/plan/changes.js";
import { parseSettings } from "../../src/store/json-settings.js";
import { ALL } from "../support/agents.js";
import { Sandbox } from "../support/sandbox.js";
import { snapshotOf } from "../support/snapshot.js";
import { setUp } from "../support/team.js";

const projectOf = ({ env }) => scopeIn(openRepository(env), env);
const blocksIn = (folder, name) => (folder.has(name) ? folder.read(name).split("memnyx: begin").length - 1 : 0);
const untracked = (folder) => folder.git("ls-files", "--others").split("\n").filter(Boolean);

function repositoryWith(files = {}, links = {}) {
  const work = new Sandbox().repository();
  for (const [name, text] of Object.entries(files)) work.write(name, text);
  for (const [name, target] of Object.entries(links)) symlinkSync(target, work.file(name));
  return work;
}

// The step alone, with no record of what was there before: as for a teammate of whoever ran `init`.
async function applied(folder, planFor) {
  const project = await projectOf(folder);
  const plan = await planFor(project);
  for (const change of plan.changes) carryOut(project, change);
  return plan;
}
const wire = (folder, names?) =>
  applied(folder, (project) => agents.install({ scope: project, options: { agents: names }, mayEditWorkTree: true }));
const unwire = (folder) => applied(folder, agents.uninstall);
const examine = async (folder) => agents.examine(await projectOf(folder));

const THEIRS = {
  ".claude/settings.json":
    '\uFEFF{\r\n\t"permissions": { "allow": ["Bash(ls)"] },\r\n\t"hooks": {\r\n\t\t"SessionStart": [{ "hooks": [{ "type": "command", "command": "theirs" }] }]\r\n\t}\r\n}',
  ".mcp.json": '{"mcpServers": {}}\n',
  ".codex/config.toml": 'model = "m"\r\n\r\n[mcp_servers.docs]\r\ncommand = "docs" # ours',
  ".gemini/settings.json": '{\n    // Dark is easier.\n    "theme": "dark", // really\n}\n',
  ".cursor/hooks.json": '{\n  "version": 1,\n  "hooks": {\n    "stop": [{ "command": "theirs" }]\n  }\n}\n',
  ".cursor/mcp.json": "",
  "CLAUDE.md": "# Rules\r\n\r\nBe brief.",
  "AGENTS.md": "# Rules\n\nBe kind.\n\n",
};

test("each agent gets its hooks, server, instructions and skills, with no version or absolute path", async () => {
  const work = repositoryWith();
  await wire(work, ALL);
  const json = (name) => JSON.parse(work.read(name));
  const command = (agent) => expect.stringContaining(`git memnyx hook agent-start ${agent}`);
  const group = (handler) => [{ hooks: [{ type: "command", ...handler }] }];
  expect(json(".claude/settings.json").hooks.SessionStart).toEqual(group({ command: command("claude"), timeout: 30 }));
  expect(json(".codex/hooks.json").hooks.SessionEnd[0].hooks[0].timeout).toBeLessThanOrEqual(3);
  expect(json(".gemini/settings.json").hooks.SessionStart).toEqual(
    group({ name: "memnyx-agent-start", command: command("gemini"), timeout: 30_000 }),
  );
  expect(json(".cursor/hooks.json")).toMatchObject({
    version: 1,
    hooks: { sessionStart: [{ command: command("cursor"), timeout: 30 }] },
  });
  const server = { memnyx: { command: "git", args: ["memnyx", "mcp"] } };
  expect(json(".mcp.json").mcpServers).toEqual(server);
  expect(json(".gemini/settings.json").mcpServers).toEqual(server);
  expect(parseToml(work.read(".codex/config.toml")).mcp_servers).toEqual(server);
  expect(json(".cursor/mcp.json").mcpServers.memnyx.args).toEqual(["-C", `\${workspaceFolder}`, "memnyx", "mcp"]);
  expect(["CLAUDE.md", "AGENTS.md", "GEMINI.md"].map((name) => blocksIn(work, name))).toEqual([1, 1, 1]);

  const skills = untracked(work).filter((name) => name.endsWith("SKILL.md"));
  expect(skills).toHaveLength(6);
  for (const name of skills) {
    const frontMatter = parseYaml(work.read(name).split("---\n")[1]);
    expect(frontMatter).toEqual({ name: name.split("/")[2], description: expect.any(String) });
  }
  for (const name of untracked(work)) expect(work.read(name)).not.toMatch(/\d\.\d+\.\d|npx|"\/|\/tmp\//);
  expect(await examine(work)).toEqual([]);
  await unwire(work);
  expect(untracked(work)).toEqual([]);
});

test.each([
  ["CLAUDE.md", [".claude/settings.json"]],
  ["AGENTS.md", [".codex/hooks.json"]],
  ["GEMINI.md", [".gemini/settings.json"]],
  [".cursor/rules/style.mdc", [".cursor/hooks.json"]],
])("%s is a sign of one agent, and what init writes for it is no sign of another", async (sign, hookFiles) => {
  const work = repositoryWith({ [sign]: "Rules\n" });
  await wire(work);
  expect(untracked(work).filter((name) => /(settings|hooks)\.json$/.test(name))).toEqual(hookFiles);
  expect((await wire(work)).changes).toEqual([]);
});

test("with no sign of an agent init says how to get one; none, --local and --clone write nothing", async () => {
  const work = repositoryWith();
  expect(await wire(work)).toEqual({ changes: [], warnings: [expect.stringContaining("init --agents")] });
  work.commit({ "CLAUDE.md": "Rules\n" });
  expect(await wire(work, ["none"])).toEqual({ changes: [], warnings: [] });
  await expect(wire(work, ["claude", "vim"])).rejects.toThrow(/"vim" does not name an agent/);
  for (const flag of ["--clone", "--local"]) {
    expect(setUp(work, flag, "--agents", "claude").stderr).toContain("No coding agent was wired in");
    expect(work.git("status", "--porcelain", "--ignored")).toBe("");
  }
});

test("settings as people save them keep their values and form; init twice, then uninstall, leaves every byte", () => {
  const work = repositoryWith(THEIRS);
  const before = snapshotOf(work);
  setUp(work);
  for (const name of [".gemini/settings.json", ".cursor/hooks.json"]) {
    expect(parseSettings(work.read(name), name)).toMatchObject(parseSettings(THEIRS[name], name));
  }
  const claude = work.read(".claude/settings.json");
  expect(parseSettings(claude, "").hooks.SessionStart).toHaveLength(2);
  for (const name of [".claude/settings.json", ".codex/config.toml", "CLAUDE.md"]) {
    expect(work.read(name)).toContain("memnyx");
    expect(work.read(name)).not.toMatch(/[^\r]\n|\n +"/);
  }
  expect(work.json("init").changes).toEqual([]);
  expect(work.memnyx("doctor").status).toBe(0);
  work.memnyx("uninstall");
  expect(snapshotOf(work)).toEqual(before);
});

test("uninstall keeps the user's later edits, and nothing else of the change", () => {
  const work = repositoryWith(THEIRS);
  setUp(work);
  const edits = {
    ".claude/settings.json": (text) => text.replace("Bash(ls)", "Bash(pwd)"),
    ".mcp.json": (text) => text.replace("{", '{"later": 1, '),
    ".codex/config.toml": (text) => `${text}\r\n\r\n# Mine\r\n[profiles.fast]\r\nmodel = "f"\r\n`,
    ".gemini/settings.json": (text) => text.replace("dark", "light"),
    ".cursor/hooks.json": (text) => text.replace("theirs", "mine"),
    "CLAUDE.md": (text) => text.replace("brief.", "short."),
    "AGENTS.md": (text) => `${text}## Later\n`,
  };
  for (const [name, edit] of Object.entries(edits)) work.edit(name, edit);
  work.edit(".claude/skills/memnyx-open/SKILL.md", (text) => `${text}\nGreet first.\n`);
  work.edit(".claude/skills/memnyx-close/SKILL.md", (text) => text.replaceAll("\n", "\r\n"));
  expect(work.json("init").changes).toEqual([]);

  expect(work.memnyx("uninstall").stderr).toContain("memnyx-open/SKILL.md has been edited");
  for (const [name, edit] of Object.entries(edits)) expect(work.read(name)).toBe(edit(THEIRS[name]));
  expect(untracked(work).filter((name) => !(name in THEIRS))).toEqual([".claude/skills/memnyx-open/SKILL.md"]);
});

test("a handler that the user added to our group stays, and so does their own server named memnyx", async () => {
  const own = '{ "mcpServers": { "memnyx": { "command": "wrapper" } } }';
  const work = repositoryWith({ ".mcp.json": own });
  await wire(work);
  const mine = { type: "command", command: "mine" };
  work.edit(".claude/settings.json", (text) => {
    const settings = JSON.parse(text);
    settings.hooks.SessionEnd[0].hooks.push(mine);
    return JSON.stringify(settings);
  });
  await unwire(work);
  expect(JSON.parse(work.read(".claude/settings.json"))).toEqual({ hooks: { SessionEnd: [{ hooks: [mine] }] } });
  expect(work.read(".mcp.json")).toBe(own);
});

test("a hook command that the user has extended is neither doubled by init nor deleted by uninstall", async () => {
  const work = repositoryWith();
  await wire(work, ["cursor"]);
  work.edit(".cursor/hooks.json", (text) => text.replace('" quietly', '" quietly; ./mine'));
  expect((await wire(work)).changes).toEqual([]);
  expect((await unwire(work)).warnings).toEqual([expect.stringContaining("an edited hook")]);
  expect(JSON.parse(work.read(".cursor/hooks.json"))).toEqual({
    version: 1,
    hooks: { sessionStart: [{ command: expect.stringContaining("./mine"), timeout: 30 }] },
  });
});

test.each([
  ["CLAUDE.md links to AGENTS.md", { "AGENTS.md": "Rules\n" }, { "CLAUDE.md": "AGENTS.md" }, ["AGENTS.md"]],
  ["AGENTS.md links to CLAUDE.md", { "CLAUDE.md": "Rules\n" }, { "AGENTS.md": "CLAUDE.md" }, ["CLAUDE.md"]],
  ["the link's target is missing", {}, { "CLAUDE.md": "AGENTS.md" }, ["AGENTS.md"]],
  ["the link was checked out as a file", { "CLAUDE.md": "AGENTS.md", "AGENTS.md": "Rules\n" }, {}, ["AGENTS.md"]],
  ["CLAUDE.md imports", { "CLAUDE.md": "See @AGENTS.md.\n", "AGENTS.md": "Rules\n" }, {}, ["AGENTS.md"]],
  ["AGENTS.md imports", { "AGENTS.md": "@./CLAUDE.md\n", "CLAUDE.md": "Rules\n" }, {}, ["CLAUDE.md"]],
  ["each imports the other", { "AGENTS.md": "@CLAUDE.md\n", "CLAUDE.md": "@AGENTS.md\n" }, {}, ["AGENTS.md"]],
  ["a nested file imports", { ".claude/CLAUDE.md": "@../AGENTS.md\n", "AGENTS.md": "" }, {}, ["AGENTS.md"]],
  ["the import is in code", { "CLAUDE.md": "` @AGENTS.md `\n", "AGENTS.md": "A\n" }, {}, ["AGENTS.md", "CLAUDE.md"]],
])("each agent reads the block once when %s", async (_, files, links, homes) => {
  const work = repositoryWith(files, links);
  await wire(work, ["claude", "codex"]);
  const real = untracked(work).filter((name) => !lstatSync(work.file(name)).isSymbolicLink());
  expect(real.flatMap((name) => Array(blocksIn(work, name)).fill(name))).toEqual(homes);
  expect((await wire(work, ["claude", "codex"])).changes).toEqual([]);
  await unwire(work);
  for (const name of Object.keys(links)) expect(lstatSync(work.file(name)).isSymbolicLink()).toBe(true);
  for (const name of real.filter((file) => files[file])) expect(work.read(name)).toBe(files[name]);
});

test("what init writes is not taken for memory, though several files have the same block", () => {
  const work = repositoryWith();
  setUp(work, "--agents", ALL.join(","));
  expect(work.json("audit").findings).toEqual([]);
  expect(work.json("recall").entries).toEqual([]);
});

test.each([
  ["docs/RULES.md", "docs/RULES.md"],
  [["AGENTS.md", "GEMINI.md"], "AGENTS.md"],
])("Gemini CLI gets no GEMINI.md when its settings name %j", async (fileName, home) => {
  const work = repositoryWith({ ".gemini/settings.json": JSON.stringify({ context: { fileName } }) });
  await wire(work, ["gemini", "cursor"]);
  expect([blocksIn(work, home), work.has("GEMINI.md")]).toEqual([1, false]);
  await unwire(work);
  expect(untracked(work)).toEqual([".gemini/settings.json"]);
});

test("a link that leaves the work tree, enters .git or loops is not followed", async () => {
  const links = { "CLAUDE.md": "../outside/CLAUDE.md", ".claude": "../outside", ".mcp.json": ".git/mcp.json" };
  const work = repositoryWith({}, { ...links, "AGENTS.md": "AGENTS.md" });
  const outside = work.sandbox.folder("outside");
  outside.write("CLAUDE.md", "Private\n");
  const before = snapshotOf(outside);
  const { warnings } = await wire(work, ["claude", "cursor"]);
  for (const name of ["CLAUDE.md", ".claude/settings.json", ".mcp.json", "AGENTS.md"]) {
    expect(warnings).toContainEqual(expect.stringContaining(`${name} is behind a link`));
  }
  await unwire(work);
  expect(snapshotOf(outside)).toEqual(before);
  expect(work.has(".git/mcp.json")).toBe(false);
});

test.each([
  [".claude/settings.json", '{\n  "a": 1\n  "b": 2\n}', /settings\.json:3 is not valid JSON/],
  [".claude/settings.json", '{\n  "hooks": []\n}', /settings\.json:2: "hooks" is not an object/],
  [".claude/settings.json", '{ "hooks": { "SessionEnd": null } }', /"hooks.SessionEnd" is not an array/],
  [".claude/settings.json", '{ "hooks": {}, "hooks": {} }', /"hooks" is there twice/],
  [".cursor/mcp.json", Buffer.from("\uFEFF{}", "utf16le"), /mcp\.json is not valid UTF-8/],
  [".codex/config.toml", "a = 1\nb =\n", /config\.toml:2 is not valid TOML/],
  [".codex", "", /\.codex is a file/],
])("a malformed %s is named with its cause, and blocks no uninstall", async (name, text, message) => {
  const work = repositoryWith({ [name]: text });
  await expect(wire(work)).rejects.toThrow(message);
  expect((await unwire(work)).changes).toEqual([]);
  expect(untracked(work)).toEqual([name]);
});

test("a block that has lost its last line costs the user none of their text", async () => {
  const work = repositoryWith({ "CLAUDE.md": "Rules\n" });
  await wire(work);
  work.edit("CLAUDE.md", (text) => text.replace("<!-- memnyx: end -->", "Mine"));
  await expect(wire(work)).rejects.toThrow(/has lost its last line/);
  expect((await unwire(work)).warnings).toEqual([expect.stringContaining("by hand")]);
  expect(work.read("CLAUDE.md")).toContain("Mine");
});

test("init names the files that git ignores, and a TOML table that it cannot extend", async () => {
  const work = repositoryWith({ ".gitignore": ".mcp.json\n", ".codex/config.toml": "mcp_servers = {}\n" });
  const warnings = (await init(work.env, { agents: ["Claude-Code", "codex"] })).warnings.join("\n");
  expect(warnings).toMatch(/Add to it: memnyx = [\s\S]*git ignores 1 file[\s\S]*git add -f \.mcp\.json$/);
  expect(work.read(".codex/config.toml")).toBe("mcp_servers = {}\n");
});

test("doctor reports wiring that is broken, and init mends what is missing", async () => {
  const work = repositoryWith();
  await wire(work, ALL);
  work.edit(".cursor/hooks.json", (text) => text.replace("sessionStart", "SessionStart"));
  for (const name of [".mcp.json", "GEMINI.md", ".claude/skills/memnyx-open/SKILL.md"]) rmSync(work.file(name));
  const found = async () => (await examine(work)).map(({ rule, path }) => `${rule} ${path}`);
  expect(await found()).toEqual([
    "agent-mcp-missing .mcp.json",
    "agent-skill-missing .claude/skills/memnyx-open/SKILL.md",
    "agent-instructions-missing GEMINI.md",
    "agent-hook-missing .cursor/hooks.json",
  ]);
  await wire(work);
  expect(await found()).toEqual([]);

  work.write(".claude/settings.local.json", '{ "disableAllHooks": true }');
  work.edit(".codex/config.toml", (text) => `${text}[features]\nhooks = false\n`);
  work.edit(".gemini/settings.json", (text) => text.replace('"hooks": [', '"matcher": "startup|resume", "hooks": ['));
  work.edit(".cursor/hooks.json", (text) => text.slice(0, -3));
  expect(await found()).toEqual([
    "agent-hooks-off .claude/settings.local.json",
    "agent-hooks-off .codex/config.toml",
    "agent-hook-narrowed .gemini/settings.json",
    "agent-file-unreadable null",
  ]);
});
