import { claude } from "./profiles/claude.js";
import { codex } from "./profiles/codex.js";
import { copilot } from "./profiles/copilot.js";
import { cursor } from "./profiles/cursor.js";
import { gemini } from "./profiles/gemini.js";
import { opencode } from "./profiles/opencode.js";
import type { AgentProfile } from "./profiles/profile.js";

/** The one list of agents. To add one, write its file in `profiles/` and name it here. */
export const PROFILES: readonly AgentProfile[] = [claude, codex, gemini, cursor, copilot, opencode];

/** For help texts and hints. */
export function listOfAgents(): string {
  return PROFILES.map(({ id }) => id).join(", ");
}

/** By its id, or by its product's name as people type it: `Claude-Code`, `gemini-cli`. */
export function profileNamed(name: string): AgentProfile | undefined {
  const id = name.toLowerCase().replace(/-(code|cli)$/, "");
  return PROFILES.find((profile) => profile.id === id);
}

/** The name of the worktree that a path is in, if an agent made it: `oauth` for `.claude/worktrees/oauth/src`. */
export function agentWorktreeName(path: string): string | undefined {
  const names = path.split(/[\\/]/);
  const isAgents = (folder: string) => PROFILES.some(({ worktreeFolder }) => folder.endsWith(`/${worktreeFolder}`));
  return names.findLast((_, index) => isAgents(names.slice(0, index).join("/")));
}
