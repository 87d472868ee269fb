import { join } from "node:path";
import { type AgentProfile, COMMON_HOOKS, type JsonObject, MCP_SERVER, sessionStartReply } from "./profile.js";

const CONFIG = ".codex/config.toml";

export const codex: AgentProfile = {
  id: "codex",
  title: "Codex",
  caller: "codex",
  signs: [".codex", "AGENTS.override.md"],
  sharedSign: "AGENTS.md",
  sessionVariables: ["CODEX_THREAD_ID", "CODEX_SESSION_ID"],
  worktreeFolder: ".codex/worktrees",
  instructions: ["AGENTS.override.md", "AGENTS.md"],
  skillsFolder: ".agents/skills",
  hooks: {
    file: ".codex/hooks.json",
    ...COMMON_HOOKS,
    notice: "Codex runs a project's hooks only after each user has approved them in `/hooks`.",
    offSwitch: {
      label: "[features] hooks = false",
      settings: ["hooks", "codex_hooks"].map((key) => ({ file: CONFIG, path: ["features", key] })),
      value: false,
    },
  },
  payload: { sessionId: ["session_id"], folders: ["cwd"] },
  startReply: sessionStartReply,
  // Its cap is about 2,500 tokens. Bytes follow tokens across scripts far better than characters do.
  contextCap: { amount: 8000, unit: "bytes" },
  mcp: {
    file: CONFIG,
    key: "mcp_servers",
    server: MCP_SERVER,
    standardKeys: (entry) => ({ headers: entry.http_headers, tokenVariable: entry.bearer_token_env_var }),
  },
  transcripts: {
    folders(_root, { CODEX_HOME, HOME }) {
      const home = CODEX_HOME || (HOME && join(HOME, ".codex"));
      return home ? [join(home, "sessions"), join(home, "archived_sessions")] : [];
    },
    depth: 3,
    sessionIn: (line) => (line.type === "session_meta" ? (line.payload as JsonObject | undefined) : undefined),
  },
};
