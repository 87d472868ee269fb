import {
  type AgentProfile,
  type AgentTools,
  ALLOWED_TOOLS,
  continueReply,
  MCP_SERVER,
  nestedReply,
  sessionStartReply,
  toolMatcher,
} from "./profile.js";

const SETTINGS = ".gemini/settings.json";
const SUBAGENT_TOOL = "invoke_agent";
const TOOLS: AgentTools = {
  files: ["read_file", "replace", "write_file"],
  shell: ["run_shell_command"],
  subagent: SUBAGENT_TOOL,
  failed: String.raw`\\nExit Code: [1-9]`,
};

export const gemini: AgentProfile = {
  id: "gemini",
  title: "Gemini CLI",
  caller: "gemini",
  signs: [".gemini", "GEMINI.md"],
  sessionVariables: ["GEMINI_SESSION_ID"],
  shellVariable: "GEMINI_CLI",
  instructions: ["GEMINI.md"],
  instructionsSetting: { file: SETTINGS, path: ["context", "fileName"] },
  skillsFolder: ".agents/skills",
  hooks: {
    file: SETTINGS,
    events: {
      "agent-start": { name: "SessionStart", timeout: 30_000 },
      "agent-compact": { name: "PreCompress", timeout: 10_000, matcher: "manual" },
      "agent-end": { name: "SessionEnd", timeout: 3000 },
      "agent-prompt": { name: "BeforeAgent", timeout: 10_000 },
      "agent-tool": { name: "AfterTool", timeout: 10_000, matcher: toolMatcher(TOOLS, "mcp_memnyx_") },
      "agent-subagent": { name: "BeforeTool", timeout: 30_000, matcher: SUBAGENT_TOOL },
      "agent-idle": { name: "AfterAgent", timeout: 10_000 },
    },
    entry: (command, timeout, hook, matcher) => ({
      ...(matcher && { matcher }),
      hooks: [{ name: `memnyx-${hook}`, type: "command", command, timeout }],
    }),
  },
  payload: { sessionId: ["session_id"], folders: ["cwd"] },
  startReply: sessionStartReply,
  reply(text, to) {
    if (to.hook === "agent-idle") return continueReply(text);
    if (to.hook !== "agent-subagent") return nestedReply(text, to);
    // It has no event for a subagent's start, so the brief joins the task. The reply replaces all the arguments.
    const prompt = `${to.toolInput.prompt ?? ""}\n\n${text}`;
    return { hookSpecificOutput: { hookEventName: to.event, tool_input: { ...to.toolInput, prompt } } };
  },
  // It announces an automatic compression before every request, whether or not one follows.
  isFalseAlarm: (hook, { trigger }) => hook === "agent-compact" && trigger === "auto",
  start: { missesCompaction: true },
  tools: TOOLS,
  // No shell command is listed: once one is, Gemini CLI refuses all the others.
  permissions: {
    file: SETTINGS,
    path: ["tools", "allowed"],
    rules: ALLOWED_TOOLS.map((tool) => `mcp_memnyx_${tool}`),
    summary: `call memnyx's MCP tools ${ALLOWED_TOOLS.join(", ")}. In this project, that list replaces a user's own tools.allowed`,
  },
  // It documents no cap, so it gets Claude Code's.
  contextCap: { amount: 10_000, unit: "characters" },
  mcp: {
    file: SETTINGS,
    key: "mcpServers",
    server: MCP_SERVER,
    expands: "braced-and-bare",
    standardKeys: (entry) => ({ url: entry.url ?? entry.httpUrl }),
  },
};
