import { MemnyxError } from "../../errors.js";
import { parseDocument } from "../../markdown/document.js";
import { ID_SEEDS, readEntries } from "../../model/entry/entries.js";
import { isDurable } from "../../model/entry/kinds.js";
import { stampedIds } from "../../model/entry/metadata.js";
import { folderSessionAt } from "../../model/layout.js";
import { slugify } from "../../model/naming.js";
import { readAnchor } from "../../model/session/anchor.js";
import { DETACHED, stateNamedIn } from "../../model/session/marker.js";
import { parseSession, removedIds, wasClosedByAnotherTool } from "../../model/session/session.js";
import { readDurable } from "../../model/shared/durable.js";
import { foldRecordLines } from "../../model/shared/fold-record.js";
import { readItems, readStatus, withoutDay } from "../../model/shared/workstream-file.js";
import { contributionOf, workstreamOf } from "../../model/shared/workstream-fold.js";
import { indexEntry, unindexedEntry } from "../../search/catalog/indexing.js";
import type { FileFormat, ParsedFile } from "../../search/catalog/source-contents.js";
import { leadingDate } from "../../text/dates.js";
import { dateOf } from "../../text/time.js";
import { readForeignFile } from "./foreign-memory.js";
import { readRoster } from "./roster-syntax.js";

/** What fold writes to the daily log about a session. The session itself says it better. */
const SESSION_BREADCRUMB = /^(Started on (branch|a detached)|Goal: |Finalized `|Outcome: )/;

const PARSERS: Record<FileFormat, (text: string, path: string) => ParsedFile> = {
  session: (text, path) => parseSessionFile(text, path),
  durable: (text) => ({ entries: readDurable(text).map((entry) => indexEntry(entry)) }),
  folded: (text) => ({ entries: [], folded: foldRecordLines(text) }),
  log(text, path) {
    if (isOnlyAboutSessions(text)) return { entries: [] };
    const items = readEntries(parseDocument(text), ID_SEEDS.log(nameOf(path)), "breadcrumb");
    const written = items.filter((item) => item.stamped || !SESSION_BREADCRUMB.test(item.text));
    return { entries: written.map((entry) => indexEntry(entry, nameOf(path))) };
  },
  workstream: parseWorkstreamFile,
  private(text, path) {
    return {
      entries: readEntries(parseDocument(text), ID_SEEDS.private(nameOf(path))).map((entry) => indexEntry(entry)),
    };
  },
  foreign: readForeignFile,
  roster: (text, path) => ({ entries: [], roster: readRoster(parseDocument(text), /roster/i.test(nameOf(path))) }),
  anchor: (text) => ({ entries: [], anchor: readAnchor(parseDocument(text)) }),
};

/** The result depends on nothing but the arguments, which is what lets it be cached. */
export function parseFile(format: FileFormat, path: string, text: string, parser = PARSERS[format]): ParsedFile {
  const isOurs = format !== "foreign" && format !== "roster" && format !== "anchor";
  return parser(isOurs ? text : asTyped(text), path);
}

/**
 * Repairs lone CRs and no-break spaces in a file that memnyx only reads. Its own files are left as they are, so that
 * readers find the same entries in them as writers do.
 */
function asTyped(text: string): string {
  return text.replaceAll(/\r(?!\n)/g, "\n").replaceAll("\u00A0", " ");
}

/** Most daily logs are, and they need no parser. */
function isOnlyAboutSessions(log: string): boolean {
  const isGenerated = (line: string) =>
    /^(#+ |$)/.test(line) || (line.startsWith("- ") && SESSION_BREADCRUMB.test(line.slice(2)));
  return stampedIds(log).length === 0 && log.split(/\r?\n|\r/).every(isGenerated);
}

function nameOf(path: string): string {
  return path.replace(/^.*[\\/]/s, "").replace(/\.md$/, "");
}

function parseWorkstreamFile(text: string, path: string): ParsedFile {
  const document = parseDocument(asTyped(text));
  const all = readEntries(document, ID_SEEDS.workstream(nameOf(path)));
  // A folded decision is read from durable memory, so that deleting it there is enough.
  const entries = all.filter(({ stamped, kind }) => !(stamped && isDurable(kind)));
  const idAt = new Map(entries.map(({ start, id }) => [start, id]));
  const items = readItems(document).map(({ line, ...item }) => ({ ...item, id: idAt.get(line) }));
  const slug = slugify(nameOf(path));
  return {
    entries: entries.map((entry) => {
      const kind = entry.done === undefined ? entry.kind : "followup";
      const text = kind === "status" ? withoutDay(entry.text) : entry.text;
      return indexEntry({ ...entry, kind, text, context: slug }, leadingDate(entry.text));
    }),
    workstream: slug ? { slug, status: readStatus(document), items } : undefined,
  };
}

/** The entries whose ids are in `unindexed` get no citations and no terms. */
export function parseSessionFile(text: string, path: string, unindexed?: ReadonlySet<string>): ParsedFile {
  const id = folderSessionAt(path) ?? path.split("/").at(-2) ?? "";
  try {
    const session = parseSession(text, id, path);
    const { marker, goal, outcome, anchor } = session;
    const removed = [...removedIds(session)];
    // The tool that closed it has taken its open items to the workstream, which knows what became of them.
    const isClosedByOthers = wasClosedByAnotherTool(session);
    const entries = session.entries.filter(({ kind }) => !(isClosedByOthers && kind === "followup"));
    return {
      entries: entries.map((entry) =>
        (unindexed?.has(entry.id) ? unindexedEntry : indexEntry)(entry, marker.started_at),
      ),
      contribution: isClosedByOthers ? undefined : contributionOf(session),
      session: {
        id,
        state: marker.state,
        branch: marker.branch,
        startedAt: marker.started_at,
        agent: marker.agent,
        workstream: workstreamOf(session),
        item: marker.open_item_summary,
        goal,
        outcome,
        anchor: marker.state === "open" ? anchor : undefined,
        olderForm: session.olderForm || undefined,
        removed: removed.length > 0 ? removed : undefined,
        closes: marker.closes,
        work: marker.work,
      },
    };
  } catch (error) {
    if (!(error instanceof MemnyxError)) throw error;
    return { ...salvage(text, id), problem: `${error.message} ${error.hint}` };
  }
}

/** A damaged marker or a conflict does not make the entries around it untrue. */
function salvage(text: string, id: string): ParsedFile {
  const state = stateNamedIn(text) ?? "finalized";
  const items = readEntries(parseDocument(text.replaceAll(/^([<=>|])\1{6}( .*)?\r?$/gm, "")), id);
  return {
    entries: items.filter(({ stamped }) => stamped).map((entry) => indexEntry(entry, dateOf(id))),
    session: { id, state, branch: DETACHED, startedAt: dateOf(id) },
  };
}
