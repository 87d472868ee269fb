import { type AgentProfile, MCP_SERVER, sessionStartReply } from "./profile.js";

const SETTINGS = ".gemini/settings.json";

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
      "agent-compact": { name: "PreCompress", timeout: 10_000 },
      "agent-end": { name: "SessionEnd", timeout: 3000 },
    },
    // The group has no matcher: Gemini CLI would read a list of names as one name.
    entry: (command, timeout, hook) => ({ hooks: [{ name: `memnyx-${hook}`, type: "command", command, timeout }] }),
  },
  payload: { sessionId: ["session_id"], folders: ["cwd"] },
  startReply: sessionStartReply,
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
