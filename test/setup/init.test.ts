import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { loadConfig } from "../../src/config/load.js";
import { PROJECT, Sandbox } from "../support/sandbox.js";
import { snapshotOf } from "../support/snapshot.js";
import { DIR, record, setUp, Team } from "../support/team.js";

test("init in a Go repository adds the memory folder, commits nothing, and brings nothing of Node's", () => {
  const work = new Sandbox().repository();
  const head = work.commit({ "go.mod": "module example.invalid/app\n" });
  setUp(work);
  expect(work.git("status", "--porcelain", "--ignored", "-uall").split("\n")).toContain(`?? ${DIR}/README.md`);
  expect(work.git("status", "--porcelain", "--ignored", "-uall")).not.toMatch(/package|node_modules/);
  expect(work.git("rev-parse", "HEAD")).toBe(head);
  expect(work.tryGit("config", "core.hooksPath").stdout).toBe("");
  expect(work.memnyx("doctor").status).toBe(0);
});

test("a dry run lists what init would do, and changes nothing", () => {
  const work = new Sandbox().repository();
  const before = snapshotOf(work);
  const planned = work.json("init", "--dry-run").changes;
  expect(snapshotOf(work)).toEqual(before);
  expect(work.json("init").changes).toEqual(planned);
  const installed = snapshotOf(work);
  expect(work.json("uninstall", "--dry-run").changes).not.toEqual([]);
  expect(snapshotOf(work)).toEqual(installed);
});

test("the command that init suggests works where git ignores a file, and uninstall keeps a folder that was empty", () => {
  const sandbox = new Sandbox();
  const work = sandbox.repository();
  work.commit({ ".gitignore": ".claude/\n" });
  sandbox.folder("work/.claude");
  const before = snapshotOf(work);
  const [suggested] = /git add .*?(?= &&)/.exec(setUp(work).stdout);
  expect(work.has(".claude/settings.json")).toBe(true);
  expect(work.run("sh", ["-c", suggested.replace("add", "add --dry-run")]).status).toBe(0);
  work.memnyx("uninstall");
  expect(snapshotOf(work)).toEqual(before);
});

test("uninstall --clone leaves what the team has committed, and its hooks fall silent", () => {
  const work = new Sandbox().repository();
  work.write("package.json", "{}\n");
  setUp(work, "--husky");
  work.commitAll();
  expect(work.json("uninstall", "--clone").changes).toContainEqual({
    action: "unset",
    target: "alias.memnyx",
    toCommit: false,
  });
  expect(work.git("status", "--porcelain")).toBe("");
  expect(work.git("config", "core.hooksPath")).toBe(".husky/_");
  expect(work.tryGit("switch", "-qc", "feat")).toMatchObject({ status: 0, output: "" });
});

test("uninstall keeps the memory, also that which only the journal holds", async () => {
  const { work } = new Team({ hooks: true });
  work.git("switch", "-c", "feat");
  const { path, session } = await record(work, "Parked entry");
  await record(work, "My own entry", { private: true });
  work.git("switch", "main");
  expect(work.memnyx("uninstall").stderr).toContain(
    `1 session with entries that no commit holds (${session}), and 1 private entry.`,
  );
  expect(work.tryGit("switch", "-q", "feat").output).toBe("");
  setUp(work);
  work.git("memnyx", "start");
  expect(work.read(path)).toContain("Parked entry");
});

test("with --local nothing of ours reaches the work tree or the remote", () => {
  const sandbox = new Sandbox();
  const remote = sandbox.folder("remote.git");
  remote.git("init", "-q", "--bare");
  const work = sandbox.repository();
  setUp(work, "--local");
  expect(work.tryGit("switch", "-c", "feat").stderr).toContain("opened session");
  work.git("memnyx", "remember", "For my eyes only", "--kind", "fact");
  work.write("a.js", "a\n");
  work.commitAll();
  expect(work.git("memnyx", "finalize")).toContain("Folded 1 session");
  setUp(work);
  expect(work.git("status", "--porcelain", "--ignored")).toBe("");
  expect(work.tryGit("push", "-q", "--mirror", remote.path)).toMatchObject({ status: 0, output: "" });
  expect(remote.git("log", "--all", "-p")).not.toMatch(/memnyx|agent-sessions|my eyes/);
  expect(work.read(`.git/memnyx/local/${DIR}/MEMORY.md`)).toContain("For my eyes only");
});

test("uninstall in a --local clone leaves all that the team has committed", () => {
  const { work, remote, sandbox } = new Team();
  setUp(work, "--ci", "github", "--agents", "claude");
  work.commitAll();
  work.git("push", "-q");
  const mine = sandbox.clone(remote, "mine");
  setUp(mine, "--local");
  expect(mine.memnyx("uninstall")).toMatchObject({ status: 0, stderr: "" });
  expect(mine.git("status", "--porcelain")).toBe("");
  expect(mine.git("config", "--local", "--list", "--name-only")).not.toContain("memnyx");
});

test("`git memnyx` works from a subfolder of any worktree, and after the clone has moved", () => {
  const { work, sandbox } = new Team({ hooks: true });
  const agent = work.worktree("agent");
  const { path } = JSON.parse(sandbox.folder("agent/src/deep").git("memnyx", "remember", "From below", "--json"));
  expect(agent.read(path)).toContain("From below");
  renameSync(work.path, join(sandbox.root, "moved é"));
  const moved = sandbox.folder("moved é");
  expect(moved.tryGit("switch", "-c", "feat").stderr).toContain("opened session");
  expect(moved.tryGit("memnyx", "init").stdout).toBe("memnyx is set up already.\n");
});

test("`dir` moves the memory folder, for commands and hooks alike", () => {
  const work = new Sandbox().repository();
  work.commit({ "package.json": '{ "memnyx": { "dir": "./agent notes/" } }' });
  setUp(work);
  work.commitAll();
  expect(work.tryGit("switch", "-c", "feat").stderr).toContain("opened session");
  expect(work.json("remember", "Moved").path).toMatch(/^agent notes\/.*memory\.md$/);
});

test("the example config names every key, with its default", async () => {
  const folder = new Sandbox().folder("config");
  const defaults = await loadConfig(folder.path);
  const example = folder.run("cat", [join(PROJECT, ".memnyxrc.example")]).stdout;
  expect(parse(example)).toEqual(defaults);
  folder.write(
    ".memnyxrc",
    example.replaceAll(/^( *)# (?= *(defaultBranch|hosted|url|tokenVariable|timeoutSeconds):)/gm, "$1"),
  );
  expect(await loadConfig(folder.path)).toMatchObject({
    defaultBranch: "develop",
    sources: { hosted: { timeoutSeconds: 3 } },
  });
});

test.each([
  [".memnyxrc", "\uFEFFprePush: warn\r\n"],
  [".memnyxrc", '{\n\t"prePush": "warn"\n}'],
  [".memnyxrc.json", '\uFEFF{ "prePush": "warn" }'],
  [".config/memnyxrc.yml", "gh:\nprePush: warn # quiet\n"],
  ["package.json", '{ "memnyx": { "prePush": "warn" } }'],
])("config is read from %s as people save it", async (name, text) => {
  const folder = new Sandbox().folder("config");
  folder.write(name, text);
  expect((await loadConfig(folder.path)).prePush).toBe("warn");
});

test("after the folder is moved, the command to commit takes the config and the folder too", () => {
  const work = new Sandbox().repository();
  setUp(work);
  work.write(".memnyxrc", "dir: .agent-sessions\n");
  work.run("mv", [DIR, ".agent-sessions"]);
  const { commit } = JSON.parse(work.memnyx("init", "--json").stdout);
  expect(work.run("sh", ["-c", commit.command]).status).toBe(0);
  expect(work.git("status", "--porcelain")).toBe("");
});
