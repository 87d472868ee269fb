import { renameSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkpoint, finalize, fold, forget, recall, reconcile, status } from "../../src/index.js";
import { DIR, deliveryOf, record, sessionPath, Team, workAndFinalize } from "../support/team.js";

const texts = async (folder) => (await recall(folder.env, { limit: 50 })).entries.map(({ text }) => text);
const push = (folder, ...args) => folder.tryGit("push", "-q", "origin", ...args);

describe("an open session that was committed along with an attempt", () => {
  const REVERTS = {
    "git revert": (work) => work.git("revert", "--no-edit", "HEAD"),
    "a revert with a message of its own": (work) => {
      work.git("revert", "--no-commit", "HEAD");
      work.git("commit", "-qm", "That did not work");
    },
  };

  test.each([
    ["feat", "git revert", true],
    ["feat", "git revert", false],
    ["feat", "a revert with a message of its own", true],
    ["main", "git revert", true],
  ])("on %s outlives %s (with code: %s)", async (branch, how, withCode) => {
    const { work } = new Team();
    if (branch !== "main") work.git("switch", "-qc", branch);
    const { session } = await record(work, "Library X leaks");
    if (withCode) work.write("README.md", "Uses library X\n");
    work.commitAll("Try");
    await status(work.env);
    REVERTS[how](work);

    expect(await texts(work)).toEqual(["Library X leaks"]);
    expect(await deliveryOf(work, session)).toBe("uncommitted");
    expect(await finalize(work.env)).toMatchObject({ session, entries: 1 });
    expect(work.git("show", `HEAD:${sessionPath(session)}`)).toContain("Library X leaks");
  });

  test("is not given up once it is finalized on another branch", async () => {
    const { work } = new Team();
    work.git("switch", "-qc", "feat");
    const { session } = await record(work, "Library X leaks");
    work.commitAll("Try");
    work.git("revert", "--no-edit", "HEAD");
    await finalize(work.env);
    work.git("branch", "other");
    work.git("reset", "-q", "--hard", "HEAD^");
    expect(await deliveryOf(work, session)).toBe("committed");
  });

  test("keeps an entry that a later, reverted commit added", async () => {
    const { work } = new Team();
    work.git("switch", "-qc", "feat");
    await record(work, "First");
    work.commitAll("Begin");
    const { session } = await record(work, "Second");
    work.write("README.md", "Try\n");
    work.git("commit", "-qam", "Try");
    await status(work.env);
    work.git("revert", "--no-edit", "HEAD");
    expect(await deliveryOf(work, session)).toBe("uncommitted");
    expect((await finalize(work.env)).entries).toBe(2);
  });

  test.each([
    ["git rm", (work, path) => work.git("rm", "-q", path) + work.git("commit", "-qm", "Drop it")],
    ["a revert of its own checkpoint", (work) => work.git("revert", "--no-edit", "HEAD")],
  ])("is still removed by %s", async (_, remove) => {
    const { work } = new Team();
    work.git("switch", "-qc", "feat");
    const { session } = await record(work, "Library X leaks");
    await checkpoint(work.env, { commit: true });
    remove(work, sessionPath(session));
    expect(await deliveryOf(work, session)).toBe("abandoned");
    expect(await texts(work)).toEqual([]);
  });
});

describe("work that moves to a new branch", () => {
  test("takes its session along while none of it is committed", async () => {
    const { work, remote } = new Team({ hooks: true });
    work.git("switch", "-qc", "first");
    const { session } = await record(work, "Tokens rotate");
    work.write("README.md", "Edited\n");
    work.git("switch", "-qc", "better");
    work.git("commit", "-qm", "Edit", "README.md");
    expect(await finalize(work.env)).toMatchObject({ session, entries: 1, warnings: [] });
    expect(push(work, "better")).toMatchObject({ status: 0, output: "" });
    expect(remote.git("show", `better:${sessionPath(session)}`)).toContain("Tokens rotate");
  });

  test.each([true, false])("has its session named by finalize and push (hooks: %s)", async (hooks) => {
    const { work } = new Team({ hooks });
    work.git("switch", "-qc", "first");
    const { session } = await record(work, "Tokens rotate");
    work.commit({ "a.js": "a\n" });
    work.git("switch", "-qc", "better");
    work.git("switch", "-q", "--detach");
    work.git("switch", "-qc", "best");
    const command = `git memnyx start --resume ${session}`;
    expect((await finalize(work.env, { outcome: "Done" })).warnings.join()).toContain(command);
    if (hooks) expect(push(work, "best")).toMatchObject({ status: 0, stderr: expect.stringContaining(command) });

    expect(work.memnyx("start", "--resume", session).status).toBe(0);
    expect(await finalize(work.env, { session })).toMatchObject({ entries: 1, delivery: "committed", warnings: [] });
    expect(push(work, "best").output).toBe("");
  });

  test("is not suspected of a session that was left for unrelated work", async () => {
    const { work } = new Team({ hooks: true });
    work.git("switch", "-qc", "first");
    await record(work, "Tokens rotate");
    work.commit({ "a.js": "a\n" });
    work.git("switch", "-qc", "other", "main");
    work.commit({ "b.js": "b\n" });
    expect(push(work, "other").output).toBe("");
  });
});

describe("a removal that races with a fold in another clone", () => {
  const REMOVALS = {
    forget: (work, { entry }) => forget(work.env, { id: entry }),
    "a hand edit": (work, { path }) => work.edit(path, (text) => text.replace(/^- Decision about.*\n/m, "")),
  };

  test.each(Object.keys(REMOVALS))("by %s reaches every copy", async (how) => {
    const team = new Team({ hooks: true });
    const { work } = team;
    work.git("switch", "-qc", "feat");
    const done = await workAndFinalize(work, "login");
    push(work, "feat");
    team.land("feat");
    work.git("switch", "-q", "main");
    work.git("pull", "-q");
    const mate = team.sandbox.clone(team.remote, "mate");
    await fold(mate.env);
    push(mate, "main");

    await REMOVALS[how](work, done);
    work.commitAll("Remove an entry");
    work.git("pull", "-q", "--rebase");
    expect(push(work, "main").stderr.includes("git memnyx fold")).toBe(how === "forget");
    mate.git("pull", "-q");
    expect([await texts(work), await texts(mate)].flat().join()).not.toContain("Decision about login");
    expect(await fold(mate.env)).toMatchObject({ removed: 1, promoted: 0 });
    expect(mate.tryGit("grep", "Decision about login").stdout).toBe("");
    expect((await fold(mate.env)).commit).toBeNull();
  });

  test("forget names the archived versions that reconcile kept", async () => {
    const { work } = new Team();
    work.commit({ "PROJECT_MEMORY.md": "# Project\n\n## Key Decisions\n\n- Use Postgres\n" });
    const { id } = await record(work, "Tokens live in an HttpOnly cookie");
    await reconcile(work.env, { file: "PROJECT_MEMORY.md", yes: true });
    await record(work, "Sessions expire after one hour");
    const [{ archive }] = (await reconcile(work.env, { file: "PROJECT_MEMORY.md", yes: true })).files;
    expect((await forget(work.env, { id })).warnings.join()).toContain(archive);
  });
});

test("work that two clones finalize on the default branch, and then move to branches, merges cleanly", async () => {
  const team = new Team();
  const clones = { one: team.work, two: team.sandbox.clone(team.remote, "mate") };
  for (const [branch, clone] of Object.entries(clones)) {
    await record(clone, `Decision of ${branch}`);
    expect((await finalize(clone.env)).fold).toBeNull();
    clone.git("switch", "-qc", branch);
    clone.git("branch", "-f", "main", "origin/main");
    push(clone, branch);
    expect((await status(clone.env)).sessions).toMatchObject([{ branch, delivery: "pushed" }]);
  }
  for (const branch of Object.keys(clones)) team.land(branch);
  expect((await texts(team.forge)).sort()).toEqual(["Decision of one", "Decision of two"]);
});

test.each([
  ["finalize", (work) => finalize(work.env)],
  ["checkpoint --commit", (work) => checkpoint(work.env, { commit: true })],
])("%s stops while the session's file is stashed, so that the stash still pops", async (_, commit) => {
  const { work } = new Team();
  work.git("switch", "-qc", "feat");
  await record(work, "Tokens rotate");
  work.git("stash", "-qu");
  await expect(commit(work)).rejects.toMatchObject({ code: "busy", hint: expect.stringContaining("git stash pop") });
  work.git("stash", "pop", "-q");
  expect((await commit(work)).commit).not.toBeNull();
});

test("finalize stops too when the file was stashed in order to leave its branch", async () => {
  const { work } = new Team();
  work.git("switch", "-qc", "feat");
  const { session } = await record(work, "Tokens rotate");
  work.git("stash", "-qu");
  work.git("switch", "-q", "main");
  await expect(finalize(work.env, { session })).rejects.toMatchObject({ code: "busy" });
  work.git("switch", "-q", "feat");
  work.git("stash", "pop", "-q");
  expect((await finalize(work.env)).entries).toBe(1);
});

describe("a clone that is moved while a worktree has entries", () => {
  test.each(["../agent", ".claude/worktrees/agent"])("asks for git worktree repair (%s)", async (path) => {
    const { work, sandbox } = new Team();
    work.git("worktree", "add", "-q", "-b", "agent", path);
    const { session } = await record(sandbox.folder(`work/${path}`), "Tokens rotate");
    renameSync(work.path, `${sandbox.root}/moved`);
    const [moved, agent] = [sandbox.folder("moved"), sandbox.folder(`moved/${path}`)];

    const reason = expect.stringContaining(`git worktree repair ${agent.path}`);
    expect((await status(moved.env)).sessions).toMatchObject([{ id: session, delivery: "unknown", reason }]);
    await expect(recall(agent.env)).rejects.toMatchObject({ hint: reason });
    moved.git("worktree", "repair", agent.path);
    expect(await deliveryOf(moved, session)).toBe("uncommitted");
    expect(moved.has(DIR)).toBe(true);
  });
});
