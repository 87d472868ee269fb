import { AGENT_HOOKS, type AgentProfile, MCP_SERVER } from "./profile.js";

// It has no `permissions`. It asks for nothing by default, and a project's rules would replace a user's stricter ones.
export const opencode: AgentProfile = {
  id: "opencode",
  title: "OpenCode",
  caller: "opencode",
  signs: [".opencode", "opencode.json", "opencode.jsonc"],
  // The plugin sets memnyx's own variables in its shell.
  sessionVariables: [],
  shellVariable: "OPENCODE",
  instructions: ["AGENTS.md"],
  otherInstructions: { files: ["CLAUDE.md"], read: "instead" },
  skillsFolder: ".agents/skills",
  // The plugin turns its events into payloads like Claude Code's.
  hooks: {
    file: ".opencode/plugins/memnyx.js",
    source(commandFor, template) {
      const commands = AGENT_HOOKS.map((hook) => `    "${hook}": '${commandFor(hook)}',`);
      return template("opencode-plugin.js.txt").replace("@@COMMANDS@@", () => commands.join("\n"));
    },
  },
  payload: { sessionId: ["session_id"], folders: ["cwd"], subagentId: ["agent_id"] },
  startReply: (additionalContext) => ({ additionalContext }),
  reply: (additionalContext) => ({ additionalContext }),
  tools: {
    files: ["read", "edit", "multiedit", "write"],
    shell: ["bash", "apply_patch"],
    failed: '[{,] *"exit_code" *: *[1-9]',
  },
  // It documents no cap, so it gets Claude Code's.
  contextCap: { amount: 10_000, unit: "characters" },
  mcp: {
    file: "opencode.json",
    key: "mcp",
    server: { type: "local", command: [MCP_SERVER.command, ...MCP_SERVER.args] },
    requiredKeys: { $schema: "https://opencode.ai/config.json" },
    standardKeys({ command, environment }) {
      const [program, ...args] = [command].flat();
      return { command: program, args, env: environment };
    },
  },
};
