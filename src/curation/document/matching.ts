import { notesAgree } from "../../merge/basics/item-key.js";
import { type SectionPolicies, type SectionPolicy, sectionPolicy } from "../../merge/basics/policies.js";
import { uninflected } from "../../text/contrast.js";
import type { ListedItem } from "./listed.js";
import type { PreparedItem } from "./patch.js";
import { BACKLOG, GOAL, HEADINGS, IDENTITY, isTitled, type TitledSection, titleOfSection } from "./places.js";
import { continues, coreText, entityOf, hasClaim, withEvidence } from "./wording.js";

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
  const isHome = ({ trail }: ListedItem) => place !== undefined && trail.includes(titleOfSection(place));
  const isAddition = item.done === undefined && !item.remove && !item.match;
  const isElsewhere = (one: ListedItem) =>
    !isHome(one) && !isProtected(one, policies) && !(isAddition && isOfAnotherKind(one, placement));
  const anywhere = [...all.filter(isHome), ...(item.section === undefined ? all.filter(isElsewhere) : [])];
  const near = anywhere.filter((one) => isHome(one) || isInList(one));

  const written = anywhere.find((one) => isAsWritten(one, placement));
  if (written) return written;
  for (const text of [item.text, ...(item.match ? [item.match] : [])]) {
    const core = coreText(text);
    // A line that gives another reason is another statement.
    const claim = isAddition && item.why ? placement.wording : text;
    const longer = near.filter((one) => continues(one.core, core) && hasClaim(one, claim));
    // Of several that begin alike, any shows that the item is there, but none may be ticked or changed on a guess.
    const certain = longer.length === 1 || isAddition;
    const found = anywhere.find((one) => one.core === core && hasClaim(one, text)) ?? (certain ? longer[0] : undefined);
    if (found) return found;
  }
  // Only a task is the same in another form of its words: the table `user` is not the table `users`.
  const task = (item.kind ?? "followup") === "followup" ? uninflected(coreText(item.text)) : undefined;
  const inflected = near.find((one) => uninflected(one.core) === task && notesAgree(one.text, item.text));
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

/** A task to use Redis is not the decision to use it. A task that is listed as a feature, though, has been done. */
function isOfAnotherKind({ trail }: ListedItem, { item, titles }: ItemPlacement): boolean {
  const isUnder = (headings: readonly string[]) => trail.some((heading) => isTitled(heading, headings));
  return (item.kind ?? "followup") !== "followup" && !isUnder(titles) && Object.values(HEADINGS).some(isUnder);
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
