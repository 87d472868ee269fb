import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { finalize, why } from "../../../src/index.js";
import { completeSession, onBranch } from "../../check/branches.js";
import { DIR, record, TOKEN } from "../../support/team.js";

const idsBehind = async (folder, subject) => (await why(folder.env, { subject })).sessions.map(({ id }) => id);

test.each([
  ["squash", ["HEAD"]],
  ["rebase", ["HEAD", "HEAD^"]],
  ["merge", ["HEAD", "HEAD^2^"]],
])("a fresh clone with no notes finds the session after a %s", async (how, commits) => {
  const team = onBranch();
  const { session, entry } = await completeSession(team.work);
  team.work.git("push", "-q", "origin", "feat");
  team.editOnRemote("main", "unrelated.js", () => "//\n");
  team.land("feat", how, { deleteBranch: true });
  const clone = team.sandbox.clone(team.remote, "fresh");
  for (const subject of [...commits, "src/login.js", "src"]) expect(await idsBehind(clone, subject)).toEqual([session]);
  expect(await idsBehind(clone, "unrelated.js")).toEqual([]);
  expect(team.sandbox.folder("fresh/src").memnyx("why", "login.js").stdout).toContain(
    `  Goal: Build login\n  Outcome: It works\n  decision ${entry}: Decision about login\n    Why: It is simpler\n`,
  );
  expect(clone.has(".git/memnyx")).toBe(false);
});

test("a fresh clone keeps its index of a memory that is too large to read for every question", async () => {
  const team = onBranch();
  const lines = Array.from({ length: 4000 }, (_, number) => `- Lesson number ${number} of a long list\n`);
  team.editOnRemote("main", `${DIR}/MEMORY.md`, () => `## Facts\n\n${lines.join("")}`);
  const clone = team.sandbox.clone(team.remote, "fresh");
  expect(await idsBehind(clone, "README.md")).toEqual([]);
  expect(clone.has(".git/memnyx/cache/catalogs")).toBe(true);
});

test("a commit on a branch that is not checked out is explained by that branch", async () => {
  const team = onBranch();
  const { session, code } = await completeSession(team.work);
  team.work.git("push", "-q", "origin", "feat");
  expect(await idsBehind(team.sandbox.clone(team.remote, "fresh"), code)).toEqual([session]);
});

test("a note keeps the link when an amend changes the patch", async () => {
  const { work } = onBranch();
  const { session, code } = await completeSession(work);
  const amended = work.commit({ "src/other.js": "//\n" });
  expect(await idsBehind(work, amended)).toEqual([]);
  work.git("notes", "--ref=memnyx", "copy", code, amended);
  expect(await idsBehind(work, amended)).toEqual([session]);
  work.git("notes", "--ref=memnyx", "add", "-fm", "2026-01-01-gone-abcdef | its/path", amended);
  expect(await why(work.env, { subject: amended })).toMatchObject({
    sessions: [],
    missing: ["2026-01-01-gone-abcdef"],
  });
});

test("a path gets the entries that cite it, follows a rename, and marks what is superseded", async () => {
  const { work } = onBranch();
  const first = await completeSession(work);
  const { id, session } = await record(work, "`src/login.js` must not log", { supersedes: [first.entry] });
  await record(work, "src/login.jsx is another file");
  await record(work, "An image needs its src");
  await finalize(work.env);
  expect((await why(work.env, { subject: "src/login.js" })).sessions).toMatchObject([
    { id: first.session, commits: [first.code], entries: [{ id: first.entry, supersededBy: id }] },
    { id: session, commits: [], entries: [{ id }] },
  ]);
  expect(JSON.stringify(await why(work.env, { subject: "src" }))).not.toContain("An image");
  const behind = await idsBehind(work, "src/login.js");
  expect(behind[0]).toBe(first.session);
  work.git("mv", "src/login.js", "src/sign-in.js");
  work.git("commit", "-qm", "Rename");
  expect(await idsBehind(work, "src/sign-in.js")).toEqual(behind);
  expect(await idsBehind(work, "src/login.js")).toContain(first.session);
});

test("it repeats no secret, cannot tell at a shallow clone's edge, and refuses what is no subject", async () => {
  const team = onBranch();
  const { work } = team;
  const { path, code } = await completeSession(work);
  work.commit({ [path]: work.read(path).replace("It is simpler", TOKEN) });
  expect((await why(work.env, { subject: code })).sessions).toMatchObject([{ withheld: true, entries: [] }]);
  const shallow = team.sandbox.clone(`file://${work.path}`, "shallow", "--depth=1");
  expect(shallow.memnyx("why", "src/login.js")).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("unshallow"),
  });
  for (const subject of ["nothing.js", "../shallow", "--all"]) {
    await expect(why(work.env, { subject })).rejects.toMatchObject({ code: "unknown-id" });
  }
});

test("a path with no session behind it has the records that cite it, and the messages that explain it", async () => {
  const { work } = onBranch();
  const adr = (status, path) =>
    `# Pool\n\nStatus: ${status}\n\n## Context\n\nSee ${path}.\n\n## Decision\n\n${status}.\n`;
  work.commit({
    "adr/1-a.md": adr("Rejected", "src/db/pool.js"),
    "adr/2-b.md": adr("Accepted", "db/pool.js"),
    "adr/3-c.md": adr("Proposed", "src/db/other.js"),
  });
  const reason = "The server allows ten connections, and workers share them.";
  const explained = work.commit(
    { "src/db/pool.js": "1" },
    `Limit the pool\n\n${reason}\n\nSigned-off-by: A <a@example.com>`,
  );
  work.commit({ "src/db/pool.js": "2" }, "Tidy up\n\n* Rename the variable that holds the size\n\n* Format");

  const { records, messages } = await why(work.env, { subject: "src/db/pool.js" });
  expect(records.map(({ source, status }) => [source, status])).toEqual([
    ["adr/2-b.md", "accepted"],
    ["adr/1-a.md", "rejected"],
  ]);
  expect(messages).toMatchObject([{ commit: explained, subject: "Limit the pool", body: reason }]);
  expect(work.memnyx("why", "src/db/pool.js").stdout).toMatch(
    /\(rejected\): Pool.*What its commits say:.*ten connections/s,
  );
});

const entriesBehind = async (folder, subject) =>
  (await why(folder.env, { subject })).sessions.flatMap(({ entries }) => entries);

test("an entry that only another worktree supersedes is not superseded here", async () => {
  const team = onBranch();
  const { entry } = await completeSession(team.work);
  await record(team.work.worktree("other"), "Login is gone", { supersedes: [entry] });
  expect(await entriesBehind(team.work, "src/login.js")).toMatchObject([{ id: entry, supersededBy: null }]);
});

test("a path is cited by its end, and not by another folder's file of its name", async () => {
  const { work } = onBranch();
  work.commit({ "src/auth/login.ts": "", "packages/a/notes.md": "", "notes.md": "" });
  work.git("switch", "-qc", "later");
  const { id } = await record(work, "`auth/login.ts` trims names, as `packages/a/notes.md` says");
  expect(await entriesBehind(work, "src/auth/login.ts")).toMatchObject([{ id }]);
  expect(await entriesBehind(work, "notes.md")).toEqual([]);
});

test("a path may lead to the work tree through a link, and a limit must be a count", async () => {
  const team = onBranch();
  const { session } = await completeSession(team.work);
  const link = team.sandbox.folder("links").file("work");
  symlinkSync(team.work.path, link);
  expect(await idsBehind(team.work, `${link}/src/login.js`)).toEqual([session]);
  await expect(why(team.work.env, { subject: "src", limit: 0 })).rejects.toMatchObject({ code: "usage" });
});
