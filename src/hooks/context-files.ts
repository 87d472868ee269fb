import { realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { readCallLog } from "../agents/call-log.js";
import type { AgentProfile } from "../agents/profiles/profile.js";
import { fileNameFor, runFolder } from "../agents/runs.js";
import { FILE_PROGRAMS, LABEL_WORD, LOOKUP_PROGRAMS, NOT_REVERTING, REVERTING } from "../agents/shell-commands.js";
import type { Listener } from "../brief/reminders/at-tool.js";
import { type ModelContext, readContext, saveContext, silentUntil } from "../brief/reminders/context.js";
import { indexPathOf } from "../brief/reminders/trigger-index.js";
import type { Scope } from "../project/scope.js";
import { readStart } from "../store/files.js";
import { withLock } from "../store/lock.js";
import { realPathOf } from "../store/probes.js";
import { deleteFile } from "../store/retry.js";
import { ifPossible, writeIfPossible } from "../store/writes.js";

/** Whose hook is running. */
export interface Speaker {
  profile: AgentProfile;
  installedFor: AgentProfile;
  sessionId: string;
  subagentId: string | undefined;
}

const WAIT_MS = 3000;

/**
 * The files of one context, in its run's folder: what it has been given, the log of its calls, and the filter by which
 * hooks/agent-tool knows, without Node, that a call needs no reminder.
 */
export class ContextFiles {
  readonly log: string;
  readonly #speaker: Speaker;
  readonly #stem: string;

  constructor(stateDir: string, speaker: Speaker) {
    const { sessionId, subagentId } = speaker;
    this.#speaker = speaker;
    this.#stem = join(runFolder(stateDir, sessionId), subagentId ? `sub-${fileNameFor(subagentId)}` : "main");
    this.log = `${this.#stem}.calls`;
  }

  /** An agent may run several tools at once, and two of their hooks must not give the same entry. */
  locked<T>(work: () => Promise<T>): Promise<T> {
    return withLock(`${this.#stem}.lock`, work, WAIT_MS);
  }

  read(): ModelContext {
    return readContext(`${this.#stem}.json`);
  }

  calls(): number {
    return readCallLog(this.log).calls;
  }

  save(context: ModelContext): boolean {
    return saveContext(`${this.#stem}.json`, context);
  }

  /** `spent` are the triggers that have nothing left for the context. */
  writeFilter({ scope, index, context, calls }: Listener, spent: readonly string[]): void {
    const { profile, installedFor } = this.#speaker;
    const { files = [], shell = [], subagent, failed } = profile.tools ?? {};

    const visited = Object.entries(context.visited).filter(([, { generation }]) => generation === index.generation);
    this.#write([
      ["index", indexPathOf(scope)],
      ["generation", index.generation],
      ...spellingsOfRoot(scope).map((root) => ["root", root.replaceAll("\\", "/")]),
      // With hooks of its own, it still runs those that were written for the other agent.
      ["ignore", (profile === installedFor && profile.runsHooksOf) || ""],
      ["file-tools", files.join("|")],
      ["shell-tools", shell.join("|")],
      ["subagent-tool", subagent ?? ""],
      ["failed", failed ?? ""],
      ["file-programs", FILE_PROGRAMS],
      ["lookup-programs", LOOKUP_PROGRAMS],
      ["label-word", LABEL_WORD],
      ["reverting", REVERTING],
      ["not-reverting", NOT_REVERTING],
      ["files-from", String(silentUntil(context, "file", calls))],
      ["failures-from", String(silentUntil(context, "failure", calls))],
      ...spent.map((trigger) => ["spent", trigger]),
      ...visited.map(([file]) => ["visited", file]),
    ]);
  }

  /** Until the next prompt, no tool call of this context starts Node. */
  silence(): void {
    this.#write([["off", "1"]]);
  }

  /** The next tool call starts Node, which writes the filter anew. */
  dropFilter(): void {
    ifPossible(() => deleteFile(`${this.#stem}.filter`));
  }

  isSilenced(): boolean {
    return ifPossible(() => readStart(`${this.#stem}.filter`, 4)) === "off\t";
  }

  #write(rows: readonly string[][]): void {
    const lines = rows.filter((row) => !/\p{Cc}/u.test(row.join(""))).map((row) => `${row.join("\t")}\n`);
    writeIfPossible(`${this.#stem}.filter`, `${lines.join("")}end\n`);
  }
}

/** The agent may reach the work tree through a link, as /tmp is one on macOS. */
function spellingsOfRoot({ here: { root }, env: { cwd } }: Scope): string[] {
  const asSpelled = ifPossible(() => resolve(cwd, relative(realpathSync(cwd), root)));
  return asSpelled && asSpelled !== root && realPathOf(asSpelled) === root ? [root, asSpelled] : [root];
}
