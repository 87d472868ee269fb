import { readdirSync, rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { confirm, finalize, fold, recall } from "../../src/index.js";
import { readDurable } from "../../src/model/shared/durable.js";
import { briefIn } from "../../src/operations/brief.js";
import { openScope } from "../../src/project/open/any-scope.js";
import { piecesOf } from "../../src/sources/own/pieces.js";
import { shortHash } from "../../src/text/hash.js";
import { DIR, record, sessionPath, Team } from "../support/team.js";

const MEMORY = `${DIR}/MEMORY.md`;
const CACHE = ".git/memnyx/cache";
const idOf = (number) => shortHash(`entry ${number}`, 10);
const stamped = (number, more = "") =>
  `- 2026-01-01: Lesson ${number} about cache${number % 7} <!-- memnyx id=${idOf(number)} kind=fact at=2026-01-01 ${more}-->\n`;
const range = (from, length) => Array.from({ length }, (_, index) => from + index);
const lessons = (from, length) =>
  range(from, length)
    .map((number) => stamped(number))
    .join("");

const OTHER_LINES = [
  "\n",
  "## Pitfalls\n",
  "## Goal\n",
  "- Typed by hand\n",
  "  - Why: nested\n",
  "  continued\n",
  "Some prose\n",
  "<!-- a note -->\n",
  "<!--\n",
  "<details>\n",
  "```\n",
  "  ```\n",
  "---\n",
  "1. Numbered\n",
  "> Quoted\n",
  stamped(1),
];

test("durable memory reads the same in pieces as whole", () => {
  let cut = 0;
  const insertions = fc.array(fc.tuple(fc.nat(129), fc.constantFrom(...OTHER_LINES)), { maxLength: 4 });
  fc.assert(
    fc.property(insertions, fc.boolean(), (inserted, isCrlf) => {
      const lines = ["# Memory\n\n## Facts\n\n", ...range(0, 130).map((number) => stamped(number))];
      for (const [after, line] of inserted) lines[after] += line;
      const text = isCrlf ? lines.join("").replaceAll("\n", "\r\n") : lines.join("");
      const pieces = piecesOf(text);
      if (!pieces) return;
      cut++;
      const read = pieces.flatMap(({ text, shift }) =>
        readDurable(text).map((entry) => ({ ...entry, start: entry.start + shift, end: entry.end + shift })),
      );
      expect(read.sort((a, b) => a.start - b.start)).toEqual(readDurable(text));
    }),
    { seed: 16, numRuns: 150 },
  );
  expect(cut).toBeGreaterThan(30);
});

test("a reader that builds on its cache sees what one with no cache sees, and its cache stays small", async () => {
  const team = new Team();
  const { work } = team;
  const fresh = work.sandbox.clone(team.remote, "fresh");
  const look = async (folder) => [
    await recall(folder.env, { limit: 1000 }),
    await recall(folder.env, { query: "lesson cache3", limit: 20 }),
  ];
  const changes = [
    () => `# Memory\n\n## Facts\n\n${lessons(0, 150)}`,
    (text) => text.replace("## Facts\n\n", `## Facts\n\n${lessons(200, 3)}`),
    (text) => text.replace(stamped(40), ""),
    (text) => text + stamped(300, `supersedes=${idOf(3)} `),
    (text) => `${text}- Typed by hand\n${stamped(10).replace(idOf(10), idOf(301))}`,
    (text) => text.replace(stamped(10), "").replace("Lesson 17 ", "Reworded lesson "),
    ...range(0, 10).map((number) => (text) => text + stamped(400 + number)),
  ];
  for (const [step, change] of changes.entries()) {
    work.commit({ [MEMORY]: change(work.has(MEMORY) ? work.read(MEMORY) : "") });
    work.git("push", "-q");
    const seen = await look(work);
    if (step > 5 && step < changes.length - 1) continue;
    fresh.git("pull", "-q");
    rmSync(fresh.file(CACHE), { recursive: true, force: true });
    expect(seen).toEqual(await look(fresh));
    const [{ entries }] = seen;
    const lines = work.read(MEMORY).split("\n");
    expect(entries.filter(({ line, text }) => !lines[line - 1].includes(text))).toEqual([]);
  }
  expect(readdirSync(work.file(`${CACHE}/segments`)).length).toBeLessThan(2 * changes.length);
});

test("a decision returns when the pull request that superseded it is reverted, until its successor is confirmed", async () => {
  const team = new Team();
  const { work } = team;
  async function land(branch, text, options) {
    work.git("switch", "-qc", branch);
    work.commit({ [`${branch}.js`]: "code\n" });
    const { id } = await record(work, text, options);
    await finalize(work.env);
    work.git("switch", "-q", "main");
    work.git("merge", "-q", "--squash", branch);
    const commit = work.commitAll(`Land ${branch}`);
    await fold(work.env);
    work.git("push", "-q");
    return { id, commit };
  }
  const standing = async () =>
    (await recall(work.env, { kind: "decision" })).entries.filter(({ stale }) => !stale).map(({ id }) => id);
  const first = await land("first", "Retry three times");
  const second = await land("second", "Never retry", { supersedes: [first.id] });
  expect(await standing()).toEqual([second.id]);

  work.git("revert", "--no-edit", second.commit);
  work.git("push", "-q");
  expect(await standing()).toEqual([first.id]);

  await confirm(work.env, { ids: [second.id] });
  await finalize(work.env);
  work.git("push", "-q");
  await fold(work.env);
  expect(await standing()).toEqual([second.id]);
});

test("a reader with no time left gives the newest entries, says so, and keeps its progress", async () => {
  const { work } = new Team();
  const dayOf = (number) => new Date(Date.UTC(2026, 0, 1 + number)).toISOString().slice(0, 10);
  const sessions = range(0, 120).map((number) => {
    const id = `${dayOf(number)}-task-${idOf(number).slice(0, 6)}`;
    const marker = `format: 1\nsession_id: ${id}\nstate: finalized\nbranch: task\nstarted_at: ${dayOf(number)}`;
    return [sessionPath(id), `---\n${marker}\n---\n\n## Facts\n\n${stamped(number)}`];
  });
  work.commit(Object.fromEntries(sessions), "Land many sessions");
  const hurried = async () => {
    const scope = { ...(await openScope(work.env)), deadline: 1 };
    return (await briefIn(scope, { intent: "Lesson 119" })).text;
  };
  const first = await hurried();
  expect(first).toContain("50 entries in memory");
  expect(first).toContain("Lesson 119 ");
  expect(first).toContain("only the newest part of memory");
  expect(await hurried()).toContain("100 entries in memory");
  // Not through the library, which may be an installed build with a cache of its own.
  await briefIn(await openScope(work.env), {});
  const last = await hurried();
  expect(last).toContain("120 entries in memory");
  expect(last).not.toContain("only the newest part");
});
