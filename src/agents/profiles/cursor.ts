import type { AgentProfile } from "./profile.js";

export const cursor: AgentProfile = {
  id: "cursor",
  title: "Cursor",
  caller: "cursor",
  signs: [".cursor", ".cursorrules"],
  sessionVariables: [],
  shellVariable: "CURSOR_AGENT",
  instructions: ["AGENTS.md"],
  skillsFolder: ".agents/skills",
  hooks: {
    file: ".cursor/hooks.json",
    events: {
      "agent-start": { name: "sessionStart", timeout: 30 },
      "agent-compact": { name: "preCompact", timeout: 10 },
      "agent-end": { name: "sessionEnd", timeout: 3 },
    },
    entry: (command, timeout) => ({ command, timeout }),
    requiredKeys: { version: 1 },
  },
  payload: { sessionId: ["session_id", "conversation_id"], folders: ["cwd", "workspace_roots"] },
  runsHooksOf: "claude",
  isRunningHook: (payload) => typeof payload.cursor_version === "string",
  // It has no variable of its own for the session's id, so it is asked to set ours.
  startReply: (context, env) => ({ additional_context: context, ...(env && { env }) }),
  // It documents no cap, so it gets Claude Code's.
  contextCap: { amount: 10_000, unit: "characters" },
  mcp: {
    file: ".cursor/mcp.json",
    key: "mcpServers",
    // It may start a server in the user's home folder.
    server: { type: "stdio", command: "git", args: ["-C", `\${workspaceFolder}`, "memnyx", "mcp"] },
    expands: "braced",
    folderVariable: "workspaceFolder",
  },
};
