import { appendFileSync, readFileSync } from "node:fs";
import { ifPossible } from "../store/writes.js";
import { fingerprintOfCommand, labelOf, revertIn } from "./shell-commands.js";

// One line for each tool call of a context: a dot, or a turn of events that may have taught something. It has no
// argument of a command and no output. hooks/agent-tool writes the same lines without Node.

export interface CommandEvent {
  /** `passed` is noted only for a command that has failed before. */
  what: "failed" | "passed" | "reverted";
  fingerprint: number;
  label: string;
  /** In seconds since 1970. */
  time: number;
}

export interface CallLog {
  calls: number;
  events: CommandEvent[];
}

const EVENT = /^(failed|passed|reverted)\t(\d+)\t([\w ./:-]+)\t(\d+)$/gm;

export function readCallLog(path: string): CallLog {
  const text = ifPossible(() => readFileSync(path, "latin1")) ?? "";
  const events = [...text.matchAll(EVENT)].map(([, what, fingerprint, label = "", time]) => ({
    what: what as CommandEvent["what"],
    fingerprint: Number(fingerprint),
    label,
    time: Number(time),
  }));
  return { calls: text.split("\n").length - 1, events };
}

export function logCall(path: string, event: CommandEvent | undefined): void {
  const line = event ? [event.what, event.fingerprint, event.label, event.time].join("\t") : ".";
  ifPossible(() => appendFileSync(path, `${line}\n`));
}

/** `failed` is undefined where the agent does not say, and `time` is in milliseconds. */
export function eventOf(
  { command, failed, time }: { command: string; failed: boolean | undefined; time: number },
  earlier: readonly CommandEvent[],
): CommandEvent | undefined {
  const facts = { fingerprint: fingerprintOfCommand(command), time: Math.floor(time / 1000) };
  const revert = failed ? undefined : revertIn(command);
  if (revert) return { what: "reverted", label: revert, ...facts };
  const label = labelOf(command);
  if (!label || failed === undefined) return undefined;
  if (failed) return { what: "failed", label, ...facts };
  const wasFailing = earlier.findLast(({ fingerprint }) => fingerprint === facts.fingerprint)?.what === "failed";
  return wasFailing ? { what: "passed", label, ...facts } : undefined;
}
