import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { BriefContext } from "../parts/context.js";
import { type BriefSection, plainSection } from "../parts/layout.js";

const FOLDERS = ["", "docs/", "docs/kb/"];

/** Each living document, and the intents that call for it. */
const DOCUMENTS: [name: string, purpose: string, intent?: RegExp][] = [
  ["CLAUDE.md", "rules and conventions"],
  ["AGENTS.md", "rules and conventions"],
  ["CONTEXT.md", "the project's state"],
  ["ARCHITECTURE.md", "the system's structure"],
  ["DECISION_LOG.md", "what was decided", /\b(architect|decid|decision|design|choos|migrat|refactor|replac|schema)/i],
  [
    "RISK_REGISTER.md",
    "known risks",
    /\b(risk|secur|auth|secret|payment|billing|deploy|releas|migrat|incident|privacy)/i,
  ],
  ["SCOPE_BOUNDARY.md", "what is in scope", /\b(scope|feature|new|add|build|implement|roadmap|requirement)/i],
];

/** Pointers only: an agent reads these itself. It gets none to the instructions that it has loaded already. */
export function documentSections({ reading: { scope, files }, intent, profile }: BriefContext): BriefSection[] {
  const exists = (path: string) =>
    files.attempt(() => lstatSync(join(scope.here.root, path), { throwIfNoEntry: false }), true);
  const loaded = profile?.instructions.find(exists);
  const wanted = DOCUMENTS.filter(([, , calledFor]) => calledFor?.test(intent?.words ?? "") ?? true);
  const pointers = wanted.flatMap(([name, purpose]) => {
    const path = FOLDERS.map((folder) => folder + name).find(exists);
    return path && path !== loaded ? [`${path} (${purpose})`] : [];
  });
  return [plainSection("Living documents", pointers.length > 0 ? [pointers.join(", ")] : [])];
}
