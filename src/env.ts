import { resolve } from "node:path";

/** Called as long work goes on. `done` equals `total` once it has ended, in any way. */
export type Progress = (activity: string, done: number, total: number) => void;

/** All that an operation takes from the outside world, so that a caller or a test can supply it. */
export interface Env {
  cwd: string;
  variables: Readonly<Record<string, string | undefined>>;
  now(): Date;
  randomHex(digits: number): string;
  progress?: Progress | undefined;
}

export function createEnv(overrides: Partial<Env> = {}): Env {
  return {
    cwd: resolve(overrides.cwd ?? "."),
    variables: overrides.variables ?? process.env,
    now: overrides.now ?? (() => new Date()),
    randomHex: overrides.randomHex ?? randomHex,
    progress: overrides.progress,
  };
}

// Ids must differ, not be secret, and loading node:crypto would slow every hook.
export function randomHex(digits: number): string {
  return Array.from({ length: digits }, () => Math.floor(Math.random() * 16).toString(16)).join("");
}

export function* withProgress<T>(items: readonly T[], activity: string, progress: Progress | undefined): Generator<T> {
  try {
    for (const [done, item] of items.entries()) {
      progress?.(activity, done, items.length);
      yield item;
    }
  } finally {
    progress?.(activity, items.length, items.length);
  }
}

export function homeFolder({ HOME, USERPROFILE }: Env["variables"]): string | undefined {
  return HOME || USERPROFILE;
}
