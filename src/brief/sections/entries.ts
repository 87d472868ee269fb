import type { MemoryEntry } from "../../search/catalog/source-contents.js";
import type { BriefContext } from "../parts/context.js";
import { disputeNote, entryLine, titleLine } from "../parts/entry-lines.js";
import type { BriefSection } from "../parts/layout.js";
import type { Group } from "../parts/selection.js";

interface EntryGroup {
  group: Group;
  title: string;
  share: number;
  /** Which of its entries are given by title alone. Default: none. */
  byTitle?: "all" | "records";
}

/** The entries that matter whatever their kind. */
export function leadingSections(context: BriefContext): BriefSection[] {
  return sectionsOf(context, [
    { group: "permanent", title: "Permanent", share: 0.2 },
    { group: "own", title: "Recorded in this session", share: 0.15 },
    { group: "best", title: "Relevant to this work", share: 0.25 },
    { group: "further", title: "Further matches (`git memnyx recall ID` gives more)", share: 0.1, byTitle: "all" },
    { group: "unmerged", title: "From other worktrees and branches", share: 0.15 },
    { group: "latest", title: "Latest", share: 0.12, byTitle: "records" },
  ]);
}

/** The others, by kind. */
export function backgroundSections(context: BriefContext): BriefSection[] {
  const sections = sectionsOf(context, [
    { group: "decisions", title: "Decisions and facts", share: 0.1, byTitle: "records" },
    { group: "state", title: "Project state", share: 0.08 },
    { group: "open", title: "Open risks and follow-ups", share: 0.1, byTitle: "records" },
    { group: "learnings", title: "Learnings and best practices", share: 0.1, byTitle: "records" },
    { group: "notes", title: "Notes", share: 0, byTitle: "records" },
  ]);
  return sections.map((section) => ({ ...section, isSample: context.selection.extent === "overview" }));
}

function sectionsOf(
  { memory, selection, verdicts, budget }: BriefContext,
  parts: readonly EntryGroup[],
): BriefSection[] {
  // One long entry must not take the room of many. `recall` shows it whole.
  const longest = Math.max(120, Math.floor(budget / 16));
  return parts.map(({ group, title, share, byTitle }) => {
    const isShort = (entry: MemoryEntry) =>
      selection.extent !== "whole" && (byTitle === "all" || (byTitle === "records" && entry.title !== undefined));
    const lines = selection.groups[group].map((entry) => {
      const doubt = verdicts.get(entry.id)?.staleReason ?? undefined;
      const line = isShort(entry) ? titleLine(entry, doubt) : entryLine(entry, doubt, longest);
      return { text: line + disputeNote(memory, entry.id), shows: entry };
    });
    return { title, share, lines };
  });
}
