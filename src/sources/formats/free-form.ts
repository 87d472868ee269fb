import { containsLine } from "../../markdown/lines.js";
import { parseListItem } from "../../markdown/list-item.js";
import { allSections, headingKey, listItems } from "../../markdown/sections.js";
import type { Kind } from "../../model/entry/entry.js";
import type { IndexInput } from "../../search/catalog/indexing.js";
import { outlineText } from "../../text/compare.js";
import { findDate } from "../../text/dates.js";
import type { ForeignFile } from "./foreign-file.js";
import { kindSuggestedBy } from "./foreign-kinds.js";
import { readPassages } from "./foreign-passages.js";
import { withoutLinks } from "./gist.js";
import { captionsIn, holdsNoMemory, saysNothing } from "./no-memory.js";
import { fileRecord } from "./record.js";
import { hasParts, isDetail, isTitledRecord } from "./record-parts.js";
import { kindByParts, recordsIn } from "./record-sections.js";

const HAND_OFF = /hand[-_ ]?(off|over)/i;
/** The last word of the name of a file that holds many things. */
const COLLECTION =
  /(^| )(lessons( learn\w+)?|learnings|gotchas|pitfalls|decisions|conventions|patterns|issues|risks|notes|memory|log|register|status|context|progress|practices)$/;
/** The last word of the name of a file that makes one statement, however many points that has. */
const STATEMENT = /(^| )(vision|mission|charter)$/;
const SETTING = /^[-*+] [a-z][\w.-]*: +(\d+|true|false)\s*(#|$)/;
const FEWEST_SETTINGS = 4;
const REASON = /^\*\*Why:\*\*/;
/** How much of a passage a record's text must have to count as showing it. */
const OPENING_CHARACTERS = 40;

/** What a tool's format says about its files. */
interface KnownForm {
  kind?: Kind | undefined;
  /** Each heading of this level begins a record. */
  recordLevel?: number;
}

/** Markdown in no known format: one record, or the records in it and the passages between them. */
export function readFreeForm(file: ForeignFile, format: KnownForm = {}): IndexInput[] {
  const { name, path, document, top, values } = file;
  const kind = format.kind ?? kindOf(file);
  const context = [name, ...values("title", "description")].join(" ");
  const passages = readPassages(document, { idSeed: path, kind, context });
  if (holdsNoMemory(file, passages)) return passages.map(notShown);
  const title = values("title")[0] ?? (top.heading ? undefined : values("description")[0]);
  const isCut =
    allSections(top).some(({ heading }) => heading?.level === format.recordLevel && heading) &&
    !hasParts(document, top) &&
    !isTitledRecord(document, top);
  const records =
    !isCut && isOneRecord(file)
      ? [fileRecord(file, { kind: kindByParts(document, top) ?? kind, start: top.start, ...(title && { title }) })]
      : recordsIn(file, kind, format.recordLevel);

  const isIn = ({ start = 0, end = 0 }: IndexInput, passage: IndexInput) =>
    containsLine({ start, end }, passage.start ?? 0);
  const loose = passages.filter((passage) => !records.some((record) => isIn(record, passage)));
  const captions = captionsIn(file);
  const noise = loose.filter((passage) => captions.has(passage.start) || saysNothing(file, passage));
  const found = [
    ...records.flatMap((record) => {
      const own = passages.filter((passage) => isIn(record, passage));
      return own.length > 0 ? withPassages(record, own) : [];
    }),
    ...loose.filter((passage) => !noise.includes(passage)),
  ];
  return [...found.sort((a, b) => (a.start ?? 0) - (b.start ?? 0)), ...noise.map(notShown)];
}

/** What is not shown can still be referred to. */
export function notShown(found: IndexInput): IndexInput {
  return { ...found, supersededBy: "", status: undefined, context: undefined };
}

/** A file that is one record, whatever its layout. */
export function wholeFile(file: ForeignFile, given: Parameters<typeof fileRecord>[1]): IndexInput {
  const passages = readPassages(file.document, { idSeed: file.path, kind: given.kind, context: "" });
  return withPassages(fileRecord(file, given), passages);
}

/** A record answers to the ids of its passages. One that is a single passage has that id. */
function withPassages(record: IndexInput, passages: readonly IndexInput[]): IndexInput {
  const [only, second] = passages;
  if (only && !second) return { ...record, id: only.id };
  const plain = (text: string) => outlineText(withoutLinks(text)).replaceAll(/[^\p{L}\p{N}]/gu, "");
  const shown = plain(record.text);
  // A short passage has its heading before it, which the record may leave out.
  const isShown = ({ text }: IndexInput) =>
    [text, text.replace(/^[^\n]*?: /, "")].some(
      (one) => !isDetail(text) && shown.includes(plain(one).slice(0, OPENING_CHARACTERS)),
    );
  const ids = (some: readonly IndexInput[]) => (some.length > 0 ? some.map(({ id }) => id) : undefined);
  return {
    ...record,
    shownPassages: ids(passages.filter(isShown)),
    otherPassages: ids(passages.filter((one) => !isShown(one))),
  };
}

function kindOf({ name, path, values }: ForeignFile): Kind {
  const folder = path.split(/[\\/]/).at(-2) ?? "";
  const suggested = kindSuggestedBy(values("type", "category")[0] ?? "") ?? kindSuggestedBy(name);
  if (HAND_OFF.test(`${folder}/${name}`)) return "status";
  return suggested ?? kindSuggestedBy(folder) ?? (/context$/i.test(name) ? "status" : "note");
}

/** `lessons-learned` is, and `0012-rotate-the-audit-log` is not. */
export function isNamedAsCollection(name: string): boolean {
  const words = headingKey(name);
  return COLLECTION.test(words) && words.split(" ").length < 4 && !/^\D{0,9}\d/.test(name);
}

function isOneRecord({ name, path, document, top, values }: ForeignFile): boolean {
  if ((hasParts(document, top) || isTitledRecord(document, top)) && !isNamedAsCollection(name)) return true;
  const sections = allSections(top).slice(1);
  const dated = sections.filter(({ heading }) => findDate(heading?.text ?? "", "compact"));
  const isCollection = dated.length > 1 || sections.filter((one) => hasParts(document, one)).length > 1;
  const hasTasks = document.lines.some((line) => parseListItem(line).checkbox);
  if (isCollection) return false;
  const items = allSections(top).flatMap(listItems);
  const settings = items.filter(({ start }) => SETTING.test(document.lines[start] ?? "")).length;
  const isOfSettings = settings >= FEWEST_SETTINGS && 2 * settings > items.length;
  if (!hasTasks && (isOfSettings || STATEMENT.test(headingKey(name)))) return true;
  if (HAND_OFF.test(path.split("/").slice(-2).join("/"))) return true;
  // A file that is named for a day and nothing else is that day's notes on anything.
  const day = findDate(name, "compact");
  if (day) return day.dayText !== name;
  const opensWithProse = top.blocks.find(({ type }) => type !== "html")?.type === "paragraph";
  const isOneText = sections.length === 0 && opensWithProse && !hasTasks;
  // Claude Code's notes close with one reason, which is that of the whole note and not of its last item.
  const reasons = allSections(top).flatMap(({ blocks }) => blocks.filter(({ text }) => REASON.test(text)));
  if ((isOneText || (reasons.length === 1 && !hasTasks)) && values("description").length > 0) return true;
  if (isNamedAsCollection(name)) return false;
  if (values("title").length > 0 || (isOneText && top.heading)) return true;
  const isInFolderOfRecords = ["decision", "pitfall"].includes(kindSuggestedBy(path.split("/").at(-2) ?? "") ?? "");
  return isInFolderOfRecords && !hasTasks && (top.heading?.text.split(" ").length ?? 0) > 3;
}
