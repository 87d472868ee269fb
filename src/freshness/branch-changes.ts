import { argumentsFor, supersedingArguments } from "../model/entry/advice.js";
import { type Citation, splitPlace } from "../model/entry/citations.js";
import type { Entry, Kind } from "../model/entry/entry.js";
import { neverGoesStale } from "../model/entry/kinds.js";
import type { MemoryEntry } from "../search/catalog/source-contents.js";
import { endingsOf, foldersAround } from "../search/path-match.js";
import { quoted } from "../text/display.js";
import type { Code, CodeFile } from "./code/code.js";
import {
  baselineOf,
  citedPaths,
  type Followed,
  followCitations,
  isBroken,
  isSound,
  shownCitations,
} from "./following/follow.js";
import type { Baseline } from "./following/marks.js";
import type { Outlines } from "./following/outlines.js";
import type { LineSpan } from "./syntax/parse.js";

/** An entry whose cited code a branch changes. */
export interface ChangedCitation {
  /** The entry's id. */
  entry: string;
  kind: Kind;
  text: string;
  ref: string;
  state: "changed" | "gone";
  /** Where the code is, if that is not where it is cited. */
  now: string | null;
  /** The file that has the change, and its first changed line. */
  path: string;
  line: number | null;
}

/** The code where a branch began, and as the branch has it. */
export interface BranchCode {
  before: Code;
  after: Code;
  outlines: Outlines;
}

/**
 * The citations of an entry that a branch changes or removes. What was changed before the branch began is not its doing,
 * and code that is as one of the `baselines` has it is no change.
 */
export async function changedByBranch(
  { before, after, outlines }: BranchCode,
  entry: MemoryEntry,
  baselines: readonly Baseline[],
): Promise<ChangedCitation[]> {
  if (neverGoesStale(entry)) return [];
  const follow = (code: Code, citations: readonly Citation[], known: readonly Baseline[], renewing = false) =>
    followCitations({ code, outlines }, entry, citedPaths(code, citations, entry.origin.path), known, { renewing });
  const broken = async (citations: readonly Citation[], known: readonly Baseline[]) =>
    shownCitations(await follow(after, citations, known), known).filter(isBroken);
  const stale = baselines.length > 0 ? await broken(entry.citations, baselines) : undefined;
  const citations = entry.citations.filter(
    ({ ref, form }) => form === "link" || (stale?.some(({ path }) => path === ref) ?? true),
  );
  if (stale?.length === 0) return [];

  // Most often the entry held when the branch began, which shows without parsing the code there.
  const asFound = stale && (await follow(before, citations, baselines));
  const atFork = asFound?.every(isSound) ? asFound : await follow(before, citations, baselines, true);
  const changes = [];
  for (const now of await broken(citations, [baselineOf(atFork), ...baselines])) {
    const was = atFork.find(({ ref }) => ref === now.ref);
    // Without a baseline, there is no telling which lines the numbers meant.
    const isKnown = stale ? stale.some(({ ref }) => ref === now.ref) : !(now.place && "first" in now.place);
    if (!isKnown || !was || !(was.found || isSound(was))) continue;
    changes.push(
      describeChange(entry, now, was.found?.file ?? (await before.read(splitPlace(was.now ?? was.path)[0]))),
    );
  }
  return changes;
}

/** `earlier` is the file that had the code before the change. */
export function describeChange(
  { id, kind, text }: MemoryEntry,
  { ref, state, now, path, found }: Followed,
  earlier?: CodeFile,
): ChangedCitation {
  const line = found && firstNewLine(found.file.text, found.span, earlier?.text ?? "");
  const place = { path: (found?.file ?? earlier)?.path ?? path, line: line ?? null };
  return { entry: id, kind, text, ref, state: state === "gone" ? state : "changed", now: now ?? null, ...place };
}

/** The line up to which the span reads as some part of the earlier text does. */
function firstNewLine(text: string, { first, last }: LineSpan, earlier: string): number {
  const linesOf = (source: string) => source.split("\n").map((line) => line.trim());
  const [lines, before] = [linesOf(text), `\n${linesOf(earlier).join("\n")}\n`];
  let line = first;
  while (line < last && before.includes(`\n${lines.slice(first - 1, line).join("\n")}\n`)) line++;
  return line;
}

/** What to do about an entry that may no longer hold. */
export function confirmOrSupersede({ id, kind }: Pick<Entry, "id" | "kind">): string {
  const [confirm, supersede] = [argumentsFor("confirm", id), supersedingArguments(kind, [id])];
  return `If it still holds, run \`git memnyx ${confirm}\`. If not, run \`git memnyx ${supersede}\`.`;
}

export function describeChangedCitation({ entry, kind, text, ref, state, now }: ChangedCitation): string {
  const what = state === "gone" ? `removes ${ref}` : `changes ${now ?? ref}`;
  return `This branch ${what}, which ${kind} ${entry} rests on: "${quoted(text, 300)}"`;
}

/** Those of the cited paths that name one of these files, by its whole path or its end, or a folder around it. */
export function refsAbout(refs: readonly string[], paths: readonly string[]): string[] {
  const names = new Set(paths.flatMap((path) => [path, ...endingsOf(path), ...foldersAround(path)]));
  return refs.filter((ref) => names.has(ref.replace(/\/$/, "")));
}
