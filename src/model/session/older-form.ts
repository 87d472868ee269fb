import type { Document } from "../../markdown/document.js";
import { editLines, withoutEnding } from "../../markdown/lines.js";
import { headingKey } from "../../markdown/sections.js";
import { cellsIn } from "../../markdown/tables.js";
import { dateOf } from "../../text/time.js";
import { DETACHED, type Marker } from "./marker.js";

// The older form of a session keeps its facts in a Field/Value table.

/** Each row's line and value, by its name. A placeholder such as "(pending)" is no value. */
function tableFields({ blocks, lines }: Document): Map<string, { line: number; value: string | undefined }> {
  const rows = (blocks.find(({ type }) => type === "table")?.children ?? []).map(({ start }) => {
    const [name = "", cell = ""] = cellsIn(lines[start]);
    const value = cell.replace(/^`(.*)`$/, "$1");
    return [headingKey(name), { line: start, value: /^(\(.*\)|)$/.test(value) ? undefined : value }] as const;
  });
  return new Map(rows);
}

export function markerFromTable(document: Document, id: string): Marker {
  const fields = tableFields(document);
  const numbers = (name: string) =>
    [...(fields.get(name)?.value ?? "").matchAll(/(?:^|[#/])(\d+)\b/g)].map(([, n = ""]) => n);
  const agentSession = fields.get("session id")?.value;
  const [pr] = numbers("pr");
  return {
    session_id: id,
    state: "open",
    branch: fields.get("branch")?.value ?? DETACHED,
    started_at: dateOf(id),
    pr: pr === undefined ? undefined : Number(pr),
    issues: [...new Set(numbers("issue s"))],
    agent_session_ids: agentSession ? [agentSession] : [],
  };
}

/** Fills the table's placeholders with what the marker has learned. */
export function fillTable(document: Document, marker: Partial<Marker>): string {
  const known = {
    pr: marker.pr === undefined ? undefined : `#${marker.pr}`,
    "session id": marker.agent_session_ids?.[0],
    "issue s": marker.issues?.map((issue) => `#${issue}`).join(", "),
  };
  const fields = tableFields(document);
  const edits = Object.entries(known).flatMap(([name, value]) => {
    const field = fields.get(name);
    if (!value || !field || field.value !== undefined) return [];
    const row = withoutEnding(document.lines[field.line] ?? "");
    const filled = row.replace(/\([^|()]*\)(?=\s*(?:\|\s*)?$)/, (old) =>
      value.replaceAll("|", "\\|").padEnd(old.length),
    );
    return [{ start: field.line, end: field.line + 1, lines: [filled] }];
  });
  return editLines(document, edits);
}
