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
