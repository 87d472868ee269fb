import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { Team } from "../support/team.js";

const PROGRAMS = ["git", "sh", "cat", "tail", "cp", "mv", "rm", "sed", "tr", "uname", "basename", "dirname"];

test("an ordinary day with no gh prints nothing of memnyx's but the line that opens a session", () => {
  const team = new Team({ hooks: true });
  const { work, sandbox } = team;
  const bin = join(sandbox.root, "without-gh");
  mkdirSync(bin);
  for (const name of PROGRAMS) symlinkSync(work.run("sh", ["-c", `command -v ${name}`]).stdout.trim(), join(bin, name));
  sandbox.variables.PATH = `${bin}:${dirname(process.execPath)}`;
  expect(work.run("sh", ["-c", "command -v gh"]).status).not.toBe(0);

  const said: string[] = [];
  const git = (...args) => {
    const { status, stderr } = work.tryGit(...args);
    expect(status, stderr).toBe(0);
    said.push(...stderr.split("\n").filter((line) => /memnyx[: ]|warning/i.test(line)));
  };
  git("switch", "-c", "login");
  work.write("login.js", "one\n");
  git("add", "login.js");
  git("commit", "-m", "Add login");
  git("commit", "--amend", "-m", "Add a login");
  team.editOnRemote("main", "other.js", () => "other\n");
  git("pull", "--rebase", "origin", "main");
  work.write("login.js", "two\n");
  git("stash");
  git("stash", "pop");
  git("commit", "-am", "Improve the login");
  git("push", "-u", "origin", "login");
  git("memnyx", "remember", "Tokens rotate", "--kind", "decision");
  git("memnyx", "finalize", "--outcome", "Login works");
  team.editOnRemote("main", "more.js", () => "more\n");
  git("fetch");
  git("rebase", "origin/main");
  git("push", "--force-with-lease");
  team.land("login", "squash", { deleteBranch: true });
  git("switch", "main");
  git("pull", "--prune");
  git("memnyx", "status");
  expect(said).toEqual([expect.stringMatching(/^memnyx: opened session \S+$/)]);
});
