import { MemnyxError } from "../../errors.js";
import type { TreeChange, TreeFile } from "../../git/trees.js";
import { DETACHED } from "../../model/session/marker.js";
import { parseSession, type Session } from "../../model/session/session.js";
import { blobText } from "../../store/files.js";
import { type CheckedClone, historyHint } from "./clone.js";
import type { CheckContext } from "./context.js";

/** One version of a memory file. */
export interface MemoryFileVersion {
  blob: string;
  bytes: Buffer;
  /** Set for a session's file that can be read. */
  session: Session | undefined;
  /** Why the file cannot be read. */
  fault: MemnyxError | undefined;
}

/** A memory file that the pull request changes. A version is undefined where there is no such file. */
export interface MemoryFile {
  path: string;
  /** Set for a session's file. */
  sessionId: string | undefined;
  /** Where the pull request left the base. */
  fork: MemoryFileVersion | undefined;
  head: MemoryFileVersion | undefined;
  base: MemoryFileVersion | undefined;
}

/** `onBase`: what the base has changed in memory since the fork. */
export async function readMemoryFiles(
  context: CheckContext,
  changes: readonly TreeChange[],
  onBase: readonly TreeChange[],
): Promise<MemoryFile[]> {
  const later = new Map(onBase.map(({ path, after }) => [path, after]));
  const files = changes.map(({ path, before, after }) => ({
    path,
    versions: [before, after, later.has(path) ? later.get(path) : before],
  }));
  const regular = files.flatMap(({ versions }) => versions.flatMap((file) => (file?.regular ? [file.blob] : [])));
  const blobs = await readAll(context, regular);
  return files.map(({ path, versions }) => {
    const sessionId = context.layout.sessionAt(path);
    const [fork, head, base] = versions.map((file) => file && toVersion(file, blobs, path, sessionId));
    return { path, sessionId, fork, head, base };
  });
}

/** Throws if a partial clone lacks one of the blobs, since an unread file must not count as clean. */
export async function readAll(clone: CheckedClone, blobs: readonly string[]): Promise<Map<string, Buffer>> {
  const found = await clone.reader.readBlobs(blobs);
  if (blobs.every((blob) => found.has(blob))) return found;
  const hint = clone.ci ? historyHint(clone) : "Run `git fetch --refetch --no-filter`.";
  throw new MemnyxError("cannot-tell", "This clone lacks some versions of the memory files.", hint);
}

function toVersion(
  file: TreeFile,
  blobs: Map<string, Buffer>,
  path: string,
  id: string | undefined,
): MemoryFileVersion {
  const version = { blob: file.blob, bytes: blobs.get(file.blob) ?? Buffer.alloc(0) };
  try {
    if (!file.regular) {
      const hint = "memnyx follows no link that a branch supplies. Commit a real file there.";
      throw new MemnyxError("unsafe-path", "This is a symbolic link or a submodule.", hint);
    }
    const text = path.endsWith(".md") ? blobText(version.bytes, "This file") : "";
    return { ...version, session: id === undefined ? undefined : parseSession(text, id, path), fault: undefined };
  } catch (fault) {
    if (!(fault instanceof MemnyxError)) throw fault;
    return { ...version, session: undefined, fault };
  }
}

/** Whether a session's marker says that it was made on this pull request's branch, or for it. */
export function namesHead({ marker }: Session, { head, ci }: CheckContext): boolean {
  if (marker.pr !== undefined && ci?.number !== undefined && marker.pr === ci.number) return true;
  return marker.branch === (head.branch ?? DETACHED) || (head.branch !== undefined && marker.target === head.branch);
}

/** A pull request delivers a session that is new to the base, or an open one of its own branch that it changes. */
export function isDelivered({ sessionId, head, base, fork }: MemoryFile, context: CheckContext): boolean {
  if (sessionId === undefined || !head) return false;
  if (!base) return !fork;
  const earlier = base.session;
  return head.blob !== base.blob && earlier?.marker.state === "open" && namesHead(earlier, context);
}
