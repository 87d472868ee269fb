import { describe, expect, test } from "vitest";
import { merge } from "../../src/index.js";
import { conflictsOf, md, merged } from "./support.js";

const board = (open, done) => md("## Backlog", "", ...open, "", "## Done", "", ...done);

describe("both changes apply", () => {
  test.each([
    [
      "a tick and a rewording",
      "- [ ] Write docs",
      "- [x] Write docs",
      "- [ ] Write the user docs",
      "- [x] Write the user docs",
    ],
    [
      "a dated tick and a rewording",
      "- [ ] Add rate limiting",
      "- [x] Add rate limiting (done 2026-03-01)",
      "- [ ] Add rate limiting per user",
      "- [x] Add rate limiting per user (done 2026-03-01)",
    ],
    [
      "a tag and a rewording",
      "- Fix the login",
      "- [P1] Fix the login",
      "- Fix the login form",
      "- [P1] Fix the login form",
    ],
    ["a bullet and a rewording", "* Fix the login", "- Fix the login", "* Fix the login form", "- Fix the login form"],
    [
      "a link target and a rewording",
      "See [it](a) for mroe.",
      "See [it](b) for mroe.",
      "See [it](a) for more.",
      "See [it](b) for more.",
    ],
    [
      "neighbouring items",
      "- red one\n- blue two",
      "- red one!\n- blue two",
      "- red one\n- blue two?",
      "- red one!\n- blue two?",
    ],
    ["neighbouring fields", "**A:** 1\n**B:** 1", "**A:** 2\n**B:** 1", "**A:** 1\n**B:** 3", "**A:** 2\n**B:** 3"],
    [
      "padding and a cell",
      "|a|b|\n|-|-|\n|k|1|",
      "|a|b|\n|-|-|\n| k | 1 |",
      "|a|b|\n|-|-|\n|k|2|",
      "|a|b|\n|-|-|\n|k|2|",
    ],
    ["a heading's level and text", "## Plan\nx y", "### Plan\nx y", "## The plan\nx y", "### The plan\nx y"],
  ])("%s", (_, base, ours, theirs, expected) => {
    expect(merged(md(base), md(ours), md(theirs))).toBe(md(expected));
  });

  test("an item is ticked and moved, and reworded", () => {
    const base = board(["- [ ] Write docs", "- [ ] Ship"], ["- [x] Plan"]);
    const ours = board(["- [ ] Ship"], ["- [x] Plan", "- [x] Write docs"]);
    const theirs = base.replace("Write docs", "Write the docs");
    expect(merged(base, ours, theirs)).toBe(ours.replace("Write docs", "Write the docs"));
  });

  test("a list is reordered, and an item reworded", () => {
    const text = merged(md("- a b", "- c d", "- e f"), md("- e f", "- a b", "- c d"), md("- a b", "- c d", "- e f g"));
    expect(text).toBe(md("- e f g", "- a b", "- c d"));
  });

  test("a section is renamed and moved, and edited", () => {
    const [notes, other] = [md("## Notes", "", "- uses pnpm", "- needs Node"), md("## Other", "", "text")];
    const edit = (text) => text.replace("needs Node", "needs Node 20\n- has no CI");
    const ours = `${other}\n${notes.replace("Notes", "Toolchain")}`;
    expect(merged(`${notes}\n${other}`, ours, edit(`${notes}\n${other}`))).toBe(edit(ours));
  });

  test.each([
    ["its only", []],
    ["one of many an", ["", "## 1.0.0", "", "### Added", "", "- first"]],
  ])("a release leaves the other side's new entry unreleased, under %s Added", (_, older) => {
    const added = (...items) => ["", "### Added", "", ...items];
    const base = md("## Unreleased", ...added("- search"), ...older);
    const release = ["", "## 1.1.0", ...added("- search"), ...older];
    const text = merged(base, md("## Unreleased", ...release), base.replace("search", "search\n- export"));
    expect(text).toBe(md("## Unreleased", ...added("- export"), ...release));
  });

  test("a heading in a code fence is no section", () => {
    const base = md("## A", "", "```", "## B", "```", "", "- a");
    expect(merged(base, base + md("", "## B", "", "b"), base + md("- c"))).toBe(base + md("- c", "", "## B", "", "b"));
  });
});

describe.each([
  ["a paragraph", (text) => md("## Notes", "", text)],
  ["an item", (text) => md("- first", `- ${text}`, "- last")],
  ["an entry", (text) => md(`- ${text} <!-- memnyx id=aa kind=fact -->`)],
  ["a quote", (text) => md(`> ${text}`)],
  ["a wrapped item", (text) => md(`- ${text.replace("cached ", "cached\n  ")}`)],
])("the sentences of %s", (_, file) => {
  const base = "Tokens expire after an hour. They are cached in Redis, e.g. Sessions. Run `make. Test` to check it.";
  const [first, second] = [(text) => text.replace("an hour", "a day"), (text) => text.replace("Redis", "Valkey")];

  test.each([
    ["two neighbours are edited", first, second],
    ["the first and the last are edited", first, (text) => text.replace("check it", "be sure")],
    ["one is edited and one added", (text) => text.replace("check it", "be sure"), (text) => `${text} Ask Ann first.`],
    ["one is edited and one deleted", second, (text) => text.replace("Tokens expire after an hour. ", "")],
  ])("merge where %s", (_, ours, theirs) => {
    expect(merged(file(base), file(ours(base)), file(theirs(base)))).toBe(file(ours(theirs(base))));
  });

  test.each([
    ["one is edited twice", first, (text) => text.replace("Tokens", "Keys")],
    ["one is edited around an abbreviation", second, (text) => text.replace("Sessions", "Carts")],
    ["one is edited around code", (text) => text.replace("Run", "Try"), (text) => text.replace("check", "prove")],
    ["one is edited and deleted", first, (text) => text.replace("Tokens expire after an hour. ", "")],
    ["both add one at the end", (text) => `${text} Ask Ann.`, (text) => `${text} Never ask.`],
    ["both add one, in two places", (text) => `Ask Ann first. ${text}`, (text) => `${text} Ask Ann first.`],
  ])("conflict where %s", (_, ours, theirs) => {
    conflictsOf(file(base), file(ours(base)), file(theirs(base)));
  });
});

describe("a deletion stays", () => {
  test("beside an addition", () => {
    expect(merged(md("- a", "- b"), md("- a"), md("- a", "- b", "- c"))).toBe(md("- a", "- c"));
  });

  test("when the other side only moved the item", () => {
    const base = board(["- write docs", "- ship"], ["- plan"]);
    const deleted = board(["- ship"], ["- plan"]);
    expect(merged(base, deleted, board(["- ship"], ["- plan", "- write docs"]))).toBe(deleted);
  });

  test("and takes no line from a new section that happens to have the same one", () => {
    const task = (name, text) => md("", `## ${name}`, "", text, "", "**Effort:** S");
    const [top, added] = [md("# Tasks"), task("Search", "Index every page nightly.")];
    expect(merged(top + task("Login", "Support passkeys on all devices."), top, top + added)).toBe(top + added);
  });

  test("where each side closes an item of a backlog and opens another", () => {
    const backlog = (...items) => md("## Backlog", "", ...items);
    expect(merged(backlog("- old"), backlog("- red"), backlog("- blue"))).toBe(backlog("- red", "- blue"));
  });
});

describe("a disagreement is a conflict", () => {
  const list = (...middle) => md("## Stack", "", "- first", ...middle, "- last");

  test.each([
    ["one item reworded two ways", ["- use MySQL"], ["- use SQLite"], "changed"],
    ["one item replaced two ways", ["- red"], ["- blue"], "changed"],
    ["an edit against a deletion", ["- use Postgres 16"], [], "deleted"],
    ["a loose rewording against a deletion", ["- Postgres is what we run"], [], "deleted"],
    ["a nested addition against a deletion", ["- use Postgres", "  - version 16"], [], "deleted"],
  ])("%s", (_, ours, theirs, reason) => {
    const conflicts = conflictsOf(list("- use Postgres"), list(...ours), list(...theirs));
    expect(conflicts).toEqual([
      { line: 4, reason, base: md("- use Postgres"), ours: md(...ours), theirs: md(...theirs) },
    ]);
  });

  test.each([
    ["a bold name", (word) => md(`- **Use ${word}** for storage`)],
    ["a row's first cell", (word) => md("| name | role |", "|---|---|", `| ${word} | storage |`)],
    ["a heading", (word) => md(`## ${word}`, "", "It holds the data.")],
    ["an empty section", (word) => md("# T", "", `## ${word}`)],
    ["a whole section", (word) => md(`## ${word}`, "", `${word}!`)],
  ])("%s changed two ways", (_, file) => {
    expect(conflictsOf(file("Postgres"), file("MySQL"), file("SQLite"))).toMatchObject([{ reason: "changed" }]);
  });

  test("a paragraph replaced by a list on one side and by other words on the other", () => {
    conflictsOf(md("We use npm."), md("- pnpm only"), md("Yarn it is."));
  });

  test("an item moved out of a section that the other side deleted", () => {
    const base = board(["- ship"], ["- plan", "- write docs"]);
    conflictsOf(base, md("## Backlog", "", "- ship"), board(["- ship", "- write docs"], ["- plan"]));
  });

  test("a tick does not pass to another item that took its place", () => {
    conflictsOf(list("- [ ] red"), list("- [x] red"), list("- [ ] blue"));
    const templated = (...numbers) => md(...numbers.map((number) => `- [ ] fix bug ${number}`));
    conflictsOf(templated(1, 2), templated(1, 3), templated(1, 2).replace("[ ] fix bug 2", "[x] fix bug 2"));
  });

  test("both sides tick an item, and one changes what it says", () => {
    conflictsOf(list("- [ ] run lint and tests"), list("- [x] run lint and tests"), list("- [x] run lint"));
  });

  test("an addition to a deleted section", () => {
    const [kept, gone] = [md("## A", "", "a"), md("", "## B", "", "- b")];
    expect(conflictsOf(kept + gone, kept, kept + gone + md("- c"))).toMatchObject([{ reason: "deleted", ours: "" }]);
  });

  test("an item ticked and moved against its deletion, which git would bring back", () => {
    const base = board(["- [ ] write docs", "- [ ] ship"], ["- [x] plan"]);
    conflictsOf(
      base,
      base.replace("- [ ] write docs\n", ""),
      board(["- [ ] ship"], ["- [x] plan", "- [x] write docs"]),
    );
    conflictsOf(md("- a", "- [ ] b", "- c"), md("- a", "- c"), md("- a", "- c", "- [x] b"));
  });

  test("an item moved to two sections", () => {
    const file = (a, b, c) => md("## A", "- a", ...a, "## B", "- b", ...b, "## C", "- c", ...c);
    const conflicts = conflictsOf(file(["- it"], [], []), file([], ["- it"], []), file([], [], ["- it"]));
    expect(conflicts.map(({ reason }) => reason)).toEqual(["moved", "moved"]);
  });

  test("an item moved into a section that the other side deleted: neither wording is lost", () => {
    const base = board(["- write docs", "- ship"], ["- plan"]);
    const { text } = merge(
      base,
      board(["- ship"], ["- plan", "- write docs"]),
      md("## Backlog", "", "- write docs now", "- ship"),
    );
    expect(text).toContain("<<<<<<<");
    expect(text).toContain("- write docs now");
  });
});

describe("the later snapshot stands", () => {
  test.each([
    "Last updated: DATE",
    "> **Last Updated:** DATE",
    "_Updated DATE by a script_",
    "**Status** (DATE): fine",
  ])("%s", (line) => {
    const file = (day) => md("# T", "", line.replace("DATE", `2026-03-0${day}`), "", "text");
    expect(merged(file(1), file(3), file(2))).toBe(file(3));
    expect(merge(file(1), file(2), file(3)).notices).toEqual([expect.stringMatching(/03-02.* gave way .*03-03/)]);
  });

  test("a date that is no stamp is a conflict", () => {
    conflictsOf(md("Deadline: 2026-03-01"), md("Deadline: 2026-03-02"), md("Deadline: 2026-03-03"));
  });

  const inHeading = (title) => (day, text) => md(`## ${title} (2026-03-0${day})`, "", text, "", "## Stack", "", "- x");
  const inBody = (day, text) => md("## Status", "", `As of 2026-03-0${day}:`, "", text, "", "## Stack", "", "- x");

  test.each([inHeading("🚦 Current Status"), inBody])("a dated Status section", (file) => {
    const [base, early, late] = [file(1, "Planning."), file(2, "Building it."), file(3, "- Shipped")];
    expect(merged(base, early + md("- y"), late)).toBe(late + md("- y"));
    expect(merge(base, early, late).notices).toEqual([expect.stringMatching(/03-02 gave way to that of 2026-03-03/)]);
    conflictsOf(base, early, file(2, "Blocked."));
  });

  test("the policies say which sections are snapshots", () => {
    const versions = (file) => [file(1, "Planning."), file(2, "Building."), file(3, "Shipped.")];
    const [base, early, late] = versions(inHeading("Focus"));
    expect(merged(base, early, late, { sections: { Focus: "replace" } })).toBe(late);
    const [before, ours, theirs] = versions(inHeading("Status"));
    expect(merge(before, ours, theirs, { sections: { Status: "preserve" } }).text).toContain("Building.");
    expect(merge(base, early, late).text).toContain("Building.");
  });

  test("a Status section that both sides only added to keeps all, under the later date", () => {
    const status = (day, ...items) => md(`## Status (2026-03-0${day})`, "", "- a", ...items);
    expect(merged(status(1), status(2, "- red"), status(3, "- blue"))).toBe(status(3, "- red", "- blue"));
  });

  test("a Status section that is a log loses no line", () => {
    const log = (...days) => md("## Status", "", ...days.map((day) => `- 2026-03-0${day}: step ${day}`));
    expect(merged(log(1), log(2, 1), log(3, 1))).toBe(log(3, 2, 1));
  });
});
