import { expect, test } from "vitest";
import { withBlock, withoutBlock } from "../../src/setup/plan/blocks.js";

test("the user's lines after a block that lost its last line are never taken for ours", () => {
  const damaged = "# >>> memnyx\nours\n*.png binary\n";
  const added = withBlock(damaged, ["ours"]);
  expect(withBlock(added, ["ours"])).toBe(added);
  expect(withoutBlock(added)).toBe(damaged);
});
