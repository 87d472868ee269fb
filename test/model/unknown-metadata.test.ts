import { describe, expect, test } from "vitest";
import { merge } from "../../src/index.js";
import { renderEntry } from "../../src/model/entry/entry-syntax.js";
import { parseSession } from "../../src/model/session/session.js";
import { stampEntries } from "../../src/model/session/session-edits.js";
import { absorbFile, combineVersions } from "../../src/model/session/session-versions.js";
import { addToDailyLog, breadcrumbsOf } from "../../src/model/shared/daily-log.js";
import { promote, readDurable } from "../../src/model/shared/durable.js";
import { foldWorkstream, workstreamKeys } from "../../src/model/shared/workstream-fold.js";

const ID = "2026-05-01-feat-3fa9c1";
const AT = "2026-05-01T10:00:00Z";

function session(state, ...body) {
  const marker = `format: 1\nsession_id: ${ID}\nstate: ${state}\nstarted_at: ${AT}\nworkstream_slug: auth`;
  return parseSession(`---\n${marker}\n---\n\n# Memory\n\n${body.join("\n")}\n`, ID, "memory.md");
}

describe.each([
  ["an unknown key", "future=x"],
  ["an unknown kind", "kind=insight"],
  ["an unknown decay and time", "at=someday decay=never"],
  ["words that are no pair", 'pinned note="a b a"'],
])("%s", (_, newer) => {
  const item = (id) => `- Entry ${id} <!-- memnyx id=${id} ${newer} -->`;
  const plain = "- Other <!-- memnyx id=other kind=decision -->";

  /** The entry's comment has what the newer version wrote, and no key twice. */
  function expectKept(text, id) {
    const comment = new RegExp(`Entry ${id}.*<!-- memnyx (id=.*) -->`).exec(text)?.[1] ?? "";
    expect(comment).toContain(newer);
    const keys = comment.match(/[\w-]+=/g);
    expect(keys).toEqual([...new Set(keys)]);
  }

  test("survives finalize's stamping, on a typed item and on a copied one", () => {
    const typed = session("open", "## Key Decisions", `- Entry typed <!-- memnyx ${newer} -->`, item("a"));
    const copied = session("open", "## Key Decisions", item("a"), item("a").replace("Entry a", "Entry copy"));
    expectKept(stampEntries(typed, AT).text, "typed");
    expectKept(stampEntries(copied, AT).text, "copy");
  });

  test.each([false, true])("survives the journal's absorbing, when git put the file back: %s", (wentBack) => {
    const [having, lacking] = [session("open", "## Facts", item("a")), session("open", "## Key Decisions", plain)];
    expectKept(absorbFile({ file: lacking, journal: having, before: having, wentBack }).text, "a");
    expectKept(absorbFile({ file: having, journal: lacking, before: lacking, wentBack }).text, "a");
  });

  test.each(["open", "finalized"])("survives a rescue onto a copy that is %s", (state) => {
    const [having, lacking] = [session(state, "## Facts", item("a")), session(state, "## Key Decisions", plain)];
    expectKept(combineVersions(lacking, having, false).text, "a");
    expectKept(combineVersions(having, lacking, true).text, "a");
  });

  test.each(["", "- Entry a <!-- memnyx id=a -->\n"])("survives a merge with another key, from the base %j", (base) => {
    const [ours, theirs] = [`${item("a")}\n`, "- Entry a <!-- memnyx id=a supersedes=b -->\n"];
    for (const { text, conflicts } of [merge(base, ours, theirs), merge(base, theirs, ours)]) {
      expect(conflicts).toEqual([]);
      expect(text).toContain("supersedes=b");
      expectKept(text, "a");
    }
  });

  test("survives a fold into MEMORY.md, and is read from there", () => {
    const [entry] = session("finalized", "## Key Decisions", item("a")).entries;
    const durable = promote(undefined, [{ entry, date: "2026-05-01", source: ID }]);
    expectKept(durable, "a");
    expectKept(readDurable(durable).flatMap(renderEntry).join("\n"), "a");
  });

  test("survives a fold into the daily log", () => {
    const breadcrumbs = breadcrumbsOf(session("finalized", "## Breadcrumbs", item("a")));
    expectKept(addToDailyLog(undefined, "2026-05-01", breadcrumbs), "a");
  });

  test("survives a fold into a workstream", () => {
    const folded = session(
      "finalized",
      "## Key Decisions",
      item("a"),
      "## Follow-ups",
      item("b"),
      "## Status",
      item("c"),
    );
    const keys = new Set(["a", ...workstreamKeys(folded)]);
    const text = foldWorkstream(undefined, "auth", [{ session: folded, keys }]);
    for (const id of ["a", "b", "c"]) expectKept(text, id);
  });
});

test("two values for one metadata key are a conflict", () => {
  const item = (value) => `- Entry <!-- memnyx id=a future=${value} -->\n`;
  expect(merge(item("x"), item("y"), item("z")).conflicts).toHaveLength(1);
});
