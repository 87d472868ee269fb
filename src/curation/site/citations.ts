import { existsSync } from "node:fs";
import { isAbsolute, join, posix } from "node:path";
import { gonePathsIn } from "../../freshness/staleness.js";
import { unknownObjects } from "../../git/activity.js";
import { ignoredAmong } from "../../git/ignored.js";
import { isShallow } from "../../git/shallow.js";
import { parseDocument } from "../../markdown/document.js";
import { isFolder } from "../../store/files.js";
import { type Citation, citationsIn, citedIn } from "../document/citations.js";
import { citation } from "../document/wording.js";
import type { Site } from "./site.js";

/** A citation, and the file that makes it: a link is relative to that. */
type Cited = Omit<Citation, "line"> & { from: string };

function pathsAmong<T extends Cited>({ root }: Site, cited: readonly T[]): T[] {
  const startsInProject = (name: string) => isFolder(join(root, name.slice(0, name.indexOf("/"))));
  const inside = cited
    .map((one) => (one.type === "link" ? { ...one, name: posix.join(one.from, "..", one.name) } : one))
    .filter(({ name }) => !name.split("/").includes("..") && !isAbsolute(name));
  return inside.filter(({ type, name }) => (type === "bare-path" ? startsInProject(name) : type !== "commit"));
}

/** The cited paths that are gone, by the rule that marks an entry as stale in a brief. */
export function gonePaths<T extends Cited>(site: Site, cited: readonly T[]): T[] {
  return gonePathsIn(site.env, site.root, pathsAmong(site, cited));
}

/** The cited commits that this clone does not have. */
export function goneCommits<T extends Cited>({ repository }: Site, cited: readonly T[]): T[] {
  const commits = cited.filter(({ type }) => type === "commit");
  const unknown = repository && unknownObjects(repository.git, [...new Set(commits.map(({ name }) => name))]);
  return commits.filter(({ name }) => unknown?.has(name));
}

/** What keeps a document from being verified. A data file that git ignores must be there too. */
export function missingPaths(site: Site, from: string, text: string): string[] {
  const cited = citationsIn(parseDocument(text)).map((one) => ({ ...one, from }));
  const absent = pathsAmong(site, cited)
    .map(({ name }) => name)
    .filter((name) => !existsSync(join(site.root, name)));
  const ignored = site.repository ? ignoredAmong(site.repository.git, absent) : [];
  return [...new Set([...gonePaths(site, cited).map(({ name }) => name), ...ignored])];
}

/** The evidence that names a path or commit which is not there. A shallow clone cannot tell of commits. */
export function missingEvidence(site: Site, evidence: readonly string[]): Set<string> {
  const cited = evidence.flatMap((piece) => citedIn(citation(piece)).map((one) => ({ ...one, from: "-", piece })));
  const commits = goneCommits(site, cited);
  const isCertain = commits.length > 0 && site.repository && !isShallow(site.repository);
  return new Set([...gonePaths(site, cited), ...(isCertain ? commits : [])].map(({ piece }) => piece));
}
