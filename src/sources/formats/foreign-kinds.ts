import { headingKey } from "../../markdown/sections.js";
import type { Kind } from "../../model/entry/entry.js";
import { kindNamed } from "../../model/entry/kinds.js";
import { wordsOf } from "../../text/words.js";

// Other tools and people name their headings, files and types freely. The first pattern that fits decides.
const SIGNS: [RegExp, Kind][] = [
  [/\b(decisions?|adrs?)\b/, "decision"],
  [/\b(risks?|blockers?)\b/, "risk"],
  [/\b(lessons?|learnings?|pitfalls?|gotchas?|troubleshooting|known issues|growth log)\b/, "pitfall"],
  [/\b(preferences?|conventions?|feedback|best practices?|style|guidelines?)\b|^user$/, "preference"],
  [/\bquestions?\b/, "question"],
  [/\b(todos?|backlog|follow ?ups?|next steps?|open (items|threads)|roadmap)\b/, "followup"],
  [/\b(status|state|progress|active|current focus)\b/, "status"],
  [/\b(facts?|invariants?|architecture|stack|spec|feature|reference|patterns|tech context|data sources)\b/, "fact"],
];

/** The kind that a heading, a file's name or a `type` suggests, if any. */
export function kindSuggestedBy(label: string): Kind | undefined {
  const words = wordsOf(label).join(" ");
  // A long heading is a sentence about its subject, in which such a word means nothing.
  const isSentence = headingKey(label).split(" ").length > 5;
  const kind = kindNamed(label) ?? (isSentence ? undefined : SIGNS.find(([sign]) => sign.test(words))?.[1]);
  // Another tool's log is its memory. Our breadcrumbs never reach a brief.
  return kind === "breadcrumb" ? "note" : kind;
}

/** The kind of what stands under a heading. Among lessons or decisions, "State management" and "Active" are no status. */
export function kindUnder(heading: string, outer: Kind): Kind {
  const kind = kindSuggestedBy(heading) ?? outer;
  const isTopic = (outer === "pitfall" || outer === "decision") && (kind === "status" || kind === "fact");
  return isTopic && !kindNamed(heading) ? outer : kind;
}
