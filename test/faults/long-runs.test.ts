import fc from "fast-check";
import { expect, test } from "vitest";
import { merge } from "../../src/index.js";
import { escapeText, unescapeText } from "../../src/model/entry/escaping.js";
import { parseFile } from "../../src/sources/formats/parse-file.js";
import { revise } from "../curation/support.js";

// Work that grows with the square of a run's length takes minutes at this size, and so runs past the time limit.
const LENGTH = 600_000;

test.each(["`", "*", " ", "1", ":", "(", "[", "\\", "<!---->"])(
  "a long run of %j is read, merged and edited",
  (unit) => {
    const line = `Status${unit.repeat(LENGTH / unit.length)}end`;
    const text = `## Facts\n\n- ${line}\n\n## ${line}\n`;
    expect(parseFile("durable", "MEMORY.md", text).entries.map((entry) => entry.text.slice(-3))).toEqual(["end"]);
    expect(parseFile("workstream", "auth.md", `${line}\n\n- [ ] Ship\n`).workstream.items).toHaveLength(1);
    expect(parseFile("foreign", "CONTEXT.md", text).entries).toHaveLength(1);
    const [ours, theirs] = [text.replace("- ", "- [x] "), text.replace("end", "close")];
    expect(merge(text, ours, theirs).text === theirs.replace("- ", "- [x] ")).toBe(true);
    expect(revise(text, { items: [{ text: "Ship" }] }).changes).toHaveLength(1);
  },
);

test("a long run of blank lines in a decision record is read", () => {
  const { entries } = parseFile("foreign", "docs/adr/0001-a.md", `# Use Redis\n\nIt is${"\n".repeat(LENGTH)}fast.\n`);
  expect(entries).toHaveLength(1);
});

test("a tag between backticks is escaped exactly where stored entries have it escaped", () => {
  const asStored = (line) =>
    line.replaceAll(/(`+)[^`]+\1|[^`]+/g, (part, ticks) => (ticks ? part : part.replaceAll("<", "\\<")));
  const line = fc.array(fc.constantFrom("`", "`", "``", "<b", " "), { maxLength: 12 }).map((all) => `a${all.join("")}`);
  const law = (text) => {
    expect(escapeText(text)).toBe(asStored(text));
    expect(unescapeText(asStored(text))).toBe(text);
  };
  fc.assert(fc.property(line, law), { seed: 3, numRuns: 1000 });
});
