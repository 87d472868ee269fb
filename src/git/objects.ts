import { fields, type Git } from "./run.js";

export interface GitObject {
  id: string;
  type: string;
  bytes: Buffer;
}

/** Reads objects by id or as `commit:path`, all in one call. One that is not there is left out. */
export function readObjects(git: Git, names: Iterable<string>): Map<string, GitObject> {
  let pending = [...new Set(names)];
  const objects = new Map<string, GitObject>();
  while (pending.length > 0) {
    const { stdout } = git.attempt(["cat-file", "--batch", "--buffer"], { input: `${pending.join("\n")}\n` });
    let answered = 0;
    for (let offset = 0; offset < stdout.length && answered < pending.length; answered++) {
      const lineEnd = stdout.indexOf("\n", offset);
      const [, id, type, size] = /^([0-9a-f]+) (\w+) (\d+)$/.exec(stdout.toString("utf8", offset, lineEnd)) ?? [];
      offset = lineEnd + 1;
      if (!id || !type) continue;
      objects.set(pending[answered] ?? "", { id, type, bytes: stdout.subarray(offset, offset + Number(size)) });
      offset += Number(size) + 1;
    }
    // In a partial clone git stops at an object that it may not fetch. The ones after it can still be read.
    pending = pending.slice(answered + 1);
  }
  return objects;
}

/** Like `readObjects`, for files, as text. */
export function readBlobs(git: Git, names: Iterable<string>): Map<string, string> {
  const blobs = [...readObjects(git, names)].filter(([, { type }]) => type === "blob");
  return new Map(blobs.map(([name, { bytes }]) => [name, bytes.toString()]));
}

/** Stands for the index where a commit is expected. */
export const INDEX_REVISION = ":0";

/** Reads these files at each of these commits in one call, and returns a look-up. */
export function readVersions(git: Git, commits: readonly string[], paths: readonly string[]) {
  const names = commits.flatMap((commit) => paths.map((path) => `${commit}:${path}`));
  const texts = readBlobs(git, names);
  return (commit: string, path: string): string | undefined => texts.get(`${commit}:${path}`);
}

export function readFileAt(git: Git, commit: string | undefined, path: string): string | undefined {
  return commit && readVersions(git, [commit], [path])(commit, path);
}

/** The blobs that names such as `commit:path` stand for, without reading them. One that is not there is left out. */
export function blobIds(git: Git, names: readonly string[]): Map<string, string> {
  const asked = [...new Set(names)].filter((name) => !name.includes("\n"));
  if (asked.length === 0) return new Map();
  const { stdout } = git.attempt(["cat-file", "--batch-check"], { input: `${asked.join("\n")}\n` });
  const answers = fields(stdout.toString()).map((line) => /^(\w+) blob \d+$/.exec(line)?.[1]);
  return new Map(asked.flatMap((name, index) => (answers[index] ? [[name, answers[index]]] : [])));
}
