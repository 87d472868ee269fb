import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Env } from "../env.js";
import { listFolder, readStart, tryParseJson } from "../store/files.js";
import { isInside } from "../store/paths.js";
import { ifPossible } from "../store/writes.js";
import type { Caller } from "./caller.js";
import { keysOf } from "./json-values.js";
import type { AgentProfile, Transcripts } from "./profiles/profile.js";
import { agentWorktreeName, PROFILES } from "./profiles.js";

// No agent promises the format of its logs, so this is the last resort and any surprise means "not found".

const HEAD_BYTES = 256 * 1024;
const MOST_FILES = 100;
const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/;

/** The agent session that most recently worked in the worktree at `root`. */
export function callerFromTranscripts(root: string, variables: Env["variables"]): Caller | undefined {
  try {
    const files = PROFILES.flatMap(({ caller, transcripts }) => {
      if (!transcripts) return [];
      const paths = transcripts.folders(root, variables).flatMap((folder) => logsUnder(folder, transcripts.depth));
      return paths.map((path) => ({ agent: caller, transcripts, path, written: statSync(path).mtimeMs }));
    });
    for (const { agent, transcripts, path } of files.sort((a, b) => b.written - a.written).slice(0, MOST_FILES)) {
      const session = sessionOf(path, transcripts);
      if (session && belongsTo(root, session.cwd)) return { agent, sessionId: session.id };
    }
  } catch {
    // Another program's private files may vanish or be unreadable.
  }
  return undefined;
}

/** A command that an agent ran, as its transcript has it. */
export interface EndedCommand {
  /** The id of the tool call. */
  id: unknown;
  command: string;
  failed: boolean;
  /** In milliseconds since 1970. */
  time: number;
}

/** The commands in the last `bytes` of a transcript, in order. None for an agent whose hooks tell how each one ended. */
export function commandsInTranscript(
  { transcripts }: AgentProfile,
  path: string | undefined,
  bytes: number,
): EndedCommand[] {
  const commandIn = transcripts?.commandIn;
  const text = commandIn && path && ifPossible(() => readEnd(path, bytes));
  if (!text) return [];
  return text.split("\n").flatMap((line) => {
    const { id, command, exitCode, time } = commandIn(keysOf(tryParseJson(line))) ?? {};
    if (typeof command !== "string" || typeof exitCode !== "number") return [];
    return { id, command, failed: exitCode !== 0, time: Date.parse(String(time)) || 0 };
  });
}

function readEnd(path: string, most: number): string | undefined {
  const stats = statSync(path);
  if (!stats.isFile()) return undefined;
  const buffer = Buffer.allocUnsafe(Math.min(most, stats.size));
  const descriptor = openSync(path, "r");
  try {
    return buffer.toString("utf8", 0, readSync(descriptor, buffer, 0, buffer.length, stats.size - buffer.length));
  } finally {
    closeSync(descriptor);
  }
}

/** In reverse order of name, which is newest first where folders are named by date. */
function logsUnder(folder: string, depth: number): string[] {
  const found: string[] = [];
  for (const name of listFolder(folder).sort().reverse()) {
    if (name.endsWith(".jsonl")) found.push(join(folder, name));
    else if (depth > 0 && found.length < MOST_FILES) found.push(...logsUnder(join(folder, name), depth - 1));
  }
  return found;
}

function sessionOf(path: string, { sessionIn }: Transcripts): { id: string; cwd: string } | undefined {
  for (const text of (readStart(path, HEAD_BYTES) ?? "").split("\n")) {
    const { id, cwd } = (text.includes('"cwd"') && sessionIn(keysOf(tryParseJson(text)))) || {};
    if (typeof cwd !== "string") continue;
    const idInName = UUID.exec(basename(path))?.[0] ?? basename(path, ".jsonl");
    return { cwd, id: typeof id === "string" && id ? id : idInName };
  }
  return undefined;
}

/** Inside `root`, and not in another worktree that is nested there. */
function belongsTo(root: string, cwd: string): boolean {
  if (!isInside(root, cwd) || agentWorktreeName(cwd.slice(root.length))) return false;
  for (let folder = cwd; folder.length > root.length; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return false;
  }
  return true;
}
