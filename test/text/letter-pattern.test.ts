import fc from "fast-check";
import { expect, test } from "vitest";
import { LetterPattern } from "../../src/text/letter-pattern.js";

const matchesOf = (pattern, text) => Array.from(text.matchAll(pattern), (match) => [match.index, ...match]);

test.each(["L", "Lu", "Ll", "N", "M", "sc=Han", "Cc"])("every character is in \\p{%s} as Unicode has it", (name) => {
  const [pattern, whole] = [new LetterPattern(`\\p{${name}}`), new RegExp(`\\p{${name}}`, "u")];
  const characters = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
  expect(characters.filter((one) => pattern.test(one) !== whole.test(one))).toEqual([]);
});

test.each([
  [String.raw`[\p{L}\p{M}\p{N}_$-]+`, "g"],
  [String.raw`[^\p{L}\d[\]]+(\p{Lu})?`, "g"],
  [String.raw`\[\p{L}+\]|(?<=\p{Ll})(?=\p{Lu})|\\\p{N}`, "g"],
  [String.raw`[^\p{M}]\p{M}*\p{Lu}`, "gi"],
])("%s finds what the expression itself does", (source, flags) => {
  const pattern = new LetterPattern(source, flags);
  const text = fc.string({ unit: fc.constantFrom(..."abKZ09 _$-[]\\\n’…\uFFFCéÉ\u0301漢٣ſ") });
  fc.assert(
    fc.property(text, (one) => {
      expect(matchesOf(pattern.for(one), one)).toEqual(matchesOf(new RegExp(source, `${flags}u`), one));
    }),
    { seed: 1, numRuns: 500 },
  );
});
