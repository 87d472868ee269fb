import { type Document, parseDocument } from "../../markdown/document.js";
import { editLines, isBlank, joinLines, type LineEdit, type LineRange } from "../../markdown/lines.js";
import { parseListItem } from "../../markdown/list-item.js";
import { appendItems, insertBlock } from "../../markdown/section-edits.js";
import { escapeProse, unescapeProse } from "../../model/entry/escaping.js";
import { unwrapped } from "../../text/compare.js";
import type { ListedItem } from "./listed.js";
import { findPlace, placesIn, type TitledSection } from "./places.js";

type Action = "added" | "updated" | "ticked" | "removed" | "replaced" | "archived";

export interface DocumentChange {
  section: string;
  action: Action;
  text: string;
}

/** An item that was not written, and why. */
export interface Skipped {
  text: string;
  reason: string;
}

export const REMOVED_SINCE = "It was written before, and has been removed or reworded since. --again offers it anew.";

/** The result of applying a patch to one document. */
export interface Revision {
  text: string;
  changes: DocumentChange[];
  skipped: Skipped[];
  warnings: string[];
  /** A mark is a key for one thing that the text now has from a session. A later run skips what it stands for. */
  marks: string[];
}

export interface DraftRules {
  /** Whether an earlier run wrote the thing with this mark to the file. */
  wasCarried?: ((mark: string) => boolean) | undefined;
  /** Edits under any other top-level heading are left out. */
  permits?: (heading: string) => boolean;
  /** The file's sections in their order, each by its titles, for placing a new one. */
  order?: readonly (readonly string[])[];
}

/** A document while a patch is applied to it, with a record of what has changed. */
export class Draft {
  document: Document;
  readonly changes: DocumentChange[] = [];
  readonly skipped: Skipped[] = [];
  readonly warnings: string[] = [];
  readonly #marks: string[] = [];
  readonly #rules: DraftRules;

  constructor(text: string, rules: DraftRules = {}) {
    this.document = parseDocument(text);
    this.#rules = rules;
  }

  get text(): string {
    return joinLines(this.document);
  }

  /** Takes `next` as the text, and records it as a change under these headings. */
  change(trail: readonly string[], action: Action, subject: string, next: string): void {
    if (next === this.text || !this.#permits(trail)) return;
    this.document = parseDocument(next);
    this.changes.push({ section: trail.at(-1) ?? "", action, text: subject });
  }

  /** What an earlier run wrote is not written again, since someone may have reworded or removed it. */
  wasCarried(mark: string | undefined): boolean {
    return mark !== undefined && Boolean(this.#rules.wasCarried?.(mark));
  }

  /** Notes, for later runs, that the text under these headings has what these marks stand for. */
  carry(trail: readonly string[], ...marks: (string | undefined)[]): void {
    if (this.#permits(trail)) this.#marks.push(...marks.flatMap((mark) => mark ?? []));
  }

  /** The outcome. `text` is the draft's own, with its stamps bumped if it has changed. */
  revision(text: string): Revision {
    const { changes, skipped, warnings } = this;
    return { text, changes, skipped, warnings, marks: this.#marks };
  }

  #permits(trail: readonly string[]): boolean {
    return this.#rules.permits?.(trail[0] ?? "") ?? true;
  }

  /** The text with these lines edited. */
  with(...edits: LineEdit[]): string {
    return editLines(this.document, edits);
  }

  /** The text without these lines, and without the blank line that they would leave doubled. */
  without({ start, end }: LineRange): string {
    const { lines } = this.document;
    const doubled = isBlank(lines[start - 1]) && (isBlank(lines[end]) || end === lines.length);
    return this.with({ start: doubled ? start - 1 : start, end, lines: [] });
  }

  /** The text with a new section, at the level that the others have. */
  withSection(title: string, body: readonly string[]): string {
    const { order = [] } = this.#rules;
    const position = order.findIndex((titles) => titles.includes(title));
    const later = position < 0 ? [] : order.slice(position + 1);
    const next = later.map((titles) => findPlace(this.document, titles)).find((place) => place?.trail.length === 1);
    const sibling = placesIn(this.document).find(({ trail }) => trail.length > 0)?.section.heading;
    const heading = `${"#".repeat(Math.max(sibling?.level ?? 2, 2))} ${asLine(title)}`;
    return insertBlock(this.document, [heading, "", ...body], next?.section.start);
  }

  /** The text with one more item in a section. If there is no such section, one with this title is added. */
  withItem(place: TitledSection | undefined, title: string, item: string): string {
    if (place) return appendItems(this.document, place.section, [[`- ${item}`]]);
    return this.withSection(title, [`${this.bullet} ${item}`]);
  }

  /** The text with other Markdown as an item's first paragraph. Its bullet and its comments stay. */
  withRewritten({ marker, comments, paragraph }: ListedItem, markdown: string): string {
    return this.with({ ...paragraph, lines: [`${marker}${markdown}${comments}`] });
  }

  /** The bullet that the file uses. */
  get bullet(): string {
    const lists = this.document.blocks.filter(({ type }) => type === "list");
    return lists.map(({ start }) => parseListItem(this.document.lines[start] ?? "").bullet).find(Boolean) ?? "-";
  }
}

/** Anyone's text as one line of Markdown that opens no block of its own. */
export function asLine(text: string): string {
  return escapeProse(unwrapped(text)).join("");
}

/** The text that `asLine` was given. */
export function fromLine(line: string): string {
  return unescapeProse([line]);
}
