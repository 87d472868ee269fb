import { parseListItem } from "../../markdown/list-item.js";
import { isSameItem, type Workstream } from "../../model/shared/workstream.js";
import type { MemoryEntry, SessionSummary } from "../../search/catalog/source-contents.js";
import type { Memory } from "../../search/memory.js";
import { compareText } from "../../text/compare.js";
import { oneLine, quoted } from "../../text/display.js";
import { shellWord } from "../../text/shell.js";
import { describeActiveSession } from "../../workstreams/claims.js";
import type { BriefContext } from "../parts/context.js";
import { disputeNote, provenance } from "../parts/entry-lines.js";
import { type BriefLine, type BriefSection, plainSection } from "../parts/layout.js";

const ENTRIES_OF_LAST_SESSION = 5;

/** The session's workstream, who else is on it, how its last session ended, and what is open on each workstream. */
export function workstreamSections(context: BriefContext): BriefSection[] {
  const { memory, work, reading } = context;
  const overview = [openItemsSection(memory, work?.workstream), statusSection(memory, work?.workstream)];
  if (!work) return [plainSection("Workstream", suggestion(memory)), ...overview];

  const { workstream, item, others } = work;
  const now = reading.scope.env.now();
  const lines = [
    `Workstream: ${quoted(workstream)}. Item: ${item ? quoted(item, 200) : "none chosen"}`,
    ...others.map((claim) => {
      const label = isSameItem(claim.item ?? undefined, item) ? "ON THE SAME ITEM" : "Also active";
      return `- ${label}: ${describeActiveSession(claim, now)}`;
    }),
  ];
  const own = plainSection("Workstream", lines, 0.15);
  const status = statusLines(
    memory,
    memory.workstreams.filter(({ slug }) => slug === workstream),
    "Status",
  );
  return [{ ...own, lines: [...own.lines, ...status] }, lastSessionSection(context, workstream), ...overview];
}

/** These sections stand for the workstreams' items and statuses, so no other shows them, or a status that is past. */
export function itemIds(memory: Memory): Set<string> {
  const current = memory.workstreams.flatMap(({ items, status }) => [...items, status].flatMap((one) => one?.id ?? []));
  return new Set([...current, ...filedStatuses(memory).map((entry) => entry.id)]);
}

/** The entries of workstream files that state a status: the present one, or a dated one. */
function filedStatuses(memory: Memory): MemoryEntry[] {
  if (memory.workstreams.length === 0) return [];
  return memory
    .entries(({ kind, format }) => kind === "status" && format === "workstream")
    .filter((entry) => entry.date || memory.workstreams.some(({ status }) => states(entry, status)));
}

function statusLines(memory: Memory, workstreams: readonly Workstream[], label?: string): BriefLine[] {
  const filed = filedStatuses(memory);
  return workstreams.flatMap(({ slug, status }) => {
    if (!status) return [];
    const shows = status.id ? memory.find(status.id) : filed.find((entry) => states(entry, status));
    return {
      text: `- ${label ?? quoted(slug)}${status.date ? ` (${status.date})` : ""}: ${quoted(status.text)}`,
      shows,
    };
  });
}

function states(entry: MemoryEntry, status: Workstream["status"]): boolean {
  return status !== undefined && oneLine(entry.text).endsWith(status.text);
}

function statusSection(memory: Memory, current: string | undefined): BriefSection {
  const others = memory.workstreams.filter(({ slug }) => slug !== current);
  const latestFirst = others.sort((a, b) => compareText(b.status?.date, a.status?.date));
  const title = current ? "Status of other workstreams" : "Status of workstreams";
  return { title, share: 0.08, lines: statusLines(memory, latestFirst) };
}

function suggestion(memory: Memory): string[] {
  const last = memory.lastWorkstream;
  if (!last) return [];
  const command = `git memnyx start --workstream ${shellWord(last)} --item TEXT`;
  return [`The last workstream was ${quoted(last)}. To go on with it: \`${command}\`.`];
}

/** Other tools write an outcome as a list. */
export function outcomeLine(outcome: string, limit: number): string {
  const parts = outcome.split("\n").map((line, index) => {
    const { bullet, content } = parseListItem(line);
    return bullet ? `${index > 0 ? "; " : ""}${content.trimEnd()}` : ` ${line.trim()}`;
  });
  return quoted(parts.join("").replaceAll(/[.;]? ?; /g, "; "), limit);
}

export function goalAndOutcome({ goal, outcome }: SessionSummary, limit: number): string {
  const parts = [goal && `Goal: ${quoted(goal, 160)}`, outcome && `Outcome: ${outcomeLine(outcome, limit)}`];
  return parts.filter(Boolean).join(" ");
}

function lastSessionSection({ memory, reading }: BriefContext, workstream: string): BriefSection {
  const last = memory.lastSessionOn(workstream);
  const title = "Last session on this workstream";
  if (!last) return plainSection(title, []);
  const said = goalAndOutcome(last, 500);
  const entries = memory.from(last.id).filter((entry) => entry.kind === "decision" || entry.kind === "pitfall");
  const lines = [
    ...(said ? [`- ${said} (${quoted(reading.scope.layout.session(last.id))})`] : []),
    ...entries
      .slice(0, ENTRIES_OF_LAST_SESSION)
      .map((entry) => `- ${entry.kind}: ${quoted(entry.text, 160)}${disputeNote(memory, entry.id)}`),
  ];
  return plainSection(title, lines, 0.12);
}

function openItemsSection(memory: Memory, current: string | undefined): BriefSection {
  const linesOf = ({ slug, items }: Workstream): BriefLine[] =>
    items
      .filter(({ done }) => !done)
      .map(({ id, text }, index) => {
        const shows = id === undefined ? undefined : memory.find(id);
        // A workstream's name goes with its first item, so that the budget never leaves it standing alone.
        const name = index === 0 ? `${quoted(slug)}:\n` : "";
        const origin = shows?.origin.reach === "unmerged" ? ` (${provenance(shows)})` : "";
        return { text: `${name}  - [ ] ${quoted(text, 200)}${origin}${disputeNote(memory, id ?? "")}`, shows };
      });
  const inOrder = memory.workstreams.toSorted((a, b) => Number(b.slug === current) - Number(a.slug === current));
  return { title: "Open items", share: 0.2, lines: inOrder.flatMap(linesOf) };
}
