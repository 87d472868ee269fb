import { type AgentProfile, type AgentTools, continueReply, MCP_SERVER, toolMatcher } from "./profile.js";

// When it runs Claude Code's hooks, it calls its tools by Claude Code's names.
const OWN_TOOLS = { files: ["view", "edit", "create"], shell: ["bash", "powershell", "apply_patch"] };
const TOOLS: AgentTools = {
  files: [...OWN_TOOLS.files, "Read", "Edit", "Write"],
  shell: [...OWN_TOOLS.shell, "Bash"],
  failed: 'with exit code [1-9][0-9]*>"',
};

// It has no `permissions`: what it may do without asking is each user's own setting.
export const copilot: AgentProfile = {
  id: "copilot",
  title: "Copilot CLI",
  caller: "copilot",
  signs: [".github/copilot-instructions.md", ".github/instructions", ".github/copilot", ".github/hooks"],
  sessionVariables: ["COPILOT_AGENT_SESSION_ID"],
  subagentShellsDiffer: true,
  instructions: ["AGENTS.md"],
  otherInstructions: { files: ["CLAUDE.md", "GEMINI.md"], read: "also" },
  skillsFolder: ".agents/skills",
  hooks: {
    file: ".github/hooks/memnyx.json",
    events: {
      "agent-start": { name: "sessionStart", timeout: 30 },
      "agent-compact": { name: "preCompact", timeout: 10 },
      "agent-end": { name: "sessionEnd", timeout: 3 },
      "agent-prompt": { name: "userPromptSubmitted", timeout: 10 },
      "agent-tool": { name: "postToolUse", timeout: 10, matcher: toolMatcher(OWN_TOOLS, "memnyx-") },
      "agent-subagent": { name: "subagentStart", timeout: 30 },
      "agent-idle": { name: "agentStop", timeout: 10 },
    },
    entry: (command, timeoutSec, _hook, matcher) => ({
      type: "command",
      ...(matcher && { matcher }),
      bash: command,
      powershell: command,
      timeoutSec,
    }),
    commandKey: "bash",
    requiredKeys: { version: 1 },
  },
  // A subagent's events have its own id as the session's.
  payload: {
    sessionId: ["parentAgentId", "parent_agent_id", "sessionId", "session_id"],
    folders: ["cwd"],
    subagentId: ["agentId", "agent_id"],
  },
  runsHooksOf: "claude",
  // A Claude Code that was started from its shell inherits the variable, and is known by its own.
  isRunningHook: ({ session_id }, { COPILOT_CLI, CLAUDE_CODE_SESSION_ID }) =>
    Boolean(COPILOT_CLI) && !(CLAUDE_CODE_SESSION_ID && CLAUDE_CODE_SESSION_ID === session_id),
  startReply: (additionalContext) => ({ additionalContext }),
  reply: (text, { hook }) => (hook === "agent-idle" ? continueReply(text) : { additionalContext: text }),
  start: { missesCompaction: true, overlapsPrompt: true },
  tools: TOOLS,
  // It documents no cap, so it gets Claude Code's.
  contextCap: { amount: 10_000, unit: "characters" },
  // It reads Claude Code's .mcp.json too, and starts a server that is in both once.
  mcp: { file: ".github/mcp.json", key: "mcpServers", server: MCP_SERVER, expands: "braced" },
};
