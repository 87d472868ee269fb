import type { AgentProfile } from "../../agents/profiles/profile.js";
import type { Verdict } from "../../freshness/verdicts.js";
import type { Identity } from "../../model/roster.js";
import type { Memory } from "../../search/memory.js";
import type { Changes } from "../../sources/reading/changes.js";
import type { Reading } from "../../sources/reading/reading.js";
import type { Assignment } from "../../workstreams/claims.js";
import type { Intent } from "./intent.js";
import type { BriefSection } from "./layout.js";
import type { PreflightCheck } from "./preflight.js";
import type { Selection } from "./selection.js";

/** What the sections of a brief are written from. */
export interface BriefContext {
  reading: Reading;
  memory: Memory;
  selection: Selection;
  /** For each selected entry that may no longer hold, the reason. */
  verdicts: ReadonlyMap<string, Verdict>;
  identity: Identity;
  /** The coding agent that reads, where its environment or `--agent` tells. */
  profile: AgentProfile | undefined;
  intent: Intent | undefined;
  changes: Changes;
  budget: number;
  /** The session that the reader works in, if there is one. */
  session: string | undefined;
  visit: Visit | undefined;
  /** Undefined unless that session is on a workstream. */
  work: Assignment | undefined;
}

/** What `start` has just done. */
export interface Visit {
  session: string;
  /**
   * `continued`: the calling agent's own session. `resumed`: one that someone else, or an earlier run, left open.
   * `opened`: a new one. `fresh`: a new one, and the reader wants to hear of no other.
   */
  how: "continued" | "resumed" | "opened" | "fresh";
  preflight: PreflightCheck[] | undefined;
}

/** Writes a part of the brief. A section with no lines is left out. */
export type SectionWriter = (context: BriefContext) => BriefSection[] | Promise<BriefSection[]>;
