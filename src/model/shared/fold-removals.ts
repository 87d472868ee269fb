import { dateOf } from "../../text/time.js";
import type { Layout } from "../layout.js";
import { purgeEntry } from "../session/purge.js";
import { knownIds, type Session } from "../session/session.js";
import type { FoldInput } from "./fold-plan.js";
import type { FoldRecord } from "./fold-record.js";
import { workstreamOf } from "./workstream-fold.js";

/**
 * A removal and a fold can happen in two clones, each unaware of the other. So every fold also takes out of shared
 * memory what a session had folded and no longer has. Returns the new texts, and the ids removed for each session.
 */
export function planRemovals({ layout, sessions, read, forgotten }: FoldInput, record: FoldRecord) {
  const files = new Map<string, string>();
  const removed = new Map<string, Set<string>>();
  for (const session of sessions) {
    const kept = session.marker.state === "abandoned" ? [] : session.entries.map(({ id }) => id);
    const isGone = (id: string) => record.get(session.id)?.has(id) && (!kept.includes(id) || forgotten.has(id));
    const gone = [...knownIds(session)].filter(isGone);
    for (const path of gone.length > 0 ? sharedFilesOf(session, layout) : []) {
      for (const id of gone) {
        const text = files.get(path) ?? read(path);
        const purged = text?.includes(`id=${id} `) ? purgeEntry(text, path, id) : undefined;
        if (!purged) continue;
        files.set(path, purged.text);
        removed.set(session.id, new Set(removed.get(session.id)).add(id));
      }
    }
  }
  return { files, removed };
}

const DAY_MS = 86_400_000;

/** Durable memory, its workstream, and the log of each day that it was open. */
function sharedFilesOf(session: Session, layout: Layout): string[] {
  const times = [session.marker.started_at, session.marker.finalized_at, ...session.entries.map(({ at }) => at)];
  const days = times.flatMap((time) => Date.parse(dateOf(time ?? "")) || []);
  const logs: string[] = [];
  for (let day = Math.min(...days); layout.dailyLog && day <= Math.max(...days); day += DAY_MS) {
    logs.push(layout.dailyLog(dateOf(new Date(day).toISOString())));
  }
  const slug = workstreamOf(session);
  return [layout.durable, ...(slug ? [layout.workstream(slug)] : []), ...logs];
}
