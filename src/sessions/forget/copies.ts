import { join, posix } from "node:path";
import { attempt } from "../../errors.js";
import { ID_SEEDS } from "../../model/entry/entries.js";
import { isDurableFile, type Layout } from "../../model/layout.js";
import { type Purged, purgeEntry, purgeFromSession } from "../../model/session/purge.js";
import { versionOf } from "../../project/records.js";
import type { Checkout, RepositoryScope } from "../../project/scope.js";
import { readText } from "../../store/files.js";
import type { SessionRecord } from "../../store/journal.js";
import { markdownUnder } from "../../store/markdown-files.js";
import { onceEach } from "../../text/once.js";
import { readPrivateFiles } from "../private.js";

/** A file on disk, as it is to be. */
export interface FileCopy {
  /** Absolute. */
  file: string;
  /** Relative to the top of its work tree. Undefined for a private file. */
  path: string | undefined;
  text: string;
  /** Undefined when it does not hold the entry. */
  purged: Purged | undefined;
}

export type Purge = (text: string, path: string) => Purged | undefined;

/** Most files are the same in every worktree, and each is parsed once. */
export function purgerOf({ layout }: RepositoryScope, id: string): Purge {
  const inFile = onceEach((path) => {
    const session = layout.sessionAt(path);
    return onceEach((text) =>
      session ? purgeFromSession(text, session, id) : purgeEntry(text, idSeedOf(layout, path), id),
    );
  });
  return (text, path) => inFile(path)(text);
}

function idSeedOf(layout: Layout, path: string): string {
  const name = posix.basename(path, ".md");
  if (isDurableFile(layout, path)) return ID_SEEDS.durable;
  return path === layout.workstream(name) ? ID_SEEDS.workstream(name) : ID_SEEDS.log(name);
}

/** The Markdown files of a worktree's memory folder. What cannot be read is added to `warnings`. */
export function filesIn(scope: RepositoryScope, worktree: Checkout, purge: Purge, warnings: string[]): FileCopy[] {
  const unlessFaulty = <T>(read: () => T[]): T[] => {
    const { value = [], fault } = attempt(read);
    if (fault) warnings.push(`Not searched: ${fault.message}`);
    return value;
  };
  const root = scope.store.rootOf(worktree);
  return unlessFaulty(() => markdownUnder(root, scope.layout.dir)).flatMap((path) =>
    unlessFaulty(() => {
      const file = join(root, path);
      const text = readText(file) ?? "";
      return [{ file, path, text, purged: purge(text, path) }];
    }),
  );
}

export function privateFiles(scope: RepositoryScope, id: string): FileCopy[] {
  return readPrivateFiles(scope).map(({ file, text, session }) => ({
    file,
    path: undefined,
    text,
    purged: purgeEntry(text, ID_SEEDS.private(session), id),
  }));
}

/** The journal's records that hold the entry, on either shelf, as they are to be. */
export function recordsHolding(
  { journal, layout }: RepositoryScope,
  purge: Purge,
): { record: SessionRecord; said: string[] }[] {
  return [...journal.live(), ...journal.closed()].flatMap((record) => {
    const path = layout.session(record.id);
    const latest = purge(record.text, path);
    const observed = record.observed === null ? undefined : purge(record.observed, path);
    if (!latest && !observed) return [];
    const changes = latest && {
      text: latest.text,
      entries: Math.max(0, record.entries - latest.said.length),
      versions: [...record.versions, versionOf(latest.text)],
    };
    const said = [...(latest?.said ?? []), ...(observed?.said ?? [])];
    return [{ record: { ...record, ...changes, observed: observed?.text ?? record.observed }, said }];
  });
}
