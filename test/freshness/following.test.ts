import { rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { brief, finalize, fold, recall, why } from "../../src/index.js";
import { DIR, record, sessionPath } from "../support/team.js";
import {
  auditWarnings,
  change,
  landEntry,
  landWork,
  REFRESH,
  SERVER,
  statesOf,
  verdictOf,
  withServer,
} from "./cited-code.js";

test("a name in the text goes stale with its definition alone, in every reader, and heals on a revert", async () => {
  const team = withServer();
  const { work } = team;
  const { id } = await landEntry(team, "`GRACE_SECONDS` is 5, to serve slow clocks", "src/server.py");
  change(work, "listen(port)", "listen(port, backlog=9)");
  change(work, "SECONDS = 5", "SECONDS=5  # seconds");
  expect(await statesOf(work, id)).toEqual(["src/server.py holds", "src/server.py#GRACE_SECONDS holds"]);

  change(work, "SECONDS=5", "SECONDS=30");
  const reason = "src/server.py#GRACE_SECONDS has changed";
  expect(await verdictOf(work, id)).toMatchObject({ stale: true, staleReason: reason });
  expect((await brief(work.env, { intent: "slow clocks" })).text).toContain(`[possibly stale: ${reason}]`);
  expect((await why(work.env, { subject: "src/server.py" })).sessions[0].entries).toMatchObject([
    { id, staleReason: reason },
  ]);
  expect(await auditWarnings(work)).toMatchObject([
    { rule: "cited-code-changed", message: expect.stringContaining(reason) },
  ]);

  work.git("revert", "--no-edit", "HEAD");
  expect((await verdictOf(work, id)).stale).toBe(false);
});

test("citations follow a renamed file and folder, committed or not, and so does --path", async () => {
  const team = withServer();
  const { work } = team;
  const { id } = await landEntry(team, "Renewal is retried", "src/server.py#refresh", "src/server.py:10-11", "src/");
  const { id: whole } = await landEntry(team, "One module serves", "src/server.py");
  const expectAt = async (path) => {
    expect(await statesOf(work, id)).toEqual([
      `src/server.py#refresh moved ${path}#refresh`,
      `src/server.py:10-11 moved ${path}:10-11`,
      expect.stringMatching(/^src\/ (holds|moved app\/)$/),
    ]);
    expect(await statesOf(work, whole)).toEqual([`src/server.py moved ${path}`]);
    expect((await recall(work.env, { path })).entries.map((entry) => entry.id).sort()).toEqual([id, whole].sort());
  };
  work.git("mv", "src/server.py", "src/main.py");
  work.edit("src/main.py", (text) => `${text}# The end\n`);
  await expectAt("src/main.py");
  work.commitAll();
  work.git("mv", "src", "app");
  work.commitAll();
  await expectAt("app/main.py");
  expect(await auditWarnings(work)).toEqual([]);
});

test("a function is followed to another file, also in a shallow clone, until it changes or goes", async () => {
  const team = withServer({ "src/old.py": "print(1)\n" });
  const { work, sandbox } = team;
  const { id } = await landEntry(team, "Renewal is retried", "src/server.py#refresh", "src/old.py");
  const { id: lines } = await landEntry(team, "Renewal comes early", "src/server.py:4-7");
  work.git("mv", "src/old.py", "src/new.py");
  work.write("src/server.py", `from tokens import refresh\n${SERVER.replace(REFRESH, "")}`);
  work.write("src/tokens.py", `import time\n\n${REFRESH}`);
  work.commitAll();
  const moved = ["src/server.py#refresh moved src/tokens.py#refresh", "src/old.py moved src/new.py"];
  expect(await statesOf(work, id)).toEqual(moved);
  expect(await statesOf(work, lines)).toEqual(["src/server.py:4-7 moved src/tokens.py:3-6"]);
  expect((await recall(work.env, { path: "src/tokens.py" })).entries.map((entry) => entry.id)).toContain(id);
  expect(await statesOf(sandbox.clone(`file://${work.path}`, "shallow", "--depth=1"), id)).toEqual(moved);

  change(work, "attempts=3", "attempts=1", "src/tokens.py");
  expect((await verdictOf(work, id)).staleReason).toBe(
    "src/server.py#refresh has changed, and is now at src/tokens.py#refresh",
  );
  change(work, "def refresh", "def extend", "src/tokens.py");
  expect((await verdictOf(work, id)).staleReason).toBe("src/server.py#refresh is gone");
});

test("a small definition has not moved to a twin that was there before", async () => {
  const team = withServer({ "src/other.py": "GRACE_SECONDS = 5\n" });
  const { id } = await landEntry(team, "Clocks may lag", "src/server.py#GRACE_SECONDS");
  team.work.commit({ "src/server.py": "print(1)\n" });
  expect(await statesOf(team.work, id)).toEqual(["src/server.py#GRACE_SECONDS gone"]);
});

test("the author's later edits do not make an entry stale, and are its baseline", async () => {
  const team = withServer();
  const { work } = team;
  work.edit("src/server.py", (text) => `${text}# Not committed\n`);
  const { id } = await record(work, "Renewal is retried", { evidence: ["src/server.py#refresh", "src/server.py:5-6"] });
  const { id: kept } = await record(work, "`GRACE_SECONDS` is small", { evidence: ["src/server.py"], private: true });
  work.commit({
    "src/server.py": `import os\nimport time\n${SERVER.replace("attempts=3", "attempts=4").replace("= 5", "= 6")}`,
  });
  const sound = ["src/server.py#refresh holds", "src/server.py:5-6 moved src/server.py:7-8"];
  expect(await statesOf(work, id)).toEqual(sound);
  expect((await finalize(work.env)).citedCodeChanged).toEqual([]);
  expect(await statesOf(work, id)).toEqual(sound);
  expect((await verdictOf(work, kept)).stale).toBe(false);

  change(work, "attempts=4", "attempts=3");
  expect(await statesOf(work, id)).toEqual([
    "src/server.py#refresh changed",
    "src/server.py:5-6 changed src/server.py:7-8",
  ]);
});

test("evidence that leads nowhere is a warning", async () => {
  const { work } = withServer();
  const evidence = [
    "src/server.py#refresh",
    "src/server.py#listen",
    "src/server.py:90",
    "src/none.py",
    "abc1234",
    "README.md#top",
    "the standup",
  ];
  const { warnings } = await record(work, "See hotfix/* w/ care, and `renew`", { evidence });
  expect(warnings.map((warning) => warning.replace(/ If that.*/, ""))).toEqual([
    "The evidence src/server.py#listen names nothing that src/server.py defines.",
    "The evidence src/server.py:90 names lines that hold no code.",
    "The evidence src/none.py names a path that does not exist.",
    "Commit abc1234 is not in this clone.",
  ]);
});

test("a file that has become binary, huge or a link cannot be judged", async () => {
  const team = withServer();
  const { work } = team;
  const { id } = await landEntry(team, "Renewal is retried", "src/server.py#refresh");
  for (const text of ["\0\0", SERVER.repeat(4000)]) {
    work.write("src/server.py", text);
    expect(await statesOf(work, id)).toEqual(["src/server.py#refresh unknown"]);
  }
  rmSync(work.file("src/server.py"));
  symlinkSync("../README.md", work.file("src/server.py"));
  expect(await verdictOf(work, id)).toMatchObject({ stale: false, citations: [{ state: "unknown" }] });
});

test("an entry whose symbols hold does not go stale by age", async () => {
  const team = withServer();
  const [symbol, file] = [
    await landEntry(team, "One", "src/server.py#serve"),
    await landEntry(team, "Two", "src/server.py"),
  ];
  const later = team.work.envWith({ now: () => new Date(Date.now() + 400 * 86_400_000) });
  expect((await verdictOf(team.work, symbol.id, later)).stale).toBe(false);
  expect((await verdictOf(team.work, file.id, later)).staleReason).toBe("400 days old");
});

test("entries with no stored baseline, and other tools' records, are judged from history", async () => {
  const team = withServer();
  const { work, sandbox } = team;
  work.git("switch", "-qc", "old");
  const { id, session } = await record(work, "`GRACE_SECONDS` is 5", { evidence: ["src/server.py"] });
  await finalize(work.env);
  work.edit(sessionPath(session), (text) => text.replace(/ code=\S+/, ""));
  work.write(
    "DECISION_LOG.md",
    "# Decisions\n\n- We renew with `refresh` in src/server.py\n- We listen with `serve` in src/server.py\n",
  );
  work.commitAll();
  work.git("push", "-q", "origin", "old");
  team.land("old");
  const clone = sandbox.clone(team.remote, "clone");
  clone.commit({ "src/server.py": SERVER.replace("= 5", "= 6").replace("=3", "=4") });
  clone.git("push", "-q");
  await fold(clone.env);
  const reasons = async (folder) =>
    (await recall(folder.env, { path: "src/server.py" })).entries.map(({ staleReason }) => staleReason).sort();
  expect(await reasons(clone)).toEqual([
    null,
    "src/server.py#GRACE_SECONDS has changed",
    "src/server.py#refresh has changed",
  ]);
  const shallow = sandbox.clone(`file://${clone.path}`, "shallow", "--depth=1");
  expect(await reasons(shallow)).toEqual([null, null, null]);
  expect(await statesOf(shallow, id)).toEqual(["src/server.py holds"]);
});

test("a branch that lacks the default branch's newer code does not doubt its entries", async () => {
  const team = withServer();
  const behind = team.work.worktree("behind");
  const { id } = await landWork(team, "later", () => {
    change(team.work, "= 5", "= 6");
    return record(team.work, "Clocks may lag", { evidence: ["src/server.py#GRACE_SECONDS"] });
  });
  expect(await statesOf(behind, id)).toEqual(["src/server.py#GRACE_SECONDS unknown"]);
});

test.each(["squash", "merge"])(
  "a revert withdraws a folded decision that came by %s, and housekeeping does not",
  async (how) => {
    const team = withServer();
    const { work } = team;
    const decide = (topic) => () => {
      work.commit({ [`${topic}.py`]: "print(1)\n" });
      return record(work, `We use a ${topic}`);
    };
    const kept = await landWork(team, "cache", decide("cache"), how);
    const undone = await landWork(team, "queue", decide("queue"), how);
    const landing = work.git("rev-parse", "HEAD");
    await fold(work.env);
    work.git("revert", "--no-edit", ...(how === "merge" ? ["-m1"] : []), landing);
    const revert = work.git("rev-parse", "--short=10", "HEAD");
    work.git("rm", "-rq", `${DIR}/${kept.session}`);
    work.commitAll("Delete old sessions");
    work.git("push", "-q");
    expect((await verdictOf(work, kept.id)).stale).toBe(false);
    expect((await verdictOf(work, undone.id)).staleReason).toBe(`its pull request was reverted in ${revert}`);
    work.git("revert", "--no-edit", revert);
    work.git("push", "-q");
    expect((await verdictOf(work, undone.id)).stale).toBe(false);
  },
);

test("an example of a path is no citation, unless the repository has had such a file", async () => {
  const { work } = withServer();
  work.commit({ "lib/foo.go": "package lib\n" });
  const example = await record(work, "Tests for bar.go go in path/to/bar_test.go, as in python/node.js projects");
  const real = await record(work, "The parser is in lib/foo.go");
  work.git("rm", "-q", "lib/foo.go");
  work.git("commit", "-qm", "Remove it");
  expect(await verdictOf(work, example.id)).toMatchObject({ stale: false, citations: [] });
  expect((await verdictOf(work, real.id)).staleReason).toBe("lib/foo.go is gone");
});

test("a bare name in a record is no citation, unless the repository has had such a file", async () => {
  const { work } = withServer();
  const decision = (title, text) => `# ${title}\n\n## Status\n\nAccepted\n\n## Decision\n\n${text}\n`;
  work.commit({
    "internal/legacy.go": "package internal\n",
    "docs/adr/0001-layout.md": decision("Package layout", "Each package has an `entity.go` and a `initialize/`."),
    "docs/adr/0002-legacy.md": decision("Legacy calls", "They all go through `legacy.go`."),
  });
  const staleReasons = async () => {
    const { entries } = await recall(work.env, { limit: 100 });
    return entries.flatMap(({ staleReason }) => staleReason ?? []);
  };
  expect(await staleReasons()).toEqual([]);
  work.git("rm", "-q", "internal/legacy.go");
  work.git("commit", "-qm", "Remove it");
  expect(await staleReasons()).toEqual(["legacy.go is gone"]);
});

test("a record whose paths are mostly made up gives examples, and one whose paths were deleted is stale", async () => {
  const { work } = withServer();
  const decision = (title, text) => `# ${title}\n\n## Status\n\nAccepted\n\n## Decision\n\n${text}\n`;
  const jobs = ["jobs/mail.go", "jobs/sms.go", "jobs/push.go"];
  work.commit({
    ...Object.fromEntries([...jobs, "cart/model.go"].map((path) => [path, `// ${path}\n`])),
    "docs/adr/0001-layout.md": decision(
      "By feature",
      "Write `cart/model.go` and `cart/view.go`, not `models/cart.go` and `views/cart.go`.",
    ),
    "docs/adr/0002-jobs.md": decision("Jobs", "They are in `jobs/mail.go`, `jobs/sms.go` and `jobs/push.go`."),
  });
  work.git("rm", "-q", "cart/model.go", ...jobs);
  work.git("commit", "-qm", "Remove them");
  const { entries } = await recall(work.env, { limit: 100 });
  expect(entries.flatMap(({ staleReason }) => staleReason ?? [])).toEqual(["jobs/mail.go is gone, and 2 more"]);
});
