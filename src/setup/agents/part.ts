import type { AgentProfile } from "../../agents/profiles/profile.js";
import type { Finding } from "../../model/finding.js";
import { finding, type InitOptions } from "../plan/step.js";
import type { PlannedFiles } from "./planned-files.js";

/** One part of an agent's wiring. Adding what is there, or removing what is not, changes nothing. */
export interface WiringPart {
  add(files: PlannedFiles, profile: AgentProfile, options: InitOptions): void;
  remove(files: PlannedFiles, profile: AgentProfile): void;
  examine(files: PlannedFiles, profile: AgentProfile): Finding[];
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
