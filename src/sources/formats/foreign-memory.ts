import { usableId } from "../../model/naming.js";
import { readAnchor } from "../../model/session/anchor.js";
import { DETACHED } from "../../model/session/marker.js";
import type { IndexInput } from "../../search/catalog/indexing.js";
import type { ParsedFile, SessionSummary } from "../../search/catalog/source-contents.js";
import { findDate } from "../../text/dates.js";
import { contentsOf, type ForeignFile, openFile, recordId } from "./foreign-file.js";
import { kindSuggestedBy } from "./foreign-kinds.js";
import { isNamedAsCollection, readFreeForm, wholeFile } from "./free-form.js";
import { bodyOf, fileRecord } from "./record.js";
import { kindByParts } from "./record-sections.js";

/** These are records by their paths alone. */
const NAMED_AS_DECISION = /(^|\/)((adrs?|[\w-]*decisions|decision-records)\/\d|adr[-_]?\d)[^/]*$/i;
const NUMBERED_NAME = /^(?:([a-z]{1,8})[-_ ]?)?0*(\d{1,5})(?![a-z\d])/i;
const SUPERSEDES_LINK = /^[^\w\n]*Supersedes\W{1,20}\[[^[\]\n]*\]\((?:\.\/)?([^()/\s]+)\)/gim;

/** Memory that another tool or a person keeps in Markdown. Its shape says how it is read. */
export function readForeignFile(text: string, path: string): ParsedFile {
  const file = openFile(text, path);
  const { name, document, top, values } = file;
  const isNamedAsDecision = NAMED_AS_DECISION.test(path);
  if (isNamedAsDecision || values("kb_id").length > 0 || /^KB-\d{8}/.test(name)) {
    const [type = ""] = values("type", "category");
    // A knowledge base entry with no decay is of the medium class, whatever its type.
    const record = isNamedAsDecision
      ? fileRecord(file, decisionFacts(file))
      : fileRecord(file, { ...linksOf(file), kind: kindSuggestedBy(type) ?? "note", decay: "medium" });
    return { ...contentsOf(file, [record]), session: type === "session" ? summaryOf(file, record) : undefined };
  }
  const isNumberedDecision = numberOf(file) && kindSuggestedBy(path.split("/").at(-2) ?? "") === "decision";
  const isDecision = isNumberedDecision || (!isNamedAsCollection(name) && kindByParts(document, top) === "decision");
  return contentsOf(file, isDecision ? [wholeFile(file, decisionFacts(file))] : readFreeForm(file));
}

function decisionFacts(file: ForeignFile) {
  const number = numberOf(file);
  return { ...linksOf(file), kind: "decision" as const, ...(number && { names: [number] }) };
}

/** `ADR-42` for `0042-use-grpc.md`, and `RFC-7` for `rfc-007.md` or for `rfcs/007.md`. A date is no number. */
function numberOf({ name, path }: ForeignFile): string | undefined {
  const [, prefix, number] = NUMBERED_NAME.exec(name) ?? [];
  if (!number || findDate(name, "compact")?.index === 0) return undefined;
  const ofFolder = /(?:^|\/)\.?(rfc|rfd)s?\/[^/]*$/i.exec(path)?.[1];
  return `${(prefix ?? ofFolder ?? "ADR").toUpperCase()}-${number}`;
}

/** Its id, and the records that it refers to. */
function linksOf(file: ForeignFile): Pick<IndexInput, "id" | "supersedes" | "buildsOn" | "supersededBy"> {
  const { path, name, top, values } = file;
  const beside = (other: string) => recordId(path.replace(/[^/]*$/, () => other));
  const linked = [...bodyOf(file, top).matchAll(SUPERSEDES_LINK)].map(([, other = ""]) => beside(other));
  const ids = (...keys: string[]) => values(...keys).flatMap((value) => value.split(/,\s*/));
  return {
    id: usableId(values("kb_id")[0]) ?? (/^KB-[\w.-]+$/.test(name) ? name : recordId(path)),
    supersedes: [...ids("supersedes"), ...linked],
    buildsOn: ids("builds_on", "depends_on"),
    supersededBy: ids("superseded_by")[0],
  };
}

function summaryOf(file: ForeignFile, { id, title }: IndexInput): SessionSummary {
  const [agent, anchor] = [file.values("author")[0], readAnchor(file.document)];
  const outcome = [title, bodyOf(file, file.top).split(/^#+ Replay Anchor/m)[0]].filter(Boolean).join(": ");
  return {
    id,
    state: "finalized",
    branch: DETACHED,
    startedAt: file.created ?? "",
    agent,
    outcome,
    anchor,
    foreign: true,
  };
}
