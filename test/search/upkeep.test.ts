import { expect, test } from "vitest";
import { audit, brief, check, finalize, fold, forget, recall, start } from "../../src/index.js";
import { DIR, record, sessionPath, Team } from "../support/team.js";

const entriesIn = async (folder, options = {}) => (await recall(folder.env, options)).entries;
const disputesIn = async (folder, options = {}) =>
  Object.fromEntries((await entriesIn(folder, options)).map(({ text, disputedBy }) => [text, disputedBy]));
const disputed = ({ findings }) => findings.filter(({ rule }) => rule === "disputed");

/** A team whose default branch has one entry. */
async function teamWith(text, options = {}) {
  const team = new Team();
  const old = await record(team.work, text, options);
  await finalize(team.work.env);
  team.work.git("push", "-q");
  return { team, work: team.work, old };
}

async function pushed(team, branch, text, options = {}) {
  const clone = team.sandbox.clone(team.remote, branch);
  clone.git("switch", "-qc", branch);
  const entry = await record(clone, text, options);
  await finalize(clone.env);
  clone.git("push", "-qu", "origin", branch);
  return { clone, ...entry };
}

test("remember names related entries, and its hint amends the new one", async () => {
  const { work, old } = await teamWith("Access tokens expire after 15 minutes");
  work.commit({ "src/a.ts": "export const a = 1;\nexport const b = 2;\n" });
  const cited = await record(work, "Nothing is cached", { evidence: ["src/a.ts#a"] });
  expect(cited.related).toEqual([]);
  expect((await record(work, "Retries are capped", { evidence: ["src/a.ts#b"] })).related).toEqual([]);
  expect((await record(work, "Reads go to a replica", { evidence: ["src/a.ts#a"] })).related).toEqual([
    { id: cited.id, text: "Nothing is cached" },
  ]);

  const text = "Access tokens don't expire after 15 minutes";
  const { stdout } = work.memnyx("remember", text, "--kind", "decision", "--why", "Support asked");
  expect(stdout).toContain(`${old.id}: Access tokens expire after 15 minutes`);
  const [, id] = /^Recorded decision (\w+)/.exec(stdout) ?? [];
  const [, hinted] = /git memnyx (remember .*)/.exec(stdout) ?? [];
  const words = work
    .run("sh", ["-c", `printf '%s\\n' ${hinted}`])
    .stdout.trim()
    .split("\n");
  expect(work.memnyx(...words).stdout).toMatch(new RegExp(`^Amended decision ${id} in \\S+\\n$`));
  expect(work.json(...words)).toMatchObject({ id, duplicate: true, related: [] });
  expect(await record(work, text, { why: "Support asked" })).toMatchObject({ id, duplicate: true });
  expect(await entriesIn(work, { query: "tokens" })).toMatchObject([
    { id, why: "Support asked", supersedes: [old.id] },
  ]);

  const secretly = await record(work, "Nothing is ever cached", { private: true });
  expect(secretly.related).toMatchObject([{ id: cited.id }]);
  const again = await record(work, "Nothing is ever cached", { private: true, supersedes: [cited.id] });
  expect(again).toMatchObject({ id: secretly.id, amended: true, related: [] });
  expect(await entriesIn(work, { query: "cached" })).toMatchObject([{ id: secretly.id }]);
});

test("in a large memory, related entries come from the stored catalog and must still be there", async () => {
  const { work } = new Team();
  const line = (text, id) => `- 2026-01-01: ${text} <!-- memnyx id=${id} kind=fact -->\n`;
  const filler = Array.from({ length: 60 }, (_, n) => line(`Filler ${n} ${"x".repeat(2000)}`, `f${n}`)).join("");
  const [queue, logs] = [line("The queue lives in Redis", "a1"), line("Logs rotate every day", "a2")];
  work.commit({ [`${DIR}/MEMORY.md`]: `## Facts\n\n${filler}${queue}${logs}` });
  await recall(work.env);
  expect((await record(work, "The queue lives in Postgres")).related).toMatchObject([{ id: "a1" }]);
  work.edit(`${DIR}/MEMORY.md`, (text) => text.replace(logs, ""));
  expect((await record(work, "Logs rotate every hour")).related).toEqual([]);
});

test("an unmerged supersession counts on its own branch, and disputes the entry elsewhere", async () => {
  const { work, old } = await teamWith("Use Redis");
  const topic = work.worktree("topic");
  const first = await record(topic, "Use Valkey", { supersedes: [old.id] });
  const second = await record(topic, "Use Postgres", { supersedes: [first.id] });
  expect(await disputesIn(topic)).toEqual({ "Use Postgres": [] });
  expect(await disputesIn(work)).toEqual({ "Use Redis": [second.id], "Use Postgres": [] });
  const words = `disputed: ${second.id} replaces it on topic, which is not merged`;
  expect((await brief(work.env)).text).toContain(words);
  expect(work.memnyx("recall", "redis").stdout).toContain(words);
  expect(disputed(await audit(work.env))).toEqual([]);
});

test("two live successors dispute each other, before and after a fold, until one is superseded", async () => {
  const { team, work, old } = await teamWith("Use Redis");
  const first = await pushed(team, "one", "Use Valkey", { supersedes: [old.id] });
  const second = await pushed(team, "two", "Use Postgres", { supersedes: [old.id] });
  expect(disputed(await check(second.clone.env))).toEqual([]);
  team.land("one");
  for (const isFolded of [false, true]) {
    work.git("pull", "-q");
    if (isFolded) await fold(work.env);
    work.git("push", "-q");
    second.clone.git("fetch", "-q");
    expect(disputed(await check(second.clone.env))).toMatchObject([
      { severity: "warning", path: sessionPath(second.session), message: expect.stringContaining(first.id) },
    ]);
  }
  expect(disputed(await check(second.clone.env, { require: true }))).toMatchObject([{ severity: "error" }]);

  team.land("two");
  work.git("pull", "-q");
  for (const isFolded of [false, true]) {
    if (isFolded) await fold(work.env);
    expect(await disputesIn(work)).toEqual({ "Use Valkey": [second.id], "Use Postgres": [first.id] });
    expect(disputed(await audit(work.env))).toHaveLength(2);
    expect((await brief(work.env)).text).toContain(`[disputed: ${first.id} also replaces ${old.id}]`);
  }
  await record(work, "Use Postgres for queues only", { supersedes: [first.id] });
  expect(Object.values(await disputesIn(work))).toEqual([[], []]);
  expect(disputed(await audit(work.env))).toEqual([]);
});

test("an id gives an entry's history, without what was forgotten", async () => {
  const { work, old } = await teamWith("Use Redis");
  const next = await record(work, "Use Valkey", { supersedes: [old.id] });
  await finalize(work.env);
  const last = await record(work, "Use Postgres", { supersedes: [next.id] });
  const { entries, history } = await recall(work.env, { query: next.id });
  expect(entries).toMatchObject([{ id: next.id, stale: true, supersededBy: [last.id] }]);
  expect(history).toMatchObject([old, next, last].map(({ id, session }) => ({ id, source: session })));
  expect(work.memnyx("recall", old.id).stdout).toContain(`no longer holds: superseded by ${next.id}`);
  expect(work.memnyx("recall", old.id).stdout).not.toContain("confirm");

  await forget(work.env, { id: old.id });
  expect(await recall(work.env, { query: old.id })).toMatchObject({ entries: [], history: [] });
  expect(work.memnyx("recall", last.id).stdout).not.toContain("Redis");
});

test("--done closes any follow-up, for everyone once it has landed", async () => {
  const team = new Team();
  const { work } = team;
  const followup = (folder, text) => record(folder, text, { kind: "followup" });
  const [keys, docs] = [await followup(work, "Rotate the signing keys"), await followup(work, "Write the docs")];
  await finalize(work.env);
  await start(work.env, { workstream: "billing" });
  const refunds = await followup(work, "Handle refunds");
  await finalize(work.env);
  work.git("push", "-q");

  const topic = work.worktree("topic");
  await start(topic.env, { workstream: "auth" });
  const done = ["signing keys", docs.id, refunds.id];
  const closed = await finalize(topic.env, { done });
  expect(closed.done).toEqual(["Rotate the signing keys", "Write the docs", "Handle refunds"]);
  expect(topic.git("diff", "--name-only", "main")).toBe(closed.path);
  expect(await finalize(topic.env, { done })).toMatchObject({ session: closed.session, commit: null });
  const openIn = async (folder) => (await entriesIn(folder, { kind: "followup" })).filter((entry) => !entry.done);
  expect(await openIn(topic)).toEqual([]);
  expect(await openIn(work)).toHaveLength(3);

  topic.git("push", "-qu", "origin", "topic");
  team.land("topic");
  const other = team.sandbox.clone(team.remote, "other");
  await fold(other.env);
  expect(other.read("docs/agent-sessions/workstreams/billing.md")).toContain("- [x] Handle refunds");
  expect(await fold(other.env)).toMatchObject({ files: [] });
  expect(await entriesIn(other, { query: keys.id })).toMatchObject([{ done: true }]);
  expect(await openIn(other)).toEqual([]);
  expect((await brief(other.env)).text).not.toMatch(/signing keys|Handle refunds/);
  const again = await followup(other, "Rotate the signing keys");
  expect(await openIn(other)).toMatchObject([{ id: again.id }]);
});

test("--remote adds what fetched branches hold, hides nothing, and brings back nothing that was removed", async () => {
  const { team, work, old } = await teamWith("Use Redis");
  const theirs = await pushed(team, "cache", "Use Valkey", { supersedes: [old.id] });
  work.git("fetch", "-q");
  expect(await disputesIn(work)).toEqual({ "Use Redis": [] });
  expect(await disputesIn(work, { remote: true })).toEqual({ "Use Redis": [theirs.id], "Use Valkey": [] });
  expect(work.memnyx("recall", "valkey", "--remote").stdout).toContain("pushed; unmerged, from origin/cache");
  expect((await brief(work.env)).text).not.toContain("Valkey");

  team.land("cache");
  const path = sessionPath(theirs.session);
  team.editOnRemote("main", path, (text) => text.replace(/^- Use Valkey.*\n/m, ""));
  work.git("pull", "-q");
  expect(await disputesIn(work, { remote: true })).toEqual({ "Use Redis": [] });
  work.git("rm", "-q", path);
  work.git("commit", "-qm", "Tidy up");
  work.git("push", "-q");
  expect(await disputesIn(work, { remote: true })).toEqual({ "Use Redis": [] });
});

test("audit names the file of a private entry that is disputed", async () => {
  const { work, old } = await teamWith("Use Redis");
  const { session } = await record(work, "Use Valkey", { supersedes: [old.id], private: true });
  const rival = `- Use Postgres <!-- memnyx id=e000000001 kind=decision supersedes=${old.id} -->`;
  work.commit({ [`${DIR}/MEMORY.md`]: `## Decisions\n\n${rival}\n` });
  expect(
    disputed(await audit(work.env))
      .map(({ path, line }) => `${path}:${line}`)
      .sort(),
  ).toEqual([`.git/memnyx/private/${session}.md:3`, `${DIR}/MEMORY.md:3`]);
});
