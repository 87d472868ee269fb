import { existsSync } from "node:fs";
import { readObjects } from "../git/objects.js";
import { listFiles } from "../git/trees.js";
import { readText } from "../store/files.js";
import { pathWithin } from "../store/paths.js";
import { writeAtomically } from "../store/writes.js";
import type { Checkout, Locked, RepositoryScope, Scope } from "./scope.js";

// The hooks' quick paths use this file, so it imports no parser.

/** The absolute path of a memory file. Throws where a symbolic link would lead elsewhere. */
export function memoryFile({ store, here }: Scope, path: string, checkout = here): string {
  return pathWithin(store.rootOf(checkout), path);
}

export function readSessionFile(scope: Scope, id: string, checkout?: Checkout): string | undefined {
  return readText(memoryFile(scope, scope.layout.session(id), checkout));
}

export function hasSessionFile(scope: Scope, id: string): boolean {
  return existsSync(memoryFile(scope, scope.layout.session(id)));
}

export function writeMemoryFile(scope: Locked, path: string, text: string, checkout?: Checkout): void {
  const file = memoryFile(scope, path, checkout);
  const scratchDir = scope.journal.scratchDir();
  // Where the journal keeps no copy, this file must survive a crash by itself.
  scope.apply(() => writeAtomically(file, text, { scratchDir, durable: !scratchDir }));
}

/** The bytes of each session's file at a commit, by id. A partial clone may lack them. */
export function sessionFilesAt({ repository: { git }, layout }: RepositoryScope, commit: string) {
  const blobs = new Map([...listFiles(git, commit, layout.dir)].filter(([path]) => layout.sessionAt(path)));
  const objects = readObjects(git, blobs.values());
  return new Map([...blobs].map(([path, blob]) => [layout.sessionAt(path) ?? "", objects.get(blob)?.bytes]));
}
