import { isWithin } from "../git/pathspecs.js";
import { citedPlaces, identifiersIn, placeRef } from "../model/entry/citations.js";
import { daysSince, isOld } from "../model/entry/decay.js";
import { neverGoesStale } from "../model/entry/kinds.js";
import { type Revert, revertOf } from "../project/history/reverts.js";
import { isRetired, type MemoryEntry, sourceOf } from "../search/catalog/source-contents.js";
import type { Reading } from "../sources/reading/reading.js";
import { isAt } from "../store/journal.js";
import { groupBy } from "../text/groups.js";
import { onceEach, onceOnly } from "../text/once.js";
import { codeInWorkTree, type WorkTreeCode } from "./code/work-tree.js";
import { readDraft } from "./drafts.js";
import { withoutExamples } from "./following/examples.js";
import {
  baselineOf,
  type CitedPath,
  citedPaths,
  describeBreak,
  type Followed,
  followCitations,
  isBroken,
  isSound,
  shownCitations,
} from "./following/follow.js";
import type { Baseline } from "./following/marks.js";
import { Outlines } from "./following/outlines.js";
import { type CitationState, pathsCitedByEach } from "./following/paths.js";
import type { CodeView } from "./following/search.js";
import { PastBaselines } from "./past-baselines.js";
import { isProse } from "./syntax/languages.js";

export interface CitationVerdict {
  /** `src/a.ts`, `docs/`, `src/a.ts#refresh` or `src/a.ts:40-60`. */
  ref: string;
  state: CitationState;
  /** Where it is, if that is not where it is cited. */
  now: string | null;
}

/** The one answer to "is this entry still true?". */
export interface Verdict {
  stale: boolean;
  staleReason: string | null;
  citations: CitationVerdict[];
}

export const NO_VERDICT: Verdict = { stale: false, staleReason: null, citations: [] };

/** For each of these entries, by id. */
export async function verdictsOn(reading: Reading, entries: readonly MemoryEntry[]): Promise<Map<string, Verdict>> {
  return withJudge(reading, async (judge) => {
    const verdicts = new Map<string, Verdict>();
    judge.prepareFor(entries);
    for (const entry of entries) verdicts.set(entry.id, await judge.verdict(entry));
    return verdicts;
  });
}

/** Keeps what the judge has worked out for the next command. */
export async function withJudge<T>(reading: Reading, work: (judge: Judge) => Promise<T>): Promise<T> {
  const judge = new Judge(reading);
  const result = await work(judge);
  judge.save();
  return result;
}

/** Judges entries against a scope's work tree. */
export class Judge {
  readonly reading: Reading;
  readonly outlines: Outlines;
  readonly code: WorkTreeCode;
  readonly #codeIn: (root: string) => WorkTreeCode;
  readonly #past: PastBaselines | undefined;

  constructor(reading: Reading) {
    const { scope } = reading;
    this.reading = reading;
    this.outlines = new Outlines(scope.cache);
    this.#codeIn = onceEach((root) => codeInWorkTree({ ...scope, root }));
    this.code = this.#codeIn(scope.here.root);
    this.#past = this.code.history && new PastBaselines(this.code.history, scope.layout);
  }

  /** Asks git about all their missing paths at once, which it would otherwise do for one entry at a time. */
  prepareFor(entries: readonly MemoryEntry[]): void {
    for (const [root, ofRoot] of groupBy(entries.filter(isJudgedByCode), ({ origin }) => origin.root))
      pathsCitedByEach(this.#codeIn(root), ofRoot);
  }

  async verdict(entry: MemoryEntry): Promise<Verdict> {
    const followed = await this.follow(entry);
    const retired = isRetired(entry) ? entry.status : undefined;
    const staleReason = retired ?? this.contradiction(entry, followed) ?? this.#age(entry, followed) ?? null;
    const citations = followed.map(({ ref, state, now = null }) => ({ ref, state, now }));
    return { stale: staleReason !== null, staleReason, citations };
  }

  /** What in the repository speaks against an entry. Its age does not. */
  contradiction(entry: MemoryEntry, followed: readonly Followed[]): string | undefined {
    const revert = this.#revertOf(entry);
    if (revert) return `its pull request was reverted in ${revert.commit.slice(0, 10)}`;
    const [first, ...others] = followed.filter(isBroken);
    return first && describeBreak(first) + (others.length > 0 ? `, and ${others.length} more` : "");
  }

  /** What became of each of an entry's citations. */
  async follow(entry: MemoryEntry): Promise<Followed[]> {
    const { origin, citations } = entry;
    if (!isJudgedByCode(entry)) return origin.reach === "unmerged" && !neverGoesStale(entry) ? unjudged(entry) : [];
    const view = { code: this.#codeIn(origin.root), outlines: this.outlines };
    const named = citedPaths(view.code, citations, origin.path);
    const paths = origin.format === "foreign" ? withoutExamples(view.code, named) : named;
    const baselines = await this.#baselines(entry, paths, view);
    const followed = shownCitations(await followCitations(view, entry, paths, baselines), baselines);
    return followed.map((one) => (isBroken(one) && this.#isBehind(entry, one) ? { ...one, state: "unknown" } : one));
  }

  /** An entry's baselines, the latest first. */
  baselines(entry: MemoryEntry): Promise<Baseline[]> {
    const view = { code: this.#codeIn(entry.origin.root), outlines: this.outlines };
    return this.#baselines(entry, citedPaths(view.code, entry.citations, entry.origin.path), view);
  }

  /** An entry's citations as they are now, for a new baseline. */
  async renew(entry: MemoryEntry): Promise<Followed[]> {
    if (neverGoesStale(entry)) return [];
    const view = { code: this.#codeIn(entry.origin.root), outlines: this.outlines };
    const paths = citedPaths(view.code, entry.citations, entry.origin.path);
    return followCitations(view, entry, paths, await this.#baselines(entry, paths, view), { renewing: true });
  }

  save(): void {
    this.outlines.save();
    this.code.history?.save();
  }

  async #baselines(entry: MemoryEntry, paths: readonly CitedPath[], view: CodeView): Promise<Baseline[]> {
    const stored = storedBaselines(entry);
    if (!needsBaseline(entry, paths)) return stored;
    if (this.#isBeingWritten(entry)) {
      const draft = readDraft(this.reading.scope.cache, entry.id);
      return [baselineOf(await followCitations(view, entry, paths, draft, { renewing: true }))];
    }
    const past = entry.baseline || view.code !== this.code ? undefined : await this.#past?.of(entry, paths, view);
    return past ? [...stored, past] : stored;
  }

  /** Its session is open here, so the code is still its author's to change. */
  #isBeingWritten(entry: MemoryEntry): boolean {
    const { records, here, scope } = this.reading;
    const session = sourceOf(entry);
    const record = records.find(({ id }) => id === session);
    if (record) return record.state === "open" && isAt(record, here);
    if (entry.origin.format === "private") return scope.journal.opening(here)?.id === session;
    // Where .git is read-only, the journal has never seen the session, and no commit has either.
    return entry.origin.format === "session" && !entry.baseline && readDraft(scope.cache, entry.id).length > 0;
  }

  /** The entry came from the default branch, whose changes to the cited file this branch has not merged yet. */
  #isBehind({ origin }: MemoryEntry, { path }: Followed): boolean {
    if (origin.reach !== "ahead") return false;
    const landed = this.#landedPaths();
    return !landed || landed.some((one) => isWithin(one, path) || one.endsWith(`/${path}`));
  }

  readonly #landedPaths = onceOnly(() => {
    const { history, refs, scope } = this.reading;
    const { head } = scope.here;
    const changes = refs.defaultTips.map(({ tip }) => (head ? history.pathsSinceFork(head, tip) : undefined));
    return changes.includes(undefined) ? undefined : changes.flatMap((paths = []) => paths);
  });

  #revertOf({ foldedFrom, origin, confirmations = [] }: MemoryEntry): Revert | undefined {
    const { history } = this.code;
    const { scope, refs } = this.reading;
    if (!foldedFrom || !history || origin.root !== scope.here.root) return undefined;
    const path = scope.layout.session(foldedFrom);
    if (this.code.has(path) && !this.#landedPaths()?.includes(path)) return undefined;
    const confirmedAt = () => confirmations.map(({ time }) => time);
    return revertOf(history, scope.layout, { session: foldedFrom, confirmedAt }, refs);
  }

  /** An entry whose symbols and lines are as they were does not go stale by age. */
  #age(entry: MemoryEntry, followed: readonly Followed[]): string | undefined {
    const now = this.reading.scope.env.now().getTime();
    const places = followed.filter(({ place }) => place);
    if (!isOld(entry, now) || (places.length > 0 && places.every(isSound))) return undefined;
    return `${Math.floor(daysSince(entry.time ?? now, now))} days old`;
  }
}

/** Those of its confirmations, the latest first, and then its own. */
export function storedBaselines({ confirmations = [], baseline }: MemoryEntry): Baseline[] {
  return [...confirmations.map((one) => one.baseline), ...(baseline ? [baseline] : [])];
}

/** The code that another branch's entry cites may be on that branch alone. */
function isJudgedByCode(entry: MemoryEntry): boolean {
  return !neverGoesStale(entry) && entry.origin.reach !== "hosted" && entry.origin.reach !== "unmerged";
}

/** A whole file holds while it exists, whatever it was like. */
function needsBaseline(entry: MemoryEntry, paths: readonly CitedPath[]): boolean {
  const files = paths.filter(({ ref }) => !ref.endsWith("/"));
  const hasNames = files.some(({ ref }) => !isProse(ref)) && identifiersIn(entry.text).length > 0;
  return hasNames || files.some(({ ref }) => citedPlaces(entry, ref).length > 0);
}

function unjudged(entry: MemoryEntry): Followed[] {
  return entry.citations
    .filter(({ form }) => form === "path")
    .flatMap(({ ref: path }) => {
      const places = citedPlaces(entry, path).map((place) => placeRef(path, place));
      return (places.length > 0 ? places : [path]).map((ref): Followed => ({ ref, path, state: "unknown" }));
    });
}
