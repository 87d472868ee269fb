import type { ParsedFile } from "../../search/catalog/source-contents.js";

/** Another tool's files. Every read loads this table, so a row names its reader and does not import it. */
interface ToolSource {
  /** The tracked paths that are its memory. */
  claims: RegExp;
  load(): Promise<{ read(text: string, path: string): ParsedFile }>;
  /** The id of the agent that loads these files by itself. */
  loadedBy?: string;
}

/** These paths below any folder, in any letter case. */
const under = (paths: RegExp) => new RegExp(`(?:^|/)(?:${paths.source})$`, "i");
const rules = () => import("./path-rules.js");

/** To add a tool, write its file in this folder and give it a row. The first row that claims a path reads it. */
const TOOL_SOURCES: readonly ToolSource[] = [
  { claims: under(/\.mulch\/expertise\/[^/]+\.jsonl/), load: () => import("./mulch.js") },
  {
    claims: under(/\.squad\/(decisions|decisions\/inbox\/[^/]+|agents\/[^/]+\/history)\.md/),
    load: () => import("./squad.js"),
  },
  { claims: under(/\.context\/(decisions|learnings|conventions)(\/[^/]+)?\.md/), load: () => import("./ctx.js") },
  {
    claims: under(/\.agent-memory\/(decisions|pitfalls|conventions|modules\/[^/]+)\.md/),
    load: () => import("./agent-memory.js"),
  },
  { claims: under(/docs\/solutions\/.+\.md/), load: () => import("./solutions.js") },
  { claims: under(/\.claude\/rules\/.+\.md/), load: rules, loadedBy: "claude" },
  { claims: under(/\.cursor\/rules\/.+\.mdc?/), load: rules, loadedBy: "cursor" },
  {
    claims: under(/\.github\/instructions\/.+\.instructions\.md/),
    load: rules,
    loadedBy: "copilot",
  },
  { claims: under(/\.kiro\/steering\/.+\.md/), load: rules, loadedBy: "kiro" },
  { claims: under(/\.(windsurf|devin)\/rules\/.+\.md/), load: rules, loadedBy: "windsurf" },
];

export function toolSourceOf(path: string): ToolSource | undefined {
  return TOOL_SOURCES.find(({ claims }) => claims.test(path));
}

/** One test for all rows, which is what a listing of many thousands of paths can afford. */
export function anyToolClaims(): RegExp {
  return new RegExp(TOOL_SOURCES.map(({ claims }) => claims.source).join("|"), "i");
}
