import { expect, test } from "vitest";
import { brief, checkpoint, finalize, fold, recall, start, workstreams } from "../../src/index.js";
import { changedBy, DIR, record, Team } from "../support/team.js";
import { atTerminal } from "../support/terminal.js";
import { AUTH, asAgent } from "../support/workspace.js";

const FILE = `${DIR}/workstreams/auth.md`;

function teamWithWorkstreams() {
  const team = new Team();
  team.work.commit({
    [FILE]: AUTH,
    [`${DIR}/workstreams/auth-v2.md`]: "# Workstream: auth-v2\n\n- [ ] Try passkeys\n",
  });
  team.work.git("push", "-q");
  return team;
}

test("start binds a loosely named item, and lists the open items by workstream", async () => {
  const work = teamWithWorkstreams().work.worktree("tokens");
  const started = await start(work.env, { workstream: "Auth", item: "rotating refresh token" });
  expect(work.read(started.path)).toContain(
    'workstream_slug: auth\nopen_item_slug: rotate-the-refresh-tokens-in-src-auth-ts\nopen_item_summary: "Rotate the refresh tokens in src/auth.ts"',
  );
  expect(started.brief).toContain(
    "auth:\n  - [ ] Rotate the refresh tokens in src/auth.ts\n  - [ ] Add the login page\n  - [ ] Style the login form\nauth-v2:\n  - [ ] Try passkeys",
  );
  expect(started.brief).toContain("Status (2026-01-06): Login works behind a flag");
  expect(started.brief.match(/Try passkeys/g)).toHaveLength(1);
  expect(started).toMatchObject({ active: [], warnings: [] });
  expect(await start(work.env, { item: "refresh tokens" })).toMatchObject({ session: started.session, resumed: true });
  await expect(start(work.env, { workstream: "auth", item: "login" })).rejects.toThrow(/several items/);
  await expect(start(work.env, { item: "Something new" })).rejects.toThrow(/No workstream has/);
});

test("sessions in this worktree, a sibling and a fetched branch are shown, and one on the same item loudly", async () => {
  const team = teamWithWorkstreams();
  const mate = team.sandbox.clone(team.remote, "mate");
  mate.git("switch", "-qc", "theirs");
  const twoDaysAgo = () => new Date(Date.now() - 49 * 3_600_000);
  const remote = await start(mate.envWith({ now: twoDaysAgo }), { workstream: "auth", item: "login page" });
  await checkpoint(mate.env, { commit: true });
  mate.git("push", "-q", "origin", "theirs");
  team.work.git("fetch", "-q");
  const sibling = await start(team.work.worktree("sibling").env, { workstream: "auth", item: "refresh tokens" });
  await start(team.work.worktree("passkeys").env, { workstream: "auth-v2", item: "passkeys" });
  const work = team.work.worktree("mine");
  const beside = await start(asAgent(work, "one"), { workstream: "auth", item: "login form" });

  const {
    active,
    warnings,
    brief: text,
  } = await start(asAgent(work, "two"), { workstream: "auth", item: "login page" });
  expect(active.map(({ session }) => session).sort()).toEqual(
    [remote, sibling, beside].map((one) => one.session).sort(),
  );
  const theirs = `${remote.session} (item "Add the login page", started 2 days ago, on origin/theirs)`;
  expect(warnings.filter((warning) => warning.startsWith("WARNING"))).toEqual([expect.stringContaining(theirs)]);
  expect(text).toContain(`ON THE SAME ITEM: ${theirs}`);
  expect(text).toContain(`Also active: ${sibling.session}`);
});

test("--fresh leaves the old marker as it is, and --resume warns of an item that was ticked meanwhile", async () => {
  const work = teamWithWorkstreams().work.worktree("page");
  const old = await start(work.env, { workstream: "auth", item: "login page" });
  const before = work.read(old.path);
  const fresh = await start(work.env, { workstream: "auth", item: "login page", fresh: true });
  expect(fresh.warnings[0]).toContain(old.session);
  await finalize(work.env, { session: fresh.session, done: ["login page"] });
  expect(work.read(old.path)).toBe(before);

  const resumed = await start(work.env, { resume: old.session });
  expect(work.read(old.path)).toMatch(/^resumed_at: /m);
  expect(resumed.warnings).toEqual([expect.stringContaining('"Add the login page" is already ticked')]);
});

test("parallel pull requests on one workstream do not conflict, and are read before and after the fold", async () => {
  const team = teamWithWorkstreams();
  const { work } = team;
  for (const [branch, item] of [
    ["page", "login page"],
    ["tokens", "refresh tokens"],
  ]) {
    const tree = work.worktree(branch);
    await start(tree.env, { workstream: "auth", item });
    await record(tree, `Decision about ${branch}`);
    await record(tree, `Document the ${branch}`, { kind: "followup" });
    const { commit, path } = await finalize(tree.env, { done: [item], outcome: `Finished ${branch}` });
    expect(changedBy(tree, commit)).toEqual([path]);
    expect((await finalize(tree.env, { done: [item] })).commit).toBeNull();
    tree.git("push", "-q", "origin", branch);
  }
  team.land("tokens");
  team.land("page");
  const reader = team.sandbox.clone(team.remote, "reader");
  const openItems = async () => (await brief(reader.env)).text.match(/(?<=- \[ \] ).*/g).sort();
  const expected = ["Document the page", "Document the tokens", "Style the login form", "Try passkeys"];
  expect(await openItems()).toEqual(expected);
  expect((await recall(reader.env, { query: "rotate" })).entries).toMatchObject([{ done: true }]);
  expect((await brief(reader.env)).text).toContain("The last workstream was auth");

  await fold(reader.env);
  expect(await openItems()).toEqual(expected);
  const folded = reader.read(FILE);
  expect(folded).toMatch(/\* \[x\] Rotate.*\n\* \[x\] Add the login page\n {2}\* \[ \] Style/);
  expect(folded).toMatch(/\* \[ \] Document the page <!--/);
  expect(folded).toMatch(/- \[\d{4}-\d\d-\d\d\] Decision about tokens/);
  expect(folded).toMatch(/\*\*Status\*\*: \[[\d-]{10}\] Finished/);
  const next = await start(reader.env, { workstream: "auth" });
  expect(next.brief).toMatch(/## Last session on this workstream\n- Outcome: Finished/);

  reader.commit({ [FILE]: folded.replace(/.*Document the page.*\n/, "").replace("[x] Add the", "[ ] Add the") });
  expect((await fold(reader.env)).commit).toBeNull();
  expect(await openItems()).toEqual(["Add the login page", ...expected.slice(1)]);
});

test("a new workstream and a new item reach a new file, done or not", async () => {
  const { work } = new Team();
  await start(work.env, { workstream: "請求", item: "Send invoices: monthly" });
  await expect(finalize(work.env, { done: ["refunds"] })).rejects.toMatchObject({
    hint: expect.stringContaining("Send invoices: monthly"),
  });
  await finalize(work.env, { outcome: "Half way", fold: true });
  await start(work.env, { workstream: "請求", item: "Refund orders" });
  await finalize(work.env, { done: ["refund"], fold: true });
  expect(work.read(`${DIR}/workstreams/請求.md`)).toMatch(
    /^# Workstream: 請求\n[\s\S]*\] Half way\n[\s\S]*- \[ \] Send invoices: monthly <!--.*\n- \[x\] Refund orders\n/,
  );
  expect((await finalize(work.env, { done: ["invoices"] })).done).toEqual(["Send invoices: monthly"]);
  expect((await brief(work.env)).text).not.toContain("[ ]");
});

test("a path in a branch's marker leads fold nowhere", async () => {
  const team = new Team();
  const work = team.work.worktree("odd");
  const { path } = await start(work.env, { workstream: "auth" });
  work.edit(path, (text) => text.replace("workstream_slug: auth", "workstream_slug: ../../../README"));
  const { fold: folded } = await finalize(work.env, { outcome: "Done", fold: true });
  expect(folded.files).toContain(`${DIR}/workstreams/readme.md`);
  expect(work.read("README.md")).toBe("# Project\n");
});

test("at a terminal the user picks a workstream, then an item or a session to resume", () => {
  const { work } = teamWithWorkstreams();
  const picking = (folder, answers) =>
    atTerminal(
      folder,
      ["start"],
      /a number.*: /,
      answers.map((one) => `${one}\n`),
    );
  expect(picking(work, ["9", "1", "2"])).toContain("Workstream: auth. Item: Add the login page");
  const other = work.worktree("other");
  const screen = picking(other, ["", "", "Audit the cookies"]);
  expect(screen).toMatch(/1\. \S+ \(item "Add the login page"[\s\S]*Workstream: auth\. Item: Audit the cookies/);
});

test("before the fold, a brief shows a workstream's new status once, and not its old one", async () => {
  const { work } = teamWithWorkstreams();
  work.commit({ [FILE]: "# Workstream: auth\n\n## Status\n\n- [2026-01-06] Behind a flag\n- Ask the platform team\n" });
  const agent = work.worktree("agent");
  await start(agent.env, { workstream: "auth" });
  await record(agent, "Live for everyone", { kind: "status" });
  await finalize(agent.env);
  const { text } = await brief(work.env);
  expect(text.match(/.*(Live for everyone|Behind a flag)/g)).toEqual([expect.stringMatching(/^- auth \(.*\): Live/)]);
  expect(text).toContain("Ask the platform team");
});

test("--resume says where a session is that only a remote branch has", async () => {
  const team = teamWithWorkstreams();
  const { forge, work } = team;
  forge.git("switch", "-qc", "theirs");
  const { session } = await start(forge.env, { workstream: "auth" });
  await checkpoint(forge.env, { commit: true });
  forge.git("push", "-q", "origin", "theirs");
  work.git("fetch", "-q");
  await expect(start(work.env, { resume: session })).rejects.toMatchObject({
    message: `Session ${session} lives on origin/theirs.`,
    hint: expect.stringContaining("git switch theirs"),
  });
});

test("a session that the default branch has deleted is not active on the squashed branch that lives on", async () => {
  const team = teamWithWorkstreams();
  const { work } = team;
  const mate = team.sandbox.clone(team.remote, "mate");
  mate.git("switch", "-qc", "theirs");
  const { path } = await start(mate.env, { workstream: "auth", item: "login page" });
  await checkpoint(mate.env, { commit: true });
  mate.git("push", "-q", "origin", "theirs");
  team.land("theirs");
  work.git("pull", "-q");
  work.git("rm", "-q", path);
  work.commitAll("Remove the session");
  work.git("push", "-q");
  expect((await start(work.env, { workstream: "auth", item: "login page" })).active).toEqual([]);
});

test("a fetched session counts once, and is over though a branch that was cut from it has it open", async () => {
  const { forge, work } = teamWithWorkstreams();
  const activeHere = async () => {
    forge.git("push", "-q", "origin", "theirs", "a-child", "z-child");
    work.git("fetch", "-q");
    return (await workstreams(work.env)).workstreams.flatMap(({ active }) => active.map(({ branch }) => branch));
  };
  forge.git("switch", "-qc", "theirs");
  await start(forge.env, { workstream: "auth" });
  await record(forge, "Sessions last a day");
  await checkpoint(forge.env, { commit: true });
  forge.commit({ "code.js": "code\n" });
  for (const child of ["a-child", "z-child"]) forge.git("branch", child);
  expect(await activeHere()).toEqual(["origin/theirs"]);
  await finalize(forge.env);
  expect(await activeHere()).toEqual([]);
});
