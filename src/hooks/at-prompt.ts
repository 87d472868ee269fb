import { promptIn } from "../agents/payload.js";
import { promptReminder } from "../brief/reminders/at-prompt.js";
import { spentTriggers } from "../brief/reminders/at-tool.js";
import { withStoredIndex } from "../brief/reminders/trigger-index.js";
import { ContextFiles } from "./context-files.js";
import { deliver, type Firing, noteRunOf, openInTime } from "./firing.js";

/** At a prompt: the entries that stand out for it, after a new brief if a compaction has taken the last. */
export async function atPrompt(firing: Firing): Promise<string | undefined> {
  const { profile, speaker, fields, env } = firing;
  if (!speaker) return undefined;
  const scope = await openInTime(env);
  noteRunOf(scope, speaker);
  const files = new ContextFiles(scope.stateDir, speaker);
  const { brief } = files.read();
  if (brief === "lost") return (await import("./at-start.js")).atStart(firing);
  // The start hook is still at work, and has this prompt too.
  if (!brief && profile.start?.overlapsPrompt) return undefined;
  if (files.isSilenced()) files.dropFilter();

  return files.locked(async () => {
    const stored = files.read();
    let context = stored;
    // A subagent that was interrupted never returned.
    while (context.outer) context = context.outer;
    const listener = { scope, context, agent: profile.id, calls: files.calls() };
    const reminder = await promptReminder(listener, promptIn(fields));
    if (!reminder && context === stored) return undefined;
    const text = deliver(scope, { ...listener, save: () => files.save(context) }, reminder);
    const filtered = await withStoredIndex(scope, (index) =>
      files.writeFilter({ ...listener, index }, spentTriggers({ ...listener, index })),
    );
    if (!filtered) files.dropFilter();
    return text;
  });
}
