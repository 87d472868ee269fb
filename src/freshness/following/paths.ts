import { posix } from "node:path";
import { type Citation, looksLikeExample } from "../../model/entry/citations.js";
import type { MemoryEntry } from "../../search/catalog/source-contents.js";
import { foldersAround } from "../../search/path-match.js";
import { addTo } from "../../text/groups.js";
import type { Code } from "../code/code.js";

/** `unknown`: this clone cannot tell, as when git ignores the path or it is inside a submodule. */
export type CitationState = "holds" | "moved" | "changed" | "gone" | "unknown";

/** Where a cited path stands. */
export interface PathState {
  state: Exclude<CitationState, "changed">;
  /** Where it is, from the top. Undefined also where several paths end as it does. */
  at?: string | undefined;
}

/** A citation, and the file that makes it. */
export interface CitationInFile extends Citation {
  from: string;
}

/** The state of each citation of a path in the project. Others are left out, and a link comes back as a path from the top. */
export function judgeCitations<T extends CitationInFile>(code: Code, citations: readonly T[]): (T & PathState)[] {
  const paths = citations
    .map((one) => (one.form === "link" ? { ...one, ref: besideItsFile(one) } : one))
    .filter((one) => namesProjectPath(code, one));
  const absent = paths.filter((one) => !code.has(one.ref) && !code.has(besideItsFile(one)));
  // Listing a work tree's files starts git, which most reads can do without.
  const states = absent.length > 0 ? statesOfAbsent(code, absent) : undefined;
  const present = (one: T): PathState => ({ state: "holds", at: code.has(one.ref) ? one.ref : besideItsFile(one) });
  return paths.map((one) => ({ ...one, ...(states?.get(one) ?? present(one)) }));
}

/** For each entry, the states of the paths that it cites. Many entries cite one path, which is judged only once. */
export function pathsCitedByEach(
  code: Code,
  entries: readonly MemoryEntry[],
): Map<MemoryEntry, (Citation & PathState)[]> {
  const distinct = new Map<string, CitationInFile & { citing: MemoryEntry[] }>();
  for (const entry of entries) {
    const { path, format } = entry.origin;
    for (const { ref, form } of entry.citations) {
      // Our own files are many, and all but their links cite from the top.
      const key = `${form === "link" || format === "foreign" ? posix.dirname(path) : ""}\n${form}\n${ref}`;
      if (!distinct.has(key)) distinct.set(key, { ref, form, from: path, citing: [] });
      distinct.get(key)?.citing.push(entry);
    }
  }
  const cited = new Map<MemoryEntry, (Citation & PathState)[]>();
  for (const judged of judgeCitations(code, [...distinct.values()]))
    for (const entry of judged.citing) addTo(cited, entry, judged);
  return cited;
}

export function goneCitations<T extends CitationInFile>(code: Code, citations: readonly T[]): T[] {
  return judgeCitations(code, citations).filter(({ state }) => state === "gone");
}

export function besideItsFile({ ref, from }: CitationInFile): string {
  return posix.join(from.replaceAll("\\", "/"), "..", ref);
}

function namesProjectPath(code: Code, { ref, form }: Citation): boolean {
  if (form === "mention" || form === "commit" || /^(\/|\w:)|(^|\/)\.\.(\/|$)/.test(ref)) return false;
  if (looksLikeExample(ref) && !code.has(ref) && code.trail.changedWith(ref)?.length === 0) return false;
  // `src/auth` is a path where `src` is a folder, and `and/or` is none.
  return form !== "bare" || code.has(ref.slice(0, ref.indexOf("/") + 1));
}

const listings = new WeakMap<readonly string[], string>();

/** One text, which is quicker to search than a list. It is made once, however many entries are judged. */
function listingOf(files: readonly string[]): string {
  const listing = listings.get(files) ?? `\n${files.join("/\n")}/\n`;
  listings.set(files, listing);
  return listing;
}

function statesOfAbsent(code: Code, absent: readonly CitationInFile[]): Map<Citation, PathState> {
  const [tracked, leftOut] = [listingOf(code.trackedFiles()), listingOf(code.leftOut())];
  const asListed = (path: string) => `${path.replace(/\/$/, "")}/`;
  const folders = new Set(absent.flatMap(({ ref }) => foldersAround(ref)));
  const submodules = [...folders].filter((folder) => tracked.includes(`\n${folder}/\n`));
  const states = new Map<Citation, PathState>();
  for (const one of absent) {
    const isLeftOut = [one.ref, besideItsFile(one)].some((path) => leftOut.includes(`\n${asListed(path)}`));
    // A path may be cited by its end, as `auth/login.ts` for `src/auth/login.ts`.
    const longer =
      tracked.includes(`/${asListed(one.ref)}`) && code.trackedFiles().filter((path) => path.endsWith(`/${one.ref}`));
    if (isLeftOut || longer)
      states.set(one, { state: "holds", at: longer && longer.length === 1 ? longer[0] : undefined });
    else if (submodules.some((folder) => one.ref.startsWith(`${folder}/`))) states.set(one, { state: "unknown" });
  }
  // A bare path may be a folder, which a pattern such as `build/` matches only with its slash.
  const spelling = ({ ref, form }: Citation) => (form === "bare" ? `${ref}/` : ref);
  const rest = absent.filter((one) => !states.has(one));
  const ignored = new Set(code.ignored(rest.map(spelling)));
  for (const one of rest) {
    const at = ignored.has(spelling(one)) ? undefined : code.trail.renamed(one.ref);
    states.set(one, { state: at ? "moved" : ignored.has(spelling(one)) ? "unknown" : "gone", at });
  }
  return states;
}
