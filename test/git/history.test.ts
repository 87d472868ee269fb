import { expect, test } from "vitest";
import { unchangedSince } from "../../src/git/history/activity.js";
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
