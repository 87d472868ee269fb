import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { addProject, audit, initWorkspace, remember } from "../../src/index.js";
import { dateIn } from "../../src/text/dates.js";
import { Sandbox } from "../support/sandbox.js";
import { DIR, deliveryOf, record, sessionPath, Team, TOKEN, workAndFinalize } from "../support/team.js";
import { at, claudeFolder, NOW, projectWith, STATUS, STATUS_FILE } from "./support.js";

async function found(folder, now = NOW) {
  return (await audit(at(folder, now))).findings.map(({ rule, path, line }) => `${rule} ${path}:${line}`);
}

test("cited paths and commits that are gone, and not URLs, commands or code fences", async () => {
  const work = projectWith({ "src/here.ts": "" });
  const lines = [
    "# Agents",
    `See \`src/here.ts\`, here.ts and \`commit ${work.git("rev-parse", "--short", "HEAD")}\`.`,
    "Then read `src/gone.ts:12` and `src/auth`,",
    "which came with commit abc1234.",
    "",
    "Run `node scripts/gone.js` on branch `src/next`, and/or open https://example.invalid/commit/def5678/gone.md.",
    "```",
    "src/fenced.ts commit 1234abc",
    "```",
  ];
  work.write("AGENTS.md", `\uFEFF${lines.join("\r\n")}`);
  expect(await found(work)).toEqual(["stale-path AGENTS.md:3", "stale-path AGENTS.md:3", "stale-commit AGENTS.md:4"]);
});

test("a link that climbs is followed from its file, as far as the project goes", async () => {
  const links = ["[a](../src/here.ts)", "[b](../src/gone.ts)", "[c](../../other/gone.ts)", "`../other/gone.ts`"];
  const work = projectWith({ "src/here.ts": "", [STATUS_FILE]: links.join("\n") });
  expect(await found(work)).toEqual([`stale-path ${STATUS_FILE}:2`]);
});

test("at the top of a workspace it reads each scope's own sessions and documents", async () => {
  const top = new Sandbox().folder("space");
  await initWorkspace(top.env);
  const api = top.sandbox.folder("space/projects/api");
  api.write(STATUS_FILE, STATUS);
  await addProject(top.env, { project: "api" });
  const { path } = await remember(at(top), { text: "Retries are in src/gone.ts", kind: "decision" });
  const findings = await found(top, new Date(2026, 7, 1));
  expect(findings.map((one) => one.replace(/:\d+$/, ""))).toEqual([
    `idle-session ${path}`,
    `stale-path ${path}`,
    `stale-status projects/api/${STATUS_FILE}`,
  ]);
});

test("a session's entry is checked until it is superseded, and its breadcrumbs are not", async () => {
  const work = projectWith({});
  await record(work, "Looked in src/old.ts", { kind: "breadcrumb" });
  const { id, session } = await record(work, "Retries use backoff", { evidence: ["src/gone.ts"] });
  const line = work.read(sessionPath(session)).split("\n").indexOf("- Retries use backoff") + 1;
  expect(await found(work)).toEqual([`stale-path ${sessionPath(session)}:${line}`]);
  await record(work, "Nothing is retried", { supersedes: [id] });
  expect(await found(work)).toEqual([]);
});

test("a shallow clone cannot tell of commits", () => {
  const work = projectWith({ "AGENTS.md": "From commit abc1234.\n" });
  const result = work.sandbox.clone(`file://${work.path}`, "shallow", "--depth=1").memnyx("audit", "--json");
  expect([result.status, JSON.parse(result.stdout).findings.map(({ rule }) => rule)]).toEqual([3, ["cannot-tell"]]);
});

test("a Status goes stale after 30 days, and a decision's never", async () => {
  const work = projectWith({ [STATUS_FILE]: STATUS, "docs/decisions/0001-a.md": "# A\n\n## Status (2020-01-01)\n" });
  const local = claudeFolder(work);
  local.write("project_shop.md", "**Status as of 2026-03-03:** open\n");
  expect(await found(work, new Date(2026, 3, 2))).toEqual([]);
  expect(await found(work, new Date(2026, 3, 3))).toEqual([
    `stale-status ${local.file("project_shop.md")}:1`,
    `stale-status ${STATUS_FILE}:12`,
  ]);
});

test("a Status with no date is as old as its file's last commit", async () => {
  const work = projectWith({ [STATUS_FILE]: "## Status\n\nOpen.\n" });
  expect(await found(work, new Date())).toEqual([]);
  expect(await found(work, new Date(Date.now() + 40 * 86_400_000))).toEqual([`stale-status ${STATUS_FILE}:1`]);
});

test.each([
  ["Status (Sept. 3rd, 2025)", "2025-09-03"],
  ["Status, 3 May 2026", "2026-05-03"],
  ["Status (Feb 2026)", "2026-02-28"],
  ["Status (Dec 24)", "2025-12-24"],
  ["Status 01/02/2026", undefined],
])("the date of %j is %s", (text, date) => {
  expect(dateIn(text, NOW)).toBe(date);
});

test("each kind of file has its own size advice", async () => {
  const work = projectWith({}, { optedIn: false });
  const advice = { ".claude/memory/MEMORY.md": 180, ".claude/memory/project_shop.md": 80, "PROJECT_MEMORY.md": 400 };
  for (const [path, lines] of Object.entries(advice)) work.write(path, "Words.\n".repeat(lines));
  expect(await found(work)).toEqual([]);
  for (const path of Object.keys(advice)) work.edit(path, (text) => `${text}More.\n`);
  expect(await found(work)).toEqual(Object.entries(advice).map(([path, lines]) => `oversize ${path}:${lines + 1}`));
  expect(work.has(".git/memnyx")).toBe(false);
});

test("near-duplicates, though not an entry that both fold and reconcile wrote", async () => {
  const entry = "Access tokens are stored in an HttpOnly cookie";
  const work = projectWith({
    [`${DIR}/MEMORY.md`]: `## Facts\n\n- ${entry}\n- Access logs are stored for a year\n- We store the access token in HttpOnly cookies\n`,
    "PROJECT_MEMORY.md": `## Key Decisions\n\n- ${entry}\n`,
  });
  expect(await found(work)).toEqual([`near-duplicate ${DIR}/MEMORY.md:5`]);
});

test("a secret is an error and is not shown; a warning fails only with --strict", () => {
  const work = new Sandbox().folder("plain");
  work.write("AGENTS.md", "Read `src/gone.ts`.\n");
  expect([work.memnyx("audit").status, work.memnyx("audit", "--strict").status]).toEqual([0, 1]);
  work.write("PROJECT_MEMORY.md", `# A\n\nThe key is ${TOKEN}\n`);
  const { status, output } = work.memnyx("audit");
  expect(status).toBe(1);
  expect(output).toContain("error: PROJECT_MEMORY.md:3:");
  expect(output).not.toContain(TOKEN);
});

test("an open session is idle after `audit.idleDays`", async () => {
  const work = projectWith({ ".memnyxrc": "audit:\n  idleDays: 3\n" });
  const { session } = await record(work, "Orders live in Postgres");
  const inDays = (days) => new Date(Date.now() + days * 86_400_000);
  expect(await found(work, inDays(2))).toEqual([]);
  expect(await found(work, inDays(5))).toEqual([`idle-session ${sessionPath(session)}:1`]);
});

test("leftovers are deleted only when that is accepted, and only while they are still leftovers", async () => {
  const work = projectWith({});
  const local = claudeFolder(work);
  const claude = work.sandbox.folder("home/.claude");
  const kept = "# Index\n\n- [Store](memory/project_session_store.md)\n- [Site](https://example.invalid/a.md)\n";
  local.write("MEMORY.md", `${kept}- [gone.md](gone.md) — gone\n- [Dump](project_session_apr8_9.md)\n`);
  local.write("project_session_store.md", "Sessions live in Redis.\n");
  for (const topic of ["decisions", "marker", "login"]) local.write(`project_session_${topic}.md`, `About ${topic}.\n`);
  local.write("project_session_apr8_9.md", "Did much.\n");
  const files = {
    "plans/done.md": "- [x] One\n- [X] Two\n",
    "plans/reopened.md": "- [x] One\n",
    "plans/open.md": "- [x] One\n  - [ ] Two\n",
    "plans/prose.md": "Do it.\n",
    "tasks/done/1.json": '{"status": "completed"}',
    "tasks/done/.lock": "",
    "tasks/open/1.json": '{"status": "completed"}',
    "tasks/open/2.json": '{"status": "pending"}',
  };
  for (const [name, text] of Object.entries(files)) claude.write(name, text);
  const listing = () => readdirSync(claude.path, { recursive: true }).sort();
  const before = listing();

  const rules = ["broken-link", "session-dump", "completed-plan", "completed-plan", "completed-tasks"];
  for (const options of [
    { yes: true },
    { fix: true },
    { fix: true, yes: true, dryRun: true },
    { fix: true, approve: () => false },
  ]) {
    expect((await audit(work.env, options)).findings.map(({ rule }) => rule)).toEqual(rules);
    expect(listing()).toEqual(before);
  }
  const approve = (action) => {
    if (action.includes("reopened")) claude.write("plans/reopened.md", "- [ ] One\n");
    return true;
  };
  const { cleanups } = await audit(work.env, { fix: true, approve });
  expect(cleanups.map(({ outcome }) => outcome)).toEqual(["done", "done", "done", "refused", "done"]);
  expect(local.read("MEMORY.md")).toBe(kept);
  expect(readdirSync(claude.file("plans"))).toEqual(["open.md", "prose.md", "reopened.md"]);
  expect(readdirSync(claude.file("tasks"))).toEqual(["open"]);
  expect(work.run("grep", ["-rl", "Did much", claude.path]).stdout).toMatch(/^[^\n]*memory-archive[^\n]*\n$/);
});

test("a journal copy is offered once its session has landed, and stays landed without it", async () => {
  const team = new Team();
  const { work } = team;
  work.git("switch", "-qc", "pay");
  const { session } = await workAndFinalize(work, "pay");
  work.git("push", "-q", "origin", "pay");
  expect((await audit(work.env, { fix: true, yes: true })).cleanups).toEqual([]);
  team.land("pay");
  work.git("fetch", "-q");
  const { cleanups } = await audit(work.env, { fix: true, yes: true });
  expect(cleanups).toMatchObject([{ rule: "landed-journal", outcome: "done" }]);
  expect(work.has(`.git/memnyx/journal-closed/${session}.json`)).toBe(false);
  expect(await deliveryOf(work, session)).toBe("landed");
  expect((await audit(work.env)).findings).toEqual([]);
});

test("a file that cannot be read is a finding, and the rest is still audited", async () => {
  const work = projectWith({
    "AGENTS.md": Buffer.from("\uFEFF# A\n", "utf16le"),
    "CLAUDE.md": "Read `src/gone.ts`.\n",
  });
  const { findings } = await audit(work.env);
  expect(findings.map(({ rule }) => rule)).toEqual(["unreadable", "stale-path"]);
  expect(findings[0].message).toContain("not valid UTF-8");
});
