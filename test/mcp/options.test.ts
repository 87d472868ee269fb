import { expect, test } from "vitest";
import * as z from "zod/mini";
import { parseCommandLine } from "../../src/cli/program.js";
import { TOOLS } from "../../src/mcp/tools.js";

test.each([
  [
    ["remember", "Use cookies", "--kind", "fact", "--builds-on", "a", "--builds-on", "b", "--private"],
    { text: "Use cookies", kind: "fact", buildsOn: ["a", "b"], private: true },
  ],
  [["recall", "token", "refresh", "--limit", "3"], { query: "token refresh", limit: 3 }],
  [["reconcile", "TODO.md", "-y", "--keep-flagged"], { file: "TODO.md", yes: true, keepFlagged: true }],
])("the command line %j gives the options that the tool of that name takes", async (argv, expected) => {
  const { options } = await parseCommandLine(argv);
  expect(options).toEqual(expected);
  expect(z.strictObject(TOOLS[argv[0]].input).parse(options)).toEqual(expected);
});

test.each([
  [["recall", "--limit", "0"], { limit: 0 }],
  [["remember", "Text", "--decay", "never"], { text: "Text", decay: "never" }],
  [["remember"], {}],
])("both refuse %j", async (argv, input) => {
  await expect(parseCommandLine(argv)).rejects.toMatchObject({ code: "usage" });
  expect(z.strictObject(TOOLS[argv[0]].input).safeParse(input).success).toBe(false);
});
