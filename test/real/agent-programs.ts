// The five agents: what makes each run unattended against the scripted model, and how a turn calls its tools.
// `settings` writes the user's own, under a new HOME, and gives the variables.

const KEY = "made-up-key";
const json = (value) => JSON.stringify(value, null, 2);

const codexShell = (cmd) => ({ tool: "exec_command", args: { cmd, login: false } });
const codexPatch = (body) => ({ tool: "apply_patch", input: `*** Begin Patch\n${body}\n*** End Patch\n` });

export const AGENTS = {
  claude: {
    title: "Claude Code",
    spec: "@anthropic-ai/claude-code@2.1.358",
    settings({ home, project, url }) {
      const projects = { [project.path]: { hasTrustDialogAccepted: true } };
      home.write(
        ".claude/.claude.json",
        json({ hasCompletedOnboarding: true, customApiKeyResponses: { approved: [KEY] }, projects }),
      );
      return {
        CLAUDE_CONFIG_DIR: home.file(".claude"),
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_AUTOUPDATER: "1",
        DISABLE_TELEMETRY: "1",
      };
    },
    // Nothing of memnyx is allowed here: that is the job of the project's settings.
    args: (prompt, flags = ["--allowedTools=Edit,Write,Bash(sh check.sh)"]) => [
      "-p",
      prompt,
      "--permission-mode",
      "manual",
      ...flags,
    ],
    shell: (command) => ({ tool: "Bash", args: { command } }),
    mcp: (name, args) => ({ tool: `mcp__memnyx__${name}`, args }),
    read: (file_path) => ({ tool: "Read", args: { file_path } }),
    edit: (file_path, old_string, new_string) => ({ tool: "Edit", args: { file_path, old_string, new_string } }),
    create: (file_path, content) => ({ tool: "Write", args: { file_path, content } }),
    subagent: (prompt) => ({
      tool: "Agent",
      args: { description: "look", prompt, subagent_type: "general-purpose", run_in_background: false },
    }),
  },

  codex: {
    title: "Codex",
    spec: "@openai/codex@0.177.3",
    settings({ home, project, url }) {
      const config = [
        'model = "gpt-5.5"\nmodel_provider = "scripted"\ncheck_for_update_on_startup = false',
        `[model_providers.scripted]\nname = "scripted"\nbase_url = "${url}/v1"\nenv_key = "SCRIPTED_KEY"\nwire_api = "responses"`,
        "[analytics]\nenabled = false",
        // The repository is under /tmp, and would be writable for that reason.
        "[sandbox_workspace_write]\nexclude_slash_tmp = true",
        `[projects."${project.path}"]\ntrust_level = "trusted"`,
      ];
      home.write(".codex/config.toml", `${config.join("\n")}\n`);
      return { CODEX_HOME: home.file(".codex"), SCRIPTED_KEY: KEY };
    },
    // A user approves hooks in its terminal interface, which a script has not.
    args: (prompt, flags = ["-s", "workspace-write"]) => ["exec", "--dangerously-bypass-hook-trust", ...flags, prompt],
    shell: codexShell,
    mcp: (tool, args) => ({ tool, namespace: "mcp__memnyx", args }),
    read: (path) => codexShell(`sed -n 1,20p ${path}`),
    edit: (path, from, to) => codexPatch(`*** Update File: ${path}\n@@\n-${from}\n+${to}`),
    create: (path, text) => codexPatch(`*** Add File: ${path}\n+${text}`),
    // Its subagent runs beside it.
    subagent: (message) => [
      { tool: "spawn_agent", namespace: "multi_agent_v1", args: { message } },
      { ...codexShell("true"), awaitsSubagent: true },
    ],
  },

  gemini: {
    title: "Gemini CLI",
    spec: "@google/gemini-cli@0.72.0",
    settings({ home, project, url }) {
      const settings = {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
      };
      home.write(".gemini/settings.json", json(settings));
      home.write(".gemini/trustedFolders.json", json({ [project.path]: "TRUST_FOLDER" }));
      return { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url };
    },
    args: (prompt, flags = ["--approval-mode", "yolo"]) => ["-m", "gemini-2.5-pro", ...flags, "-p", prompt],
    shell: (command) => ({ tool: "run_shell_command", args: { command } }),
    mcp: (name, args) => ({ tool: `mcp_memnyx_${name}`, args }),
    read: (file_path) => ({ tool: "read_file", args: { file_path } }),
    edit: (file_path, old_string, new_string) => ({
      tool: "replace",
      args: { file_path, old_string, new_string, instruction: "Change it" },
    }),
    create: (file_path, content) => ({ tool: "write_file", args: { file_path, content } }),
    subagent: (prompt) => ({ tool: "invoke_agent", args: { agent_name: "generalist", prompt } }),
  },

  copilot: {
    title: "Copilot CLI",
    spec: "@github/copilot@1.0.102",
    settings({ home, project, url }) {
      home.write(".copilot/config.json", json({ trustedFolders: [project.path] }));
      return {
        COPILOT_OFFLINE: "true",
        COPILOT_AUTO_UPDATE: "false",
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: KEY,
        COPILOT_MODEL: "gpt-4.1",
      };
    },
    args: (prompt, flags = ["--allow-all-tools"]) => ["-p", prompt, ...flags],
    shell: (command) => ({ tool: "bash", args: { command, description: "Run it" } }),
    mcp: (name, args) => ({ tool: `memnyx-${name}`, args }),
    read: (path) => ({ tool: "view", args: { path } }),
    edit: (path, old_str, new_str) => ({ tool: "edit", args: { path, old_str, new_str } }),
    create: (path, file_text) => ({ tool: "create", args: { path, file_text } }),
    subagent: (prompt) => ({
      tool: "task",
      args: { name: "look", description: "look", prompt, agent_type: "general-purpose", mode: "sync" },
    }),
  },

  opencode: {
    title: "OpenCode",
    spec: "opencode-ai@1.19.5",
    settings({ home, url }) {
      const scripted = {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${url}/v1`, apiKey: KEY },
        models: { m: {} },
      };
      home.write(
        ".config/opencode/opencode.json",
        json({ provider: { scripted }, model: "scripted/m", autoupdate: false, share: "disabled" }),
      );
      return {
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        npm_config_offline: "true",
      };
    },
    args: (prompt, flags = []) => ["run", ...flags, prompt],
    shell: (command) => ({ tool: "bash", args: { command, description: "Run it" } }),
    mcp: (name, args) => ({ tool: `memnyx_${name}`, args }),
    read: (filePath) => ({ tool: "read", args: { filePath } }),
    edit: (filePath, oldString, newString) => ({ tool: "edit", args: { filePath, oldString, newString } }),
    create: (filePath, content) => ({ tool: "write", args: { filePath, content } }),
    subagent: (prompt) => ({ tool: "task", args: { description: "look", prompt, subagent_type: "general" } }),
  },
};
