import { utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { claudeProjectName } from "../../src/agents/profiles/claude.js";
import { agentWorktreeName } from "../../src/agents/profiles.js";
import { checkpoint, doctor, finalize, rescue, start, status } from "../../src/index.js";
import { sessionId } from "../../src/model/naming.js";
import { record, Team } from "../support/team.js";

test.each([
  ["/repo/.claude/worktrees/oauth", "worktree-oauth", undefined, "oauth-worktree-oauth"],
  ["/repo/.codex/worktrees/a1b2/app", undefined, undefined, "a1b2"],
  ["/repo", "user/add-oauth", undefined, "add-oauth"],
  ["/repo", "fix/42-login", undefined, "42-login-issue-42"],
  ["/repo", "feat", { number: 7, body: "No keyword for #3" }, "feat-pr-7"],
  ["/repo", "feat", { number: 7, body: "Done.\n\nRESOLVES: #42" }, "feat-issue-42"],
  ["/repo", "修正/ログイン", undefined, "ログイン"],
])("%s on %s is named for its worktree, branch and pull request", (worktreePath, branch, pullRequest, name) => {
  const worktreeName = agentWorktreeName(worktreePath);
  expect(sessionId("2026-05-01", { worktreeName, branch, pullRequest }, "3fa9c1")).toBe(`2026-05-01-${name}-3fa9c1`);
});

function withGh(script) {
  const team = new Team();
  team.work.git("switch", "-qc", "feat");
  team.sandbox.program("gh", script);
  return team;
}
const answering = (fields) =>
  `echo '${JSON.stringify({ number: 7, state: "OPEN", headRefName: "feat", body: "", ...fields })}'`;

describe("gh", () => {
  test("gives the scope at start, and the number at finalize", async () => {
    const { work, sandbox } = withGh(answering({ body: "Closes #42" }));
    expect((await start(work.env)).session).toMatch(/-feat-issue-42-/);

    work.git("switch", "-qc", "later");
    sandbox.program("gh", "echo 'no pull requests found for branch' >&2; exit 1");
    const { path } = await record(work, "Before the pull request");
    sandbox.program("gh", answering({ number: 8, headRefName: "later", body: "fixes #5" }));
    expect(await finalize(work.env)).toMatchObject({ pr: 8, path, warnings: [] });
    expect(work.read(path)).toContain("pr: 8\nissues: [5]\n");
  });

  test("names another head branch as the target", async () => {
    const { work } = withGh(answering({ headRefName: "review" }));
    work.git("branch", "review");
    await record(work, "Anything");
    expect((await finalize(work.env)).warnings.join()).toContain("is meant for review");
  });

  test("tells of a merge that we have not fetched", async () => {
    const { work, sandbox } = withGh("exit 1");
    const headRefOid = work.commit({ "a.js": "a\n" });
    sandbox.program("gh", answering({ state: "MERGED", headRefOid }));
    await record(work, "Too late");
    expect((await finalize(work.env)).delivery).toBe("stranded");
  });

  test.each([
    ["exec sleep 60", "did not answer in 0.2 s"],
    ["sleep 60", "did not answer in 0.2 s"],
    ["echo 'HTTP 502' >&2; exit 1", "failed"],
    ["echo '<html>'", "gave an answer that could not be read"],
  ])("that fails (%s) gives an answer from git alone", async (script, reason) => {
    const { work } = withGh(script);
    if (script.includes("sleep")) work.commit({ ".memnyxrc": "gh: { timeoutSeconds: 0.2 }\n" });
    await record(work, "Anything");
    expect(await finalize(work.env)).toMatchObject({
      delivery: "committed",
      warnings: [expect.stringContaining(`gh ${reason}`)],
    });
  });

  test.each([
    [undefined, "is not installed"],
    ["echo 'gh auth login' >&2; exit 4", "is logged out"],
    ["echo 'none of the git remotes point to a known GitHub host' >&2; exit 1", "finds no remote on GitHub"],
  ])("that is not in use (%s) is mentioned by doctor alone", async (script, reason) => {
    const { work, sandbox } = withGh(script);
    const bare = sandbox.folder("bare-path");
    work.run("sh", ["-c", `ln -s "$(command -v git)" "${bare.path}"`]);
    const env = work.envWith({ variables: script ? {} : { PATH: bare.path } });
    for (const command of [start, checkpoint, status, finalize, rescue])
      expect((await command(env)).warnings).toEqual([]);
    const mentions = async () => (await doctor(env)).findings.filter(({ rule }) => rule === "gh-unavailable");
    expect(await mentions()).toMatchObject([{ severity: "notice", message: expect.stringContaining(`gh ${reason}`) }]);
    work.write(".memnyxrc", "gh: { enabled: false }\n");
    expect(await mentions()).toEqual([]);
  });

  test("is run without colour or telemetry", async () => {
    const { work } = withGh(`[ "$CLICOLOR_FORCE$GH_FORCE_TTY$GH_TELEMETRY" = false ] && ${answering({})}`);
    await record(work, "Anything");
    const variables = { CLICOLOR_FORCE: "1", GH_FORCE_TTY: "1", GH_TELEMETRY: "true" };
    expect(await finalize(work.envWith({ variables }))).toMatchObject({ pr: 7, warnings: [] });
  });
});

describe("the agent's session id", () => {
  const idsIn = async (folder, variables = {}) => {
    const { path } = await start(folder.envWith({ variables }));
    return /^agent: (.*)\nagent_session_ids: \[(.*)\]$/m.exec(folder.read(path))?.slice(1);
  };
  const line = (value) => `${JSON.stringify(value)}\n`;

  test("comes from the environment first", async () => {
    expect(await idsIn(new Team().work, { CODEX_THREAD_ID: "thread-1" })).toEqual(["codex", "thread-1"]);
  });

  test("else from the transcript whose folder matches, though another is newer", async () => {
    const { work, sandbox } = new Team();
    const nested = work.worktree("nested", "HEAD", "work/.claude/worktrees/nested");
    const codex = work.worktree("codex");
    const home = sandbox.folder("home");
    const claude = (folder, sessionId) =>
      home.write(
        `.claude/projects/${claudeProjectName(folder.path)}/${sessionId}.jsonl`,
        line({ type: "summary" }) + line({ type: "user", sessionId, cwd: folder.path }),
      );
    claude(work, "outer");
    claude(nested, "inner");
    home.write(
      ".codex/sessions/2026/05/01/rollout-x.jsonl",
      line({ type: "session_meta", payload: { id: "rollout-id", cwd: codex.path } }),
    );

    expect(await idsIn(work)).toEqual(["claude-code", "outer"]);
    expect(await idsIn(nested)).toEqual(["claude-code", "inner"]);
    expect(await idsIn(codex)).toEqual(["codex", "rollout-id"]);
    expect(await idsIn(work.worktree("nobody"))).toBeUndefined();
  });

  const writeTranscript = {
    "claude-code": (home, cwd) =>
      home.write(`.claude/projects/${claudeProjectName(cwd)}/one.jsonl`, line({ type: "user", sessionId: "one", cwd })),
    codex: (home, cwd) =>
      home.write(".codex/sessions/one.jsonl", line({ type: "session_meta", payload: { id: "one", cwd } })),
  };

  test.each(["claude-code", "codex"])("of %s is found under USERPROFILE when HOME is empty", async (agent) => {
    const { work, sandbox } = new Team();
    const profile = sandbox.folder("profile");
    writeTranscript[agent](profile, work.path);
    expect(await idsIn(work, { HOME: "", USERPROFILE: profile.path })).toEqual([agent, "one"]);
  });

  test("is found past a folder that is named like a transcript", async () => {
    const { work, sandbox } = new Team();
    const home = sandbox.folder("home");
    writeTranscript.codex(home, work.path);
    utimesSync(home.file(".codex/sessions/one.jsonl"), 0, 0);
    sandbox.folder("home/.codex/sessions/newer.jsonl");
    expect(await idsIn(work)).toEqual(["codex", "one"]);
  });
});
