import { lstatSync } from "node:fs";
import { join } from "node:path";
import { CLOSED_FOLDER, folderSessionAt } from "../../model/layout.js";
import type { Scope } from "../../project/scope.js";
import { memoryFile } from "../../project/session-files.js";
import { listFolder, readText } from "../../store/files.js";
import { stampOf } from "../../store/stamps.js";
import { shortHash } from "../../text/hash.js";
import type { FileVersion } from "../reading/file-reader.js";
import type { Reading } from "../reading/reading.js";

/** A folder's closed sessions as one source, since there may be thousands. */
export interface ClosedSessions {
  /** It changes with any of their names or texts. */
  contentId: string;
  /** The paths of links and of files that cannot be read, for the caller to report. */
  unreadable: string[];
  read(): FileVersion[];
}

/** A command may look at memory more than once. A session that it closes meanwhile is in its journal. */
const seen = new WeakMap<Scope, ClosedSessions>();

/** Like git with its index, it reads the files again only when the inode, size or times of one have changed. */
export function closedSessions(reading: Reading): ClosedSessions | undefined {
  const { scope, files } = reading;
  if (!scope.layout.closedFolder) return undefined;
  const closed = seen.get(scope) ?? files.attempt(() => survey(reading));
  if (closed) seen.set(scope, closed);
  return closed;
}

function survey({ scope, files }: Reading): ClosedSessions {
  const folder = memoryFile(scope, CLOSED_FOLDER);
  const names = listFolder(folder);
  const { stamp, isReliable } = stampOf(folder, names);
  const readAll = () =>
    names.flatMap((name) => {
      const [path, file] = [`${CLOSED_FOLDER}/${name}`, join(folder, name)];
      if (!folderSessionAt(path)) return [];
      const text = files.attempt(() => (lstatSync(file).isFile() ? readText(file) : undefined), true);
      return [{ path, format: "session" as const, text }];
    });
  const readable = (all: FileVersion[]) => all.filter(({ text }) => text !== undefined);

  const stored = scope.cache.readValue<Omit<ClosedSessions, "read">>("closed-sessions.json", stamp);
  if (stored) return { ...stored, read: () => readable(readAll()) };
  const all = readAll();
  const contentId = shortHash(JSON.stringify(all), 40);
  const unreadable = all.filter(({ text }) => text === undefined).map(({ path }) => path);
  if (isReliable) scope.cache.writeValue("closed-sessions.json", { contentId, unreadable }, stamp);
  return { contentId, unreadable, read: () => readable(all) };
}
