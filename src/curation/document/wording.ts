import { notesAgree, withoutNotes } from "../../merge/basics/item-key.js";
import { commitNamed } from "../../model/entry/citations.js";
import { outsideCode } from "../../text/code-spans.js";
import { comparableText, outlineText, unwrapped, withoutBold } from "../../text/compare.js";
import { oneLine, printable } from "../../text/display.js";
import { wordsOf } from "../../text/words.js";

const POINTER = /(?<=\S)\s*\(see ((?:`[^`]*`|[^()`])+)\)\.?$/;
const NOTES = /,? dated \d{4}-\d\d\b|\((?:done|completed|added|shipped|due) [^()]*\)/gi;
// A dot after a space, a slash or another dot is a path.
const SEPARATOR = /(?:[:,;]|(?<![\s./])\.)(?:\s|$)|\s-{1,3}\s|[—–]|\s\(|\)(?:\s|$)/g;
const BREAK = " ¦ ";
const NAME = /^(?:\*\*(?<bold>[^*]+)\*\*|__(?<under>[^_]+)__|(?<plain>[^:—–]{1,60}?)(?::\s|\s-{1,2}\s|\s?[—–]))/;

/** An item's text apart from its evidence pointer, "(see …)", and what the pointer lists. */
export function splitPointer(text: string): { claim: string; pointer: string | undefined } {
  const found = POINTER.exec(text);
  return { claim: text.slice(0, found?.index), pointer: found?.[1] };
}

/** An item's text without its evidence, or notes such as "(done May 3)". */
export function claimOf(text: string): string {
  return splitPointer(unwrapped(text)).claim.replaceAll(NOTES, "");
}

/** What an item says, without evidence, notes such as "(done May 3)" or the choice of separators. */
export function coreText(text: string): string {
  const key = withoutNotes(claimOf(text));
  // Bold is taken off first, since it may span a separator.
  const clauses = outsideCode(key, (prose) => withoutBold(prose).replaceAll(SEPARATOR, "\n")).split("\n");
  return clauses.map(comparableText).filter(Boolean).join(BREAK) || key;
}

/** Whether a listed text says what `wanted` says, and perhaps goes on to give a reason. */
export function hasClaim(listed: { text: string; core: string }, wanted: string): boolean {
  const core = coreText(wanted);
  return (listed.core === core || continues(listed.core, core)) && notesAgree(listed.text, wanted);
}

/** Whether one core text is the other and then more, such as a reason. */
export function continues(longer: string, shorter: string): boolean {
  return longer.startsWith(`${shorter}${BREAK}`);
}

/** The thing that an item is about, where it leads with one: "**MCP server**: …" or "SSE streaming: …". */
export function entityOf(text: string): { name: string; marked: boolean } | undefined {
  const { bold, under, plain } = NAME.exec(text)?.groups ?? {};
  const name = bold ?? under ?? plain;
  if (name === undefined || (plain !== undefined && plain.split(" ").length > 5)) return undefined;
  return { name: coreText(name), marked: plain === undefined };
}

/** The new wording, with its leading name in bold if the present one has the same name so. */
export function withNameOf(present: string, next: string): string {
  const [was, is] = [entityOf(present), entityOf(next)];
  const plain = NAME.exec(next)?.groups?.plain;
  return was?.marked && was.name === is?.name && plain ? `**${plain}**${next.slice(plain.length)}` : next;
}

/** Whether `next` has a word that `present` lacks. */
export function saysMore(next: string, present: string): boolean {
  // A date also counts as a whole, since another date may have the same numbers in it.
  const words = (text: string) => [...wordsOf(outlineText(text)), ...(text.match(/(?<!\d)\d+(?:-\d+)+/g) ?? [])];
  const known = new Set(words(present));
  return words(next).some((word) => !known.has(word));
}

/** Evidence in backticks, where the check for stale paths finds it. */
export function evidenceAsCode(evidence: string): string {
  const commit = commitNamed(evidence);
  return `\`${commit ? `commit ${commit.slice(0, 12)}` : printable(oneLine(evidence)).replaceAll("`", "")}\``;
}

/** Adds evidence to a text's pointer. What the text cites already stays, and is not cited twice. */
export function withEvidence(text: string, evidence: readonly string[], kept?: string): string {
  const { claim, pointer } = splitPointer(text);
  const cited = `${text} ${kept ?? ""}`;
  const isCited = (one: string) => cited.includes(commitNamed(one)?.slice(0, 7) ?? evidenceAsCode(one));
  const added = [...new Set(evidence.filter((one) => !isCited(one)).map(evidenceAsCode))];
  const earlier = kept === undefined || pointer?.includes(kept) ? [] : [kept];
  if (added.length === 0 && earlier.length === 0) return text;
  const own = pointer === undefined || earlier[0]?.includes(pointer) ? [] : [pointer];
  return `${claim} (see ${[...earlier, ...own, ...added].join(", ")})`;
}

/** PROJECT_MEMORY.md separates with colons and commas. Code and links keep their dashes, and a flag becomes code. */
export function withoutDashes(text: string): string {
  const inProse = (whole: string, change: (part: string) => string) =>
    outsideCode(whole, (prose) =>
      prose
        .split(/(\b[a-z]+:\/\/\S+)/)
        .map((part, index) => (index % 2 === 1 ? part : change(part)))
        .join(""),
    );
  const flagged = inProse(text, (part) => part.replaceAll(/(?<![\w-])--[a-z][\w=-]*/gi, "`$&`"));
  const separated = inProse(flagged, (part) =>
    part.replaceAll(/(?<=\d)(?:--|–)(?=\d)/g, " to ").replaceAll(/ ?(?:-{2,}|[—–]) ?/g, ", "),
  );
  return unwrapped(separated).replaceAll(/^, |(?<=.),$/g, "");
}
