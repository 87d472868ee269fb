import { readdirSync, realpathSync, renameSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import {
  addProject,
  initWorkspace,
  listProjects,
  recall,
  removeProject,
  start,
  updateProject,
} from "../../src/index.js";
import { CLI, Sandbox } from "../support/sandbox.js";
import { DIR, record } from "../support/team.js";
import { existingWorkspace, REGISTRY } from "../support/workspace.js";

test("init, add, update, list and remove, through the command line", () => {
  const sandbox = new Sandbox();
  const top = sandbox.folder("ws");
  const clone = sandbox.repository("code/My API");
  expect(top.json("workspace", "init", "--dry-run").created).toContain(".claude/.workspace");
  expect(readdirSync(top.path)).toEqual([]);
  top.memnyx("workspace", "init");
  expect(top.json("workspace", "init").created).toEqual([]);
  expect(top.json("brief").text).toMatch(/No entries[\s\S]*Identity: placeholder/);
  expect(top.json("workspace", "add", "notes", "Meeting notes").created).toContain("sessions/active/");
  expect(clone.json("--workspace", top.path, "workspace", "add", ".").slug).toBe("my-api");
  expect(realpathSync(top.file("projects/my-api"))).toBe(clone.path);
  clone.memnyx("workspace", "update", "my-api", "--description", "The API");
  expect(JSON.parse(top.read(REGISTRY))).toEqual({
    schemaVersion: "1.0",
    projects: {
      notes: { description: "Meeting notes", created: expect.stringMatching(/^\d{4}-.*[+-]\d\d:\d\d$/) },
      "my-api": { description: "The API", created: expect.any(String) },
    },
  });
  expect(top.memnyx("workspace", "list").stdout).toBe(`my-api  -> ${clone.path}  The API\nnotes  Meeting notes\n`);

  for (const slug of ["my-api", "notes"]) top.memnyx("workspace", "remove", slug);
  expect(top.json("workspace", "list").projects).toEqual([]);
  expect(readdirSync(top.file("projects"))).toEqual(["notes"]);
  expect(clone.has("README.md")).toBe(true);
  expect(clone.read(".git/config")).not.toContain("memnyx");
});

test("eight adds at once are all registered, and another tool's keys and layout stay", async () => {
  const { top } = existingWorkspace();
  top.edit(REGISTRY, (text) => text.replace('"description"', '"owner": "tea",\n            "description"'));
  const before = top.read(REGISTRY);
  const slugs = [..."abcdefgh"];
  await Promise.all(slugs.map((slug) => top.start(process.execPath, [CLI, "workspace", "add", slug]).done));
  expect(listProjects(top.env).projects.map(({ slug }) => slug)).toEqual([...slugs, "shop"]);
  for (const project of slugs) await removeProject(top.env, { project });
  expect(top.read(REGISTRY)).toBe(before);
});

test.each([
  [{ project: "Shop" }, /cannot be a project's slug/],
  [{ project: "workspace" }, /cannot be a project's slug/],
  [{ project: "../up", path: "." }, /cannot be a project's slug/],
  [{ project: "shop" }, /registered already/],
  [{ project: "twin", path: "projects/shop" }, /is project shop already/],
  [{ project: "all", path: ".." }, /holds the workspace/],
  [{ project: "./nowhere" }, /not a folder/],
])("add refuses %j", async (options, message) => {
  const { top } = existingWorkspace();
  const before = top.read(REGISTRY);
  await expect(addProject(top.env, options)).rejects.toThrow(message);
  expect([top.read(REGISTRY), readdirSync(top.file("projects"))]).toEqual([before, ["shop"]]);
});

test.each([
  ['{"schemaVersion": "1.0",\n"projects": {', /not valid JSON/],
  ["", /not valid JSON/],
  ['{"schemaVersion": "2.0", "projects": {}}', /`schemaVersion` must be 1\.0/],
  ['{"schemaVersion": "1.0", "projects": []}', /`projects` must be a set of keys/],
  ['{"schemaVersion": "1.0", "projects": {"../../etc": {}}}', /not a project's slug/],
])("the corrupt registry %j is a clear error, and is kept", async (text, message) => {
  const { top, shop } = existingWorkspace();
  top.write(REGISTRY, text);
  for (const run of [
    () => start(shop.env),
    () => addProject(top.env, { project: "new" }),
    () => initWorkspace(top.env),
  ]) {
    await expect(run()).rejects.toMatchObject({ code: "bad-config", message: expect.stringMatching(message) });
  }
  expect(top.read(REGISTRY)).toBe(text);
});

test("a broken link is named with its mend, and the mend works", async () => {
  const { sandbox, top, shop } = existingWorkspace();
  await addProject(top.env, { project: sandbox.repository("api").path });
  renameSync(`${sandbox.root}/api`, `${sandbox.root}/moved`);
  expect((await start(top.env)).warnings).toEqual([expect.stringMatching(/broken link.*workspace update api --path/)]);
  expect((await start(shop.env)).warnings).toEqual([]);
  await updateProject(top.env, { project: "api", path: "../moved" });
  expect((await start(sandbox.folder("moved").env)).brief).toContain("project api (external clone)");
});

/** A stranger's repository that calls itself a workspace, and a folder of the user's beside it. */
function strangersBranch(supply) {
  const sandbox = new Sandbox();
  const outside = sandbox.folder("outside");
  outside.write(".claude/memory/MEMORY.md", "- Confidential plans\n");
  sandbox.folder("home").write(".claude.json", '{"mcpServers": {"Confidential": {}}}');
  outside.write("identity.md", "Confidential person\n");
  const repository = sandbox.repository();
  repository.write(".claude/.workspace", "");
  repository.write(REGISTRY, '{"schemaVersion": "1.0", "projects": {"loot": {}}}');
  supply(repository, outside);
  repository.commitAll();
  return { repository, outside };
}

test.each(["projects/loot", "projects", "me", "sessions", "workstreams", ".claude/memory", ".claude/memnyx"])(
  "a committed link at %s leads no read or write out of the repository",
  async (name) => {
    const { repository, outside } = strangersBranch((own, target) => {
      if (name.startsWith("projects/")) own.write("projects/.keep", "");
      symlinkSync(name.endsWith("memory") ? target.file(name) : target.path, own.file(name));
    });
    const before = readdirSync(outside.path, { recursive: true });
    const commands = [
      ["start", "--workstream", "w", "--item", "x"],
      ["recall"],
      ["finalize"],
      ["workspace", "update", "loot"],
    ];
    const output = commands.map((args) => repository.memnyx(...args).output).join("");
    expect(output).not.toContain("Confidential");
    expect(output).toMatch(/symbolic link|link that git tracks/);
    expect(readdirSync(outside.path, { recursive: true })).toEqual(before);
  },
);

test("a branch cannot supply what is this machine's alone", async () => {
  const { repository } = strangersBranch((own) => own.write(".claude/memnyx/root/cache/config.json", "{}"));
  await expect(start(repository.env)).rejects.toMatchObject({ code: "unsafe-path" });
});

test("a workspace kept in git follows its user's own links, and its sessions stay in git if it has opted in", async () => {
  const { repository: top } = strangersBranch((own) => own.write(`${DIR}/README.md`, ""));
  const api = top.sandbox.repository("api");
  await addProject(top.env, { project: api.path });
  await addProject(top.env, { project: "notes" });
  expect((await record(api, "Pages by cursor")).path).toMatch(/^sessions\/active\//);
  expect((await record(top.sandbox.folder("work/projects/notes"), "A note")).path).toMatch(/^sessions\/active\//);
  expect((await record(top, "Of the workspace")).path).toContain(DIR);
  top.commitAll();
  expect(top.git("ls-files", ".claude/memnyx")).toBe("");
  expect((await recall(top.env, { query: "cursor" })).entries).toMatchObject([{ project: "api" }]);
});

test("a plain repository pays no call to git for any of this", () => {
  const sandbox = new Sandbox();
  const work = sandbox.repository();
  work.commit({ [`${DIR}/README.md`]: "" });
  const trace = `${sandbox.root}/trace`;
  work.run(process.execPath, [CLI, "start"], { variables: { GIT_TRACE: trace } });
  const calls = sandbox.folder(".").read("trace");
  expect(calls).toContain("git rev-parse");
  expect(calls).not.toMatch(/git (config|log .*--raw)|--others -- /);
});

test("a corrupt registry is only a warning in a linked clone that has opted in", async () => {
  const { sandbox, top } = existingWorkspace();
  const api = sandbox.repository("api");
  api.commit({ [`${DIR}/README.md`]: "# Agent sessions\n" });
  await addProject(top.env, { project: api.path });
  top.write(REGISTRY, "{");
  const { session, warnings } = await record(api, "Prices are whole cents");
  expect(warnings).toEqual([expect.stringMatching(/projects-index\.json:1 is not valid JSON/)]);
  expect(api.read(`${DIR}/${session}/memory.md`)).toMatch(/project_slug: api[\s\S]*whole cents/);
  expect(top.read(REGISTRY)).toBe("{");
});

test("the bare name of a clone in this folder adds that clone", async () => {
  const { sandbox, top } = existingWorkspace();
  const api = sandbox.repository("code/api");
  const env = sandbox.folder("code").envWith({ variables: { MEMNYX_WORKSPACE: top.path } });
  expect(await addProject(env, { project: "api" })).toMatchObject({ slug: "api", path: api.path });
});
