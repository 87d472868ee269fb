import { describe, expect, test } from "vitest";
import { checkpoint, finalize, fold, rescue, status } from "../../src/index.js";
import { DIR, deliveryOf, record, sessionPath, Team, workAndFinalize } from "../support/team.js";

const withoutLine = (words) => (text) => text.replace(new RegExp(`^.*${words}.*\n`, "m"), "");

describe.each(["squash", "merge", "rebase"])("landing by %s", (how) => {
  test("a session goes from uncommitted to landed, and stays so when its entry is reworded", async () => {
    const team = new Team();
    const { work } = team;
    work.git("switch", "-qc", "feat");
    work.commit({ "a.js": "a\n" });
    work.commit({ "b.js": "b\n" });
    const { session } = await record(work, "Use a queue");
    expect(await deliveryOf(work, session)).toBe("uncommitted");
    expect((await finalize(work.env)).delivery).toBe("committed");
    work.git("push", "-qu", "origin", "feat");
    expect(await deliveryOf(work, session)).toBe("pushed");

    team.editOnRemote("main", "unrelated.js", () => "moved on\n");
    team.land("feat", how, { deleteBranch: true });
    work.git("fetch", "-q", "--prune");
    expect(await deliveryOf(work, session)).toBe("landed");
    team.editOnRemote("main", sessionPath(session), (text) => text.replace("Use a queue", "Use a durable queue"));
    work.git("switch", "-q", "main");
    work.git("pull", "-q");
    work.git("branch", "-qD", "feat");
    expect(await deliveryOf(work, session)).toBe("landed");
    expect((await rescue(work.env)).rescued).toEqual([]);
  });

  test.each([true, false])(
    "memory committed after the merge is stranded (remote deleted: %s)",
    async (deleteBranch) => {
      const team = new Team();
      const { work } = team;
      work.git("switch", "-qc", "feat");
      work.commit({ "a.js": "a\n" });
      work.commit({ "b.js": "b\n" });
      work.git("push", "-qu", "origin", "feat");
      team.land("feat", how, { deleteBranch });
      work.git("fetch", "-q", "--prune");

      const { session } = await record(work, "Learned too late");
      expect(await finalize(work.env)).toMatchObject({ delivery: "stranded", reason: "feat merged without it" });
      const [{ onto }] = (await rescue(work.env)).rescued;
      expect(onto).toMatch(/^memnyx\/rescue-/);
      expect(work.git("diff", "--name-only", "origin/main", onto)).toBe(sessionPath(session));
      expect(await deliveryOf(work, session)).toBe("committed");
      expect((await rescue(work.env)).rescued).toEqual([]);

      work.git("push", "-q", "origin", onto);
      team.land(onto, how);
      work.git("fetch", "-q");
      expect(await deliveryOf(work, session)).toBe("landed");
    },
  );

  test("a session that is still open when its branch merges is stranded", async () => {
    const team = new Team();
    const { work } = team;
    work.git("switch", "-qc", "feat");
    work.commit({ "a.js": "a\n" });
    const { session } = await record(work, "Never finalized");
    work.git("push", "-qu", "origin", "feat");
    team.land("feat", how);
    work.git("fetch", "-q");
    expect(await deliveryOf(work, session)).toBe("stranded");
    const [{ onto }] = (await rescue(work.env)).rescued;
    expect(work.git("show", `${onto}:${sessionPath(session)}`)).toMatch(/state: finalized[\s\S]*Never finalized/);
    expect(work.git("status", "--porcelain")).toBe("");
  });

  test("entries added after a checkpoint that has landed are stranded, and rescue adds only them", async () => {
    const team = new Team();
    const { work } = team;
    work.git("switch", "-qc", "feat");
    work.commit({ "a.js": "a\n" });
    const { session } = await record(work, "Early entry");
    await checkpoint(work.env, { commit: true });
    work.git("push", "-qu", "origin", "feat");
    team.land("feat", how);
    await record(work, "Late entry");
    work.git("fetch", "-q");
    expect(await deliveryOf(work, session)).toBe("stranded");
    const [{ onto }] = (await rescue(work.env)).rescued;
    expect(work.git("show", `${onto}:${sessionPath(session)}`).match(/Early entry|Late entry/g)).toEqual([
      "Early entry",
      "Late entry",
    ]);
  });

  test("a successor on a branch that has merged is stranded, and its predecessor is not", async () => {
    const team = new Team();
    const { work } = team;
    work.git("switch", "-qc", "feat");
    const first = await workAndFinalize(work, "login");
    work.git("push", "-qu", "origin", "feat");
    team.land("feat", how);
    work.git("fetch", "-q");
    const { session } = await record(work, "An afterthought");
    await finalize(work.env);
    expect([await deliveryOf(work, first.session), await deliveryOf(work, session)]).toEqual(["landed", "stranded"]);
  });

  test("a new branch, made from the default branch after a merge, is live", async () => {
    const team = new Team();
    const { work } = team;
    work.git("switch", "-qc", "feat");
    await workAndFinalize(work, "login");
    work.git("push", "-qu", "origin", "feat");
    team.land("feat", how, { deleteBranch: true });
    work.git("fetch", "-q", "--prune");
    work.git("switch", "-qC", "feat", "origin/main");
    const { session } = await record(work, "Second round");
    expect(await deliveryOf(work, session)).toBe("uncommitted");
    expect((await finalize(work.env)).delivery).toBe("committed");
  });

  test("a branch stacked on one that has merged is live", async () => {
    const team = new Team();
    const { work } = team;
    work.git("switch", "-qc", "parent");
    await workAndFinalize(work, "base");
    work.git("push", "-qu", "origin", "parent");
    work.git("switch", "-qc", "child");
    const { session } = await record(work, "Nothing coded yet");
    team.land("parent", how, { deleteBranch: true });
    work.git("fetch", "-q", "--prune");
    expect(await deliveryOf(work, session)).toBe("uncommitted");
    work.commit({ "child.js": "child\n" });
    expect((await finalize(work.env)).delivery).toBe("committed");
  });
});

test("ten branches of one day squash in any order, with no conflict, on a clone that has no memnyx", async () => {
  const team = new Team();
  const { work } = team;
  const order = [7, 2, 9, 0, 4, 1, 8, 5, 3, 6];
  for (const number of order.toSorted()) {
    work.git("switch", "-qc", `team${number}/fix`, "main");
    await record(work, `Breadcrumb ${number}`, { kind: "breadcrumb" });
    await workAndFinalize(work, `topic${number}`);
  }
  work.git("push", "-q", "--all", "origin");
  for (const number of order) team.land(`team${number}/fix`);
  work.git("switch", "-q", "main");
  work.git("pull", "-q");
  expect((await status(work.env)).sessions).toEqual([]);
  expect(await fold(work.env)).toMatchObject({ promoted: 10, breadcrumbs: 30 });
  for (const number of order) expect(work.read(`${DIR}/MEMORY.md`)).toContain(`Decision about topic${number}`);
});

describe("what was removed on purpose stays removed", () => {
  test("an entry that a reviewer deletes on the pull request", async () => {
    const team = new Team();
    const { work } = team;
    work.git("switch", "-qc", "feat");
    await record(work, "Unwanted advice");
    const { session, path } = await workAndFinalize(work, "login");
    work.git("push", "-qu", "origin", "feat");
    team.editOnRemote("feat", path, withoutLine("Unwanted advice"));
    team.land("feat");
    work.git("switch", "-q", "main");
    work.git("pull", "-q");

    expect(await deliveryOf(work, session)).toBe("landed");
    expect((await rescue(work.env, { session, onto: "main" })).rescued).toEqual([]);
    await fold(work.env);
    expect(work.read(`${DIR}/MEMORY.md`)).toContain("Decision about login");
    expect(work.tryGit("grep", "Unwanted advice", "main").stdout).toBe("");
  });

  test("a line deleted from MEMORY.md, in every clone", async () => {
    const team = new Team();
    const { work } = team;
    work.git("switch", "-qc", "feat");
    await workAndFinalize(work, "login");
    work.git("push", "-qu", "origin", "feat");
    team.land("feat");
    work.git("switch", "-q", "main");
    work.git("pull", "-q");
    await fold(work.env);
    work.commit({ [`${DIR}/MEMORY.md`]: withoutLine("Decision about login")(work.read(`${DIR}/MEMORY.md`)) });
    work.git("push", "-q");

    for (const clone of [work, team.forge]) {
      expect((await fold(clone.env)).commit).toBeNull();
      expect((await rescue(clone.env)).rescued).toEqual([]);
      expect(clone.read(`${DIR}/MEMORY.md`)).not.toContain("Decision about login");
    }
  });

  test.each(["revert", "delete"])(
    "a whole session that the default branch takes out (%s), before we ever saw it land",
    async (how) => {
      const team = new Team();
      const { work } = team;
      work.git("switch", "-qc", "feat");
      const { session, path } = await workAndFinalize(work, "login");
      work.git("push", "-qu", "origin", "feat");
      team.land("feat", "squash", { deleteBranch: true });
      const { forge } = team;
      if (how === "revert") forge.git("revert", "--no-edit", "HEAD");
      else forge.git("rm", "-q", path) + forge.commitAll();
      forge.git("push", "-q");
      work.git("fetch", "-q", "--prune");

      expect(await deliveryOf(work, session)).toBe("landed");
      expect((await rescue(work.env)).rescued).toEqual([]);
    },
  );

  test("a whole session that a commit on its own branch deletes", async () => {
    const { work } = new Team();
    work.git("switch", "-qc", "feat");
    const { session, commit } = await workAndFinalize(work, "login");
    work.git("revert", "--no-edit", commit);
    expect(await deliveryOf(work, session)).toBe("abandoned");
    expect((await rescue(work.env)).rescued).toEqual([]);
  });

  test("a whole session that a reviewer deletes on the pull request, once that was fetched", async () => {
    const team = new Team();
    const { work } = team;
    work.git("switch", "-qc", "feat");
    const { session, path } = await workAndFinalize(work, "login");
    work.git("push", "-qu", "origin", "feat");
    const { forge } = team;
    forge.git("switch", "-q", "feat");
    forge.git("rm", "-q", path);
    forge.commitAll();
    forge.git("push", "-q");
    team.land("feat");
    work.git("fetch", "-q");
    expect(await deliveryOf(work, session)).toBe("abandoned");
  });
});

test("memory that was merged into develop is on its way, though its own branch is gone", async () => {
  const team = new Team();
  const { work } = team;
  work.git("switch", "-qc", "develop");
  work.git("switch", "-qc", "feat");
  const { session } = await workAndFinalize(work, "login");
  work.git("switch", "-q", "develop");
  work.git("merge", "-q", "--squash", "feat");
  work.commitAll();
  work.git("branch", "-qD", "feat");
  expect(await deliveryOf(work, session)).toBe("committed");
  work.git("push", "-qu", "origin", "develop");
  expect(await deliveryOf(work, session)).toBe("pushed");
});

test("a fix that was cherry-picked to the default branch does not make its live branch look merged", async () => {
  const team = new Team();
  const { work } = team;
  work.git("switch", "-qc", "feat");
  const hotfix = work.commit({ "hotfix.js": "fix\n" });
  const { session } = await workAndFinalize(work, "login");
  work.git("switch", "-q", "main");
  work.commit({ "other.js": "other\n" });
  work.git("cherry-pick", hotfix);
  work.git("push", "-q");
  expect(await deliveryOf(work, session)).toBe("committed");
});

test("what had landed is judged anew when the default branch is forced back", async () => {
  const team = new Team();
  const { work } = team;
  const before = work.git("rev-parse", "main");
  work.git("switch", "-qc", "feat");
  const { session } = await workAndFinalize(work, "login");
  work.git("push", "-qu", "origin", "feat");
  team.land("feat", "squash", { deleteBranch: true });
  work.git("fetch", "-q", "--prune");
  expect(await deliveryOf(work, session)).toBe("landed");
  work.git("switch", "-q", "main");
  work.git("branch", "-qD", "feat");
  work.git("push", "-qf", "origin", `${before}:main`);
  expect(await deliveryOf(work, session)).toBe("stranded");
});

test("a shallow clone that cannot see far enough says so, with exit code 3", async () => {
  const team = new Team();
  const clone = team.sandbox.clone(`file://${team.remote.path}`, "shallow", "--depth=1");
  clone.git("switch", "-qc", "feat");
  const { session } = await workAndFinalize(clone, "login");
  expect(await deliveryOf(clone, session)).toBe("committed");
  for (const name of ["one", "two"]) team.editOnRemote("main", `${name}.js`, () => name);
  clone.git("fetch", "-q", "--depth=1");
  expect(await deliveryOf(clone, session)).toBe("unknown");
  expect(clone.memnyx("status").status).toBe(3);
  clone.git("fetch", "-q", "--unshallow");
  expect(await deliveryOf(clone, session)).toBe("committed");
});

test("a clone that never had a session still sees that its branch merged without it", async () => {
  const team = new Team();
  const { work } = team;
  work.git("switch", "-qc", "feat");
  work.commit({ "a.js": "a\n" });
  work.git("push", "-q", "origin", "feat");
  team.land("feat");
  await record(work, "Learnt too late");
  const { session } = await finalize(work.env);
  work.git("push", "-q", "origin", "feat");
  const mate = team.sandbox.clone(team.remote, "mate");
  mate.git("branch", "feat", "origin/feat");
  expect(await deliveryOf(mate, session)).toBe("stranded");
});
