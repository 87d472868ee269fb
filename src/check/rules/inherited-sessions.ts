import { PICKED_FROM } from "../../git/history/commits.js";
import type { CommitHeader } from "../../git/reader/reader.js";
import { displayName } from "../../git/refs.js";
import type { Finding } from "../../model/finding.js";
import { commitSubject } from "../../model/session/commit-message.js";
import { readNote } from "../../model/session/note.js";
import type { Session } from "../../model/session/session.js";
import { isGivenUp } from "../../store/journal.js";
import { shellWord } from "../../text/shell.js";
import { workLandedWithout } from "../pull-request/landed-work.js";
import { commitsWriting, deletionOf, type OriginBranch, originBranches } from "../pull-request/origin.js";
import type { PullRequestChanges } from "../pull-request/pull-request.js";
import { takeCopyCommand } from "./conflicts.js";
import { reporter } from "./rule.js";

const report = reporter({ "inherited-session": "warning" });

export interface Inheritance {
  finding: Finding;
  /** False where it only looks so. The session may then be this pull request's to finalize after all. */
  isCertain: boolean;
}

/**
 * What is wrong with delivering a session that was made on another branch. A stacked branch has its parent's session
 * as it was then, and after the parent's squash git takes that copy for a new file, and merges it with no conflict.
 */
export async function inheritanceOf(pull: PullRequestChanges, session: Session): Promise<Inheritance | undefined> {
  const origins = await originBranches(pull, session);
  const writing = await commitsWriting(pull, session.path);
  const first = writing.at(-1)?.id ?? pull.head.commit;
  const certain = (finding: Finding | undefined) => finding && { finding, isCertain: true };
  if (await deletes(pull, pull.base.commit, first, session)) {
    return certain(comingBack(session, `was removed from ${pull.base.name}`));
  }
  if (wasRescuedHere(pull, session, writing)) return certain(unfinished(pull, session, origins));

  const removal = await removalOf(pull, session, origins, first);
  const known = removal ? comingBack(session, removal) : unfinished(pull, session, origins);
  if (known) return certain(known);
  const committed = writing.find(({ message }) => message.includes(session.id)) ?? writing.at(-1);
  if (!committed || !isAnotherBranchs(pull, session) || !(await workLandedWithout(pull, session, committed, origins)))
    return;
  const message = `The work of ${session.marker.branch} reached ${pull.base.name} without its session ${session.id}, and this copy would bring it back.`;
  const hint = `If it was left out on purpose, drop it: \`${dropCommand(session)}\``;
  return { finding: report("inherited-session", { path: session.path, message, hint }), isCertain: false };
}

async function deletes(pull: PullRequestChanges, tip: string, since: string, { id }: Session): Promise<boolean> {
  return (await deletionOf(pull, id, { since, tip })) === "on purpose";
}

function wasRescuedHere({ journal, head }: PullRequestChanges, { id }: Session, writing: CommitHeader[]): boolean {
  const record = journal.get(id);
  if (record?.rescuedTo?.includes(head.branch ?? "")) return true;
  // The commit of a rescue to the parent is inherited too, so the journal has the last word.
  const isRescue = ({ message }: CommitHeader) =>
    message.includes(commitSubject("rescue")) || message.includes(PICKED_FROM);
  return !isGivenUp(record) && writing.some(isRescue);
}

/** How the session was given up, in words that follow its name. */
async function removalOf(
  pull: PullRequestChanges,
  session: Session,
  origins: readonly OriginBranch[],
  since: string,
): Promise<string | undefined> {
  for (const { branch, hasFile } of origins) {
    if (!hasFile && (await deletes(pull, branch.tip, since, session))) return `was removed from ${displayName(branch)}`;
  }
  // That branch will deliver its abandoned copy, so this one must match it.
  if (origins.some(({ copy }) => copy?.marker.state === "abandoned")) return undefined;
  if (isGivenUp(pull.journal.get(session.id))) return "was given up in this clone";
  const notes = await pull.reader.notes(pull.commits.map(({ id }) => id));
  const noted = [...notes.values()].flatMap(readNote);
  return noted.some(({ id, abandoned }) => id === session.id && abandoned) ? "was abandoned" : undefined;
}

function isAnotherBranchs({ head, base, refs, journal }: PullRequestChanges, { id, marker }: Session): boolean {
  const branch = journal.get(id)?.branch ?? marker.branch;
  return head.branch !== undefined && ![head.branch, base.branch, refs.defaultBranch].includes(branch);
}

function comingBack(session: Session, removal: string): Finding {
  const message = `Session ${session.id} ${removal}, and this copy would bring it back.`;
  return report("inherited-session", { path: session.path, message, hint: `Drop it: \`${dropCommand(session)}\`` });
}

function dropCommand({ path }: Session): string {
  const file = shellWord(path);
  return `git rm -q -- ${file} && git commit -m 'docs(sessions): drop an inherited session' -- ${file}`;
}

/** A copy that its own branch has still to close, or has closed since. */
function unfinished(
  { base }: PullRequestChanges,
  { id, path, marker }: Session,
  origins: readonly OriginBranch[],
): Finding | undefined {
  const own = origins.filter(({ branch }) => branch.name === marker.branch);
  // An open session belongs to another pull request only if its branch is on a remote.
  const { branch, copy } =
    own.find(({ copy }) => copy?.marker.state === "abandoned") ??
    own.find(({ branch }) => marker.state === "open" && branch.remote !== undefined) ??
    {};
  if (!branch || !copy) return undefined;
  if (copy.marker.state !== "open") {
    const message = `This is an outdated copy of session ${id}, which ${branch.name} has since ${copy.marker.state}.`;
    return report("inherited-session", { path, message, hint: takeCopyCommand(displayName(branch), path) });
  }
  const message = `Session ${id} is open, and is ${branch.name}'s to finalize.`;
  const hint = `Land ${branch.name} on ${base.branch ?? "the base"} first, or make it this pull request's base.`;
  return report("inherited-session", { path, message, hint });
}
