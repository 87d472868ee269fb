import type { CommitMessage } from "../../git/history/messages.js";
import { type IndexInput, indexEntry } from "../../search/catalog/indexing.js";
import type { ParsedFile } from "../../search/catalog/source-contents.js";
import { recordId } from "../formats/foreign-file.js";
import { opening } from "../formats/gist.js";
import { asEntry } from "../formats/record.js";

// commitlore keeps a record in the trailers of the commit that made the change, or in a note on it.

const ALL_TRAILERS = /^(?:[A-Za-z][A-Za-z\d-]*:.*(?:\n[ \t].*)*(?:\n|$))+$/;
const RECORD_ID = /^r-[a-z\d]{6,}$/;

/** The ids of the records that these commits' messages have. */
export function declaredIds(commits: readonly CommitMessage[]): Set<string> {
  return new Set(commits.flatMap(blocksOf).flatMap((block) => idIn(block) ?? []));
}

/** One whose `Expires` is a day before `today` does not hold. A note may not change a record that is `declared`. */
export function recordsOf(commit: CommitMessage, today: string, declared: ReadonlySet<string>): ParsedFile["entries"] {
  const own = blocksOf(commit);
  const noted = paragraphsOf(commit.note).filter(
    (block) => ALL_TRAILERS.test(block) && !declared.has(idIn(block) ?? "") && !own.includes(unfolded(block)),
  );
  const records = [
    ...own.map((block) => recordIn(block, recordId(commit.id), commit, today)),
    ...noted.map(unfolded).map((block) => recordIn(block, recordId(commit.id, block), commit, today)),
  ];
  return records.flatMap((record) => (record ? indexEntry(record) : []));
}

const paragraphsOf = (text: string) => text.trim().split(/\n{2,}/);
const unfolded = (block: string) => block.replaceAll(/\n[ \t]+/g, " ").trim();
const idIn = (block: string) => /^Record-Id: *(\S+)/m.exec(block)?.[1];

/** A squash leaves the records of its commits in earlier paragraphs, which count if they have an id. */
function blocksOf({ body, trailers }: CommitMessage): string[] {
  const earlier = paragraphsOf(body)
    .slice(0, trailers ? -1 : undefined)
    .filter((paragraph) => idIn(paragraph) && ALL_TRAILERS.test(paragraph));
  return [...earlier, trailers].map(unfolded);
}

function recordIn(
  block: string,
  fallbackId: string,
  { subject, date, paths }: CommitMessage,
  today: string,
): IndexInput | undefined {
  const values = (key: string) =>
    [...block.matchAll(new RegExp(`^${key}: *(.+)`, "gm"))].map(([, value = ""]) => value.trim());
  const ids = (key: string) => values(key).filter((value) => RECORD_ID.test(value));
  const [warnings, ruledOut, limits] = [values("Warn"), values("Ruled-out"), values("Limit")];
  const said = [
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...ruledOut.map((one) => `Ruled out: ${one.replace(/(?<! ) *\| *(.*)/, " ($1)")}`),
    ...limits.map((limit) => `Limit: ${limit}`),
  ];
  if (said.length === 0 && ids("Supersedes").length === 0) return undefined;
  const hasExpired = values("Expires").some((value) => /^\d{4}-\d\d-\d\d$/.test(value) && value < today);
  return asEntry({
    id: ids("Record-Id")[0] ?? fallbackId,
    kind: warnings.length > 0 ? "pitfall" : ruledOut.length > 0 ? "decision" : "fact",
    title: subject,
    gist: opening(said.flatMap((one) => [one.replace(/[.!?]?$/, "."), ""])),
    body: [...said, ...values("Unverified"), ...paths].join("\n"),
    status: hasExpired ? "deprecated" : undefined,
    at: date,
    evidence: values("Evidence"),
    supersedes: ids("Supersedes"),
    buildsOn: ids("Follows"),
  });
}
