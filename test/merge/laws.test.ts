import fc from "fast-check";
import { expect, test } from "vitest";
import { merge } from "../../src/index.js";
import { parseDocument } from "../../src/markdown/document.js";
import { linesOf } from "../../src/markdown/lines.js";
import { blocksOf } from "../../src/merge/parts/blocks.js";
import { outlinesOf } from "../../src/merge/parts/outline.js";

const SETTINGS = { seed: 20260301, numRuns: Number(process.env.PROPERTY_RUNS ?? 300) };

const LINES = [
  ...["", "", "", "  ", "---", "===", "* * *", "# One", "## Two", "## Two", "### Three #", "## Status 2026-01-02"],
  ...[
    "text",
    "2026-01-02 text",
    "  7 more",
    "more text:",
    "**Bold**",
    "a | b",
    "|---|---|",
    "| 1 | 2 |",
    "> quote",
    "    code",
    "[a]: b",
    "\u00a0",
  ],
  ...[
    "- item",
    "- [ ] task",
    "* other",
    "-",
    "- - deep",
    "  - nested",
    "  wrapped",
    "\t- tab",
    "1. first",
    "2. second",
  ],
  ...["```", "  ```", "- ```", "<!--", "-->", "<div>", "- a | b", "crlf\r", "lone\rcr", "- id <!-- memnyx id=aa -->"],
];
const anyLines = fc.array(fc.constantFrom(...LINES), { maxLength: 25, size: "max" });
const toText = (lines) => lines.map((line) => `${line}\n`).join("");
const anyText = anyLines.map(toText);

test("parsing and printing gives back every byte", () => {
  const print = (part) => part.head + part.children.map((child) => child.gap + print(child)).join("");
  const law = (text) => {
    const { root, tail } = outlinesOf({ base: text, ours: "", theirs: "" }, {}).base;
    expect(print(root) + tail).toBe(text);
    expect(root.text + tail).toBe(text);
  };
  fc.assert(fc.property(anyText, law), SETTINGS);
});

test("the quick reading of plain blocks agrees with the Markdown parser", () => {
  const shapes = (blocks, offset) =>
    blocks
      .flatMap((block) => (block.type === "list" ? block.children : block))
      .map(({ type, start, end, text, children }) => {
        const nests = children.some((child) => child.type === "list" && child.start > start);
        return [type, start - offset, end - offset, type === "heading" && text, nests];
      });
  const law = (text) => {
    expect(shapes(blocksOf(linesOf(text)), 0)).toEqual(
      shapes(parseDocument(`\n${text.replaceAll(/\r(?!\n)/g, " ")}`).blocks, 1),
    );
  };
  fc.assert(fc.property(anyText, law), { ...SETTINGS, numRuns: SETTINGS.numRuns * 10 });
});

test("a change on one side, or the same change on both, is the result", () => {
  const law = (base, changed) => {
    for (const result of [merge(base, changed, base), merge(base, base, changed), merge(base, changed, changed)]) {
      expect(result).toEqual({ text: changed, conflicts: [], notices: [] });
    }
  };
  fc.assert(fc.property(fc.oneof(anyText, fc.string()), fc.oneof(anyText, fc.string()), law), SETTINGS);
});

test("in any text, a line that a side wrote is in the result, merged or between markers", () => {
  const splices = fc.array(fc.tuple(fc.nat(25), fc.nat(2), fc.constantFrom("", "- ", "  - ", "## ", "| ")), {
    maxLength: 4,
  });
  const apply = (lines, edits, name) =>
    edits.reduce((all, [at, count, lead], index) => all.toSpliced(at, count, `${lead}${name}${index}`), lines);
  const law = (lines, oursEdits, theirsEdits) => {
    const [ours, theirs] = [apply(lines, oursEdits, "red"), apply(lines, theirsEdits, "blue")];
    const { text, conflicts, notices } = merge(toText(lines), toText(ours), toText(theirs));
    expect(text.match(/^<{7} /gm) ?? []).toHaveLength(conflicts.length);
    const written = (all) => all.match(/(?:red|blue)\d/g)?.sort() ?? [];
    if (notices.length === 0) expect(written(text)).toEqual(written(toText([...ours, ...theirs])));
  };
  fc.assert(fc.property(anyLines, splices, splices, law), SETTINGS);
});

// A file of sections and items, each with a name of its own, and the edits that a side can make to it.

const anyFile = fc
  .array(fc.nat(4), { minLength: 1, maxLength: 4 })
  .map((sizes) =>
    sizes.map((size, s) => ({ title: `Topic${s}x`, items: Array.from({ length: size }, (_, i) => `[ ] old${s}${i}`) })),
  );
const anyEdits = fc.array(
  fc.record({ verb: fc.constantFrom("add", "add", "delete", "tick", "move", "section"), at: fc.nat(9), to: fc.nat(9) }),
  { maxLength: 5 },
);

function edited(file, edits, side) {
  const sections = structuredClone(file);
  for (const [step, { verb, at, to }] of edits.entries()) {
    const { items } = sections[at % sections.length];
    const index = to % (items.length || 1);
    if (verb === "add") items.splice(to, 0, `[ ] ${side}${step}`);
    if (verb === "section") sections.splice(to, 0, { title: `${side}${step}x`, items: [`[ ] ${side}${step}`] });
    if (verb === "delete") items.splice(index, 1);
    if (verb === "tick" && items[index]) items[index] = items[index].replace("[ ]", "[x]");
    if (verb === "move") sections[to % sections.length].items.push(...items.splice(index, 1));
  }
  return sections;
}

const printed = (file) =>
  file.map(({ title, items }) => `## ${title}\n\n${toText(items.map((item) => `- ${item}`))}`).join("\n");

/** Each item's line, with the heading that it stands under. */
function entriesIn(text) {
  return text.split(/^## /m).flatMap((section) => {
    const [title, ...lines] = section.split("\n");
    return lines.filter((line) => line.startsWith("- ")).map((line) => ({ name: line.slice(6), line, title }));
  });
}

const anyMerge = fc.tuple(anyFile, anyEdits, anyEdits).map(([file, ours, theirs]) => ({
  base: printed(file),
  ours: printed(edited(file, ours, "red")),
  theirs: printed(edited(file, theirs, "blue")),
}));

test("swapping the sides gives the same entries", () => {
  const law = ({ base, ours, theirs }) => {
    const [one, other] = [merge(base, ours, theirs), merge(base, theirs, ours)];
    const sorted = ({ text }) =>
      entriesIn(text)
        .map(({ title, line }) => `${title} ${line}`)
        .sort();
    expect(other.conflicts.length > 0).toBe(one.conflicts.length > 0);
    if (one.conflicts.length === 0) expect(sorted(other)).toEqual(sorted(one));
  };
  fc.assert(fc.property(anyMerge, law), SETTINGS);
});

test("no added item is lost or misplaced, no tick is lost, and no deleted item returns", () => {
  let clean = 0;
  const law = (versions) => {
    const { text, conflicts } = merge(versions.base, versions.ours, versions.theirs);
    if (conflicts.length > 0) return;
    clean++;
    const [base, ours, theirs, result] = [versions.base, versions.ours, versions.theirs, text].map(entriesIn);
    const has = (entries, name) => entries.some((entry) => entry.name === name);
    const added = [...ours, ...theirs].filter(({ name }) => !has(base, name));
    const kept = base.filter(({ name }) => has(ours, name) && has(theirs, name));
    const names = (entries) => entries.map(({ name }) => name).sort();
    expect(names(result)).toEqual(names([...added, ...kept]));
    expect(result).toEqual(expect.arrayContaining(added));
    const ticked = (entries) => new Set(names(entries.filter(({ line }) => line.includes("[x]"))));
    expect(ticked(result)).toEqual(ticked([...ours, ...theirs]));
  };
  fc.assert(fc.property(anyMerge, law), SETTINGS);
  // A merge that always stopped would keep this law too.
  expect(clean).toBeGreaterThan(SETTINGS.numRuns * 0.8);
});
