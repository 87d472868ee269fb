import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { checkpoint, finalize, start, status } from "../../../src/index.js";
import { changedBy, DIR, record, sessionPath, Team, workAndFinalize } from "../../support/team.js";

/** Puts a stand-in for Node in the hooks' way, and returns how often it was started. */
function countNodeStarts({ work, sandbox }) {
  const bin = sandbox.folder("bin");
  bin.script("counted-node", `echo >> "${bin.file("starts")}"; exec "${process.execPath}" "$@"`);
  work.write(".git/memnyx/runtime/node-path", `${bin.file("counted-node")}\n`);
  return () => (bin.has("starts") ? bin.read("starts").length : 0);
}

test("Node never starts for a rebase, a bisect, a file checkout, a commit from before adoption or MEMNYX=0", () => {
  const team = new Team({ hooks: true });
  const { work } = team;
  work.git("branch", "behind");
  work.git("branch", "before-adoption", "HEAD^");
  work.commit({ "main.js": "main\n" });
  work.git("switch", "-qc", "feat", "behind");
  for (const name of ["a", "b", "c"]) work.commit({ [name]: name });
  const starts = countNodeStarts(team);

  const outputs = [
    work.tryGit("rebase", "--apply", "main"),
    work.tryGit("rebase", "--force-rebase", "main"),
    work.tryGit("rebase", "main", "behind"),
    work.tryGit("rebase", "main", "feat"),
    work.tryGit("bisect", "start", "feat", "main"),
    work.tryGit("bisect", "good"),
    work.tryGit("bisect", "reset"),
    work.tryGit("restore", "README.md"),
    work.tryGit("checkout", "main", "--", "README.md"),
    work.tryGit("switch", "before-adoption"),
    work.run("git", ["switch", "feat"], { variables: { MEMNYX: "0" } }),
    work.tryGit("push", "origin", "origin/main:main"),
    work.tryGit("merge", "main"),
  ];
  expect(outputs.filter(({ status, output }) => status !== 0 || output.includes("memnyx:"))).toEqual([]);
  expect(starts()).toBe(0);
  work.git("switch", "-c", "counted");
  expect(starts()).toBe(1);
});

test("twenty sessions that record nothing leave no file and no clutter", async () => {
  const { work } = new Team({ hooks: true });
  for (let number = 0; number < 20; number++) {
    expect(work.tryGit("switch", "-qc", `idea-${number}`).stderr).toContain("opened session");
  }
  expect(work.git("status", "--porcelain", "--ignored")).toBe("");
  expect((await status(work.env)).sessions).toEqual([]);
});

test("the default branch and a look at an old commit open nothing; a new detached worktree does", () => {
  const { work } = new Team({ hooks: true });
  expect(work.tryGit("switch", "-q", "--detach").output).toBe("");
  expect(work.tryGit("switch", "-q", "main").output).toBe("");
  expect(work.tryGit("worktree", "add", "-q", "--detach", "../.codex/worktrees/a1b2/app").stderr).toMatch(
    /opened session [\d-]+a1b2-/,
  );
  work.git("worktree", "remove", "../.codex/worktrees/a1b2/app");
});

test("an uncommitted session does not ride along to another branch, and is back on return", async () => {
  const { work } = new Team({ hooks: true });
  work.git("switch", "-c", "one");
  const first = await record(work, "Belongs to one");
  work.edit(first.path, (text) => `${text}\n- Typed by hand\n`);
  const text = work.read(first.path);

  work.git("switch", "-c", "two");
  expect(work.git("status", "--porcelain")).toBe("");
  const second = await workAndFinalize(work, "two");
  expect(second.session).not.toBe(first.session);
  expect(changedBy(work, second.commit)).toEqual([second.path]);
  expect((await status(work.env)).sessions.find(({ id }) => id === first.session).delivery).toBe("uncommitted");

  expect(work.tryGit("switch", "-q", "one").stderr).toBe(`memnyx: resumed session ${first.session} (2 entries)\n`);
  expect(work.read(first.path)).toBe(text);
});

test("with no hook, a file that rides along is still not taken for the other branch's session", async () => {
  const { work } = new Team();
  work.git("switch", "-c", "one");
  const first = await record(work, "Belongs to one");
  work.git("switch", "-c", "two");
  const second = await workAndFinalize(work, "two");
  expect(changedBy(work, second.commit)).toEqual([second.path]);
  expect(work.read(first.path)).not.toContain("Decision about two");
});

test("a stacked branch keeps the committed copy, and the parent gets its later entries back", async () => {
  const { work } = new Team({ hooks: true });
  work.git("switch", "-c", "parent");
  const { path } = await record(work, "Committed entry");
  await checkpoint(work.env, { commit: true });
  await record(work, "Later entry");
  work.git("switch", "-c", "child");
  expect(work.git("status", "--porcelain")).toBe("");
  expect((await record(work, "The child's own")).path).not.toBe(path);
  work.git("switch", "parent");
  expect(work.read(path)).toMatch(/Committed entry[\s\S]*Later entry/);
  expect(work.git("status", "--porcelain")).toBe(` M ${path}`);
});

test("a staged session file is left in the index, with a warning", async () => {
  const { work } = new Team({ hooks: true });
  work.git("switch", "-c", "one");
  const { path } = await record(work, "Staged");
  work.git("add", path);
  expect(work.tryGit("switch", "-c", "two").stderr).toContain(`${path} is staged, and belongs to one`);
  expect(work.git("status", "--porcelain")).toBe(`A  ${path}`);
});

test("a session begun on the default branch follows the user to the branch that they create", async () => {
  const { work } = new Team({ hooks: true });
  const { session } = await start(work.env, { goal: "Begun on main" });
  expect(work.tryGit("switch", "-c", "feat").stderr).toContain(`resumed session ${session}`);
  expect((await finalize(work.env)).session).toBe(session);
  expect(work.read(sessionPath(session))).toContain("branch: feat");
});

test("a parked session is back when its branch returns under a new name, or in another worktree", async () => {
  const { work, sandbox } = new Team({ hooks: true });
  work.git("switch", "-c", "old");
  const { path } = await record(work, "Parked");
  work.git("switch", "main");
  work.git("branch", "-m", "old", "new");
  work.git("worktree", "add", "-q", "../elsewhere", "new");
  expect(sandbox.folder("elsewhere").read(path)).toContain("Parked");
  expect(work.has(path)).toBe(false);
});

test("a file that cannot be taken in is not parked, and git goes on", async () => {
  const { work } = new Team({ hooks: true });
  work.git("switch", "-c", "one");
  const { path } = await record(work, "Good entry");
  work.edit(path, (text) => `${text.replace("state: open", "state: [")}\n- Unsaved thought\n`);
  const switched = work.tryGit("switch", "main");
  expect(switched.status).toBe(0);
  expect(switched.stderr).toContain(`${path}: the marker is not valid YAML`);
  expect(work.read(path)).toContain("Unsaved thought");
  work.git("switch", "one");
  expect(work.json("doctor").findings).toMatchObject([{ rule: "bad-marker" }]);
});

test("hooks run from a short PATH, with no Node on it", () => {
  const { work, sandbox } = new Team({ hooks: true });
  const short = sandbox.folder("short");
  for (const program of ["git", "sh", "cat"])
    work.run("sh", ["-c", `ln -s "$(command -v ${program})" "${short.path}"`]);
  expect(work.run("git", ["switch", "-c", "feat"], { variables: { PATH: short.path } }).stderr).toContain(
    "opened session",
  );
});

test.each([
  ["runtime-damaged", (work) => rmSync(work.file(".git/memnyx/runtime/dist"), { recursive: true })],
  ["runtime-damaged", (work) => work.write(".git/memnyx/runtime/dist/hook.cjs", "syntax error(")],
  ["bad-config", (work) => work.commit({ ".memnyxrc": "prePush: sometimes\n" })],
])("a fault of ours never fails git, and doctor names it (%s)", (rule, damage) => {
  const { work } = new Team({ hooks: true });
  damage(work);
  for (const result of [
    work.tryGit("worktree", "add", "-q", "-b", "feat", "../feat"),
    work.tryGit("push", "-q", "origin", "feat"),
  ]) {
    expect(result.status).toBe(0);
    expect(result.stderr).toMatch(/^memnyx: [^\n]+doctor[^\n]+\n$/);
  }
  expect(work.json("doctor").findings.map((finding) => finding.rule)).toEqual([rule, "hook-fault"]);
});

test("a stranger's branch runs nothing, and leads nowhere outside the repository", () => {
  const team = new Team({ hooks: true });
  const { work, forge, sandbox } = team;
  const outside = sandbox.folder("outside");
  const program = `require("fs").writeFileSync(${JSON.stringify(outside.file("ran"))}, "")`;
  forge.git("switch", "-qc", "program");
  forge.commit({ ".memnyxrc.cjs": program, ".config/config.cjs": program });
  forge.git("switch", "-qc", "link", "main");
  forge.git("rm", "-qr", DIR);
  forge.run("sh", ["-c", `mkdir -p docs && ln -s "${outside.path}" ${DIR}`]);
  forge.commitAll();
  forge.git("push", "-q", "--all");
  work.git("fetch", "-q");

  for (const [branch, code] of [
    ["program", "bad-config"],
    ["link", "unsafe-path"],
  ]) {
    work.git("switch", branch);
    expect(work.json("remember", "Anything").error.code).toBe(code);
  }
  expect(outside.run("ls", ["-A"]).stdout).toBe("");
});

test("parking does not write back a committed copy that is not UTF-8, and git goes on", async () => {
  const { work } = new Team({ hooks: true });
  work.git("switch", "-c", "parent");
  const { path } = await record(work, "The café closes early");
  const text = work.read(path);
  work.commit({ [path]: Buffer.from(text, "latin1") });
  work.write(path, text);
  const switched = work.tryGit("switch", "-c", "child");
  expect(switched.status).toBe(0);
  expect(work.read(path)).toBe(text);
  expect(switched.stderr).toContain(`${path} is not valid UTF-8`);
});
