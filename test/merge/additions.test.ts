import { describe, expect, test } from "vitest";
import { merge } from "../../src/index.js";
import { conflictsOf, md, merged } from "./support.js";

describe("both sides add", () => {
  test.each([
    ["items", md("# T", "", "- one"), md("- entry from branch A"), md("- entry from branch B")],
    ["items of several lines", md("- one"), md("- red", "  and more", "  - nested"), md("- blue", "  - nested")],
    ["nested items", md("- one", "  - inner"), md("  - red"), md("  - blue")],
    ["items of a loose list", md("- one", "", "- two"), md("", "- red"), md("", "- blue")],
    ["items of a list that is all ones", md("1. one", "1. two"), md("1. red"), md("1. blue")],
    ["rows", md("| a | b |", "|---|---|", "| 1 | x |"), md("| 2 | y |"), md("| 3 | y |")],
    ["paragraphs", md("# T", "", "Intro."), md("", "We use red."), md("", "Blue is gone.")],
    [
      "sections with a common line",
      md("## One", "", "x"),
      md("", "## A", "", "**Effort:** S"),
      md("", "## B", "", "**Effort:** S"),
    ],
    ["sections between rules", md("## One", "", "x"), md("", "---", "", "## A", "a"), md("", "---", "", "## B", "b")],
    [
      "prose with the same code",
      md("Intro."),
      md("", "For red:", "", "```", "make", "```"),
      md("", "For blue:", "", "```", "make", "```"),
    ],
    [
      "sections under a heading that repeats",
      md("## Review", "", "First."),
      md("", "## Review", "", "Red."),
      md("", "## Review", "", "Blue."),
    ],
    [
      "link definitions",
      md("[1.0]: https://example.com/1"),
      md("[a]: https://example.com/a"),
      md("[b]: https://example.com/b"),
    ],
    [
      "the same words on two days",
      md("- 2026-01-01: ran the tests"),
      md("- 2026-01-02: ran the tests"),
      md("- 2026-01-03: ran the tests"),
    ],
    ["items under a label that repeats", md("- Fix: a", "- Fix: b"), md("- Fix: red"), md("- Fix: blue")],
  ])("%s: both stand, whole", (_, base, ours, theirs) => {
    expect(merged(base, base + ours, base + theirs)).toBe(base + ours + theirs);
  });

  test("the same item, in two places or with two bullets: it stands once", () => {
    const base = md("- one", "- two");
    expect(
      merged(base, md("- new", "- one", "- two"), md("- one", "- two", "- new", "- more")).match(/new/g),
    ).toHaveLength(1);
    expect(merged(base, base + md("- [ ] new"), base + md("- [x] new"))).toBe(base + md("- [x] new"));
  });

  test("the same heading: its items are joined under it", () => {
    const base = md("## Unreleased", "", "## 1.0.0", "", "### Added", "", "- first");
    const side = (item) => base.replace("\n\n", `\n\n### Added\n\n- ${item}\n\n`);
    expect(merged(base, side("red"), side("blue"))).toBe(side("red\n- blue"));
  });

  test("an item and a section at one place: the item stays under its own heading", () => {
    const base = md("## One", "", "- a");
    const section = md("", "## Two", "", "- b");
    expect(merged(base, base + section, base + md("- c"))).toBe(base + md("- c") + section);
  });

  test("an item and a captioned list at one place: the item stays in its own list", () => {
    const base = md("**Added:**", "- a");
    const list = md("", "**Removed:**", "- b");
    expect(merged(base, base + list, base + md("- c"))).toBe(base + md("- c") + list);
  });

  test("to sections with one heading: each item goes to its own", () => {
    const file = (first, second) => md("## Notes", "", "- apples", ...first, "", "## Notes", "", "- pears", ...second);
    expect(merged(file([], []), file(["- red"], []), file([], ["- blue"]))).toBe(file(["- red"], ["- blue"]));
  });

  test("sections before the closing note: it stays last", () => {
    const file = (date, ...lines) => md("## One", "", "x", "", ...lines, "---", "", `*Last updated: ${date}*`);
    const [red, blue] = [
      ["## Red", "", "r", ""],
      ["## Blue", "", "b", ""],
    ];
    const text = merged(file("2026-01-01"), file("2026-01-02", ...red), file("2026-01-03", ...blue));
    expect(text).toBe(file("2026-01-03", ...red, ...blue));
  });

  test.each(["_Nothing in flight._", "- None yet", "<!-- What belongs here. -->"])("in place of %s", (placeholder) => {
    const file = (...lines) => md("## Active", "", ...lines, "", "## Done");
    expect(merged(file(placeholder), file("- red"), file("- blue"))).toBe(file("- red", "- blue"));
  });

  test("lines to a drawn file tree", () => {
    const file = (...lines) => md("```", "app/", "├── src/", ...lines, "└── test/", "```");
    expect(merged(file(), file("├── bin/"), file("├── docs/"))).toBe(file("├── bin/", "├── docs/"));
  });

  test("the file itself", () => {
    const file = (...items) => md("# Notes", "", "Shared intro.", "", "## Facts", "", ...items);
    expect(merged("", file("- common", "- red"), file("- common", "- blue"))).toBe(file("- common", "- red", "- blue"));
  });
});

describe("both sides add one group", () => {
  const file = (...children) => md("- Core:", "  - fast", "- Parsers:", ...children);
  const long = (name) => `  - Added support for the ${name} format in the main reader of files`;

  test.each([
    ["other children", ["  - json"], ["  - yaml"], ["  - yaml"]],
    ["children with one category", ["  - Fix: json"], ["  - Fix: yaml"], ["  - Fix: yaml"]],
    ["children of one pattern", [long("JSON")], [long("YAML")], [long("YAML")]],
    ["another indent and bullet", ["  - json"], ["    * yaml", "      * tags"], ["  - yaml", "    * tags"]],
    ["numbered children", ["  1. json", "  2. csv"], ["  1. yaml"], ["  3. yaml"]],
  ])("with %s: it stands once, with both", (_, ours, theirs, added) => {
    const result = merge(md("- Core:", "  - fast"), file(...ours), file(...theirs));
    expect(result).toMatchObject({ text: file(...ours, ...added), conflicts: [] });
  });

  test("with two values for one name: a conflict", () => {
    conflictsOf(md("- Core:", "  - fast"), file("  - Depth: 8"), file("  - Depth: 9"));
  });
});

describe("a log keeps its order", () => {
  test.each([
    ["ISO dates", (day) => `## 2026-03-0${day}\n\ntext ${day}\n`],
    ["spelled dates", (day) => `- March ${day}, 2026: did ${day}`],
    ["times", (hour) => `## 0${hour}:30 work\n\n- did ${hour}\n`],
    ["versions", (minor) => `## 1.${minor + 7}.0\n\n- did ${minor}\n`],
  ])("with %s", (_, entry) => {
    const log = (...numbers) => `${md("# Log", "", ...numbers.map(entry)).trimEnd()}\n`;
    expect(merged(log(1, 2), log(1, 2, 4, 6), log(1, 2, 3, 5))).toBe(log(1, 2, 3, 4, 5, 6));
    expect(merged(log(2, 1), log(5, 3, 2, 1), log(6, 4, 2, 1))).toBe(log(6, 5, 4, 3, 2, 1));
  });
});

describe("two additions conflict", () => {
  test.each([
    [
      "one number for two decisions",
      md("## ADR-1: a", "", "x"),
      md("", "## ADR-2: red", "", "r"),
      md("", "## ADR-2: blue", "", "b"),
    ],
    [
      "one version for two releases",
      md("## 1.0.0", "", "- a"),
      md("", "## 1.1.0", "", "- red"),
      md("", "## 1.1.0", "", "- blue"),
    ],
    ["one list number for two items", md("1. a", "2. b"), md("3. red"), md("3. blue")],
    ["two rows for one name", md("| name | does |", "|---|---|", "| a | x |"), md("| b | red |"), md("| b | blue |")],
    ["two values for one label", md("- Host: a"), md("- Port: 80"), md("- Port: 8080")],
    ["two drafts of one item", md("- a"), md("- cache the token"), md("- cache the token for an hour")],
    ["two texts under one new heading", md("# T"), md("", "## Goal", "", "Red."), md("", "## Goal", "", "Blue.")],
    ["more lines for one sentence", md("We deploy"), md("on Mondays"), md("never on Fridays")],
  ])("%s", (_, base, ours, theirs) => {
    const [conflict, ...others] = conflictsOf(base, base + ours, base + theirs);
    expect(others).toEqual([]);
    expect(ours).toContain(conflict.ours);
    expect(theirs).toContain(conflict.theirs);
  });

  test("one id for two things, even far apart", () => {
    const base = md("- D1: a", "- D2: b", "- D3: c");
    expect(conflictsOf(base, md("- D4: red") + base, base + md("- D4: blue"))).toMatchObject([{ reason: "id" }]);
  });

  test("two rows for one name, even far apart", () => {
    const table = (...rows) => md("| name | value |", "|---|---|", ...rows);
    conflictsOf(
      table("| a | 1 |", "| b | 2 |"),
      table("| n | 5 |", "| a | 1 |", "| b | 2 |"),
      table("| a | 1 |", "| b | 2 |", "| n | 6 |"),
    );
  });

  test("two titles for one new file", () => {
    expect(conflictsOf("", md("# Red", "", "- a"), md("# Blue", "", "- b"))).toMatchObject([{ ours: md("# Red") }]);
  });

  test("one item under two headings, where git stops too", () => {
    const file = (open, done) => md("## Open", "", ...open, "- a", "", "## Done", "", ...done, "- b");
    const item = "- move the session store to Redis";
    conflictsOf(file([], []), file([item], ["- c"]), file([], [item]));
  });

  test("a paragraph that the other side has too, run together with the next", () => {
    const [added, old] = ["The cache is now cleared whenever a deploy finishes, on every host.", "Old\nnews\nhere."];
    conflictsOf(md(old), md(added, "", old), md(added, old));
  });

  test("lines of code at one place", () => {
    const code = (...lines) => md("```sh", "set -e", ...lines, "```");
    conflictsOf(code(), code("make red"), code("make blue"));
  });

  test("a row for a table that has gained a column", () => {
    const base = md("| a | b |", "|---|---|", "| 1 | x |");
    const wider = md("| a | b | c |", "|---|---|---|", "| 1 | x | y |");
    expect(conflictsOf(base, wider, base + md("| 2 | z |"))).toMatchObject([{ reason: "placement" }]);
  });

  test("an item for a list whose caption is gone", () => {
    const [allowed, banned] = [md("Always:", "", "- lint"), md("", "Never:", "", "- force-push")];
    conflictsOf(allowed + banned, allowed, allowed + banned + md("- skip tests"));
  });

  test("an addition after a fence that the other side left open", () => {
    const base = md("Intro.");
    conflictsOf(base, base + md("", "```", "open"), base + md("", "## Next"));
  });
});
