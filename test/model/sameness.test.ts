import { describe, expect, test } from "vitest";
import { nearDuplicates } from "../../src/curation/document/duplicates.js";
import { isUnchanged, loadedOf } from "../../src/freshness/fingerprint.js";
import { audit, finalize, fold, merge, recall, start } from "../../src/index.js";
import { parseDocument } from "../../src/markdown/document.js";
import { readEntries } from "../../src/model/entry/entries.js";
import { purgeEntry } from "../../src/model/session/purge.js";
import { itemsLike } from "../../src/model/shared/workstream.js";
import { addDecisions, addItems } from "../../src/model/shared/workstream-file.js";
import { parseFile } from "../../src/sources/formats/parse-file.js";
import { comparableText } from "../../src/text/compare.js";
import { projectWith, revise } from "../curation/support.js";
import { DIR, record } from "../support/team.js";

const MEMORY = `${DIR}/MEMORY.md`;
const APART = [
  ["Clean up with `git branch -d`", "Clean up with `git branch -D`"],
  ["List the folder with ls -r", "List the folder with ls -R"],
  ["Send the field userId to billing", "Send the field userID to billing"],
  ["Export `path` for the build", "Export `PATH` for the build"],
  ["Before a commit, run git add", "Before a commit, run git add ."],
  ["Stage the work with `git add`", "Stage the work with `git add .`"],
  ["Lint the files in a/**/b", "Lint the files in a//b"],
  ["Lint the files in `**/a/**`", "Lint the files in `/a/`"],
  ["The cost grows with x²", "The cost grows with x2"],
  ["Split the columns at `a  b`", "Split the columns at `a b`"],
  ["Run migrations before the deploy", "Run migrations after the deploy"],
  ["Copy the dump to staging", "Copy the dump from staging"],
  ["Replace npm with pnpm in scripts", "Replace pnpm with npm in scripts"],
  ["Cache the failed lookups", "Do not cache the failed lookups"],
  ["Retry the upload 3 times", "Retry the upload 5 times"],
  ["Renew the certificate by 2026-03-01", "Renew the certificate by 2026-04-01"],
  ["Serve the health check over http", "Serve the health check over https"],
  ["Alert when `load > 4`", "Alert when `load < 4`"],
];
const entry = (id, text, more = {}) => ({
  id,
  kind: "decision",
  text,
  evidence: [],
  supersedes: [],
  buildsOn: [],
  ...more,
});
const texts = async (work) => (await recall(work.env, { limit: 100 })).entries.map(({ text }) => text).sort();

test.each([
  ["Tabs, not spaces", "tabs,  not\nspaces."],
  ["Use **pnpm** here", "Use `pnpm` here."],
  ["Café is open", "Cafe\u0301\u00A0is open"],
])("%j and %j are the same", (a, b) => {
  expect(comparableText(a)).toBe(comparableText(b));
});

describe.each(APART)("%j and %j", (a, b) => {
  test("stay apart in a workstream, and neither names the other", () => {
    const items = [entry("a", a, { kind: "followup", done: false }), entry("b", b, { kind: "followup", done: false })];
    const decided = [entry("c", a), entry("d", b)].reduce(
      (text, one) => addDecisions(text, [one], "2026-05-01"),
      "# W\n",
    );
    expect(addItems(decided, items).match(/id=\w/g)).toEqual(["id=c", "id=d", "id=a", "id=b"]);
    expect(itemsLike(a, [{ text: b, done: false }])).toEqual([]);
    expect(itemsLike(b, [{ text: a, done: false }])).toEqual([]);
    expect(itemsLike(b, items)).toEqual([items[1]]);
  });

  test("stay apart in a curated document, a merge, an audit and another tool's file", () => {
    const list = (...items) => `## Backlog\n\n${items.map((item) => `- [ ] ${item}\n`).join("")}`;
    expect(revise(list(a), { items: [{ text: b }] }).text).toBe(list(a, b));
    expect(revise(list(b), { items: [{ text: a, remove: true }] }).text).toBe(list(b));
    const { text } = merge(list("Ship"), list("Ship", a), list("Ship", b));
    expect([text.includes(`${a}\n`), text.includes(`${b}\n`)]).toEqual([true, true]);
    expect(nearDuplicates([entry("a", a), entry("b", b)])).toEqual([]);
    const { entries } = parseFile("foreign", "CONTEXT.md", `- ${a}\n- ${b}\n`);
    expect(entries.map((one) => one.text)).toEqual([a, b]);
    expect(entries[1].id).toBe(parseFile("foreign", "CONTEXT.md", `- ${b}\n`).entries[0].id);
    expect(entries[0].id).not.toBe(entries[1].id);
  });

  test("are drift, and removing one that was typed by hand leaves the other its id", () => {
    expect(isUnchanged(entry("a", b), loadedOf([entry("a", a)]).a)).toBe(false);
    const source = `- ${a}\n- ${b}\n`;
    const [first, second] = readEntries(parseDocument(source), "seed");
    const left = readEntries(parseDocument(purgeEntry(source, "seed", first.id).text), "seed");
    expect(left).toMatchObject([{ id: second.id, text: b }]);
  });
});

test("every pair is recalled whole, before the fold and after", async () => {
  const work = projectWith({});
  const all = APART.slice(0, 10).flat();
  for (const text of all) await record(work, text);
  expect(await texts(work)).toEqual(all.toSorted());
  expect((await finalize(work.env)).fold).toMatchObject({ promoted: all.length, duplicates: 0 });
  expect(await texts(work)).toEqual(all.toSorted());
});

test("another reason, kind or piece of evidence is another entry, and a bare repeat is not", async () => {
  const work = projectWith({});
  const others = [{ why: "Speed" }, { why: "Cost" }, { kind: "risk" }, { evidence: ["README.md"] }, {}];
  for (const options of others) await record(work, "Carts live in Redis", options);
  expect(await texts(work)).toHaveLength(4);
  expect((await finalize(work.env)).fold).toMatchObject({ promoted: 4, duplicates: 1 });
  expect(await texts(work)).toHaveLength(4);
  expect((await audit(work.env)).findings.filter(({ rule }) => rule === "near-duplicate")).toEqual([]);
});

test("reconcile adds the same words with another reason, of another kind or about another name", () => {
  const text = "## Key Decisions\n\n- Use Redis: it is fast\n- Install @types/node\n- Ask @ann\n";
  const items = [
    { text: "Use Redis", why: "it is cheap", kind: "decision" },
    { text: "Install @types/react", kind: "decision" },
    { text: "Ask @bob", kind: "decision" },
    { text: "Use Redis", kind: "risk" },
  ];
  const expected = `${text}- Use Redis: it is cheap\n- Install @types/react\n- Ask @bob\n\n## Risks\n\n- Use Redis\n`;
  expect(revise(text, { items }).text).toBe(expected);
  expect(revise(expected, { items }).text).toBe(expected);
});

test("a curated line that differs from an entry in a flag is no copy of it", async () => {
  const work = projectWith({});
  const [a, b] = APART[0];
  work.commit({ "PROJECT_MEMORY.md": `# Shop\n\n## Key Decisions\n\n- ${b}\n- Never: ${a}\n` });
  await record(work, a);
  expect(await texts(work)).toEqual([a, b, `Never: ${a}`].sort());
});

test("a hash that an earlier version stored is no drift", () => {
  const status = entry("a", "Tokens rotate", { kind: "status", date: "2026-05-01" });
  expect(isUnchanged(entry("a", "Use `-D`."), "dde93b5ab18f")).toBe(true);
  expect(isUnchanged(status, "83dd30bc7941")).toBe(true);
});

describe("a twin with no line in MEMORY.md", () => {
  const [soft, hard] = APART[0];
  async function foldedTwins({ without, byEarlierVersion }) {
    const work = projectWith({});
    const ids = [(await record(work, soft)).id, (await record(work, hard)).id];
    await finalize(work.env);
    work.edit(MEMORY, (text) => text.replace(new RegExp(`^.*id=${ids[without]}.*\n`, "m"), ""));
    if (byEarlierVersion) work.edit(`${DIR}/FOLDED.md`, (text) => text.replaceAll(/ \w+\.judged| seal\.\w+/g, ""));
    work.commitAll();
    return work;
  }

  test("is read and folded if an earlier version passed over it, and can then be deleted", async () => {
    const work = await foldedTwins({ without: 1, byEarlierVersion: true });
    expect(await texts(work)).toEqual([hard, soft]);
    expect(await texts(work.sandbox.clone(work, "other"))).toEqual([hard, soft]);
    expect(await fold(work.env)).toMatchObject({ promoted: 1 });
    work.edit(MEMORY, (text) => text.replace(/^.*-D`.*\n/m, ""));
    work.commitAll();
    expect(await fold(work.env)).toMatchObject({ files: [] });
    expect(await texts(work)).toEqual([soft]);
  });

  test.each([
    [{ without: 1, byEarlierVersion: false }, soft],
    [{ without: 0, byEarlierVersion: true }, hard],
  ])("stays deleted with %j", async (options, left) => {
    const work = await foldedTwins(options);
    expect(await fold(work.env)).toMatchObject({ files: [] });
    expect(await texts(work)).toEqual([left]);
  });
});

test("a workstream's decisions are no duplicates of durable memory, and a superseded one is marked", async () => {
  const work = projectWith({});
  await start(work.env, { workstream: "auth" });
  const old = await record(work, "Access tokens are stored in an HttpOnly cookie");
  await finalize(work.env, { outcome: "Tokens rotate" });
  expect((await audit(work.env)).findings.filter(({ severity }) => severity !== "notice")).toEqual([]);
  expect((await recall(work.env, { query: "rotate" })).entries).toMatchObject([
    { kind: "status", text: "Tokens rotate" },
  ]);
  await start(work.env, { workstream: "billing" });
  const next = await record(work, "Keep them in memory", { supersedes: [old.id] });
  await finalize(work.env);
  const marked = `] ~~Access tokens are stored in an HttpOnly cookie~~ (superseded by ${next.id}) <!-- memnyx id=${old.id}`;
  expect(work.read(`${DIR}/workstreams/auth.md`)).toContain(marked);
  expect(await fold(work.env)).toMatchObject({ files: [] });
});
