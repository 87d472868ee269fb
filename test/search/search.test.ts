import fc from "fast-check";
import { expect, test } from "vitest";
import { brief, finalize, recall, remember } from "../../src/index.js";
import { decayFactor } from "../../src/model/entry/decay.js";
import { rememberingAnswers } from "../../src/project/commit-answers.js";
import { openRepositoryScope } from "../../src/project/open/repository.js";
import { TextColumn } from "../../src/search/catalog/text-column.js";
import { record, Team } from "../support/team.js";
import { memoryOf } from "./memory-of.js";

const TEXTS = {
  migration: "Running the migrations twice corrupts the ledger",
  config: "parseConfig throws on an empty file",
  snake: "retry_budget is shared by all workers",
  chinese: "数据库连接池最多二十个连接",
  japanese: "キャッシュは毎晩削除される",
  accent: "The café terminal prints receipts",
  auth: "Authentication happens at the gateway",
  author: "The author field is optional",
};

function search(words) {
  const memory = memoryOf(...Object.entries(TEXTS).map(([id, text]) => ({ id, text })));
  return [...memory.search({ words, now: 0 }, { limit: 10 })].map(({ id }) => id);
}

test.each([
  ["migrate", ["migration"]],
  ["migr", ["migration"]],
  ["migraiton", ["migration"]],
  ["authenticat", ["auth"]],
  ["gatewya", ["auth"]],
  ["legder", ["migration"]],
  ["parse_config", ["config"]],
  ["parseconfig", ["config"]],
  ["config", ["config"]],
  ["RetryBudget", ["snake"]],
  ["连接池", ["chinese"]],
  ["池", ["chinese"]],
  ["キャッシュ 削除", ["japanese"]],
  ["cafe", ["accent"]],
  ["what is the ledger", ["migration"]],
  ["empty file workers", ["config", "snake"]],
  ["kubernetes", []],
  ["(*[\\", []],
])("%s finds %j", (words, ids) => {
  expect(search(words)).toEqual(ids);
});

test("a column finds what a plain search of each row finds", () => {
  const text = fc.string({ unit: fc.constantFrom("a", " ", "é", "池"), maxLength: 4 });
  const property = fc.property(
    fc.array(text, { maxLength: 150, size: "max" }),
    text.filter(Boolean),
    (rows, needle) => {
      const column = TextColumn.of(rows);
      const found = new Set();
      column.search(needle, (row) => found.add(row));
      const where = (wanted) => rows.flatMap((row, index) => (wanted(row) ? [index] : []));
      expect([...found]).toEqual(where((row) => row.includes(needle)));
      for (let time = 0; time < 500; time++) column.rowsEqualTo("a");
      for (const one of [column, TextColumn.of(rows)])
        expect(one.rowsEqualTo(needle)).toEqual(where((row) => row === needle));
    },
  );
  fc.assert(property, { seed: 5, numRuns: 50 });
});

test.each([
  ["permanent", 9999, 1],
  ["long", 89, 1],
  ["long", 135, 0.75],
  ["long", 400, 0.5],
  ["medium", 60, 0.75],
  ["short", 7, 1],
  ["short", 30, 0.3],
])("%s decay after %i days leaves %f", (decay, days, factor) => {
  expect(decayFactor(decay, 1, 1 + days * 86_400_000)).toBeCloseTo(factor);
});

test("recall by path, diff, kind and id, and the brief by the files that the branch changes", async () => {
  const { work, sandbox } = new Team();
  work.commit({ "src/pay/charge.ts": "1", "src/mail/send.ts": "1", "src/other.ts": "1" });
  const charge = await record(work, "`src/pay/charge.ts` must stay idempotent", { kind: "pitfall" });
  const send = await record(work, "Bounces are retried", { evidence: ["send.ts"] });
  await record(work, "src/other.ts is generated");
  await finalize(work.env);
  work.git("push", "-q");
  const ids = async (options, env = work.env) => (await recall(env, options)).entries.map(({ id }) => id);

  expect(await ids({ path: "src/pay/" })).toEqual([charge.id]);
  expect(await ids({ path: "./send.ts" }, sandbox.folder("work/src/mail").env)).toEqual([send.id]);
  expect(await ids({ kind: "gotcha" })).toEqual([charge.id]);
  expect((await ids({ query: send.id }))[0]).toBe(send.id);
  expect(await ids({ diff: true })).toEqual([]);
  work.git("switch", "-qc", "topic");
  work.commit({ "src/pay/charge.ts": "2" });
  work.write("src/mail/send.ts", "2");
  expect(await ids({ diff: true })).toEqual([charge.id, send.id]);
  expect(await ids({ diff: true, query: "bounce" })).toEqual([send.id]);
  expect((await brief(work.env)).text).toMatch(/## Relevant to this work\n- pitfall: .*charge/);
  expect(work.memnyx("recall", "--diff", "--limit", "1").stdout).toMatch(/idempotent\n1 more/);
  for (const options of [{ kind: "rumour" }, { path: "../elsewhere" }, { limit: 0 }])
    await expect(recall(work.env, options)).rejects.toMatchObject({ code: "usage" });
});

test("old entries, and those whose files are gone, rank lower and are marked", async () => {
  const { work } = new Team();
  work.commit({ "lib/deep/kept.ts": "1", ".gitignore": "dist/\n" });
  const past = work.envWith({ now: () => new Date(Date.now() - 200 * 86_400_000) });
  await remember(past, { text: "Cache rule old", kind: "decision" });
  await remember(past, { text: "Cache rule forever", kind: "decision", decay: "permanent" });
  await record(work, "Cache rule in lib/gone.ts");
  await record(work, "Cache rule in deep/kept.ts and dist/out.js");

  const { entries } = await recall(work.env, { query: "cache rule" });
  expect(Object.fromEntries(entries.map(({ text, staleReason }) => [text.slice(11), staleReason]))).toEqual({
    forever: null,
    old: "200 days old",
    "in lib/gone.ts": "lib/gone.ts is gone",
    "in deep/kept.ts and dist/out.js": null,
  });
  expect(entries.at(-1)).toMatchObject({ text: "Cache rule old", stale: true });
  expect((await brief(work.env)).text).toContain("[possibly stale: lib/gone.ts is gone]");
});

test("where a branch began is asked again once a shallow clone has been deepened", async () => {
  const { work, remote, sandbox } = new Team();
  work.commit({ "pay.ts": "1" });
  const { id } = await record(work, "Charges must be idempotent", { evidence: ["pay.ts"] });
  await finalize(work.env);
  work.git("switch", "-qc", "topic");
  work.commit({ "pay.ts": "2" });
  work.git("push", "-q", "origin", "main", "topic");
  const shallow = sandbox.clone(`file://${remote.path}`, "shallow", "--depth=1", "--no-single-branch", "-b", "topic");
  expect(await recall(shallow.env, { diff: true })).toMatchObject({
    entries: [],
    warnings: [expect.stringContaining("Cannot tell")],
  });
  shallow.git("fetch", "-q", "--unshallow");
  expect(await recall(shallow.env, { diff: true })).toMatchObject({ entries: [{ id }], warnings: [] });
});

test("two commits that a shallow clone shows as unrelated are not taken to stay so", async () => {
  const { work, remote, sandbox } = new Team();
  const older = work.git("rev-parse", "HEAD");
  const newer = work.commit({ "pay.ts": "1" });
  work.git("push", "-q", "origin", "main", `${older}:refs/heads/older`);
  const shallow = sandbox.clone(`file://${remote.path}`, "shallow", "--depth=1", "--no-single-branch");
  const furthest = async () =>
    rememberingAnswers(await openRepositoryScope(shallow.env)).ask(["merge-base", "--independent", older, newer]);
  expect(await furthest()).toContain(older);
  shallow.git("fetch", "-q", "--unshallow");
  expect(await furthest()).toBe(newer);
});
