import { expect, test } from "vitest";
import { brief, recall } from "../../src/index.js";
import { parseFile } from "../../src/sources/formats/parse-file.js";
import { read as readSquad } from "../../src/sources/tools/squad.js";
import { record, Team } from "../support/team.js";

const read = (path, text) =>
  parseFile("foreign", path, text).entries.filter((one) => one.status || one.supersededBy === undefined);

const LESSONS = `# Lessons

This file is reset every month.

## 2026-02-03 Workers drop jobs on restart

- The queue is in memory.
- Drain it in \`src/queue.ts\` first.

## Migrations lock the orders table

### Problem

The deploy of the spring sale hung.

\`\`\`sql
ALTER TABLE orders ADD note text;
VACUUM orders;
\`\`\`

### Fix

Add columns as nullable.

## Invariants

- Prices are in cents
`;

test("a lesson is one entry, shown by its heading and gist and found by all its words", () => {
  const [workers, migrations, prices, ...others] = read("lessons.md", LESSONS);
  expect(others).toEqual([]);
  expect(workers).toMatchObject({
    kind: "pitfall",
    title: "Workers drop jobs on restart",
    text: "Workers drop jobs on restart: - The queue is in memory. - Drain it in `src/queue.ts` first.",
    date: "2026-02-03",
    line: 5,
    citations: [{ ref: "src/queue.ts", form: "path" }],
  });
  expect(migrations.text).toBe("Migrations lock the orders table: Add columns as nullable.");
  expect(migrations.terms).toContain("spring");
  expect(prices.decay).toBeUndefined();
});

test("a decision record has its name, date and status, and cites what its body links to", () => {
  const body = `## Context\n\nSee [it](../../src/rest.ts).\n\n## Decision\n\n${"All calls are gRPC. ".repeat(100)}`;
  const [entry] = read(
    "docs/ADRs/0042-grpc.md",
    `# Use gRPC\n\n- **Status:** Proposed\n- **Date:** 3 May 2026\n\n${body}`,
  );
  expect(entry).toMatchObject({ title: "Use gRPC", names: ["ADR-42"], status: "proposed", date: "2026-05-03" });
  expect(entry.text).toMatch(/^Use gRPC: (All calls are gRPC\. ){20,30}All calls are gRPC\.$/);
  expect(entry.citations).toContainEqual({ ref: "src/rest.ts", form: "mention" });
  const [site] = read("adrs/adr-7.md", `+++\n# A comment\ntitle = "Tabs"\n+++\n\n# Tabs\n\n<br />\n\nUse them.\n`);
  expect(site.text).toBe("Tabs: Use them.");
});

test.each([
  ["---\nstatus: superseded by 0009\n---\n# A\n", "superseded"],
  ["# A\n\n## Status\n\n**Rejected** in review\n", "rejected"],
  ["# A\n\n| | |\n|---|---|\n| Status | Deprecated |\n", "deprecated"],
  ["---\nstatus: retired (no longer used)\n---\n# A\n", "deprecated"],
  ["# ~~A~~\n", "superseded"],
  ["---\nstatus: superseded-in-part by 0009\n---\n# A\n", "accepted"],
  ["# A\n\nStatus: Accepted (its second part is superseded)\n", "accepted"],
  ["# A\n\n## Context\n\nB\n\n## Options\n\n**Status**: Rejected\n", undefined],
])("the status of %j is %s", (opening, status) => {
  const [entry] = read("adr/0001-a.md", `${opening}\n## Decision\n\nDo it.\n`);
  expect([entry.status, entry.supersededBy === undefined]).toEqual([
    status,
    status === undefined || status === "accepted",
  ]);
});

test.each([
  ["---\nlast_updated: 2025-05-03\ndate: 2024-01-01\n---\n# Status\n", "", "2025-05-03"],
  ["# Status\n\n**Last Updated:** May 3, 2025\n", "", "2025-05-03"],
  ["# Status\n\n_Updated 3rd May 2025_\n", "", "2025-05-03"],
  ["# Status\n\n> Owner: Ada | Last updated: 2025/05/03\n", "", "2025-05-03"],
  ["# Status\n\n<!-- Last updated: 2025-05-03 10:00 UTC -->\n", "", "2025-05-03"],
  ["# Status\n\n## Last updated\n\n2025-05-03\n", "", "2025-05-03"],
  ["# Status\n", "\n---\n*Last updated: May 2025*\n", "2025-05-31"],
  ["# Status\n\nLast updated: May 3\n", "", undefined],
])("%j%j dates its file", (opening, footer, date) => {
  const entries = read("status.md", `${opening}\n## Progress\n\n- The export is half done\n${footer}`);
  expect(entries.map((entry) => [entry.text, entry.date])).toEqual([["The export is half done", date]]);
});

test("records that were pasted into one file keep their parts", () => {
  const pasted = (title) =>
    `## ${title}\n\n## Context\n\nIt was slow.\n\n## Decision\n\n${title} it is.\n\n## Examples\n\nMany.\n\n`;
  const entries = read("decisions.md", `# Decisions\n\n${pasted("Redis")}${pasted("Tabs")}`);
  expect(entries.map(({ text }) => text)).toEqual(["Redis it is.", "Tabs it is."]);
});

/** What the release at commit 2107562 gave for these two files. */
const RELEASED_IDS = {
  preface: "457ba14763",
  inMemory: "78dd13dcfd",
  drain: "7987758a64",
  problem: "5e644f6bd4",
  fix: "3344de3ba3",
  prices: "caf703e5cf",
  adr: "214d8b8ccd",
};
const ADR = "# 1. Use gRPC\n\n## Status\n\nAccepted\n\n## Decision\n\nAll calls are gRPC.\n";

test("the ids that the release gave to records and passages still resolve, and keep their effect", async () => {
  const { work } = new Team();
  work.commit({ ".claude/memory/lessons.md": LESSONS, "docs/adr/0001-grpc.md": ADR });
  const textOf = async (query) => (await recall(work.env, { query })).entries[0]?.text;
  const { preface, inMemory, drain, problem, fix, prices, adr } = RELEASED_IDS;
  expect(await textOf(preface)).toBe("This file is reset every month.");
  for (const id of [inMemory, drain]) expect(await textOf(id)).toMatch(/^Workers drop/);
  for (const id of [problem, fix]) expect(await textOf(id)).toMatch(/^Migrations lock/);
  expect(await textOf(prices)).toMatch(/Prices are in cents/);
  expect(await textOf(adr)).toMatch(/Use gRPC/);

  await record(work, "Backfill in batches", { buildsOn: Object.values(RELEASED_IDS) });
  await record(work, "The sale had another cause", { supersedes: [problem] });
  await record(work, "The queue is on disk now", { supersedes: [inMemory] });
  const texts = (await recall(work.env, { limit: 50 })).entries.map(({ text }) => text).join("\n");
  expect(texts).toContain("Migrations lock");
  expect(texts).not.toContain("Workers drop");
  const { text } = await brief(work.env, { intent: "backfill batches" });
  expect(text.match(/builds on Migrations lock/g)).toHaveLength(1);
  expect(text.match(/since superseded.*/g)).toEqual([expect.stringContaining("by The queue is on disk now")]);
});

test("a title that tells nothing by itself takes its file's subject, or the record's first words", () => {
  const [session] = read("sessions/2026-05-03-1200.md", "# Session (2026-05-03T12:00Z)\n\nMoved to pnpm. It works.\n");
  expect([session.title, session.text]).toEqual(["Moved to pnpm.", "Moved to pnpm. It works."]);
  const [commands] = read("memory/cli.md", "# The CLI\n\n## Commands\n\nEach is one file.\n");
  expect(commands.text).toBe("The CLI, Commands: Each is one file.");
  const values = "## Project state\n\n- **Phase:** beta\n- **Owner:** Ada\n- **Review:** weekly\n";
  expect(read("memory/now.md", values)).toMatchObject([{ kind: "status", title: "Project state" }]);
});

test("a heading in a script without spaces states a lesson too", () => {
  expect(read("lessons.md", "## 重启之前必须先清空队列\n\n- 队列在内存里\n- 否则任务丢失\n")).toHaveLength(1);
});

const POINTS =
  "## Context\n\nTests need it.\n\n## Decisions\n\n### 1. One overload\n\nIt is simpler.\n\n### 2. No cache\n\nIt is rare.\n\n## Related Files\n\n- `src/a.ts`\n";
const POINTS_GIST = "1. One overload: It is simpler. 2. No cache: It is rare.";

test("the points of a decision stay with it, and a record that was appended under it does not", () => {
  const titled = (title) => `# Decision: ${title}\n\n**Date:** 2026-03-07\n\n${POINTS.replaceAll("It", title)}\n`;
  const appended = "## Drop the old flag\n\n**Date:** 2026-03-09\n\nNobody sets it.\n";
  expect(read("decisions.md", titled("Reflection") + titled("Timeouts") + appended).map(({ title }) => title)).toEqual([
    "Decision: Reflection",
    "Decision: Timeouts",
    "Drop the old flag",
  ]);
  const alone = `# Decision: Reflection\n\n${POINTS}`;
  for (const entries of [read("memory/reflection.md", alone), readSquad(alone, ".squad/decisions/inbox/a.md").entries])
    expect(entries).toMatchObject([{ text: `Decision: Reflection: ${POINTS_GIST}` }]);
  const nested = `# Decisions\n\n## Reflection\n\n${POINTS.replaceAll(/^#/gm, "##")}`;
  expect(read("decisions.md", nested)).toMatchObject([{ text: `Reflection: ${POINTS_GIST}` }]);
});

test("a sub-point that is an entry of its own names its parent", () => {
  const text =
    "# Notes\n\n## Billing retries\n\n### 2a. Backoff\n\nIt doubles.\n\n### Consequences\n\nInvoices are late.\n";
  expect(read("notes.md", text).map(({ title }) => title)).toEqual([
    "Billing retries, 2a. Backoff",
    "Billing retries, Consequences",
  ]);
});

const QUESTIONS = ["What is the stack?", "Who deploys? *(see the runbook)*", "Why gRPC?", "What is next?"]
  .map((question, index) => `${index + 1}. ${question}\n`)
  .join("");

test.each([
  ["memory/check.md", `# Check\n\n## How to run\n\n- Answer from memory alone\n\n## Questions\n\n${QUESTIONS}`],
  ["memory/onboarding-quiz.md", QUESTIONS],
  [
    "docs/decision-records.md",
    '+++\ntitle = "ADRs"\n+++\n\n# ADRs\n\nThis section has our decisions.\n\n{{ toc() }}\n',
  ],
  ["docs/decisions.md", "# Decisions\n\nThey are listed below.\n\n- [Use gRPC](adr/1.md)\n- [Use tabs](adr/2.md)\n"],
  ["docs/decisions.md", "| Record | Status |\n|---|---|\n| [Use gRPC](adr/1.md) | Accepted |\n"],
])("%s is a quiz or an index, and no memory", (path, text) => {
  expect(read(path, text)).toEqual([]);
  expect(parseFile("foreign", path, text).entries).not.toEqual([]);
});

test("open questions, and lessons that link to a document, are memory", () => {
  expect(read("memory/open-questions.md", QUESTIONS)).toHaveLength(4);
  expect(read("lessons.md", "- [The runbook](docs/run.md) is out of date\n- Drain the queue first\n")).toHaveLength(2);
});

test("settings and a vision are read whole, and a list's caption is no entry", () => {
  const settings =
    "# Policy\n\n## Windows\n\n- working: 3 # sessions\n- active: 8\n\n## Review\n\n- every: 10\n- auto: false\n";
  expect(read("memory/policy.md", settings)).toMatchObject([{ title: "Policy" }]);
  const vision = "# Vision\n\n## For whom\n\n- Architects\n- Developers\n\n## Success\n\n- Nobody writes glue code\n";
  expect(read("memory/vision.md", vision)).toMatchObject([{ title: "Vision" }]);
  const captioned =
    "# Memory\n\n## Invariants\n\n> These never change.\n\n- Prices are in cents\n\n## Risks\n\n> The disk is full.\n\n- Logs grow\n";
  expect(read("MEMORY.md", captioned).map(({ text }) => text)).toEqual([
    "Prices are in cents",
    "The disk is full.",
    "Logs grow",
  ]);
});

test("age alone makes a status or a hand-off stale, and no accepted decision or rule", async () => {
  const { work } = new Team();
  const dated = (more, body) => `---\ndate: 2020-01-05\n${more}---\n${body}\n`;
  work.commit({
    "docs/adr/0001-grpc.md": dated("status: accepted\n", "# Use gRPC\n\nIt streams."),
    "docs/adr/0002-tabs.md": dated("status: accepted\ndecay: short\n", "# Use tabs\n\nFor now."),
    ".claude/rules/api.md": dated("paths: [src/**]\n", "# Validate\n\nAll input."),
    ".claude/rules/all.md": dated("", "# Be brief\n\nEverywhere."),
    "docs/handoffs/pay.md": dated("status: active\n", "# PAY-12 export\n\nHalf done."),
    "memory/status.md": dated("", "- The build is red"),
  });
  const { entries } = await recall(work.env, { limit: 20 });
  expect(Object.fromEntries(entries.map(({ path, stale }) => [path, stale]))).toEqual({
    "docs/adr/0001-grpc.md": false,
    "docs/adr/0002-tabs.md": true,
    ".claude/rules/api.md": false,
    ".claude/rules/all.md": false,
    "docs/handoffs/pay.md": true,
    "memory/status.md": true,
  });
});

test("a record that was proposed and then pasted again as approved is accepted", () => {
  const copy = (status) => `## Use reflection in tests\n\n**Status:** ${status}\n\nIt keeps methods protected.\n\n`;
  const statuses = read("decisions.md", copy("Proposed") + copy("Approved")).map(({ status }) => status);
  expect(new Set(statuses)).toEqual(new Set(["accepted"]));
});

test("a described note with one closing reason is one record", () => {
  const body =
    "## Sharing\n\n- Public links\n- Households\n\n## Export\n\n- CSV\n- JSON\n\n**Why:** From the review.\n";
  expect(read(".claude/memory/ideas.md", `---\ndescription: Feature ideas\n---\n${body}`)).toMatchObject([
    { title: "Feature ideas" },
  ]);
});
