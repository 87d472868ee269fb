import { posix } from "node:path";
import { attempt } from "../../errors.js";
import { shortHash } from "../../text/hash.js";
import type { FoldInput } from "./fold-input.js";
import type { FoldRecord } from "./fold-record.js";
import type { NewKeys } from "./fold-record-additions.js";
import { tickEntries } from "./workstream-file.js";

// A session may complete a follow-up that another workstream lists. Its marker has the id under `closes`.

const PREFIX = "closed.";

/** In the fold record: this follow-up is done. It hides the id, which readers would take for a folded entry's. */
export const closedKey = (id: string): string => PREFIX + shortHash(id);

/**
 * The workstream files in which follow-ups are now ticked: those that these sessions have closed, and those that they
 * bring and that were closed before they landed. `additions` has the keys that the record has not had yet.
 */
export function tickClosed(
  { layout, read, list, sessions }: Omit<FoldInput, "forgotten">,
  record: FoldRecord,
  additions: NewKeys,
): Map<string, string> {
  const ids = new Set<string>();
  const brought: string[] = [];
  for (const session of sessions) {
    const keys = additions.get(session.id);
    for (const id of session.marker.closes ?? []) if (keys?.has(closedKey(id))) ids.add(id);
    for (const { id, kind } of session.entries) if (kind === "followup" && keys?.has(id)) brought.push(id);
  }
  const closers = record.sessionsWith(new Set(brought.map(closedKey)));
  for (const id of brought) if (closers.some((session) => record.get(session)?.has(closedKey(id)))) ids.add(id);
  const files = new Map<string, string>();
  for (const path of ids.size > 0 ? list(posix.dirname(layout.workstream("-"))) : []) {
    const name = posix.basename(path, ".md");
    const text = path === layout.workstream(name) ? attempt(() => read(path)).value : undefined;
    const ticked = text && tickEntries(text, name, ids);
    if (ticked && ticked !== text) files.set(path, ticked);
  }
  return files;
}
