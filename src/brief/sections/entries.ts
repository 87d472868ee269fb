import type { BriefContext } from "../parts/context.js";
import { entryLine } from "../parts/entry-lines.js";
import type { BriefSection } from "../parts/layout.js";
import type { SelectedEntries } from "../parts/selection.js";

interface EntryGroup {
  group: keyof SelectedEntries;
  title: string;
  share: number;
}

/** The entries that matter whatever their kind. */
export function leadingSections(context: BriefContext): BriefSection[] {
  return sectionsOf(context, [
    { group: "permanent", title: "Permanent", share: 0.2 },
    { group: "own", title: "Recorded in this session", share: 0.15 },
    { group: "relevant", title: "Relevant to this work", share: 0.25 },
    { group: "unmerged", title: "From other worktrees and branches", share: 0.15 },
    { group: "latest", title: "Latest", share: 0.12 },
  ]);
}

/** All the others, by kind. */
export function backgroundSections(context: BriefContext): BriefSection[] {
  return sectionsOf(context, [
    { group: "decisions", title: "Decisions and facts", share: 0.12 },
    { group: "state", title: "Project state", share: 0.08 },
    { group: "open", title: "Open risks and follow-ups", share: 0.12 },
    { group: "learnings", title: "Learnings and best practices", share: 0.15 },
    { group: "notes", title: "Notes", share: 0 },
  ]);
}

function sectionsOf({ selection, doubts, budget }: BriefContext, parts: readonly EntryGroup[]): BriefSection[] {
  // One long entry must not take the room of many. `recall` shows it whole.
  const longest = Math.max(120, Math.floor(budget / 20));
  return parts.map(({ group, title, share }) => ({
    title,
    share,
    lines: selection[group].map((entry) => ({
      text: entryLine(entry, doubts.get(entry.id), longest),
      shows: entry,
    })),
  }));
}
