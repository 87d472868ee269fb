import type { Entry, Kind } from "../model/entry/entry.js";
import { isExempt } from "../model/entry/kinds.js";
import { endingsOf, foldersAround } from "../search/path-match.js";
import type { MemoryEntry } from "../search/source-contents.js";
import { quoted } from "../text/display.js";
import { shellWord } from "../text/shell.js";
import type { Code } from "./code/code.js";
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
  if (isExempt(entry)) return [];
  const follow = (code: Code, known: readonly Baseline[], renewing = false) =>
    followCitations({ code, outlines }, entry, citedPaths(code, entry.citations, entry.origin.path), known, {
      renewing,
    });
  const broken = async (known: readonly Baseline[]) =>
    shownCitations(await follow(after, known), known).filter(isBroken);
  const stale = baselines.length > 0 ? (await broken(baselines)).map(({ ref }) => ref) : undefined;
  if (stale?.length === 0) return [];

  const atFork = await follow(before, baselines, true);
  const changes = [];
  for (const now of await broken([baselineOf(atFork), ...baselines])) {
    const was = atFork.find(({ ref }) => ref === now.ref);
    // Without a baseline, there is no telling which lines the numbers meant.
    const isKnown = stale ? stale.includes(now.ref) : !(now.place && "first" in now.place);
    if (isKnown && was && (was.found || isSound(was))) changes.push(await describeChange(outlines, entry, now, was));
  }
  return changes;
}

export async function describeChange(
  outlines: Outlines,
  { id, kind, text }: MemoryEntry,
  { ref, state, now, path, found }: Followed,
  was?: Followed,
): Promise<ChangedCitation> {
  const line = found && was?.found ? await firstChangedLine(outlines, was.found, found) : found?.span.first;
  const place = { path: (found ?? was?.found)?.file.path ?? path, line: line ?? null };
  return { entry: id, kind, text, ref, state: state === "gone" ? state : "changed", now: now ?? null, ...place };
}

type Found = NonNullable<Followed["found"]>;

async function firstChangedLine(outlines: Outlines, was: Found, now: Found): Promise<number> {
  const { tokensOn } = await import("./syntax/line-ranges.js");
  const tokensOf = async ({ file, span }: Found) => tokensOn((await outlines.parse(file)).tokens, span);
  const [before, after] = [await tokensOf(was), await tokensOf(now)];
  return after.find(({ text }, index) => text !== before[index]?.text)?.line ?? now.span.last;
}

/** What to do about an entry that may no longer hold. */
export function confirmOrSupersede({ id, kind }: Pick<Entry, "id" | "kind">): string {
  const supersede = `git memnyx remember "WHAT HOLDS NOW" --kind ${kind} --supersedes ${shellWord(id)}`;
  return `If it still holds, run \`git memnyx confirm ${shellWord(id)}\`. If not, run \`${supersede}\`.`;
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
