import type { FoldResult } from "../../delivery/foldable.js";
import { count } from "../../text/display.js";
import { committedAs, type Wording } from "./command.js";

export function describeFold(result: FoldResult, wording: Wording): string {
  const { sessions, promoted, duplicates, breadcrumbs, removed, archived, commit, branch } = result;
  if (sessions.length === 0) return "Nothing to fold.";
  const parts = [
    count(promoted, "durable entry", "durable entries"),
    ...(archived > 0 ? [`${count(archived, "old entry", "old entries")} moved to the archive`] : []),
    ...(duplicates > 0 ? [`${duplicates} known already`] : []),
    count(breadcrumbs, "breadcrumb"),
    ...(removed > 0 ? [`${removed} removed`] : []),
  ];
  const committed = `${committedAs(commit)}${commit && branch ? ` on ${branch}` : ""}`;
  return `${wording("Folded", "Would fold")} ${count(sessions.length, "session")} (${parts.join(", ")})${committed}`;
}
