import fc from "fast-check";
import { expect, test } from "vitest";
import { findCitations } from "../../src/model/entry/citations.js";
import { KIND_NAMES } from "../../src/model/entry/entry.js";
import { normalizeText } from "../../src/model/entry/escaping.js";
import { parseSession } from "../../src/model/session/session.js";
import { addEntries, addProse, newSession, stampEntries, updateMarker } from "../../src/model/session/session-edits.js";
import { promote, readDurable } from "../../src/model/shared/durable.js";
import { oneLine } from "../../src/text/display.js";

const ID = "2026-05-01-feat-3fa9c1";
const AT = "2026-05-01T10:00:00+00:00";
const blank = () => newSession({ session_id: ID, state: "open", branch: "feat", started_at: AT }, "memory.md");
const entry = (id, text, more = {}) => ({
  id,
  kind: "decision",
  text,
  evidence: [],
  supersedes: [],
  buildsOn: [],
  ...more,
});

const PIECES = [
  ..."\n,\n\n, ,    ,\t,\r\n,word,é,日本,- ,* ,1. ,# ,## Key Decisions,---,===,```,~~~,`,\\,> ,|,[x] ,[a]: b,<div>,<,&#27;,&amp;".split(
    ",",
  ),
  ..."<!--,-->,<!-- memnyx id=abc kind=fact -->,- Why: no,\u001b[2J,\u0000,\u202e,\u2028,<<<<<<< a,>>>>>>> b,session_id: x,(source: x)".split(
    ",",
  ),
];
const hostile = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 12 })
  .map((pieces) => normalizeText(pieces.join("")));
const text = hostile.filter((value) => value !== "");
const seeded = { seed: 20260501, numRuns: Number(process.env.FUZZ_RUNS ?? 1500) };

test("any text stays the text of one entry", () => {
  const property = fc.property(text, hostile, fc.constantFrom(...KIND_NAMES), (given, reason, kind) => {
    const why = oneLine(reason) || undefined;
    const session = [
      entry("aaa", "Before", { kind }),
      entry("bbb", given, { kind, why }),
      entry("ccc", "After", { kind }),
    ].reduce((current, added) => addEntries(current, [added]), blank());
    expect(session.entries.map((one) => [one.id, one.kind, one.text, one.why])).toEqual([
      ["aaa", kind, "Before", undefined],
      ["bbb", kind, given, why],
      ["ccc", kind, "After", undefined],
    ]);
    expect(session.text).not.toMatch(/[^\P{Cc}\n\t]/u);
  });
  fc.assert(property, seeded);
});

test("any text stays the text of one line of durable memory", () => {
  const property = fc.property(text, (given) => {
    const promotions = [entry("aaa", given), entry("bbb", "After")].map((one) => ({
      entry: one,
      date: "2026-05-01",
      source: ID,
    }));
    expect(readDurable(promote(undefined, promotions)).map((one) => [one.id, one.text, one.source])).toEqual([
      ["aaa", given, ID],
      ["bbb", "After", ID],
    ]);
  });
  fc.assert(property, seeded);
});

test("any goal adds no entry and hides none, and any marker value reads back", () => {
  const property = fc.property(text, (given) => {
    const session = updateMarker(addProse(addEntries(blank(), [entry("aaa", "Kept")]), "Goal", given), {
      agent: given,
    });
    expect(session.entries.map(({ id }) => id)).toEqual(["aaa"]);
    expect(session.marker).toMatchObject({ agent: given, state: "open" });
  });
  fc.assert(property, seeded);
});

test.each([">quoted", ">", "+", "1.", "2) two", "1\\. one"])("the goal %s stays a paragraph and reads back", (goal) => {
  const session = addProse(blank(), "Goal", goal);
  expect(session.goal).toBe(goal);
  expect(session.document.blocks.map(({ type }) => type).slice(0, 3)).toEqual(["heading", "heading", "paragraph"]);
});

test("a kind of file is no cited path", () => {
  const found = findCitations("Use tabs in every Makefile, add a package.json, and keep a src/app.ts or go.mod.");
  expect(found.filter(({ form }) => form === "path").map(({ ref }) => ref)).toEqual(["src/app.ts", "go.mod"]);
});

test("a damaged session file gives a session or an error with a next step, never a crash", () => {
  const whole = addEntries(blank(), [entry("aaa", "One"), entry("bbb", "Two")]).text;
  const property = fc.property(fc.nat(whole.length), fc.nat(40), hostile, (at, cut, inserted) => {
    const damaged = whole.slice(0, at) + inserted + whole.slice(at + cut);
    try {
      expect(parseSession(damaged, ID, "memory.md").text).toBe(damaged);
    } catch (error) {
      expect(error).toMatchObject({ name: "MemnyxError", hint: expect.stringMatching(/\w/) });
    }
  });
  fc.assert(property, seeded);
});

const TYPED = `${blank().text.replace("## Approach", "- Use a queue\n\n## Approach")}\n## Scratch\n\n\`\`\`md\n## Key Decisions\n- Not an entry\n\`\`\`\n`;

test.each([
  ["a BOM", (saved) => `\uFEFF${saved}`],
  ["CRLF", (saved) => saved.replaceAll("\n", "\r\n")],
  ["lone CRs", (saved) => saved.replaceAll("\n", "\r")],
  ["no final newline", (saved) => saved.trimEnd()],
  ["stars", (saved) => saved.replace("- Use", "*   Use")],
  ["numbers", (saved) => saved.replace("- Use", "1) Use")],
  ["an emoji heading in lower case", (saved) => saved.replace("## Key Decisions", "## 🔑 key decisions:")],
  ["a setext heading", (saved) => saved.replace("## Key Decisions", "Key Decisions\n---")],
])("a file saved with %s has the same entries, and an update keeps its other bytes", (_, save) => {
  const session = parseSession(save(TYPED), ID, "memory.md");
  const essence = ({ entries }) => entries.map(({ id, kind, text }) => ({ id, kind, text }));
  expect(essence(session)).toEqual(essence(parseSession(TYPED, ID, "memory.md")));
  expect(essence(session)).toMatchObject([{ kind: "decision", text: "Use a queue" }]);

  const updated = stampEntries(addEntries(session, [entry("bbb", "Added")]), AT);
  expect(updated.entries.map(({ text }) => text)).toEqual(["Use a queue", "Added"]);
  const withoutOurs = updated.text.replace(/^(entries:|.*Added).*(?:\r?\n|\r)/gm, "").replace(/ <!-- memnyx.*-->/, "");
  expect(withoutOurs).toBe(session.text);
});
