import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { finalize, recall, start } from "../../src/index.js";
import { openScope } from "../../src/project/open/any-scope.js";
import { branchChanges } from "../../src/sources/reading/changes.js";
import { beginReading } from "../../src/sources/reading/reading.js";
import { record, Team } from "../support/team.js";
import { memoryOf, recordOf } from "./memory-of.js";

const found = (memory, query) => [...memory.search({ now: 0, ...query }, { limit: 10 })].map(({ id }) => id);
const filler = (words) => Array.from({ length: words }, (_, number) => `w${number}`).join(" ");

test.each([
  ["// See ADR-42.", ["queue"]],
  ["adr 0042, and ADR #7", ["cache", "queue"]],
  ["ADRs 7/42", ["cache", "queue"]],
  ["test_adr_42_holds", ["queue"]],
  ["[why](../../docs/adr/0007-cache.md#context)", ["cache"]],
  ["0007-cache.md", ["cache"]],
  ["memnyx 0123abcdef.", ["0123abcdef"]],
  ["See mx-9f00", ["mx-9f00"]],
  ["guides/index.md", ["guide"]],
  ["ADR-421, cadr 42, ADR-42nd, RFC 42, the queue, index.md, 0123abcdef0123abcdef", []],
])("code that says %j names %j", (text, ids) => {
  const memory = memoryOf(
    recordOf("queue", "Use a queue", { names: ["ADR-42"] }),
    recordOf("cache", "Use a cache", { names: ["ADR-7"], path: "docs/adr/0007-cache.md" }),
    recordOf("guide", "A guide", { path: "notes/guides/index.md" }),
    { id: "0123abcdef", text: "Ours" },
    { id: "mx-9f00", text: "Another tool's" },
  );
  expect(found(memory, { files: { paths: [], texts: [text] }, onlyAboutFiles: true }).sort()).toEqual(ids);
});

test("the changed files order close matches, and neither beat a far better one nor add a miss", () => {
  const memory = memoryOf(
    { id: "best", text: "Webhook retry uses jitter" },
    { id: "close", text: "Webhook retry lives in `src/hook.ts`" },
    { id: "far", text: "Retry nothing in `src/hook.ts`" },
    { id: "miss", text: "Logs come from `src/hook.ts`" },
  );
  const files = { paths: ["src/hook.ts"], texts: [] };
  expect(found(memory, { words: "webhook retry" })).toEqual(["best", "close", "far"]);
  expect(found(memory, { words: "webhook retry", files })).toEqual(["close", "best", "far"]);
});

test("a title, a passage that has the words together, and a citing commit each put a record first", () => {
  const apart = recordOf("apart", "Storage", { context: `token ${filler(400)} rotation` });
  const rivals = {
    title: recordOf("title", "Token rotation", { context: filler(401) }),
    passage: recordOf("passage", "Keys", { context: `${filler(400)} token rotation` }),
    commit: recordOf("commit", "Keys", { names: ["ADR-1"], context: `token ${filler(400)} rotation` }),
  };
  const subjects = new Map([["adr-1", " fix token rotat "]]);
  for (const [id, rival] of Object.entries(rivals))
    expect(found(memoryOf(apart, rival), { words: "token rotation", subjects })).toEqual([id, "apart"]);
});

test("a record's name among the words asks for it; it yields to being retired, and not to age", () => {
  const at = "2020-01-01";
  const memory = memoryOf(
    recordOf("retired", "Queue by polling", { names: ["ADR-1"], status: "rejected" }),
    recordOf("old", "Queue by pushing", { names: ["ADR-2"], status: "accepted", at }),
    { id: "aged", text: "Queue by pushing twice", at },
  );
  const now = Date.UTC(2026, 0, 1);
  expect(found(memory, { words: "queue", now })[0]).toBe("old");
  expect(found(memory, { words: "queue as in adr 0001", now })[0]).toBe("retired");
});

test.each([
  ["src/api/users.ts", ["api", "typescript"]],
  ["src/api/", ["api", "typescript"]],
  ["src/", ["api", "typescript"]],
  ["lib/a.tsx", ["typescript"]],
  ["src/apiary.py", []],
  [`${"a".repeat(200)}.py`, []],
])("the rules whose globs cover %s", (path, ids) => {
  const memory = memoryOf(
    recordOf("api", "Validate input", { globs: ["src/api/**"] }),
    recordOf("typescript", "No any", { globs: ["**/*.{ts,tsx}"] }),
    recordOf("slow", "Slow to match", { globs: [`${"*a".repeat(30)}b`, "", "[", "!x"] }),
  );
  expect(found(memory, { files: { paths: [path], texts: [] }, onlyAboutFiles: true }).sort()).toEqual(ids);
});

test("recall reads the branch's files and the commits that cite a record, and follows no link", async () => {
  const { work, sandbox } = new Team();
  const adr = (title) => `# ${title}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe keep a queue.\n`;
  work.commit({ "docs/adr/0001-mail.md": adr("Mail"), "docs/adr/0002-jobs.md": adr("Jobs") });
  work.commit({ "mail.ts": "1" }, "Handle bounces\n\nAs ADR 0001 asks.");
  const { id } = await record(work, "Invoices have no gaps");
  await finalize(work.env);
  work.git("push", "-q");
  work.git("switch", "-qc", "topic");
  const sources = async (options) => (await recall(work.env, options)).entries.map(({ source }) => source.slice(14));

  expect(await sources({ query: "bounces" })).toEqual(["mail.md"]);
  for (const [number, name] of [
    [1, "mail.md"],
    [2, "jobs.md"],
  ]) {
    work.write("worker.ts", `// See ADR-${number}\n`);
    expect((await sources({ query: "queue" }))[0]).toBe(name);
    expect(await sources({ diff: true })).toEqual([name]);
  }
  work.write("worker.ts", `// See ${id}\n${"\n".repeat(100_000)}// See ADR-1\n`);
  sandbox.folder("outside").write("notes.txt", "ADR-2");
  symlinkSync("../outside/notes.txt", work.file("link.txt"));
  symlinkSync("../outside", work.file("linked"));
  expect(await recall(work.env, { diff: true })).toMatchObject({ entries: [{ id }], warnings: [] });
  expect((await recall(work.env, { path: "linked/notes.txt" })).entries).toEqual([]);
});

test("among very many files, ranking counts committed, staged and nearby changes, and --diff counts all", async () => {
  const { work, sandbox } = new Team();
  const paths = ["a[1]/committed.ts", "a[1]/near.ts", "b/staged.ts", "c/here.ts", "d/far.ts"];
  work.commit(Object.fromEntries(paths.map((path) => [path, "1"])));
  // Files that a sparse checkout leaves out make the index large, and need not be written.
  const blob = work.git("rev-parse", "HEAD:d/far.ts");
  const many = Array.from({ length: 2500 }, (_, n) => `${"long/".repeat(180)}${n}`);
  work.run("git", ["update-index", "--index-info"], {
    input: many.map((path) => `100644 ${blob}\t${path}\n`).join(""),
  });
  work.run("git", ["update-index", "--skip-worktree", "--stdin"], { input: many.join("\n") });
  work.git("commit", "-qm", "Add many files");
  work.git("push", "-q");
  work.git("switch", "-qc", "topic");
  work.write(paths[0], "2");
  work.git("commit", "-qam", "Change one");
  for (const path of paths.slice(1)) work.write(path, "2");
  work.git("add", "b");

  const reading = beginReading(await openScope(sandbox.folder("work/c").env));
  expect((await branchChanges(reading)).all.sort()).toEqual(paths.slice(0, 4));
  expect((await branchChanges(reading, { exact: true })).all.sort()).toEqual(paths);
  await start(work.env, { goal: "Go on" });
  expect((await start(work.env)).brief).toContain("Uncommitted: 4 files");
});
