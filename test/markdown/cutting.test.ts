import { expect, test } from "vitest";
import { cutAtItems } from "../../src/markdown/cutting.js";

test("a text is cut before its headings and outermost items, and not inside an item or a code block", () => {
  const front = "---\r\nstate: open\r\n---\r\n";
  const parts = ["Intro\n", "## Facts\n\n", "- One\n  - Why: nested\n", "2) Two\n```\n- code\n# too\n```\n", "* Three"];
  expect(cutAtItems(front + parts.join(""))).toEqual({ front, parts });
});
