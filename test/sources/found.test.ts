import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { audit, recall, reconcile, sources } from "../../src/index.js";
import { openScope } from "../../src/project/open/any-scope.js";
import { chooseMemory } from "../../src/sources/found/choose.js";
import { listedAmong, listedFiles } from "../../src/sources/found/listed.js";
import { shapeOf } from "../../src/sources/found/shapes.js";
import { beginReading } from "../../src/sources/reading/reading.js";
import { Sandbox } from "../support/sandbox.js";
import { record, setUp, Team } from "../support/team.js";

const decision = (title) =>
  `# ${title}\n\nStatus: Accepted\n\n## Context\n\nIt was slow.\n\n## Decision\n\nWe do so.\n`;
const LESSON = "# Lessons\n\n- Drain the queue before a restart\n";
const MANUAL = "# Memory\n\nThe product remembers.\n\n## Installation\n\nRun it.\n";
const COURSE = "# Loops\n\nIn this lesson you write a loop.\n";

function chosen(files) {
  return chooseMemory(Object.keys(files).sort(), (paths) => new Map(paths.map((path) => [path, shapeOf(files[path])])));
}
const each = (paths, text) => Object.fromEntries(paths.map((path) => [path, text]));
const all = async (folder) => (await recall(folder.env, { limit: 100 })).entries;

test("memory is found at any depth and in any letter case, and a folder of decisions under any name", () => {
  const files = {
    ...each(
      [".decisions/0001-a.md", "docs/ADRs/15-b.md", "services/pay/Docs/Architecture/adrs/003-c.md"],
      "# A\n\nText\n",
    ),
    ...each(["design/log/DR-7-a.md", "design/log/DR-8-b.md", "why/use-grpc.md", "why/use-tabs.md"], decision("A")),
    ...each(["docs/architecture/001-a.md", "notes/ADR-12.md", "docs/adr/0012-email-template.md"], decision("B")),
    ...each(
      ["tasks/lessons.md", "packages/ui/GOTCHAS.md", "plan/BUILD_LEARNINGS.md", "docs/Lessons-Learned.md"],
      LESSON,
    ),
    ...each(["HANDOFF.md", "docs/handoffs/2026-01-02-auth.md", "memory/people.md", "apps/web/MEMORY.md"], LESSON),
    ...each(["docs/learnings/db/locks.md", "apps/web/.claude/memory/a.md", ".cursor/rules/tests/unit.mdc"], LESSON),
  };
  const others = each(["docs/architecture/overview.md", "docs/architecture/map.md", "README.md"], MANUAL);
  expect(chosen({ ...files, ...others })).toEqual(Object.keys(files).sort());
});

test("templates, samples, fixtures, vendored code, skills, changelogs and manuals are left out", () => {
  expect(
    chosen({
      ...each(["docs/ADRs/0000-template.md", "docs/ADRs/adr-template.md", "docs/ADRs/README.md"], decision("T")),
      ...each(["vendor/x/docs/adr/0001-a.md", "test/fixtures/adr/0001-a.md", "examples/a/adr/1-a.md"], decision("T")),
      ...each(["templates/LESSONS.md", "LESSONS.example.md", "CHANGELOG.md", "examples/a/.cursor/rules/a.mdc"], LESSON),
      ...each([".claude/skills/a/gotchas.md", "tools/review/SKILL.md", "tools/review/refs/pitfalls.md"], LESSON),
      ...each([".claude/commands/handoff.md", "docs/memory.md", "docs/guides/memory/short-term.md"], LESSON),
      ...each(["src/memory/store.ts", "src/memory/design.md", "docs/adr/archive/0001-a.md"], LESSON),
      ...each(["lessons/01-loops.md", "lessons/02-maps.md"], COURSE),
      ...each(["docs/handoffs.md", "docs/memory/overview.md", "docs/01-start.md"], MANUAL),
    }),
  ).toEqual([]);
});

test("tracked files are found with no config, an edit shows at once, and exclude removes a source", async () => {
  const { work } = new Team();
  work.commit({
    "packages/api/choices/1-grpc.md": decision("Use gRPC"),
    "packages/api/choices/2-tabs.md": decision("Use tabs"),
    "tasks/lessons.md": LESSON,
    "docs/agent-sessions/old-notes.md": "- The staging key rotates monthly\n",
  });
  work.write("HANDOFF.md", "# Hand-off\n\nFinish the export.\n");
  expect((await sources(work.env)).found).toEqual([
    { place: "packages/api/choices/", entries: 2, holds: "2 decision records" },
    { place: "tasks/lessons.md", entries: 1, holds: "1 lesson" },
    { place: "docs/agent-sessions/old-notes.md", entries: 1, holds: "1 entry" },
  ]);
  expect(work.memnyx("sources").stdout).toContain("      2  packages/api/choices/\n");

  work.git("add", "HANDOFF.md");
  work.edit("tasks/lessons.md", (text) => text.replace("Drain", "Empty"));
  rmSync(work.file("packages/api/choices/2-tabs.md"));
  expect((await all(work)).map(({ text }) => text).sort()).toEqual([
    "Empty the queue before a restart",
    "Hand-off: Finish the export.",
    "The staging key rotates monthly",
    "Use gRPC: We do so.",
  ]);
  work.write(".memnyxrc", "sources:\n  exclude: [packages/api/, '**/lessons.md', docs/agent-sessions/old-notes.md]\n");
  expect((await all(work)).map(({ source }) => source)).toEqual(["HANDOFF.md"]);
});

test("what has no date of its own takes its last commit's, which a shallow clone cannot tell", async () => {
  const { work, sandbox } = new Team();
  const paths = ["a", "b", "c", "d", "e"].map((name) => `${name}/lessons.md`);
  const commitOn = (day) => work.git("commit", "-qam", "Learn", `--date=${day}T12:00:00Z`);
  for (const path of paths) work.write(path, `- Lesson of ${path}\n`);
  work.git("add", ".");
  commitOn("2024-03-01");
  const dates = async (folder) =>
    (await all(folder)).sort((a, b) => a.source.localeCompare(b.source)).map(({ date }) => date);
  expect(await dates(work)).toEqual(paths.map(() => "2024-03-01"));
  work.write("a/lessons.md", "- A new lesson\n");
  await all(work);
  commitOn("2025-06-07");
  expect(await dates(work)).toEqual(["2025-06-07", ...paths.slice(1).map(() => "2024-03-01")]);
  work.commit({ "code.js": "//\n" });
  const shallow = sandbox.clone({ path: `file://${work.path}` }, "shallow", "--depth=1");
  expect(await dates(shallow)).toEqual(paths.map(() => null));
});

test("a warm read neither lists the tracked files nor walks history", async () => {
  const { work, sandbox } = new Team();
  work.commit({ "tasks/lessons.md": LESSON }, "Learn\n\nWarn: the queue is slow\n");
  const trace = join(sandbox.root, "trace");
  await recall(work.env, {});
  const { entries } = await recall(work.envWith({ variables: { GIT_TRACE: trace } }), {});
  expect(entries).toHaveLength(2);
  expect(readFileSync(trace, "utf8")).not.toMatch(/git log |ls-files -z -t/);
});

test("a malformed source is a warning that names it, the rest is read, and no link is followed", async () => {
  const { work, sandbox } = new Team();
  sandbox.folder("outside").write("lessons.md", "- Outside text\n");
  const files = {
    ".mulch/expertise/db.jsonl": '{"type":"convention","content":"Use WAL"}\n{"type":\n[]\n',
    ".claude/rules/api.md": "---\npaths: [src/**\n---\nValidate input.\n",
    "a/GOTCHAS.md": "<<<<<<< HEAD\n\n- Ours\n\n=======\n\n- Theirs\n\n>>>>>>> topic\n",
    "b/GOTCHAS.md": Buffer.from([0xff, 0xfe, 0x41, 0]),
    "c/GOTCHAS.md": "- Before\n\n```sh\nmake\n\n## Later\n\n- Swallowed\n",
    "adrs/1-a.md": "---\nstatus: accepted\n\n# Use tabs\n",
  };
  symlinkSync(join(sandbox.root, "outside/lessons.md"), work.file("LESSONS.md"));
  work.commit({ ...files, "tasks/lessons.md": LESSON, "moved/lessons.md": "- Inside text\n" });
  work.commitAll();
  await all(work);
  rmSync(work.file("moved"), { recursive: true });
  symlinkSync(join(sandbox.root, "outside"), work.file("moved"));
  for (const _ of ["cold", "warm"]) {
    const { entries, warnings } = await recall(work.env, { limit: 100 });
    const texts = entries.map(({ text }) => text).join("\n");
    for (const text of ["Use WAL", "Validate input.", "Ours", "Before", "Drain the queue"])
      expect(texts).toContain(text);
    expect(texts).not.toContain("Outside");
    expect(warnings).toHaveLength(Object.keys(files).length + 1);
    for (const path of [...Object.keys(files), "moved is a symbolic link"]) expect(warnings.join("\n")).toContain(path);
  }
});

test("audit does not tend, and reconcile does not write to, what was found by its shape", async () => {
  const { work } = new Team();
  const files = {
    ".context/DECISIONS.md":
      "# Decisions\n\n## [2020-01-02-030405] Carts are in Redis\n\n**Decision**: See src/gone.ts.\n",
    ".squad/decisions/inbox/a.md": decision("Carts expire"),
    "apps/a/HANDOFF.md": "# Hand-off\n\n## Status (2020-01-02)\n\nWorking on src/gone.ts.\n",
    "PROJECT_MEMORY.md": "# Shop\n\n## Key Decisions\n\n- Prices are in cents\n",
  };
  work.commit(files);
  expect((await audit(work.env)).findings).toEqual([]);
  const [old] = (await recall(work.env, { query: "redis" })).entries;
  await record(work, "Carts are in Postgres", { supersedes: [old.id] });
  await reconcile(work.env, { yes: true });
  expect(work.git("diff", "--name-only")).toBe("PROJECT_MEMORY.md");
  expect(readdirSync(work.file(".squad/decisions/inbox"))).toEqual(["a.md"]);
});

test("init ends by saying what it found", () => {
  const work = new Sandbox().repository();
  work.commit({ "why/1-a.md": decision("A"), "why/2-b.md": decision("B"), "tasks/lessons.md": LESSON });
  expect(setUp(work).stdout).toMatch(/\nFound 2 decision records in why\/, 1 lesson in tasks\/lessons.md.\n$/);
});

test("a ledger of work in progress is found, and neither a plan nor one agent's general instructions", () => {
  const ledger = "# In flight\n\n## Active\n\n- 2026-08-10 `fix/init`: the dispatch\n";
  const files = {
    ...each(["docs/in-flight.md", "WIP.md", "docs/releases.md"], ledger),
    "client/docs/in-flight.md": "# In-flight requests\n\n- They are cancelled on close\n",
    ...each(["workstreams/01-flaky-tests.md", ".windsurfrules", ".github/copilot-instructions.md"], LESSON),
  };
  expect(chosen(files)).toEqual(["WIP.md", "docs/in-flight.md"]);
});

test("a commit's files are listed by `sources.paths` as those of a work tree are", async () => {
  const files = ["notes/a.md", "notes/old/b.md", "NOTES.txt", "more/deep/c.md", "more/d.txt"];
  const paths = ["notes/*", "NOTES.txt", "more"];
  const { work } = new Team();
  work.commit({
    ...Object.fromEntries(files.map((path) => [path, "- A note\n"])),
    ".memnyxrc": JSON.stringify({ sources: { paths } }),
  });
  const expected = ["notes/a.md", "NOTES.txt", "more/deep/c.md"];
  expect(await listedAmong(files, { discover: false, paths })).toEqual(expected);
  expect((await listedFiles(beginReading(await openScope(work.env)))).paths).toEqual(expected);
});

test("a page that is mostly code is a manual, though its code is quoted or in a list", () => {
  for (const margin of ["> ", "    "]) {
    const code = ["```sh", "make", "make test", "make install", "```"].map((line) => margin + line);
    expect(shapeOf(["# Building", "", "1.  Run this:", "", ...code].join("\n"))).toBe("manual");
  }
});
