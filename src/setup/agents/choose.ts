import { join } from "node:path";
import { AGENT_IDS, type AgentProfile, PROFILES, profileNamed } from "../../agents/profiles.js";
import { MemnyxError } from "../../errors.js";
import { hasBlock } from "../plan/blocks.js";
import { FENCES } from "./instructions.js";
import { entryAt, type PlannedFiles } from "./planned-files.js";

/** The agents that `--agents` names. */
export function namedAgents(words: readonly string[]): AgentProfile[] {
  const hint = `Give --agents any of ${AGENT_IDS.join(", ")}, with commas between them; or none.`;
  if (words.length === 0) throw new MemnyxError("usage", "--agents names no agent.", hint);
  if (words.every((word) => word.toLowerCase() === "none")) return [];
  const unknown = words.find((word) => !profileNamed(word));
  if (unknown !== undefined) throw new MemnyxError("usage", `"${unknown}" does not name an agent.`, hint);
  return Object.values(PROFILES).filter((profile) => words.some((word) => profileNamed(word) === profile));
}

/** The agents that the work tree shows signs of. */
export function detectedAgents(files: PlannedFiles, root: string): AgentProfile[] {
  const has = (name: string) => entryAt(join(root, name)) !== undefined;
  // Once AGENTS.md has our block it is no sign of Codex: an earlier `init` may have made it for another agent.
  const suggestsCodex = () => has("AGENTS.md") && !hasBlock(files.read("AGENTS.md"), FENCES);
  return Object.values(PROFILES).filter(({ id, signs }) => signs.some(has) || (id === "codex" && suggestsCodex()));
}

/** Whether an agent's own settings call memnyx. Instructions and skills are shared, so they say nothing of it. */
export function isWired(files: PlannedFiles, { hooksFile, mcpFile }: AgentProfile): boolean {
  return [hooksFile, mcpFile].some((name) => /memnyx hook agent-|"memnyx",\s*"mcp"/.test(files.read(name) ?? ""));
}
