import { expect, test } from "vitest";
import { checkpoint, finalize, fold, forget, recall, rescue } from "../../src/index.js";
import { parseSession } from "../../src/model/session/session.js";
import { openScope } from "../../src/project/open/any-scope.js";
import { withScopeLock } from "../../src/project/scope.js";
import { saveSession, withParsedText } from "../../src/sessions/save.js";
import { onBranch } from "../check/branches.js";
import { DIR, deliveryOf, record, sessionPath, setUp, Team } from "../support/team.js";
import { filesWith } from "../support/traces.js";

const REGRET = "The customer is called Hush-Hush";

async function withRegret(options = {}) {
  const team = onBranch();
  await record(team.work, "This one stays");
  const { id, session } = await record(team.work, REGRET, { why: "Hush-Hush said so", ...options });
  return { team, work: team.work, id, session, path: sessionPath(session) };
}

test("an entry that no commit has leaves no trace, and the session goes on", async () => {
  const { work, id, session, path } = await withRegret();
  expect(work.memnyx("recall", "customer").stdout).toContain(REGRET);
  expect(work.memnyx("forget", id, "--dry-run").stdout).toContain("Would forget");
  expect(work.read(path)).toContain(REGRET);

  expect(await forget(work.env, { id })).toEqual({
    id,
    files: [work.file(path)],
    journal: [session],
    commits: [],
    branches: [],
    warnings: [],
  });
  expect(filesWith(work, "Hush-Hush")).toEqual([]);
  expect(await forget(work.env, { id })).toMatchObject({ files: [], journal: [] });
  expect(await finalize(work.env)).toMatchObject({ session, entries: 1 });
});

test("a landed and folded entry goes from every worktree, the closed shelf and shared memory", async () => {
  const { team, work, id, session, path } = await withRegret();
  const crumb = await record(work, "Phoned Hush-Hush", { kind: "breadcrumb" });
  const { commit } = await finalize(work.env);
  work.git("switch", "-q", "main");
  work.git("merge", "-q", "feat");
  const folded = await fold(work.env);
  work.git("push", "-q");
  expect(await deliveryOf(work, session)).toBe("landed");
  expect(work.has(`.git/memnyx/journal-closed/${session}.json`)).toBe(true);
  const other = work.worktree("other");

  const result = work.memnyx("forget", id);
  expect(result.stdout).toContain(`${commit.slice(0, 10)} ${path}`);
  expect(result.stdout).toContain(`${folded.commit.slice(0, 10)} ${DIR}/MEMORY.md`);
  expect(result.stdout).toContain("at the tip of feat, main, other, origin/main");
  expect(result.output).not.toContain("Hush-Hush");
  await forget(other.env, { id: crumb.id });
  expect([...filesWith(work, "Hush-Hush"), ...filesWith(other, "Hush-Hush")]).toEqual([]);
  expect(work.read(`${DIR}/MEMORY.md`)).toContain("This one stays");

  work.commitAll("Forget an entry");
  work.git("push", "-q");
  const fresh = team.sandbox.clone(team.remote, "fresh");
  await fold(fresh.env);
  expect(filesWith(fresh, "Hush-Hush")).toEqual([]);
});

test("a fold does not bring it back from a commit", async () => {
  const { work, id } = await withRegret();
  await finalize(work.env);
  await forget(work.env, { id });
  expect(await fold(work.env)).toMatchObject({ promoted: 1 });
  expect(filesWith(work, "Hush-Hush")).toEqual([]);
});

test("a rescue does not bring it back from a commit, nor the next write after a restore", async () => {
  const { work, id, session, path } = await withRegret();
  const first = (await checkpoint(work.env, { commit: true })).commit;
  await record(work, "A later one");
  const second = (await checkpoint(work.env, { commit: true })).commit;
  const { commits } = await forget(work.env, { id });
  expect(commits.map(({ commit }) => commit)).toEqual([second, first]);

  work.git("restore", path);
  await record(work, "Another one");
  expect(filesWith(work, "Hush-Hush")).toEqual([]);
  work.git("restore", path);
  work.git("switch", "-qc", "pr", "main");
  await rescue(work.env, { session, onto: "pr" });
  expect(work.git("show", `pr:${path}`)).toContain("Another one");
  expect(work.git("show", `pr:${path}`)).not.toContain("Hush-Hush");
});

test("finalize commits the removal from a finalized session", async () => {
  const { work, id, session, path } = await withRegret();
  await finalize(work.env);
  await forget(work.env, { id });
  expect(await finalize(work.env)).toMatchObject({ session, entries: 1, delivery: "committed" });
  expect(work.git("show", `HEAD:${path}`)).not.toContain("Hush-Hush");
});

test("a private entry, and one in a --local clone, go too", async () => {
  const { work, id } = await withRegret({ private: true });
  await forget(work.env, { id });
  expect(filesWith(work, "Hush-Hush")).toEqual([]);

  const local = work.sandbox.repository("local");
  setUp(local, "--local");
  const entry = await record(local, REGRET);
  await finalize(local.env);
  expect((await forget(local.env, { id: entry.id })).files).toHaveLength(2);
  expect(filesWith(local, "Hush-Hush")).toEqual([]);
});

test("an item typed by hand goes, and every other byte of a CRLF file stays", async () => {
  const { work } = onBranch();
  const { session } = await record(work, "This one stays");
  const path = sessionPath(session);
  const before = `\uFEFF${work.read(path).replaceAll("\n", "\r\n")}`;
  work.write(path, `${before}* ${REGRET}\r\n* ${REGRET}\r\n`);
  const { id } = parseSession(work.read(path), session, path).entries.at(-2);
  await forget(work.env, { id });
  expect(work.read(path).replace(new RegExp(`, "?${id}"?`), "")).toBe(before);
});

test("an entry that only another clone's branch has is listed, and stays out of a fold", async () => {
  const { team, work, id, path } = await withRegret();
  const { commit } = await finalize(work.env);
  work.git("push", "-q", "origin", "feat");
  const clone = team.sandbox.clone(team.remote, "other");
  expect(await forget(clone.env, { id })).toMatchObject({
    files: [],
    commits: [{ commit, path }],
    branches: ["origin/feat"],
  });
  clone.git("merge", "-q", "origin/feat");
  await fold(clone.env);
  expect(clone.read(`${DIR}/MEMORY.md`)).not.toContain("Hush-Hush");
});

test("it says where a copy is left: in the index, in prose, in a worktree that git is changing", async () => {
  const { work, id, path } = await withRegret();
  work.git("add", path);
  work.write(`${DIR}/notes.md`, `${REGRET}, as we know.\n`);
  const { warnings } = await forget(work.env, { id });
  expect(warnings).toEqual([expect.stringContaining("still staged"), expect.stringContaining("notes.md")]);

  work.git("commit", "-qm", "With the entry");
  work.git("restore", path);
  work.git("bisect", "start");
  expect((await forget(work.env, { id })).warnings[0]).toContain("A bisect is in progress");
  expect(work.read(path)).toContain(REGRET);
});

test("an unknown id changes nothing, and is not repeated", async () => {
  const { work } = new Team();
  for (const id of ["0123456789", REGRET, ""]) {
    await expect(forget(work.env, { id })).rejects.toMatchObject({
      code: "unknown-id",
      message: "No entry has that id.",
    });
  }
  expect(work.has(".git/memnyx/forgotten.json")).toBe(false);
});

test.each([
  ["workstreams/auth.md", "# Workstream: auth\n\n## Open Items\n\n- [ ] Rotate the keys\n"],
  ["memory/2026-05-03.md", "# 2026-05-03\n\n- Rotate the keys\n"],
])("an item that was typed into %s is forgotten by the id that recall shows", async (name, text) => {
  const { work } = new Team();
  work.commit({ [`${DIR}/${name}`]: text });
  const [{ id }] = (await recall(work.env, { query: "rotate" })).entries;
  await forget(work.env, { id });
  expect(work.read(`${DIR}/${name}`)).not.toContain("Rotate");
});

test("an editor that saves its old copy in the middle of a write does not bring a forgotten entry back", async () => {
  const { work } = onBranch();
  const { id, session, path } = await record(work, "Said in haste");
  await record(work, "Worth keeping");
  const inEditor = work.read(path);
  await forget(work.env, { id });
  await withScopeLock(await openScope(work.env), (scope) => {
    const read = withParsedText(scope, scope.journal.get(session));
    work.write(path, `${inEditor}\n## Notes\n\n- Typed meanwhile\n`);
    saveSession(scope, read);
  });
  expect(work.read(path)).toContain("Typed meanwhile");
  expect(work.read(path)).not.toContain("Said in haste");
});
