import { plainText } from "../../markdown/lines.js";
import type { MergeOptions, MergeResult } from "../../merge/basics/result.js";
import { mapThree, otherSide, pick, SIDES, type Side, type Three } from "../../merge/basics/three-way.js";
import { fieldsOf, type SplitFile, splitFrontMatter } from "../../merge/front-matter.js";
import { laterSide } from "../../merge/matching/snapshots.js";
import { mergeMarkdown } from "../../merge/merge.js";
import { listValues, mergeList } from "../../merge/yaml-list.js";
import { findDate } from "../../text/dates.js";
import { mergeMetadata, readMetadata, stampedIds, withoutMetadata } from "../entry/metadata.js";
import { isSessionId } from "../naming.js";
import { ANCHOR_HEADING } from "./anchor.js";
import { withArchiveConflict } from "./archive-note.js";
import { STATES } from "./marker.js";
import { withoutScaffolding } from "./standard-sections.js";

const ANCHOR = new RegExp(String.raw`^## ${ANCHOR_HEADING}\b.*\n(?:(?!## ).*\n?)*`, "m");

/** Merges two versions of a Markdown file that both came from `base`, which is empty if both sides added the file. */
export function merge(base: string, ours: string, theirs: string, options: MergeOptions = {}): MergeResult {
  const merged = mergeMarkdown(alikeInScaffolding({ base, ours, theirs }), options, (files) => {
    const copies = { ours: sessionCopy(files.ours), theirs: sessionCopy(files.theirs) };
    const further = SIDES.find((side) => isFurther(copies[side], copies[otherSide(side)]));
    const isInAnchor = (text: string, side: Side) =>
      stampedIds(text).length === 0 && copies[side]?.anchor.includes(plainText(text));
    return {
      policies: options.sections,
      entryIds: stampedIds,
      entryTime: (text) => readMetadata(text).metadata.at,
      removedIds: new Set(SIDES.flatMap((side) => copies[side]?.removed ?? [])),
      withoutMetadata,
      mergeMetadata,
      mergeKey: (key, fields) => copies.ours && copies.theirs && mergeMarkerKey(key, fields),
      // Each line of FOLDED.md, `<session id>: <ids>`, records one fold.
      isEvent: (line) => isSessionId(/^(\S+): /.exec(line)?.[1] ?? ""),
      isSingleSection: (heading) => heading.startsWith(ANCHOR_HEADING),
      // A stacked branch has an outdated copy of its parent's session. The marker and the replay anchor change as a
      // session goes on, so there the copy that is further along wins.
      winnerOf: (dispute, where) =>
        where === "front" || SIDES.every((side) => isInAnchor(dispute[side], side)) ? further : undefined,
    };
  });
  return withArchiveConflict({ base, ours, theirs }, merged, options);
}

/**
 * `finalize` takes a session's empty sections out. Taking them out of the other versions too keeps them from coming
 * back, and makes what the other side wrote in one of them an addition, not a change to something deleted.
 */
function alikeInScaffolding(versions: Three<string>): Three<string> {
  const copies = mapThree(versions, (text) => sessionCopy(splitFrontMatter(plainText(text))));
  const isFinalized = (version: keyof typeof copies) => copies[version]?.stage === STATES.indexOf("finalized");
  if (!copies.ours || copies.ours.id !== copies.theirs?.id || isFinalized("base")) return versions;
  const alike = { ...versions };
  for (const side of SIDES.filter(isFinalized)) {
    for (const other of ["base", otherSide(side)] as const)
      alike[other] = withoutScaffolding(alike[other], alike[side]);
  }
  return alike;
}

/** Undefined for a file that is no session. It is read as text, since a side's marker need not be valid. */
function sessionCopy({ front, body }: SplitFile) {
  const fields = fieldsOf(front);
  if (!fields?.has("session_id")) return undefined;
  const [listed, present] = [listValues(fields.get("entries")), new Set(stampedIds(body))];
  return {
    id: fields.get("session_id"),
    stage: stageOf(fields.get("state")),
    listed: new Set(listed),
    removed: listed.filter((id) => !present.has(id)),
    anchor: ANCHOR.exec(plainText(body))?.[0] ?? "",
  };
}

const stageOf = (stateLine = "") => STATES.findIndex((state) => stateLine.includes(state));

/** Whether a copy of a session has all of the other's entry ids, and more of them or a later state. */
function isFurther(copy: ReturnType<typeof sessionCopy>, other: typeof copy): boolean {
  if (!copy || !other || copy.id !== other.id || [...other.listed].some((id) => !copy.listed.has(id))) return false;
  return copy.stage > other.stage || (copy.stage === other.stage && copy.listed.size > other.listed.size);
}

/** A session's state and times never go back, and an id that it has listed stays listed. */
function mergeMarkerKey(key: string, fields: Three<string>): string | undefined {
  const { ours, theirs } = fields;
  if (key === "entries") return ours && theirs ? mergeList({ ...fields, base: "" }) : ours + theirs;
  if (pick(fields) !== undefined) return undefined;
  if (key === "state" && SIDES.every((side) => stageOf(fields[side]) >= 0)) {
    return stageOf(ours) >= stageOf(theirs) ? ours : theirs;
  }
  const later =
    key === "resumed_at" || key === "finalized_at" ? laterSide(findDate(ours), findDate(theirs)) : undefined;
  return later && fields[later];
}
