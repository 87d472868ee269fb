import fc from "fast-check";
import { expect, test } from "vitest";
import { mayMatch, TOKENS } from "../../src/model/scanning/tokens.js";

test("no pattern is left out of the scan of a text that it matches", () => {
  for (const [rule, pattern] of TOKENS) {
    // fast-check cannot make texts for assertions, and leaving them out only allows more.
    const shape = new RegExp(`^(?:${pattern.source.replaceAll(/\\b|\(\?<?[=!][^)]*\)/g, "")})$`);
    for (const token of fc.sample(fc.stringMatching(shape), { seed: 1, numRuns: 30 }))
      expect(mayMatch(pattern, token), rule).toBe(true);
  }
});

test("a pattern is left out only for characters that it must have", () => {
  expect(mayMatch(/abc?\d|xy[z]/, "ab1")).toBe(true);
  expect(mayMatch(/abc?\d|xy[z]/, "xyz")).toBe(true);
  expect(mayMatch(/abc?\d|xy[z]/, "a1 xz")).toBe(false);
});
