import { promptIn } from "../agents/payload.js";
import { toolInputIn } from "../agents/tool-call.js";
import { promptReminder } from "../brief/reminders/at-prompt.js";
import { spentTriggers } from "../brief/reminders/at-tool.js";
import { type ModelContext, newContext } from "../brief/reminders/context.js";
import { withIndex } from "../brief/reminders/current-index.js";
import type { TriggerIndex } from "../brief/reminders/trigger-index.js";
import { writeIndex } from "../brief/reminders/write-index.js";
import { isReadOnlyError } from "../errors.js";
import type { Scope } from "../project/scope.js";
import { ContextFiles } from "./context-files.js";
import { deliver, type Firing, noteRunOf, openInTime } from "./firing.js";
import { type GivenBrief, shareOfCap, startContext, subagentContext } from "./start-context.js";

/** The brief, with which a context begins. */
export async function atStart(firing: Firing): Promise<string> {
  const { profile, speaker, fields, env } = firing;
  const scope = await openInTime(env);
  if (speaker) noteRunOf(scope, speaker);
  const brief = await startContext(scope, profile);
  // A resumed conversation still has what it was given.
  const begin = (earlier: ModelContext) =>
    fields.source === "resume"
      ? { ...earlier, given: [...new Set([...earlier.given, ...brief.entries])], brief: "given" as const }
      : newContext(brief.entries, "given");
  return withContext(scope, firing, { brief, task: promptIn(fields), begin });
}

/** A shorter brief for a subagent, whose context has none of its parent's. */
export async function atSubagent(firing: Firing): Promise<string | undefined> {
  const { profile, speaker, fields, env } = firing;
  const scope = await openInTime(env);
  const isOn = scope.config.reminders?.subagent !== false;
  const brief = isOn ? await subagentContext(scope, profile) : { text: "", entries: [] };
  const { prompt } = toolInputIn(fields);
  const begin = (earlier: ModelContext) => ({
    ...newContext(brief.entries, "given"),
    outer: speaker?.subagentId ? undefined : earlier,
  });
  // Without an id or a tool that marks its end, the subagent's context could not be told from its parent's.
  if (!speaker?.subagentId && !profile.tools?.subagent) return brief.text || undefined;
  return (
    (await withContext(scope, firing, { brief, task: typeof prompt === "string" ? prompt : "", begin })) || undefined
  );
}

interface Beginning {
  brief: GivenBrief;
  /** The first prompt, where the agent has it already. */
  task: string;
  begin(earlier: ModelContext): ModelContext;
}

/** Notes what the brief shows, and prepares the filter of the tool hook. Gives the brief, and what stands out for the task. */
async function withContext(scope: Scope, firing: Firing, { brief, task, begin }: Beginning): Promise<string> {
  const { hook, profile, speaker } = firing;
  if (!speaker) return brief.text;
  const files = new ContextFiles(scope.stateDir, speaker);
  const prepare = async () => {
    const [context, calls] = [begin(files.read()), files.calls()];
    const listener = { scope, context, agent: profile.id, calls };
    const found = task ? await promptReminder(listener, task) : undefined;
    const reminder = found && shareOfCap(profile, `${brief.text}\n\n${found.text}`) <= 1 ? found : undefined;
    const text = deliver(scope, { context, calls, save: () => files.save(context) }, reminder);
    if (profile.tools) {
      const filter = (index: TriggerIndex) =>
        files.writeFilter({ ...listener, index }, spentTriggers({ ...listener, index }));
      // A start also picks up what no watched file shows, such as a rule that is staged and not committed.
      if (hook === "agent-start") filter(await writeIndex(scope));
      else await withIndex(scope, filter);
    } else files.silence();
    return [brief.text, text].filter(Boolean).join("\n\n");
  };
  try {
    return await files.locked(prepare);
  } catch (error) {
    // The agent gets its brief all the same, and the first tool call tries again.
    if (!isReadOnlyError(error)) firing.recordFault(error);
    return brief.text;
  }
}
