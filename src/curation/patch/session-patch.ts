import type { Entry } from "../../model/entry/entry.js";
import type { Session } from "../../model/session/session.js";
import { ITEM_KINDS, type ItemKind, type PreparedItem, tidyItem } from "../document/patch.js";

interface SessionsToCarry {
  /** A session and those that it continues, oldest first. */
  sessions: readonly Session[];
  privateEntries: readonly Entry[];
  /** The text of an entry anywhere in memory, for one that supersedes it. */
  textOf(id: string): string | undefined;
}

/** The items that sessions give a curated document. Notes, breadcrumbs and approach entries stay in the session. */
export function itemsFromSessions({ sessions, privateEntries, textOf }: SessionsToCarry): PreparedItem[] {
  const shared = sessions.flatMap(({ entries }) => entries);
  const superseded = new Set([...shared, ...privateEntries].flatMap(({ supersedes }) => supersedes));
  const closed = new Set(sessions.flatMap(({ marker }) => marker.closes ?? []));
  const isCurrent = ({ id }: Entry) => !superseded.has(id);
  const toItem = ({ id, text, why, evidence, decay, done, supersedes }: Entry, kind: ItemKind): PreparedItem => {
    const match = supersedes.map(textOf).find(Boolean);
    // An open checkbox in a session does not untick what someone has ticked since.
    return {
      text,
      kind,
      why,
      evidence,
      decay,
      match,
      done: done || closed.has(id) || undefined,
      origin: `${id} ${text}`,
    };
  };

  const latest = sessions.at(-1);
  const next = latest?.marker.state === "open" ? latest.anchor?.next : undefined;
  const concluded = sessions.findLast((session) => session.outcome);
  const aside = (session: Session | undefined, text: string | undefined): PreparedItem[] =>
    session && text ? [{ text, kind: "status", statusOnly: true, origin: `${session.id} ${text}` }] : [];
  const ticks = ({ id, marker }: Session): PreparedItem[] =>
    [...(marker.done ?? []), ...(marker.closes ?? []).flatMap((one) => textOf(one) ?? [])].map((text) => ({
      text,
      done: true,
      onlyIfListed: true,
      origin: `${id} done ${text}`,
    }));
  const items = [
    ...aside(concluded, concluded?.outcome),
    ...aside(latest, next && `Next: ${next}`),
    ...shared.filter(isCurrent).flatMap((entry) => kindsOf(entry).map((kind) => toItem(entry, kind))),
    ...sessions.flatMap(ticks),
    // A private note has no other way to last, so it is kept as a fact.
    ...privateEntries
      .filter(isCurrent)
      .map((entry) => ({ ...toItem(entry, kindsOf(entry)[0] ?? "fact"), private: true })),
  ];
  return items.map(tidyItem).filter(({ text }) => text !== "");
}

function kindsOf({ kind }: Entry): ItemKind[] {
  return ITEM_KINDS.filter((known) => known === kind);
}
