import type { SectionPolicies } from "./policies.js";
import type { Clash, Side, Three } from "./three-way.js";

/** What the merge needs to know about a file beyond Markdown. The caller supplies it. */
export interface MergeRules {
  policies: SectionPolicies | undefined;
  /** The ids of the entries in a text. */
  entryIds(text: string): string[];
  /** When the entry in a text was recorded, in ISO 8601. */
  entryTime(text: string): string | undefined;
  /** The entries that a side removed on purpose. The other side's copy does not bring them back. */
  removedIds: ReadonlySet<string>;
  /** A text without the comments that hold ids, which are no part of its wording. */
  withoutMetadata(text: string): string;
  /** Merges an item's closing comments, which both sides changed. Undefined for a conflict. */
  mergeMetadata(comments: Three<string>): string | undefined;
  /** Merges the lines of a front-matter key that has a rule of its own. Undefined for any other key. */
  mergeKey(key: string, fields: Three<string>): string | undefined;
  /** Whether a line records an event. Two such lines stay two, however alike they are. */
  isEvent(line: string): boolean;
  /** Whether a file has at most one section with such a heading. */
  isSingleSection(heading: string): boolean;
  /** The side that wins a conflict without anyone being asked, if there is one. */
  winnerOf(clash: Clash, where: "front" | "body"): Side | undefined;
}

export interface MergeContext {
  rules: MergeRules;
  eol: string;
  /** Collects a sentence for each text that was dropped for a later one. */
  notices: string[];
}
