import { parseDocument } from "../../markdown/document.js";
import { readLeniently } from "../../markdown/front-matter.js";
import { notesAgree } from "../../merge/basics/item-key.js";
import { escapeProse, unescapeProse } from "../../model/entry/escaping.js";
import { slugify } from "../../model/naming.js";
import { outlineText, withoutFullStop } from "../../text/compare.js";
import { shorten } from "../../text/display.js";
import { sentencesOf } from "../../text/sentences.js";
import { today } from "../../text/time.js";
import { TITLE_NUMBER } from "../../text/titles.js";
import { asLine } from "../document/draft.js";
import type { PreparedItem } from "../document/patch.js";
import { findPlace } from "../document/places.js";
import { coreText, evidenceAsCode } from "../document/wording.js";

/** An architecture decision record (ADR): one file in a folder of numbered ones. */
export interface DecisionRecord {
  name: string;
  text: string;
}

const DATED_NAME = /^(?:\d{4}-\d\d-\d\d|20\d{6})(?=[-_])/;
const NUMBERED_NAME = /^(\p{L}*[-_]?)(\d+)([-_ ]|(?=\.md$))/iu;

/** The record that already holds this decision. */
export function recordOfDecision(records: readonly DecisionRecord[], decision: string): DecisionRecord | undefined {
  const wanted = coreText(decision);
  return records.find(({ text }) => {
    const document = parseDocument(text);
    const title = document.blocks.find(({ type }) => type === "heading")?.text ?? "";
    const stated =
      findPlace(document, ["Decision", "Decision Outcome"])?.section.blocks.map((block) => block.text) ?? [];
    const wordings = [title, title.replace(TITLE_NUMBER, ""), ...stated].map((one) => unescapeProse([one]));
    return wordings.some((one) => coreText(one) === wanted && notesAgree(one, decision));
  });
}

/** Whether a record gives this reason, in these words. */
export function givesReason({ text }: DecisionRecord, why: string): boolean {
  return outlineText(text).includes(outlineText(escapeProse(why).join(" ")));
}

/** The number that a record's file name gives it. */
export function numberOf(name: string): number | undefined {
  const digits = DATED_NAME.test(name) ? undefined : NUMBERED_NAME.exec(name)?.[2];
  return digits === undefined ? undefined : Number(digits);
}

/** The next record, named, numbered and headed as the last one is. */
export function nextRecord(records: readonly DecisionRecord[], item: PreparedItem, now: Date): DecisionRecord {
  const numbered = records.filter(({ name }) => numberOf(name) !== undefined);
  const last = numbered.toSorted((a, b) => (numberOf(a.name) ?? 0) - (numberOf(b.name) ?? 0)).at(-1);
  const dated = last ? undefined : records.map(({ name }) => DATED_NAME.exec(name)?.[0]).find(Boolean);
  const number = (numberOf(last?.name ?? "") ?? 0) + 1;
  const [, prefix = "", digits = "0000", separator = "-"] = NUMBERED_NAME.exec(last?.name ?? "") ?? [];
  const title = shorten(withoutFullStop(sentencesOf(item.text)[0] ?? ""), 100);
  const words = slugify(title, 60) || "decision";

  const date = dated?.includes("-") ? today(now) : today(now).replaceAll("-", "");
  const lead = dated ? date : `${prefix}${String(number).padStart(digits.length, "0")}`;
  const nameWith = (slug: string) =>
    `${lead}${separator || "-"}${separator === "_" ? slug.replaceAll("-", "_") : slug}.md`;
  // Two decisions of one day may have one slug, as `-d` and `-D` do.
  let name = nameWith(words);
  for (let next = 2; records.some((record) => record.name === name); next++) name = nameWith(`${words}-${next}`);
  const heading = `# ${dated ? "" : numberInTitle(last, number)}${asLine(title)}`;
  const replaced = item.match === undefined ? undefined : recordOfDecision(records, item.match);
  const lines = [...openingLines(heading, last, now), ...bodyLines(item, replaced?.name)];
  return { name, text: `${lines.join("\n")}\n` };
}

function numberInTitle(last: DecisionRecord | undefined, number: number): string {
  if (!last) return `${number}. `;
  const title = parseDocument(last.text).blocks.find(({ type }) => type === "heading")?.text ?? "";
  const [, prefix = "", digits = "", separator = ""] = TITLE_NUMBER.exec(title) ?? [];
  if (digits === "" || Number(digits) !== number - 1) return "";
  return `${prefix}${String(number).padStart(digits.length, "0")}${separator}`;
}

const section = (title: string, body: string[]) => (body.length > 0 ? ["", `## ${title}`, "", ...body] : []);

/** The status and date go in the front matter if the last record has its status there. */
function openingLines(heading: string, last: DecisionRecord | undefined, now: Date): string[] {
  return "status" in readLeniently(last?.text ?? "")
    ? ["---", "status: accepted", `date: ${today(now)}`, "---", "", heading]
    : [heading, "", `Date: ${today(now)}`, ...section("Status", ["Accepted"])];
}

function bodyLines({ text, why, evidence = [] }: PreparedItem, replaced: string | undefined): string[] {
  const cited = evidence.map((one) => `- ${asLine(evidenceAsCode(one))}`);
  return [
    ...(replaced ? ["", `Supersedes [${asLine(replaced)}](${encodeURIComponent(replaced)}).`] : []),
    ...section("Context", why ? escapeProse(why) : []),
    ...section("Decision", escapeProse(text)),
    ...section("Evidence", cited),
  ];
}
