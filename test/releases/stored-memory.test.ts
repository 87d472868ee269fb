import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  brief,
  finalize,
  fold,
  listProjects,
  recall,
  reconcile,
  remember,
  rescue,
  status,
  why,
  workstreams,
} from "../../src/index.js";
import { snapshotOf } from "../support/snapshot.js";
import { DIR, sessionPath, setUp } from "../support/team.js";
import { RELEASES, restore } from "./support.js";

const DURABLE = ["decision", "preference", "fact", "pitfall", "risk"];

async function allEntriesIn(folder) {
  return (await recall(folder.env, { limit: 1000 })).entries;
}

async function sessionsIn(folder) {
  return Object.fromEntries((await status(folder.env, { all: true })).sessions.map((one) => [one.id, one]));
}

/** Of a journal record only the session's text counts: a reader notes where a session stands, and files it away. */
function storedBytes(sandbox) {
  const stored = new Map();
  for (const [path, content] of Object.entries(snapshotOf(sandbox.folder(".")))) {
    const isRecord = /\/journal(-closed)?\/.*\.json$/.test(path);
    if (isRecord) stored.set(path.replace("journal-closed", "journal"), JSON.parse(readFileSync(path, "utf8")).text);
    // git refreshes a worktree's index as it reads.
    else if (!path.endsWith("/index")) stored.set(path, content);
  }
  return stored;
}

/** All that a clone's refs reach, as one text. */
function historyOf(folder, ...revisions) {
  return folder.git("log", "--patch", ...revisions);
}

describe.each(RELEASES)("what release $commit stored", (release) => {
  const { sessions, entries } = release.recorded("memory");
  const places = [...new Set(entries.map(({ place }) => place))];
  const withFate = (...fates) => entries.filter(({ fate }) => fates.includes(fate));
  const liveIn = (session) => withFate("live").filter((entry) => entry.session === session.id);

  /** Each entry is found with its details, and none that was superseded or forgotten is. */
  async function expectWhole(sandbox, ...where) {
    for (const place of where) {
      const found = new Map((await allEntriesIn(sandbox.folder(place))).map((entry) => [entry.id, entry]));
      for (const entry of withFate("live", "private").filter((one) => one.place === place)) {
        const { kind, text, why = null, evidence = [], supersedes = [], buildsOn = [] } = entry;
        const details = { kind, why, evidence, supersedes, buildsOn, private: entry.fate === "private" };
        // A status that is read from its workstream's file may come with its date in front.
        const words = kind === "status" ? expect.stringContaining(text) : text;
        expect(found.get(entry.id), `"${text}" in ${place}`).toMatchObject({ ...details, text: words });
      }
      expect(withFate("superseded", "forgotten").filter(({ id }) => found.has(id))).toEqual([]);
    }
  }

  test("its commits come back with the ids that its refs, journal and notes name", () => {
    const sandbox = restore(release);
    for (const name of ["remote.git", "shop", "local", "api"]) {
      const stream = readFileSync(release.file(`stored/${name}.commits`), "utf8");
      const ids = [...stream.matchAll(/^original-oid (\w+)$/gm)].map(([, id]) => id);
      expect(ids).not.toEqual([]);
      const input = ids.join("\n");
      expect(sandbox.folder(name).run("git", ["cat-file", "--batch-check"], { input }).stdout).not.toContain("missing");
    }
  });

  test("every entry is recalled whole, and reading changes no stored byte", async () => {
    const sandbox = restore(release);
    const before = storedBytes(sandbox);
    await expectWhole(sandbox, ...places);
    for (const place of places) {
      const { env } = sandbox.folder(place);
      await brief(env);
      await status(env, { all: true });
      await workstreams(env);
    }
    await why(sandbox.folder("shop").env, { subject: sessions.folded.work });
    // Caches may be added.
    const after = storedBytes(sandbox);
    expect([...before.keys()].filter((path) => after.get(path) !== before.get(path))).toEqual([]);
  });

  test("a search and a brief find a durable entry by its words", async () => {
    const sandbox = restore(release);
    for (const part of ["folded", "landed", "open", "localFinalized", "workspaceFinalized", "folderFinalized"]) {
      const { id, text, place } = liveIn(sessions[part]).find(({ kind }) => DURABLE.includes(kind));
      const { env } = sandbox.folder(place);
      expect((await recall(env, { query: text })).entries.map((found) => found.id)).toContain(id);
      expect((await brief(env, { intent: text })).text).toContain(text);
    }
    for (const { id, text, place } of withFate("superseded", "forgotten")) {
      expect((await brief(sandbox.folder(place).env, { intent: text })).entries).not.toContain(id);
    }
  });

  test("status knows where each session stands", async () => {
    const found = await sessionsIn(restore(release).folder("shop"));
    expect(found).toMatchObject({
      [sessions.folded.id]: { state: "finalized", delivery: "landed", goal: "Add login", workstream: "auth" },
      [sessions.landed.id]: { state: "finalized", delivery: "landed" },
      [sessions.pushed.id]: { state: "finalized", delivery: "pushed", branch: "export" },
      [sessions.stranded.id]: { state: "finalized", delivery: "stranded" },
      [sessions.strandedUncommitted.id]: { state: "open", delivery: "stranded" },
      [sessions.abandoned.id]: { delivery: "abandoned" },
      [sessions.parked.id]: { state: "open", delivery: "uncommitted", branch: "search" },
      [sessions.open.id]: { state: "open", delivery: "uncommitted", item: "Send invoices" },
    });
  });

  test("its notes lead from a commit to the session, in a new clone too", async () => {
    const sandbox = restore(release);
    const clone = sandbox.clone(sandbox.folder("remote.git"), "teammate", "--branch", "export");
    clone.git("fetch", "-q", "origin", "refs/notes/*:refs/notes/*");
    for (const folder of [sandbox.folder("shop"), clone]) {
      for (const session of [sessions.folded, sessions.landed, sessions.pushed]) {
        const found = (await why(folder.env, { subject: session.work })).sessions.find(({ id }) => id === session.id);
        const [{ id, text, why: reason = null }] = liveIn(session);
        expect(found?.entries).toContainEqual(expect.objectContaining({ id, text, why: reason }));
      }
    }
  });

  test("the open session goes on and is finalized, and its private entry stays out of git", async () => {
    const sandbox = restore(release);
    const billing = sandbox.folder(sessions.open.place);
    expect((await brief(billing.env)).text).toContain("Wire the invoice route");
    const added = await remember(billing.env, { text: "Invoices are numbered by year", kind: "decision" });
    expect(added.session).toBe(sessions.open.id);
    expect(await finalize(billing.env)).toMatchObject({ session: sessions.open.id, delivery: "committed" });
    const committed = billing.git("show", `HEAD:${sessionPath(sessions.open.id)}`);
    for (const { id } of [added, ...liveIn(sessions.open)]) expect(committed).toContain(`id=${id}`);
    for (const { text } of withFate("private")) expect(historyOf(billing, "--all")).not.toContain(text);
    await expectWhole(sandbox, sessions.open.place);
  });

  test("the stranded sessions are rescued, without what was forgotten", async () => {
    const shop = restore(release).folder("shop");
    const { rescued, failed } = await rescue(shop.env);
    expect(failed).toEqual([]);
    for (const session of [sessions.stranded, sessions.strandedUncommitted]) {
      const { onto } = rescued.find(({ id }) => id === session.id);
      const carried = shop.git("show", `${onto}:${sessionPath(session.id)}`);
      for (const { text } of liveIn(session)) expect(carried).toContain(text);
      for (const { text } of withFate("forgotten")) expect(carried).not.toContain(text);
    }
  });

  test("fold takes only the session that the release had not folded, and loses nothing", async () => {
    const sandbox = restore(release);
    const shop = sandbox.folder("shop");
    const shared = () => shop.read(`${DIR}/MEMORY.md`);
    const [old] = withFate("superseded");
    const kept = shared()
      .split("\n")
      .filter((line) => !line.includes(old.id));
    expect((await fold(shop.env)).sessions).toEqual([sessions.landed.id]);
    expect(shared().split("\n")).toEqual(expect.arrayContaining(kept));
    for (const { text } of liveIn(sessions.landed)) expect(shared()).toContain(text);
    for (const { text } of withFate("superseded", "forgotten", "private")) expect(shared()).not.toContain(text);
    expect(await fold(shop.env)).toMatchObject({ sessions: [], commit: null });
    await expectWhole(sandbox, "shop");
  });

  test("workstreams keep their items, and reconcile remembers what it has offered", async () => {
    const shop = restore(release).folder("shop");
    const auth = (await workstreams(shop.env)).workstreams.find(({ slug }) => slug === "auth");
    const ticks = Object.fromEntries(auth.items.map(({ text, done }) => [text, done]));
    expect(ticks).toEqual({ "Refresh tokens": true, "Document the rotation": false });
    const offered = async (again) => {
      const options = { file: "docs/PROJECT_STATUS.md", session: sessions.folded.id, dryRun: true, again };
      return (await reconcile(shop.env, options)).files.map(({ diff }) => diff).join("");
    };
    expect(await offered(false)).not.toContain("Document the rotation");
    expect(await offered(true)).toContain("Document the rotation");
  });

  test("the --local clone goes on, and still leaves its work tree and commits alone", async () => {
    const sandbox = restore(release);
    const local = sandbox.folder("local");
    const history = historyOf(local, "--all");
    expect((await remember(local.env, { text: "The index is generated" })).session).toBe(sessions.localOpen.id);
    expect((await finalize(local.env)).session).toBe(sessions.localOpen.id);
    expect(local.git("status", "--porcelain", "--ignored")).toBe("");
    expect(historyOf(local, "--all")).toBe(history);
    await expectWhole(sandbox, "local");
  });

  test("the workspace has its projects, and the one outside git goes on", async () => {
    const sandbox = restore(release);
    const workspace = sandbox.folder("workspace");
    const { projects } = listProjects(workspace.env);
    expect(Object.fromEntries(projects.map((project) => [project.slug, project]))).toMatchObject({
      api: { description: "The public API", linked: true, path: sandbox.folder("api").path, problem: null },
      notes: { description: "Meeting notes", linked: false, problem: null },
    });
    const spanned = await allEntriesIn(workspace);
    for (const [project, session] of Object.entries({
      api: sessions.linkedFinalized,
      notes: sessions.folderFinalized,
    })) {
      expect(spanned).toContainEqual(expect.objectContaining({ id: liveIn(session)[0].id, project }));
    }

    const notes = sandbox.folder(sessions.folderOpen.place);
    expect((await remember(notes.env, { text: "April had two meetings" })).session).toBe(sessions.folderOpen.id);
    await finalize(notes.env, { done: ["File April"] });
    const lessons = notes.read(".claude/memory/lessons-learned.md");
    for (const session of [sessions.folderFinalized, sessions.folderOpen]) {
      expect(lessons).toContain(liveIn(session)[0].text);
    }
    await expectWhole(sandbox, sessions.folderOpen.place);
  });

  test("after an upgrade the parked session returns with its branch, and uninstall undoes the old set-up", async () => {
    const sandbox = restore(release);
    const shop = sandbox.folder("shop");
    setUp(shop, "--clone");
    shop.git("switch", "-q", "search");
    expect(shop.read(sessionPath(sessions.parked.id))).toContain(liveIn(sessions.parked)[0].text);
    shop.git("switch", "-q", "main");

    expect(shop.memnyx("uninstall", "--clone").status).toBe(0);
    expect(shop.git("config", "--local", "--list", "--name-only")).not.toContain("memnyx");
    expect(shop.has(".git/hooks/pre-push")).toBe(false);
    await expectWhole(sandbox, "shop", sessions.open.place);
  });
});
