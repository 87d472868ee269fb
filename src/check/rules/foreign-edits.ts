import type { Entry, PlacedEntry } from "../../model/entry/entry.js";
import type { Finding } from "../../model/finding.js";
import { isDurableFile } from "../../model/layout.js";
import { readDurable } from "../../model/shared/durable.js";
import { comparableText } from "../../text/compare.js";
import { count } from "../../text/display.js";
import type { MemoryFile, MemoryFileVersion } from "../pull-request/memory-files.js";
import type { PullRequestChanges } from "../pull-request/pull-request.js";
import { type CheckRule, reporter } from "./rule.js";

const IDS_LISTED = 5;

const report = reporter({ "foreign-edit": "warning" });

/** Entries of earlier sessions that the pull request rewords or deletes, in their file, in MEMORY.md or in its archive. */
export const foreignEdits: CheckRule = {
  needsHistory: ["foreign-edit"],
  judgeFile: (pull, file) => (pull.delivered.includes(file) ? [] : editsIn(pull, file)),
};

const foldedLines = new WeakMap<MemoryFileVersion, PlacedEntry[]>();

function foldedLinesOf(version: MemoryFileVersion | undefined): PlacedEntry[] {
  if (!version) return [];
  const lines =
    foldedLines.get(version) ?? readDurable(version.bytes.toString()).filter(({ source }) => source !== undefined);
  foldedLines.set(version, lines);
  return lines;
}

function editsIn({ layout, files }: PullRequestChanges, { path, sessionId, fork, head, base }: MemoryFile): Finding[] {
  const isDurable = isDurableFile(layout, path);
  if (!fork || head?.fault || head?.blob === base?.blob || !(sessionId || isDurable)) return [];
  const entriesIn = (version: MemoryFileVersion | undefined) =>
    isDurable ? foldedLinesOf(version) : (version?.session?.entries ?? []);
  const here = entriesIn(head);
  // A fold moves old lines to the archive, and takes a superseded line out.
  const elsewhere = isDurable
    ? files.filter((file) => isDurableFile(layout, file.path)).flatMap((file) => entriesIn(file.head))
    : [];
  const after = new Map([...elsewhere, ...here].map((entry) => [entry.id, entry]));
  const superseded = new Set(elsewhere.flatMap(({ supersedes }) => supersedes));
  const touched = entriesIn(fork).filter(
    (entry) => !superseded.has(entry.id) && wordsOf(entry) !== wordsOf(after.get(entry.id)),
  );
  if (touched.length === 0) return [];

  const changed = touched.flatMap(({ id }) => after.get(id) ?? []);
  const deleted = touched.length - changed.length;
  const edits = [
    ...(changed.length > 0 ? [`changes ${count(changed.length, "entry", "entries")}`] : []),
    ...(deleted > 0 ? [`deletes ${count(deleted, "entry", "entries")}`] : []),
  ];
  const ids = [...touched.slice(0, IDS_LISTED).map(({ id }) => id), ...(touched.length > IDS_LISTED ? ["…"] : [])];
  return [
    report("foreign-edit", {
      path,
      line: changed[0] && here.includes(changed[0]) ? changed[0].start + 1 : undefined,
      message: `This ${edits.join(" and ")} of ${isDurable ? "other sessions" : "another session"}: ${ids.join(", ")}.`,
      hint: "If that is not meant, put them back. `git memnyx remember TEXT --supersedes ID` corrects one and keeps its history.",
    }),
  ];
}

/** Ticking a checkbox changes nothing that an entry says. */
function wordsOf(entry: Entry | undefined): string | undefined {
  return entry && JSON.stringify([entry.kind, ...[entry.text, entry.why ?? "", ...entry.evidence].map(comparableText)]);
}
