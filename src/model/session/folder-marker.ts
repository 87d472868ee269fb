import { findFrontMatter } from "../../markdown/document.js";
import { readFrontMatter } from "../../markdown/front-matter.js";
import { linesIn, splitLines } from "../../markdown/lines.js";
import { ISO_TIME } from "../../text/time.js";
import { ACTIVE_FOLDER } from "../layout.js";
import { readFolderSessionId } from "../naming.js";

/** In double quotes with no escape, or in none and not the head of a block. */
const ONE_LINE_TEXT = /^(?:"([^"\\]*)"|(?!["']|[|>][+-]?$)(.+))$/;
const LISTS = ["agent_session_ids", "done", "entries"];

/**
 * The keys of a marker in a folder's `sessions/`, where other tools write too. Their markers have no state, need not be
 * valid YAML and may have no front matter at all, so the file's place and name fill the gaps.
 */
export function folderMarkerKeys(source: string, id: string, path: string): Record<string, unknown> {
  const keys = readLeniently(withLineFeeds(source));
  const named = readFolderSessionId(id);
  const time = (key: string) => (typeof keys[key] === "string" && ISO_TIME.test(keys[key]) ? keys[key] : undefined);
  // A tool that closes a session only moves its file.
  const closedState = keys.state === "abandoned" ? "abandoned" : "finalized";
  return {
    ...keys,
    session_id: id,
    state: path.startsWith(`${ACTIVE_FOLDER}/`) ? keys.state || "open" : closedState,
    started_at: time("started_at") ?? named.time,
    resumed_at: time("resumed_at"),
    workstream_slug: keys.workstream_slug || named.workstream,
    agent_session_ids: keys.agent_session_ids || keys.cc_session_id,
  };
}

/** A file whose lines all end in a lone CR would read as one line. */
export function withLineFeeds(text: string): string {
  return text.includes("\n") ? text : text.replaceAll("\r", "\n");
}

function readLeniently(source: string): Record<string, unknown> {
  const text = splitLines(source);
  const range = findFrontMatter(text.lines);
  const lines = range ? linesIn(text, range) : [];
  const pairs = lines.flatMap((line, index) => {
    const [, key, value = ""] = /^(\w+):\s*(.*?)\s*$/.exec(line) ?? [];
    return key ? [{ key, value, index }] : [];
  });
  // To YAML, free text may be a comment from its `#` on, or a list. Without it, most markers need no YAML parser.
  const summary = pairs.find(({ key }) => key === "open_item_summary");
  const [, inQuotes, bare] = ONE_LINE_TEXT.exec(summary?.value ?? "") ?? [];
  const item = inQuotes ?? bare;
  const rest = summary && item !== undefined ? lines.with(summary.index, "open_item_summary: item") : lines;
  const whole = readFrontMatter(`${rest.join("\n")}\n`);
  if (whole.status === "read") return { ...whole.data, ...(item !== undefined && { open_item_summary: item }) };
  return Object.fromEntries(pairs.map(({ key, value }) => [key, lineValue(key, value)]));
}

function lineValue(key: string, value: string): unknown {
  if (!/^["']/.test(value) && !LISTS.includes(key)) return value;
  const line = readFrontMatter(`---\n${key}: ${value}\n---\n`);
  return line.status === "read" ? line.data[key] : value;
}
