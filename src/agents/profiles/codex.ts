import { join } from "node:path";
import { type Env, homeFolder } from "../../env.js";
import {
  type AgentProfile,
  type AgentTools,
  COMMON_HOOKS,
  continueReply,
  type JsonObject,
  MCP_SERVER,
  nestedReply,
  sessionStartReply,
  toolMatcher,
} from "./profile.js";

const CONFIG = ".codex/config.toml";
// It reads files through the shell, and tells a hook a command's output but not its exit code.
const TOOLS: AgentTools = { files: [], shell: ["Bash", "apply_patch"] };

// It has no `permissions`. Its sandbox asks for nothing, and a rule that allows a command runs it outside the sandbox.
export const codex: AgentProfile = {
  id: "codex",
  title: "Codex",
  caller: "codex",
  signs: [".codex", "AGENTS.override.md"],
  sharedSign: "AGENTS.md",
  // A subagent has a thread of its own, in its parent's session.
  sessionVariables: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
  worktreeFolder: ".codex/worktrees",
  instructions: ["AGENTS.override.md", "AGENTS.md"],
  skillsFolder: ".agents/skills",
  hooks: {
    file: ".codex/hooks.json",
    ...COMMON_HOOKS,
    events: {
      ...COMMON_HOOKS.events,
      "agent-tool": { name: "PostToolUse", timeout: 10, matcher: toolMatcher(TOOLS, "mcp__memnyx__") },
    },
    approvals: {
      file: (variables) => inCodexHome(variables, "config.toml")[0],
      approved({ hooks }, hooksFile, event) {
        const state = (hooks as { state?: Record<string, JsonObject> } | undefined)?.state ?? {};
        const start = `${hooksFile}:${event.replaceAll(/(?<=.)[A-Z]/g, "_$&").toLowerCase()}:`;
        return Object.entries(state).some(
          ([key, one]) => key.startsWith(start) && one.trusted_hash && one.enabled !== false,
        );
      },
    },
    notice: "Codex runs a project's hooks only after each user has approved them in `/hooks`.",
    offSwitch: {
      label: "[features] hooks = false",
      settings: ["hooks", "codex_hooks"].map((key) => ({ file: CONFIG, path: ["features", key] })),
      value: false,
    },
  },
  payload: { sessionId: ["session_id"], folders: ["cwd"], subagentId: ["agent_id"] },
  startReply: sessionStartReply,
  reply: (text, to) => (to.hook === "agent-idle" ? continueReply(text) : nestedReply(text, to)),
  tools: TOOLS,
  // Its cap is about 2,500 tokens. Bytes follow tokens across scripts far better than characters do.
  contextCap: { amount: 8000, unit: "bytes" },
  mcp: {
    file: CONFIG,
    key: "mcp_servers",
    server: MCP_SERVER,
    sessionKey: "sessionId",
    standardKeys: (entry) => ({ headers: entry.http_headers, tokenVariable: entry.bearer_token_env_var }),
  },
  transcripts: {
    folders: (_root, variables) => inCodexHome(variables, "sessions", "archived_sessions"),
    depth: 3,
    sessionIn: (line) => (line.type === "session_meta" ? (line.payload as JsonObject | undefined) : undefined),
    commandIn({ payload, timestamp }) {
      const item = (payload as { item?: JsonObject } | undefined)?.item;
      if (item?.type !== "CommandExecution") return undefined;
      return { id: item.id, command: [item.command].flat().at(-1), exitCode: item.exit_code, time: timestamp };
    },
  },
};

function inCodexHome(variables: Env["variables"], ...names: string[]): string[] {
  const user = homeFolder(variables);
  const home = variables.CODEX_HOME || (user && join(user, ".codex"));
  return home ? names.map((name) => join(home, name)) : [];
}
