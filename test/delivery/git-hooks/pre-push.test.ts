import { expect, test } from "vitest";
import { checkpoint, finalize, start } from "../../../src/index.js";
import { codePickedToPr, DIR, record, Team, TOKEN, workAndFinalize } from "../../support/team.js";

const SILENT = { status: 0, output: "" };
const push = (folder, ...args) => folder.tryGit("push", "-q", "origin", ...args);

function pickedWithHooks(config) {
  const team = new Team({ hooks: true });
  if (config) team.work.commit({ ".memnyxrc": config });
  return codePickedToPr(team);
}

test("a push is stopped once for a session and ref, even if the rescue is undone", async () => {
  const { work, session } = await pickedWithHooks();
  expect(push(work, "pr")).toMatchObject({ status: 1, stderr: expect.stringContaining("MEMNYX=0") });
  work.git("reset", "-q", "--hard", "HEAD^");
  expect(push(work, "pr")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining(`git memnyx rescue ${session} --onto pr`),
  });
});

test("a branch that is not checked out is rescued when it is pushed", async () => {
  const { work, agent, team, path } = await pickedWithHooks();
  work.git("switch", "-q", "main");
  expect(push(agent, "pr:review").status).toBe(1);
  expect(push(agent, "pr:review")).toMatchObject(SILENT);
  expect(team.remote.git("show", `review:${path}`)).toContain("Decision about oauth");
});

test("code that was pushed before the agent finalized is caught at the next push", async () => {
  const { work } = new Team({ hooks: true });
  const agent = work.worktree("agent");
  const code = agent.commit({ "oauth.js": "oauth\n" });
  work.git("switch", "-qc", "pr");
  work.commit({ "pr.js": "pr\n" });
  work.git("cherry-pick", code);
  expect(push(work, "pr")).toMatchObject(SILENT);
  await record(agent, "Late decision");
  expect((await finalize(agent.env)).delivery).toBe("stranded");
  work.commit({ "more.js": "more\n" });
  expect(push(work, "pr").stderr).toContain("push again");
});

test("a finalize commit that a rebase dropped is put back", async () => {
  const { work } = new Team({ hooks: true });
  work.git("switch", "-qc", "feat");
  const { path } = await workAndFinalize(work, "login");
  work.git("reset", "-q", "--hard", "HEAD^");
  expect(push(work, "HEAD").stderr).toContain("push again");
  expect(work.has(path)).toBe(true);
});

test("memory that is pushed on its own branch is not copied to another", async () => {
  const { work, agent } = await pickedWithHooks();
  expect(push(agent, "agent")).toMatchObject(SILENT);
  expect(push(work, "pr")).toMatchObject(SILENT);
});

test("an unrelated branch that touches the same file is left alone", async () => {
  const { work } = await pickedWithHooks();
  work.git("switch", "-qc", "unrelated", "main");
  work.commit({ "oauth.js": "something else\n" });
  expect(push(work, "unrelated")).toMatchObject(SILENT);
});

test("a worktree that tracks origin/main puts no memory on main", async () => {
  const { work } = new Team({ hooks: true });
  await workAndFinalize(work.worktree("agent", "origin/main"), "oauth");
  const tip = work.commit({ "main.js": "main\n" });
  expect(push(work, "main")).toMatchObject(SILENT);
  expect(work.git("rev-parse", "main")).toBe(tip);
});

test("a stacked branch with an outdated copy of its parent's session is not stopped", async () => {
  const team = new Team({ hooks: true });
  const { work } = team;
  work.git("switch", "-qc", "parent");
  work.commit({ "parent.js": "parent\n" });
  await record(work, "The parent's first");
  await checkpoint(work.env, { commit: true });
  const child = work.worktree("child");
  await workAndFinalize(child, "child");
  await record(work, "The parent's second");
  await finalize(work.env);
  expect(push(work, "parent")).toMatchObject(SILENT);
  expect(push(child, "child")).toMatchObject(SILENT);
  team.land("parent", "squash", { deleteBranch: true });
  work.git("fetch", "-q", "--prune");
  child.commit({ "more.js": "more\n" });
  expect(push(child, "child")).toMatchObject(SILENT);
});

test("a target in the middle of a rebase, or a detached HEAD, gets a warning and no endless stop", async () => {
  const { work, agent, session } = await pickedWithHooks();
  const tip = work.git("rev-parse", "pr");
  const command = `git memnyx rescue ${session} --onto pr`;
  work.tryGit("rebase", "--exec", "false", "main");
  expect(push(agent, "pr")).toMatchObject({ status: 0, stderr: expect.stringContaining(command) });
  work.git("rebase", "--abort");
  expect(work.git("rev-parse", "pr")).toBe(tip);

  work.git("switch", "-q", "--detach");
  work.commit({ "more.js": "more\n" });
  expect(push(work, "HEAD:pr")).toMatchObject({ status: 0, stderr: expect.stringContaining(command) });
  expect(work.git("rev-parse", "pr")).toBe(tip);
});

test("a detached worktree's push is not warned about another's open session", async () => {
  const { work, sandbox } = new Team({ hooks: true });
  for (const name of ["one", "two"]) work.git("worktree", "add", "-q", "--detach", `../${name}`);
  await record(sandbox.folder("one"), "Still at work");
  expect(push(sandbox.folder("two"), "HEAD:refs/heads/two")).toMatchObject(SILENT);
  expect(push(sandbox.folder("one"), "HEAD:refs/heads/one").stderr).toContain("is open (1 entry)");
});

test("prePush: warn changes nothing", async () => {
  const { work } = await pickedWithHooks("prePush: warn\n");
  const tip = work.git("rev-parse", "pr");
  expect(push(work, "pr")).toMatchObject({ status: 0, stderr: expect.stringContaining("git memnyx rescue") });
  expect(work.git("rev-parse", "pr")).toBe(tip);
});

test("an open session with unpushed entries is a warning, and a stop when prePush is strict", async () => {
  const { work } = new Team({ hooks: true });
  work.git("switch", "-qc", "feat");
  const { path } = await start(work.env);
  work.commit({ "a.js": "a\n" });
  expect(push(work, "feat")).toMatchObject(SILENT);
  work.edit(path, (text) => `${text}\n- Typed by hand\n`);
  work.commit({ "b.js": "b\n" });
  expect(push(work, "feat")).toMatchObject({ status: 0, stderr: expect.stringContaining("is open (1 entry)") });
  work.commit({ ".memnyxrc": '{ "prePush": "strict" }' });
  expect(push(work, "feat")).toMatchObject({ status: 1, stderr: expect.stringContaining("MEMNYX=0") });
  expect(work.run("git", ["push", "-q", "origin", "feat"], { variables: { MEMNYX: "0" } })).toMatchObject(SILENT);
});

test("memory pushed to a branch that has merged already is a warning", async () => {
  const team = new Team({ hooks: true });
  const { work } = team;
  work.git("switch", "-qc", "feat");
  work.commit({ "a.js": "a\n" });
  push(work, "-u", "feat");
  team.land("feat");
  work.git("fetch", "-q");
  await record(work, "Too late");
  await finalize(work.env);
  expect(push(work, "feat")).toMatchObject({ status: 0, stderr: expect.stringContaining("feat merged without it") });
});

test("a token that a later commit removed still stops the push, unechoed; commit ids and UUIDs pass", () => {
  const { work } = new Team({ hooks: true });
  const path = `${DIR}/MEMORY.md`;
  work.git("switch", "-qc", "feat");
  work.commit({ [path]: `- Fixed in ${work.git("rev-parse", "HEAD")}, run 3f2504e0-4f89-41d3-9a0c-0305e82c3301\n` });
  expect(push(work, "feat")).toMatchObject(SILENT);
  const leak = work.commit({ [path]: `- The token is ${TOKEN}\n` });
  work.commit({ [path]: "- The token is in the vault\n" });
  const stopped = push(work, "feat");
  expect(stopped.status).toBe(1);
  expect(stopped.stderr).toContain(`${path}:1 in commit ${leak.slice(0, 10)}`);
  expect(stopped.output).not.toContain(TOKEN);
  work.git("tag", "v1");
  expect(push(work, "v1").status).toBe(1);
});

test("only what is new to the remote is judged: after a rebase, and against a tip that we lack", async () => {
  const team = new Team({ hooks: true });
  const { work } = team;
  work.git("switch", "-qc", "feat");
  await workAndFinalize(work, "login");
  push(work, "-u", "feat");
  team.editOnRemote("main", `${DIR}/MEMORY.md`, () => `- An old leak: ${TOKEN}\n`);
  work.git("pull", "-q", "--rebase", "origin", "main");
  team.editOnRemote("feat", "theirs.js", () => "theirs\n");
  expect(push(work, "--force", "feat")).toMatchObject(SILENT);
  expect(push(work, "--delete", "feat")).toMatchObject(SILENT);
});

test("a pull on the default branch announces a stranding once", async () => {
  const team = new Team({ hooks: true });
  const { work } = team;
  const agent = work.worktree("agent");
  agent.commit({ "a.js": "a\n" });
  push(agent, "agent");
  const { session } = await record(agent, "Never finalized");
  team.land("agent");
  expect(work.tryGit("pull", "-q").stderr).toBe(
    `memnyx: ${session} is stranded: agent merged without it. Run \`git memnyx rescue ${session}\`.\n`,
  );
  team.editOnRemote("main", "more.js", () => "more\n");
  expect(work.tryGit("pull", "-q")).toMatchObject(SILENT);
});
