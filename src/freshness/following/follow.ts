import { type Citation, type CitedPlace, citedPlaces, identifiersIn, placeRef } from "../../model/entry/citations.js";
import type { Entry } from "../../model/entry/entry.js";
import { onceEach } from "../../text/once.js";
import type { Code } from "../code/code.js";
import { isProse } from "../syntax/languages.js";
import { findLineRange } from "./lines.js";
import { type Baseline, DISMISSED, type Mark, readMark, writeMark } from "./marks.js";
import { type CitationInFile, type CitationState, judgeCitations, type PathState } from "./paths.js";
import type { CodeView, Search, Whereabouts } from "./search.js";
import { findSymbol } from "./symbols.js";

export type Claim = Pick<Entry, "text" | "why" | "evidence">;

/** A path that an entry cites, and where it stands. */
export type CitedPath = CitationInFile & PathState;

/** What became of one citation. */
export interface Followed extends Whereabouts {
  /** `src/a.ts`, `src/a.ts#refresh` or `src/a.ts:40-60`. */
  ref: string;
  /** The cited path. */
  path: string;
  place?: CitedPlace | undefined;
  /** It is a name in the entry's text. */
  isImplied?: boolean | undefined;
  /** Where it is, if that is not where it is cited. */
  now?: string | undefined;
}

/**
 * Follows each citation of an entry from its baselines, the latest first, to the code. Code holds if it is as any of
 * them has it. With `renewing`, it also finds the names in the text that the cited files have come to define.
 */
export async function followCitations(
  view: CodeView,
  claim: Claim,
  paths: readonly CitedPath[],
  baselines: readonly Baseline[],
  { renewing = false } = {},
): Promise<Followed[]> {
  const followed: Followed[] = [];
  const names = paths.length > 0 ? identifiersIn(claim.text) : [];
  for (const cited of paths) followed.push(...(await followPath(view, claim, names, cited, baselines, renewing)));
  return followed;
}

async function followPath(
  view: CodeView,
  claim: Claim,
  names: readonly string[],
  cited: CitedPath,
  baselines: readonly Baseline[],
  renewing: boolean,
): Promise<Followed[]> {
  const { ref: path } = cited;
  const marksOf = onceEach((ref) =>
    baselines.flatMap((baseline) => {
      const mark = readMark(baseline, ref);
      return mark && mark.fingerprint !== DISMISSED ? { ...mark, blob: readMark(baseline, path)?.fingerprint } : [];
    }),
  );
  const { state, at } = withSameContent(view.code, cited, marksOf(path));
  const places = citedPlaces(claim, path).filter((place) => !("symbol" in place && isProse(path)));
  const written = new Set(places.map((place) => placeRef(path, place)));
  const implied = names
    .map((symbol) => ({ symbol }))
    .filter((place) => !written.has(placeRef(path, place)) && (renewing || marksOf(placeRef(path, place)).length > 0));
  const file = at && (renewing || places.length + implied.length > 0) ? await view.code.read(at) : undefined;

  const parts: Followed[] = [];
  for (const place of [...places, ...implied]) {
    const ref = placeRef(path, place);
    const [marks, isImplied] = [marksOf(ref), !places.includes(place)];
    const search = { ...view, cited: path, file, isRenamed: state === "moved", marks };
    if (isImplied && marks.length === 0 && !(await isWorthCiting(search, ref.slice(path.length + 1), parts))) continue;
    const whereabouts =
      file || state === "gone" ? await locate(search, place, renewing) : { state: "unknown" as const };
    parts.push({ ref, path, place, isImplied, ...whereabouts, now: whereNow(search, place, whereabouts) });
  }
  // A file that is cited only for a place in it is no citation of its own.
  const whole: Followed = { ref: path, path, state, now: state === "moved" ? at : undefined };
  if (file) whole.found = { file, span: { first: 1, last: 1 }, mark: { fingerprint: file.blob } };
  const home = state === "gone" && parts.length > 0 && parts.every((part) => part.state === "moved") && parts[0]?.found;
  return [{ ...whole, ...(home && { state: "moved", now: home.file.path }), isImplied: places.length > 0 }, ...parts];
}

/** Without history, a file that was renamed and not edited is still known by its content. */
function withSameContent(code: Code, cited: CitedPath, marks: readonly Mark[]): PathState {
  const twins = cited.state === "gone" ? marks.flatMap(({ fingerprint }) => code.trail.filesWithBlob(fingerprint)) : [];
  const [at = ""] = twins;
  const isNewName = new Set(twins).size === 1 && (code.trail.changedWith(cited.ref)?.includes(at) ?? true);
  return isNewName ? { state: "moved", at } : cited;
}

/** A name counts if it means one thing in the file, and the entry does not cite that thing, or a part of it, already. */
async function isWorthCiting({ file, outlines }: Search, symbol: string, cited: readonly Followed[]): Promise<boolean> {
  const definitions = file ? await outlines.named(file, symbol) : [];
  const all = file && definitions.length > 0 ? await outlines.definitions(file) : [];
  const covers = ({ found, place }: Followed) => {
    if (!found || !place || !("symbol" in place)) return false;
    const isSameOrPart = (name: string) => `.${name}.`.includes(`.${symbol}.`);
    return all.some(
      ({ name, first }) => first === found.span.first && `.${name}`.endsWith(`.${place.symbol}`) && isSameOrPart(name),
    );
  };
  return new Set(definitions.map(({ name }) => name)).size === 1 && !cited.some(covers);
}

async function locate(search: Search, place: CitedPlace, renewing: boolean): Promise<Whereabouts> {
  const { file, marks, isRenamed } = search;
  // No parser is needed for a file that is byte for byte as it was.
  if (!renewing && file && marks.some(({ blob, hadMoved }) => blob === file.blob && !hadMoved))
    return { state: isRenamed ? "moved" : "holds" };
  return "symbol" in place ? findSymbol(search, place.symbol) : findLineRange(search, place);
}

function whereNow({ file, isRenamed }: Search, place: CitedPlace, { state, found }: Whereabouts): string | undefined {
  const path = (found?.file ?? file)?.path;
  if (!path || (state !== "moved" && state !== "changed")) return undefined;
  const isElsewhere = isRenamed || path !== file?.path;
  if ("symbol" in place) return isElsewhere ? placeRef(path, place) : undefined;
  const span = found?.span ?? place;
  return isElsewhere || placeRef(path, span) !== placeRef(path, place) ? placeRef(path, span) : undefined;
}

/** The citations that a reader is told of. */
export function shownCitations(followed: readonly Followed[], baselines: readonly Baseline[]): Followed[] {
  const isDismissed = ({ ref, state }: Followed) =>
    state === "gone" && baselines.some((baseline) => readMark(baseline, ref)?.fingerprint === DISMISSED);
  return followed.filter((one) => (one.place || !one.isImplied) && !isDismissed(one));
}

/** The marks of the code as it was found. With `dismissing`, code that is gone is marked as that. */
export function baselineOf(followed: readonly Followed[], { dismissing = false } = {}): string[] {
  return followed.flatMap(({ ref, state, found, now, place }) => {
    if (found) return writeMark(ref, { ...found.mark, hadMoved: place && now !== undefined });
    return dismissing && state === "gone" ? writeMark(ref, { fingerprint: DISMISSED }) : [];
  });
}

export function isSound({ state }: { state: CitationState }): boolean {
  return state === "holds" || state === "moved";
}

export function isBroken({ state }: { state: CitationState }): boolean {
  return state === "changed" || state === "gone";
}

/** What became of a citation that is changed or gone. */
export function describeBreak({ ref, state, now }: Pick<Followed, "ref" | "state" | "now">): string {
  return state === "gone" ? `${ref} is gone` : `${ref} has changed${now ? `, and is now at ${now}` : ""}`;
}

/** The paths that an entry cites, in some code. `from` is the file that has the entry. */
export function citedPaths(code: Code, citations: readonly Citation[], from: string): CitedPath[] {
  return judgeCitations(
    code,
    citations.map((one) => ({ ...one, from })),
  );
}
