import { join } from "node:path";
import { expandOid, listRefs, resolveRef } from "isomorphic-git";
import { mergeLines } from "../../merge/basics/line-merge.js";
import { isClash, mapThree, VERSIONS } from "../../merge/basics/three-way.js";
import { NOTES_REF, notePath } from "../../model/session/note.js";
import { readText } from "../../store/files.js";
import { gitDirOf } from "../clone-files.js";
import type { PathChange } from "../history/commit-graph.js";
import { type DefaultBranchHints, type Refs, refsFrom } from "../refs.js";
import { shallowCommits } from "../shallow.js";
import { locate } from "./locate.js";
import { ObjectStore, type StoredCommit, unlessAbsent } from "./object-store.js";
import type { HistoryReader } from "./reader.js";
import { walk } from "./walk.js";

/** Reads history through isomorphic-git, for an image that has no git. */
export function readerWithoutGit(cwd: string): HistoryReader {
  const { root, commonDir } = locate(cwd);
  const store = new ObjectStore(commonDir);
  const cut = shallowCommits(commonDir);
  // A linked worktree's HEAD is not in the common dir.
  const head = symbolicTarget(join(gitDirOf(root) ?? commonDir, "HEAD")) ?? "";
  const between = (base: string, tip: string) => walk(base, tip, (id) => store.commit(id), cut);
  return {
    root,
    commonDir,
    repository: undefined,
    branch: /^refs\/heads\/(.+)/.exec(head)?.[1],
    resolve: (name) => resolveName(store, name.replace(/^(HEAD|@)(?=$|[~^])/, head)),
    refs: (hints) => readRefs(store, hints),
    async headers(commits) {
      const found = await Promise.all(commits.map((id) => store.commit(id)));
      return found.filter((commit) => commit !== undefined).map(({ tree, subject, ...header }) => header);
    },
    isAncestor: async (ancestor, descendant) => (await between(descendant, ancestor)).commits.length === 0,
    mergeBase: async (one, other) => (await between(one, other)).mergeBase,
    async diverge(base, tip, folder) {
      const { commits: stored, mergeBase } = await between(base, tip);
      if (mergeBase === undefined || stored.some(({ id }) => cut.has(id))) return undefined;
      const commits = [];
      for (const commit of stored) {
        const { id, parents, subject } = commit;
        commits.push({ id, parents, subject, changes: await changesOf(store, commit, folder) });
      }
      return { commits, mergeBase };
    },
    diff: (from, to, folder) => store.diff(from, to, folder),
    filesIn: (commit, folders) => store.filesIn(commit, folders),
    async readBlobs(blobs) {
      const found = new Map<string, Buffer>();
      for (const id of new Set(blobs)) {
        const bytes = await store.blob(id);
        if (bytes) found.set(id, bytes);
      }
      return found;
    },
    notes: (commits) => readNotes(store, commits),
    async mergesCleanly(versions) {
      if (VERSIONS.some((version) => versions[version].includes(0))) return false;
      return !mergeLines(mapThree(versions, (bytes) => bytes.toString("latin1"))).some(isClash);
    },
    // Stored patch ids come from git's diff, and another diff would not give the same.
    patchIds: async () => undefined,
  };
}

function symbolicTarget(file: string): string | undefined {
  return readText(file)
    ?.trim()
    .replace(/^ref: /, "");
}

/** A ref or an id, whole or short, with any `~N` and `^N` after it. */
async function resolveName(store: ObjectStore, name: string): Promise<string | undefined> {
  const [, ref = "", steps = ""] = /^([^~^]+)((?:[~^]\d*)*)$/.exec(name) ?? [];
  if (ref === "" || ref.includes("..")) return undefined;
  const named = await unlessAbsent(() => resolveRef({ ...store.place, ref }));
  const isShortId = named === undefined && /^[0-9a-f]{4,39}$/.test(ref);
  const oid = isShortId ? await unlessAbsent(() => expandOid({ ...store.place, oid: ref })) : named;
  let commit = oid === undefined ? undefined : await store.commit(oid);
  for (const [, sign, digits] of steps.matchAll(/([~^])(\d*)/g)) {
    const number = digits ? Number(digits) : 1;
    const [times, parent] = sign === "~" ? [number, 0] : [Math.min(number, 1), number - 1];
    for (let step = 0; step < times && commit; step++) {
      const id = commit.parents[parent];
      commit = id === undefined ? undefined : await store.commit(id);
    }
  }
  return commit?.id;
}

async function readRefs(store: ObjectStore, hints: DefaultBranchHints): Promise<Refs> {
  const rows: string[][] = [];
  for (const prefix of ["refs/heads", "refs/remotes"]) {
    for (const name of await listRefs({ ...store.place, filepath: prefix })) {
      const ref = `${prefix}/${name}`;
      const tip = await unlessAbsent(() => resolveRef({ ...store.place, ref }));
      const target = name.endsWith("/HEAD") && symbolicTarget(join(store.place.gitdir, ref));
      if (tip) rows.push([ref, tip, "", target || ""]);
    }
  }
  return refsFrom(rows, hints);
}

async function changesOf(store: ObjectStore, { id, parents }: StoredCommit, folder: string): Promise<PathChange[]> {
  const [first, ...others] = parents;
  let changes = (await store.diff(first, id, folder)).map(({ path, before, after }) => ({
    path,
    blob: after?.blob,
    previous: before ? [before.blob] : [],
  }));
  for (const parent of changes.length > 0 ? others : []) {
    const differing = new Map((await store.diff(parent, id, folder)).map(({ path, before }) => [path, before]));
    changes = changes.filter(({ path }) => differing.has(path));
    for (const { path, previous } of changes) {
      const before = differing.get(path);
      if (before) previous.push(before.blob);
    }
  }
  return changes;
}

/** isomorphic-git's own `readNote` does not find a note in a folder. */
async function readNotes(store: ObjectStore, commits: readonly string[]): Promise<Map<string, string>> {
  const tip = await resolveName(store, NOTES_REF);
  const notes = new Map<string, string>();
  for (const commit of tip ? commits : []) {
    for (const depth of [0, 1, 2, 3]) {
      const entry = await store.entryAt(tip, notePath(commit, depth));
      const bytes = entry && (await store.blob(entry.oid));
      if (bytes) notes.set(commit, bytes.toString());
    }
  }
  return notes;
}
