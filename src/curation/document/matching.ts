import { type SectionPolicies, type SectionPolicy, sectionPolicy } from "../../merge/basics/policies.js";
import { stemsOf } from "../../text/likeness.js";
import type { ListedItem } from "./listed.js";
import type { PreparedItem } from "./patch.js";
import { BACKLOG, GOAL, IDENTITY, isTitled, type TitledSection, titleOf } from "./places.js";
import { continues, coreText, entityOf, withEvidence } from "./wording.js";

/** An item, with where it belongs in one file and how it is worded there. */
export interface ItemPlacement {
  item: PreparedItem;
  /** The headings that it may go under. */
  titles: readonly string[];
  /** Its text with its reason. */
  wording: string;
  /** Follows the wording of a new item, as a decision's date does. */
  suffix?: string;
  /** Items of this section are known by the name that they lead with, whatever its policy. */
  byName?: boolean;
  /** An item that is done leaves the section, unless it has a checkbox. */
  leavesWhenDone?: boolean;
}

export interface ItemSearch {
  /** The section that the item belongs in, if the file has it. */
  place: TitledSection | undefined;
  /** The name that the item leads with, if it may be matched by it. */
  name: string | undefined;
  policies: SectionPolicies;
}

/** The listed item that a placement's item is, if there is one. */
export function findListed(
  all: ListedItem[],
  placement: ItemPlacement,
  { place, name, policies }: ItemSearch,
): ListedItem | undefined {
  const { item, byName } = placement;
  const isInList = (one: ListedItem) => hasPolicy(one, "merge-list", policies);
  const isHome = ({ trail }: ListedItem) => place !== undefined && trail.includes(titleOf(place));
  const others = item.section === undefined ? all.filter((one) => !isHome(one) && !isProtected(one, policies)) : [];
  const anywhere = [...all.filter(isHome), ...others];
  const near = anywhere.filter((one) => isHome(one) || isInList(one));

  const written = anywhere.find((one) => isAsWritten(one, placement));
  if (written) return written;
  for (const core of [item.text, ...(item.match ? [item.match] : [])].map(coreText)) {
    const longer = near.filter((one) => continues(one.core, core));
    // Of several that begin alike, any shows that the item is there, but none may be ticked or changed on a guess.
    const certain = longer.length === 1 || (item.done === undefined && !item.remove && !item.match);
    const found = anywhere.find((one) => one.core === core) ?? (certain ? longer[0] : undefined);
    if (found) return found;
  }
  const stems = stemsInOrder(coreText(item.text));
  const inflected = near.find((one) => stems !== "" && stemsInOrder(one.core) === stems);
  if (inflected) return inflected;

  if (name === undefined) return undefined;
  const named = near.filter((one) => entityOf(one.text)?.name === name);
  // "MCP server with five tools" is about the MCP server. A single word opens too many sentences to tell.
  const opensWithName = (one: ListedItem) =>
    name.includes(" ") && !entityOf(one.text) && one.core.startsWith(`${name} `);
  const [only, ...more] = named.length > 0 ? named : near.filter((one) => isInList(one) && opensWithName(one));
  if (!only || more.length > 0) return undefined;
  const bothBold = entityOf(only.text)?.marked && entityOf(item.text)?.marked;
  // "Auth: add refresh" and "Auth: drop the old flow" are two tasks, and two decisions on one subject both stand.
  const isTask = only.tick !== undefined || only.trail.some((heading) => isTitled(heading, BACKLOG));
  if (isTask) return isHome(only) && bothBold ? only : undefined;
  if (isInList(only)) return isHome(only) || item.kind === "fact" ? only : undefined;
  return byName || (item.section !== undefined && bothBold) ? only : undefined;
}

function hasPolicy({ trail }: ListedItem, policy: SectionPolicy, policies: SectionPolicies): boolean {
  return trail.some((heading) => sectionPolicy(heading, policies) === policy);
}

/** The Status, the goal and the identity each have their own key in a patch. */
export function isProtected(one: ListedItem, policies: SectionPolicies): boolean {
  return hasPolicy(one, "replace", policies) || one.trail.some((heading) => isTitled(heading, [...GOAL, ...IDENTITY]));
}

export function asWritten({ item, wording, suffix = "" }: ItemPlacement): string {
  return withEvidence(`${wording}${suffix}`, item.evidence ?? []);
}

export function isAsWritten({ text, comments }: ListedItem, placement: ItemPlacement): boolean {
  return `${text}${comments}` === asWritten(placement);
}

/** "Add rate limiting" and "Add the rate limits" have the same. Digits and signs count: C is not C++. */
export function stemsInOrder(core: string): string {
  return [...stemsOf(core), core.replaceAll(/[\p{L}\p{M}\s|]/gu, "")].join(" ");
}
