import { readdirSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { check } from "../../src/index.js";
import { CLI, Sandbox } from "../support/sandbox.js";
import { DIR } from "../support/team.js";
import { onBranch, withBuriedSecret, withCompleteSession, withOpenSession } from "./branches.js";
import { gitHubRun, gitLabRun } from "./forges.js";
import { checkBothWays, follow, IS_REFTABLE, rulesOf, withoutGit } from "./verdicts.js";

describe("a shallow clone", () => {
  test.each([1, 2])("of depth %i never passes, and names the fix", async (depth) => {
    const clone = gitHubRun(await withBuriedSecret(), { depth });
    const result = await checkBothWays(clone);
    expect(result).toMatchObject({ verdict: "unknown", commits: null, sessions: [{ goal: "Build login" }] });
    expect(result.notJudged).toEqual([
      "session-not-finalized",
      "session-missing",
      "secret",
      "conflict-markers",
      "malformed-marker",
      "merge-conflict",
      "no-session",
      "missing-path",
      "cited-code-changed",
      "foreign-edit",
      "disputed",
    ]);
    const run = clone.run(process.execPath, [CLI, "check"], { variables: clone.ci });
    expect(run).toMatchObject({ status: 3, stdout: expect.stringContaining("fetch-depth: 0") });
  });

  test("of depth 1 still fails for an open session", async () => {
    const result = await checkBothWays(gitHubRun((await withOpenSession()).team, { depth: 1 }));
    expect(result.verdict).toBe("fail");
    expect(rulesOf(result)).toEqual(["error session-not-finalized"]);
  });

  test("that holds all of the pull request's commits is enough", async () => {
    const team = await withBuriedSecret();
    expect(rulesOf(await checkBothWays(gitHubRun(team, { depth: 6 })))).toEqual(["error secret"]);
  });

  test("on a laptop cannot tell, and its hint gives it the history", async () => {
    const team = await withBuriedSecret();
    team.work.git("push", "-q", "origin", "feat");
    const clone = team.sandbox.clone(`file://${team.remote.path}`, "shallow", "--depth=1", "-b", "feat");
    const { verdict, findings } = await checkBothWays(clone);
    expect(verdict).toBe("unknown");
    follow(clone, findings.at(-1).hint);
    expect(rulesOf(await checkBothWays(clone))).toEqual(["error secret"]);
  });
});

describe("GitLab's default clone", () => {
  test("is enough for a short request that only adds its own session", async () => {
    const { team } = await withCompleteSession();
    team.editOnRemote("main", "b.js", () => "//\n");
    const result = await checkBothWays(gitLabRun(team));
    expect(result.verdict).toBe("pass");
    expect(result.notJudged).toContain("merge-conflict");
    expect((await checkBothWays(gitLabRun(team, { mergedResult: true }))).notJudged).not.toContain("merge-conflict");
  });

  test("cannot tell for one that changes shared memory, or is longer than the clone is deep", async () => {
    const { team } = await withCompleteSession();
    expect((await checkBothWays(gitLabRun(team, { depth: 2 }))).verdict).toBe("unknown");
    team.work.commit({ [`${DIR}/MEMORY.md`]: "- A fact\n" });
    const { verdict, findings } = await checkBothWays(gitLabRun(team));
    expect(verdict).toBe("unknown");
    expect(findings.at(-1).hint).toContain("GIT_DEPTH: 0");
  });
});

describe("a fork's pull request", () => {
  test("is judged with no token, also with an empty payload", async () => {
    const { team } = await withOpenSession();
    for (const payload of [undefined, {}]) {
      expect(rulesOf(await checkBothWays(gitHubRun(team, { fork: true, payload })))).toEqual([
        "error session-not-finalized",
      ]);
    }
  });

  test("from the fork's own main is compared with the target's main", async () => {
    const team = await withBuriedSecret();
    team.work.git("switch", "-qC", "main");
    expect(rulesOf(await checkBothWays(gitHubRun(team, { fork: true })))).toEqual(["error secret"]);
    const fork = team.sandbox.clone(team.work, "fork.git", "--bare");
    expect(rulesOf(await checkBothWays(gitLabRun(team, { depth: 0, runsIn: fork })))).toEqual(["error secret"]);
  });

  test("does not pass on a checkout of the base, as pull_request_target makes", async () => {
    const { team } = await withOpenSession();
    const { ci } = gitHubRun(team, { fork: true });
    const base = team.sandbox.clone(`file://${team.remote.path}`, "base");
    const sha = base.git("rev-parse", "HEAD");
    base.ci = { ...ci, GITHUB_EVENT_NAME: "pull_request_target", GITHUB_REF: "refs/heads/main", GITHUB_SHA: sha };
    expect((await checkBothWays(base)).verdict).toBe("unknown");
    base.ci.GITHUB_EVENT_PATH = "";
    expect((await checkBothWays(base)).verdict).toBe("unknown");
  });
});

test("a bot's pull request needs no session, and a borrowed name does not make one", async () => {
  const team = onBranch();
  team.work.git("config", "author.name", "dependabot[bot]");
  team.work.commit({ "package-lock.json": "{}\n" });
  const rules = async (clone) => rulesOf(await checkBothWays(clone, { require: true }));
  expect(await rules(gitHubRun(team, { user: { login: "dependabot[bot]", type: "Bot" } }))).toEqual([]);
  expect(await rules(gitLabRun(team))).toEqual([]);
  expect(await rules(gitHubRun(team))).toEqual(["error no-session"]);

  team.work.git("config", "author.name", "Release Robot");
  team.work.commit({ "CHANGELOG.md": "" });
  expect(await rules(team.work)).toEqual(["error no-session"]);
  team.editOnRemote("main", ".memnyxrc", () => "check:\n  bots: [release robot]\n");
  team.work.git("pull", "-q", "--no-rebase", "origin", "main");
  expect(await rules(team.work)).toEqual([]);
});

test("a base branch that is out of date, or has merged the head, gives way to the test merge's", async () => {
  const team = await withBuriedSecret();
  const old = team.remote.git("rev-parse", "main");
  team.editOnRemote("main", "b.js", () => "//\n");
  const clone = gitHubRun(team);
  const base = clone.git("rev-parse", "HEAD^1");
  for (const tip of [old, "HEAD"]) {
    clone.git("update-ref", "refs/remotes/origin/main", tip);
    expect(await checkBothWays(clone)).toMatchObject({ verdict: "fail", base, commits: 4 });
  }
});

test.skipIf(IS_REFTABLE)("flags count above the environment, and a name that is no commit cannot be told", async () => {
  const clone = gitHubRun(await withBuriedSecret());
  expect(await checkBothWays(clone, { base: "HEAD^2~2", head: "origin/feat" })).toMatchObject({
    verdict: "pass",
    commits: 2,
  });
  for (const env of [clone.env, withoutGit(clone)]) {
    await expect(check(env, { base: "--all" })).rejects.toMatchObject({ code: "cannot-tell" });
  }
});

test.skipIf(IS_REFTABLE)("a partial clone fetches nothing, and says what it lacks", async () => {
  const team = await withBuriedSecret();
  team.work.git("push", "-q", "origin", "feat");
  team.remote.git("config", "uploadpack.allowFilter", "true");
  const clone = team.sandbox.clone(`file://${team.remote.path}`, "partial", "--filter=blob:none", "-b", "feat");
  const error = await check(clone.env).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "cannot-tell" });
  await expect(check(withoutGit(clone))).rejects.toThrow("partial clone");
  follow(clone, error.hint);
  expect(rulesOf(await check(clone.env))).toEqual(["error secret"]);
});

test.skipIf(IS_REFTABLE)("without git, a repository that isomorphic-git would misread is refused", async () => {
  const sandbox = new Sandbox();
  const sha256 = sandbox.repository("sha256", "--object-format=sha256");
  const borrowing = sandbox.clone(sandbox.repository(), "borrowing", "--shared");
  for (const folder of [sha256, borrowing]) {
    await expect(check(withoutGit(folder))).rejects.toMatchObject({
      code: "cannot-tell",
      hint: "Install git 2.39 or later.",
    });
  }
  await expect(check(borrowing.env)).rejects.toMatchObject({ code: "not-opted-in" });
});

test.skipIf(IS_REFTABLE)(
  "the built command creates and changes nothing in the clone, with git or without",
  async () => {
    const team = await withBuriedSecret();
    team.work.commit({ ".memnyxrc": "check:\n  require: true\n" });
    const files = ({ path }) =>
      readdirSync(path, { recursive: true }).map((name) => `${name} ${statSync(`${path}/${name}`).mtimeMs}`);
    for (const clone of [gitHubRun(team), team.work]) {
      const before = files(clone);
      for (const { variables } of [clone.envWith({ variables: clone.ci }), withoutGit(clone)]) {
        expect(clone.run(process.execPath, [CLI, "check"], { variables })).toMatchObject({ status: 1, stderr: "" });
      }
      expect(files(clone)).toEqual(before);
    }
  },
);
