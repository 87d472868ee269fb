import { expect, test } from "vitest";
import { CLI } from "../support/sandbox.js";
import { Team } from "../support/team.js";

test.each([
  ["remember -", 1, "An entry holds at most"],
  ["reconcile --patch -", 1, "Standard input is larger than 16 MB"],
  ["reconcile --patch /dev/stdin", 1, "/dev/stdin is larger than 16 MB"],
  ["mcp", 1, "larger than 10 MB"],
  ["hook pre-push origin", 0, "larger than 16 MB"],
  ["hook agent-end claude", 0, ""],
])("%s stops reading input that never ends", (command, status, message) => {
  const { work } = new Team();
  const script = `ulimit -d 400000; cat /dev/zero 2>/dev/null | "$0" "$1" ${command}`;
  expect(work.run("sh", ["-c", script, process.execPath, CLI])).toMatchObject({
    status,
    stderr: expect.stringContaining(message),
  });
  expect(work.git("status", "--porcelain")).toBe("");
});
