import { oneLine } from "../../text/display.js";
import { dateOf } from "../../text/time.js";
import type { Entry } from "../entry/entry.js";
import { slugify } from "../naming.js";
import type { Session } from "../session/session.js";
import { byEnd, type Contribution, WORKSTREAM_KEY } from "./workstream.js";
import { addDecisions, addItems, listsItem, newWorkstream, setStatus, tickItem, titleOf } from "./workstream-file.js";

/** A session, and the keys of the fold record that it has not had yet. */
export interface Unfolded {
  session: Session;
  keys: ReadonlySet<string>;
}

/** The slug becomes a file's name and may come from anyone's branch, so it is made safe again. */
export function workstreamOf({ marker }: Pick<Session, "marker">): string | undefined {
  return slugify(marker.workstream_slug ?? "") || undefined;
}

/** What the fold record lists once a session has reached its workstream, its durable entries aside. */
export function workstreamKeys(session: Session): string[] {
  if (!workstreamOf(session)) return [];
  const followups = followupsOf(session).map(({ id }) => id);
  return session.marker.state === "finalized" ? [...followups, WORKSTREAM_KEY] : followups;
}

/** All that a session has for its workstream, as readers show it before the fold. */
export function contributionOf(session: Session): Contribution | undefined {
  const slug = workstreamOf(session);
  if (!slug) return undefined;
  const status = statusOf(session);
  return {
    slug,
    at: endOf(session),
    status: status && { text: oneLine(status.text), date: dateOf(endOf(session)), id: status.id },
    items: followupsOf(session).map(({ id, text, done = false }) => ({ id, text: titleOf(text), done })),
    ticks: session.marker.done ?? [],
  };
}

/** A workstream's file after taking in its sessions. */
export function foldWorkstream(source: string | undefined, slug: string, unfolded: readonly Unfolded[]): string {
  const started = dateOf(unfolded[0]?.session.marker.started_at ?? "");
  let text = source?.trim() ? source : newWorkstream(slug, started);
  const endIn = ({ session }: Unfolded) => ({ at: endOf(session), ticks: session.marker.done ?? [] });
  const inOrder = unfolded.toSorted((a, b) => byEnd(endIn(a), endIn(b)));
  // A session may complete what a session that finalized after it has listed. Such a tick waits until the end.
  const waiting: string[] = [];
  for (const { session, keys } of inOrder) {
    const entries = session.entries.filter(({ id }) => keys.has(id));
    text = addItems(text, followupsOf({ entries }));
    text = addDecisions(
      text,
      entries.filter(({ kind }) => kind === "decision"),
      session.marker.started_at,
    );
    if (!keys.has(WORKSTREAM_KEY)) continue;
    const status = statusOf(session);
    if (status) text = setStatus(text, status, dateOf(endOf(session)));
    for (const title of session.marker.done ?? []) {
      if (listsItem(text, title)) text = tickItem(text, title);
      else waiting.push(title);
    }
  }
  text = waiting.reduce(tickItem, text);
  return text;
}

function followupsOf({ entries }: { entries: readonly Entry[] }): Entry[] {
  const superseded = new Set(entries.flatMap(({ supersedes }) => supersedes));
  return entries.filter(({ id, kind }) => kind === "followup" && !superseded.has(id));
}

/** Its last status entry, else its outcome. */
function statusOf({ entries, outcome, marker }: Session): Entry | { text: string; id?: undefined } | undefined {
  if (marker.state !== "finalized") return undefined;
  return entries.findLast(({ kind }) => kind === "status") ?? (outcome ? { text: outcome } : undefined);
}

function endOf({ marker }: Session): string {
  return marker.finalized_at ?? marker.started_at;
}
