import { readdirSync } from "node:fs";
import { dirname } from "node:path/posix";
import { attempt } from "../errors.js";
import { readObjects } from "../git/objects.js";
import { literal } from "../git/pathspecs.js";
import { fields } from "../git/run.js";
import { listFiles } from "../git/trees.js";
import { requireNoSecret } from "../model/secrets.js";
import type { RepositoryScope } from "../project/scope.js";
import { memoryFile } from "../project/session-files.js";
import { decodeText, isFolder, readText } from "../store/files.js";
import type { Destination } from "./commit-memory.js";

// Text files that someone has put beside a session's memory.md, such as a plan. They travel with it, path to text.

/** Those in the destination's work tree that git does not ignore. */
export function companionsInWorkTree(
  scope: RepositoryScope,
  { git, worktree }: Destination,
  path: string,
): Promise<Map<string, string>> {
  const folder = worktree && memoryFile(scope, dirname(path), worktree);
  if (!folder || !isFolder(folder) || readdirSync(folder).length < 2) return Promise.resolve(new Map());
  const listed = fields(
    git.run(["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", literal(dirname(path))]),
    "\0",
  );
  return readTexts(
    scope,
    listed.filter((one) => one !== path),
    (one) => readText(memoryFile(scope, one, worktree)),
  );
}

/** Those that a commit has and the destination lacks. */
export function missingCompanions(
  scope: RepositoryScope,
  { git, tip, worktree }: Destination,
  commit: string,
  path: string,
): Promise<Map<string, string>> {
  const files = listFiles(git, commit, dirname(path));
  files.delete(path);
  for (const held of files.size > 0 ? listFiles(git, tip, dirname(path)).keys() : []) files.delete(held);
  const objects = readObjects(git, files.values());
  return readTexts(scope, [...files.keys()], (one) => {
    const bytes = objects.get(files.get(one) ?? "")?.bytes;
    const isTaken = worktree && readText(memoryFile(scope, one, worktree)) !== undefined;
    return bytes && !isTaken ? decodeText(bytes, one) : undefined;
  });
}

async function readTexts(
  scope: RepositoryScope,
  paths: string[],
  read: (path: string) => string | undefined,
): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const path of paths) {
    // What is a link or is not text cannot be scanned for secrets, so it is the user's to commit.
    const text = attempt(() => read(path)).value;
    if (text !== undefined) texts.set(path, text);
  }
  for (const [path, text] of texts) await requireNoSecret(text, scope.config.secrets.allow, path);
  return texts;
}
