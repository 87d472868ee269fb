import { type Document, parseDocument } from "../../markdown/document.js";
import { readFrontMatter, readLeniently, writtenKeys } from "../../markdown/front-matter.js";
import { type Section, sectionTree } from "../../markdown/sections.js";
import { DECAYS, ENTRY_ID_DIGITS } from "../../model/entry/entry.js";
import { type IndexInput, indexEntry } from "../../search/catalog/indexing.js";
import type { ParsedFile } from "../../search/catalog/source-contents.js";
import { findDate } from "../../text/dates.js";
import { shortHash } from "../../text/hash.js";
import { flawIn } from "./flaws.js";

/** A Markdown file that another tool or a person keeps. */
export interface ForeignFile {
  path: string;
  /** Without its folder and extension. */
  name: string;
  document: Document;
  /** All of it. Where one heading stands over the rest, that is its heading. */
  top: Section;
  /** The values of these front matter keys. */
  values(...keys: string[]): string[];
  /** The day that it was written, as its front matter or its name says. */
  created: string | undefined;
  /** The day of its own "last updated". */
  updated: string | undefined;
}

const UPDATED_KEY = /^(last)?(updated?|modified|mod|revised|reviewed|verified)(at|on|date)?$/;
export const UPDATED_LINE =
  /^[^\p{L}\p{N}]*(?:(?:last|date)[ _-]?(?:updated?|modified|revised|reviewed|verified|edited)|updated|modified|(?:status |current )?as of)(?![a-z])/iu;
const UPDATED_WITHIN_LINE = /\blast[ _-](?:updated|modified)\b.*/i;
const TOML_LINE = /^(title|description|status|date|updated|lastmod) *= *["']?(.*[^\s"']|)/;
const FOOTER_LINES = 4;

export function openFile(text: string, path: string): ForeignFile {
  const document = parseDocument(text);
  const toml = tomlFrontMatter(document);
  const data = { ...toml?.data, ...readLeniently(text, "description") };
  // Where the YAML is invalid, a quoted `kb_id` has never been the entry's id, and ids must not change.
  const writtenId = writtenKeys(text).findLast(({ key, nested }) => key === "kb_id" && !nested)?.value;
  if (writtenId !== data.kb_id && readFrontMatter(text).status === "invalid") data.kb_id = writtenId;
  const isGiven = (value: unknown): value is string => typeof value === "string" && !/^(|~|null|none)$/i.test(value);
  const values = (...keys: string[]) => keys.flatMap((key) => [data[key]].flat().filter(isGiven));
  const name = path.replace(/^.*[\\/]/s, "").replace(/\.\w+$/, "");
  const top = topOf(sectionTree(toml?.document ?? document));
  const updatedKeys = Object.keys(data).filter((key) => UPDATED_KEY.test(key.toLowerCase().replaceAll(/[ _-]/g, "")));
  return {
    path,
    name,
    document,
    top,
    values,
    created: findDate([...values("date", "created", "created_at"), name].join(" "), "compact")?.date,
    updated: [...values(...updatedKeys), ...updatedLines(document, top)].map(dayWithYear).find(Boolean),
  };
}

/** A site generator's `+++` block, and the document without it: its comments would pass for headings. */
function tomlFrontMatter(document: Document): { data: Record<string, unknown>; document: Document } | undefined {
  const { lines, blocks } = document;
  const end = lines.findIndex((line, index) => index > 0 && line.trimEnd() === "+++") + 1;
  if (lines[0]?.trimEnd() !== "+++" || end === 0) return undefined;
  const pairs = lines.slice(0, end).flatMap((line) => {
    const [, key, value] = TOML_LINE.exec(line) ?? [];
    return key ? [[key, value]] : [];
  });
  const rest = { ...document, frontMatter: { start: 0, end }, blocks: blocks.filter((block) => block.start >= end) };
  return { data: Object.fromEntries(pairs), document: rest };
}

function topOf(root: Section): Section {
  const [first, second] = root.children;
  const hasProse = root.blocks.some(({ type }) => type === "list" || type === "table");
  return first?.heading?.level === 1 && !second && !hasProse ? { ...first, start: root.start } : root;
}

/** Further down than the opening, and above the last lines, such a line speaks of its section and not of the file. */
function updatedLines({ lines }: Document, top: Section): string[] {
  const [first] = top.children;
  const isStamp = UPDATED_LINE.test(first?.heading?.text ?? "");
  const opening = lines.slice(top.start, first?.start ?? top.start + 20);
  // A heading such as "Last updated" has its date beside it or under it.
  const underHeading = first && isStamp ? [lines.slice(first.start, first.start + 3).join(" ")] : [];
  const footer = lines.filter((line) => line.trim()).slice(-FOOTER_LINES);
  return [
    ...[...opening, ...underHeading].flatMap((line) =>
      UPDATED_LINE.test(line) ? line : (UPDATED_WITHIN_LINE.exec(line)?.[0] ?? []),
    ),
    ...footer.filter((line) => UPDATED_LINE.test(line) && /^[^a-z]*last/i.test(line)),
  ];
}

/** "May 3" alone could be of any year. */
function dayWithYear(text: string): string | undefined {
  const found = findDate(text, "compact") ?? findDate(text, "partial");
  return found && /\d{4}/.test(found.dayText) ? found.date : undefined;
}

/** The id of a record that is a whole file, or that has this name in one. */
export function recordId(path: string, name?: string): string {
  return shortHash(name === undefined ? path : `${path}\n# ${name}`, ENTRY_ID_DIGITS);
}

/** What has no date or decay of its own takes its file's. */
export function contentsOf(file: ForeignFile, found: readonly IndexInput[]): ParsedFile {
  const decay = DECAYS.find((one) => file.values("decay").includes(one));
  const entries = found
    .filter(({ text }) => text !== "")
    .map((one) => indexEntry({ ...one, decay: decay ?? one.decay }, file.updated ?? file.created));
  const flaw = flawIn(file.document);
  return {
    entries,
    problem:
      flaw && `${file.path} ${flaw}, so some of it may be misread. Correct it, or list it in \`sources.exclude\`.`,
  };
}
