import { describe, expect, test } from "vitest";
import { addToNotes } from "../../../src/git/history/notes.js";
import { gitIn } from "../../../src/git/run.js";
import { finalize, rebuildNotes, rescue, syncNotes } from "../../../src/index.js";
import { completeSession, onBranch } from "../../check/branches.js";
import { CLI, PROJECT } from "../../support/sandbox.js";
import { record, setUp, Team, TOKEN } from "../../support/team.js";

const noteOn = (folder, commit) => folder.tryGit("notes", "--ref=memnyx", "show", commit).stdout;
const addNote = (folder, commit, line) =>
  addToNotes(gitIn(folder.path, folder.sandbox.variables), new Map([[commit, [line]]]), "Note");
const sortedLines = (text) => text.trim().split("\n").sort();

test("finalize links the work and its own commit to the session, with no entry text", async () => {
  const { work } = onBranch();
  const { session, path, code, commit } = await completeSession(work);
  for (const id of [code, commit]) expect(noteOn(work, id)).toBe(`${session} | ${path} | Build login\n`);
  expect(work.git("log", "--notes=memnyx").match(/Notes \(memnyx\)/g)).toHaveLength(2);
});

test("a rescue links the cherry-picked work and its own commit", async () => {
  const { work } = onBranch();
  const { session, code } = await completeSession(work);
  work.git("switch", "-qc", "pr", "main");
  work.commit({ "other.js": "//\n" });
  work.git("cherry-pick", code);
  await rescue(work.env, { session, onto: "pr" });
  expect(["HEAD", "HEAD^", "HEAD~2"].map((name) => noteOn(work, name).includes(session))).toEqual([true, true, false]);
});

test("notes follow an amend and a rebase, and uninstall leaves the user's own rewriteRef", async () => {
  const team = onBranch();
  const { work } = team;
  work.git("config", "notes.rewriteRef", "refs/notes/mine");
  setUp(work, "--clone");
  const { session } = await completeSession(work);
  work.git("commit", "-q", "--amend", "-m", "Reworded");
  team.editOnRemote("main", "b.js", () => "//\n");
  work.git("pull", "-q", "--rebase", "origin", "main");
  expect(noteOn(work, "HEAD") + noteOn(work, "HEAD^")).toMatch(new RegExp(`^(${session} .*\n){2}$`));
  work.memnyx("uninstall");
  expect(work.git("config", "--get-all", "notes.rewriteRef")).toBe("refs/notes/mine");
});

test("a notes ref that cannot be moved does not stop finalize", async () => {
  const { work } = onBranch();
  work.git("update-ref", "refs/notes/memnyx/in-the-way", "HEAD");
  await record(work, "A decision");
  expect((await finalize(work.env)).delivery).toBe("committed");
});

test("writers side by side lose no note, with no lock", async () => {
  const { work } = new Team();
  const head = work.git("rev-parse", "HEAD");
  const script = `
    import { addToNotes } from "${PROJECT}/src/git/history/notes.ts";
    import { gitIn } from "${PROJECT}/src/git/run.ts";
    for (let n = 0; n < 5; n++) addToNotes(gitIn(".", process.env), new Map([["${head}", [process.argv[2] + n]]]), "Note");`;
  const writer = work.sandbox.folder("writer");
  writer.write("write.mts", script);
  const names = ["a", "b", "c", "d"];
  const tsx = `${PROJECT}/node_modules/tsx/dist/cli.mjs`;
  const ended = await Promise.all(
    names.map((name) => work.start(process.execPath, [tsx, writer.file("write.mts"), name]).done),
  );
  expect(ended.map(({ status, stderr }) => `${status}${stderr}`)).toEqual(["0", "0", "0", "0"]);
  expect(sortedLines(noteOn(work, head))).toEqual(names.flatMap((name) => [0, 1, 2, 3, 4].map((n) => name + n)));
});

describe("notes sync", () => {
  test("two diverged clones lose none, also of commits that the other lacks", async () => {
    const team = new Team();
    const [one, two] = [team.work, team.sandbox.clone(team.remote, "two")];
    // A forced refspec would destroy the notes that are not yet pushed.
    two.git("config", "--add", "remote.origin.fetch", "+refs/notes/*:refs/notes/*");
    const shared = one.git("rev-parse", "HEAD");
    const onlyInOne = one.commit({ "a.js": "//\n" });
    for (const round of [1, 2]) {
      addNote(one, onlyInOne, `own ${round}`);
      addNote(one, shared, `one ${round}`);
      two.git("notes", "--ref=memnyx", "append", "-m", `two ${round}`, shared);
      expect(await syncNotes(one.env)).toEqual({ remote: "origin", fetched: false, pushed: true });
      expect(await syncNotes(two.env)).toMatchObject({ fetched: true, pushed: true });
      expect(await syncNotes(one.env)).toMatchObject({ fetched: true, pushed: false });
    }
    expect(sortedLines(noteOn(one, shared))).toEqual(["one 1", "one 2", "two 1", "two 2"]);
    expect(noteOn(one, onlyInOne)).toBe("own 1\nown 2\n");
    expect(await syncNotes(two.env)).toMatchObject({ fetched: false, pushed: false });
    expect(two.git("for-each-ref", "refs/memnyx")).toBe("");
  });

  test("clones that sync at once lose none", async () => {
    const team = new Team();
    const clones = ["a", "b", "c", "d"].map((name) => team.sandbox.clone(team.remote, name));
    const head = team.work.git("rev-parse", "HEAD");
    for (const [index, clone] of clones.entries()) addNote(clone, head, `clone ${index}`);
    const ended = await Promise.all(clones.map((clone) => clone.start(process.execPath, [CLI, "notes", "sync"]).done));
    expect(ended.map(({ status }) => status)).toEqual([0, 0, 0, 0]);
    expect(sortedLines(noteOn(team.remote, head))).toEqual(["clone 0", "clone 1", "clone 2", "clone 3"]);
  });

  test("a dry run moves nothing, and a refusal is an error", async () => {
    const team = onBranch();
    await completeSession(team.work);
    expect(await syncNotes(team.work.env, { dryRun: true })).toMatchObject({ fetched: false, pushed: true });
    expect(team.remote.git("for-each-ref", "refs/notes")).toBe("");
    team.remote.script("hooks/pre-receive", "exit 1");
    await expect(syncNotes(team.work.env)).rejects.toMatchObject({ code: "git" });
    await expect(syncNotes(team.work.env, { remote: "nowhere" })).rejects.toMatchObject({ code: "usage" });
  });
});

describe("notes.push", () => {
  test("has a push share the notes, unless it is off or the push is stopped", async () => {
    const team = onBranch({ hooks: true });
    const { work, remote } = team;
    const { session, code, path, commit } = await completeSession(work);
    work.git("push", "-q", "origin", "feat");
    work.commit({ ".memnyxrc": "notes:\n  push: true\n", [path]: `${work.read(path)}\n${TOKEN}\n` });
    expect(work.tryGit("push", "-q", "origin", "feat").status).toBe(1);
    expect(remote.git("for-each-ref", "refs/notes")).toBe("");

    work.git("reset", "-q", "--hard", commit);
    work.commit({ ".memnyxrc": "notes:\n  push: true\n" });
    expect(work.tryGit("push", "-q", "origin", "feat")).toMatchObject({ status: 0, output: "" });
    expect(noteOn(remote, code)).toContain(session);
  });

  test("gives up on a slow remote, and lets the push go on", async () => {
    const team = onBranch({ hooks: true });
    const { work, remote } = team;
    work.commit({ ".memnyxrc": "notes:\n  push: true\n  timeoutSeconds: 0.3\n" });
    const { commit } = await completeSession(work);
    team.sandbox.program("slow-upload-pack", "sleep 3");
    work.git("config", "remote.origin.uploadpack", "slow-upload-pack");
    const pushed = work.tryGit("push", "-q", "origin", "feat");
    expect(pushed).toMatchObject({ status: 0, stderr: expect.stringMatching(/notes were not shared.*took too long/) });
    expect(remote.git("rev-parse", "feat")).toBe(commit);
  });
});

describe("notes rebuild", () => {
  test.each([
    ["squash", ["HEAD"]],
    ["rebase", ["HEAD", "HEAD^"]],
    ["merge", ["HEAD^2", "HEAD^2^"]],
  ])("in a fresh clone after a %s", async (how, linked) => {
    const team = onBranch();
    const { session, path } = await completeSession(team.work);
    team.work.git("push", "-q", "origin", "feat");
    team.editOnRemote("main", "b.js", () => "//\n");
    team.land("feat", how);
    const clone = team.sandbox.clone(team.remote, "fresh");
    const expected = { sessions: [session], commits: linked.length };
    expect(await rebuildNotes(clone.env, { dryRun: true })).toMatchObject(expected);
    expect(await rebuildNotes(clone.env)).toMatchObject(expected);
    for (const name of linked) expect(noteOn(clone, name)).toBe(`${session} | ${path} | Build login\n`);
    expect(await rebuildNotes(clone.env)).toMatchObject({ commits: 0 });
  });

  test("keeps a secret in a goal out of the note, and links nothing to a shallow clone's edge", async () => {
    const team = onBranch();
    const { session, path, commit } = await completeSession(team.work);
    team.work.commit({ [path]: team.work.read(path).replace("Build login", `Use ${TOKEN}`) });
    const clone = team.sandbox.clone(team.work, "full");
    await rebuildNotes(clone.env);
    expect(noteOn(clone, commit)).toBe(`${session} | ${path}\n`);
    const shallow = team.sandbox.clone(`file://${team.work.path}`, "shallow", "--depth=1");
    expect(await rebuildNotes(shallow.env)).toMatchObject({
      commits: 0,
      warnings: [expect.stringContaining("shallow")],
    });
  });
});
