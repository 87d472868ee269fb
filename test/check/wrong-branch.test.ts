import { describe, expect, test } from "vitest";
import { check, finalize, start, syncNotes } from "../../src/index.js";
import { record, Team } from "../support/team.js";
import { completeSession, onBranch, withCompleteSession } from "./branches.js";
import { fetchNotes, gitHubRun } from "./forges.js";
import { checkBothWays, rulesOf } from "./verdicts.js";

describe("a backport needs no session", () => {
  async function backport(head, base, pick) {
    const { team, work, code } = await withCompleteSession();
    work.git("push", "-q", "origin", `main:refs/heads/${base}`);
    work.git("switch", "-qc", head, "main");
    work.commit({ "other.js": "//\n" });
    work.git(...pick, code);
    return { team, work };
  }

  test.each([
    ["release/1", "main"],
    ["pick", "2.x"],
  ])("from %s to %s, by the journal or by a note", async (head, base) => {
    const { team, work } = await backport(head, base, ["cherry-pick"]);
    expect(rulesOf(await check(work.env, { base: `origin/${base}` }))).toEqual(["warning no-session"]);
    work.git("reset", "-q", "--hard", "feat^");
    await syncNotes(work.env);
    expect(rulesOf(await checkBothWays(fetchNotes(gitHubRun(team, { base }))))).toEqual(["warning no-session"]);
  });

  test("made by cherry-pick -x, which only warns, and leaves --require as it is", async () => {
    const { work } = await backport("pick", "main", ["cherry-pick", "-x"]);
    expect(rulesOf(await check(work.env))).toEqual(["warning session-missing", "warning no-session"]);
    expect(rulesOf(await check(work.env, { require: true }))).toEqual(["error no-session", "warning session-missing"]);
  });

  test("but a maintenance branch needs the session that was made on it", async () => {
    const { work } = new Team();
    work.git("switch", "-qc", "release/1");
    await completeSession(work);
    work.git("reset", "-q", "--hard", "HEAD^");
    expect(rulesOf(await checkBothWays(work))).toEqual(["error session-missing"]);
  });
});

test.each([
  ["only the upstream, as an earlier version recorded it", false, "warning no-session"],
  ["named by start --for", true, "error session-missing"],
])("a target that was %s", async (_, isNamed, expected) => {
  const { work } = new Team();
  work.git("push", "-q", "origin", "main:refs/heads/develop");
  work.git("switch", "-qc", "cut", "origin/develop");
  const { path } = await start(work.env, isNamed ? { for: "develop" } : {});
  if (!isNamed) work.edit(path, (text) => text.replace("branch: cut\n", "branch: cut\ntarget: develop\n"));
  await completeSession(work);
  work.git("push", "-qu", "origin", "cut");
  work.git("switch", "-q", "develop");
  work.commit({ "unrelated.js": "//\n" });
  expect(rulesOf(await checkBothWays(work))).toEqual([expected]);
});

test.each([true, false])("a branch that is made again under an old name is new (hooks: %s)", async (hooks) => {
  const { work } = onBranch({ hooks });
  await completeSession(work);
  work.git("switch", "-q", "main");
  work.git("branch", "-qD", "feat");
  // A reflog counts whole seconds.
  const variables = { GIT_COMMITTER_DATE: `${Math.floor(Date.now() / 1000) + 1} +0000` };
  await new Promise((done) => setTimeout(done, 1000));
  work.run("git", ["switch", "-qc", "feat"], { variables });
  work.commit({ "unrelated.js": "//\n" });
  expect(rulesOf(await check(work.env))).toEqual(["warning no-session"]);
});

test("an open session that was reverted along with code is still to be finalized", async () => {
  const { work } = onBranch();
  await record(work, "Library X leaks");
  work.write("try.js", "//\n");
  work.commitAll("Try X");
  work.git("revert", "--no-edit", "HEAD");
  expect(rulesOf(await checkBothWays(work))).toEqual(["error session-not-finalized"]);
  await finalize(work.env, { outcome: "X will not do" });
  expect(rulesOf(await checkBothWays(work))).toEqual([]);

  work.git("switch", "-qc", "other", "main");
  const { path } = await record(work, "Not worth keeping");
  work.commitAll();
  work.git("rm", "-q", path);
  work.git("commit", "-qm", "Drop the session");
  expect(rulesOf(await checkBothWays(work))).toEqual([]);
});
