import fc from "fast-check";
import { expect, test } from "vitest";
import { LetterPattern } from "../../src/text/letter-pattern.js";

const matchesOf = (pattern, text) => Array.from(text.matchAll(pattern), (match) => [match.index, ...match]);

test.each(["L", "Lu", "Ll", "N", "M", "sc=Han", "Cc"])("a character is in \\p{%s} as Unicode has it", (name) => {
  const [source, whole] = [`\\p{${name}}`, new RegExp(`\\p{${name}}`, "u")];
  // Every character that counts as plain, and its neighbours.
  const blocks = [
    [0, 0x370],
    [0x2000, 0x2070],
    [0xfff0, 0x10000],
  ];
  const characters = blocks.flatMap(([from, to]) =>
    Array.from({ length: to - from }, (_, at) => String.fromCharCode(from + at)),
  );
  expect(characters.filter((one) => new LetterPattern(source).test(one) !== whole.test(one))).toEqual([]);
});

test.each([
  [String.raw`[\p{L}\p{M}\p{N}_$-]+`, "g"],
  [String.raw`[^\p{L}\d[\]]+(\p{Lu})?`, "g"],
  [String.raw`\[\p{L}+\]|(?<=\p{Ll})(?=\p{Lu})|\\\p{N}`, "g"],
  [String.raw`[^\p{M}]\p{M}*\p{Lu}`, "gi"],
])("%s finds what the expression itself does", (source, flags) => {
  const text = fc.string({ unit: fc.constantFrom(..."abKZ09 _$-[]\\\n’…\uFFFCéÉ\u0301漢٣ſ") });
  fc.assert(
    fc.property(text, (one) => {
      expect(matchesOf(new LetterPattern(source, flags).for(one), one)).toEqual(
        matchesOf(new RegExp(source, `${flags}u`), one),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});
