import { existsSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { audit, finalize, forget, recall, report, status } from "../../src/index.js";
import { disputeActions, entryActions, keepingOne, strandedActions } from "../../src/report/actions.js";
import { originalsOf } from "../../src/report/duplicates.js";
import { pullRequestIn } from "../../src/report/pull-requests.js";
import { logGiven } from "../../src/store/given-log.js";
import { Sandbox } from "../support/sandbox.js";
import { DIR, record, sessionPath, setUp, Team, workAndFinalize } from "../support/team.js";
import { existingWorkspace } from "../support/workspace.js";
import { story, withCommands, written } from "./support.js";

const NOTHING = { stranded: 0, stale: 0, disputed: 0, duplicated: 0 };

function run(folder, actions, label) {
  const { command } = actions.find((action) => action.label === label);
  withCommands(folder.sandbox);
  const { status, output } = folder.run("sh", ["-c", command]);
  expect(status, `${command}\n${output}`).toBe(0);
}

const shownIds = async (folder) => (await recall(folder.env, { limit: 100 })).entries.map(({ id }) => id);

test("the report says of each entry what recall, status and audit say, and where it came from", async () => {
  const { work, ids } = await story();
  logGiven(work.file(".git/memnyx"), [ids.superseded, ids.superseded], Date.parse("2026-03-04T12:00:00"));
  const { attention, scope, entry, entries } = await written(work);
  expect({ entries, attention }).toEqual({
    entries: 9,
    attention: { stranded: 1, stale: 1, disputed: 1, duplicated: 1 },
  });

  for (const recalled of (await recall(work.env, { limit: 100 })).entries) {
    const { staleReason = null, citations = [], disputes = [], delivery } = entry(recalled.id);
    expect(recalled).toMatchObject({ staleReason, citations, delivery, disputedBy: disputes.map(({ by }) => by) });
  }
  expect((await status(work.env)).sessions).toMatchObject(scope.underWay);
  const repeats = (await audit(work.env)).findings.filter(({ rule }) => rule === "near-duplicate");
  const repeating = scope.entries.filter(({ duplicateOf }) => duplicateOf);
  expect(repeating.map(({ place }) => place)).toEqual(repeats.map(({ path, line }) => `${path}:${line}`));
  // The story may record both within one second, and then either counts as the earlier.
  const pairs = repeating.map(({ id, duplicateOf }) => new Set([id, duplicateOf]));
  expect(pairs).toEqual([new Set([ids.duplicate, ids.original])]);

  expect(entry(ids.stale)).toMatchObject({
    staleReason: "src/auth/tokens.ts#refresh has changed",
    folders: ["src/auth/"],
  });
  expect(entry(ids.superseded)).toMatchObject({ retired: "superseded", given: { count: 2, last: "2026-03-04" } });
  expect(scope.histories[entry(ids.disputed).history]).toEqual([ids.superseded, ids.disputed]);
  expect(scope.origins[entry(ids.sound).origin]).toMatchObject({
    branch: "login",
    pullRequest: "#12",
    landing: { subject: "Keep users logged in (#12)" },
  });
  expect(scope.folders).toContainEqual({ name: "src/search/", entries: 0, commits: 4 });
  expect(scope.folders).toContainEqual({ name: "src/billing/", entries: 4, commits: 1 });
});

test("the first command of each card settles what needs attention", async () => {
  const { work, ids } = await story();
  const { scope, entry } = await written(work);
  run(work, strandedActions(scope, scope.underWay.find(({ delivery }) => delivery === "stranded").id), "Rescue it");
  run(work, entryActions(scope, entry(ids.stale)), "It still holds");
  run(work, disputeActions(scope, entry(ids.rival), entry(ids.disputed)), "Keep the first");
  run(work, keepingOne(scope, entry(ids.original), entry(ids.duplicate)), "Keep the second");

  const after = await written(work);
  expect(after.attention).toEqual(NOTHING);
  expect(after.entry(ids.stale).isConfirmed).toBe(true);
  expect([ids.rival, ids.disputed, ids.original, ids.duplicate].filter(after.entry)).toEqual([
    ids.rival,
    ids.duplicate,
  ]);
});

test("so do the other commands", async () => {
  const { work, ids } = await story();
  const { scope, entry } = await written(work);
  run(work, strandedActions(scope, scope.underWay.find(({ delivery }) => delivery === "stranded").id), "Give it up");
  run(work, entryActions(scope, entry(ids.stale)), "Replace it");
  run(work, disputeActions(scope, entry(ids.rival), entry(ids.disputed)), "Replace both");
  run(work, entryActions(scope, entry(ids.duplicate)), "Remove it");
  expect((await written(work)).attention).toEqual(NOTHING);
});

test("one command removes an entry, wherever it is kept and whatever its id", async () => {
  const team = new Team();
  const { work } = team;
  work.commit({
    "docs/adr/0001-queue.md": "# Use a queue\n\n## Status\n\nAccepted\n\n## Decision\n\nJobs go through a queue.\n",
    "docs/adr/0002-cron.md": "# Use cron\n\n## Status\n\nRejected\n\n## Decision\n\nJobs run from cron.\n",
    [`${DIR}/MEMORY.md`]: "# Memory\n\n## Facts\n\n- Typed by hand\n- An odd id <!-- memnyx id=-x kind=fact -->\n",
  });
  work.git("push", "-q");
  work.git("switch", "-qc", "landed");
  await workAndFinalize(work, "ahead");
  work.git("push", "-q", "origin", "landed");
  team.land("landed");
  work.git("switch", "-qc", "behind", "main");
  work.git("fetch", "-q");
  await record(work.worktree("elsewhere"), "In another worktree");
  await record(work, "For my eyes", { private: true });

  const { scope, all } = await written(work, { private: true });
  expect(all.find(({ text }) => text.startsWith("Use cron"))).toMatchObject({
    retired: "rejected",
    source: "docs/adr/",
  });
  const live = all.filter(({ retired }) => !retired);
  expect(live.map(({ id }) => id)).toContain("-x");
  expect(live).toHaveLength(6);
  expect(scope.origins.map(({ branch }) => branch)).toContain("landed");
  for (const entry of live) run(work, entryActions(scope, entry), "Remove it");
  const left = (await recall(work.env, { limit: 100 })).entries.filter(({ status }) => status !== "rejected");
  expect(left.map(({ kind }) => kind)).toEqual(["breadcrumb", "breadcrumb"]);
});

test("a session's id is quoted for the shell", () => {
  const folder = new Sandbox().folder("shell");
  const id = "2026-01-01-it's $(touch made) `touch made`; *";
  const [{ command }] = strandedActions({ program: "printf '%s\\n'" }, id);
  expect(folder.run("sh", ["-c", command]).stdout).toBe(`rescue\n${id}\n`);
  expect(folder.has("made")).toBe(false);
});

test("private entries leave no trace unless they are asked for", async () => {
  const { work } = new Team();
  const shared = await record(work, "Deploys go out on Tuesday morning");
  const mine = await record(work, "Deploys wait for zanzibar", { private: true, supersedes: [shared.id] });
  const notes = `.claude/projects/${work.path.replaceAll(/[^A-Za-z\d]/g, "-")}/memory/MEMORY.md`;
  work.sandbox.folder("home").write(notes, "# Notes\n\n- The user keeps a zanzibar branch for experiments\n");

  const open = await written(work, { out: "../open.html" });
  expect(open.html).not.toMatch(new RegExp(`zanzibar|${mine.id}`));
  expect(open.all).toHaveLength(1);
  expect(open.entry(shared.id).retired).toBeUndefined();

  const asked = await written(work, { out: "../open.html", private: true });
  expect(asked.all.filter(({ isPrivate }) => isPrivate)).toHaveLength(2);
  expect(asked.entry(shared.id).retired).toBe("superseded");
  expect(statSync(asked.path).mode & 0o077).toBe(0);
  run(work, entryActions(asked.scope, asked.entry(mine.id)), "Replace it");
  expect((await written(work)).html).not.toContain('WHAT HOLDS NOW",');
});

test("by default git does not see the file, and forget takes it along", async () => {
  const { work } = new Team();
  const { id } = await record(work, "Said by mistake");
  await finalize(work.env);
  const planned = work.json("report", "--dry-run");
  expect(existsSync(planned.path)).toBe(false);
  expect(work.memnyx("report", "--dry-run").stdout).toBe(`Would write 1 entry to ${planned.path}\n`);
  expect(work.memnyx("report").stdout).toBe(`Wrote 1 entry to ${planned.path}\nOpen that file in a browser.\n`);
  expect(planned).toEqual({
    path: work.file(".git/memnyx/cache/report.html"),
    entries: 1,
    attention: NOTHING,
    warnings: [],
  });
  expect(work.git("status", "--porcelain", "--ignored")).toBe("");
  await forget(work.env, { id });
  expect(existsSync(planned.path)).toBe(false);
});

test("--out replaces a report, and nothing else", async () => {
  const { work } = new Team();
  for (const _ of [1, 2])
    expect((await report(work.env, { out: "new/page.html" })).path).toBe(work.file("new/page.html"));
  work.write("index.html", "<!doctype html>\n<title>Mine</title>\n");
  symlinkSync("index.html", work.file("link.html"));
  for (const out of ["index.html", "link.html", "new", ""]) {
    for (const dryRun of [true, false])
      await expect(report(work.env, { out, dryRun })).rejects.toMatchObject({ code: "bad-file" });
  }
  expect(work.read("link.html")).toBe("<!doctype html>\n<title>Mine</title>\n");
});

test("a pull request comes from the marker, else from the merge, and never from where a shallow clone is cut", async () => {
  const team = new Team();
  const { work } = team;
  const pullRequests = async (folder) => (await written(folder)).scope.origins.map((one) => one.pullRequest);
  for (const [topic, number] of [
    ["merged", 7],
    ["marked", 8],
  ]) {
    work.git("switch", "-qc", topic);
    const { path } = await workAndFinalize(work, topic);
    if (topic === "marked") work.commit({ [path]: work.read(path).replace("\nstate:", "\npr: 99\nstate:") });
    work.git("switch", "-q", "main");
    work.git("merge", "-q", "--no-ff", "-m", `Merge pull request #${number} from team/${topic}`, topic);
    work.git("push", "-q");
    expect((await pullRequests(work)).sort()).toEqual(topic === "merged" ? ["#7"] : ["#7", "#99"]);
  }
  const shallow = team.sandbox.clone(`file://${team.remote.path}`, "shallow", "--depth=1");
  expect((await pullRequests(shallow)).sort()).toEqual(["#99", undefined]);
});

test.each([
  ["Merge pull request #7 from team/fix-(#3)", "", "#7"],
  ["Merge pull request 'Fix it (#3)' (#7) from fix into main", "", "#7"],
  ['Revert "Fix it (#3)" (#7)', "", "#7"],
  ["Merged in fix (pull request #7)", "", "#7"],
  ["Merged PR 7: Fix it", "", "#7"],
  ["Merge branch 'fix' into 'main'", "Fix it\n\nCloses #3\n\nSee merge request team/shop!7\n", "!7"],
  ["Fix #3 in the parser", "See (#4)", undefined],
])("the pull request of %j", (subject, body, expected) => {
  expect(pullRequestIn({ subject, body })).toBe(expected);
});

test("among many sessions, each entry still has its own delivery", async () => {
  const { work } = new Team();
  const session = (number) => {
    const id = `2026-01-01-task-${number}`;
    const marker = `session_id: ${id}\nstate: finalized\nbranch: task\nstarted_at: 2026-01-01`;
    return [
      sessionPath(id),
      `---\n${marker}\n---\n\n## Notes\n\n- Note ${number} <!-- memnyx id=n${number} kind=note -->\n`,
    ];
  };
  work.commit(Object.fromEntries(Array.from({ length: 120 }, (_, number) => session(number))), "Land many");
  work.commit({ "docs/adr/0001-queue.md": "# Use a queue\n\n## Decision\n\nJobs go through a queue.\n" });
  work.git("push", "-q");
  work.git("switch", "-qc", "feat");
  const { entry: id } = await workAndFinalize(work, "feat");
  const { all } = await written(work);
  expect(all).toHaveLength(122);
  expect(all.filter(({ delivery }) => delivery !== "landed")).toMatchObject([{ id, delivery: "committed" }]);
});

test("it works in a clone that keeps its memory to itself", async () => {
  const work = new Sandbox().repository();
  setUp(work, "--local");
  const { id } = await record(work, "Kept in this clone", { evidence: ["README.md"] });
  const { scope, entry } = await written(work);
  expect(entry(id)).toMatchObject({ folders: ["*"], citations: [{ ref: "README.md", state: "holds" }] });
  expect(scope.underWay).toHaveLength(1);
  expect(work.git("status", "--porcelain")).toBe("");
  run(work, entryActions(scope, entry(id)), "Remove it");
  expect(await shownIds(work)).toEqual([]);
});

test("at the top of a workspace it has every project, with commands that work from there", async () => {
  const { sandbox, top, shop } = existingWorkspace(["shop", "linked"]);
  const linked = sandbox.folder("far away");
  symlinkSync(linked.path, top.file("projects/linked"));
  const inLinked = { env: linked.envWith({ variables: { MEMNYX_WORKSPACE: top.path } }) };
  const ids = [];
  for (const [index, folder] of [top, shop, inLinked].entries()) ids.push((await record(folder, `Rule ${index}`)).id);

  const { data, entry } = await written(top);
  expect(data.scopes.map(({ project }) => project).sort()).toEqual(["linked", "shop", "workspace"]);
  for (const id of ids) {
    const scope = data.scopes.find(({ entries }) => entries.some((one) => one.id === id));
    run(top, entryActions(scope, entry(id)), "Remove it");
  }
  const after = await written(top);
  expect(ids.map((id) => after.entry(id).retired)).toEqual(["superseded", "superseded", "superseded"]);
  expect((await written(shop)).data.scopes).toMatchObject([{ program: "memnyx" }]);
});

test("of two sessions' near duplicates, the later is the repeat, whatever the sessions are called", () => {
  const origin = { format: "session", reach: "here" };
  const entry = (id, time, text) => ({ id, time, text, origin, kind: "fact", evidence: [] });
  const first = entry("first", 1000, "Invoice totals are kept in whole cents, never as floats");
  const second = entry("second", 2000, "Invoice totals are always kept in whole cents, never as floats");
  expect([...originalsOf([first, second])]).toEqual([["second", "first"]]);
  expect([...originalsOf([second, first])]).toEqual([["second", "first"]]);
});

test("when git's log fails the known landings stay, and the next report finds the others", async () => {
  const { work, sandbox } = new Team();
  const landings = async () => (await written(work)).scope.origins.filter(({ landing }) => landing).map(({ id }) => id);
  const first = await workAndFinalize(work, "first");
  work.git("push", "-q");
  expect(await landings()).toEqual([first.session]);
  const second = await workAndFinalize(work, "second");
  work.git("push", "-q");

  const git = work.run("sh", ["-c", "command -v git"]).stdout.trim();
  sandbox.program("git", `case "$*" in *--diff-filter=A\\ --first-parent*) exit 128;; esac\nexec '${git}' "$@"`);
  expect(await landings()).toEqual([first.session]);
  sandbox.program("git", `exec '${git}' "$@"`);
  expect((await landings()).sort()).toEqual([first.session, second.session].sort());
});
