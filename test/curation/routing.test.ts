import { readdirSync, symlinkSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { nextRecord } from "../../src/curation/files/decision-records.js";
import { withIndexLine } from "../../src/curation/files/local-memory.js";
import { finalize, reconcile } from "../../src/index.js";
import { record, sessionPath } from "../support/team.js";
import { claudeFolder, NOW, outcomes, projectWith, STATUS, STATUS_FILE } from "./support.js";

const HOMES = {
  [STATUS_FILE]: STATUS,
  "AGENTS.md": "# Agents\n\n## Conventions\n\n- Run the linter\n",
  "docs/decisions/0007-use-node.md": "# 7. Use Node\n\n## Status\n\nAccepted\n",
};
const run = (work, options = {}) => reconcile(work.env, { yes: true, ...options });

test("each entry goes to its home, nothing is staged, and a second run changes nothing", async () => {
  const work = projectWith(HOMES);
  const local = claudeFolder(work);
  work.git("switch", "-qc", "pay");
  const head = work.commit({ "pay.js": "" }, "Take payments through Stripe");
  work.write("draft.js", "");
  await record(work, "Orders live in Postgres", { why: "We need transactions", evidence: [head] });
  await record(work, "Prices are whole cents", { kind: "preference" });
  await record(work, "Payments are live in staging", { kind: "status" });
  await record(work, "Handle chargebacks", { kind: "followup" });
  await record(work, "Read the Stripe docs", { kind: "note" });
  await record(work, "The Stripe key is in the team vault", { kind: "fact", private: true });

  const result = await run(work);
  expect(outcomes(result)).toEqual(
    ["docs/decisions/0008-orders-live-in-postgres.md", "AGENTS.md", STATUS_FILE]
      .concat(local.file("project_shop.md"), local.file("MEMORY.md"))
      .map((path) => `${path} written`),
  );
  expect(work.read(result.files[0].path)).toMatch(/^# 8\. Orders live in Postgres\n[\s\S]*We need transactions/);
  expect(work.read("AGENTS.md")).toBe(`${HOMES["AGENTS.md"]}- Prices are whole cents\n`);
  expect(work.read(STATUS_FILE)).toContain(
    "- Payments are live in staging\n- Recent commits: Take payments through Stripe\n- Branch `pay`, 1 uncommitted file in",
  );
  expect(work.read(STATUS_FILE)).toContain("- [ ] Handle chargebacks\n");
  expect(local.read("project_shop.md")).toMatch(
    /^---\nname: shop\n.*\ntype: project\n---\n\n## Facts\n\n- The Stripe key/,
  );
  expect(local.read("MEMORY.md")).toContain("## Projects\n\n- [shop](project_shop.md) -- ");
  expect(work.run("grep", ["-rl", "--exclude-dir=.git", "team vault", "."]).stdout).toBe("");
  expect([work.git("rev-parse", "HEAD"), work.git("diff", "--cached", "--name-only")]).toEqual([head, ""]);

  expect((await run(work)).files).toEqual([]);
  work.git("add", "AGENTS.md", STATUS_FILE, "docs/decisions");
  work.git("commit", "-qm", "Update the documents");
  expect((await run(work)).files).toEqual([]);
});

test("a home that does not exist is suggested, and not made", async () => {
  const work = projectWith({});
  for (const kind of ["decision", "preference", "status"]) await record(work, `A ${kind} of the shop`, { kind });
  await record(work, "A secret place", { private: true });
  const before = work.git("status", "--porcelain", "-uall");
  const result = await run(work);
  expect(result.files).toEqual([]);
  expect(result.skipped).toHaveLength(4);
  expect(result.suggestions.join("\n")).toMatch(
    /docs\/decisions[\s\S]*AGENTS\.md[\s\S]*PROJECT_STATUS[\s\S]*Claude Code/,
  );
  expect(work.git("status", "--porcelain", "-uall")).toBe(before);
});

test("with nothing durable it says so and writes nothing", async () => {
  const work = projectWith(HOMES);
  work.commit({ "a.js": "" }, "wip");
  work.write("draft.js", "");
  await record(work, "Read the logs", { kind: "note" });
  await record(work, "Worked on the importer", { kind: "fact" });
  await record(work, "Retries use backoff", { evidence: ["src/gone.ts"] });
  await record(work, "Queues are durable", { evidence: ["abc1234"] });
  await record(work, "The proxy is down", { kind: "fact", decay: "short" });
  const { stdout, status } = work.memnyx("reconcile", "--yes");
  expect(status).toBe(0);
  expect(stdout).toContain("heuristics");
  expect(stdout.match(/left out \([\w-]+\)/g).sort()).toEqual(
    ["evidence", "evidence", "short-lived", "vague"].map((gate) => `left out (${gate})`),
  );
  expect(stdout).toContain("No durable changes");
  expect(work.git("diff", "--name-only")).toBe("");
  expect(work.has("batch_logs")).toBe(false);
});

test("a claim of work that git does not show is flagged, and kept", async () => {
  const work = projectWith(HOMES);
  await record(work, "Deployed the shop to production", { kind: "status" });
  const approve = vi.fn(() => true);
  await reconcile(work.env, { approve });
  expect(approve.mock.calls).toMatchObject([[{ flagged: [{ gate: "evidence", heldBack: false }] }]]);
  expect(work.read(STATUS_FILE)).toContain("Deployed the shop");
});

test("a session that was finalized and has landed is still reconciled", async () => {
  const work = projectWith(HOMES);
  const { session } = await record(work, "Orders live in Postgres");
  work.edit(sessionPath(session), (text) => text.replace("state:", 'done: ["Add rate limits"]\nstate:'));
  await finalize(work.env, { outcome: "Orders are stored" });
  work.memnyx("status");
  expect((await run(work)).session).toBe(session);
  expect(work.read(STATUS_FILE)).toContain("- Orders are stored\n");
  expect(work.read(STATUS_FILE)).toContain("- [x] Add rate limits\n");
  expect(work.has("docs/decisions/0008-orders-live-in-postgres.md")).toBe(true);
});

test("an entry that supersedes another takes its place", async () => {
  const work = projectWith(HOMES);
  const convention = await record(work, "Indent with tabs", { kind: "preference" });
  const decision = await record(work, "Orders live in MySQL");
  await run(work);
  await record(work, "Indent with two spaces", { kind: "preference", supersedes: [convention.id] });
  await record(work, "Orders live in Postgres", { supersedes: [decision.id] });
  await run(work);
  expect(work.read("AGENTS.md")).toBe(`${HOMES["AGENTS.md"]}- Indent with two spaces\n`);
  expect(work.read("docs/decisions/0009-orders-live-in-postgres.md")).toContain(
    "Supersedes [0008-orders-live-in-mysql.md]",
  );
  expect((await run(work)).files).toEqual([]);
});

test("a private entry reaches neither a named file of the project nor its archive", async () => {
  const work = projectWith(HOMES);
  const local = claudeFolder(work);
  local.write("project_shop.md", "## Facts\n\n- The old vault is gone\n");
  const worktree = work.worktree("pay");
  await record(worktree, "The key is in the team vault", { kind: "fact", private: true });
  expect((await run(worktree, { file: STATUS_FILE })).skipped[0].reason).toContain("private");
  const [{ archive }] = (await run(worktree)).files;
  expect(local.read("project_shop.md")).toContain("team vault");
  expect(archive).toContain(`${local.path}-archive/`);
  expect(worktree.has("batch_logs")).toBe(false);
});

test("when the local file is declined, its index is not written", async () => {
  const work = projectWith({});
  const local = claudeFolder(work);
  await record(work, "The key is in the team vault", { kind: "fact", private: true });
  await reconcile(work.env, { approve: ({ change }) => change.path.endsWith("MEMORY.md") });
  expect(readdirSync(local.path)).toEqual([]);
});

test("of AGENTS.md and CLAUDE.md, the one that is no link gets the conventions", async () => {
  const work = projectWith({ "CLAUDE.md": "# Rules\n" });
  symlinkSync("CLAUDE.md", work.file("AGENTS.md"));
  await record(work, "Prices are whole cents", { kind: "preference" });
  expect(outcomes(await run(work))).toEqual(["CLAUDE.md written"]);
  expect(work.read("CLAUDE.md")).toBe("# Rules\n\n## Conventions\n\n- Prices are whole cents\n");
});

test.each([
  [{ "CLAUDE.md": "# Claude\n", "GEMINI.md": "# Gemini\n" }, ["AGENTS.md", "CLAUDE.md", "GEMINI.md"]],
  [{ "CLAUDE.md": "@AGENTS.md\n" }, ["AGENTS.md"]],
  [{ ".claude/CLAUDE.md": "Read `@../AGENTS.md`\n" }, ["AGENTS.md", ".claude/CLAUDE.md"]],
  [{ "CLAUDE.md": "## Conventions\n\n- Prices are whole cents\n" }, ["AGENTS.md"]],
])("beside AGENTS.md and %j, a convention is written to %j", async (files, written) => {
  const work = projectWith({ "AGENTS.md": "# Agents\n", ...files });
  await record(work, "Prices are whole cents", { kind: "preference" });
  expect(outcomes(await run(work))).toEqual(written.map((path) => `${path} written`));
  for (const path of written) expect(work.read(path)).toContain("## Conventions\n\n- Prices are whole cents\n");
  expect((await run(work)).files).toEqual([]);
});

test("a new PROJECT_MEMORY.md tells of the project's commits, and not of memnyx's", async () => {
  const work = projectWith({});
  work.commit({ "pay.js": "" }, "Take payments through Stripe");
  await record(work, "Orders live in Postgres");
  await finalize(work.env);
  await run(work, { file: "PROJECT_MEMORY.md" });
  expect(work.read("PROJECT_MEMORY.md")).toContain("Recent commits: Take payments through Stripe;");
  expect(work.read("PROJECT_MEMORY.md")).not.toContain("docs(sessions)");
});

test.each([
  [{}, "0001-use-redis.md", "# 1. Use Redis"],
  [
    { "README.md": "", "ADR-009-a.md": "# ADR-009: A", "ADR-002-b.md": "" },
    "ADR-010-use-redis.md",
    "# ADR-010: Use Redis",
  ],
  [{ "9_a.md": "# A", "10_b.md": "# B" }, "11_use_redis.md", "# Use Redis"],
  [{ "2026-01-02-a.md": "# A" }, "2026-06-15-use-redis.md", "# Use Redis"],
  [{ "001-a.md": "---\nstatus: accepted\n---\n# A" }, "002-use-redis.md", "---"],
])("a decision record follows the numbering of %j", (files, name, firstLine) => {
  const records = Object.entries(files).map(([file, text]) => ({ name: file, text }));
  const next = nextRecord(records, { text: "Use Redis. It is there already." }, NOW);
  expect([next.name, next.text.split("\n")[0]]).toEqual([name, firstLine]);
});

test("the index gets its line in order, in the style of the others", () => {
  const index = "## Projects\n\n* [Alpha](memory/project_a.md) — a\n* [Zoo](memory/project_z.md) — z\n\n## User\n";
  const file = "---\nname: shop\ndescription: Sells things\n---\n";
  const { text } = withIndexLine(index, "project_shop.md", file);
  expect(text).toBe(index.replace("* [Zoo]", "* [shop](memory/project_shop.md) — Sells things\n* [Zoo]"));
  expect(withIndexLine(text, "project_shop.md", file).text).toBe(text);
});
