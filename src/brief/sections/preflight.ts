import type { BriefContext } from "../parts/context.js";
import { type BriefSection, plainSection } from "../parts/layout.js";

export function preflightSections({ visit }: BriefContext): BriefSection[] {
  if (!visit?.preflight) return [];
  const lines = visit.preflight.map(({ stack, purpose, command, result, summary }) => {
    return `- ${stack} ${purpose} (\`${command}\`): ${result.replace("-", " ")}${summary && `. ${summary}`}`;
  });
  const none = "No tests or analyser were found for Node, Python, Go, Rust, Dart or Make.";
  return [plainSection("Pre-flight", lines.length > 0 ? lines : [none], 0.2)];
}
