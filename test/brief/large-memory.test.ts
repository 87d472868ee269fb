import { expect, test } from "vitest";
import { remindablesIn } from "../../src/brief/reminders/triggers.js";
import { toCatalog } from "../../src/search/catalog/cataloging.js";
import { indexEntry } from "../../src/search/catalog/indexing.js";
import { Memory } from "../../src/search/memory.js";

test("in a very large memory, the oldest entry still comes back at its error text", () => {
  const origin = { path: "MEMORY.md", root: "/top", format: "durable", reach: "here" };
  const pitfall = (number, when?) => {
    const at = new Date(Date.UTC(2020, 0, 1, number)).toISOString();
    const stored = { id: `id${number}`, kind: "pitfall", text: `Lesson ${number}`, at, when };
    return { ...indexEntry({ ...stored, evidence: [], supersedes: [], buildsOn: [] }), origin };
  };
  const entries = [pitfall(0, ["ECONNRESET"]), ...Array.from({ length: 12_000 }, (_, index) => pitfall(index + 1))];
  const remindables = remindablesIn(new Memory([toCatalog({ entries })]), undefined, "/top");
  expect(remindables.find(({ entry }) => entry.id === "id0")?.triggers).toContain("when:econnreset");
  expect(remindables).toHaveLength(4001);
});
