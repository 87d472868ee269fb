import { plainText } from "../../markdown/lines.js";
import type { Finding } from "../../model/finding.js";
import type { MemoryFile } from "../pull-request/memory-files.js";
import { type CheckRule, reporter } from "./rule.js";

// One marker is enough: a half-resolved conflict leaves the rest. `=======` alone also underlines a heading.
const CONFLICT_MARKER = /^(<{7,}|>{7,}|\|{7,})( |$)/;

const report = reporter({ "conflict-markers": "error", "malformed-marker": "error", "unreadable-file": "error" });

/** Whether readers can make sense of a file as the pull request leaves it. */
export const wellFormed: CheckRule = {
  needsHistory: ["conflict-markers", "malformed-marker"],
  judgeFile: (_pull, file) => faultsIn(file),
};

function faultsIn({ path, head, sessionId }: MemoryFile): Finding[] {
  if (!head) return [];
  const lines = path.endsWith(".md") ? plainText(head.bytes.toString()).split("\n") : [];
  const conflict = lines.findIndex((line) => CONFLICT_MARKER.test(line));
  if (conflict >= 0) {
    const hint = "Resolve the conflict, keeping the entries of both sides. If it is an example, indent it.";
    return [report("conflict-markers", { path, line: conflict + 1, message: "This is a conflict marker.", hint })];
  }
  if (head.fault) {
    const { code, place, message, hint } = head.fault;
    const sentence = (place?.problem ?? message).replace(/^./, (first) => first.toUpperCase());
    const rule = code === "bad-marker" ? "malformed-marker" : "unreadable-file";
    return [report(rule, { path, line: place?.line ?? 1, message: sentence, hint })];
  }
  if (!head.session || head.session.marker.session_id === sessionId) return [];
  const message = "`session_id` is not the name of the session's folder.";
  const hint = "A session's folder is never renamed or copied. Put its name back, or correct the marker.";
  return [report("malformed-marker", { path, line: 1, message, hint, severity: "warning" })];
}
