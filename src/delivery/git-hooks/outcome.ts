/** What a git hook has to say, and whether git should stop. */
export interface HookOutcome {
  lines: string[];
  stop?: boolean;
}

/** A hook gives up on a held lock sooner than a command does: git is waiting. */
export const HOOK_WAIT_MS = 10_000;
