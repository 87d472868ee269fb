import { describe, expect, test } from "vitest";
import { finalize, start, status } from "../../src/index.js";
import { isMaintenanceBranch } from "../../src/model/naming.js";
import { deliveryOf, record, Team, workAndFinalize } from "../support/team.js";

const push = (folder, ...args) => folder.tryGit("push", "-q", "origin", ...args);

/** Pushes the checked-out branch, which must go through as it is. Returns what the hook said. */
function pushUnchanged(work, refspec = "HEAD") {
  const before = work.git("for-each-ref", "refs/heads");
  const { status, stderr } = push(work, refspec);
  expect(status, stderr).toBe(0);
  expect(work.git("for-each-ref", "refs/heads")).toBe(before);
  return stderr;
}

function withBranch(name) {
  const { work } = new Team({ hooks: true });
  work.git("branch", name);
  push(work, name);
  return work;
}

describe("the branch that another was cut from gains none of its memory", () => {
  test.each([
    ["pushed", (work) => work.git("push", "-qu", "origin", "cut")],
    ["not pushed", () => {}],
    ["without its upstream", (work) => work.git("branch", "--unset-upstream")],
  ])("%s", async (_, then) => {
    const work = withBranch("develop");
    work.git("switch", "-qc", "cut", "origin/develop");
    await workAndFinalize(work, "login");
    then(work);
    work.git("switch", "-q", "develop");
    work.commit({ "other.js": "other\n" });
    expect(pushUnchanged(work)).toBe("");
  });

  test.each([true, false])("though the marker names it as an earlier version did (pushed: %s)", async (isPushed) => {
    const work = withBranch("develop");
    work.git("switch", "-qc", "cut", "origin/develop");
    const { path } = await record(work, "Tokens rotate");
    work.edit(path, (text) => text.replace("branch: cut\n", "branch: cut\ntarget: develop\n"));
    await workAndFinalize(work, "login");
    if (isPushed) work.git("push", "-qu", "origin", "cut");
    work.git("switch", "-q", "develop");
    work.commit({ "other.js": "other\n" });
    expect(pushUnchanged(work)).toBe("");
  });

  test("unless start --for names it", async () => {
    const work = withBranch("develop");
    work.git("switch", "-qc", "cut", "origin/develop");
    await start(work.env, { for: "develop" });
    await workAndFinalize(work, "login");
    work.git("switch", "-q", "develop");
    work.commit({ "other.js": "other\n" });
    expect(push(work, "develop").stderr).toContain("push again");
  });
});

test.each([
  ["release/1", "-x"],
  ["release/1", "--no-edit"],
  ["2.x", "--no-edit"],
  ["old-api", "-x"],
])("a backport to %s (%s) strands nothing and moves nothing", async (branch, flag) => {
  const work = withBranch(branch);
  work.git("switch", "-qc", "fix");
  const { code, session } = await workAndFinalize(work, "login");
  work.git("switch", "-q", branch);
  work.commit({ "version.txt": "1\n" });
  work.git("cherry-pick", flag, code);
  expect(await deliveryOf(work, session)).toBe("committed");
  expect(pushUnchanged(work)).toContain(`git memnyx rescue ${session} --onto ${branch}`);
  expect(await deliveryOf(work, session)).toBe("committed");
});

test("a branch that is cut from a release branch is a backport too, whatever its name", async () => {
  const work = withBranch("release/1");
  work.git("switch", "-q", "release/1");
  work.commit({ "version.txt": "1\n" });
  work.git("switch", "-qc", "fix", "main");
  const { code, session } = await workAndFinalize(work, "login");
  work.git("switch", "-qc", "fix-for-old", "release/1");
  work.git("cherry-pick", code);
  pushUnchanged(work);
  expect(await deliveryOf(work, session)).toBe("committed");
});

test("maintenance branches are told by their names", () => {
  const yes = ["release/1", "release-2.3", "stable", "support/2.x", "3.x", "v1.2", "7-1-stable", "bot/backport-42"];
  const no = ["release-notes", "stable-sort", "support-oauth", "fix/release", "42-login", "feat/v2", "develop"];
  expect([...yes, ...no].filter(isMaintenanceBranch)).toEqual(yes);
});

describe("a branch that only shares a name gains nothing", () => {
  test.each([
    [true, "finalized"],
    [true, "open"],
    [false, "open"],
  ])("when the name is used again (hooks: %s, session: %s)", async (hooks, state) => {
    const { work } = new Team({ hooks });
    work.git("switch", "-qc", "fix");
    work.commit({ "a.js": "first\n" });
    const { session } = await record(work, "About the first fix");
    if (state === "finalized") await finalize(work.env);
    work.git("switch", "-q", "main");
    work.git("clean", "-qfd");
    work.git("branch", "-D", "fix");
    work.git("switch", "-qc", "fix");

    expect((await record(work, "About the second fix")).session).not.toBe(session);
    work.commit({ "a.js": "second\n" });
    expect((await finalize(work.env)).entries).toBe(1);
    expect(pushUnchanged(work)).toBe("");
    const stranded = { id: session, branch: "fix", delivery: "stranded", reason: "its branch fix is gone" };
    expect((await status(work.env)).sessions).toContainEqual(expect.objectContaining(stranded));
  });

  test("when other work is pushed under that name", async () => {
    const { work } = new Team({ hooks: true });
    work.git("switch", "-qc", "fix");
    await workAndFinalize(work, "login");
    work.git("switch", "-qc", "other", "main");
    work.commit({ "other.js": "other\n" });
    expect(pushUnchanged(work, "other:fix")).toBe("");
  });

  test("when the branch was reset and now carries other work", async () => {
    const { work } = new Team({ hooks: true });
    work.git("switch", "-qc", "fix");
    const { session } = await workAndFinalize(work, "login");
    work.git("reset", "-q", "--hard", "main");
    work.commit({ "other.js": "other\n" });
    expect(pushUnchanged(work)).toContain(`${session} is stranded`);
  });
});
