import { withoutFences } from "../../markdown/fences.js";

/** What a Markdown file looks like at a glance. Thousands may be looked at, so it takes no parser. */
export type Shape = "decision" | "ledger" | "manual" | "other";

const part = (names: string) =>
  new RegExp(String.raw`^(?:#+ [\W\d]{0,8}(?:${names})[*: ]*|[-*>| ]*(?:${names})[* ]*[:|].*)$`, "im");
const DECISION = /^(?:#+ [\W\d]{0,8}(?:the )?decision(?: outcome)?[*: ]*$|[-* ]*\*\*decision(?::\*\*|\*\*:))/im;
const STATUS = part("status");
const CONTEXT = part("context(?: and problem statement)?");
const CONSEQUENCES = part("consequences?|rationale|considered options");
const LESSON = part("root cause|symptoms?|lessons? learn(?:ed|t)|what (?:happened|went wrong)|how to apply|prevention");
const MANUAL = [
  part(
    "install(?:ation)?|getting started|quick ?start|(?:basic )?usage|exercises?(?: \\d+)?|learning (?:objectives|goals|outcomes)|api reference|parameters|quiz|homework|assignment",
  ),
  /\b(?:in this (?:lesson|tutorial|guide|chapter|course)|you(?:'ll| will) learn)\b/i,
  /^(?:(?:sidebar_?\w+|nav_order):|import .* from ["'])/im,
];
const ITEM = /^[-*+] /;
const DATED_ITEM = /^[-*+] \W*\d{4}-\d\d-\d\d/;
/** A page with a greater share of code than this teaches by example. */
const MOST_CODE = 0.4;

export function shapeOf(text: string): Shape {
  const lines = text.split(/\r?\n/).filter((line) => line.trim());
  const proseLines = withoutFences(text)
    .split(/\r?\n/)
    .filter((line) => line.trim());
  const prose = proseLines.map((line) => line.slice(0, 300)).join("\n");
  if (DECISION.test(prose) && (STATUS.test(prose) || (CONTEXT.test(prose) && CONSEQUENCES.test(prose))))
    return "decision";
  const isMostlyCode = proseLines.length < (1 - MOST_CODE) * lines.length;
  if (!LESSON.test(prose) && (isMostlyCode || MANUAL.some((sign) => sign.test(prose)))) return "manual";
  const counted = (sign: RegExp) => proseLines.filter((line) => sign.test(line)).length;
  return 2 * counted(DATED_ITEM) > counted(ITEM) ? "ledger" : "other";
}
