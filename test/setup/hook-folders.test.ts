import { lstatSync, rmSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { gitIn } from "../../src/git/run.js";
import { gitIsAtLeast } from "../../src/git/version.js";
import { CLI, Sandbox } from "../support/sandbox.js";
import { snapshotOf } from "../support/snapshot.js";
import { setUp, Team } from "../support/team.js";
import { HUSKY } from "../support/tools.js";

const opensSession = (work, branch = "feat") => work.tryGit("switch", "-qc", branch).stderr.includes("opened session");

function linkHooks(work, target) {
  rmSync(work.file(".git/hooks"), { recursive: true });
  symlinkSync(target, work.file(".git/hooks"));
}

describe("a hooks folder is judged by where it really is", () => {
  test.each([
    [".git/hooks is a link", (work, shared) => linkHooks(work, shared.path)],
    [".git/hooks is a link to a folder that is yet to be made", (work) => linkHooks(work, "../../shared/later")],
    [
      "core.hooksPath names a link in .git",
      (work, shared) => {
        symlinkSync(shared.path, work.file(".git/team-hooks"));
        work.git("config", "core.hooksPath", ".git/team-hooks");
      },
    ],
  ])("a shared one is edited only with --shared-hooks when %s", (_, link) => {
    const { work, sandbox } = new Team();
    const shared = sandbox.folder("shared");
    shared.script("pre-push", "exit 0");
    link(work, shared);
    const before = snapshotOf(shared);
    const { stderr } = setUp(work);
    expect(snapshotOf(shared)).toEqual(before);
    // Where git runs hooks that its config names, ours need no folder.
    expect(stderr.includes("--shared-hooks")).toBe(!opensSession(work, "one"));

    work.memnyx("uninstall", "--clone");
    setUp(work, "--shared-hooks");
    expect(opensSession(work, "two")).toBe(true);
    work.memnyx("uninstall");
    expect(shared.run("grep", ["-rl", "memnyx", "."]).stdout).toBe("");
  });

  test("another clone's uninstall, and its --husky, leave a shared one alone", () => {
    const sandbox = new Sandbox();
    const shared = sandbox.folder("shared");
    const [first, second] = ["first", "second"].map((name) => sandbox.repository(name));
    for (const clone of [first, second]) linkHooks(clone, shared.path);
    setUp(first, "--shared-hooks");
    const before = snapshotOf(shared);
    second.write("package.json", "{}\n");
    setUp(second, "--husky");
    second.memnyx("uninstall");
    expect(snapshotOf(shared)).toEqual(before);
  });

  test("one in the work tree is left alone by --clone, and is for the user to commit", () => {
    const { work } = new Team();
    work.script("githooks/pre-push", "exit 0");
    work.commitAll();
    linkHooks(work, "../githooks");
    setUp(work, "--clone");
    expect(work.git("status", "--porcelain")).toBe("");
    expect(setUp(work).stdout).toMatch(/git add .*githooks\/pre-push/);
  });
});

test.for([
  ["/dev/null", (work) => work.git("config", "core.hooksPath", "/dev/null")],
  ["/dev/null, for every repository", (work) => work.git("config", "--global", "core.hooksPath", "/dev/null")],
  ["an empty path", (work) => work.git("config", "core.hooksPath", "")],
  [
    "a file, for one worktree",
    (work) => {
      work.git("config", "extensions.worktreeConfig", "true");
      work.git("config", "--worktree", "core.hooksPath", "README.md");
    },
  ],
  ["a link to /dev/null", (work) => linkHooks(work, "/dev/null")],
])("where hooks are turned off by %s, the advice of init and doctor works", ([, turnOff], { skip }) => {
  const { work } = new Team();
  skip(gitIsAtLeast(gitIn(work.path, work.sandbox.variables), "2.54"), "this git needs no hooks folder");
  turnOff(work);
  const { stderr } = setUp(work, "--shared-hooks");
  expect(work.git("status", "--porcelain")).toBe("");
  const [{ hint }, ...others] = work.json("doctor").findings;
  expect(others).toEqual([]);
  expect(stderr).toContain(hint);
  for (const [, command] of hint.matchAll(/`(.*?)`/g)) expect(work.run("sh", ["-c", command]).status).toBe(0);
  expect(work.json("doctor").findings).toEqual([]);
});

describe("the user's hook, which goes by its own name, still runs", () => {
  /** Runs `init` where these functions of node:fs fail, for the calls whose second path has this ending. */
  function initWhereRefused(work, functions, ending = "") {
    const home = work.sandbox.folder("home");
    home.write(
      "refuse.cjs",
      `const fs = require("node:fs");
      for (const name of ${JSON.stringify(functions)}) {
        const real = fs[name];
        fs[name] = (from, to, ...rest) => {
          if (!to.endsWith("${ending}") || from.endsWith(".before-memnyx") && name === "renameSync") return real(from, to, ...rest);
          throw Object.assign(new Error("EPERM: operation not permitted"), { code: "EPERM" });
        };
      }`,
    );
    return work.run(process.execPath, ["--require", home.file("refuse.cjs"), CLI, "init"]);
  }
  function withTheirHook() {
    const { work } = new Team();
    work.script(".git/hooks/dispatch", 'echo "theirs: $(basename "$0")" >&2; exit 1');
    symlinkSync("dispatch", work.file(".git/hooks/pre-push"));
    const push = () => work.run("git", ["push", "origin", "main:other"], { variables: { MEMNYX: "0" } });
    return { work, push };
  }
  const rejected = { status: 1, stderr: expect.stringContaining("theirs: pre-push\n") };

  test("where symbolic links need a privilege", () => {
    const { work, push } = withTheirHook();
    expect(initWhereRefused(work, ["symlinkSync"]).status).toBe(0);
    expect(lstatSync(work.file(".git/memnyx-hooks/pre-push")).isFile()).toBe(true);
    expect(work.read(".git/hooks/pre-push")).toContain("memnyx");
    expect(push()).toMatchObject(rejected);
  });

  test("where no link can be made", () => {
    const { work, push } = withTheirHook();
    expect(initWhereRefused(work, ["symlinkSync", "linkSync"]).stderr).toContain("Developer Mode");
    expect(push()).toMatchObject(rejected);
  });

  test("where ours cannot be written in its place", () => {
    const { work, push } = withTheirHook();
    expect(initWhereRefused(work, ["renameSync"], ".git/hooks/pre-push").status).toBe(1);
    expect(push()).toMatchObject(rejected);
  });
});

test.each([
  [".husky", (clone) => clone.run(process.execPath, [HUSKY])],
  [".githooks", (clone) => clone.git("config", "core.hooksPath", ".githooks")],
])("the committed hooks in %s run under core.autocrlf, for whoever ran init and for a teammate", (folder, turnOn) => {
  const { work, remote, sandbox } = new Team();
  work.script(`${folder}/pre-push`, "true");
  work.commitAll();
  work.git("config", "--global", "core.autocrlf", "true");
  rmSync(work.file(`${folder}/pre-push`));
  work.git("checkout", "--", folder);
  turnOn(work);
  setUp(work);
  work.commitAll();
  expect(work.tryGit("push", "-q")).toMatchObject({ status: 0, output: "" });

  const mate = sandbox.clone(remote, "mate");
  turnOn(mate);
  setUp(mate, "--clone");
  expect(opensSession(mate)).toBe(true);
  expect(mate.tryGit("push", "-q", "origin", "feat")).toMatchObject({ status: 0, output: "" });
});
