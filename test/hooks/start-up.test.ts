import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE } from "../support/sandbox.js";

test("what every git hook runs imports none of Node's modules that are slow to load", () => {
  const code = readFileSync(join(PACKAGE, "dist/base.cjs"), "utf8");
  const imported = Array.from(code.matchAll(/\bload\("(node:[^"]+)"\)/g), ([, name]) => name);
  expect(new Set(imported)).toEqual(new Set(["node:fs", "node:path"]));
});
