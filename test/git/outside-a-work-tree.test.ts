import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";

const codeIn = (folder, ...where) => JSON.parse(folder.memnyx(...where, "status", "--json").stdout).error.code;

test("a git directory, a bare repository and an empty .git are no work tree", () => {
  const sandbox = new Sandbox();
  const work = sandbox.repository();
  work.git("init", "-q", "--bare", "nested.git");
  const plain = sandbox.folder("plain");
  plain.write(".git/unrelated", "");
  expect(codeIn(work, "-C", ".git/refs")).toBe("not-a-repository");
  expect(codeIn(work, "-C", "nested.git")).toBe("not-a-repository");
  expect(codeIn(plain)).toBe("not-a-repository");
});

test("a clone that git refuses to read is reported with git's own reason", () => {
  const work = new Sandbox().repository();
  work.edit(".git/config", (text) => `${text}[broken\n`);
  const { error } = JSON.parse(work.memnyx("status", "--json").stdout);
  expect(error).toMatchObject({ code: "git", message: expect.stringContaining("bad config line") });
});
