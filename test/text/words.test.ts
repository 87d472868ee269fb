import fc from "fast-check";
import { expect, test } from "vitest";
import { wordsOf } from "../../src/text/words.js";

test("the shortcut for plain ASCII gives the same words as the full reading", () => {
  const text = fc.string({ unit: fc.constantFrom(..."abAB1_ -.'\n"), maxLength: 12 });
  // A dash that is not ASCII adds no word, and rules the shortcut out.
  const property = fc.property(text, (given) => void expect(wordsOf(given)).toEqual(wordsOf(`${given} —`)));
  fc.assert(property, { seed: 5, numRuns: 2000 });
});
