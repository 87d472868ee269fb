import { type Document, parseDocument } from "../../markdown/document.js";
import { readFrontMatter, readLeniently, writtenKeys } from "../../markdown/front-matter.js";
import { linesIn } from "../../markdown/lines.js";
import { findSection } from "../../markdown/sections.js";
import { DECAYS, ENTRY_ID_DIGITS, MAX_ENTRY_CHARACTERS } from "../../model/entry/entry.js";
import { readAnchor } from "../../model/session/anchor.js";
import { DETACHED } from "../../model/session/marker.js";
import { type IndexInput, indexEntry } from "../../search/indexing.js";
import type { ParsedFile, SessionSummary } from "../../search/source-contents.js";
import { findDate } from "../../text/dates.js";
import { shorten } from "../../text/display.js";
import { shortHash } from "../../text/hash.js";
import { kindSuggestedBy } from "./foreign-kinds.js";
import { readPassages, visibleText } from "./foreign-passages.js";

interface ForeignFile {
  path: string;
  /** Without its folder and extension. */
  name: string;
  document: Document;
  /** A front matter key's values. */
  values(key: string): string[];
}

const DECISION_RECORD = /(^|\/)((adrs?|[\w-]*decisions|decision-records)\/\d|adr[-_]?\d)[^/]*$/i;
const SUPERSEDES_LINK = /^\W*Supersedes\W+\[[^\]\n]*\]\((?:\.\/)?([^()/\s]+)\)/gim;
const NO_LONGER_HOLDS = /^\W*(superseded|deprecated|rejected|withdrawn|obsolete)/i;

/**
 * Memory that another tool or a person keeps. A knowledge base entry or a decision record is one entry; any other
 * file gives one for each passage.
 */
export function readForeignFile(text: string, path: string): ParsedFile {
  const file = openFile(text, path);
  const { name, document, values } = file;
  const [type = ""] = [...values("type"), ...values("category")];
  const [decay] = DECAYS.filter((one) => values("decay").includes(one));
  const dated = [...["date", "created", "created_at"].flatMap(values), name];
  const at = findDate(dated.join(" "), "compact")?.date;
  const isDecisionRecord = DECISION_RECORD.test(path);
  if (isDecisionRecord || values("kb_id").length > 0 || /^KB-\d{8}/.test(name)) {
    const kind = isDecisionRecord ? "decision" : (kindSuggestedBy(type) ?? "note");
    // A knowledge base entry with no decay is of the medium class, whatever its type.
    const record = { ...readRecord(file), kind, decay: decay ?? (isDecisionRecord ? undefined : "medium") };
    const session = type === "session" ? summaryOf(file, record, at) : undefined;
    return { entries: record.text === "" ? [] : [indexEntry(record, at)], session };
  }
  const kind = kindSuggestedBy(type) ?? kindSuggestedBy(name) ?? (/context$/i.test(name) ? "status" : "note");
  const context = [name, ...values("title"), ...values("description")].join(" ");
  const passages = readPassages(document, { idSeed: path, kind, context });
  return { entries: passages.map((passage) => indexEntry({ ...passage, decay: passage.decay ?? decay }, at)) };
}

function openFile(text: string, path: string): ForeignFile {
  const document = parseDocument(text);
  const data = readLeniently(text);
  // Where the YAML is invalid, a quoted `kb_id` has never been the entry's id, and ids must not change.
  const writtenId = writtenKeys(text).findLast(({ key, nested }) => key === "kb_id" && !nested)?.value;
  if (writtenId !== data.kb_id && readFrontMatter(text).status === "invalid") data.kb_id = writtenId;
  const isGiven = (value: unknown): value is string => typeof value === "string" && !/^(|~|null|none)$/i.test(value);
  const name = path.replace(/^.*[\\/]/s, "").replace(/\.\w+$/, "");
  return { path, name, document, values: (key) => [data[key]].flat().filter(isGiven) };
}

function readRecord({ path, name, document, values }: ForeignFile): Omit<IndexInput, "kind"> {
  const heading = document.blocks.find(({ level }) => level === 1);
  const title = values("title")[0] ?? heading?.text;
  const textUnder = (...titles: string[]) => {
    const section = findSection(document, titles);
    return section && visibleText(linesIn(document, { start: section.heading?.end ?? 0, end: section.end }));
  };
  const start = heading?.end ?? document.frontMatter?.end ?? 0;
  const body = visibleText(linesIn(document, { start, end: document.lines.length }));
  const labelled = (label: string) => new RegExp(String.raw`^[-*+ ]*${label}\**:\**(.+)$`, "im").exec(body)?.[1];
  const status = values("status")[0] ?? textUnder("Status") ?? labelled("Status") ?? "";
  const gist = textUnder("Decision", "Decision Outcome");
  const linked = [...body.matchAll(SUPERSEDES_LINK)].map(([, file = ""]) => idOf(path.replace(/[^/]*$/, () => file)));
  const ids = (key: string) => values(key).flatMap((value) => value.split(/,\s*/));
  return {
    id: values("kb_id")[0]?.match(/^[\w.-]{1,100}$/)?.[0] ?? (/^KB-[\w.-]+$/.test(name) ? name : idOf(path)),
    text: shorten([title, gist || body].filter(Boolean).join(": "), MAX_ENTRY_CHARACTERS),
    context: gist ? body : undefined,
    at: findDate(labelled("Date") ?? "", "compact")?.date,
    evidence: [],
    supersedes: [...ids("supersedes"), ...linked],
    buildsOn: [...ids("builds_on"), ...ids("depends_on")],
    supersededBy: ids("superseded_by")[0] ?? (NO_LONGER_HOLDS.test(status) ? "" : undefined),
    start: heading?.start ?? start,
  };
}

function idOf(path: string): string {
  return shortHash(path, ENTRY_ID_DIGITS);
}

function summaryOf({ document, values }: ForeignFile, { id, text }: IndexInput, at = ""): SessionSummary {
  const [agent, anchor] = [values("author")[0], readAnchor(document)];
  const outcome = text.split(/^#+ Replay Anchor/m)[0];
  return { id, state: "finalized", branch: DETACHED, startedAt: at, agent, outcome, anchor, foreign: true };
}
