import { oneLine, printable, shorten } from "../../text/display.js";
import { isSessionId } from "../naming.js";
import type { Session } from "./session.js";

// A note has a line for each session, so that the union of two notes' lines is their merge.

export const NOTES_REF = "refs/notes/memnyx";

const SEPARATOR = " | ";
const ABANDONED = "abandoned";
const GOAL_CHARACTERS = 200;

/** git prints a note as it is, so the goal is made safe for a terminal here. */
export function noteLine({ id, path, goal }: Pick<Session, "id" | "path" | "goal">): string {
  const shown = shorten(printable(oneLine(goal ?? "")), GOAL_CHARACTERS);
  return [id, path, ...(shown ? [shown] : [])].join(SEPARATOR);
}

/** Tells a clone without the journal that the session's file is not to be expected. */
export function abandonedLine(id: string): string {
  return `${id}${SEPARATOR}${ABANDONED}`;
}

export function linesOfNote(note: string | undefined): string[] {
  return (note ?? "").split(/\r?\n/).filter((line) => line.trim() !== "");
}

/** The sessions that a note names. */
export function readNote(note: string | undefined): { id: string; abandoned: boolean }[] {
  const lines = linesOfNote(note);
  const ids = new Set(lines.map((line) => line.split(SEPARATOR)[0] ?? "").filter(isSessionId));
  return [...ids].map((id) => ({ id, abandoned: lines.includes(abandonedLine(id)) }));
}

/** Where a notes tree keeps a commit's note. git nests them deeper as their number grows, and reads any depth. */
export function notePath(commit: string, depth: number): string {
  return commit.slice(0, depth * 2).replaceAll(/../g, "$&/") + commit.slice(depth * 2);
}
