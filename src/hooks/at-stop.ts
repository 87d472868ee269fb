import { join } from "node:path";
import { type CommandEvent, eventOf, readCallLog } from "../agents/call-log.js";
import { transcriptIn } from "../agents/payload.js";
import { type AgentRun, claimRequestToRecord, runFolder, wasAskedToRecord } from "../agents/runs.js";
import { commandsInTranscript } from "../agents/transcripts.js";
import { openScope } from "../project/open/any-scope.js";
import { listFolder } from "../store/files.js";
import { type Firing, noteRunOf } from "./firing.js";

const TRANSCRIPT_BYTES = 8 * 1024 * 1024;

/** When the agent has ended its turn: one request to record in the whole run, and only on evidence. */
export async function atStop(firing: Firing): Promise<string | undefined> {
  const { speaker, fields, env } = firing;
  if (!speaker || speaker.subagentId || fields.stop_hook_active === true) return undefined;
  const scope = await openScope(env);
  const { stateDir, config } = scope;
  if (config.reminders?.stop === false || wasAskedToRecord(stateDir, speaker.sessionId)) return undefined;
  const run = noteRunOf(scope, speaker);
  const { requestToRecord } = await import("../brief/reminders/request-to-record.js");
  const request = await requestToRecord(scope, run, commandEventsIn(stateDir, run, firing));
  // The agent's own guard will not do: Gemini CLI never says that a hook has made it go on.
  return request && claimRequestToRecord(stateDir, run.id) ? request : undefined;
}

/** Those of the run and of its subagents. */
function commandEventsIn(stateDir: string, { id, startedAt }: AgentRun, { profile, fields }: Firing): CommandEvent[] {
  const folder = runFolder(stateDir, id);
  const logs = listFolder(folder).filter((name) => name.endsWith(".calls"));
  const transcribed: CommandEvent[] = [];
  for (const command of commandsInTranscript(profile, transcriptIn(fields), TRANSCRIPT_BYTES)) {
    const event = eventOf(command, transcribed);
    if (event) transcribed.push(event);
  }
  const events = [...logs.flatMap((name) => readCallLog(join(folder, name)).events), ...transcribed];
  return events.filter(({ time }) => time >= Math.floor(startedAt / 1000));
}
