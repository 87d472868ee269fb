import { fields, type Git } from "../run.js";

export interface ReflogEntry {
  commit: string;
  /** Seconds since the epoch. */
  time: number;
  message: string;
}

/** By the ref's name as given, newest first. */
export function readReflogs(git: Git, refs: readonly string[]): Map<string, ReflogEntry[]> {
  const logs = new Map<string, ReflogEntry[]>(refs.map((ref) => [ref, []]));
  if (refs.length === 0) return logs;
  const args = ["log", "-g", "--date=unix", "--no-notes", "--format=%H %gD %gs", "--ignore-missing", "--stdin", "--"];
  for (const line of fields(git.ask(args, { input: `${refs.join("\n")}\n` }))) {
    const [, commit = "", ref = "", time, message = ""] = /^(\S+) (\S+)@\{(\d+)\} (.*)$/s.exec(line) ?? [];
    logs.get(ref)?.push({ commit, time: Number(time), message });
  }
  return logs;
}

/** The part of a branch's log since it was last created, reset by name, copied, or renamed from the default branch. */
export function sinceBeginning(log: readonly ReflogEntry[], defaultBranch: string | undefined): ReflogEntry[] {
  const beginning = log.findIndex(
    ({ message }) =>
      /^(branch: (Created|Reset)|Branch: copied)/.test(message) ||
      message.startsWith(`Branch: renamed refs/heads/${defaultBranch} `),
  );
  return beginning < 0 ? [...log] : log.slice(0, beginning + 1);
}

/** The subject of the commit that this entry made; undefined when the entry only moved the ref. */
export function subjectMade({ message }: ReflogEntry): string | undefined {
  return /^(?:commit(?: \((?:amend|initial|cherry-pick)\))?|cherry-pick|revert|am|memnyx): (?!fast-forward$)(.*)$/s.exec(
    message,
  )?.[1];
}

export function renameIn(message: string): { from: string; to: string } | undefined {
  const [, from, to] = /^Branch: renamed refs\/heads\/(\S+) to refs\/heads\/(\S+)$/.exec(message) ?? [];
  return from && to ? { from, to } : undefined;
}
