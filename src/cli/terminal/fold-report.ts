import type { FoldResult } from "../../delivery/foldable.js";
import { count } from "../../text/text.js";
import { committedAs } from "./command.js";

export function describeFold(
  { sessions, promoted, duplicates, breadcrumbs, commit, branch }: FoldResult,
  dryRun = false,
): string {
  if (sessions.length === 0) return "Nothing to fold.";
  const parts = [
    count(promoted, "durable entry", "durable entries"),
    ...(duplicates > 0 ? [`${duplicates} known already`] : []),
    count(breadcrumbs, "breadcrumb"),
  ];
  const committed = `${committedAs(commit)}${commit && branch ? ` on ${branch}` : ""}`;
  return `${dryRun ? "Would fold" : "Folded"} ${count(sessions.length, "session")} (${parts.join(", ")})${committed}`;
}
