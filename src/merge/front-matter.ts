import { findFrontMatter } from "../markdown/document.js";
import { stampedIds } from "../model/entry/entry-syntax.js";
import { laterState, STATES } from "../model/session/marker.js";
import { runsOf } from "./basics/align.js";
import { mergeLines } from "./basics/line-merge.js";
import { linesOf, mapThree, type Piece, pick, SIDES, type Three } from "./basics/three-way.js";
import type { Context } from "./combining/block-merge.js";
import { laterLine, laterSide } from "./matching/snapshots.js";
import { findDate } from "./parts/dates.js";
import { readList } from "./yaml-list.js";

// Front matter is merged as text, key by key, so that it need not be valid YAML and no value is written anew.

const KEY = /^["']?([^\s"'#:-][^"':]*)["']?:(?:\s|$)/;

/** Both `---` lines are in `front`, which is empty where there is no front matter. */
export function splitFrontMatter(text: string): { front: string; body: string } {
  const lines = text.startsWith("---") ? linesOf(text) : [];
  const front = lines.slice(0, findFrontMatter(lines)?.end ?? 0).join("");
  return { front, body: text.slice(front.length) };
}

/** The entries that a session lists and does not hold: someone removed them on purpose. */
export function removedEntries({ front, body }: { front: string; body: string }): string[] {
  const fields = fieldsOf(front);
  if (!fields?.has("session_id")) return [];
  const present = new Set(stampedIds(body));
  return readList(fields.get("entries") ?? "")?.values.filter((id) => !present.has(id)) ?? [];
}

export function mergeFrontMatter(fronts: Three<string>, context: Context): Piece[] {
  const { base, ours, theirs } = mapThree(fronts, fieldsOf);
  if (!base || !ours || !theirs || fronts.ours === "" || fronts.theirs === "") return mergeLines(fronts);
  const isSession = ours.has("session_id") && theirs.has("session_id");
  const fields = keysInOrder([...ours.keys()], [...theirs.keys()]).flatMap((key) => {
    const texts = mapThree({ base, ours, theirs }, (each) => each.get(key) ?? "");
    return (isSession ? mergeMarkerField(key, texts) : undefined) ?? mergeField(texts, context);
  });
  const fences = linesOf(fronts.ours);
  return [fences[0] ?? "", ...fields, fences.at(-1) ?? ""];
}

/** The lines of each key. Comments before the first key are under "". Undefined when a key stands twice. */
export function fieldsOf(front: string): Map<string, string> | undefined {
  const groups = runsOf(linesOf(front).slice(1, -1), (line) => KEY.test(line));
  const fields = new Map(groups.map((lines) => [KEY.exec(lines[0] ?? "")?.[1] ?? "", lines.join("")]));
  return fields.size === groups.length ? fields : undefined;
}

/** Our keys, with each of the others after the key that it follows on their side. */
function keysInOrder(ours: string[], theirs: string[]): string[] {
  const known = new Set(ours);
  const runs = runsOf(theirs, (key) => known.has(key));
  const followers = new Map(runs.map(([first, ...rest]) => [first, rest]));
  const leading = runs[0]?.some((key) => known.has(key)) ? [] : (runs[0] ?? []);
  return [...leading, ...ours.flatMap((key) => [key, ...(followers.get(key) ?? [])])];
}

/** A session's state never goes back, and an id that it has listed stays listed. */
function mergeMarkerField(key: string, texts: Three<string>): string | undefined {
  if (key === "entries")
    return SIDES.some((side) => texts[side] === "") ? texts.ours + texts.theirs : mergeList({ ...texts, base: "" });
  if (pick(texts) !== undefined) return undefined;
  if (key === "state") {
    const [ours, theirs] = SIDES.map((side) => STATES.find((state) => texts[side].includes(state)));
    return ours && theirs && (laterState(ours, theirs) === ours ? texts.ours : texts.theirs);
  }
  if (key !== "resumed_at" && key !== "finalized_at") return undefined;
  const later = laterSide(findDate(texts.ours), findDate(texts.theirs));
  return later && texts[later];
}

function mergeField(texts: Three<string>, context: Context): Piece[] {
  const whole = pick(texts) ?? mergeList(texts);
  if (whole !== undefined) return [whole];
  const later = laterLine(texts, context.policies);
  if (!later) return texts.base === "" ? [{ ...texts, reason: "added" }] : mergeLines(texts);
  context.notices.push(later.notice);
  return [texts[later.winner]];
}

/** A list merges as a set: what either side added is in, what either removed is out. */
function mergeList(texts: Three<string>): string | undefined {
  const { base, ours, theirs } = mapThree(texts, readList);
  if (!ours || !theirs || (!base && texts.base !== "")) return undefined;
  const [before, mine, others] = [new Set(base?.values), new Set(ours.values), new Set(theirs.values)];
  const kept = ours.items.filter(({ value }) => others.has(value) || !before.has(value));
  const added = theirs.items.filter(({ value }) => !mine.has(value) && !before.has(value));
  return added.length === 0 && kept.length === ours.items.length ? texts.ours : ours.write([...kept, ...added]);
}
