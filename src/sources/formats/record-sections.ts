import type { Block, Document } from "../../markdown/document.js";
import { parseListItem } from "../../markdown/list-item.js";
import { headingKey, listItems, type Section } from "../../markdown/sections.js";
import type { Kind } from "../../model/entry/entry.js";
import { kindNamed } from "../../model/entry/kinds.js";
import type { IndexInput } from "../../search/catalog/indexing.js";
import { findDate } from "../../text/dates.js";
import { isUnspaced } from "../../text/words.js";
import { type ForeignFile, recordId } from "./foreign-file.js";
import { kindSuggestedBy, kindUnder } from "./foreign-kinds.js";
import { SKIPPED_SECTION } from "./foreign-passages.js";
import { sectionRecord, titleIn } from "./record.js";
import {
  CORE_PARTS,
  hasContextAndPoints,
  hasParts,
  hasSignature,
  isSubPoint,
  isTitledRecord,
  partNamed,
  proseUnder,
  withAppendedApart,
  withPartsNested,
} from "./record-parts.js";

/** A longer list under one heading is a list of separate things. */
const MOST_POINTS = 8;
const NUMBERED = /^[^\p{L}\w]*(\p{L}+[-_ ]?)?\d+[.:)]? /u;

/** The sections of a file that are each one lesson, decision or note. */
export function recordsIn(file: ForeignFile, fileKind: Kind, recordLevel?: number): IndexInput[] {
  const { document } = file;
  const found: IndexInput[] = [];
  const ids = new Set<string>();
  function visit(
    section: Section,
    outerKind: Kind,
    outerDate: string | undefined,
    context: string,
    parent?: string,
  ): void {
    const title = section.heading?.text ?? "";
    if (SKIPPED_SECTION.test(headingKey(title))) return;
    const at = findDate(title, "compact")?.date ?? outerDate;
    const suggested = kindSuggestedBy(title);
    const isOfLevel = section.heading && section.heading.level === recordLevel && !kindNamed(title);
    if (section === file.top || !(isOfLevel || isRecord(document, section, outerKind))) {
      const isSubject = section !== file.top && !isSubPoint(section) && !suggested;
      const subject = isSubject ? titleIn(title) : parent;
      for (const child of withPartsNested(section.children).flatMap((one) => withAppendedApart(document, one)))
        visit(child, kindUnder(title, outerKind), at, `${context} ${title}`, subject);
      return;
    }
    // In a file of lessons, "Stale cache state" is a lesson and no status.
    const kind = outerKind === "note" ? (suggested ?? kindByParts(document, section) ?? outerKind) : outerKind;
    const shown = parent && title && isSubPoint(section) ? `${parent}, ${titleIn(title)}` : titleUnder(file, title);
    const record = sectionRecord(file, section, { kind, at, body: context, title: shown });
    const isTaken = ids.has(record.id);
    ids.add(record.id);
    found.push(isTaken ? { ...record, id: recordId(file.path, `${title}\n${record.text}`) } : record);
  }
  visit(file.top, fileKind, undefined, file.name);
  // A log may have a record twice, as it was proposed and as it was approved. The later copy says where it stands.
  const latest = new Map(found.filter(({ status }) => status).map((record) => [record.text, record]));
  return found.map((record) => {
    const later = record.status === "proposed" ? latest.get(record.text) : undefined;
    return later ? { ...record, status: later.status, supersededBy: later.supersededBy } : record;
  });
}

/** In a file about one subject, a heading such as "Commands" needs the file's title before it. */
function titleUnder({ top }: ForeignFile, heading: string): string | undefined {
  const [subject, own] = [titleIn(top.heading?.text ?? ""), titleIn(heading)];
  const isShort =
    own !== undefined && own.split(" ").length < 5 && !findDate(heading, "compact") && !NUMBERED.test(own);
  const isSubject =
    subject &&
    subject.split(" ").length < 6 &&
    !kindSuggestedBy(subject) &&
    !/\b(notes|(project|agent) (memory|context))$/i.test(subject);
  return isShort && isSubject ? `${subject}, ${own}` : own;
}

export function kindByParts(document: Document, section: Section): Kind | undefined {
  if (!hasParts(document, section)) return undefined;
  const prose = proseUnder(document, section);
  const core = CORE_PARTS.findIndex((name) => partNamed(prose, name));
  return (["decision", "pitfall", "pitfall"] as const)[core];
}

function isRecord(document: Document, section: Section, kind: Kind): boolean {
  const { heading, blocks, children } = section;
  const title = heading?.text ?? "";
  if (kindNamed(title)) return false;
  const isSigned = (one: Section) => hasSignature(document, one);
  if (hasParts(document, section) || (isSigned(section) && !children.some(isSigned) && !kindSuggestedBy(title)))
    return true;
  const date = findDate(title, "compact");
  if (isTitledRecord(document, section) || (hasContextAndPoints(section) && !date)) return true;
  const words = wordsIn(title.replace(date?.text ?? "", "").replaceAll(/\([^()]*\)/g, ""));
  const items = listItems(section);
  // An open item is ticked by itself, and so is a row of a register closed.
  const hasTasks = items.some(({ start }) => parseListItem(document.lines[start] ?? "").checkbox);
  if (children.length > 0 || blocks.length === 0 || words.length === 0 || hasTasks) return false;

  const namesKind = kindSuggestedBy(title) !== undefined;
  // `**Last review:** May` means little without the other values of its status.
  const isValue = ({ start }: Block) => /^[-*+] \*\*[\w ]{1,30}:\*\* /.test(document.lines[start] ?? "");
  if (kindSuggestedBy(title) === "status" && items.length > 2 && items.every(isValue)) return true;
  if (items.length > 0 && namesKind && words.length < 4) return false;
  const isLesson = kind === "pitfall" || kind === "decision";
  const states = words.length > (isLesson ? 3 : 5) || (isLesson && NUMBERED.test(title) && words.length > 2);
  if (date || (states && items.length <= MOST_POINTS)) return true;
  // Under a short heading, prose is about one thing, and so is a list that the prose leads in to.
  const isLedIn = (index: number) => /:[^\w:]*$/.test(blocks[index - 1]?.text ?? "") && items.length <= MOST_POINTS;
  const isLoose = blocks.some(({ type }, index) => type === "table" || (type === "list" && !isLedIn(index)));
  return blocks[0]?.type === "paragraph" && !isLoose;
}

/** In a script that has no spaces, two characters count as a word. */
function wordsIn(heading: string): string[] {
  const words = headingKey(heading).match(/(?<!\S)[^\s\p{L}]*\p{L}\S*/gu) ?? [];
  return words.flatMap((word) => (isUnspaced(word) ? (word.match(/.{1,2}/gu) ?? []) : word));
}
