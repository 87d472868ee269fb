import { parseDocument } from "../../markdown/document.js";
import { editLines, type LineEdit } from "../../markdown/lines.js";
import { insertBlock } from "../../markdown/section-edits.js";
import { findSection } from "../../markdown/sections.js";
import { oneLine } from "../../text/display.js";
import { dateOf, spanOf } from "../../text/time.js";
import { escapeText } from "../entry/escaping.js";
import { ANCHOR_HEADING } from "./anchor.js";
import type { Session } from "./session.js";
import { rewritten } from "./session-edits.js";

/** The sections of a closed session in a folder, each with the title that it has while the session is open. */
const TITLES = {
  Accomplished: "Outcome",
  "Key Decisions": "Key Decisions",
  "Open Items": "Follow-ups",
  "Problems & Resolutions": "Problems Encountered",
};

/** What another tool writes in the body of an active marker. */
const STAND_IN = /^Active session marker\b[^\n]*$/;

/** Gives a finalized session the title, the facts and the sections that a workspace's other tools read. */
export function asNarrative(session: Session): Session {
  const { document } = session;
  const edits: LineEdit[] = Object.entries(TITLES).flatMap(([closed, open]) => {
    const heading = findSection(document, [closed]) ? undefined : findSection(document, [open])?.heading;
    return heading ? [{ ...heading, lines: [`${"#".repeat(heading.level)} ${closed}`] }] : [];
  });
  const [first] = document.blocks;
  const top = document.frontMatter?.end ?? 0;
  const givesWay = first && (first.level === 1 ? /^(Memory:|Session$)/ : STAND_IN).test(first.text);
  const head = ["# Session", "", ...factsOf(session)];
  edits.push(givesWay ? { ...first, lines: head } : { start: top, end: top, lines: ["", ...head, ""] });

  let text = editLines(document, edits);
  for (const title of Object.keys(TITLES)) {
    const current = parseDocument(text);
    const anchor = findSection(current, [ANCHOR_HEADING]);
    if (!findSection(current, [title])) text = insertBlock(current, [`## ${title}`], anchor?.start);
  }
  return rewritten(session, text);
}

function factsOf({ marker }: Session): string[] {
  const duration = Date.parse(marker.finalized_at ?? "") - Date.parse(marker.started_at);
  const facts = {
    Date: dateOf(marker.started_at),
    Duration: Number.isNaN(duration) ? "unknown" : spanOf(duration),
    Workstream: marker.workstream_slug ?? "none",
    "Resumed at": marker.resumed_at,
    Completed: marker.done?.join("; "),
  };
  return Object.entries(facts).flatMap(([label, value]) =>
    value ? [`**${label}**: ${escapeText(oneLine(value))}`] : [],
  );
}
