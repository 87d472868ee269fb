import type { AgentHook, AgentProfile, HookEvent, HookSettings } from "./profiles/profile.js";

export function eventsOf({ events }: HookSettings, hook: AgentHook): HookEvent[] {
  return [events[hook] ?? []].flat();
}

/** The words by which a command in an agent's settings is known to run one of our hooks. */
export function hookCall(hook: AgentHook, { id }: AgentProfile): string {
  return `memnyx hook ${hook} ${id}`;
}

/**
 * What an agent's settings run. Agents ask for approval again when it changes, so it names no version and no path.
 * The one-off alias hands the redirection to git's own `sh`: the agent's shell, whichever that is, sees one plain
 * command, which succeeds in silence where there is no `git memnyx`.
 */
export function hookCommand(hook: AgentHook, profile: AgentProfile): string {
  return `git -c "alias.quietly=!git ${hookCall(hook, profile)} 2>/dev/null || true" quietly`;
}
