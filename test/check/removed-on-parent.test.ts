import { describe, expect, test } from "vitest";
import { abandon, check, checkpoint, finalize, forget, rescue, status, syncNotes } from "../../src/index.js";
import { record } from "../support/team.js";
import { completeSession, onBranch } from "./branches.js";
import { fetchNotes, gitHubRun } from "./forges.js";
import { checkBothWays, follow, rulesOf } from "./verdicts.js";

const LINES = "one\ntwo\nthree\nfour\nfive\n";

/** `child` is stacked on `feat`, which has two commits of work and a finalized session. */
async function stack() {
  const team = onBranch();
  const parent = team.work;
  parent.commit({ "parent.txt": LINES });
  parent.git("push", "-q", "origin", "HEAD:main");
  parent.commit({ "parent.txt": LINES.replace("one", "1") });
  const done = await completeSession(parent, "parent");
  const child = parent.worktree("child");
  await completeSession(child, "child");
  return { team, parent, child, ...done };
}

const inSeconds = (seconds) => `${Math.floor(Date.now() / 1000) + seconds} +0000`;

function removeSession(folder, path) {
  folder.git("rm", "-q", path);
  folder.git("commit", "-qm", "Leave the session out");
}

function land(team, how = "squash", deleteBranch = true) {
  team.work.git("push", "-q", "origin", "feat");
  team.land("feat", how, { deleteBranch });
  team.work.git("fetch", "-q", "--prune");
}

/** The one finding, which is the same in the author's clone and in CI. Its command must leave nothing to report. */
async function expectWarning(team, child, path) {
  const inCi = await checkBothWays(gitHubRun(team, { from: child }), { require: true });
  const here = await check(child.env, { require: true });
  for (const result of [inCi, here]) {
    expect(rulesOf(result)).toEqual(["warning inherited-session"]);
    expect(result.findings[0]).toMatchObject({ path, message: expect.stringMatching(/would bring (it )?back/) });
  }
  follow(child, inCi.findings[0].hint);
  expect(rulesOf(await check(child.env))).toEqual([]);
}

describe("a session that was removed on the parent", () => {
  test.each([
    ["squash", "deleted", ["merge", "-q", "origin/main"]],
    ["squash", "kept", ["merge", "-q", "origin/main"]],
    ["squash", "deleted", ["rebase", "-q", "origin/main"]],
    ["squash", "deleted", ["status"]],
    ["rebase", "deleted", ["merge", "-q", "origin/main"]],
  ])("is reported after a %s, with the parent %s, and git %j on the child", async (how, fate, update) => {
    const { team, parent, child, path } = await stack();
    removeSession(parent, path);
    land(team, how, fate === "deleted");
    child.git(...update);
    await expectWarning(team, child, path);
  });

  test("is reported before the parent lands", async () => {
    const { team, parent, child, path } = await stack();
    removeSession(parent, path);
    parent.git("push", "-q", "origin", "feat");
    await expectWarning(team, child, path);
  });

  test.each([
    ["other lines", LINES.replace("one", "1").replace("five", "5"), ["status"]],
    ["the same lines", "rewritten\n", ["merge", "-q", "-X", "theirs", "origin/main"]],
  ])("is reported though a reviewer removed it on the forge, and changed %s", async (_, changed, update) => {
    const { team, parent, child, path } = await stack();

    parent.git("push", "-q", "origin", "feat");
    team.editOnRemote("feat", "parent.txt", () => changed);
    const { forge } = team;
    forge.git("checkout", "-q", "--detach", "origin/feat");
    removeSession(forge, path);
    forge.git("push", "-q", "origin", "HEAD:feat");
    team.land("feat", "squash", { deleteBranch: true });
    child.git("fetch", "-q", "--prune");
    child.git(...update);
    await expectWarning(team, child, path);
  });

  test("is reported when the parent dropped the commit, and landed by a merge commit", async () => {
    const team = onBranch();
    team.sandbox.variables.GIT_COMMITTER_DATE = inSeconds(-60);
    team.work.commit({ "parent.txt": LINES });
    delete team.sandbox.variables.GIT_COMMITTER_DATE;
    await record(team.work, "Half a thought");
    const { path } = await finalize(team.work.env, { outcome: "It works" });
    const child = team.work.worktree("child");
    await completeSession(child, "child");
    team.work.git("reset", "-q", "--hard", "HEAD~");
    land(team, "merge");
    child.git("merge", "-q", "origin/main");
    await expectWarning(team, child, path);
  });

  test("is reported when the child took the parent by a merge commit", async () => {
    const team = onBranch();
    const child = team.work.worktree("child");
    await completeSession(child, "child");
    const { path } = await completeSession(team.work, "parent");
    child.git("merge", "-q", "--no-ff", "feat");
    removeSession(team.work, path);
    land(team);
    child.git("merge", "-q", "origin/main");
    await expectWarning(team, child, path);
  });

  test.each([
    ["changed the same lines", { "old.txt": LINES.replace("one", "1") }],
    ["was all the code there is", undefined],
  ])("is reported when code that came after finalize %s", async (_, first) => {
    const team = onBranch();
    team.work.commit({ "old.txt": LINES });
    team.work.git("push", "-q", "origin", "HEAD:main");
    if (first) team.work.commit(first);
    await record(team.work, "Half a thought");
    const { path } = await finalize(team.work.env, { outcome: "It works" });
    team.work.commit({ "old.txt": LINES.replace("one", "uno") });
    const child = team.work.worktree("child");
    await completeSession(child, "child");
    removeSession(team.work, path);
    land(team);
    await expectWarning(team, child, path);
  });

  test.each([
    ["a new file, which the child has not taken", "src/parent.js", false],
    ["lines, which the child has taken and added to", "parent.txt", true],
  ])("is reported though a reviewer rewrote %s", async (_, file, isTaken) => {
    const { team, parent, child, path } = await stack();
    parent.commit({ [file]: LINES.replace("one", "uno") });
    removeSession(parent, path);
    land(team);
    if (isTaken) {
      child.git("merge", "-q", "-X", "theirs", "origin/main");
      child.commit({ [file]: `${child.read(file)}six\n` });
    }
    // GitHub runs nothing for a pull request that conflicts, so this is a clone without the parent's branch.
    parent.git("switch", "-q", "main");
    parent.git("branch", "-qD", "feat");
    expect((await checkBothWays(child)).findings).toMatchObject([
      { rule: "inherited-session", path, message: expect.stringContaining("without its session") },
    ]);
  });

  test("is known to the journal once the branch is gone, and to CI by a note", async () => {
    const { team, parent, child, session } = await stack();
    parent.git("switch", "-q", "main");
    parent.git("branch", "-qD", "feat");
    await abandon(parent.env, { session });
    expect((await checkBothWays(child)).findings[0].message).toContain("was given up in this clone");
    await syncNotes(parent.env);
    const { findings } = await checkBothWays(fetchNotes(gitHubRun(team, { from: child })));
    expect(findings).toMatchObject([{ rule: "inherited-session", message: expect.stringContaining("abandoned") }]);
  });

  test("is reported for a copy from when it was open", async () => {
    const team = onBranch();
    team.work.commit({ "parent.txt": LINES });
    const { path } = await record(team.work, "Half a thought");
    await checkpoint(team.work.env, { commit: true });
    const child = team.work.worktree("child");
    await completeSession(child, "child");
    removeSession(team.work, path);
    land(team);
    child.git("merge", "-q", "origin/main");
    expect(rulesOf(await checkBothWays(child))).toEqual(["warning inherited-session"]);
    const inCi = await checkBothWays(gitHubRun(team, { from: child }));
    expect(rulesOf(inCi)).toEqual(["error session-not-finalized", "warning inherited-session"]);
  });
});

test("a session that the parent abandoned is to be taken as it is there", async () => {
  const { parent, child, session, path } = await stack();
  await abandon(parent.env, { session });
  const { findings } = await checkBothWays(child);
  expect(findings).toMatchObject([{ path, message: expect.stringContaining("feat has since abandoned") }]);
  follow(child, findings[0].hint);
  expect(rulesOf(await checkBothWays(child))).toEqual([]);
});

describe("an entry that was removed on the parent", () => {
  const removeEntry = (folder, path) =>
    folder.commit({ [path]: folder.read(path).replace(/^- Decision.*\n.*\n/m, "") });

  test("is reported before the parent lands", async () => {
    const { team, parent, child, path } = await stack();
    removeEntry(parent, path);
    parent.git("push", "-q", "origin", "feat");
    await expectWarning(team, child, path);
  });

  test("is reported when the child settles the conflict with its own copy", async () => {
    const { team, parent, child, path } = await stack();
    removeEntry(parent, path);
    land(team);
    expect(rulesOf(await checkBothWays(child))).toEqual(["error merge-conflict"]);
    child.git("merge", "-q", "-X", "ours", "origin/main");
    await expectWarning(team, child, path);
  });

  test("is reported when only this clone knows that it was forgotten", async () => {
    const { parent, child, entry, path } = await stack();
    await forget(parent.env, { id: entry });
    expect((await checkBothWays(child)).findings).toMatchObject([
      { rule: "inherited-session", path, message: expect.stringContaining(entry) },
    ]);
  });
});

describe("no alarm", () => {
  const expectNothing = async (team, from) => {
    for (const clone of [from, gitHubRun(team, { from })])
      expect(rulesOf(await check(clone.envWith({ variables: clone.ci })))).toEqual([]);
  };

  test("for a parent that is on its way, or has landed with its session", async () => {
    const { team, child } = await stack();
    await expectNothing(team, child);
    land(team);
    await expectNothing(team, child);
  });

  /** The code of `feat` has landed, and its session, which was finalized before, was never pushed. */
  async function landedWithoutMemory() {
    const team = onBranch();
    const done = await completeSession(team.work);
    team.work.git("push", "-q", "origin", `${done.code}:refs/heads/feat`);
    team.land("feat", "squash", { deleteBranch: true });
    team.work.git("fetch", "-q", "--prune");
    return { team, pr: team.work.worktree("pr", "origin/main"), ...done };
  }

  test("for a session that was rescued onto the branch, though its own branch then deletes it", async () => {
    const { team, pr, session, path } = await landedWithoutMemory();
    await rescue(team.work.env, { session, onto: "pr" });
    await expectNothing(team, pr);
    removeSession(team.work, path);
    team.work.git("push", "-q", "origin", "feat");
    await status(team.work.env);
    await expectNothing(team, pr);
  });

  test.each(["origin/main", "origin/main~"])("for a session that was cherry-picked by hand onto %s", async (start) => {
    const { team, commit } = await landedWithoutMemory();
    const picked = team.work.worktree("picked", start);
    team.sandbox.variables.GIT_AUTHOR_DATE = team.sandbox.variables.GIT_COMMITTER_DATE = inSeconds(60);
    picked.git("cherry-pick", commit);
    await expectNothing(team, picked);
    picked.commit({ "more.js": "//\n" });
    expect(rulesOf(await check(picked.env))).toEqual([]);
  });

  test("for a parent that is on its way while other work changes the same lines", async () => {
    const { team, parent, child } = await stack();
    parent.git("push", "-q", "origin", "feat");
    team.editOnRemote("main", "parent.txt", (text) => text.replace("one", "uno"));
    child.git("pull", "-q", "--no-rebase", "-X", "theirs", "origin", "main");
    await expectNothing(team, child);
  });

  test("for an agent's branch that was merged in, though its code has landed by itself", async () => {
    const { team, pr } = await landedWithoutMemory();
    pr.git("merge", "-q", "--no-ff", "feat");
    await expectNothing(team, pr);
  });

  test.each([
    ["whose work is still to land", false],
    ["that tried something and reverted it", true],
  ])("for an agent's branch %s, taken by fast-forward and rebased", async (_, isReverted) => {
    const team = onBranch();
    const { work } = team;
    work.commit({ "try.js": "//\n" });
    if (isReverted) work.git("revert", "--no-edit", "HEAD");
    await record(work, "Library X leaks");
    await finalize(work.env, { outcome: "Tried X" });
    team.editOnRemote("main", "b.js", () => "//\n");
    const pr = work.worktree("pr");
    pr.git("pull", "-q", "--rebase", "origin", "main");
    await expectNothing(team, pr);
  });

  test("for a session that was finalized after its work had landed", async () => {
    const team = onBranch();
    team.work.commit({ "a.js": "//\n" });
    land(team);
    team.sandbox.variables.GIT_AUTHOR_DATE = inSeconds(60);
    await record(team.work, "Learned in review");
    await finalize(team.work.env, { outcome: "It works" });
    await expectNothing(team, team.work.worktree("late"));
  });
});
