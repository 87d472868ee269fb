import { codeInWorkTree } from "../../freshness/code/work-tree.js";
import { type CitationState, goneCitations, judgeCitations } from "../../freshness/following/paths.js";
import { unknownObjects } from "../../git/history/activity.js";
import { isShallow } from "../../git/shallow.js";
import { parseDocument } from "../../markdown/document.js";
import { type Citation, citationsOf } from "../../model/entry/citations.js";
import { citationsIn } from "../document/citations.js";
import type { Site } from "./site.js";

/** The cited commits that this clone does not have. */
export function goneCommits<T extends Citation>({ repository }: Site, cited: readonly T[]): T[] {
  const commits = cited.filter(({ form }) => form === "commit");
  const unknown = repository && unknownObjects(repository.git, [...new Set(commits.map(({ ref }) => ref))]);
  return commits.filter(({ ref }) => unknown?.has(ref));
}

/** The paths that a document cites, with the state of each. */
export function pathsCitedBy(site: Site, from: string, text: string): { ref: string; state: CitationState }[] {
  const cited = new Map(citationsIn(parseDocument(text)).map((one) => [`${one.form} ${one.ref}`, { ...one, from }]));
  return judgeCitations(codeInWorkTree(site), [...cited.values()]);
}

/** The evidence that names a path or commit which is not there. A shallow clone cannot tell about commits. */
export function missingEvidence(site: Site, evidence: readonly string[]): Set<string> {
  const cited = evidence.flatMap((piece) =>
    citationsOf({ text: "", evidence: [piece] }).map((one) => ({ ...one, from: "-", piece })),
  );
  const commits = goneCommits(site, cited);
  const isCertain = commits.length > 0 && site.repository && !isShallow(site.repository);
  return new Set(
    [...goneCitations(codeInWorkTree(site), cited), ...(isCertain ? commits : [])].map(({ piece }) => piece),
  );
}
