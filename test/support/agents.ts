import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hookCommand } from "../../src/agents/hook-command.js";
import { profileNamed } from "../../src/agents/profiles.js";
import { Sandbox } from "./sandbox.js";
import { setUp } from "./team.js";

export const ALL = ["claude", "codex", "gemini", "cursor"];

const HOOK_FILES = {
  claude: ".claude/settings.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  cursor: ".cursor/hooks.json",
};

/** Each agent's events, with what its documentation says that it sends. */
const EVENTS = {
  claude: {
    start: ["SessionStart", { source: "startup", model: "some-model" }],
    compact: ["PreCompact", { trigger: "auto", custom_instructions: "" }],
    end: ["SessionEnd", { reason: "prompt_input_exit" }],
  },
  codex: {
    start: ["SessionStart", { transcript_path: null, model: "m", permission_mode: "default", source: "startup" }],
    compact: ["PreCompact", { trigger: "auto" }],
    end: ["SessionEnd", { reason: "other" }],
  },
  gemini: {
    start: ["SessionStart", { timestamp: "2026-01-01T00:00:00.000Z", source: "startup" }],
    compact: ["PreCompress", { trigger: "manual" }],
    end: ["SessionEnd", { reason: "exit" }],
  },
  cursor: {
    start: ["sessionStart", { is_background_agent: false, composer_mode: "agent" }],
    compact: ["preCompact", {}],
    end: ["sessionEnd", { reason: "window_close" }],
  },
};

export function payloadOf(agent, moment, folder, id = `${agent}-1`) {
  const [name, extra] = EVENTS[agent][moment];
  const place =
    agent === "cursor"
      ? {
          conversation_id: id,
          cursor_version: "2.4.0",
          workspace_roots: [folder.path],
          user_email: "a@example.invalid",
        }
      : { cwd: folder.path };
  return { session_id: id, transcript_path: "/nowhere/log.jsonl", hook_event_name: name, ...place, ...extra };
}

/** The command that `init` put in the agent's settings. */
export function commandOf(folder, agent, moment) {
  const [last] = JSON.parse(folder.read(HOOK_FILES[agent])).hooks[EVENTS[agent][moment][0]].slice(-1);
  return (last.hooks?.[0] ?? last).command;
}

/** Runs the installed hook as the agent would. */
export function fire(folder, agent, moment, payload = payloadOf(agent, moment, folder), variables = {}) {
  const input = typeof payload === "string" ? payload : JSON.stringify(payload);
  return folder.run("sh", ["-c", commandOf(folder, agent, moment)], { input, variables });
}

export function contextIn({ stdout }) {
  const reply = JSON.parse(stdout);
  return reply.additional_context ?? reply.hookSpecificOutput.additionalContext;
}

/** A clone with these agents wired in and committed, on a work branch. */
export function wired(agents = ALL) {
  const work = new Sandbox().repository();
  setUp(work, "--agents", agents.join(","));
  work.commitAll("Set up memnyx");
  work.git("switch", "-qc", "feat");
  return work;
}

/** One agent's session, played by hand. Each call gives the text for the model, or "" for silence. */
export class PlayedAgent {
  folder;
  agent;
  id;

  constructor(folder, agent = "claude", id = `${agent}-1`) {
    Object.assign(this, { folder, agent, id });
  }

  /** Runs the command that `init` writes. */
  send(hook, payload, variables = {}) {
    const input =
      typeof payload === "string"
        ? payload
        : JSON.stringify({ session_id: this.id, cwd: this.folder.path, ...payload });
    const result = this.folder.run("sh", ["-c", hookCommand(hook, profileNamed(this.agent))], { input, variables });
    if (result.status !== 0 || result.output !== result.stdout) throw new Error(`${hook} failed: ${result.output}`);
    return textIn(result.stdout && JSON.parse(result.stdout));
  }

  start(more = {}) {
    return this.send("agent-start", { source: "startup", ...more });
  }

  prompt(prompt) {
    return this.send("agent-prompt", { prompt });
  }

  read(name, more = {}) {
    const content = this.folder.has(name) ? this.folder.read(name) : "";
    const call = { tool_name: "Read", tool_input: { file_path: this.folder.file(name) }, tool_response: { content } };
    return this.send("agent-tool", { ...call, ...more });
  }

  shell(command, { output = "", failed = false } = {}) {
    return this.send("agent-tool", shellCall(command, output, failed));
  }

  stop(more = {}) {
    return this.send("agent-idle", more);
  }
}

/** As Claude Code reports it. */
export function shellCall(command, output, failed) {
  const result = failed ? { error: `Exit code 1\n${output}` } : { tool_response: { stdout: output } };
  return {
    hook_event_name: failed ? "PostToolUseFailure" : "PostToolUse",
    tool_name: "Bash",
    tool_input: { command },
    ...result,
  };
}

export function textIn(reply) {
  const inner = reply?.hookSpecificOutput ?? reply;
  return inner?.additionalContext ?? inner?.reason ?? inner?.tool_input?.prompt ?? "";
}

/** Gives a function that tells whether a hook has started Node since it was last asked. */
export function watchNode(folder) {
  const mark = join(folder.sandbox.root, "node-started");
  folder.sandbox.program("watched-node", `: >"${mark}"\nexec "${process.execPath}" "$@"`);
  folder.write(".git/memnyx/runtime/node-path", `${join(folder.sandbox.bin, "watched-node")}\n`);
  return () => {
    const hasStarted = existsSync(mark);
    rmSync(mark, { force: true });
    return hasStarted;
  };
}
