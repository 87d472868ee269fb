import { dirname, join } from "node:path";
import type { JSONPath } from "jsonc-parser";
import { eventsOf, hookCall, hookCommand } from "../../agents/hook-command.js";
import { AGENT_HOOKS, type AgentHook, type AgentProfile, type HookSettings } from "../../agents/profiles/profile.js";
import { attempt } from "../../errors.js";
import type { Finding } from "../../model/finding.js";
import { mainRootOf } from "../../sources/reading/reading.js";
import { isFolder, readText } from "../../store/files.js";
import { readToml } from "../../store/toml-settings.js";
import { finding } from "../plan/step.js";
import { missing, type WiringPart } from "./part.js";
import type { PlannedFiles } from "./planned-files.js";
import { readSetting, SettingsFile } from "./settings-file.js";

const PURPOSES: Record<AgentHook, string> = {
  "agent-start": "the hook that gives it the brief",
  "agent-compact": "the hook that checkpoints before compaction",
  "agent-end": "the hook that checkpoints at exit",
  "agent-prompt": "the hook that reminds it at a prompt",
  "agent-tool": "the hook that reminds it after a tool call",
  "agent-subagent": "the hook that gives a subagent the brief",
  "agent-idle": "the hook that asks it to record before it stops",
};

/** A handler that is there stays as it is: its owner may have tuned it, and a change would need approval again. */
export function hookSettings(settings: HookSettings): WiringPart {
  const { file: name, commandKey = "command", requiredKeys, notice } = settings;

  /** An event's list holds handlers, or groups of them. */
  const handlersCalling = (file: SettingsFile, event: JSONPath, call: string) =>
    file
      .members(event)
      .flatMap((item) => [item, ...file.members([...item, "hooks"])])
      .filter((handler) => JSON.stringify(file.get([...handler, commandKey]) ?? "").includes(call));

  /** Each hook that the agent has an event for, with the handlers that run it now. */
  const hooksIn = (file: SettingsFile, profile: AgentProfile) =>
    AGENT_HOOKS.flatMap((hook) =>
      eventsOf(settings, hook).map((event) => {
        return { hook, event, handlers: handlersCalling(file, ["hooks", event.name], hookCall(hook, profile)) };
      }),
    );

  return {
    add(files, profile) {
      const file = new SettingsFile(files, name);
      const absent = hooksIn(file, profile).filter(({ handlers }) => handlers.length === 0);
      file.require(requiredKeys);
      for (const { hook, event } of absent) {
        file.add(
          ["hooks", event.name, -1],
          settings.entry(hookCommand(hook, profile), event.timeout, hook, event.matcher),
        );
      }
      if (notice && absent.length > 0) files.warn(notice);
    },

    remove(files, profile) {
      const file = SettingsFile.ifWired(files, name);
      if (!file) return;
      const calling = file.members(["hooks"]).flatMap((event) => handlersCalling(file, event, "memnyx hook agent-"));
      const commands: unknown[] = AGENT_HOOKS.map((hook) => hookCommand(hook, profile));
      // A command that someone has rewritten may do more than call us.
      const ours = calling.filter((handler) => commands.includes(file.get([...handler, commandKey])));
      if (ours.length < calling.length) {
        files.warn(`${name} has an edited hook that calls memnyx. It was kept: take the call out by hand.`);
      }
      // From the last, so that the positions of the others hold.
      for (const handler of ours.toReversed()) {
        const isAloneInGroup = handler.at(-2) === "hooks" && file.members(handler.slice(0, -1)).length === 1;
        file.remove(isAloneInGroup ? handler.slice(0, -2) : handler);
      }
      if (ours.length > 0 && file.members(["hooks"]).length === 0) file.release(requiredKeys);
    },

    examine(files, profile) {
      const file = new SettingsFile(files, name);
      const hooks = hooksIn(file, profile);
      const findings = hooks.flatMap(({ hook, handlers }) => {
        const isStart = hook === "agent-start";
        if (handlers.length > 0) return isStart ? examineMatchers(file, handlers, profile) : [];
        return missing("agent-hook-missing", isStart ? "error" : "warning", profile, PURPOSES[hook], name);
      });
      const installed = hooks.filter(({ handlers }) => handlers.length > 0).map(({ event }) => event.name);
      return [
        ...new Map(findings.map((one) => [one.message, one])).values(),
        ...examineOffSwitch(files, settings, profile),
        ...examineApprovals(files, settings, profile, installed),
      ];
    },
  };
}

function examineMatchers(file: SettingsFile, startHandlers: JSONPath[], { title, hooks }: AgentProfile): Finding[] {
  const matchers = startHandlers.map((handler) => file.get([...handler.slice(0, -2), "matcher"]));
  if (matchers.some((matcher) => !matcher || matcher === "*")) return [];
  const message = `${title} gets the brief only at a start that matches ${JSON.stringify(matchers[0])}.`;
  const hint = "Move memnyx's start hook to a group with no matcher.";
  return [finding("agent-hook-narrowed", "warning", message, hint, hooks.file)];
}

function examineOffSwitch(files: PlannedFiles, { offSwitch }: HookSettings, { title }: AgentProfile): Finding[] {
  const decisive = offSwitch?.settings.find((setting) => readSetting(files, setting) !== undefined);
  if (!offSwitch || !decisive || readSetting(files, decisive) !== offSwitch.value) return [];
  const message = `${offSwitch.label} turns ${title}'s hooks off.`;
  return [finding("agent-hooks-off", "warning", message, "Remove that setting.", decisive.file)];
}

/** An agent that runs unattended skips a hook that the user has not approved, and says nothing. */
function examineApprovals(
  { scope }: PlannedFiles,
  { approvals, file }: HookSettings,
  { title }: AgentProfile,
  events: readonly string[],
): Finding[] {
  const userFile = approvals?.file(scope.env.variables);
  // Without its folder, this user does not use the agent.
  if (!approvals || !userFile || !isFolder(dirname(userFile))) return [];
  const { value: settings } = attempt(() => readToml(readText(userFile) ?? "", userFile));
  const hookFiles = [scope.here.root, mainRootOf(scope)].map((root) => join(root, file));
  const skipped = events.filter((event) => !hookFiles.some((path) => approvals.approved(settings ?? {}, path, event)));
  if (skipped.length === 0) return [];
  const message = `${title} skips memnyx's hooks for ${skipped.join(", ")}: ${userFile} has no approval of them.`;
  return [
    finding("agent-hooks-unapproved", "warning", message, `Start ${title} here, and approve them in \`/hooks\`.`, file),
  ];
}
