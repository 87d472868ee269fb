import type { Document } from "../../markdown/document.js";
import { headingKey, listItems, type Section, sectionTree, withoutSuffix } from "../../markdown/sections.js";
import { outlineText } from "../../text/compare.js";
import { shortHash } from "../../text/hash.js";
import { LetterPattern } from "../../text/letter-pattern.js";
import { ENTRY_ID_DIGITS, type Kind, type PlacedEntry } from "./entry.js";
import { entryAt, entryForId } from "./entry-syntax.js";
import { isDurable, kindNamed } from "./kinds.js";

// "(durable)", "[durable: preference]", "#durable", "**Durable**", "Durable: …" and the like.
const DURABLE_MARK = new LetterPattern(
  String.raw`(?:\*\*)?[([]durable(?:[:, ]+(\p{L}+))?[)\]](?:\*\*)?:?|<!--\s*durable\s*-->|(?<!\S)#durable\b|\*\*durable:?\*\*:?|^durable(?: \(?(\p{L}+)\)?)?:`,
  "i",
);

/** The sections whose list items are part of a text, and not entries of their own. */
const PROSE_SECTIONS = /^(goal|outcome)$|^replay anchor\b/;

/** What the ids of each file's hand-typed items derive from, so none may ever change. A session's is its id. */
export const ID_SEEDS = {
  durable: "MEMORY.md",
  log: (date: string): string => date,
  workstream: (name: string): string => `workstreams/${name}`,
  private: (session: string): string => `private/${session}`,
};

/**
 * Every list item of a document as an entry. An item with no id gets one from `idSeed` and its text, so that every
 * clone derives the same.
 */
export function readEntries(document: Document, idSeed: string, fallback: Kind = "note"): PlacedEntry[] {
  const entries: PlacedEntry[] = [];
  const taken = new Set<string>();
  const repeats = new Map<string, number>();

  function derivedId(text: string): string {
    const key = outlineText(text);
    for (let repeat = repeats.get(key) ?? 0; ; repeat++) {
      const id = shortHash(`${idSeed}\n${repeat}\n${key}`, ENTRY_ID_DIGITS);
      repeats.set(key, repeat);
      if (!taken.has(id)) return id;
    }
  }

  function visit(section: Section, inherited: Kind, inProse: boolean): void {
    const title = section.heading?.text ?? "";
    // A level-one heading is the file's title, which may say anything.
    const named = section.heading?.level === 1 && section.children.length > 0 ? "" : title;
    const kind = kindNamed(named) ?? inherited;
    const prose = inProse || PROSE_SECTIONS.test(headingKey(withoutSuffix(named)));
    for (const block of listItems(section)) {
      const item = entryAt(document, block);
      const { text } = item;
      const markedKind = item.kind ? undefined : kindMarkedIn(text);
      if (text === "" || (prose && !item.id && !markedKind)) continue;
      // A line that was copied by hand carries its original's id.
      const ownId = item.id !== undefined && !taken.has(item.id) ? item.id : undefined;
      const id = ownId ?? derivedId(entryForId(document, block).text);
      taken.add(id);
      const given = item.kind ?? kind;
      const chosen = markedKind && !isDurable(given) ? markedKind : given;
      entries.push(
        Object.assign(item, { id, kind: chosen, start: block.start, end: block.end, stamped: ownId !== undefined }),
      );
    }
    for (const child of section.children) visit(child, kind, prose);
  }

  visit(sectionTree(document), fallback, false);
  return entries;
}

function kindMarkedIn(text: string): Kind | undefined {
  const mark = DURABLE_MARK.exec(text);
  if (!mark) return undefined;
  const named = kindNamed(mark[1] ?? mark[2] ?? "");
  return named && isDurable(named) ? named : "fact";
}
