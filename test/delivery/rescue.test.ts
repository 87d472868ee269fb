import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { abandon, checkpoint, finalize, fold, rescue, start, status } from "../../src/index.js";
import {
  changedBy,
  codePickedToPr,
  DIR,
  deliveryOf,
  record,
  sessionPath,
  Team,
  TOKEN,
  workAndFinalize,
} from "../support/team.js";

test("a commit that a reset dropped goes back to its own branch", async () => {
  const { work } = new Team();
  work.git("switch", "-qc", "feat");
  const { session, path } = await workAndFinalize(work, "login");
  work.git("reset", "-q", "--hard", "HEAD^");
  expect((await status(work.env)).sessions).toMatchObject([{ delivery: "stranded", reason: "its commit was dropped" }]);
  expect((await rescue(work.env)).rescued).toMatchObject([{ id: session, onto: "feat" }]);
  expect(work.read(path)).toContain("Decision about login");
  expect(work.git("status", "--porcelain")).toBe("");
});

test("a soft reset strands nothing, and finalize commits the session again", async () => {
  const { work } = new Team();
  work.git("switch", "-qc", "feat");
  const { session } = await workAndFinalize(work, "login");
  work.git("reset", "-q", "HEAD^");
  expect(await deliveryOf(work, session)).toBe("uncommitted");
  expect(await finalize(work.env)).toMatchObject({ session, delivery: "committed" });
});

test("a worktree that is removed while its branch lives strands uncommitted entries, which go to that branch", async () => {
  const { work } = new Team();
  const agent = work.worktree("agent");
  const { session } = await record(agent, "Only in the work tree");
  work.git("worktree", "remove", "--force", agent.path);
  expect((await status(work.env)).sessions).toMatchObject([{ delivery: "stranded", reason: "its worktree is gone" }]);
  expect((await rescue(work.env)).rescued).toMatchObject([{ onto: "agent" }]);
  expect(work.git("show", `agent:${sessionPath(session)}`)).toContain("Only in the work tree");
});

test("a hand edit that a command has seen is rescued too", async () => {
  const { work } = new Team();
  const agent = work.worktree("agent");
  const { session, path } = await start(agent.env);
  agent.edit(path, (text) => text.replace("## Approach", "- Typed by hand\n\n## Approach"));
  await status(work.env);
  rmSync(agent.path, { recursive: true });
  work.git("worktree", "prune");
  work.git("branch", "-qD", "agent");
  const [{ onto, entries }] = (await rescue(work.env)).rescued;
  expect(entries).toBe(1);
  expect(work.git("show", `${onto}:${sessionPath(session)}`)).toMatch(/Typed by hand <!-- memnyx id=\w+ kind=decision/);
});

test("a detached worktree's finalized session is stranded once the worktree is gone", async () => {
  const { work, sandbox } = new Team();
  work.git("worktree", "add", "-q", "--detach", "../codex");
  const codex = sandbox.folder("codex");
  const { session } = await workAndFinalize(codex, "search");
  expect(await deliveryOf(work, session)).toBe("committed");
  work.git("worktree", "remove", codex.path);
  expect(await deliveryOf(work, session)).toBe("stranded");
  expect((await rescue(work.env)).rescued).toHaveLength(1);
});

test("rescue keeps a half-staged file as it is, and commits memory only", async () => {
  const { work, path } = await codePickedToPr();
  work.write("pr.js", "staged\n");
  work.git("add", "pr.js");
  work.write("pr.js", "unstaged\n");
  const [{ commit, onto }] = (await rescue(work.env)).rescued;
  expect(onto).toBe("pr");
  expect(changedBy(work, commit)).toEqual([path]);
  expect(work.git("log", "-1", "--format=%B")).toContain("Cherry-picked from agent");
  expect([work.git("show", ":pr.js"), work.read("pr.js")]).toEqual(["staged", "unstaged\n"]);
  expect(work.git("status", "--porcelain")).toBe("MM pr.js");
});

test("a commit that mixes code and memory is rescued without the code", async () => {
  const { work } = new Team();
  work.git("switch", "-qc", "feat");
  const { session } = await record(work, "Committed with code");
  work.write("code.js", "code\n");
  work.commitAll();
  work.git("branch", "other", "main");
  await rescue(work.env, { session, onto: "other" });
  expect(changedBy(work, "other")).toEqual([sessionPath(session)]);
});

test("a target that another worktree has checked out is fast-forwarded there", async () => {
  const { work, agent, path } = await codePickedToPr();
  await rescue(agent.env);
  expect(work.git("status", "--porcelain")).toBe("");
  work.commit({ "next.js": "next\n" });
  expect(work.git("show", `HEAD:${path}`)).toContain("Decision about oauth");
  expect(agent.git("branch", "--show-current")).toBe("agent");
});

test.each(["rebase", "bisect"])("a target in the middle of a %s does not move", async (operation) => {
  const { work, agent, session } = await codePickedToPr();
  const tip = work.git("rev-parse", "pr");
  if (operation === "rebase") work.tryGit("rebase", "--exec", "false", "main");
  else work.git("bisect", "start", "HEAD", "main");
  const { rescued, failed } = await rescue(agent.env);
  expect(rescued).toEqual([]);
  expect(failed).toMatchObject([
    { id: session, message: expect.stringContaining(`A ${operation} is in progress on pr`) },
  ]);
  expect(failed[0].hint).toContain(`git memnyx rescue ${session} --onto pr`);
  expect(work.git("rev-parse", "pr")).toBe(tip);
});

test("a dry run moves nothing, and a second run changes nothing", async () => {
  const { work } = await codePickedToPr();
  const refs = () => work.git("for-each-ref");
  const before = refs();
  expect((await rescue(work.env, { dryRun: true })).rescued).toMatchObject([{ onto: "pr", commit: null }]);
  expect(refs()).toBe(before);
  const [{ id }] = (await rescue(work.env)).rescued;
  const after = refs();
  await rescue(work.env);
  await rescue(work.env, { session: id, onto: "pr" });
  expect(refs()).toBe(after);
});

test("--push also pushes what an earlier rescue left unpushed", async () => {
  const { work, remote } = new Team();
  work.git("switch", "-qc", "feat");
  const { path } = await workAndFinalize(work, "login");
  work.git("switch", "-q", "main");
  work.git("branch", "-qD", "feat");
  const [{ onto }] = (await rescue(work.env)).rescued;
  expect((await rescue(work.env, { push: true })).pushed).toEqual([onto]);
  expect(remote.git("show", `${onto}:${path}`)).toContain("Decision about login");
  expect((await rescue(work.env, { push: true })).pushed).toEqual([]);
});

test("only --onto reaches the default branch, and --push pushes", async () => {
  const { work, remote } = new Team();
  work.git("switch", "-qc", "feat");
  const { session, path } = await workAndFinalize(work, "login");
  work.git("switch", "-q", "main");
  work.git("branch", "-qD", "feat");
  expect((await rescue(work.env, { dryRun: true })).rescued[0].onto).not.toBe("main");
  expect((await rescue(work.env, { session, onto: "main", push: true })).pushed).toEqual(["main"]);
  expect(remote.git("show", `main:${path}`)).toContain("Decision about login");
  expect(await deliveryOf(work, session)).toBe("landed");
});

test("code that landed through another branch, squashed with other work, strands the memory", async () => {
  const { team, work, session } = await codePickedToPr();
  work.git("push", "-qu", "origin", "pr");
  team.land("pr", "squash", { deleteBranch: true });
  work.git("switch", "-q", "main");
  work.git("branch", "-qD", "pr");
  work.git("fetch", "-q", "--prune");
  expect(await deliveryOf(work, session)).toBe("stranded");
  expect((await rescue(work.env)).rescued[0].onto).toMatch(/^memnyx\/rescue-/);
});

test("code that landed among other changes to the same file strands the memory, while its branch is known", async () => {
  const { team, work, session } = await codePickedToPr();
  work.commit({ "oauth.js": "// oauth\n// and more\n" });
  work.git("push", "-qu", "origin", "pr");
  team.land("pr");
  work.git("fetch", "-q");
  expect(await deliveryOf(work, session)).toBe("stranded");
});

test("work that two branches carry is too doubtful to move", async () => {
  const { work, code, session } = await codePickedToPr();
  work.git("switch", "-qc", "backport", "main");
  work.commit({ "backport.js": "b\n" });
  work.git("cherry-pick", code);
  expect(await deliveryOf(work, session)).toBe("committed");
  expect((await rescue(work.env)).rescued).toEqual([]);
});

test("a backup branch with the very same commits strands nothing", async () => {
  const { work } = new Team();
  work.git("switch", "-qc", "feat");
  work.commit({ "a.js": "a\n" });
  work.git("branch", "backup");
  await record(work, "After the backup");
  expect((await finalize(work.env)).delivery).toBe("committed");
});

test("`start --for` names the branch that the memory goes to", async () => {
  const { work } = new Team();
  work.git("branch", "pr");
  const agent = work.worktree("agent");
  const { session } = await start(agent.env, { for: "pr" });
  await record(agent, "Meant for the pull request");
  expect((await finalize(agent.env)).warnings.join()).toContain("is meant for pr");
  expect((await rescue(agent.env, { session })).rescued).toMatchObject([{ onto: "pr" }]);
});

test("what the target has removed from an earlier copy is not brought back", async () => {
  const { work } = new Team();
  const agent = work.worktree("agent");
  const { session, path } = await record(agent, "Rejected in review");
  await checkpoint(agent.env, { commit: true });
  work.git("switch", "-qc", "pr", "agent");
  work.commit({ [path]: work.read(path).replace(/^.*Rejected in review.*\n/m, "") });
  await record(agent, "Added later");
  await finalize(agent.env);
  await rescue(work.env, { session, onto: "pr" });
  expect(work.read(path)).toContain("Added later");
  expect(work.read(path)).not.toContain("Rejected in review");
});

test("a session that only commits hold is found with no journal, and one with a secret is not carried", async () => {
  const { work } = new Team();
  work.git("switch", "-qc", "feat");
  const { session, path } = await workAndFinalize(work, "login");
  work.commit({ [path]: `${work.read(path)}\n- The token is ${TOKEN}\n` });
  work.git("switch", "-qc", "other", "main");
  rmSync(work.file(".git/memnyx"), { recursive: true });
  expect(await deliveryOf(work, session)).toBe("committed");
  const refusal = await rescue(work.env, { session, onto: "other" }).catch((error) => error);
  expect(refusal.code).toBe("secret");
  expect(refusal.message + refusal.hint).not.toContain(TOKEN);
});

test("an abandoned session is neither stranded nor rescued nor folded, and can be taken up again", async () => {
  const { work } = new Team();
  const agent = work.worktree("agent");
  const { session } = await record(agent, "A dead end");
  work.git("worktree", "remove", "--force", agent.path);
  work.git("branch", "-qD", "agent");
  await abandon(work.env, { session: session.slice(-6) });
  expect((await status(work.env)).sessions).toEqual([]);
  expect(await deliveryOf(work, session)).toBe("abandoned");
  expect((await rescue(work.env)).rescued).toEqual([]);
  expect((await fold(work.env)).sessions).toEqual([]);

  work.git("switch", "-qc", "retry");
  await start(work.env, { resume: session });
  expect(work.read(sessionPath(session))).toMatch(/state: open\nbranch: retry[\s\S]*A dead end/);
});

test("a session in the older form is finalized and rescued, and keeps its table", async () => {
  const { work } = new Team();
  const path = `${DIR}/2026-03-01-oauth-issue-42/memory.md`;
  const table = "| Field | Value |\n| --- | --- |\n| Session | oauth |\n| PR | (pending) |\n| Branch | feat |\n";
  work.git("switch", "-qc", "feat");
  work.write(path, `# Memory: OAuth\n\n${table}\n## Key Decisions\n\n1. **PKCE** — No client secret.\n`);
  expect(await finalize(work.env)).toMatchObject({
    session: "2026-03-01-oauth-issue-42",
    durable: 1,
    delivery: "committed",
  });
  expect(work.read(path)).toContain(table);
  work.git("switch", "-q", "main");
  work.git("branch", "-qD", "feat");
  const [{ onto }] = (await rescue(work.env)).rescued;
  expect(work.git("show", `${onto}:${path}`)).toContain("1. **PKCE** — No client secret.");
});

test("other files in a session's folder are committed and rescued with it", async () => {
  const { work } = new Team();
  work.git("switch", "-qc", "feat");
  const { session, path } = await record(work, "See the plan beside this file");
  const plan = `${DIR}/${session}/plan.md`;
  work.write(plan, "# Plan\n");
  expect(changedBy(work, (await finalize(work.env)).commit)).toEqual([path, plan]);
  expect(work.git("status", "--porcelain")).toBe("");
  work.git("branch", "other", "main");
  await rescue(work.env, { session, onto: "other" });
  expect(changedBy(work, "other")).toEqual([path, plan]);
});

test("a target's copy that is not UTF-8 is refused, and keeps its bytes", async () => {
  const { work } = new Team();
  const agent = work.worktree("agent");
  const { session, path } = await record(agent, "The café closes early");
  await checkpoint(agent.env, { commit: true });
  work.git("switch", "-qc", "pr", "agent");
  const tip = work.commit({ [path]: Buffer.from(work.read(path), "latin1") });
  work.git("switch", "-q", "main");
  await record(agent, "Added later");
  await finalize(agent.env);
  await expect(rescue(work.env, { session, onto: "pr" })).rejects.toThrow(`${path} is not valid UTF-8`);
  expect(work.git("rev-parse", "pr")).toBe(tip);
});
