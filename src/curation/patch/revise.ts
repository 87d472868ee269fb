import { Draft, type Revision } from "../document/draft.js";
import type { ItemPlacement } from "../document/matching.js";
import { isStatement, type PreparedItem, type PreparedPatch, withReason } from "../document/patch.js";
import { GOAL, HEADINGS, withSynonyms } from "../document/places.js";
import { bumpStamp } from "../document/stamps.js";
import { mergeItems } from "./items.js";
import { applyRewrites } from "./rewrites.js";
import { replaceStatus, type StatusContext } from "./status.js";

/** Applies a patch to a curated document, each section by its policy. */
export function reviseDocument(text: string, update: PreparedPatch, context: StatusContext): Revision {
  const draft = new Draft(text, { wasCarried: context.wasCarried });
  applyRewrites(draft, update, GOAL);
  replaceStatus(draft, update.items.filter(isStatement), context);
  mergeItems(draft, update.items.filter((item) => !isStatement(item)).map(placementOf), context.policies);
  return draft.revision(draft.text === text ? text : bumpStamp(draft.text, "updated", context.now));
}

export function titlesOf({ section, kind = "followup" }: PreparedItem): string[] {
  return section === undefined ? HEADINGS[kind] : withSynonyms(section);
}

export function placementOf(item: PreparedItem): ItemPlacement {
  return { item, titles: titlesOf(item), wording: withReason(item) };
}
