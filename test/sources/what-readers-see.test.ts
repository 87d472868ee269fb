import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { abandon, brief, finalize, fold, recall, start, status } from "../../src/index.js";
import { applierFor } from "../../src/store/dry-run.js";
import { Journal } from "../../src/store/journal.js";
import { Sandbox } from "../support/sandbox.js";
import { DIR, record, sessionPath, setUp, Team, workAndFinalize } from "../support/team.js";

const MEMORY = `${DIR}/MEMORY.md`;
const seen = async (folder) => (await recall(folder.env, { limit: 100 })).entries;
const texts = async (folder) => (await seen(folder)).map(({ text }) => text).sort();
const without = (words) => (text) => text.replace(new RegExp(`^- .*${words}.*\n`, "m"), "");

test("an entry is seen once at every stage, also from a worktree that is older than it", async () => {
  const team = new Team();
  const [author, reader] = [team.work.worktree("author"), team.work.worktree("reader")];
  const { id, session } = await record(author, "Use cursors");
  const expectStage = async (delivery, unmerged) =>
    expect(await seen(reader)).toMatchObject([{ id, source: session, delivery, unmerged }]);

  await expectStage("uncommitted", true);
  await finalize(author.env);
  await expectStage("committed", true);
  author.git("push", "-q", "origin", "author");
  await expectStage("pushed", true);
  team.land("author");
  team.work.git("pull", "-q");
  await expectStage("landed", false);
  await status(reader.env);
  await fold(team.work.env);
  await expectStage("landed", false);
  expect(await seen(author)).toMatchObject([{ id, path: MEMORY }]);
});

test("a line deleted from MEMORY.md is gone, on older branches and beside their own edits too", async () => {
  const { work } = new Team();
  await record(work, "Keep this");
  await record(work, "Drop this");
  await finalize(work.env, { fold: true });
  const [older, editing] = [work.worktree("older"), work.worktree("editing")];
  editing.edit(MEMORY, (text) => `${text}\n- Typed here\n`);
  expect(await texts(work)).toEqual(["Drop this", "Keep this"]);

  work.edit(MEMORY, without("Drop this"));
  expect(await texts(work)).toEqual(["Keep this"]);
  work.commitAll();
  expect(await texts(older)).toEqual(["Keep this"]);
  expect(await texts(editing)).toEqual(["Keep this", "Typed here"]);
});

test("what a reviewer removed, and a session that was reverted, stay removed though the journal has them", async () => {
  const team = new Team();
  const [a, b] = [team.work.worktree("a"), team.work.worktree("b")];
  await record(a, "Wrong claim");
  const first = await workAndFinalize(a, "a");
  await workAndFinalize(b, "b");
  team.work.git("push", "-q", "origin", "a", "b");
  team.editOnRemote("a", first.path, without("Wrong claim"));
  team.land("a");
  team.land("b");
  team.work.git("pull", "-q");
  team.work.git("revert", "--no-edit", "HEAD");

  team.work.git("push", "-q");
  expect(await texts(team.work)).toEqual(["Decision about a"]);
  expect(await texts(a)).toEqual(["Decision about a"]);
});

test("forgotten entries and abandoned sessions are not shown", async () => {
  const { work } = new Team();
  const spike = work.worktree("spike");
  await record(spike, "Try the old driver");
  await record(spike, "Private doubt", { private: true });
  const { id } = await record(work, "Regrettable remark");
  await record(work, "Sound decision");
  await finalize(work.env, { fold: true });
  expect(await texts(work)).toHaveLength(4);

  await abandon(spike.env);
  new Journal(work.file(".git/memnyx"), applierFor({})).addForgotten(id);
  for (const folder of [work, spike]) expect(await texts(folder)).toEqual(["Sound decision"]);
  await status(work.env);
  for (const folder of [work, spike]) expect(await texts(folder)).toEqual(["Sound decision"]);
});

test("hand edits count at once, here and in other worktrees, even with the old mtime", async () => {
  const { work } = new Team();
  const other = work.worktree("other");
  const { session } = await record(other, "Port 5432");
  await record(other, "To be deleted");
  await seen(work);
  const file = other.file(sessionPath(session));
  const { atime, mtime } = statSync(file);
  other.edit(sessionPath(session), (text) => `${without("To be deleted")(text).replace("5432", "6543")}\n- Typed\n`);
  utimesSync(file, atime, mtime);

  for (const folder of [work, other]) expect(await texts(folder)).toEqual(["Port 6543", "Typed"]);
});

test("a session that never reached the journal, as from a sandbox, is seen from other worktrees", async () => {
  const { work } = new Team();
  const sandboxed = work.worktree("codex");
  await start(sandboxed.env, { goal: "Port the importer" });
  await record(sandboxed, "Written without the journal");
  rmSync(work.file(".git/memnyx"), { recursive: true });
  expect(await seen(work)).toMatchObject([{ text: "Written without the journal", unmerged: true, branch: "codex" }]);
  expect((await brief(sandboxed.env)).text).toContain("Intent: Port the importer");
});

test("a superseded entry gives way, before and after the fold, and the same words show once", async () => {
  const { work } = new Team();
  work.write("PROJECT_MEMORY.md", "## Decisions\n\n- Deploy on Mondays\n- Tabs, not spaces.\n");
  const [monday] = (await recall(work.env, { query: "mondays" })).entries;
  const tuesday = await record(work, "Deploy on Tuesdays", { supersedes: [monday.id] });
  await record(work, "tabs, not spaces");
  await finalize(work.env, { fold: true });
  await record(work, "Deploy on Fridays", { supersedes: [tuesday.id] });
  expect(await texts(work)).toEqual(["Deploy on Fridays", "tabs, not spaces"]);
  await finalize(work.env, { fold: true });
  expect(await texts(work)).toEqual(["Deploy on Fridays", "tabs, not spaces"]);
  await expect(record(work, "x", { supersedes: ["0123456789"] })).rejects.toMatchObject({ code: "unknown-id" });
});

test("caches may be damaged or unwritable, and are closed to other users", async () => {
  const { work } = new Team();
  await workAndFinalize(work, "cache");
  await fold(work.env);
  await record(work, "My own note", { private: true });
  const expected = await seen(work);
  expect(expected).toContainEqual(expect.objectContaining({ text: "My own note", private: true, delivery: null }));
  const cache = work.file(".git/memnyx/cache");
  const files = readdirSync(cache, { recursive: true })
    .map((name) => join(cache, name))
    .filter((file) => statSync(file).isFile() && /My own note|about cache/.test(readFileSync(file, "latin1")));
  expect(files.length).toBeGreaterThan(1);

  const damages = [
    (text) => text.replaceAll("own note", "own nose").replaceAll("about", "ABOUT"),
    (text) => text.slice(0, 90),
    () => "{}",
  ];
  for (const damage of damages) {
    for (const file of files) expect(statSync(file).mode & 0o077).toBe(0);
    for (const file of files) writeFileSync(file, damage(readFileSync(file, "latin1")), "latin1");
    expect(await seen(work)).toEqual(expected);
  }
  rmSync(cache, { recursive: true });
  writeFileSync(cache, "a file where the folder should be");
  expect(await seen(work)).toEqual(expected);
});

test("a bad file is a warning, a damaged marker hides no entry, and no link is followed", async () => {
  const { work, sandbox } = new Team();
  const { session } = await record(work, "Still true", { kind: "note" });
  await finalize(work.env, { fold: true });
  rmSync(work.file(".git/memnyx"), { recursive: true });
  work.edit(sessionPath(session), (text) => text.replace("branch: main", "branch: [main"));
  work.write("PROJECT_MEMORY.md", Buffer.from([0xff, 0xfe, 0x41, 0]));
  sandbox.folder("outside").write("secret.md", "- Outside text\n");
  symlinkSync(join(sandbox.root, "outside"), work.file("memory-bank"));
  rmSync(work.file(MEMORY), { force: true });
  symlinkSync(join(sandbox.root, "outside/secret.md"), work.file(MEMORY));
  work.write(".memnyxrc", "sources:\n  paths: [../outside]\n");
  work.commitAll();

  const { text, warnings } = await brief(work.env);
  expect(text).toContain("Still true");
  expect(text).not.toContain("Outside text");
  for (const cause of [
    "not valid YAML",
    "not valid UTF-8",
    "memory-bank is a symbolic",
    "MEMORY.md is a symbolic",
    "leads out",
  ])
    expect(warnings.join("\n")).toContain(cause);
});

test("--local memory is read like any other, and so is a repository with no commit", async () => {
  const sandbox = new Sandbox();
  const local = sandbox.repository();
  setUp(local, "--local");
  await record(local, "Folded here");
  await finalize(local.env);
  await record(local, "Still open");
  const deliveries = (await seen(local)).map(({ text, delivery }) => `${text}: ${delivery}`);
  expect(deliveries.sort()).toEqual(["Folded here: landed", "Still open: uncommitted"]);

  const unborn = sandbox.folder("unborn");
  unborn.git("init", "-q");
  unborn.write(`${DIR}/README.md`, "# Sessions\n");
  expect((await brief(unborn.env)).text).toContain("No entries are in memory yet");
  await record(unborn, "First thought");
  expect((await brief(unborn.env)).text).toContain("First thought");
});
