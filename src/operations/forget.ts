import { rmSync } from "node:fs";
import { join } from "node:path";
import { readAllMemory } from "../curation/audit/documents.js";
import { archiveFolders } from "../curation/site/homes.js";
import { siteOfScope } from "../curation/site/site.js";
import type { Env } from "../env.js";
import { MemnyxError, readOnlyError } from "../errors.js";
import { INDEX_REVISION, readVersions } from "../git/objects.js";
import { gitIn } from "../git/run.js";
import { stampFor, usableId } from "../model/naming.js";
import { openRepositoryScope } from "../project/open/repository.js";
import type { WriteOptions } from "../project/options.js";
import { type Checkout, type Locked, type RepositoryScope, withScopeLock } from "../project/scope.js";
import {
  type FileCopy,
  filesIn,
  type Purge,
  privateFiles,
  purgerOf,
  recordsHolding,
} from "../sessions/forget/copies.js";
import { branchesHolding, type CommitWithEntry, commitsHolding } from "../sessions/forget/history.js";
import { FileReader } from "../sources/reading/file-reader.js";
import { writeAtomically } from "../store/writes.js";
import { shellWord } from "../text/shell.js";

export interface ForgetOptions extends WriteOptions {
  /** The entry's whole id. */
  id: string;
}

export interface ForgetResult {
  id: string;
  /** The files that it was taken out of, in any worktree or among the private ones. Absolute. */
  files: string[];
  /** The sessions whose copy in the journal held it. */
  journal: string[];
  /** The commits that wrote a file with it. memnyx rewrites no history, so they and their descendants still hold it. */
  commits: CommitWithEntry[];
  /** The branches whose tip still holds it. */
  branches: string[];
  warnings: string[];
}

/** Shorter texts would be found by chance. */
const TELLING_LENGTH = 12;

/** Purges an entry from all of this clone's copies, and keeps any of them from restoring it. It commits nothing. */
export async function forget(env: Env, options: ForgetOptions): Promise<ForgetResult> {
  const { id } = options;
  // What is given in place of an id may be the very secret, so it is not repeated.
  if (!usableId(id)) throw unknownEntry();
  const scope = await openRepositoryScope(env, { ...options, anywhere: true });
  const purge = purgerOf(scope, id);
  // The search of history is slow in a large repository, and needs no lock.
  const found = plan(scope, id, purge);
  const commits = commitsHolding(scope, id, found.paths, purge);
  const isKnown = found.said.length > 0 || commits.length > 0 || scope.journal.forgotten().has(id);
  if (!isKnown) throw unknownEntry();
  // Before the purge, which deletes the caches that this read makes.
  const elsewhere = echoWarnings(await curatedFiles(scope), id, found.said);

  const { changed, records, warnings } = await withScopeLock(scope, (locked) => {
    const planned = plan(locked, id, purge);
    locked.apply(() => apply(locked, id, planned));
    return planned;
  });
  return {
    id,
    files: changed.map(({ file }) => file),
    journal: records.map((record) => record.id),
    commits,
    branches: branchesHolding(scope, [...new Set(commits.map(({ path }) => path))], purge),
    warnings: [...warnings, ...elsewhere],
  };
}

function unknownEntry(): MemnyxError {
  const hint =
    "Give the whole id. `git memnyx recall WORDS` shows ids. An entry of another tool's file is removed by editing that file.";
  return new MemnyxError("unknown-id", "No entry has that id.", hint);
}

function plan(scope: RepositoryScope, id: string, purge: Purge) {
  const warnings: string[] = [];
  const all = privateFiles(scope, id);
  const changed = all.filter(({ purged }) => purged);
  // With `--local`, all worktrees share one memory folder.
  const roots = new Map(scope.store.checkouts().map((checkout) => [scope.store.rootOf(checkout), checkout]));
  for (const worktree of roots.values()) {
    const files = filesIn(scope, worktree, purge, warnings);
    const holding = files.filter(({ purged }) => purged);
    all.push(...files);
    // A changed file would block `--continue` and `--abort`.
    if (scope.store.isBeingRewritten(worktree) && holding.length > 0) {
      warnings.push(`A ${worktree.operation} is in progress in ${worktree.root}. Run this again when it has ended.`);
      continue;
    }
    changed.push(...holding);
    warnings.push(...stagedWarnings(scope, worktree, holding, purge));
  }
  const copies = recordsHolding(scope, purge);
  const records = copies.map(({ record }) => record);
  const said = [...all.flatMap(({ purged }) => purged?.said ?? []), ...copies.flatMap((copy) => copy.said)];
  const paths = [
    ...all.flatMap(({ path, purged }) => (purged && path ? [path] : [])),
    ...records.map((record) => scope.layout.session(record.id)),
  ];
  return { changed, records, said, paths, warnings: [...warnings, ...echoWarnings(all, id, said)] };
}

function apply({ journal, cache }: Locked, id: string, { changed, records }: ReturnType<typeof plan>): void {
  const scratchDir = journal.scratchDir();
  if (!scratchDir) throw readOnlyError("the journal has to be purged");
  // First, so that after a crash nothing restores the entry from a copy that was not reached.
  journal.addForgotten(id);

  for (const { file, purged } of changed) writeAtomically(file, purged?.text ?? "", { scratchDir, durable: true });
  for (const record of records) journal.save(record);
  cache.remove();
  rmSync(scratchDir, { recursive: true, force: true });
}

/** The index is the user's, and we leave it. Where it is ahead of HEAD, the next commit would take the entry along. */
function stagedWarnings(
  scope: RepositoryScope,
  worktree: Checkout,
  files: readonly FileCopy[],
  purge: Purge,
): string[] {
  const paths = files.flatMap(({ path }) => path ?? []);
  const git = gitIn(worktree.root, scope.env.variables);
  const at = readVersions(git, [INDEX_REVISION, "HEAD"], paths);
  return paths
    .filter((path) => at(INDEX_REVISION, path) !== at("HEAD", path) && purge(at(INDEX_REVISION, path) ?? "", path))
    .map((path) => `It is still staged in ${worktree.root}. Run \`git add ${shellWord(path)}\` there.`);
}

/** The documents outside the memory folder, where `reconcile` may have copied the entry, and their archived versions. */
async function curatedFiles(scope: RepositoryScope): Promise<Pick<FileCopy, "file" | "text">[]> {
  const site = siteOfScope(scope);
  const { documents, entries } = await readAllMemory(site);
  const files = new FileReader();
  const byShape = [...new Set(entries.flatMap(({ origin }) => (origin.byShape ? origin.path : [])))].map((path) => ({
    file: join(site.root, path),
    text: files.text(site.root, path) ?? "",
  }));
  const archived = archiveFolders(site).flatMap((folder) =>
    files.markdownUnder(folder, "").map((name) => ({ file: join(folder, name), text: files.text(folder, name) ?? "" })),
  );
  return [...documents.filter(({ role }) => role === "state" || role === "record"), ...byShape, ...archived];
}

/** The same words under another id, or in prose, are someone's text that we may not cut. */
function echoWarnings(
  files: readonly (Pick<FileCopy, "file" | "text"> & Partial<FileCopy>)[],
  id: string,
  said: readonly string[],
): string[] {
  const firstLines = said.map((text) => text.split("\n")[0] ?? "").filter(({ length }) => length >= TELLING_LENGTH);
  const traces = [stampFor(id), ...new Set(firstLines)];
  return files
    .filter(({ text, purged }) => traces.some((trace) => (purged?.text ?? text).includes(trace)))
    .map(({ file }) => `${file} still has the entry's words, in another entry or outside one. Edit it by hand.`);
}
