import type { Step } from "./json-shapes.js";
import type { Stored } from "./recorder.js";

const MCP_SERVERS = { mcpServers: { memnyx: { command: "git", args: ["memnyx", "mcp"] } } };
const PATCH = {
  items: [
    { text: "Add rate limits" },
    { text: "Various fixes" },
    { text: "Orders live in Postgres", kind: "decision" },
  ],
};
const MERGED_FILES = { "base.md": "Blue\n", "ours.md": "Red\n", "theirs.md": "Green\n" };

/** Every command that prints JSON, run on the story's memory so that its lists have something in them. */
export function tourOf({ sessions, entries }: Stored): Step[] {
  const { folded, open, parked } = sessions;
  const entry = entries.find(({ session }) => session === folded?.id);
  if (!folded?.work || !open || !parked || !entry) throw new Error("The story lacks a session that the tour needs.");
  const step = (place: string, line: string, before: Partial<Step> = {}) => ({
    place,
    ...before,
    args: line.split(" "),
  });
  return [
    step("shop", "doctor"),
    step("shop", "init --clone"),
    step("shop", "status --all"),
    step("shop", "brief tokens"),
    step("shop", "recall --limit 100"),
    step("shop", `why ${folded.work}`),
    step("shop", "why src/auth.js --limit 5"),
    step("shop", "check --base origin/main --head origin/export"),
    step("shop", "check --base main --head billing --require"),
    // A branch of this name is in the way of memnyx/rescue-*, so one of the two rescues fails.
    step("shop", "rescue", { git: ["branch", "memnyx"] }),
    step("shop", "rescue --push", { git: ["branch", "-D", "memnyx"] }),
    step("shop", `rescue ${folded.id}`),
    step("shop", "fold"),
    step("shop", "notes rebuild"),
    step("shop", "notes sync"),
    step("shop", "hook post-merge 0"),
    step("shop", `abandon ${parked.id}`),
    step("shop", "start Invoices --workstream billing --item invoices --preflight", {
      git: ["switch", "-qc", "invoices"],
      files: { Makefile: "test:\n\t@true\n" },
    }),
    step("shop", `remember Headers --kind decision --supersedes ${entry.id} --evidence README.md --evidence src`),
    step("shop", "checkpoint --next Test --commit"),
    step("shop", "reconcile --patch patch.json --yes", { files: { "patch.json": JSON.stringify(PATCH) } }),
    step("shop", "finalize --outcome Done --done invoices --fold"),
    step("shop-billing", "finalize", { git: ["merge", "-q", "invoices"] }),
    step("shop", "audit --fix", { files: { "AGENTS.md": "# Agents\n\nSee `src/missing.js`.\n" } }),
    step("shop", `forget ${entry.id}`),
    step("shop", "merge-file base.md ours.md theirs.md", { files: MERGED_FILES }),
    step("shop", "doctor --mcp --timeout 60", { files: { ".mcp.json": JSON.stringify(MCP_SERVERS) } }),
    step("shop", "sources", { files: { ".memnyxrc": "sources: { hosted: { url: 'https://kb.example.invalid' } }\n" } }),
    step("shop", "remember"),
    step("shop", "uninstall --clone"),
    step(".", "workspace init second"),
    step("workspace", "workspace add drafts Drafts"),
    step("workspace", "workspace update drafts Sketches"),
    step("workspace", "workspace list"),
    step("workspace", "status --all"),
    step("workspace", "recall --limit 100"),
    step("workspace", "workspace remove drafts"),
  ];
}
