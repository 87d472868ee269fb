import { withoutComments } from "../../markdown/comments.js";
import type { Block, Document } from "../../markdown/document.js";
import { headingOn, isHeadingLine } from "../../markdown/heading-line.js";
import { linesIn } from "../../markdown/lines.js";
import { blocksIn, headingKey, type Section, withoutSuffix } from "../../markdown/sections.js";
import { cellsIn } from "../../markdown/tables.js";
import { kindNamed } from "../../model/entry/kinds.js";

// A record has parts, such as Context and Decision. Each is under a heading, or after a label such as `**Fix:**`.

export const DECISION_PART = /^(the )?decision( outcome| made)?$/;
/** Beside a Context, these are the points of one record. By itself the heading stands over many records. */
export const POINTS_PART = /^(key |design )?decisions( made)?$/;
/** The parts that say what to do or to believe, the best first. */
export const CORE_PARTS = [
  DECISION_PART,
  /^(the |key )?(lesson( learned)?|learning|takeaway|rule|insight)$/,
  /^(the )?(solution|fix|resolution|workaround|guidance)$/,
  /^what$/,
];
const OTHER_PARTS =
  /^(the )?(context( and problem statement)?|background|problem( statement)?|issue|symptoms?|(root )?cause|mistake|what (happened|went wrong)|why|rationale|reason|consequences?|impact|application|how to apply|prevention|status)$/;
const CLOSING_PARTS =
  /^(alternatives|options|implementation|examples?|verification|validation|references|related)( \w+)?$/;
/** Labels that say something about a record, and nothing of its subject. */
const DETAILS =
  /^(status|date|created|(last )?(updated|modified)|(\w+ )?by|authors?|owners?|deciders|decision makers|agent|tags|confidence|severity|category|files|issues?|prs?|related( \w+)?|supersedes|superseded( by)?|sources?|id)$/;

const LABEL = /^(?:[-*+>] +)*(?:(\*\*|__)([^*:\n]{1,40})(?::\1|\1 ?:)|(\p{Lu}[\p{L} ]{1,24}):(?= |$)) */u;
const RECORD_TITLE = /^\W*(?:decision|lesson|learning|gotcha|pitfall)(?: [\w.#-]+)?(?::| [-–—]) +\S/i;

/** Where a code sample or a table stood. */
export const LEFT_OUT = "[…]";
const INLINE_CODE_CHARACTERS = 100;

/** What a reader sees under a section's heading, without code samples, tables and rules. */
export function proseUnder(document: Document, section: Section): string[] {
  const start = section.heading?.end ?? section.start;
  const lines: (string | undefined)[] = linesIn(document, { start, end: section.end });
  function visit(block: Block): void {
    if (block.end <= start || block.start >= section.end) return;
    const standIn = standInFor(document, block);
    if (standIn === undefined) return void block.children.forEach(visit);
    lines.fill(undefined, block.start - start, block.end - start);
    lines[block.start - start] = standIn;
  }
  blocksIn(document, { start, end: section.end }).forEach(visit);
  return withoutComments(lines.filter((line) => line !== undefined).join("\n")).split("\n");
}

function standInFor(document: Document, block: Block): string | undefined {
  if (block.type === "heading") return `${"#".repeat(block.level)} ${block.text.replaceAll("\n", " ")}`;
  if (block.type === "rule") return "";
  if (block.type === "html" && /^(\s*<\/?[a-z][^<>]*>)+\s*$/i.test(linesIn(document, block).join(" "))) return "";
  if (block.type === "table") return detailsInTable(linesIn(document, block)) || LEFT_OUT;
  if (block.type !== "fence" && block.type !== "code") return undefined;
  // One short line is a command that the sentence before it needs.
  const code = linesIn(document, block).slice(...(block.type === "fence" ? [1, -1] : []));
  const line = code.length === 1 ? (code[0] ?? "").trim() : "";
  return line && line.length < INLINE_CODE_CHARACTERS && !line.includes("`") ? `\`${line}\`` : LEFT_OUT;
}

/** Rows such as `| Status | Accepted |`, as labelled lines. */
function detailsInTable(rows: readonly string[]): string {
  const pairs = rows.map(cellsIn).filter((cells) => cells.length === 2 && DETAILS.test(headingKey(cells[0] ?? "")));
  return pairs.map(([label = "", value]) => `**${headingKey(label)}:** ${value}`).join("\n");
}

function labelOn(line: string): { key: string; rest: string } | undefined {
  const match = LABEL.exec(line);
  return match ? { key: headingKey(match[2] ?? match[3] ?? ""), rest: line.slice(match[0].length) } : undefined;
}

function isPart(key: string): boolean {
  return OTHER_PARTS.test(key) || isCore(key);
}

function isCore(key: string): boolean {
  return CORE_PARTS.some((part) => part.test(key));
}

/** The lines of the part with this name. A heading counts before a label. */
export function partNamed(prose: readonly string[], name: RegExp): string[] | undefined {
  const levelOf = (line = "") => headingOn(line)?.level ?? Infinity;
  const upTo = (start: number, ends: (line: string) => boolean) => {
    const end = prose.findIndex((line, index) => index > start && ends(line));
    return prose.slice(start + 1, end < 0 ? undefined : end);
  };
  const headed = prose.findIndex((line) => isHeadingLine(line) && name.test(headingKey(withoutSuffix(line))));
  if (headed >= 0) return upTo(headed, (line) => levelOf(line) <= levelOf(prose[headed]));
  const labelled = prose.findIndex((line) => name.test(labelOn(line)?.key ?? ""));
  if (labelled < 0) return undefined;
  const isNext = (line: string) => isHeadingLine(line) || isDetail(line) || isPart(labelOn(line)?.key ?? "");
  return [labelOn(prose[labelled] ?? "")?.rest ?? "", ...upTo(labelled, isNext)];
}

/** The first line of a detail such as Status. A label further down, under another heading, is about something else. */
export function detailNamed(prose: readonly string[], name: RegExp): string | undefined {
  const headings = prose.flatMap((line, index) => (isHeadingLine(line) ? index : []));
  const isOwn = (line: string, index: number) => index < (headings[1] ?? Infinity) || !labelOn(line);
  const line = partNamed(prose.filter(isOwn), name)?.find((one) => one.trim());
  return line && (labelOn(line)?.rest || line).trim();
}

/** Whether a text is nothing but details, such as who wrote a record and when. */
export function isOnlyDetails(text: string): boolean {
  const lines = text.split("\n");
  return lines.length > 1 && lines.every(isDetail);
}

export function isDetail(line: string): boolean {
  const label = labelOn(line);
  // "Issue: the cache is never cleared" is the subject itself.
  return (
    label !== undefined &&
    DETAILS.test(label.key) &&
    !(isPart(label.key) && label.key !== "status" && label.rest.length > 30)
  );
}

function ownLabels(document: Document, section: Section): string[] {
  const own = proseUnder(document, { ...section, end: section.children[0]?.start ?? section.end });
  return own.flatMap((line) => labelOn(line)?.key ?? []);
}

function keyOf({ heading }: Section): string {
  return headingKey(withoutSuffix(heading?.text ?? ""));
}

/** Where several records were pasted into one file, the parts of each stand beside its heading and not under it. */
export function withPartsNested(sections: readonly Section[]): Section[] {
  const runs: Section[][] = [];
  for (const section of sections) {
    const [key, run] = [keyOf(section), runs.at(-1)];
    const isRepeated = run?.some((one) => keyOf(one) === key);
    const isClosing = run && run.length > 1 && CLOSING_PARTS.test(key);
    if (run && !isRepeated && (isPart(key) || isClosing)) run.push(section);
    else runs.push([section]);
  }
  return runs.flatMap((run) => {
    const [first, second] = run as [Section, ...Section[]];
    if (!second || !run.some((one) => isCore(keyOf(one)))) return run;
    const end = run.at(-1)?.end ?? first.end;
    if (isPart(keyOf(first))) return { heading: undefined, start: first.start, end, blocks: [], children: run };
    if (first.children.length > 0 || kindNamed(first.heading?.text ?? ""))
      return [first, ...withPartsNested(run.slice(1))];
    return { ...first, end, children: run.slice(1) };
  });
}

/** Whether a section has one date or status of its own, as a record does. */
export function hasSignature(document: Document, section: Section): boolean {
  const labels = ownLabels(document, section).filter((key) => key === "date" || key === "status");
  return labels.length > 0 && new Set(labels).size === labels.length;
}

/** Whether a heading such as "Decision: Use gRPC" opens one record, whose subsections are its points. */
export function isTitledRecord(document: Document, section: Section): boolean {
  const { heading, children } = section;
  if (!RECORD_TITLE.test(heading?.text ?? "") || children.some((child) => hasSignature(document, child))) return false;
  return hasSignature(document, section) || children.map(keyOf).some(isPart);
}

export function hasContextAndPoints({ children }: Section): boolean {
  const keys = children.map(keyOf);
  return keys.includes("context") && keys.some((key) => POINTS_PART.test(key));
}

/** A record that was appended under a deeper heading than the one before it has its own date or status, and is no part of that one. */
export function withAppendedApart(document: Document, section: Section): Section[] {
  const { children } = section;
  const at = children.findIndex((child) => hasSignature(document, child) && !isPart(keyOf(child)));
  const own = { ...section, end: children[at]?.start ?? section.end, children: children.slice(0, at) };
  const isRecord = at > 0 && hasSignature(document, own) && own.children.map(keyOf).some(isPart);
  return isRecord ? [own, ...withPartsNested(children.slice(at))] : [section];
}

/** Whether a heading, such as "Consequences" or "2b. Retries", makes sense only under the one above it. */
export function isSubPoint(section: Section): boolean {
  const key = keyOf(section);
  return isPart(key) || CLOSING_PARTS.test(key) || /^\d+[a-z] /.test(key);
}

/** Whether a section is made of one record's parts. One that has a part twice holds several records. */
export function hasParts(document: Document, section: Section): boolean {
  const keys = [...ownLabels(document, section), ...section.children.map(keyOf)].filter(isPart);
  const core = keys.filter(isCore);
  return core.length > 0 && keys.length > 1 && new Set(core).size === core.length;
}
