import { trustedTargets } from "../../delivery/judging/route.js";
import type { CommitHeader } from "../../git/reader/reader.js";
import type { Branch } from "../../git/refs.js";
import type { Session } from "../../model/session/session.js";
import { deletesOnPurpose } from "../../project/deletions.js";
import { repositoryScope } from "../../project/open/repository.js";
import { isOnReusedName } from "../../project/stores/reused-branches.js";
import { skipChange } from "../../store/dry-run.js";
import type { SessionRecord } from "../../store/journal.js";
import { readMemoryFiles } from "./memory-files.js";
import type { PullRequestChanges } from "./pull-request.js";

/** Another branch that a session was made on or for, and its version of the session. */
export interface OriginBranch {
  branch: Branch;
  /** Undefined where it has no such file, or one that cannot be read. */
  copy: Session | undefined;
  hasFile: boolean;
}

/** Local branches and remote-tracking ones, as far as this clone has them. */
export async function originBranches(pull: PullRequestChanges, { id, path, marker }: Session): Promise<OriginBranch[]> {
  const names = [marker.branch, marker.target, ...(pull.journal.get(id)?.rescuedTo ?? [])];
  const branches = pull.refs.branches.filter(({ name }) => names.includes(name) && name !== pull.head.branch);
  const found: OriginBranch[] = [];
  for (const branch of branches) {
    const [file] = await readMemoryFiles(pull, await pull.reader.diff(undefined, branch.tip, path), []);
    found.push({ branch, copy: file?.head?.session, hasFile: file !== undefined });
  }
  return found;
}

/** The pull request's commits that write a session's file, newest first. */
export function commitsWriting({ reader, commits }: PullRequestChanges, path: string): Promise<CommitHeader[]> {
  const writing = commits.filter(({ changes }) => changes.some((change) => change.path === path && change.blob));
  return reader.headers(writing.map(({ id }) => id));
}

/** What the commits that `tip` has, and `since` lacks, do to a session's file. Undefined if none deletes it. */
export async function deletionOf(
  { reader, layout }: PullRequestChanges,
  id: string,
  { since, tip }: { since: string; tip: string },
): Promise<"on purpose" | "with reverted code" | undefined> {
  const touching = (await reader.diverge(since, tip, layout.session(id)))?.commits ?? [];
  const deletions = touching.flatMap(({ changes }) => changes).filter(({ blob }) => blob === undefined);
  if (deletions.length === 0) return undefined;
  const deleted = await reader.readBlobs(deletions.flatMap(({ previous }) => previous));
  const read = (blobs: string[]) => new Map(blobs.map((blob) => [blob, deleted.get(blob)?.toString() ?? ""]));
  // A revert shows in what else the commits change.
  const whole = (await reader.diverge(since, tip, ""))?.commits ?? [];
  return deletesOnPurpose(read, whole, id, layout) ? "on purpose" : "with reverted code";
}

/** Whether this clone's journal has a session as made on the head's branch, made for it, or rescued to it. */
export function isMeantForHead(pull: PullRequestChanges, record: SessionRecord): boolean {
  const { head, refs } = pull;
  if (head.branch === undefined) return false;
  const hasOwnRemote = refs.branches.some(({ name, remote }) => name === record.branch && remote !== undefined);
  const chosen = [...trustedTargets(refs, record, hasOwnRemote), ...(record.rescuedTo ?? [])];
  return chosen.includes(head.branch) || (record.branch === head.branch && !hasLostItsBranch(pull, record));
}

/** A hook or another command notes a reused name in the journal, but none need have run. */
function hasLostItsBranch({ reader: { repository }, config, env }: PullRequestChanges, record: SessionRecord): boolean {
  return repository !== undefined && isOnReusedName(repositoryScope({ config, repository, env }, skipChange), record);
}
