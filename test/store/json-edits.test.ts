import fc from "fast-check";
import { expect, test } from "vitest";
import { removeJson, setJson } from "../../src/store/json-edits.js";
import { parseSettings } from "../../src/store/json-settings.js";

const gap = fc.constantFrom("", " ", "\n", "\n  ", "\r\n\t", " // note, }\n", " /* note, ] */ ");
const value = fc.constantFrom("1", '"https://a, b"', '["x"]', '{ "deep": [] }');

/** An object as someone may have typed it. */
const typed = fc
  .tuple(fc.constantFrom("", "\uFEFF"), fc.array(fc.tuple(gap, value, gap), { minLength: 1 }), fc.boolean(), gap)
  .map(([bom, members, trailingComma, end]) => {
    const body = members.map(([before, text, after], n) => `${before}"k${n}": ${text}${after}`).join(",");
    return `${bom}{${body}${trailingComma ? "," : ""}${end}}\n`;
  });

test("adding a key keeps the other values, and removing it gives back every byte", () => {
  const check = (text) => {
    const added = setJson(text, ["ours", "list", -1], { a: 1 }, "f");
    expect(parseSettings(added, "f")).toEqual({ ...parseSettings(text, "f"), ours: { list: [{ a: 1 }] } });
    expect(removeJson(added, ["ours"])).toBe(text);
  };
  fc.assert(fc.property(typed, check), { seed: 5, numRuns: 500 });
});

test("removing any key keeps the other values and every comment", () => {
  const check = (text, choice) => {
    const keys = Object.keys(parseSettings(text, "f"));
    const key = keys[choice % keys.length];
    const { [key]: _, ...rest } = parseSettings(text, "f");
    const removed = removeJson(text, [key]);
    expect(parseSettings(removed, "f")).toEqual(rest);
    expect(removed.match(/note/g)).toEqual(text.match(/note/g));
  };
  fc.assert(fc.property(typed, fc.nat(), check), { seed: 5, numRuns: 500 });
});

test("replacing a value keeps every other byte, and a repeated key elsewhere is no obstacle", () => {
  const text = '\uFEFF{ "//": 1, "//": 2,\r\n\t"scripts": {"prepare": /* why */ "a"} }';
  expect(setJson(text, ["scripts", "prepare"], "a && b", "f")).toBe(text.replace('"a"', '"a && b"'));
});

test.each([
  ['{\n"scripts": null}', 'f:2: "scripts" is not an object'],
  ['{"scripts": {}, "scripts": {}}', 'f:1: "scripts" is there twice'],
])("an edit of %j is refused with its line", (text, message) => {
  expect(() => setJson(text, ["scripts", "prepare"], "a", "f")).toThrow(message);
});
