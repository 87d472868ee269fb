import type { JSONPath } from "jsonc-parser";
import { AGENT_HOOKS, type AgentHook, type AgentProfile, hookCall, hookCommand } from "../../agents/profiles.js";
import type { Finding } from "../../model/finding.js";
import { readToml } from "../../store/toml-settings.js";
import { finding } from "../plan/step.js";
import { missing, type WiringPart } from "./part.js";
import type { PlannedFiles } from "./planned-files.js";
import { SettingsFile } from "./settings-file.js";

const PURPOSES: Record<AgentHook, string> = {
  "agent-start": "the hook that gives it the brief",
  "agent-compact": "the hook that checkpoints before compaction",
  "agent-end": "the hook that checkpoints at exit",
};

/** A handler that is there stays as it is: its owner may have tuned it, and a change would need approval again. */
export const hooks: WiringPart = {
  add(files, profile) {
    const file = new SettingsFile(files, profile.hooksFile);
    const absent = AGENT_HOOKS.filter((hook) => handlersOf(file, profile, hook).length === 0);
    if (profile.id === "cursor" && file.get(["version"]) === undefined) file.add(["version"], 1);
    for (const hook of absent) file.add(["hooks", profile.events[hook].name, -1], definition(hook, profile));
    if (profile.id === "codex" && absent.length > 0) {
      files.warn("Codex runs a project's hooks only after each user has approved them in `/hooks`.");
    }
  },

  remove(files, profile) {
    const file = SettingsFile.ifWired(files, profile.hooksFile);
    if (!file) return;
    const calling = file.members(["hooks"]).flatMap((event) => handlersCalling(file, event, "memnyx hook agent-"));
    const commands: unknown[] = AGENT_HOOKS.map((hook) => hookCommand(hook, profile));
    // A command that someone has rewritten may do more than call us.
    const ours = calling.filter((handler) => commands.includes(file.get([...handler, "command"])));
    if (ours.length < calling.length) {
      files.warn(`${profile.hooksFile} has an edited hook that calls memnyx. It was kept: take the call out by hand.`);
    }
    // From the last, so that the positions of the others hold.
    for (const handler of ours.toReversed()) {
      const isAloneInGroup = handler.at(-2) === "hooks" && file.members(handler.slice(0, -1)).length === 1;
      file.remove(isAloneInGroup ? handler.slice(0, -2) : handler);
    }
    const isVersionOurs = profile.id === "cursor" && !file.hadBefore(["version"]);
    if (isVersionOurs && ours.length > 0 && file.members(["hooks"]).length === 0) file.remove(["version"]);
  },

  examine(files, profile) {
    const file = new SettingsFile(files, profile.hooksFile);
    const absent = AGENT_HOOKS.filter((hook) => handlersOf(file, profile, hook).length === 0);
    const severityOf = (hook: AgentHook) => (hook === "agent-start" ? "error" : "warning");
    return [
      ...absent.map((hook) =>
        missing("agent-hook-missing", severityOf(hook), profile, PURPOSES[hook], profile.hooksFile),
      ),
      ...examineMatchers(file, profile),
      ...examineSwitches(files, profile),
    ];
  },
};

/** No matcher: the start hook must also fire after compaction, and Gemini CLI reads a list as one name. */
function definition(hook: AgentHook, profile: AgentProfile): object {
  const handler = { command: hookCommand(hook, profile), timeout: profile.events[hook].timeout };
  if (profile.id === "cursor") return handler;
  const name = profile.id === "gemini" ? { name: `memnyx-${hook}` } : {};
  return { hooks: [{ ...name, type: "command", ...handler }] };
}

function handlersOf(file: SettingsFile, profile: AgentProfile, hook: AgentHook): JSONPath[] {
  return handlersCalling(file, ["hooks", profile.events[hook].name], hookCall(hook, profile));
}

/** Cursor lists an event's handlers directly, and the others list them in groups. */
function handlersCalling(file: SettingsFile, event: JSONPath, call: string): JSONPath[] {
  const handlers = file.members(event).flatMap((item) => [item, ...file.members([...item, "hooks"])]);
  return handlers.filter((handler) => {
    const command = file.get([...handler, "command"]);
    return typeof command === "string" && command.includes(call);
  });
}

function examineMatchers(file: SettingsFile, profile: AgentProfile): Finding[] {
  const matchers = handlersOf(file, profile, "agent-start").map((handler) =>
    file.get([...handler.slice(0, -2), "matcher"]),
  );
  if (matchers.length === 0 || matchers.some((matcher) => !matcher || matcher === "*")) return [];
  const message = `${profile.title} gets the brief only at a start that matches ${JSON.stringify(matchers[0])}.`;
  const hint = "Move memnyx's start hook to a group with no matcher.";
  return [finding("agent-hook-narrowed", "warning", message, hint, profile.hooksFile)];
}

function examineSwitches(files: PlannedFiles, { id, title, hooksFile, mcpFile }: AgentProfile): Finding[] {
  const off = (key: string, path: string) => [
    finding("agent-hooks-off", "warning", `${key} turns ${title}'s hooks off.`, "Remove that setting.", path),
  ];
  if (id === "codex") {
    const { features } = readToml(files.read(mcpFile) ?? "", mcpFile);
    return (features?.hooks ?? features?.codex_hooks) === false ? off("[features] hooks = false", mcpFile) : [];
  }
  if (id !== "claude") return [];
  const isOff = (name: string) => new SettingsFile(files, name).get(["disableAllHooks"]);
  const decisive = [".claude/settings.local.json", hooksFile].find((name) => isOff(name) !== undefined);
  return decisive && isOff(decisive) === true ? off("disableAllHooks", decisive) : [];
}
