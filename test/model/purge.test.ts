import { expect, test } from "vitest";
import { purgeEntry } from "../../src/model/session/purge.js";

const GONE = "- Wrong <!-- memnyx id=gone -->\n";

test.each([
  [`# M\n\n## Facts\n\n${GONE}\n## Risks\n\n- Kept\n`, "# M\n\n## Risks\n\n- Kept\n"],
  [`# M\n\n## Risks\n\n- Kept\n\n## Facts\n\n<!-- prettier-ignore -->\n${GONE}`, "# M\n\n## Risks\n\n- Kept\n"],
  [`# M\n\n## Facts\n\n### Auth\n\n${GONE}\n## Notes\n\n${GONE}`, "# M\n"],
  [`# M\n\n## Unused\n\n## Facts\n\nSome prose.\n\n${GONE}`, "# M\n\n## Unused\n\n## Facts\n\nSome prose.\n"],
  [`# M\n\n## Facts\n\n${GONE}- Kept\n`, "# M\n\n## Facts\n\n- Kept\n"],
  [`# M\n\n${GONE}`, "# M\n"],
])("in a finalized file, a heading goes with the last thing under it: %j", (before, after) => {
  expect(purgeEntry(before, "session", "gone", true).text).toBe(after);
});

test("a file that is still added to keeps its headings", () => {
  expect(purgeEntry(`# M\n\n## Facts\n\n${GONE}`, "MEMORY.md", "gone").text).toContain("## Facts\n");
});
