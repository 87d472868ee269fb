import { linesIn } from "../../markdown/lines.js";
import { parseListItem } from "../../markdown/list-item.js";
import { tablesIn } from "../../markdown/tables.js";
import type { SectionPolicies } from "../../merge/basics/policies.js";
import { uninflected } from "../../text/contrast.js";
import { asLine, type Draft, fromLine, REMOVED_SINCE } from "../document/draft.js";
import { type ListedItem, listedIn } from "../document/listed.js";
import {
  asWritten,
  findListed,
  type ItemPlacement,
  type ItemSearch,
  isAsWritten,
  isProtected,
} from "../document/matching.js";
import type { PreparedItem } from "../document/patch.js";
import { BACKLOG, findPlace, isPinned, isTitled } from "../document/places.js";
import {
  continues,
  coreText,
  entityOf,
  saysMore,
  splitPointer,
  withEvidence,
  withNameOf,
} from "../document/wording.js";

/** Ticks, updates, removes or appends each item. None is written twice. */
export function mergeItems(draft: Draft, placements: readonly ItemPlacement[], policies: SectionPolicies): void {
  const names = placements.map(({ item }) => entityOf(item.text)?.name);
  for (const [index, placement] of placements.entries()) {
    // Two items that lead with the same name would overwrite each other, so neither is matched by it.
    const name = names.indexOf(names[index]) === names.lastIndexOf(names[index]) ? names[index] : undefined;
    const reason = mergeItem(draft, placement, { place: findPlace(draft.document, placement.titles), name, policies });
    if (reason) draft.skipped.push({ text: placement.item.text, reason });
  }
}

/** Returns the reason, if it skips the item. */
function mergeItem(draft: Draft, placement: ItemPlacement, search: ItemSearch): string | undefined {
  const { item, titles, leavesWhenDone } = placement;
  const { place, policies } = search;
  const found = findListed(listedIn(draft.document), placement, search);
  const trail = found?.trail ?? place?.trail ?? titles.slice(0, 1);
  if (draft.wasCarried(found ? markOfState(item) : item.origin)) {
    return found || (item.done && leavesWhenDone) ? undefined : REMOVED_SINCE;
  }
  if (item.section === undefined && isPinned(trail, policies)) return "`merge.sections` says to preserve its section.";
  const objection = found ? undefined : objectionToAdding(draft, placement, search);
  if (objection) return objection;
  if (found) revise(draft, found, placement);
  else {
    const text = asWritten(placement);
    const line = `${checkboxFor(draft, trail, item)}${asLine(text)}`;
    draft.change(trail, "added", text, draft.withItem(place, trail.join(""), line));
  }
  draft.carry(trail, item.origin, markOfState(item));
  return undefined;
}

/** An entry that has been ticked or has gained a reason since it was carried has something new to say. */
function markOfState({ origin, why, evidence, done }: PreparedItem): string | undefined {
  return origin && JSON.stringify([origin, why, evidence, done]);
}

function objectionToAdding(draft: Draft, { item, leavesWhenDone }: ItemPlacement, search: ItemSearch) {
  const { place, policies } = search;
  const replaced = item.match === undefined || item.origin ? undefined : coreText(item.match);
  const kept = replaced && listedIn(draft.document).find((one) => one.core === replaced && isProtected(one, policies));
  if (kept) return `Its match is in ${kept.trail.at(-1)}, which changes only when the patch names it.`;
  if (item.remove || item.onlyIfListed || (item.done && leavesWhenDone)) return "No listed item matches it.";
  const name = entityOf(item.text)?.name ?? coreText(item.text);
  const rows = tablesIn(draft.document, place?.section.blocks ?? []).flatMap((table) => table.slice(1));
  const isRow = rows.some(([firstCell = ""]) => coreText(firstCell) === name);
  return isRow ? "A table row has it. Edit the row, or replace the section." : undefined;
}

function revise(draft: Draft, found: ListedItem, placement: ItemPlacement): void {
  const { item, wording, suffix = "", leavesWhenDone } = placement;
  if (item.remove || (item.done && leavesWhenDone && found.tick === undefined)) {
    draft.change(found.trail, "removed", found.text, draft.without(found.block));
    return;
  }
  const evidence = item.evidence ?? [];
  const reworded = withEvidence(
    `${withNameOf(found.text, wording)}${suffix}`,
    evidence,
    splitPointer(found.text).pointer,
  );
  const source = needsRewording(found, placement) ? asLine(reworded) : withEvidence(found.source, evidence);
  const text = fromLine(source);
  const tick = tickFor(found.tick, item.done);
  const checkbox = tick === undefined ? "" : `[${tick}] `;
  if (source !== found.source) {
    draft.change(found.trail, "updated", text, draft.withRewritten(found, `${checkbox}${source}`));
  } else if (tick !== found.tick) {
    const range = { start: found.block.start, end: found.block.start + 1 };
    const old = parseListItem(linesIn(draft.document, range).join(""));
    const lines = [old.marker + (old.checkbox.replace(/\[.\]/, `[${tick}]`) || checkbox) + old.content];
    draft.change(found.trail, item.done ? "ticked" : "updated", text, draft.with({ ...range, lines }));
  }
}

function needsRewording(found: ListedItem, placement: ItemPlacement): boolean {
  const { item, wording } = placement;
  const { core, text } = found;
  const wanted = coreText(item.text);
  if (isAsWritten(found, placement)) return false;
  if (item.match !== undefined && core === coreText(item.match) && core !== wanted) return true;
  // The file's own words stand while they say all that the patch says, or go on to give their own reason.
  if (continues(core, wanted)) return false;
  if (core === wanted) return saysMore(wording, text);
  return item.why !== undefined || uninflected(core) !== uninflected(wanted);
}

function tickFor(present: string | undefined, done: boolean | undefined): string | undefined {
  if (done) return present === "X" ? present : "x";
  return done === false && present !== undefined ? " " : present;
}

/** A new item has a checkbox where the one before it has, or where it opens a backlog. */
function checkboxFor(draft: Draft, trail: readonly string[], { done }: PreparedItem): string {
  if (done) return "[x] ";
  const last = listedIn(draft.document).findLast((one) => !one.nested && one.trail.join("\n") === trail.join("\n"));
  const boxed = last ? last.tick !== undefined : isTitled(trail.at(-1) ?? "", BACKLOG);
  return boxed ? "[ ] " : "";
}
