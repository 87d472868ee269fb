import { expect, test } from "vitest";
import { brief, finalize, fold, recall, start } from "../../src/index.js";
import { parseDocument } from "../../src/markdown/document.js";
import { readRoster } from "../../src/sources/formats/roster-syntax.js";
import { DIR, record, Team } from "../support/team.js";

const TABLE =
  "| Agent | Role | KB authority |\n|---|---|---|\n| **Builder** | CTO | Writer |\n| Planner | PM | Exporter |\n";

test.each([
  TABLE,
  `\uFEFF${TABLE.replaceAll("\n", "\r\n")}`,
  "Name | Title | Surface\n--|--|--\nBuilder | CTO | CLI\nPlanner | PM | Desktop\n",
  "# Roster\n\n## Builder — CTO\n\n## Planner\n\n- **Role:** PM\n- **KB write:** no\n",
])("a roster is read from %j", (text) => {
  expect(readRoster(parseDocument(text), true)).toMatchObject([
    { name: "Builder", role: "CTO", authority: "writer" },
    { name: "Planner", role: "PM", authority: "exporter" },
  ]);
});

test("the brief says who reads, their last session and the documents that the intent calls for", async () => {
  const { work } = new Team();
  expect((await brief(work.env)).text).not.toMatch(/Agent:|Intent/);
  work.commit({ "CLAUDE.md": `# Rules\n\n${TABLE}`, "docs/RISK_REGISTER.md": "# Risks\n", "SCOPE_BOUNDARY.md": "" });
  for (const agent of ["builder", "planner"]) {
    await start(work.env, { agent });
    await finalize(work.env, { outcome: `Done by the ${agent}` });
  }

  const { text } = await brief(work.env, { intent: "Good morning Builder, review our security" });
  expect(text).toContain("Agent: Builder, CTO; writer.");
  expect(text).toContain("## Your last session\n- Outcome: Done by the builder");
  expect(text).toMatch(/## Living documents\nCLAUDE.md \(.*\), docs\/RISK_REGISTER.md \(known risks\)$/);
});

test("an exporter's entries are read at once, and reach shared memory only when a writer folds them", async () => {
  const { work } = new Team();
  work.commit({ "AGENT_ROSTER.md": TABLE });
  await start(work.env, { goal: "Hi Planner, plan the launch" });
  await record(work, "Launch in March");
  expect(await finalize(work.env, { fold: true })).toMatchObject({
    fold: null,
    warnings: expect.arrayContaining([expect.stringContaining("Planner is an exporter")]),
  });
  await record(work, "Launch in Europe first");
  expect((await finalize(work.env)).fold).toBeNull();
  await expect(fold(work.env, { agent: "Planner" })).rejects.toThrow("only a writer folds");
  expect(work.has(`${DIR}/MEMORY.md`)).toBe(false);
  expect((await recall(work.env, { query: "launch" })).total).toBe(2);

  expect((await fold(work.env, { agent: "Builder" })).promoted).toBe(2);
});
