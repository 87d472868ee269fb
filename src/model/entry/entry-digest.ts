import { comparableText, outlineText } from "../../text/compare.js";
import { shortHash } from "../../text/hash.js";
import type { Entry } from "./entry.js";
import { isDurable } from "./kinds.js";

/** Finds the entries that may say the same as this one. `repeats` then tells whether one does. */
export function entryDigest({ id, kind, done, text }: Pick<Entry, "id" | "kind" | "done" | "text">): string {
  // Breadcrumbs repeat by nature.
  return shortHash([isDurable(kind) || kind, kind === "breadcrumb" && id, done, outlineText(text)].join(), 10);
}

export type Statement = Pick<Entry, "kind" | "text" | "why" | "evidence" | "when">;

/** Whether an entry adds nothing to another, not even an error text. Only such an entry may be left out. */
export function repeats(entry: Statement, other: Statement): boolean {
  return restates(entry, other) && (entry.when ?? []).every((text) => other.when?.includes(text));
}

/** Whether an entry has the kind and words of another, and no reason or evidence of its own. */
export function restates(entry: Statement, other: Statement): boolean {
  const isSame = (a: string, b = "") => a === b || comparableText(a) === comparableText(b);
  return (
    entry.kind === other.kind &&
    (!entry.why || isSame(entry.why, other.why)) &&
    entry.evidence.every((piece) => other.evidence.includes(piece)) &&
    isSame(entry.text, other.text)
  );
}
