import type { CommitMessage } from "../../git/history/messages.js";
import { type IndexInput, indexEntry } from "../../search/catalog/indexing.js";
import type { ParsedFile } from "../../search/catalog/source-contents.js";
import { recordId } from "../formats/foreign-file.js";
import { opening } from "../formats/gist.js";
import { asEntry } from "../formats/record.js";

// commitlore keeps a record in the trailers of the commit that made the change.

const ALL_TRAILERS = /^(?:[A-Za-z][A-Za-z\d-]*:.*(?:\n[ \t].*)*(?:\n|$))+$/;
const RECORD_ID = /^r-[a-z\d]{6,}$/;

/** One whose `Expires` is a day before `today` does not hold. */
export function recordsOf(commit: CommitMessage, today: string): ParsedFile["entries"] {
  // A squash leaves the records of its commits in earlier paragraphs, which count if they have an id.
  const earlier = commit.body
    .trim()
    .split(/\n{2,}/)
    .slice(0, commit.trailers ? -1 : undefined)
    .filter((paragraph) => /^Record-Id:/m.test(paragraph) && ALL_TRAILERS.test(paragraph));
  return [...earlier, commit.trailers].flatMap((block) => {
    const record = recordIn(block.replaceAll(/\n[ \t]+/g, " "), commit, today);
    return record ? indexEntry(record) : [];
  });
}

function recordIn(block: string, { id, subject, date, paths }: CommitMessage, today: string): IndexInput | undefined {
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
    id: ids("Record-Id")[0] ?? recordId(id),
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
