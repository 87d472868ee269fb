import { expect, test } from "vitest";
import { brief, checkpoint, finalize, start } from "../../src/index.js";
import { record, sessionPath, Team } from "../support/team.js";

const as = (folder, id) => folder.envWith({ variables: { CLAUDE_CODE_SESSION_ID: id } });

test("after an agent dies before finalize, the next start offers its session first, with nothing lost", async () => {
  const work = new Team().work.worktree("login");
  const first = await start(as(work, "one"), { goal: "Add login" });
  expect(first.brief).not.toContain("Interrupted");
  await record(work, "Sessions live in Redis");
  await record(work, "Do we need SSO?", { kind: "question" });
  work.commit({ "form.js": "1" }, "Draw the form");
  await checkpoint(work.env, { next: "Wire the callback", context: ["The staging key is rotated hourly"] });
  work.write("callback.js", "half");
  expect((await brief(as(work, "one"))).text).toContain("## Where this session stands\n- Next step: Wire the callback");

  const next = await start(as(work, "two"));
  expect(next).toMatchObject({ session: first.session, resumed: true });
  expect(next.brief.match(/^## .*/m)[0]).toBe("## Interrupted session");
  for (const part of [
    "start --fresh",
    "Next step: Wire the callback",
    "Task: Add login",
    "Branch: login",
    "Draw the form",
    "Uncommitted: 1 file: callback.js",
    "The staging key is rotated hourly",
    "Do we need SSO?",
    "Sessions live in Redis",
  ])
    expect(next.brief).toContain(part);
  expect((await start(as(work, "three"), { fresh: true })).brief).not.toContain("Interrupted");
});

test("a session whose worktree is gone is offered elsewhere, and the command that it names works", async () => {
  const { work } = new Team();
  const gone = work.worktree("spike");
  const { session } = await record(gone, "The vendor API pages by cursor");
  expect((await brief(work.env)).text).not.toContain("Interrupted");
  work.git("worktree", "remove", "--force", gone.path);
  work.git("branch", "-D", "spike");

  expect((await brief(work.env)).text).toContain(`git memnyx start --resume ${session}`);
  await start(work.env, { resume: session });
  expect(work.read(sessionPath(session))).toContain("pages by cursor");
  await finalize(work.env);
  expect((await brief(work.env)).text).not.toContain("Interrupted");
});

test("another clone's open session on this branch is offered", async () => {
  const { work, sandbox, remote } = new Team();
  work.git("switch", "-qc", "topic");
  const { session } = await checkpoint(work.env, { next: "Port the last table", commit: true });
  work.git("push", "-q", "origin", "topic");

  const { brief: text } = await start(sandbox.clone(remote, "laptop", "-b", "topic").env);
  expect(text).toContain(`--resume ${session}`);
  expect(text).toContain("Port the last table");
});

test("a REPLAY_ANCHOR.md is offered too, and doubted when it is old", async () => {
  const { work } = new Team();
  const anchor = "## Replay Anchor — 2020-01-02\n### Git State\n- **Branch:** sync\n### Open Questions\n* Keep v1?\n";
  work.write("docs/kb/REPLAY_ANCHOR.md", `\uFEFF${anchor.replaceAll("\n", "\r\n")}`);

  const { text, entries } = await brief(work.env);
  expect(text).toContain("docs/kb/REPLAY_ANCHOR.md holds a replay anchor [possibly stale]");
  expect(text).toContain("- Branch: sync\n- Open question: Keep v1?");
  expect(entries).toEqual([]);
});
