import { expect, test } from "vitest";
import { countUncommitted, unchangedSince } from "../../src/git/history/activity.js";
import { commitsAdding } from "../../src/git/history/messages.js";
import { openRepository } from "../../src/git/repository.js";
import { Team } from "../support/team.js";

test("a log that git cannot give is no empty log", () => {
  const { git } = openRepository(new Team().work.env);
  expect(commitsAdding(git, "docs", "f".repeat(40))).toBeUndefined();
});

test("where a shallow clone's history ends, a file has no day of its last change", () => {
  const { sandbox, remote, work } = new Team();
  sandbox.folder(".").git("clone", "-q", "--depth=1", `file://${remote.path}`, "shallow");
  expect(unchangedSince(openRepository(work.env), "README.md")).toMatch(/^\d{4}-/);
  expect(unchangedSince(openRepository(sandbox.folder("shallow").env), "README.md")).toBeUndefined();
});

test("the day of a file's last change is its author's, which a rebase does not renew", () => {
  const { work } = new Team();
  work.write("README.md", "# Changed\n");
  work.git("commit", "-qam", "Change it", "--date=2020-02-03T12:00:00Z");
  expect(unchangedSince(openRepository(work.env), "README.md")).toBe("2020-02-03");
});

test("a device that a sandbox has mounted is no uncommitted file", () => {
  // Git lists a device only where it is mounted over a file, and that takes root. So git's answer is given here.
  const git = { ...openRepository(new Team().work.env).git, cwd: "/dev", run: () => "?? null\n?? new.js\n M old.js" };
  expect(countUncommitted(git, [])).toBe(2);
});
