import { expect, test } from "vitest";
import { claudeProjectName } from "../../src/agents/profiles/claude.js";
import { brief, recall, sources } from "../../src/index.js";
import { parseFile } from "../../src/sources/formats/parse-file.js";
import { record, Team } from "../support/team.js";

const NOTES = `# Notes

## Lessons learned

- Pin the base image <!-- created: 2026-01-05 -->
  - also in CI
- [ ] Remove the shim

Seed before you test.

**Why:** the fixtures assume it.

\`\`\`sh
# not a heading
- not an item
\`\`\`

### 2026-02-03 The queue drops jobs when it restarts

Drain it first.

It takes a minute.

## Risks

| Risk | Status |
|---|---|
| One region | Open |
| No backups | Closed |
`;

const summary = (text) =>
  parseFile("foreign", "notes.md", text).entries.map(({ id, kind, text, date, done }) => ({
    id,
    kind,
    text,
    date,
    done,
  }));

test("free-form notes give one entry for each passage, however they were saved", () => {
  expect(summary(NOTES)).toMatchObject([
    { kind: "pitfall", text: "Pin the base image \n- also in CI", date: "2026-01-05" },
    { kind: "followup", text: "Remove the shim", done: false },
    { kind: "pitfall", text: expect.stringMatching(/^Seed before.*assume it.*not an item\n```$/s) },
    { kind: "pitfall", text: expect.stringMatching(/restarts: Drain it first.*a minute\.$/s), date: "2026-02-03" },
    { kind: "risk", text: "Risk: One region; Status: Open" },
    { kind: "risk", done: true },
  ]);
  expect(summary(`\uFEFF${NOTES.replaceAll("\n", "\r\n")}`)).toEqual(summary(NOTES));
  expect(summary(NOTES.replaceAll("\n", "\r").replaceAll("- ", "-\u00A0"))).toEqual(summary(NOTES));
  expect(summary(NOTES.replace("- Pin", "* Pin").replace("- [ ]", "* [ ]"))).toEqual(summary(NOTES));
});

test("memory is found by convention and by the config, and read in place", async () => {
  const { work, sandbox } = new Team();
  const kb = (id, more, body) => `---\nkb_id: ${id}\ntype: decision\n${more}\n---\n${body}\n`;
  work.commit({
    "docs/kb/KB-20260101-0900-db.md": kb("KB-1", "superseded_by: KB-2", "# Database\n\nMySQL"),
    "docs/kb/KB-20260201-0900-db.md": kb("KB-2", "decay: permanent\nphase: a: b", "# Database\n\nPostgres"),
    "docs/kb/README.md": "How to use this folder",
    "docs/adr/0001-rest.md": "# Use REST\n\n## Status\n\nSuperseded by 2\n\n## Decision\n\nREST it is.\n",
    "docs/adr/0002-grpc.md": "# Use gRPC\n\n## Context\n\nLatency.\n\n## Decision\n\nAll calls are gRPC.\n",
    "content/kb/hours.md": "Support ends at five.",
    ".claude/memory/feedback_tests.md": "---\nname: tests\ntype: feedback\n---\nNo snapshots.\n",
    ".serena/memories/commands.md": "- Build with make",
    "memory-bank/activeContext.md": "Moving to the new queue.",
    "notes/a/ops.md": "- Page the on-call",
    "notes/a/other.md": "- Not listed",
    ".memnyxrc": "sources:\n  paths: ['notes/**/ops.md', missing]\n",
  });
  sandbox.folder("home").write(`.claude/projects/${claudeProjectName(work.path)}/memory/MEMORY.md`, "- Likes brevity");
  const linked = work.worktree("topic");

  const { entries, warnings } = await recall(linked.env, { limit: 50 });
  expect(entries.map(({ kind, text, delivery }) => `${kind}, ${delivery}: ${text}`).sort()).toEqual([
    "decision, landed: Database: Postgres",
    "decision, landed: Use gRPC: All calls are gRPC.",
    "note, landed: Build with make",
    "note, landed: Page the on-call",
    "note, landed: Support ends at five.",
    "note, null: Likes brevity",
    "preference, landed: No snapshots.",
    "status, landed: Moving to the new queue.",
  ]);
  expect(warnings).toEqual([expect.stringContaining("lists missing")]);
  expect((await recall(linked.env, { query: "latency" })).entries[0].source).toBe("docs/adr/0002-grpc.md");
  expect((await brief(linked.env)).text).toContain("## Permanent\n- decision: Database: Postgres (KB-2; docs/kb/");
  expect(linked.git("status", "--porcelain")).toBe("");

  await record(linked, "SQLite will do", { supersedes: ["KB-2"] });
  expect((await brief(linked.env)).text).not.toContain("Postgres");
  linked.write(".memnyxrc", "sources:\n  discover: false\n");
  expect((await sources(linked.env)).sources).toEqual([{ name: "sessions", entries: 1 }]);
});
