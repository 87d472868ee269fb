import { expect, test } from "vitest";
import { recall, sources } from "../../src/index.js";
import { openScope } from "../../src/project/open/any-scope.js";
import { readMemory } from "../../src/sources/all.js";
import { parseFile } from "../../src/sources/formats/parse-file.js";
import { beginReading } from "../../src/sources/reading/reading.js";
import { toolSourceOf } from "../../src/sources/tools/table.js";
import { Team } from "../support/team.js";

async function read(path, text) {
  const { entries, problem } = parseFile("foreign", path, text, (await toolSourceOf(path)?.load())?.read);
  expect(problem).toBeUndefined();
  return entries.filter((one) => one.status || one.supersededBy === undefined);
}
const jsonLines = (...records) => records.map((one) => `${JSON.stringify(one)}\n`).join("");

test("mulch", async () => {
  const at = { recorded_at: "2026-03-04T23:40:06Z", classification: "tactical" };
  const text = jsonLines(
    {
      id: "mx-a1",
      type: "failure",
      description: "Locks time out.",
      resolution: "Use WAL.",
      evidence: { file: "db.ts" },
      ...at,
    },
    {
      id: "mx-b2",
      type: "decision",
      title: "SQLite",
      rationale: "One file.",
      supersedes: ["db:mx-c3"],
      dir_anchors: ["src"],
    },
    { id: "mx-c3", type: "hunch", guess: "Try MySQL", status: "deprecated" },
  );
  expect(await read("api/.mulch/expertise/db.jsonl", text)).toMatchObject([
    {
      id: "mx-a1",
      kind: "pitfall",
      text: "Locks time out. Fix: Use WAL.",
      date: "2026-03-04",
      evidence: ["api/db.ts"],
    },
    { kind: "decision", text: "SQLite: One file.", supersedes: ["mx-c3"], evidence: ["api/src/"], line: 2 },
    { kind: "note", text: "Try MySQL", status: "deprecated" },
  ]);
});

test("squad", async () => {
  const decisions =
    "# Decisions\n\n## Active\n\n### 2026-01-05: Tabs\n**By:** Mal\n**What:** Indent so.\n**Why:** Width.\n";
  expect(await read(".squad/decisions.md", decisions)).toMatchObject([
    { kind: "decision", text: "Tabs: **What:** Indent so. **Why:** Width.", date: "2026-01-05" },
  ]);
  const history =
    "# Project\n\n- **Owner:** Ada\n\n## Recent Work\n\n- Built it\n\n## Learnings\n\n- Seed before tests\n";
  expect(await read(".squad/agents/zoe/history.md", history)).toMatchObject([
    { kind: "pitfall", text: "Seed before tests" },
  ]);
});

test("ctx", async () => {
  const text = `# Learnings

<!-- INDEX:START -->
| Date | Learning |
|---|---|
| 2026-07-18 | Paths |
<!-- INDEX:END -->

<!--
## [YYYY-MM-DD] Title
-->
## [2026-07-18-110741] Paths

**Context**: Tests failed.

**Lesson**: They are memoized.

---

## [2026-01-02-030405] Clocks

~~Superseded by the one above~~

**Lesson**: Freeze them.
`;
  expect(await read(".context/LEARNINGS.md", text)).toMatchObject([
    { kind: "pitfall", title: "Paths", text: expect.stringContaining("They are memoized."), date: "2026-07-18" },
    { title: "Clocks", status: "superseded" },
  ]);
});

test("agent-memory", async () => {
  const text =
    "# Pitfalls\n\nKnown traps.\n\n## Logs\n<!-- @id: logs -->\n\nKeep off stdout.\n**Files:** a/b.go, c.go\n";
  expect(await read(".agent-memory/pitfalls.md", text)).toMatchObject([
    { kind: "pitfall", text: "Logs: Keep off stdout.", evidence: ["a/b.go", "c.go"] },
  ]);
});

test("compound-engineering, and not a manual's page of solutions", async () => {
  const text =
    "---\ntitle: Slow list\ndate: 2026-02-01\nproblem_type: performance\nsymptoms:\n  - timeouts\n---\n\n## Problem\n\nN+1.\n\n## Solution\n\nPreload.\n";
  expect(await read("docs/solutions/db/list.md", text)).toMatchObject([
    { kind: "pitfall", text: "Slow list: Preload.", date: "2026-02-01", terms: expect.stringContaining("timeout") },
  ]);
  expect(await read("docs/solutions/retail.md", "# For shops\n\nBuy our product.\n")).toEqual([]);
});

test.each([
  [".claude/rules/api.md", 'paths:\n  - "src/**/*.{ts,tsx}"\n  - lib/**', ["src/**/*.{ts,tsx}", "lib/**"]],
  [
    ".cursor/rules/api.mdc",
    "description: API\nglobs: *.ts, src/{a,b}/**\nalwaysApply: false",
    ["**/*.ts", "src/{a,b}/**"],
  ],
  [".cursor/rules/api.mdc", "globs: *.ts\nalwaysApply: true", undefined],
  ["web/.cursor/rules/api.mdc", 'globs: ["src/**", "a/*"]', ["web/src/**", "web/a/*"]],
  [".github/instructions/api.instructions.md", 'applyTo: "**/*.py,api/**"', ["**/*.py", "api/**"]],
  [".github/instructions/api.instructions.md", 'applyTo: "**"', undefined],
  [".kiro/steering/api.md", 'inclusion: fileMatch\nfileMatchPattern: "api/**"', ["api/**"]],
  [".windsurf/rules/api.md", "trigger: glob\nglobs: api/**, *.go", ["api/**", "**/*.go"]],
])("the rule in %s with %j", async (path, keys, globs) => {
  const [rule, ...others] = await read(path, `---\n${keys}\n---\n# Input\n\n- Validate it.\n- Log it.\n`);
  expect([rule.text, rule.kind, rule.globs, others]).toEqual([
    "Input: - Validate it. - Log it.",
    "preference",
    globs,
    [],
  ]);
});

test("a rule says which agents load it by themselves, also where each has its own copy", async () => {
  const { work } = new Team();
  work.commit({
    ".claude/rules/a.md": "Validate input.\n",
    ".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nValidate input.\n",
    ".kiro/steering/b.md": "Log errors.\n",
    ".kiro/steering/c.md": "---\ninclusion: manual\n---\nOnly when asked.\n",
  });
  const memory = await readMemory(beginReading(await openScope(work.env, {})));
  expect(memory.entries().map(({ text, loadedBy }) => [text, loadedBy])).toEqual([
    ["Validate input.", ["claude", "cursor"]],
    ["Log errors.", ["kiro"]],
  ]);
});

test("commitlore's trailers follow the branch", async () => {
  const { work } = new Team();
  const current = async (options = {}) => (await recall(work.env, options)).entries.map(({ text }) => text).sort();
  work.commit({ "src/cache.js": "1" }, "Cache carts\n\nRuled-out: Redis | one more\n  server\nRecord-Id: r-aaaaaa\n");
  work.commit({ "a.js": "1" }, "Prose\n\nLimit: this is no trailer,\nsince prose follows it.\n");
  work.commit({ "b.js": "1" }, "Freeze\n\nLimit: no deploys\nExpires: 2020-01-01\n");
  const first = "Cache carts: Ruled out: Redis (one more server).";
  expect(await current()).toEqual([first]);
  expect((await recall(work.env, { path: "src/cache.js" })).entries).toMatchObject([
    { id: "r-aaaaaa", path: null, delivery: null },
  ]);

  work.git("switch", "-qc", "topic");
  const squash = "Squash\n\nWarn: flush first\nRecord-Id: r-bbbbbb\nSupersedes: r-aaaaaa\n\nLimit: 1 GB\n";
  work.commit({ "c.js": "1" }, squash);
  expect(await current()).toEqual(["Squash: Limit: 1 GB.", "Squash: Warning: flush first."]);
  work.git("switch", "-q", "main");
  expect((await sources(work.env)).sources).toEqual([{ name: "commit trailers", entries: 1 }]);
  work.write(".memnyxrc", "sources:\n  exclude: [commit trailers]\n");
  expect(await current()).toEqual([]);
});

test("commitlore's notes add records, and change none that a message has", async () => {
  const { work } = new Team();
  const current = async () => (await recall(work.env)).entries.map(({ text }) => text).sort();
  const note = (text, commit = "HEAD") => work.git("notes", "--ref=commitlore", "add", "-f", "-m", text, commit);
  work.commit({ "a.js": "1" }, "Cache\n\nLimit: 1 GB\nRecord-Id: r-aaaaaa\n");
  work.commit({ "b.js": "1" }, "Squash");
  work.git("notes", "add", "-m", "Warn: another tool's note");
  expect(await current()).toEqual(["Cache: Limit: 1 GB."]);

  note("Limit: 9 GB\nRecord-Id: r-aaaaaa", "HEAD~");
  note("Warn: flush first\nRecord-Id: r-bbbbbb\n\nLimit: one writer");
  expect(await current()).toEqual([
    "Cache: Limit: 1 GB.",
    "Squash: Limit: one writer.",
    "Squash: Warning: flush first.",
  ]);
  work.git("reset", "-q", "--hard", "HEAD~");
  expect(await current()).toEqual(["Cache: Limit: 1 GB."]);
});
