import { expect, test } from "vitest";
import { parseListItem } from "../../src/markdown/list-item.js";

test.each([
  ["  * [x] Ship it", { marker: "  * ", bullet: "*", checkbox: "[x] ", done: true, content: "Ship it" }],
  ["12) [ ]", { marker: "12) ", number: "12", done: false, content: "" }],
  ["- [~] Half done", { tick: "~", done: undefined, content: "Half done" }],
  ["- [x](link)", { checkbox: "", done: undefined, content: "[x](link)" }],
  ["-      code", { marker: "- ", content: "     code" }],
  ["**Bold** and -1", { marker: "", bullet: undefined, content: "**Bold** and -1" }],
])("%j is taken apart", (text, parts) => {
  expect(parseListItem(text)).toMatchObject(parts);
});
