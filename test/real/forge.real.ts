import { beforeAll, expect, test, vi } from "vitest";
import { follow } from "../check/verdicts.js";
import { DIR, sessionPath } from "../support/team.js";
import { PATIENCE, startGitea } from "./gitea.js";
import { HostedProject } from "./hosted-project.js";

const MERGE_BUTTONS = ["merge", "rebase", "rebase-merge", "squash"];

let token: string;

beforeAll(async () => {
  const gitea = await startGitea();
  token = gitea.token;
  return gitea.stop;
});

function memnyx(clone, ...args) {
  return JSON.parse(clone.git("memnyx", "--json", ...args));
}

/** Starts a branch, commits code and records a decision. Returns the session's id. */
function build(clone, topic, from = "main") {
  clone.git("switch", "-qc", topic, from);
  clone.commit({ [`src/${topic}.js`]: `// ${topic}\n` }, `Build ${topic}`);
  return memnyx(clone, "remember", `Decision about ${topic}`, "--kind", "decision").session;
}

function finalizeAndPush(clone) {
  memnyx(clone, "finalize", "--outcome", "It works");
  clone.git("push", "-qu", "origin", "HEAD");
}

async function expectToPass(project, number) {
  const result = await project.runCheck(number);
  expect(result, result.output).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Passed[^\n]*\n$/) });
  return result;
}

/** The decisions in shared memory on the forge's main. */
function foldedDecisions(clone) {
  clone.git("fetch", "-q", "--prune");
  const memory = clone.git("show", `origin/main:${DIR}/MEMORY.md`);
  return memory.match(/(?<=Decision about )[\w-]+/g).sort();
}

test("parallel pull requests land on a protected branch by each merge button, and one pull request folds them", async () => {
  const project = await HostedProject.create(token, "parallel");
  await project.protectMain();
  const clones = [project.work, project.clone("bo")];
  const pulls = [];
  for (const [index, button] of MERGE_BUTTONS.entries()) {
    const clone = clones[index % 2];
    const session = build(clone, button);
    if (index < MERGE_BUTTONS.length - 1) memnyx(clone, "finalize", "--outcome", "It works");
    else memnyx(clone, "checkpoint", "--commit");
    clone.git("push", "-qu", "origin", "HEAD");
    pulls.push({ button, clone, session, number: await project.openPullRequest(button) });
  }

  const last = pulls.at(-1);
  expect(await project.runCheck(last.number)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^::error .*session-not-finalized/),
  });
  await vi.waitFor(() => expect(project.tryMerge(last.number)).rejects.toThrow(/status checks/), PATIENCE);
  finalizeAndPush(last.clone);

  for (const pull of pulls) {
    expect((await expectToPass(project, pull.number)).summary).toContain(`- Decision about ${pull.button}\n`);
    pull.landedAs = await project.merge(pull.number, pull.button);
  }
  for (const clone of clones) {
    clone.git("fetch", "-q", "--prune");
    const { sessions } = memnyx(clone, "status", "--all");
    expect(sessions.map(({ delivery }) => delivery)).toEqual(MERGE_BUTTONS.map(() => "landed"));
  }

  project.runFold();
  project.runFold();
  const open = await project.api("/pulls?state=open");
  expect(open).toMatchObject([{ head: { ref: "memnyx/fold" } }]);
  await expectToPass(project, open[0].number);
  await project.merge(open[0].number);
  project.runFold();
  expect(await project.api("/pulls?state=open")).toEqual([]);

  const newcomer = project.clone("cy");
  expect(foldedDecisions(newcomer)).toEqual(MERGE_BUTTONS);
  expect(memnyx(newcomer, "recall", "decision").entries).toHaveLength(MERGE_BUTTONS.length);
  memnyx(newcomer, "notes", "sync");
  expect(newcomer.git("notes", "--ref=memnyx", "show", last.landedAs)).toContain(last.session);
});

test("a stacked child lands after its parent's squash, and brings back no session that the parent removed", async () => {
  const project = await HostedProject.create(token, "stacked");
  const { work } = project;
  build(work, "parent");
  finalizeAndPush(work);
  const removed = sessionPath(build(work, "middle", "parent"));
  finalizeAndPush(work);
  build(work, "child", "middle");
  finalizeAndPush(work);
  const parent = await project.openPullRequest("parent");
  const middle = await project.openPullRequest("middle", "parent");
  const child = await project.openPullRequest("child", "middle");
  expect((await expectToPass(project, child)).summary).not.toContain("Decision about middle");

  work.git("switch", "-q", "middle");
  work.git("rm", "-q", removed);
  work.git("commit", "-qm", "Leave the session out");
  work.git("push", "-q");
  for (const [number, next] of [
    [parent, middle],
    [middle, child],
  ]) {
    await project.merge(number);
    await vi.waitFor(async () => expect((await project.api(`/pulls/${next}`)).base.ref).toBe("main"), PATIENCE);
  }

  work.git("switch", "-q", "child");
  work.git("pull", "-q", "--no-rebase", "origin", "main");
  work.git("push", "-q");
  const { stdout } = await project.runCheck(child);
  expect(stdout).toMatch(/^::warning .*inherited-session.*would bring it back/);
  follow(work, stdout);
  work.git("push", "-q");
  await expectToPass(project, child);
  await project.merge(child);
  project.runFold();
  expect(foldedDecisions(work)).toEqual(["child", "parent"]);
});

test("an entry that comes after the merge is stranded, rescued and folded", async () => {
  const project = await HostedProject.create(token, "late");
  const { work } = project;
  build(work, "login");
  finalizeAndPush(work);
  await project.merge(await project.openPullRequest("login"));

  const { session } = memnyx(work, "remember", "Decision about logout", "--kind", "decision");
  work.git("fetch", "-q", "--prune");
  expect(JSON.parse(work.tryGit("memnyx", "--json", "finalize").stdout)).toMatchObject({
    session,
    delivery: "stranded",
  });
  memnyx(work, "rescue", "--push");
  const number = await project.openPullRequest(`memnyx/rescue-${session}`);
  await expectToPass(project, number);
  await project.merge(number);
  project.runFold();
  expect(foldedDecisions(work)).toEqual(["login", "logout"]);
  expect(memnyx(work, "status", "--all").sessions.map(({ delivery }) => delivery)).toEqual(["landed", "landed"]);
});
