import { describe, expect, test } from "vitest";
import { abandon, checkpoint, finalize, fold, start } from "../../src/index.js";
import { DIR, record, workAndFinalize } from "../support/team.js";
import { completeSession, onBranch } from "./branches.js";
import { gitHubRun, gitLabRun } from "./forges.js";
import { checkBothWays, everywhere, rulesOf } from "./verdicts.js";

/** Lands a session, and leaves the work clone on a new branch off the new main. */
async function afterLanding(team, { folded = false } = {}) {
  const { work } = team;
  const landed = await completeSession(work, "earlier");
  work.git("push", "-q", "origin", "feat");
  team.land("feat");
  work.git("switch", "-q", "main");
  work.git("pull", "-q");
  if (folded) await fold(work.env);
  work.git("push", "-q");
  work.git("switch", "-qc", "next");
  return landed;
}

describe("no-session", () => {
  test("warns, and fails with --require or in config", async () => {
    const team = onBranch();
    team.work.commit({ "a.js": "//\n" });
    expect(rulesOf(await everywhere(team))).toEqual(["warning no-session"]);
    expect(rulesOf(await everywhere(team, { require: true }))).toEqual(["error no-session"]);
    team.work.commit({ ".memnyxrc": "check:\n  require: true\n" });
    expect(rulesOf(await everywhere(team))).toEqual(["error no-session"]);
  });

  test("a session that says nothing does not count, and one that follows it with an entry does", async () => {
    const team = onBranch();
    await start(team.work.env);
    team.work.commit({ "a.js": "//\n" });
    await finalize(team.work.env);
    expect(rulesOf(await everywhere(team))).toEqual(["warning placeholder", "warning no-session"]);
    const { verdict, findings } = await everywhere(team, { require: true });
    expect(verdict).toBe("fail");
    expect(findings[0].message).toBe(
      "This pull request changes 1 file, and its session has no entry, goal or outcome.",
    );
    await record(team.work, "The parser is strict");
    await finalize(team.work.env);
    expect((await everywhere(team, { require: true })).verdict).toBe("pass");
  });

  test("nor does one whose only entry was deleted, or an empty one that was abandoned", async () => {
    const { work } = onBranch();
    const { path } = await workAndFinalize(work, "login");
    work.commit({ [path]: work.read(path).replace(/^- Decision.*\n/m, "") });
    expect(rulesOf(await checkBothWays(work, { require: true }))).toContain("error no-session");
    work.git("switch", "-qc", "other", "main");
    work.commit({ "b.js": "//\n" });
    await checkpoint(work.env, { commit: true });
    await abandon(work.env);
    expect(rulesOf(await checkBothWays(work, { require: true }))).toEqual(["error no-session"]);
  });

  test("the skip label and ignored paths are exempt", async () => {
    const team = onBranch();
    const config = "check:\n  require: true\n  ignorePaths: ['*.lock', manual/, 'web/**/*.png']\n";
    team.editOnRemote("main", ".memnyxrc", () => config);
    team.work.git("pull", "-q", "origin", "main");
    team.work.commit({ "a/b.lock": "", "manual/x/y.md": "", "web/img/a.png": "" });
    expect(rulesOf(await everywhere(team))).toEqual([]);
    team.work.commit({ "web/a.js": "//\n" });
    expect(rulesOf(await checkBothWays(gitHubRun(team, { labels: [{ name: "bug" }] })))).toEqual(["error no-session"]);
    expect(rulesOf(await checkBothWays(gitHubRun(team, { labels: [{ name: "no-memory" }] })))).toEqual([]);
    expect(rulesOf(await checkBothWays(gitLabRun(team, { variables: { LABELS: "bug,no-memory" } })))).toEqual([]);
  });
});

test("a session with no goal and no outcome is a warning, once, until the hint gives it one", async () => {
  const team = onBranch();
  const { path } = await workAndFinalize(team.work, "login");
  await workAndFinalize(team.work, "more");
  const { findings } = await everywhere(team);
  expect(findings).toMatchObject([{ rule: "placeholder", severity: "warning", path }]);
  expect(findings[0].hint).toContain("git memnyx finalize --outcome");
  await finalize(team.work.env, { outcome: "People can log in" });
  expect(rulesOf(await everywhere(team))).toEqual([]);
});

test.each([
  ["a goal", { goal: "Fix the typo" }, {}],
  ["an outcome", {}, { outcome: "The typo is fixed" }],
])("%s is all that a session needs", async (_, atStart, atEnd) => {
  const { work } = onBranch();
  await start(work.env, atStart);
  work.commit({ "a.js": "//\n" });
  await finalize(work.env, atEnd);
  expect((await checkBothWays(work, { require: true })).findings).toEqual([]);
});

test("a cited path must exist, unless it is ignored or only planned", async () => {
  const team = onBranch();
  const { work } = team;
  work.commit({ ".gitignore": "dist/\n", "src/auth/token.js": "//\n" });
  await record(work, "See `auth/token.js:12`, src/auth/ and `dist/cli.js`", { evidence: ["https://example.com/a.js"] });
  await record(work, "Write `src/later.js`", { kind: "followup" });
  await record(work, "Parsing is strict", { evidence: ["src/parser.js"] });
  const { path } = await completeSession(work);
  const { findings } = await everywhere(team);
  expect(findings).toMatchObject([{ rule: "missing-path", path, message: expect.stringContaining("src/parser.js") }]);
  expect(work.read(path).split("\n")[findings[0].line - 1]).toContain("Parsing is strict");
  work.commit({ "src/parser.js": "//\n" });
  expect(rulesOf(await checkBothWays(work))).toEqual([]);
});

describe("foreign-edit", () => {
  test("rewording or deleting another session's entry warns, and adding to its file does not", async () => {
    const team = onBranch();
    const { work } = team;
    const { path, entry } = await afterLanding(team);
    work.commit({ [path]: `${work.read(path)}\nA remark.\n` });
    expect(rulesOf(await everywhere(team))).toEqual([]);
    work.commit({ [path]: work.read(path).replace("about earlier", "about EARLIER") });
    expect(rulesOf(await checkBothWays(work))).toEqual(["warning foreign-edit"]);
    work.commit({ [path]: work.read(path).replace("Decision about", "Choice of") });
    expect((await everywhere(team)).findings).toMatchObject([
      { rule: "foreign-edit", message: `This changes 1 entry of another session: ${entry}.` },
    ]);
    work.git("rm", "-q", path);
    work.git("commit", "-qm", "Tidy");
    expect((await checkBothWays(work)).findings[0].message).toContain("deletes 1 entry");
  });

  test("a folded line may give way to the entry that supersedes it, and to nothing else", async () => {
    const team = onBranch();
    const { work } = team;
    const { entry } = await afterLanding(team, { folded: true });
    await record(work, "A better decision", { supersedes: [entry] });
    await completeSession(work, "next");
    await fold(work.env);
    expect(work.read(`${DIR}/MEMORY.md`)).not.toContain("about earlier");
    expect(rulesOf(await checkBothWays(work))).toEqual([]);
    work.commit({ [`${DIR}/MEMORY.md`]: "# Durable Memory\n" });
    expect(rulesOf(await checkBothWays(work))).toEqual(["warning foreign-edit"]);
  });
});
