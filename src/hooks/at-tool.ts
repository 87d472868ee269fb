import { statSync } from "node:fs";
import { join } from "node:path";
import { eventOf, logCall, readCallLog } from "../agents/call-log.js";
import { transcriptIn } from "../agents/payload.js";
import { labelOf } from "../agents/shell-commands.js";
import { type ToolCall, toolCallIn } from "../agents/tool-call.js";
import { failureReminder, fileReminder, idsShownIn, type Listener, spentTriggers } from "../brief/reminders/at-tool.js";
import { withIndex } from "../brief/reminders/current-index.js";
import type { Reminder } from "../brief/reminders/wording.js";
import type { Scope } from "../project/scope.js";
import { pathFromTop } from "../store/paths.js";
import { ifPossible } from "../store/writes.js";
import { ContextFiles } from "./context-files.js";
import { deliver, type Firing, noteRunOf, openInTime } from "./firing.js";

const MOST_FILES = 50;
const RECENT_TRANSCRIPT_BYTES = 512 * 1024;

/** After a tool call: the entries about its error, or else about its files. */
export async function atTool(firing: Firing): Promise<string | undefined> {
  const { profile, speaker, fields, input, env } = firing;
  const call = profile.tools && toolCallIn(fields, input, profile.tools);
  if (!speaker || !call) return undefined;
  const scope = await openInTime(env);
  noteRunOf(scope, speaker);
  const files = new ContextFiles(scope.stateDir, speaker);
  return files.locked(async () => {
    const log = readCallLog(files.log);
    const { command, failed } = call;
    const time = env.now().getTime();
    logCall(files.log, command === undefined ? undefined : eventOf({ command, failed, time }, log.events));
    const calls = log.calls + 1;

    return withIndex(scope, async (index) => {
      const stored = files.read();
      const context = call.name === profile.tools?.subagent ? (stored.outer ?? stored) : stored;
      const listener = { scope, index, context, agent: profile.id, calls };
      if (call.isOwn) context.given = [...new Set([...context.given, ...idsShownIn(listener, call.output)])];
      const reminder = await reminderFor(listener, call, firing);
      const save = () => {
        // This reads the index, so it comes first: after a fault in that, the call is answered again from a new one.
        const spent = spentTriggers(listener);
        if (!files.save(context)) return false;
        files.writeFilter(listener, spent);
        return true;
      };
      return deliver(scope, { context, calls, save }, reminder);
    });
  });
}

async function reminderFor(listener: Listener, call: ToolCall, firing: Firing): Promise<Reminder | undefined> {
  const forFailure = call.isOwn
    ? undefined
    : await failureReminder(listener, call.output, () => mayHaveFailed(call, firing));
  return forFailure ?? fileReminder(listener, filesOf(listener.scope, call));
}

async function mayHaveFailed({ command, failed }: ToolCall, { profile, fields }: Firing): Promise<boolean> {
  if (command === undefined || failed) return command !== undefined;
  // A command that only looks things up may show an error's text in the code that raises it.
  const doesWork = labelOf(command) !== undefined || /^git (?!grep|log|show|diff|blame)/.test(command);
  // `npm test | tail` ends as `tail` does.
  if (command.includes("|")) return doesWork;
  if (failed === false) return false;
  const { commandsInTranscript } = await import("../agents/transcripts.js");
  const ended = commandsInTranscript(profile, transcriptIn(fields), RECENT_TRANSCRIPT_BYTES);
  return ended.findLast(({ id }) => id === fields.tool_use_id)?.failed ?? doesWork;
}

/** A command's words name a file only where there is one. */
function filesOf({ here: { root }, env }: Scope, { paths, command }: ToolCall): string[] {
  const inTree = paths.slice(0, MOST_FILES).flatMap((path) => ifPossible(() => pathFromTop(root, env.cwd, path)) || []);
  const isFile = (path: string) => ifPossible(() => statSync(join(root, path), { throwIfNoEntry: false }))?.isFile();
  return [...new Set(command === undefined ? inTree : inTree.filter(isFile))];
}
