import { count } from "../../text/display.js";
import { shellWord } from "../../text/shell.js";
import type { JudgedSession } from "./judge.js";

export function rescueCommand(id: string, onto?: string): string {
  return `\`git memnyx rescue ${shellWord(id)}${onto === undefined ? "" : ` --onto ${shellWord(onto)}`}\``;
}

/** The branch, other than its own, that a session was meant for and has not reached. */
export function unreachedTarget({ session, belongsTo, carriers }: JudgedSession): string | undefined {
  return belongsTo.find(
    (name) => name === session.marker.target && !carriers.some(({ branch }) => branch?.name === name),
  );
}

export function deliveryWarnings(judged: JudgedSession): string[] {
  const { id } = judged.session;
  if (judged.delivery === "stranded") return [`${id} is stranded: ${judged.reason}. Run ${rescueCommand(id)}.`];
  const target = judged.delivery === "landed" ? undefined : unreachedTarget(judged);
  if (target)
    return [
      `${id} is meant for ${target}, which lacks it. ${rescueCommand(id)} carries it there, and so does pushing that branch.`,
    ];
  if (judged.delivery !== "committed" || judged.home?.managedBy || judged.carriers.some(({ branch }) => branch))
    return [];
  return [`${id} is committed on a detached HEAD. Put it on a branch with \`git switch -c NAME\`.`];
}

export function unpushedWarning(id: string, entries: number): string {
  const command = `\`git memnyx finalize --session ${shellWord(id)}\``;
  return `${id} is open (${count(entries, "entry", "entries")}), and this push does not carry all of it. Run ${command} before the merge.`;
}
