import type { Document } from "../../markdown/document.js";
import { allSections, findSection, headingKey, listItems } from "../../markdown/sections.js";
import { findDate } from "../../text/dates.js";
import { entryAt } from "../entry/entry-syntax.js";
import { asItem } from "../entry/escaping.js";

export const ANCHOR_HEADING = "Replay Anchor";

/** Where the work stood, for whoever picks it up after an interruption. */
export interface Anchor {
  date: string | undefined;
  branch: string | undefined;
  lastCommit: string | undefined;
  uncommitted: string | undefined;
  task: string | undefined;
  next: string | undefined;
  tests: string | undefined;
  questions: string[];
  context: string[];
}

export function renderAnchor(anchor: Anchor): string[] {
  const labelled = (values: Record<string, string | undefined>) =>
    Object.entries(values).flatMap(([label, value]) => (value ? [asItem(`${label}: ${value}`)] : []));
  const parts = {
    "Git State": labelled({
      Branch: anchor.branch,
      "Last commit": anchor.lastCommit,
      "Uncommitted changes": anchor.uncommitted,
    }),
    "Work State": labelled({ "Current task": anchor.task, "Next task": anchor.next }),
    "Open Questions": anchor.questions.map(asItem),
    "Test State": anchor.tests ? [asItem(anchor.tests)] : [],
    "Critical Context": anchor.context.map(asItem),
  };
  const body = Object.entries(parts).flatMap(([title, items]) =>
    items.length ? ["", `### ${title}`, "", ...items] : [],
  );
  return [`## ${ANCHOR_HEADING}${anchor.date ? ` — ${anchor.date}` : ""}`, ...body];
}

export function readAnchor(document: Document): Anchor | undefined {
  const section = findSection(document, [ANCHOR_HEADING]);
  if (!section) return undefined;
  const items = allSections(section).flatMap((part) => {
    const under = headingKey(part.heading?.text ?? "");
    const listed = listItems(part).map((block) => entryAt(document, block).text);
    const plain = part.blocks.flatMap((block) => (block.type === "paragraph" ? block.text.split("\n") : []));
    return [...listed, ...plain].map((text) => ({ under, text }));
  });
  const listUnder = (title: string) => items.filter(({ under }) => under === title).map(({ text }) => text);
  const value = (label: string) => {
    const pattern = new RegExp(String.raw`^\**${label}(?::\*\*|\**:)\s*(.+)$`, "is");
    return items.map(({ text }) => pattern.exec(text)?.[1]).find(Boolean);
  };
  return {
    date: findDate(section.heading?.text ?? "")?.date,
    branch: value("Branch"),
    lastCommit: value("Last commit"),
    uncommitted: value("Uncommitted changes"),
    task: value("Current task"),
    next: value("Next task"),
    tests: listUnder("test state").join("; ") || undefined,
    questions: listUnder("open questions"),
    context: listUnder("critical context"),
  };
}
