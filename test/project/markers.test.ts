import { readdirSync, renameSync, utimesSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { abandon, brief, checkpoint, finalize, fold, recall, remember, start, status } from "../../src/index.js";
import { CLI } from "../support/sandbox.js";
import { record } from "../support/team.js";
import { AUTH, asAgent, existingWorkspace, otherToolsMarker } from "../support/workspace.js";

const LESSONS = ".claude/memory/lessons-learned.md";
const everything = (folder) => readdirSync(folder.path, { recursive: true }).sort();

test("with no marker, a session goes from sessions/active/ to sessions/, its workstream and the lessons", async () => {
  const { shop } = existingWorkspace();
  const at = (time) => shop.envWith({ now: () => new Date(`2026-02-01T${time}`) });
  const started = await start(at("09:00"), { workstream: "auth", item: "login page" });
  expect(started).toMatchObject({ active: [], warnings: [] });
  await remember(at("09:10"), { text: "Passwords are hashed with Argon2", kind: "decision" });
  await remember(at("09:20"), { text: "Safari drops the cookie in a frame", kind: "pitfall" });
  await remember(at("09:30"), { text: "Translate the login page", kind: "followup" });
  const options = { outcome: "The page is live", done: ["Add the login page"] };
  const closed = await finalize(at("09:45"), options);

  expect(closed).toMatchObject({ path: `sessions/${started.session}.md`, commit: null, delivery: "landed" });
  expect(shop.has(started.path)).toBe(false);
  const narrative = shop.read(closed.path);
  expect(narrative).toContain("# Session\n\n**Date**: 2026-02-01\n**Duration**: 45 min\n**Workstream**: auth\n");
  expect(narrative).toMatch(/## Key Decisions\n\n- Passwords[\s\S]*## Problems & Resolutions\n\n- Safari/);
  expect(narrative).toMatch(/## Accomplished\n\nThe page is live\n\n## Open Items\n\n- \[ \] Translate/);
  expect(shop.read("workstreams/auth.md")).toMatch(
    /\[2026-02-01\] The page is live[\s\S]*\[x\] Add the login page[\s\S]*\[ \] Translate[\s\S]*\[2026-02-01\] Passwords/,
  );
  expect(shop.read(LESSONS)).toContain("## Bug Patterns\n\n- **[2026-02-01]** Safari drops the cookie in a frame");

  const before = [everything(shop), narrative, shop.read(LESSONS)];
  await finalize(at("10:00"), options);
  expect([everything(shop), shop.read(closed.path), shop.read(LESSONS)]).toEqual(before);
  expect((await recall(shop.env, { query: "safari" })).entries).toMatchObject([
    { kind: "pitfall", source: started.session },
  ]);
  expect((await start(shop.env)).brief).toContain("The last workstream was auth");

  shop.edit(LESSONS, (text) => text.replace(/.*Safari.*\n/, ""));
  expect((await fold(shop.env)).files).toEqual([]);
  expect((await recall(shop.env, { query: "safari" })).entries).toEqual([]);
});

test("one marker is shown and left alone, until --resume adopts it", async () => {
  const { shop } = existingWorkspace();
  const marker = otherToolsMarker(shop);
  otherToolsMarker(shop, { workstream: "auth-v2" });
  const started = await start(asAgent(shop, "one"), { workstream: "auth", item: "login page" });
  expect(started.active).toMatchObject([{ session: marker.id, item: "Add the login page", path: marker.path }]);
  expect(started.warnings).toEqual([expect.stringMatching(new RegExp(`^WARNING.*${marker.id}.* days ago`))]);
  await checkpoint(asAgent(shop, "two"), { automatic: true });
  expect(shop.read(marker.path)).toBe(marker.text);

  expect(await start(asAgent(shop, "one"), { resume: marker.id })).toMatchObject({ resumed: true, workstream: "auth" });
  expect((await remember(asAgent(shop, "one"), { text: "Forms post to /login", kind: "pitfall" })).session).toBe(
    marker.id,
  );
  const { path } = await finalize(asAgent(shop, "one"), { outcome: "Done" });
  expect(shop.read(path)).toMatch(
    /^---\nproject_slug: shop\n[\s\S]*resumed_at: [\s\S]*\*\*Resumed at\*\*: [\s\S]*## Accomplished\n\nDone/,
  );
  expect(shop.read(path)).not.toContain("Active session marker");
});

test("several markers are all listed, --fresh flags them, and agents never write to each other's", async () => {
  const { shop } = existingWorkspace();
  const markers = ["090000", "100000"].map((clock) => otherToolsMarker(shop, { clock, summary: `Task ${clock}` }));
  const one = await start(asAgent(shop, "one"), { workstream: "auth", fresh: true });
  expect(one.warnings).toEqual(markers.map(({ path }) => expect.stringContaining(path)));
  const two = await start(asAgent(shop, "two"), { workstream: "auth" });
  const again = await start(asAgent(shop, "two"), { workstream: "auth", fresh: true });
  expect((await remember(asAgent(shop, "one"), { text: "Mine" })).session).toBe(one.session);
  expect((await remember(asAgent(shop, "two"), { text: "Mine too" })).session).toBe(again.session);
  expect(new Set([one, two, again].map(({ session }) => session)).size).toBe(3);
  await expect(record(shop, "Whose?")).rejects.toMatchObject({ code: "ambiguous" });
  expect(markers.map(({ path }) => shop.read(path))).toEqual(markers.map(({ text }) => text));
});

test("of several who resume one marker at once, all but the first are told, and no entry is lost", async () => {
  const { shop } = existingWorkspace();
  const { id, path } = otherToolsMarker(shop);
  const agents = ["a", "b", "c", "d"];
  const all = (args) =>
    Promise.all(
      agents.map(
        (agent) => shop.start(process.execPath, [CLI, ...args(agent)], { variables: { CODEX_THREAD_ID: agent } }).done,
      ),
    );
  const resumed = await all(() => ["start", "--resume", id]);
  expect(resumed.map(({ status: code }) => code)).toEqual([0, 0, 0, 0]);
  expect(resumed.filter(({ stderr }) => stderr.includes("was already resumed"))).toHaveLength(3);
  await all((agent) => ["remember", `Entry of ${agent}`]);
  expect(shop.read(path).match(/^resumed_at: /gm)).toHaveLength(1);
  expect(shop.read(path).match(/Entry of \w/g)).toHaveLength(4);
  expect(readdirSync(shop.file("sessions/active"))).toHaveLength(1);
});

test.each([
  "Fix: the `login` form",
  "[WIP] Close #12 first",
  "Close #12 first",
  '"Remember me" is lost',
  "@team *soon*",
])("a marker whose summary is %j, which YAML would refuse or cut, is resumed and closed", async (summary) => {
  const { shop } = existingWorkspace();
  const { id, path } = otherToolsMarker(shop, { summary });
  shop.edit(path, (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  expect((await start(shop.env, { resume: id })).item).toBe(summary);
  await record(shop, "Still recorded");
  const closed = await finalize(shop.env, { done: [summary] });
  expect(shop.read(closed.path)).toContain(`open_item_summary: ${summary}\r\n`);
  expect(shop.read("workstreams/auth.md")).toContain(`[x] ${summary}`);
  expect(await status(shop.env, { all: true })).toMatchObject({
    sessions: [{ entries: 1, delivery: "landed" }],
    warnings: [],
  });
});

test("a marker that cannot be read stops no other session, and is kept", async () => {
  const { shop } = existingWorkspace();
  const { id, path, text } = otherToolsMarker(shop);
  shop.write(path, Buffer.from(`\uFEFF${text}`, "utf16le"));
  expect((await start(shop.env, { workstream: "auth" })).warnings).toEqual([
    expect.stringContaining("not valid UTF-8"),
  ]);
  await expect(start(shop.env, { resume: id })).rejects.toThrow(/not valid UTF-8/);
  expect((await status(shop.env)).sessions.map(({ delivery }) => delivery)).toEqual(["unknown", "empty"]);
});

test("a marker that another tool closes is over, and its open items are the workstream's business", async () => {
  const { shop } = existingWorkspace();
  const { path, session } = await start(shop.env, { workstream: "auth" });
  shop.edit(path, (text) => `${text}\n## Accomplished\n\n- Shipped it\n\n## Open Items\n\n- [ ] Long since dropped\n`);
  renameSync(shop.file(path), shop.file(`sessions/${session}.md`));
  expect((await status(shop.env)).sessions).toEqual([]);
  const next = await start(shop.env, { workstream: "auth" });
  expect(next).toMatchObject({ resumed: false, active: [] });
  expect(next.brief).toMatch(/Last session on this workstream\n.*Shipped it/);
  expect(next.brief).not.toContain("Long since dropped");
});

test("a finalize that was cut short before the move is completed by the next", async () => {
  const { shop } = existingWorkspace();
  const { path } = await record(shop, "Kept through a crash");
  shop.write(`${LESSONS}/in-the-way`, "");
  await expect(finalize(shop.env)).rejects.toThrow(/not a file/);
  expect(shop.has(path)).toBe(true);
  renameSync(shop.file(LESSONS), shop.file("aside"));
  await finalize(shop.env);
  expect([shop.has(path), shop.read(LESSONS).includes("Kept through a crash")]).toEqual([false, true]);
});

test("an abandoned session leaves the active markers and the brief, and can be taken up again", async () => {
  const { shop } = existingWorkspace();
  const { session, path } = await record(shop, "A dead end");
  await abandon(shop.env);
  expect(shop.has(path)).toBe(false);
  expect((await brief(shop.env)).text).not.toMatch(/dead end|Last session: \d/);
  expect((await start(shop.env, { resume: session })).brief).toContain("A dead end");
  expect(shop.read(path)).toContain("state: open");
});

test("drift is reported, private entries stay out of the scope, and a dry run writes nothing", async () => {
  const { top, shop } = existingWorkspace();
  shop.write(LESSONS, "## Conventions\n\n- Prices are cents\n");
  const before = everything(top);
  await start(shop.env, { workstream: "auth", dryRun: true });
  await finalize(shop.env, { outcome: "Nothing", dryRun: true });
  expect(everything(top)).toEqual(before);

  const { path } = await start(shop.env);
  await record(shop, "My staging login is in the vault", { private: true });
  expect(shop.read(path)).not.toContain("vault");
  expect((await recall(shop.env, { query: "vault" })).entries).toMatchObject([{ private: true }]);
  shop.write(LESSONS, "## Conventions\n");
  expect((await finalize(shop.env)).drift).toMatchObject([{ type: "removed" }]);
});

test("a marker and a workstream whose lines end in a lone CR keep their items", async () => {
  const { shop } = existingWorkspace();
  const { id, path } = otherToolsMarker(shop);
  for (const file of [path, "workstreams/auth.md"]) shop.edit(file, (text) => text.replaceAll("\n", "\r"));
  const other = await start(asAgent(shop, "other"), { workstream: "auth" });
  expect(other.active).toMatchObject([{ session: id, item: "Add the login page" }]);
  expect(await start(asAgent(shop, "one"), { resume: id })).toMatchObject({ item: "Add the login page" });
  await finalize(asAgent(shop, "one"), { done: ["login page"] });
  expect(shop.read("workstreams/auth.md")).toBe(AUTH.replace("[ ] Add", "[x] Add").replaceAll("\n", "\r"));
});

test("an edit to a closed session is read, although it keeps the file's size and modification time", async () => {
  const { shop } = existingWorkspace();
  await remember(shop.env, { text: "The queue is drained hourly" });
  const { path } = await finalize(shop.env);
  const backdate = () => utimesSync(shop.file(path), 1e9, 1e9);
  const texts = async () => (await recall(shop.env, { query: "queue" })).entries.map(({ text }) => text);
  backdate();
  // A younger file is read every time.
  await setTimeout(2100);
  expect(await texts()).toEqual(["The queue is drained hourly"]);
  shop.edit(path, (text) => text.replace("hourly", "weekly"));
  backdate();
  expect(await texts()).toEqual(["The queue is drained weekly"]);
});
