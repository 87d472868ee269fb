import type { AgentProfile } from "../../agents/profiles.js";
import type { Finding } from "../../model/finding.js";
import { finding } from "../plan/step.js";
import type { Draft } from "./draft.js";

/** One part of an agent's wiring. Adding what is there, or removing what is not, changes nothing. */
export interface Part {
  add(draft: Draft, profile: AgentProfile): void;
  remove(draft: Draft, profile: AgentProfile): void;
  examine(draft: Draft, profile: AgentProfile): Finding[];
}

/** For a part that a wired agent lacks. */
export function missing(
  rule: string,
  severity: Finding["severity"],
  { id, title }: AgentProfile,
  what: string,
  path: string,
): Finding {
  return finding(rule, severity, `${title} lacks ${what}.`, `Run \`git memnyx init --agents ${id}\`.`, path);
}
