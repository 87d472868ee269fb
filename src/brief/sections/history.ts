import { daysSince } from "../../model/entry/decay.js";
import { isAside, type MemoryEntry, newest } from "../../search/catalog/source-contents.js";
import { quoted } from "../../text/display.js";
import { dateOf } from "../../text/time.js";
import type { BriefContext } from "../parts/context.js";
import { provenance } from "../parts/entry-lines.js";
import { type BriefSection, plainSection } from "../parts/layout.js";
import { goalAndOutcome } from "./workstreams.js";

const RECENT_DAYS = 14;
const MOST_LINKS = 8;
const MOST_REPLACED = 3;
const EXCERPT = 120;

/** What the leading entries were built on, and what has lately given way. */
export function chainSections({ memory, selection, reading }: BriefContext): BriefSection[] {
  const { own, best, permanent, unmerged, latest, decisions } = selection.groups;
  const leading = [own, best, permanent, unmerged, latest, decisions].flatMap((group) => group.slice(0, 10));
  const describe = (entry: MemoryEntry) => `${quoted(entry.text, EXCERPT)} (${provenance(entry)})`;

  // A map's loop also visits what is added meanwhile, so this follows each chain to its end, and each entry once.
  const chained = new Map(leading.map((entry) => [entry.id, entry]));
  const links: string[] = [];
  for (const entry of chained.values()) {
    for (const base of entry.buildsOn.flatMap((id) => memory.find(id) ?? [])) {
      const successorId = memory.supersededBy(base.id).at(-1);
      const isOver = successorId !== undefined || (base.supersededBy !== undefined && !isAside(base));
      const successor = memory.find(successorId ?? "");
      const what = isOver
        ? `${base.id}, since superseded${successor ? ` by ${describe(successor)}` : ""}`
        : describe(base);
      const link = `- ${entry.id} builds on ${what}`;
      // Two passages that it builds on may be of one record.
      if (!links.includes(link)) links.push(link);
      chained.set(base.id, base);
    }
  }

  const now = reading.scope.env.now().getTime();
  const shown = new Set(Object.values(selection.groups).flatMap((group) => group.map(({ id }) => id)));
  // A superseded entry's words stay out of the brief: a reader could take them for current.
  const replaced = [...memory.successors]
    .filter(
      ([, { id, time }]) => daysSince(time, now) <= RECENT_DAYS && (selection.extent !== "focused" || shown.has(id)),
    )
    .sort(([, a], [, b]) => b.time - a.time)
    .slice(0, MOST_REPLACED)
    .flatMap(([old, { id }]) => {
      const { date, text = "" } = memory.find(id) ?? {};
      return date ? [`- ${quoted(old, 100)} was superseded by ${id} on ${date}: ${quoted(text, EXCERPT)}`] : [];
    });
  return [plainSection("Context chain", [...links.slice(0, MOST_LINKS), ...replaced], 0.1)];
}

/** This agent's last finished session. An agent that the roster does not name gets anyone's. */
export function lastSessionSections({ memory, identity, work }: BriefContext): BriefSection[] {
  const finished = memory.sessions.filter(({ state, goal, outcome }) => state === "finalized" && (goal || outcome));
  const own = finished.filter(({ agent }) => agent?.toLowerCase() === identity.name?.toLowerCase());
  const last = newest(own) ?? (identity.roster ? undefined : newest(finished));
  // The last session on the reader's workstream has a section of its own.
  if (!last || (work && last === memory.lastSessionOn(work.workstream))) return [];
  const facts = [last.id, !last.id.includes(dateOf(last.startedAt)) && dateOf(last.startedAt), last.agent];
  const line = `- ${goalAndOutcome(last, 300)} (${quoted(facts.filter(Boolean).join("; "))})`;
  return [plainSection(own.length > 0 && identity.name ? "Your last session" : "Last session", [line])];
}
