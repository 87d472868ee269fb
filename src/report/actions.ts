import { argumentsFor, supersedingArguments } from "../model/entry/advice.js";
import type { Kind } from "../model/entry/entry.js";
import { shellWord } from "../text/shell.js";
import type { ReportEntry, ScopeReport } from "./data.js";

/** Something that the reader can do, with the command to copy. */
export interface EntryAction {
  label: string;
  command: string;
}

type CommandTarget = Pick<ScopeReport, "program">;

export function strandedActions({ program }: CommandTarget, session: string): EntryAction[] {
  return [
    { label: "Rescue it", command: `${program} rescue ${shellWord(session)}` },
    { label: "Give it up", command: `${program} abandon ${shellWord(session)}` },
  ];
}

export function entryActions(place: CommandTarget, entry: ReportEntry): EntryAction[] {
  if (entry.retired) return entry.isReadOnly ? [] : [removal(place, entry, "Remove it")];
  // `confirm` judges by the code here, which another branch's entry is not about.
  const mayConfirm = entry.staleReason && !entry.isUnmerged;
  return [
    ...(mayConfirm
      ? [{ label: "It still holds", command: `${place.program} ${argumentsFor("confirm", entry.id)}` }]
      : []),
    { label: "Replace it", command: superseding(place, [entry], entry.kind) },
    removal(place, entry, "Remove it"),
  ];
}

export function disputeActions(place: CommandTarget, first: ReportEntry, second: ReportEntry): EntryAction[] {
  return [
    ...keepingOne(place, first, second),
    { label: "Replace both", command: superseding(place, [first, second], first.kind) },
  ];
}

export function keepingOne(place: CommandTarget, first: ReportEntry, second: ReportEntry): EntryAction[] {
  return [removal(place, second, "Keep the first"), removal(place, first, "Keep the second")];
}

/** What `forget` cannot reach is hidden from readers by a breadcrumb that supersedes it. */
function removal(place: CommandTarget, entry: ReportEntry, label: string): EntryAction {
  const command = entry.isReadOnly
    ? superseding(place, [entry], "breadcrumb", shellWord(`Withdrew ${entry.kind} ${entry.id}`))
    : `${place.program} ${argumentsFor("forget", entry.id)}`;
  return { label, command };
}

/** What takes the place of private entries stays private too. */
function superseding({ program }: CommandTarget, entries: readonly ReportEntry[], kind: Kind, text?: string): string {
  const ids = entries.map(({ id }) => id);
  const privately = entries.every(({ isPrivate }) => isPrivate) ? " --private" : "";
  return `${program} ${supersedingArguments(kind, ids, text)}${privately}`;
}
