import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDocument } from "yaml";
import { readFrontMatter, readLeniently } from "../../src/markdown/front-matter.js";

const word = fc.string({ unit: fc.constantFrom(..."ab01_-./+:ab01"), minLength: 1, maxLength: 5 });
const scalar = fc.oneof(
  word,
  word.map((text) => `"${text}"`),
  fc.string({ unit: fc.constantFrom(..."ab  ,():#"), maxLength: 6 }).map((text) => `"${text}"`),
);
const value = fc.oneof(
  scalar,
  fc.array(scalar, { maxLength: 3 }).map((items) => `[${items.join(", ")}]`),
);
const lines = fc.array(fc.tuple(fc.constantFrom("state", "entries", "pr", "work"), value), {
  minLength: 1,
  maxLength: 3,
});

test("plain front matter reads just as the YAML parser reads it", () => {
  const property = fc.property(lines, (pairs) => {
    const yaml = pairs.map(([key, text]) => `${key}: ${text}`).join("\n");
    const parsed = parseDocument(yaml, { schema: "failsafe", logLevel: "silent" });
    const expected = parsed.errors.length > 0 ? { status: "invalid" } : { status: "read", data: parsed.toJS() };
    expect(readFrontMatter(`---\n${yaml}\n---\n`)).toEqual({
      ...expected,
      reason: expected.data ? undefined : expect.any(String),
    });
  });
  fc.assert(property, { seed: 3, numRuns: 3000 });
});

test("invalid YAML is read line by line, and free text is never YAML", () => {
  const keys = 'type: "decision"\ntags: [a, b]\nsummary: Close #12';
  const data = { type: "decision", tags: ["a", "b"], summary: "Close #12" };
  expect(readLeniently(`---\n${keys}\n---\n`, "summary")).toEqual(data);
  expect(readLeniently(`---\n${keys}\ntitle: Fix: it\n---\n`)).toEqual({ ...data, title: "Fix: it" });
});

test("a key with a hyphen is read from front matter that is not valid YAML", () => {
  expect(readLeniently("---\ntitle: a: b\nlast-updated: 2026-05-03\n---\n")["last-updated"]).toBe("2026-05-03");
});
