import { oneLine } from "../../text/text.js";
import { DECAYS, type Entry, KIND_NAMES, type Kind } from "./entry.js";
import { escapeText, normalizeText, unescapeText } from "./escaping.js";

/** What one list item says by itself. An item typed by hand has no id and no kind. */
export interface ItemContent extends Omit<Entry, "id" | "kind"> {
  id: string | undefined;
  kind: Kind | undefined;
}

const METADATA = /<!--\s*memnyx\s([^<>]*)-->/g;
const DETAIL = /^\s*[-*+] (Why|Evidence): *(.*)$/s;

/** The lines of a `- ` list item. */
export function renderEntry(entry: Entry): string[] {
  const checkbox = entry.done === undefined ? "" : `[${entry.done ? "x" : " "}] `;
  const text = `${checkbox}${escapeText(entry.text)}`.split("\n");
  const details = [
    ...(entry.why ? [`- Why: ${escapeText(oneLine(entry.why))}`] : []),
    ...entry.evidence.map((evidence) => `- Evidence: ${escapeText(oneLine(evidence))}`),
  ];
  const lines = [...text, ...details].map((line, index) => (index === 0 ? `- ${line}` : line && `  ${line}`));
  return withMetadata(lines, entry, text.length > 1 && details.length === 0);
}

/** Gives an item typed by hand its id, and changes nothing else about it. */
export function stampItem(lines: readonly string[], entry: Entry): string[] {
  const bare = lines.map((line) => line.replaceAll(METADATA, ""));
  return withMetadata(bare, entry, lines.length > 1 && /^\s*(```|~~~|\|)/.test(lines.at(-1) ?? ""));
}

function withMetadata(lines: readonly string[], entry: Entry, onOwnLine: boolean): string[] {
  const fields = {
    id: entry.id,
    kind: entry.kind,
    at: entry.at,
    decay: entry.decay,
    supersedes: entry.supersedes.map(encodeId).join(","),
    "builds-on": entry.buildsOn.map(encodeId).join(","),
  };
  const pairs = Object.entries(fields).flatMap(([key, value]) => (value ? [`${key}=${value}`] : []));
  const comment = `<!-- memnyx ${pairs.join(" ")} -->`;
  if (onOwnLine) return [...lines, " ".repeat(markerWidth(lines[0] ?? "")) + comment];
  return [...lines.slice(0, -1), `${lines.at(-1)} ${comment}`];
}

/** Reads the lines of a list item, given without their endings. */
export function parseItem(lines: readonly string[]): ItemContent {
  const width = markerWidth(lines[0] ?? "");
  const indent = new RegExp(`^(?: {1,${width || 1}}|\\t)`);
  const source = lines.map((line, index) => (index === 0 ? line.slice(width) : line.replace(indent, ""))).join("\n");

  const comment = [...source.matchAll(METADATA)].at(-1);
  const fields = new Map(
    [...(comment?.[1] ?? "").matchAll(/(?<!\S)([\w-]+)=(\S+)/g)].map(([, key, value]) => [key, value]),
  );
  const visible = comment ? source.slice(0, comment.index) + source.slice(comment.index + comment[0].length) : source;

  const body = normalizeText(visible).split("\n");
  const details: { label: string | undefined; value: string }[] = [];
  while (body.length > 1 && DETAIL.test(body.at(-1) ?? "")) {
    const [, label, value = ""] = DETAIL.exec(body.pop() ?? "") ?? [];
    details.unshift({ label, value: unescapeText(value) });
  }
  const valuesOf = (wanted: string) => details.filter(({ label }) => label === wanted).map(({ value }) => value);
  const [checkbox = "", tick] = /^\[([ xX])\](?:[ \t]+|$)/.exec(body[0] ?? "") ?? [];
  const ids = (key: string) => fields.get(key)?.split(",").map(decodeId) ?? [];
  return {
    id: fields.get("id")?.match(/^[\w.-]+$/)?.[0],
    kind: KIND_NAMES.find((kind) => kind === fields.get("kind")),
    text: unescapeText(body.join("\n").slice(checkbox.length).trim()),
    why: valuesOf("Why").join(" ") || undefined,
    evidence: valuesOf("Evidence"),
    at: fields.get("at")?.match(/^\d{4}-\d\d-\d\d[\dTZ:.+-]*$/)?.[0],
    decay: DECAYS.find((decay) => decay === fields.get("decay")),
    supersedes: ids("supersedes"),
    buildsOn: ids("builds-on"),
    done: tick === undefined ? undefined : tick !== " ",
  };
}

/** The ids that a text's metadata comments name, wherever they stand. */
export function stampedIds(text: string): string[] {
  return [...text.matchAll(METADATA)].flatMap(([, fields]) => /(?<!\S)id=(\S+)/.exec(fields ?? "")?.[1] ?? []);
}

function markerWidth(firstLine: string): number {
  return /^\s*(?:[-*+]|\d+[.)])(?: {1,4}(?=\S)|[ \t]|$)/.exec(firstLine)?.[0].length ?? 0;
}

// Another source's id may hold anything, and must not end the comment.
function encodeId(id: string): string {
  return encodeURIComponent(id).replaceAll("--", "-%2D");
}

function decodeId(id: string): string {
  try {
    return decodeURIComponent(id);
  } catch {
    return id;
  }
}
