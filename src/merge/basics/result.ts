import type { SectionPolicies } from "./policies.js";
import type { ConflictReason, Side } from "./three-way.js";

/** The values of git's `merge.conflictStyle`. */
export type ConflictStyle = "merge" | "diff3" | "zdiff3";

export interface MergeOptions {
  /** Settles each conflict for this side and writes no markers. The conflicts are still reported. */
  favor?: Side;
  style?: ConflictStyle;
  markerSize?: number;
  labels?: { base?: string; ours?: string; theirs?: string };
  /** Section policies beside the built-in ones. */
  sections?: SectionPolicies;
}

export interface Conflict {
  /** Where it starts in the merged text, from 1. */
  line: number;
  reason: ConflictReason;
  base: string;
  ours: string;
  theirs: string;
}

export interface MergeResult {
  /** Holds conflict markers when there are conflicts, unless a side is favored. */
  text: string;
  conflicts: Conflict[];
  /** What gave way to something later, one sentence each. */
  notices: string[];
}
