import { join } from "node:path";
import { readOnlyError } from "../errors.js";
import { parseDocument } from "../markdown/document.js";
import { amendmentOf } from "../model/entry/amendment.js";
import { ID_SEEDS, readEntries } from "../model/entry/entries.js";
import type { Entry, PlacedEntry } from "../model/entry/entry.js";
import { renderEntry } from "../model/entry/entry-syntax.js";
import type { Locked, Scope } from "../project/scope.js";
import { listFolder, readText, requireReadable } from "../store/files.js";
import { privateMemoryOf } from "../store/state.js";
import { writeAtomically } from "../store/writes.js";
import type { OpenedSession } from "./current.js";

/** One Markdown list for each session, in the common dir. */
export interface PrivateFile {
  session: string;
  /** Absolute. */
  file: string;
  text: string;
  entries: PlacedEntry[];
}

export function readPrivateFiles({ stateDir }: Scope): PrivateFile[] {
  const names = listFolder(privateMemoryOf(stateDir)).filter((name) => name.endsWith(".md"));
  return names.map((name) => {
    const [session, file] = [name.slice(0, -3), join(privateMemoryOf(stateDir), name)];
    const text = readText(file) ?? "";
    return { session, file, text, entries: readEntries(parseDocument(text), ID_SEEDS.private(session)) };
  });
}

/** Leaves the work tree alone: a session that has no file yet gets none. */
export function addPrivateEntry(
  { stateDir, journal, apply }: Locked,
  { record, isNew }: OpenedSession,
  entry: Entry,
): void {
  if (journal.readOnly) throw readOnlyError("private entries are kept there");
  const { id, openedAt, base, branch, worktree } = record;
  if (isNew) journal.setOpening(record, { id, openedAt, base, branch, worktree });
  const file = join(privateMemoryOf(stateDir), `${id}.md`);
  const text = (readText(file) ?? `# Private entries of ${id}\n\n`).replace(/(?<!\n)$/, "\n");
  const extended = `${text}${renderEntry(entry).join("\n")}\n`;
  requireReadable(
    file,
    extended,
    "Each session has its own private file. Finalize this one, and record the entry again.",
  );
  apply(() => writeAtomically(file, extended, { durable: true, mode: 0o600 }));
}

/** The amended entry, if the session has a private one that this amends. See `amendmentOf`. */
export function amendPrivateEntry(
  scope: Locked,
  session: string,
  entry: Entry,
  isKindGiven: boolean,
): Entry | undefined {
  if (scope.journal.readOnly) return undefined;
  const own = readPrivateFiles(scope).find((one) => one.session === session);
  const amendment = own && amendmentOf({ document: parseDocument(own.text), entries: own.entries }, entry, isKindGiven);
  if (amendment) scope.apply(() => writeAtomically(own.file, amendment.text, { durable: true, mode: 0o600 }));
  return amendment?.entry;
}
