import { parseDocument } from "../../markdown/document.js";
import { editLines, isBlank } from "../../markdown/lines.js";
import { compareText } from "../../text/compare.js";
import { clockOf } from "../../text/time.js";
import { renderEntry } from "../entry/entry-syntax.js";
import { asItem, escapeText } from "../entry/escaping.js";
import { sessionName } from "../naming.js";
import { DETACHED } from "../session/marker.js";
import type { Session } from "../session/session.js";

export interface Breadcrumb {
  /** What the fold record calls it. */
  key: string;
  at: string;
  title: string;
  lines: string[];
}

/** A session's opening, its own breadcrumbs and its finalizing, in that order. */
export function breadcrumbsOf({ id, path, marker, entries, goal, outcome }: Session): Breadcrumb[] {
  const name = sessionName(id);
  const place = marker.branch === DETACHED ? "a detached HEAD" : `branch \`${marker.branch}\``;
  const opening = [`Started on ${place}: \`${path}\``, ...(goal ? [`Goal: ${goal}`] : [])].map(asItem);
  const closing = [`Finalized \`${id}\``, ...(outcome ? [`Outcome: ${outcome}`] : [])].map(asItem);
  const { started_at, finalized_at = started_at } = marker;
  const own = entries.filter(({ kind }) => kind === "breadcrumb");
  const finalized = { key: "finalized", at: finalized_at, title: `finalize ${name}`, lines: closing };
  return [
    { key: "opened", at: started_at, title: name, lines: opening },
    ...own.map((entry) => ({ key: entry.id, at: entry.at ?? started_at, title: name, lines: renderEntry(entry) })),
    ...(marker.state === "finalized" ? [finalized] : []),
  ];
}

/** Adds one day's breadcrumbs to its log, in order of time. Those of one session and minute share a heading. */
export function addToDailyLog(text: string | undefined, date: string, breadcrumbs: readonly Breadcrumb[]): string {
  const sections = new Map<string, string[]>();
  for (const { at, title, lines } of breadcrumbs.toSorted((a, b) => compareText(clockOf(a.at), clockOf(b.at)))) {
    const heading = `${clockOf(at)} ${title}`;
    sections.set(heading, [...(sections.get(heading) ?? []), ...lines]);
  }
  const document = parseDocument(text?.trim() ? text : `# ${date}\n`);
  const timed = document.blocks.filter(({ level, text: title }) => level === 2 && /^\d\d:\d\d/.test(title));
  const edits = [...sections].map(([heading, lines]) => {
    const later = timed.find((block) => block.text.slice(0, 5) > heading.slice(0, 5));
    let at = later?.start ?? document.lines.length;
    while (isBlank(document.lines[at - 1])) at--;
    return { start: at, end: at, lines: ["", `## ${escapeText(heading)}`, "", ...lines] };
  });
  return editLines(document, edits);
}
