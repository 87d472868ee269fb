import { describe, expect, test } from "vitest";
import { abandon, checkpoint, finalize, fold, remember, start, status } from "../../src/index.js";
import { Sandbox } from "../support/sandbox.js";
import { snapshotOf } from "../support/snapshot.js";
import { changedBy, DIR, record, sessionPath, Team, workAndFinalize } from "../support/team.js";

function onBranch(branch = "feat") {
  const team = new Team();
  team.work.git("switch", "-qc", branch);
  return team;
}

describe("a session stays the same", () => {
  test("across midnight", async () => {
    const { work } = onBranch();
    const at = (day, hour) => work.envWith({ now: () => new Date(2026, 4, day, hour, 30) });
    const { session } = await remember(at(1, 23), { text: "Before", kind: "breadcrumb" });
    expect((await remember(at(2, 0), { text: "After", kind: "breadcrumb" })).session).toBe(session);
    expect((await finalize(at(2, 1), { fold: true })).session).toMatch(/^2026-05-01-feat-/);
    expect(work.read(`${DIR}/memory/2026-05-01.md`)).toMatch(/## 23:30 feat[\s\S]*Before/);
    expect(work.read(`${DIR}/memory/2026-05-02.md`)).toMatch(/## 00:30 feat[\s\S]*After[\s\S]*## 01:30 finalize feat/);
  });

  test("when its branch is renamed", async () => {
    const { work } = onBranch();
    const { session, path } = await record(work, "Before");
    work.git("branch", "-m", "renamed");
    expect((await record(work, "After")).session).toBe(session);
    expect((await status(work.env)).sessions).toMatchObject([
      { branch: "renamed", delivery: "uncommitted", entries: 2 },
    ]);
    expect(work.read(path)).toContain("branch: renamed");
  });

  test.each([["-b", "agent"], ["--detach"]])("when its worktree (%s) is moved", async (...flags) => {
    const { work, sandbox } = new Team();
    work.git("worktree", "add", "-q", ...flags, "../here");
    const { session } = await record(sandbox.folder("here"), "Before");
    work.git("worktree", "move", "../here", "../there");
    expect((await record(sandbox.folder("there"), "After")).session).toBe(session);
  });
});

test.each([["-b", "second"], ["--detach"]])(
  "a worktree's folder that is used again (%s) gets a new session",
  async (...flags) => {
    const { work, sandbox } = new Team();
    work.git("worktree", "add", "-q", "--detach", "../slot");
    const { session } = await record(sandbox.folder("slot"), "First tenant");
    work.git("worktree", "remove", "--force", "../slot");
    work.git("worktree", "add", "-q", ...flags, "../slot");
    expect((await record(sandbox.folder("slot"), "Second tenant")).session).not.toBe(session);
  },
);

test("after an agent dies, even with its files cleaned away, start resumes with nothing lost", async () => {
  const { work } = onBranch();
  const { session, path } = await record(work, "Acknowledged");
  await checkpoint(work.env, { next: "Write the tests" });
  work.git("clean", "-qfd");
  expect(await start(work.env)).toMatchObject({ session, resumed: true });
  expect(work.read(path)).toMatch(/Acknowledged[\s\S]*Next task: Write the tests/);
});

test("an entry recorded in the middle of a rebase does not get in its way", async () => {
  const { work } = onBranch();
  work.commit({ "a.js": "a\n" });
  const { path } = await record(work, "Before");
  await checkpoint(work.env, { commit: true });
  work.tryGit("rebase", "--exec", "test -e ../go", "main");
  await record(work, "During");
  work.write("../go", "");
  work.git("rebase", "--continue");
  expect((await finalize(work.env)).entries).toBe(2);
  expect(work.git("show", `HEAD:${path}`)).toContain("During");
});

describe("finalize", () => {
  test("lists placeholders, which --strict refuses, and a session with nothing durable is valid", async () => {
    const { work } = onBranch();
    await start(work.env, { goal: "Look around" });
    const head = work.git("rev-parse", "HEAD");
    await expect(finalize(work.env, { strict: true })).rejects.toMatchObject({ code: "incomplete" });
    expect(work.git("rev-parse", "HEAD")).toBe(head);
    expect(await finalize(work.env, { outcome: "Nothing found" })).toMatchObject({
      placeholders: ["Key Decisions", "Approach", "Problems Encountered", "Follow-ups"],
      durable: 0,
      delivery: "committed",
    });
  });

  test("takes items typed by hand as entries of their section's kind", async () => {
    const { work } = onBranch();
    const { path, session } = await start(work.env);
    work.edit(path, (text) =>
      text
        .replace(
          "## Approach",
          "1. **Postgres** — we know it\n\n## Approach\n\n* Pair on it\n* CI has two cores (durable)",
        )
        .replace("## Outcome", "- The pool leaks\n  under load\n\n## Outcome"),
    );
    expect(await finalize(work.env, { fold: true })).toMatchObject({ entries: 4, durable: 3 });
    const durable = work.read(`${DIR}/MEMORY.md`);
    expect(durable).toMatch(
      /## Decisions\s+- .*Postgres[\s\S]*## Facts\s+- .*two cores[\s\S]*## Pitfalls\s+- .*pool leaks/,
    );
    expect(durable).toContain(`(source: ${session})`);
    expect(durable).not.toContain("Pair on it");
  });

  test("commits memory only, as the user, and leaves a half-staged file and the commit hooks alone", async () => {
    const { work } = onBranch();
    work.script(".git/hooks/pre-commit", "exit 1");
    work.git("config", "user.name", "Local Name");
    work.write("README.md", "staged\n");
    work.git("add", "README.md");
    work.write("README.md", "unstaged\n");
    const { path } = await record(work, "Anything");
    const { commit } = await finalize(work.env);
    expect(changedBy(work, commit)).toEqual([path]);
    expect(work.git("log", "-1", "--format=%an %cn")).toBe("Local Name Local Name");
    expect(work.git("status", "--porcelain")).toBe("MM README.md");
    expect((await finalize(work.env)).commit).toBeNull();
  });

  test("signs when the user signs, and a signature that fails loses nothing", async () => {
    const { work, sandbox } = onBranch();
    sandbox.program("signer", "exit 1");
    work.git("config", "commit.gpgsign", "true");
    work.git("config", "gpg.program", "signer");
    await record(work, "Anything");
    await expect(finalize(work.env)).rejects.toMatchObject({ code: "git" });
    expect((await status(work.env)).sessions).toMatchObject([{ state: "open", entries: 1 }]);

    const signature = "-----BEGIN PGP SIGNATURE-----\\n\\nstand-in\\n-----END PGP SIGNATURE-----\\n";
    sandbox.program("signer", `cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '${signature}'`);
    expect(work.git("cat-file", "commit", (await finalize(work.env)).commit)).toContain("gpgsig -----BEGIN PGP");
  });

  test("never writes a session again: the next entry opens a successor with its goal", async () => {
    const { work } = onBranch();
    const first = await start(work.env, { goal: "Ship login" });
    await finalize(work.env);
    const text = work.read(first.path);
    const second = await record(work, "One more thing");
    expect(await finalize(work.env, { strict: true })).toMatchObject({ session: second.session, placeholders: [] });
    expect(work.read(second.path)).toMatch(new RegExp(`follows: ${first.session}[\\s\\S]*Ship login`));
    expect(work.read(first.path)).toBe(text);
  });

  test("folds at once where there is no remote, and not on the default branch of one", async () => {
    const { work } = new Team();
    await record(work, "On main");
    expect(await finalize(work.env)).toMatchObject({ delivery: "landed", fold: null });
    work.git("remote", "remove", "origin");
    work.git("switch", "-qc", "feat");
    await record(work, "No remote");
    expect((await finalize(work.env)).fold).toMatchObject({ promoted: 1 });
    expect(work.git("status", "--porcelain")).toBe("");
  });
});

describe("fold", () => {
  test("drops duplicates and superseded entries, and keeps an uncommitted edit of MEMORY.md uncommitted", async () => {
    const { work } = new Team();
    const old = await record(work, "Use Redis");
    await record(work, "Tabs, not spaces", { kind: "preference" });
    await finalize(work.env, { fold: true });
    work.edit(`${DIR}/MEMORY.md`, (text) => `${text}\n## Mine\n\nUnfinished\n`);
    await record(work, "Use Valkey", { supersedes: [old.id] });
    await record(work, "tabs, not spaces.", { kind: "preference", decay: "long" });
    expect((await finalize(work.env, { fold: true })).fold).toMatchObject({ promoted: 1, duplicates: 1 });
    expect(work.read(`${DIR}/MEMORY.md`).match(/Use \w+|tabs, not|Unfinished/gi)).toEqual([
      "Use Valkey",
      "Tabs, not",
      "Unfinished",
    ]);
    expect(work.git("show", `HEAD:${DIR}/MEMORY.md`)).not.toContain("Unfinished");
  });

  test("--branch commits beside a protected default branch, and again changes nothing", async () => {
    const team = onBranch();
    await workAndFinalize(team.work, "login");
    team.work.git("push", "-q", "origin", "feat");
    team.land("feat");
    const { forge } = team;
    const { commit } = await fold(forge.env, { branch: true });
    expect(forge.git("rev-parse", "memnyx/fold^")).toBe(forge.git("rev-parse", "main"));
    expect(forge.git("show", `memnyx/fold:${DIR}/MEMORY.md`)).toContain("Decision about login");
    expect((await fold(forge.env, { branch: true })).commit).toBe(commit);
  });
});

describe("the current session", () => {
  test("is each agent's own, and several candidates are an error that lists them", async () => {
    const { work } = onBranch();
    const as = (id) => work.envWith({ variables: { CLAUDE_CODE_SESSION_ID: id } });
    const one = await start(as("one"));
    const two = await start(as("two"), { fresh: true });
    expect((await remember(as("one"), { text: "Mine" })).session).toBe(one.session);
    expect((await remember(as("two"), { text: "Mine" })).session).toBe(two.session);
    const { message } = await record(work, "Whose?").catch((error) => error);
    expect(message).toContain(one.session);
    expect(message).toContain(two.session);
    const named = work.envWith({ variables: { MEMNYX_SESSION: two.session } });
    expect((await remember(named, { text: "Named" })).session).toBe(two.session);
  });

  test("is another clone's only by --resume", async () => {
    const team = onBranch();
    const { session } = await record(team.work, "Begun elsewhere");
    await checkpoint(team.work.env, { commit: true });
    team.work.git("push", "-q", "origin", "feat");
    const mate = team.sandbox.clone(team.remote, "mate", "-b", "feat");
    const planned = await start(mate.env, { dryRun: true });
    expect(planned.session).not.toBe(session);
    expect(planned.warnings.join()).toContain(`--resume ${session}`);
    await start(mate.env, { resume: session });
    expect((await record(mate, "Continued")).session).toBe(session);
    expect(mate.read(sessionPath(session))).toContain("resumed_at:");
  });

  test("is never opened by an automatic checkpoint", async () => {
    const { work } = onBranch();
    expect((await checkpoint(work.env, { automatic: true })).session).toBeNull();
    expect(work.git("status", "--porcelain")).toBe("");
  });
});

test("abandoning a committed session commits that, so that it is not folded after the merge", async () => {
  const team = onBranch();
  await record(team.work, "A dead end");
  await checkpoint(team.work.env, { commit: true });
  expect((await abandon(team.work.env)).commit).not.toBeNull();
  team.work.git("push", "-q", "origin", "feat");
  team.land("feat");
  expect((await fold(team.forge.env)).sessions).toEqual([]);
});

test("no dry run changes anything", async () => {
  const { work } = onBranch();
  await record(work, "Real");
  const before = snapshotOf(work);
  for (const command of [
    ["start", "Goal"],
    ["remember", "Imagined"],
    ["checkpoint", "--commit"],
    ["finalize", "--fold"],
    ["abandon"],
    ["fold"],
  ]) {
    expect(work.memnyx(...command, "--dry-run").status).toBe(0);
  }
  expect(snapshotOf(work)).toEqual(before);
});

test("entries can be recorded before the first commit", async () => {
  const work = new Sandbox().folder("new");
  work.git("init", "-q");
  expect(work.memnyx("init").status).toBe(0);
  const { session } = await record(work, "Day one");
  expect(work.json("finalize").error.code).toBe("no-commits");
  work.commit({ "a.js": "a\n" });
  expect(await finalize(work.env)).toMatchObject({ session, delivery: "landed" });
});
