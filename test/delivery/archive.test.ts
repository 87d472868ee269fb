import { expect, test } from "vitest";
import { check, finalize, fold, forget, recall } from "../../src/index.js";
import { folderLayout, LESSONS } from "../../src/model/layout.js";
import { merge } from "../../src/model/session/merge.js";
import { foldInto, layout, sessionOf } from "../model/folding.js";
import { DIR, record, setUp, Team } from "../support/team.js";
import { existingWorkspace } from "../support/workspace.js";

const ARCHIVE = `${DIR}/memory/2025-a0001.md`;
const PADDING = "and so on ".repeat(1_000).trim();
const long = (count, from = 0) =>
  Array.from({ length: count }, (_, index) => ({ text: `Rule${from + index}x ${PADDING}` }));
const idsFor = async (folder, query) => (await recall(folder.env, { query })).entries.map(({ id }) => id);

/** Shared memory is just under its limit, and a session has landed that takes it over. */
async function nearlyFull() {
  const team = new Team();
  const { work } = team;
  const [first, second] = [sessionOf(0, long(38)), sessionOf(1, long(3, 38))];
  work.commit({ [first.path]: first.text });
  expect(await fold(work.env)).toMatchObject({ archived: 0 });
  work.commit({ [second.path]: second.text });
  work.git("push", "-q");
  return { team, work, first };
}

test("fold archives, check has nothing against it, and the entries are found and can be forgotten", async () => {
  const { work, first } = await nearlyFull();
  work.git("switch", "-qc", "folding");
  expect(work.memnyx("fold").stdout).toContain("20 old entries moved to the archive");
  expect((await check(work.env, { base: "main" })).findings.filter(({ rule }) => rule === "foreign-edit")).toEqual([]);
  expect(work.git("status", "--porcelain")).toBe("");
  work.git("switch", "-q", "main");
  work.git("merge", "-q", "folding");
  work.git("rm", "-q", first.path);
  work.commitAll();
  work.git("push", "-q");
  expect((await recall(work.env, { query: "Rule0x" })).entries[0]).toMatchObject({
    id: "s0e0x",
    source: first.id,
    path: ARCHIVE,
  });

  work.git("switch", "-qc", "tidy");
  expect((await forget(work.env, { id: "s0e0x" })).files).toEqual([work.file(ARCHIVE)]);
  work.commitAll();
  expect((await check(work.env, { base: "main" })).findings).toContainEqual(
    expect.objectContaining({
      rule: "foreign-edit",
      path: ARCHIVE,
      message: expect.stringContaining("deletes 1 entry"),
    }),
  );
});

test("a line that a branch deletes while it is archived does not come back in silence, and the others stay", async () => {
  const { work } = await nearlyFull();
  setUp(work, "--clone");
  const branch = work.worktree("tidy");
  branch.edit(layout.durable, (text) => text.replace(/^.*Rule0x.*\n/m, ""));
  branch.commitAll();
  await fold(work.env);
  expect(await idsFor(branch, "Rule0x")).not.toContain("s0e0x");
  expect(await idsFor(branch, "Rule1x")).toContain("s0e1x");
  expect(branch.tryGit("merge", "main").status).toBe(1);
  expect(branch.read(layout.durable).match(/^git memnyx.*/gm)).toEqual(["git memnyx forget s0e0x"]);
});

test("a line that a branch adds, or deletes among those that stay, merges with an archiving fold", () => {
  const files = new Map();
  const sessions = Array.from({ length: 20 }, (_, number) => sessionOf(number, [{ text: `Rule ${number} holds` }]));
  foldInto(files, sessions.slice(0, -1));
  const base = files.get(layout.durable);
  expect(foldInto(files, sessions, { mostDurableBytes: 2_500 }).archived).toBeGreaterThan(5);
  const edit = (text) => text.replace(/^.*Rule 17.*\n/m, "").replace("## Facts\n", "## Facts\n\nTyped by hand.\n");
  const folded = files.get(layout.durable);
  expect(merge(base, edit(base), folded)).toMatchObject({ text: edit(folded), conflicts: [] });
});

test("a workspace archives its lessons, and its projects still read them", async () => {
  const { top, shop } = existingWorkspace();
  const { path, text } = sessionOf(
    0,
    long(41),
    {},
    folderLayout((one) => !one.includes("active")),
  );
  top.write(path, text);
  expect((await fold(top.env)).files).toEqual(["sessions/memory/2025-a0001.md", LESSONS, ".claude/FOLDED.md"]);
  expect(await fold(top.env)).toMatchObject({ files: [] });
  for (const folder of [top, shop]) expect(await idsFor(folder, "Rule0x")).toContain("s0e0x");
});

test("a clone that keeps its memory to itself archives too", async () => {
  const { work } = new Team();
  setUp(work, "--local");
  const { path, text } = sessionOf(0, long(39));
  work.write(`.git/memnyx/local/${path}`, text);
  await fold(work.env);
  await record(work, PADDING);
  expect((await finalize(work.env)).fold).toMatchObject({ archived: 20 });
  expect(work.read(`.git/memnyx/local/${ARCHIVE}`)).toContain("Rule0x");
  expect(await idsFor(work, "Rule0x")).toContain("s0e0x");
});

test.each(["sha1", "sha256"])(
  "a fresh %s clone reads no sealed session, and does read one that was edited",
  async (format) => {
    const team = new Team({ initFlags: [`--object-format=${format}`] });
    const [one, two] = [sessionOf(0, [{ text: "First rule" }]), sessionOf(1, [{ text: "Second rule" }])];
    team.work.commit({ [one.path]: one.text, [two.path]: two.text });
    await fold(team.work.env);
    team.work.commit({ [one.path]: one.text.replace(/^- First.*\n/m, "") });
    const clone = team.sandbox.clone(`file://${team.work.path}`, "ci", "--depth=1");
    const totals = new Set();
    const result = await fold(clone.envWith({ progress: (_name, _done, total) => totals.add(total) }));
    expect(result).toMatchObject({ sessions: [one.id], removed: 1 });
    expect([...totals]).toEqual([1]);
  },
);
