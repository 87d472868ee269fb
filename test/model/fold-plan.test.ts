import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDocument } from "../../src/markdown/document.js";
import { shielded } from "../../src/markdown/formatters.js";
import { readEntries } from "../../src/model/entry/entries.js";
import { isArchive } from "../../src/model/layout.js";
import { removeEntries, updateMarker } from "../../src/model/session/session-edits.js";
import { whileAbridged } from "../../src/model/shared/abridging.js";
import { promote, readDurable, removeDurable } from "../../src/model/shared/durable.js";
import { readFoldRecord } from "../../src/model/shared/fold-record.js";
import { sealsIn } from "../../src/model/shared/seals.js";
import { addDecisions, addItems } from "../../src/model/shared/workstream-file.js";
import { blobIdOf } from "../../src/text/hash.js";
import { foldInto, layout, planOver, sessionOf } from "./folding.js";

const SMALL = { mostDurableBytes: 2_000 };
const archivesIn = (files) => [...files.keys()].filter((path) => isArchive(layout, path));
const idsIn = (files, paths) => paths.flatMap((path) => readDurable(files.get(path) ?? "").map(({ id }) => id));
const filler = (number) => sessionOf(number, [{ text: `Rule ${number} holds` }]);

test("the oldest entries move in batches, permanent ones last, and what a person wrote stays", () => {
  const [top, middle, end] = [
    "# Our memory\r\n\r\nRead   this *first*.\r\n",
    "## Decisions\r\n\r\n* Typed by hand\r\n",
    "### Pinned\r\n\r\n- 2020-01-01: Pinned (source: 2020-01-01-a) <!-- memnyx id=pinned kind=fact -->\r\n",
  ];
  const files = new Map([[layout.durable, [top, middle, end].join("\r\n")]]);
  foldInto(files, [sessionOf(0, [{ text: "For ever", decay: "permanent" }])], SMALL);
  const written = [];
  for (let number = 1; number <= 40; number++) {
    written.push(...archivesIn(foldInto(files, [filler(number)], SMALL).files));
    expect(files.get(layout.durable).length).toBeLessThanOrEqual(SMALL.mostDurableBytes);
  }
  expect(written).toEqual([1, 2, 3, 4].map((number) => `${layout.dir}/memory/2025-a000${number}.md`));
  const memory = files.get(layout.durable);
  for (const part of [top, middle, end, "For ever", "up to `2025-a0004.md`.\r\n"]) expect(memory).toContain(part);
  expect(memory).not.toMatch(/(?<!\r)\n/);
  const rules = idsIn(files, [...written, layout.durable]).filter((id) => /^s[1-9]/.test(id));
  expect(rules).toEqual(Array.from({ length: 40 }, (_, index) => `s${index + 1}e0x`));
});

test("permanent entries move too, once they alone are too many", () => {
  const files = new Map();
  const entries = Array.from({ length: 30 }, (_, number) => ({ text: `Law ${number}`, decay: "permanent" }));
  foldInto(files, [sessionOf(0, entries)], SMALL);
  expect(files.get(layout.durable).length).toBeLessThan(2_200);
  expect(idsIn(files, [...archivesIn(files), layout.durable])).toHaveLength(30);
});

test("a file that is large by its prose does not get an archive file with every fold", () => {
  const files = new Map([[layout.durable, `# Memory\n\n${"Prose. ".repeat(400)}\n`]]);
  expect([1, 2, 3].map((number) => foldInto(files, [filler(number)], SMALL).archived)).toEqual([0, 0, 0]);
});

test("an archived entry is repeated, superseded and removed like any other", () => {
  const files = new Map();
  const sessions = Array.from({ length: 30 }, (_, number) => filler(number));
  foldInto(files, sessions, SMALL);
  expect(idsIn(files, archivesIn(files))).toEqual(expect.arrayContaining(["s0e0x", "s1e0x", "s2e0x"]));
  const later = sessionOf(31, [{ text: "**Rule 0** holds." }, { text: "Rule 1 is off", supersedes: ["s1e0x"] }]);
  const plan = foldInto(files, [later, removeEntries(sessions[2], new Set(["s2e0x"]))], SMALL);
  expect(plan).toMatchObject({ promoted: 1, duplicates: 1, removed: 1 });
  expect(idsIn(files, archivesIn(files)).slice(0, 2)).toEqual(["s0e0x", "s3e0x"]);
});

test("a follow-up that was closed is ticked in its workstream, typed by hand or landing later", () => {
  const path = layout.workstream("billing");
  const files = new Map([[path, "# Billing\n\n## Open Items\n\n- [ ] Send invoices\n- [ ] Add taxes\n"]]);
  const [typed] = readEntries(parseDocument(files.get(path)), "workstreams/billing");
  foldInto(files, [sessionOf(2, [], { workstream_slug: "auth", closes: [typed.id, "s1e0x"] })]);
  foldInto(files, [
    sessionOf(1, [{ kind: "followup", text: "Handle refunds", done: false }], { workstream_slug: "billing" }),
  ]);
  expect(files.get(path).match(/\[.\] \w+/g)).toEqual(["[x] Send", "[ ] Add", "[x] Handle"]);
});

const WORDINGS = [
  "Use `git branch -d`",
  "use git branch -d.",
  "Use `git branch -D`",
  "Use **git** branch\n-d",
  "Ｕse git branch -d",
  "Escape <b> and &#7; and \u0007bell",
  "# Σίσυφος __init__.py",
  "```\n- code\n```",
  "🙂",
];
const step = fc.record({
  action: fc.constantFrom(
    "land",
    "land",
    "land",
    "remove",
    "delete",
    "abandon",
    "forget",
    "unrecord",
    "restore",
    "unseal",
    "type",
  ),
  target: fc.nat(),
  workstream: fc.constantFrom(undefined, "a", "b"),
  entries: fc.array(
    fc.record({
      text: fc.oneof(
        fc.constantFrom(...WORDINGS),
        fc.nat(99).map((number) => `Rule ${number}`),
      ),
      kind: fc.constantFrom("decision", "decision", "pitfall", "followup", "breadcrumb"),
      replaces: fc.option(fc.nat(), { freq: 2 }),
    }),
    { minLength: 1, maxLength: 4 },
  ),
});

test("leaving out sealed sessions, and searching in place of parsing, gives the files of a full pass", () => {
  const seen = { skipped: 0, archived: 0, removed: 0, duplicates: 0 };
  const property = fc.property(fc.array(step, { minLength: 8, maxLength: 14 }), (steps) => {
    const [files, sessions, forgotten, past] = [new Map(), [], new Set(), []];
    for (const [number, { action, target, workstream, entries }] of steps.entries()) {
      const paths = [...archivesIn(files), layout.durable];
      const ids = [...sessions.flatMap((one) => one.entries.map(({ id }) => id)), ...idsIn(files, paths)];
      const [id = "none", index] = [ids[target % ids.length], target % sessions.length];
      const edit = (path, change) => files.has(path) && files.set(path, change(files.get(path)));
      const land = () => {
        const whole = entries.map(({ replaces, ...entry }) => ({
          ...entry,
          supersedes: replaces === null || ids.length === 0 ? [] : [ids[replaces % ids.length]],
        }));
        sessions.push(sessionOf(number, whole, { workstream_slug: workstream, closes: target % 3 ? [] : [id] }));
      };
      const actions = {
        land,
        remove: () => sessions.splice(0, Infinity, ...sessions.map((one) => removeEntries(one, new Set([id])))),
        delete: () => paths.map((path) => edit(path, (text) => removeDurable(text, (line) => line.id === id))),
        abandon: () => sessions.splice(index, 1, updateMarker(sessions[index], { state: "abandoned" })),
        forget: () => (forgotten.size > 0 ? forgotten.clear() : forgotten.add(id)),
        unrecord: () => edit(layout.folded, (text) => text.replace(` ${id}`, "")),
        restore: () => files.set(layout.durable, past[target % past.length] ?? ""),
        unseal: () => edit(layout.folded, (text) => text.replaceAll(/ seal\.\w+| \w+\.judged/g, "")),
        type: () =>
          edit(
            paths[target % paths.length],
            (text) => `${text}\n- ${entries[0].text.split("\n")[0]} (source: 2020-01-01-old)\n`,
          ),
      };
      actions[number < 3 ? "land" : action]();

      const options = { forgotten, mostDurableBytes: 900 };
      const isSealed = sealsIn(readFoldRecord(files.get(layout.folded)), forgotten);
      const unsealed = sessions.filter((one) => !isSealed(one.id, blobIdOf(one.text)));
      const full = planOver(files, sessions, { ...options, isExhaustive: true });
      const quick = foldInto(files, unsealed, options);
      expect(quick).toEqual(full);
      past.push(files.get(layout.durable));
      seen.skipped += sessions.length - unsealed.length;
      for (const key of ["archived", "removed", "duplicates"]) seen[key] += quick[key];
    }
  });
  fc.assert(property, { seed: 16, numRuns: Number(process.env.FOLD_RUNS ?? 40) });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(5);
});

test("adding to an abridged file gives what adding to the whole file does", () => {
  const own = (text) => `- 2025-01-01: ${text} (source: a) <!-- memnyx id=a kind=fact -->\n`;
  const run = own("One") + own("Two\n  - Why: so") + own("__init__") + own("Four");
  const others = [
    "\n",
    "## Facts\n",
    "## Decisions\n",
    "```\n",
    "<!--\n",
    "<pre>\n",
    "Prose\n",
    "1. One\n",
    "a | b\n-|-\n",
    "---\n",
  ];
  const part = fc.constantFrom(run, run, run, own("Code\n  ```\n "), own("</pre>"), ...others);
  const promotions = ["fact", "decision"].map((kind) => ({
    entry: sessionOf(1, [{ kind, text: "A *new* one" }]).entries[0],
    date: "2025-01-02",
    source: "b",
  }));
  const add = (text) => shielded(text, promote(text, promotions));
  fc.assert(
    fc.property(fc.array(part, { maxLength: 10 }), (parts) => {
      expect(whileAbridged(parts.join(""), add)).toBe(add(parts.join("")));
    }),
    { seed: 16, numRuns: 300 },
  );
  expect(whileAbridged(run, (text) => String(text.split("\n").length - 1))).toBe("3");
});

test("a workstream takes many entries at once as it takes them one by one", () => {
  const entry = fc.record({
    text: fc.constantFrom("Ship it", "ship it.", "Ship it\n- [ ] Test it", "Test it", "Ship it\n\nWith care"),
    why: fc.constantFrom(undefined, "Asked for"),
    done: fc.boolean(),
  });
  const sources = fc.constantFrom("# W\n", "# W\n\n## Open Items\n\n1. [ ] Test it\n\n## Decisions\n\n* Ship it\n");
  const property = fc.property(sources, fc.array(entry, { maxLength: 6 }), (source, given) => {
    const followups = sessionOf(
      1,
      given.map((one) => ({ ...one, kind: "followup" })),
    ).entries;
    expect(addItems(source, followups)).toBe(followups.reduce((text, one) => addItems(text, [one]), source));
    const decisions = followups.map((one) => ({ ...one, kind: "decision", done: undefined }));
    expect(addDecisions(source, decisions, "")).toBe(
      decisions.reduce((text, one) => addDecisions(text, [one], ""), source),
    );
  });
  fc.assert(property, { seed: 16, numRuns: 100 });
});
