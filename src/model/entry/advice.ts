import { shellWord } from "../../text/shell.js";
import type { Kind } from "./entry.js";

// The arguments of the commands that we suggest for an entry, safe to paste into a shell.

/** An id that was typed by hand may begin with a dash, and would be read as an option. */
export function argumentsFor(verb: "confirm" | "forget", id: string): string {
  return `${verb} ${id.startsWith("-") ? "-- " : ""}${shellWord(id)}`;
}

/** `text` is a shell word. By default it is a placeholder, for the user to replace. */
export function supersedingArguments(kind: Kind, ids: readonly string[], text = '"WHAT HOLDS NOW"'): string {
  return `remember ${text} --kind ${kind} ${ids.map((id) => `--supersedes ${shellWord(id)}`).join(" ")}`;
}
