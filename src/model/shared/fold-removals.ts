import { DAY_MS, dateOf } from "../../text/time.js";
import { stampsAny } from "../entry/metadata.js";
import type { Layout } from "../layout.js";
import { stampFor } from "../naming.js";
import { purgeEntry } from "../session/purge.js";
import { knownIds, type Session } from "../session/session.js";
import { durablePaths, type FoldInput } from "./fold-input.js";
import type { FoldRecord } from "./fold-record.js";
import { workstreamOf } from "./workstream-fold.js";

/**
 * A removal and a fold can happen in two clones, each unaware of the other. So every fold also takes out of shared
 * memory what a session had folded and no longer has. Returns the new texts, and the ids removed for each session.
 */
export function planRemovals(input: FoldInput, record: FoldRecord) {
  const { layout, sessions, read, forgotten } = input;
  const files = new Map<string, string>();
  const removed = new Map<string, Set<string>>();
  const losses = sessions
    .map((session) => ({ session, gone: goneFrom(session, record, forgotten) }))
    .filter(({ gone }) => gone.length > 0);
  const all = new Set(losses.flatMap(({ gone }) => gone));
  const durable = all.size > 0 ? durablePaths(input).filter((path) => stampsAny(read(path) ?? "", all)) : [];
  for (const { session, gone } of losses) {
    for (const path of [...durable, ...ownSharedFiles(session, layout)]) {
      for (const id of gone) {
        const text = files.get(path) ?? read(path);
        const purged = text?.includes(stampFor(id)) ? purgeEntry(text, path, id) : undefined;
        if (!purged) continue;
        files.set(path, purged.text);
        removed.set(session.id, (removed.get(session.id) ?? new Set<string>()).add(id));
      }
    }
  }
  return { files, removed };
}

/** The entries that a session had folded and no longer has. */
export function goneFrom(session: Session, record: FoldRecord, forgotten: ReadonlySet<string>): string[] {
  const kept = new Set(session.marker.state === "abandoned" ? [] : session.entries.map(({ id }) => id));
  return [...knownIds(session)].filter((id) => record.get(session.id)?.has(id) && (!kept.has(id) || forgotten.has(id)));
}

/** Its workstream, and the log of each day that it was open. */
export function ownSharedFiles(session: Session, layout: Layout): string[] {
  const times = [session.marker.started_at, session.marker.finalized_at, ...session.entries.map(({ at }) => at)];
  const days = times.flatMap((time) => Date.parse(dateOf(time ?? "")) || []);
  const logs: string[] = [];
  for (let day = Math.min(...days); layout.dailyLog && day <= Math.max(...days); day += DAY_MS) {
    logs.push(layout.dailyLog(dateOf(new Date(day).toISOString())));
  }
  const slug = workstreamOf(session);
  return [...(slug ? [layout.workstream(slug)] : []), ...logs];
}
