import { posix } from "node:path";
import { isHeadingLine } from "../../markdown/heading-line.js";
import { linesIn } from "../../markdown/lines.js";
import { headingKey, type Section } from "../../markdown/sections.js";
import { type Kind, MAX_ENTRY_CHARACTERS } from "../../model/entry/entry.js";
import type { IndexInput } from "../../search/catalog/indexing.js";
import { isRetired, type RecordStatus } from "../../search/catalog/source-contents.js";
import { outlineText } from "../../text/compare.js";
import { findDate } from "../../text/dates.js";
import { shorten } from "../../text/display.js";
import { sentencesOf } from "../../text/sentences.js";
import { beginsWithTitle } from "../../text/titles.js";
import { type ForeignFile, recordId } from "./foreign-file.js";
import { visibleText } from "./foreign-passages.js";
import { gistOf, opening, withoutLinks } from "./gist.js";
import { DECISION_PART, detailNamed, partNamed, proseUnder } from "./record-parts.js";

const STATUSES: [RegExp, RecordStatus][] = [
  [/^(partial\w*|partly) |^[a-z]+[ -](in[ -]part|partial)/i, "accepted"],
  [/^(supersed|superced|replaced)/i, "superseded"],
  [/^(rejected|declined|withdrawn|abandoned|cancell?ed)/i, "rejected"],
  [/^(deprecated|obsolete|retired|archived|reverted|moot)/i, "deprecated"],
  [/^(proposed|proposal|draft|pending|under review|in review)/i, "proposed"],
  [/^(accepted|approved|adopted|active|decided|implemented|amended)/i, "accepted"],
];
const TITLE_CHARACTERS = 100;
const STRUCK_OUT = /^~~.*~~/;
const LEADING_DATE = /^\W*\d{4}-\d\d-\d\d(?:[-T ][\d:.]{4,}Z?)?[^\p{L}\p{N}`*_"'./#@]*(?=\S)/u;
const NUMBERED_TITLE = /^\W*([A-Z]{1,8})[-_ ]?0*(\d{1,5})(?![\w.]\w|-\d)/;
const RELATIVE_LINK = /\]\((\.\.?\/[^()\s#]*)(?:#[^()\s]*)?\)/g;

/** What any record is made of. `body` is searched and cited, and not shown. */
export interface RecordInput extends Partial<Omit<IndexInput, "text" | "context" | "status">> {
  id: string;
  kind: Kind;
  gist: string;
  body?: string | undefined;
  /** In the record's own words. */
  status?: string | undefined;
}

/** A record as an entry: shown by its title and gist, and not at all once its status says that it does not hold. */
export function asEntry({ gist, body, status: said = "", ...record }: RecordInput): IndexInput {
  const { title = "", supersededBy } = record;
  const named = STATUSES.find(([sign]) => sign.test(said.replace(/^[^\p{L}\p{N}]+/u, "")))?.[1];
  const repeatsTitle = outlineText(gist).startsWith(outlineText(title.replace(/…$/, "")));
  const lead = repeatsTitle && gist ? "" : title.replace(/[.:]$/, "");
  return {
    evidence: [],
    supersedes: [],
    buildsOn: [],
    ...record,
    text: shorten([lead, gist].filter(Boolean).join(": "), MAX_ENTRY_CHARACTERS),
    context: body,
    status: statusOf(record, named),
    supersededBy: supersededBy ?? (isRetired({ status: named }) ? "" : undefined),
  };
}

function statusOf(
  { kind, supersededBy }: Pick<RecordInput, "kind" | "supersededBy">,
  status?: RecordStatus,
): RecordStatus | undefined {
  if (isRetired({ status })) return status;
  if (supersededBy !== undefined) return "superseded";
  // A hand-off that calls itself active does not stay so, as an accepted decision does.
  return kind === "status" ? undefined : status;
}

/** The record that a section is. `given` has what its file or its format knows better. */
export function sectionRecord(
  file: ForeignFile,
  section: Section,
  given: Partial<RecordInput> & { kind: Kind },
): IndexInput {
  const { document, path } = file;
  const heading = section.heading?.text ?? "";
  const prose = proseUnder(document, section);
  const written = given.title ?? titleIn(heading);
  const gist = gistUnder(written, withoutPart(prose, /^status$/));
  const title = tellsNothing(written) ? shorten(sentencesOf(gist)[0] ?? written ?? "", TITLE_CHARACTERS) : written;
  const isStruckOut = STRUCK_OUT.test(heading) || prose.some((line) => /^[^\w~]*~~\W*superseded/i.test(line));
  const [, prefix, number] = NUMBERED_TITLE.exec(written ?? "") ?? [];
  const names = new Set([...(given.names ?? []), ...(prefix ? [`${prefix}-${number}`] : [])]);
  const status = detailNamed(prose, /^status$/);
  return asEntry({
    id: recordId(path, outlineText(heading)),
    start: section.heading?.start ?? section.start,
    end: section.end,
    lastLine: section.end,
    gist,
    evidence:
      detailNamed(prose, /^files$/)
        ?.replaceAll("`", "")
        .split(/, */) ?? [],
    ...given,
    names: names.size > 0 ? [...names] : undefined,
    title,
    status: given.status ?? (isStruckOut ? "superseded" : status),
    at:
      findDate(detailNamed(prose, /^(date|created)$/) ?? /\bdate\b.*/i.exec(status ?? "")?.[0] ?? heading, "compact")
        ?.date ?? given.at,
    body: [given.body, heading, withLinksFromTop(bodyOf(file, section), path)].filter(Boolean).join("\n"),
  });
}

function gistUnder(title: string | undefined, prose: readonly string[]): string {
  const decision = opening(partNamed(prose, DECISION_PART) ?? [], Infinity);
  if (!title || !beginsWithTitle(decision, title)) return gistOf(prose);
  const reason = opening(partNamed(prose, /^rationale$/) ?? []);
  if (reason) return opening([decision.replace(/[.!?]?$/, "."), "", reason]);
  // `reconcile` titles a record with the first words of an entry, and its copy is known by the whole of them.
  return decision;
}

/** Such as "Session 2026-05-03" and "Context". */
function tellsNothing(title: string | undefined): boolean {
  const words = title?.replace(findDate(title, "compact")?.text ?? "", "").match(/\p{L}{2,}/gu) ?? [];
  return (
    title !== undefined &&
    words.every((word) => /^(session|log|notes?|entry|context|utc)$/i.test(word)) &&
    /\p{L}{2}|\d{4}/u.test(title)
  );
}

/** The record that a whole file is. */
export function fileRecord(file: ForeignFile, given: Partial<RecordInput> & { kind: Kind }): IndexInput {
  const { path, name, top, values } = file;
  const first = top.heading ?? top.children.find(({ heading }) => heading?.level === 1)?.heading;
  return sectionRecord(file, top, {
    id: recordId(path),
    title: values("title")[0] ?? titleIn(first?.text ?? ""),
    status: values("status")[0],
    at: file.created,
    ...given,
    body: [name, ...values("description", "summary", "tags", "topics"), given.body ?? ""].join("\n"),
  });
}

export function bodyOf({ document }: ForeignFile, { heading, start, end }: Section): string {
  return visibleText(linesIn(document, { start: heading?.end ?? start, end }));
}

export function titleIn(heading: string): string | undefined {
  const plain = withoutLinks(visibleText([heading])).replaceAll(/~~|(?<! ) *\{#[\w-]+\}$/g, "");
  return plain.replace(LEADING_DATE, "").trim() || undefined;
}

/** Without the heading of this name and the first paragraph under it. */
function withoutPart(prose: readonly string[], name: RegExp): string[] {
  const start = prose.findIndex((line) => isHeadingLine(line) && name.test(headingKey(line)));
  if (start < 0) return [...prose];
  const end = prose.findIndex(
    (line, index) => index > start && (isHeadingLine(line) || (index > start + 1 && !line.trim())),
  );
  return [...prose.slice(0, start), ...(end < 0 ? [] : prose.slice(end))];
}

function withLinksFromTop(body: string, path: string): string {
  return body.replaceAll(RELATIVE_LINK, (_, target: string) => `](${posix.join(path, "..", target)})`);
}
