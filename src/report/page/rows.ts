import type { ReportEntry, ScopeReport } from "../data.js";

/** The states that an entry can be filtered by, with their names on the page. */
export const STATES = {
  current: "Current",
  stranded: "Stranded",
  disputed: "Disputed",
  stale: "Stale",
  duplicated: "Duplicated",
  unlanded: "Not landed",
  done: "Done",
  superseded: "Superseded",
  rejected: "Rejected",
  deprecated: "Deprecated",
  private: "Private",
} as const;

export type Condition = keyof typeof STATES;

/** An entry with its scope. Two projects of a workspace may have the same id. */
export interface Row {
  entry: ReportEntry;
  scope: ScopeReport;
  states: Condition[];
  /** Another entry of the same scope. */
  find(id: string): Row | undefined;
}

export function rowsOf(scope: ScopeReport): Row[] {
  const repeated = new Set(scope.entries.map(({ duplicateOf }) => duplicateOf));
  const byId = new Map<string, Row>();
  const find = (id: string) => byId.get(id);
  for (const entry of scope.entries)
    byId.set(entry.id, { entry, scope, states: statesOf(entry, repeated.has(entry.id)), find });
  return [...byId.values()];
}

function statesOf(entry: ReportEntry, isRepeated: boolean): Condition[] {
  const { delivery, retired } = entry;
  const doubts = [
    delivery === "stranded" && "stranded",
    entry.disputes && "disputed",
    entry.staleReason && "stale",
    (entry.duplicateOf || isRepeated) && "duplicated",
    entry.isDone && "done",
    retired,
  ].filter(Boolean);
  const others = [delivery && !["landed", "stranded"].includes(delivery) && "unlanded", entry.isPrivate && "private"];
  return [...(doubts.length > 0 ? doubts : ["current"]), ...others.filter(Boolean)] as Condition[];
}

/** A folder or a source as the whole report knows it: in a workspace, with its project. */
export function inProject({ project }: ScopeReport, name: string): string {
  return project ? `${project}: ${name}` : name;
}

export function folderName(scope: ScopeReport, name: string): string {
  return inProject(scope, name === "*" ? "(top level)" : name);
}
