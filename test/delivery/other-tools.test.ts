import { describe, expect, test } from "vitest";
import { abandon, checkpoint, finalize, fold, recall, rescue, status } from "../../src/index.js";
import { codePickedToPr, DIR, deliveryOf, record, Team } from "../support/team.js";
import { need } from "../support/tools.js";

const branchesOf = (work) => work.git("for-each-ref", "refs/heads") + work.git("rev-parse", "HEAD");
const leftTo = (tool) => [expect.stringContaining(`${tool} makes the commits here`)];

function colocate({ work, sandbox }) {
  Object.assign(sandbox.variables, { JJ_USER: "Test", JJ_EMAIL: "test@example.invalid" });
  const jj = (...args) => {
    const result = work.run("jj", args);
    if (result.status !== 0) throw new Error(result.output);
    return result.stdout.trim();
  };
  jj("git", "init", "--colocate");
  return jj;
}

describe("in a colocated jj repository", () => {
  test("a session stays in the user's change as jj moves HEAD, and lands with it", async (context) => {
    need(context, "jj");
    const team = new Team({ hooks: true });
    const { work } = team;
    const jj = colocate(team);
    work.write("a.js", "a\n");
    const { session, path } = await record(work, "Begun while HEAD named main");
    jj("commit", "-m", "Add a");
    work.write("b.js", "b\n");
    expect((await record(work, "Continued on a detached HEAD")).session).toBe(session);
    jj("describe", "-m", "Add b");

    const before = branchesOf(work);
    expect(await checkpoint(work.env, { commit: true })).toMatchObject({ commit: null, warnings: leftTo("jj") });
    const finalized = { session, commit: null, entries: 2, delivery: "uncommitted", warnings: leftTo("jj") };
    expect(await finalize(work.env)).toMatchObject(finalized);
    expect(branchesOf(work)).toBe(before);
    expect(jj("log", "--no-graph", "-r", "heads(all())", "-T", "description")).toBe("Add b");
    expect(jj("file", "show", path)).toContain("state: finalized");

    jj("bookmark", "create", "feat");
    expect(await deliveryOf(work, session)).toBe("committed");
    jj("git", "push", "--bookmark", "feat");
    expect(await deliveryOf(work, session)).toBe("pushed");
    expect(work.memnyx("check", "--require", "--base", "origin/main", "--head", "origin/feat").status).toBe(0);
    team.land("feat", "squash", { deleteBranch: true });
    // `jj git fetch` needs a later git than the oldest that we support.
    work.git("fetch", "-q", "--prune");
    jj("new", "main@origin");
    expect(await deliveryOf(work, session)).toBe("landed");

    const landed = branchesOf(work);
    expect(await fold(work.env)).toMatchObject({ promoted: 2, commit: null, warnings: leftTo("jj") });
    expect(await fold(work.env)).toMatchObject({ sessions: [], warnings: [] });
    expect(branchesOf(work)).toBe(landed);
    expect(jj("diff", "--name-only")).toContain(`${DIR}/MEMORY.md`);
  });

  test("each line of changes has its own session, and one begun before jj goes on", async (context) => {
    need(context, "jj");
    const team = new Team();
    const { work } = team;
    work.git("switch", "-qc", "feat");
    const first = await record(work, "Begun with git");
    const jj = colocate(team);
    jj("describe", "-m", "First");
    const early = jj("log", "--no-graph", "-r", "@", "-T", "change_id");
    jj("new");
    expect((await record(work, "Continued with jj")).session).toBe(first.session);

    jj("new", "main");
    await expect(finalize(work.env)).rejects.toMatchObject({ hint: expect.stringContaining(first.session) });
    const second = await record(work, "Other work");
    expect(second.session).not.toBe(first.session);
    await finalize(work.env);
    expect(jj("diff", "--name-only")).toBe(second.path);

    jj("edit", early);
    expect((await status(work.env)).sessions.map(({ delivery }) => delivery)).toEqual(["uncommitted", "uncommitted"]);
    expect(await finalize(work.env)).toMatchObject({ session: first.session, entries: 2 });
    expect((await recall(work.env, { query: "Other work" })).entries[0].id).toBe(second.id);
  });

  test("abandon and a fold at finalize commit nothing", async (context) => {
    need(context, "jj");
    const team = new Team();
    const { work } = team;
    work.git("remote", "remove", "origin");
    const jj = colocate(team);
    const { path } = await record(work, "To be given up");
    jj("commit", "-m", "Try");
    const before = branchesOf(work);
    expect(await abandon(work.env)).toMatchObject({ commit: null, warnings: leftTo("jj") });
    expect(work.read(path)).toContain("state: abandoned");
    await record(work, "To be kept");
    expect(await finalize(work.env)).toMatchObject({ commit: null, fold: { promoted: 1, commit: null } });
    expect(work.read(`${DIR}/MEMORY.md`)).toContain("To be kept");
    expect(branchesOf(work)).toBe(before);
  });

  test.for([
    ["rescue", (work) => work.memnyx("rescue", "--push")],
    ["a push", (work) => work.tryGit("push", "origin", "pr")],
  ])("%s writes the file for jj to commit", async ([, act], context) => {
    need(context, "jj");
    const { team, work, session, path } = await codePickedToPr(new Team({ hooks: true }));
    const jj = colocate(team);
    const before = branchesOf(work);
    expect(act(work)).toMatchObject({ status: 0, stderr: expect.stringContaining("Commit it to pr with jj.") });
    expect(branchesOf(work)).toBe(before);
    expect(jj("diff", "--name-only")).toBe(path);
    jj("describe", "-m", "Add the memory");
    jj("bookmark", "set", "pr");
    expect(await deliveryOf(work, session)).toBe("committed");
  });
});

test.each(["gitbutler/workspace", "gitbutler/integration"])("GitButler commits on %s", async (branch) => {
  const team = new Team();
  const { work } = team;
  const gone = work.worktree("gone");
  const stranded = await record(gone, "From a worktree that is gone");
  work.git("worktree", "remove", "--force", gone.path);
  work.git("branch", "-D", "gone");
  work.git("switch", "-qc", branch);
  work.git("commit", "-q", "--allow-empty", "-m", "GitButler Workspace Commit");
  const before = branchesOf(work);

  const { session } = await record(work, "In the workspace");
  expect(await finalize(work.env)).toMatchObject({
    commit: null,
    delivery: "uncommitted",
    warnings: leftTo("GitButler"),
  });
  expect(await rescue(work.env)).toMatchObject({ rescued: [{ commit: null }], warnings: leftTo("GitButler") });
  expect(work.read(stranded.path)).toContain("From a worktree that is gone");
  expect((await rescue(work.env)).rescued).toEqual([]);
  expect(branchesOf(work)).toBe(before);

  // GitButler commits to a branch of its own, and makes the workspace commit anew on top of that.
  work.git("add", "-A");
  const tree = work.git("write-tree");
  work.git("branch", "lane", work.git("commit-tree", "-p", "main", "-m", "Work", tree));
  work.git("reset", "-q", work.git("commit-tree", "-p", "lane", "-m", "GitButler Workspace Commit", tree));
  expect(await deliveryOf(work, session)).toBe("committed");
  work.git("push", "-q", "origin", "lane");
  team.land("lane");
  work.git("fetch", "-q");
  expect([await deliveryOf(work, session), await deliveryOf(work, stranded.session)]).toEqual(["landed", "landed"]);
});
