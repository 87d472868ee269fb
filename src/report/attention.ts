import type { ReportDispute, ReportEntry, ScopeReport, SessionUnderWay } from "./data.js";

/** What needs a person's decision in one scope. The page lists these, and the command counts them. */
export interface Attention {
  stranded: SessionUnderWay[];
  /** Each disagreement once, also where each of the two disputes the other. */
  disputed: (ReportDispute & { entry: ReportEntry })[];
  stale: ReportEntry[];
  duplicated: ReportEntry[];
}

export function attentionIn({ entries, underWay }: ScopeReport): Attention {
  const pairs = new Map<string, Attention["disputed"][number]>();
  for (const entry of entries) {
    for (const dispute of entry.disputes ?? [])
      if (!pairs.has(`${dispute.by} ${entry.id}`)) pairs.set(`${entry.id} ${dispute.by}`, { ...dispute, entry });
  }
  return {
    stranded: underWay.filter(({ delivery }) => delivery === "stranded"),
    disputed: [...pairs.values()],
    stale: entries.filter(({ staleReason }) => staleReason),
    duplicated: entries.filter(({ duplicateOf }) => duplicateOf),
  };
}
