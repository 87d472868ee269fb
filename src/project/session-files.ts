import { join } from "node:path";
import type { Worktree } from "../git/repository.js";
import { sessionId } from "../model/naming.js";
import { readText } from "../store/files.js";
import type { Opening } from "../store/journal.js";
import { writeAtomically } from "../store/writes.js";
import { dateOf, timestamp } from "../text/time.js";
import { memoryFile, placeOf, type Scope } from "./scope.js";

// The hooks' quick paths use this file, so it imports no parser.

export function readSessionFile(scope: Scope, id: string, worktree?: Worktree): string | undefined {
  return readText(memoryFile(scope, scope.layout.session(id), worktree));
}

export function writeMemoryFile(scope: Scope, path: string, text: string, worktree?: Worktree): void {
  const file = memoryFile(scope, path, worktree);
  if (scope.dryRun) return;
  const scratchDir = scope.journal.persistent ? join(scope.stateDir, "scratch") : undefined;
  writeAtomically(file, text, { scratchDir, durable: !scope.journal.persistent });
}

export function newOpening(scope: Scope): Opening {
  const { env, repository } = scope;
  const openedAt = timestamp(env.now());
  const id = sessionId(
    dateOf(openedAt),
    { worktreePath: repository.root, branch: repository.branch },
    env.randomHex(6),
  );
  return { id, openedAt, base: repository.head ?? null, ...placeOf(scope) };
}
