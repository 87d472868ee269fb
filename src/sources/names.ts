import type { MemoryEntry } from "../search/catalog/source-contents.js";
import { TRAILERS } from "./trailers.js";

/** What a user is told of where an entry was read from: its file, or the kind of place that has many. */
export function sourceName({ origin }: MemoryEntry): string {
  if (origin.reach === "private") return "private entries";
  if (origin.reach === "history") return TRAILERS;
  if (origin.format === "log") return "daily logs";
  if (origin.format !== "session") return origin.path;
  return origin.reach === "unmerged" ? "sessions of other worktrees and branches" : "sessions";
}

/** A folder of records counts as one source. `places` are where other tools' memory was found. */
export function placeOfSource(name: string, places: ReadonlySet<string>): string {
  const folder = name.slice(0, name.lastIndexOf("/") + 1);
  return places.has(folder) ? folder : name;
}
