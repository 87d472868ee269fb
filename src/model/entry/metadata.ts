import { mapThree, pick, type Three } from "../../merge/basics/three-way.js";
import { percentDecoded } from "../../text/percent-encoding.js";
import { type Entry, METADATA_KEYS } from "./entry.js";

// An entry ends in a comment that holds its metadata: `<!-- memnyx id=c26f2a7a86 kind=decision -->`.

const COMMENT = /<!--\s*memnyx\s([^<>]*)-->/g;

const STAMPED = /\sid=([\w.-]+?)(?=\s|-->)/g;
const SUPERSEDES = /\ssupersedes=([^\s<>]+?)(?=\s|-->)/g;
/** Up to so many, a search for each is quicker than a look at every comment. */
const FEW_IDS = 8;
const commentOf = (pairs: readonly (string | undefined)[]) => `<!-- memnyx ${pairs.join(" ")} -->`;
function lastComment(text: string): RegExpExecArray | undefined {
  let last: RegExpExecArray | undefined;
  for (let match = COMMENT.exec(text); match; match = COMMENT.exec(text)) last = match;
  return last;
}
const keyOf = (pair: string) => /^([\w-]+)=\S/.exec(pair)?.[1];

const KEYS = new Map<string | undefined, (typeof METADATA_KEYS)[number]>(METADATA_KEYS.map((row) => [row.key, row]));

/** What the last metadata comment of a text says, and `rest`, the text without that comment. */
export function readMetadata(text: string): { metadata: Partial<Entry>; rest: string } {
  const comment = lastComment(text);
  if (!comment) return { metadata: {}, rest: text };
  const pairs = comment[1]?.match(/\S+/g) ?? [];
  const keys = pairs.map(keyOf);
  const known: Record<string, unknown> = {};
  for (let index = 0; index < pairs.length; index++) {
    const [row, pair = ""] = [KEYS.get(keys[index]), pairs[index]];
    const value = row && keys.lastIndexOf(row.key) === index ? row.read(pair.slice(row.key.length + 1)) : undefined;
    if (row && value !== undefined) known[row.field] = value;
  }
  // An id that is not valid is replaced, since every entry needs one that is.
  const unknown = pairs.filter((_, index) => keys[index] !== "id" && !((KEYS.get(keys[index])?.field ?? "") in known));
  known.unknownMetadata = unknown.length > 0 ? unknown : undefined;
  return {
    metadata: fromBuildsOn(known),
    rest: text.slice(0, comment.index) + text.slice(comment.index + comment[0].length),
  };
}

export function metadataComment(entry: Entry): string {
  const { unknownMetadata = [] } = entry;
  const known = METADATA_KEYS.flatMap(({ key, field }) => {
    const value = field === "buildsOn" ? asBuildsOn(entry) : entry[field];
    const written = Array.isArray(value) ? value.map(encodeListed).join(",") : value;
    return written && !unknownMetadata.some((pair) => keyOf(pair) === key) ? `${key}=${written}` : [];
  });
  return commentOf([...known, ...unknownMetadata]);
}

// Another source's id may hold anything, and must not end the comment.
const encodeListed = (value: string) => encodeURIComponent(value).replaceAll("--", "-%2D");

/** An entry's text with another metadata comment in the place of its own. */
export function replaceMetadata(text: string, entry: Entry): string {
  const comment = lastComment(text);
  if (!comment) return text;
  return text.slice(0, comment.index) + metadataComment(entry) + text.slice(comment.index + comment[0].length);
}

export function withoutMetadata(text: string): string {
  return text.includes("memnyx") ? text.replaceAll(COMMENT, "") : text;
}

/** The ids that a text's metadata comments name, wherever they stand. */
export function stampedIds(text: string): string[] {
  if (!text.includes("memnyx")) return [];
  return [...text.matchAll(COMMENT)].flatMap(([, pairs]) => /(?<!\S)id=(\S+)/.exec(pairs ?? "")?.[1] ?? []);
}

/** Merges two versions of a metadata comment key by key. Undefined if they disagree on a key or on the text around. */
export function mergeMetadata(texts: Three<string>): string | undefined {
  const { ours, theirs } = mapThree(texts, lastComment);
  if (!ours || !theirs || readMetadata(texts.ours).rest !== readMetadata(texts.theirs).rest) return undefined;
  const pairs = mapThree(texts, (text) => {
    const all = (lastComment(text)?.[1] ?? "").match(/(?:"[^"]*"|\S)+/g) ?? [];
    return new Map(all.map((pair) => [keyOf(pair) ?? pair, pair]));
  });
  const [first, second] = texts.ours < texts.theirs ? [pairs.ours, pairs.theirs] : [pairs.theirs, pairs.ours];
  const merged = [...new Set([...first.keys(), ...second.keys()])].map((key) => {
    const values = mapThree(pairs, (all) => all.get(key) ?? "");
    // Both sides may have given one hand-typed item its id, at two times. The earlier time stands.
    return pick(values) ?? (key === "at" ? [values.ours, values.theirs].sort()[0] : undefined);
  });
  return merged.includes(undefined) ? undefined : texts.ours.replace(ours[0], () => commentOf(merged.filter(Boolean)));
}

// An earlier version's fold drops the keys that it does not know. It keeps `builds-on`, and passes over an id there that
// names no entry. So a confirmation is repeated under that key, as `confirms.ID,code.MARK`.

function asBuildsOn({ buildsOn, confirms = [], baseline = [] }: Entry): string[] {
  if (confirms.length === 0) return buildsOn;
  return [...buildsOn, ...confirms.map((id) => `confirms.${id}`), ...baseline.map((mark) => `code.${mark}`)];
}

function fromBuildsOn(fields: Partial<Entry>): Partial<Entry> {
  const { buildsOn } = fields;
  if (!buildsOn?.some((id) => id.startsWith("confirms."))) return fields;
  const after = (prefix: string) => buildsOn.flatMap((id) => (id.startsWith(prefix) ? id.slice(prefix.length) : []));
  const marks = after("code.");
  return {
    confirms: after("confirms."),
    ...(marks.length > 0 && { baseline: marks }),
    ...fields,
    buildsOn: buildsOn.filter((id) => !/^(confirms|code)\./.test(id)),
  };
}

/** The ids that the metadata comments of a text may supersede. */
export function supersededIdsIn(text: string): string[] {
  if (!text.includes("supersedes=")) return [];
  return [...text.matchAll(SUPERSEDES)].flatMap(([, list = ""]) => list.split(",").map(percentDecoded));
}

/** Whether a metadata comment of the text may have one of these ids. */
export function stampsAny(text: string, ids: ReadonlySet<string>): boolean {
  if (ids.size <= FEW_IDS) return [...ids].some((id) => text.includes(`id=${id}`));
  for (const match of text.matchAll(STAMPED)) if (ids.has(match[1] ?? "")) return true;
  return false;
}
