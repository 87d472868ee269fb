import { readOnlyError } from "../errors.js";
import { buildCommit } from "../git/commit.js";
import { readObjects } from "../git/objects.js";
import { requireIdle } from "../git/repository.js";
import { sameText } from "../markdown/lines.js";
import { requireNoSecret } from "../model/secrets.js";
import { rescueBody, sessionSubject, sessionsMessage } from "../model/session/commit-message.js";
import { parseCopy, removedIds, reparse, type Session } from "../model/session/session.js";
import { asFinalized, removeEntries, stampEntries } from "../model/session/session-edits.js";
import { combineVersions } from "../model/session/session-versions.js";
import { placeOf } from "../project/places.js";
import { versionOf, withSession } from "../project/records.js";
import type { Locked, RepositoryScope } from "../project/scope.js";
import { readSessionFile, writeMemoryFile } from "../project/session-files.js";
import { park } from "../sessions/parking.js";
import { requireNotStashed } from "../sessions/save.js";
import { blobText } from "../store/files.js";
import type { SessionRecord } from "../store/journal.js";
import { shellWord } from "../text/shell.js";
import { timestamp } from "../text/time.js";
import { advance, type Destination } from "./commit-memory.js";
import { missingCompanions } from "./companions.js";
import { type JudgedSession, recordOf } from "./judging/judge.js";
import type { GitSnapshot } from "./judging/snapshot.js";
import { branchOf } from "./judging/subjects.js";
import type { Survey } from "./judging/survey.js";
import { possibleCopies, shareOf } from "./judging/work.js";
import { leftToTool, writeForTool } from "./leave-commit.js";
import { writeNotes } from "./notes/write.js";

export interface CarryResult {
  /** False when the branch had all of it already. */
  changed: boolean;
  commit: string | undefined;
  session: Session;
  /** Says so when the commit was left to another tool. */
  warning?: string;
}

/** The cherry-pick of a rescue: one commit on the destination with all of the session's memory and nothing else. */
export async function carry(
  scope: Locked<RepositoryScope>,
  { snapshot, worktrees }: Survey,
  judged: JudgedSession,
  destination: Destination,
): Promise<CarryResult> {
  const { journal } = scope;
  const { worktree, branch, git } = destination;
  const { id, path } = judged.session;
  if (worktree) requireIdle(worktree, `git memnyx rescue ${shellWord(id)} --onto ${shellWord(branch ?? "")}`);
  if (journal.readOnly) throw readOnlyError("a rescue has to commit");

  if (judged.record && judged.home === worktree) requireNotStashed(scope, judged.record, worktree);
  const origin = branchOf(judged);
  // An open session that leaves its branch has nobody left to finalize it.
  const leavesHome = judged.delivery === "stranded" && branch !== origin;
  const source =
    leavesHome && judged.session.marker.state === "open" ? finalized(scope, judged.session) : judged.session;
  const doomed = new Set([...journal.forgotten(), ...removedElsewhere(snapshot, judged)]);
  const including = (text: string | undefined, session: Session) => {
    const isEarlier = text !== undefined && judged.record?.versions.includes(versionOf(text)) === true;
    return removeEntries(
      combineVersions(text === undefined ? undefined : reparse(session, text), session, isEarlier),
      doomed,
    );
  };
  const [object] = readObjects(git, [`${destination.tip}:${path}`]).values();
  const existing = object?.type === "blob" ? blobText(object.bytes, path) : undefined;
  const session = including(existing, source);
  await requireNoSecret(session.text, scope.config.secrets.allow, path);
  if (sameText(existing, session.text)) return { changed: false, commit: undefined, session };

  const inWorkTree = worktree && readSessionFile(scope, id, worktree);
  const working = inWorkTree === undefined || sameText(inWorkTree, existing) ? session : including(inWorkTree, session);
  const [carrier] = judged.carriers;
  const message = sessionsMessage("rescue", [id], rescueBody(carrier?.label ?? origin, carrier?.commit));
  const companions = carrier ? await missingCompanions(scope, destination, carrier.commit, path) : [];
  const rescuedTo = ({ rescuedTo: earlier }: SessionRecord) =>
    branch === origin || branch === undefined ? earlier : [...new Set([...(earlier ?? []), branch])];
  const leaveOldHome = (known: SessionRecord) => {
    // Left behind, an untracked copy would block the pull that brings the session back.
    const oldHome = worktrees.find((one) => one !== worktree && placeOf(scope, one).worktree === known.worktree);
    if (leavesHome && oldHome && !oldHome.operation) park(scope, oldHome, known);
  };
  if (worktree?.managedBy) {
    const known = recordOf(judged, snapshot);
    leaveOldHome(known);
    for (const [file, text] of companions) writeMemoryFile(scope, file, text, worktree);
    const record = { ...known, rescuedTo: rescuedTo(known), announced: undefined, closedAs: undefined };
    writeForTool(scope, worktree, { record, session: working });
    return { changed: true, commit: undefined, session, warning: leftToTool(worktree.managedBy, path, branch) };
  }
  const files = new Map([[path, session.text], ...companions]);
  const commit = scope.apply(() => buildCommit(git, destination.tip, files, message, scope.config.commit));
  if (!commit) return { changed: true, commit: undefined, session };

  // The journal first: after a crash, the rescue that is run again makes the same file.
  const known = journal.save(withSession(recordOf(judged, snapshot), session));
  advance(scope, destination, commit, sessionSubject("rescue", id), {
    working: new Map([[path, working.text], ...companions]),
    edited: working.text === session.text ? [] : [path],
  });

  leaveOldHome(known);
  const observed = worktree && branch === origin ? working.text : known.observed;
  journal.save({
    ...known,
    observed,
    parked: false,
    committed: true,
    rescuedTo: rescuedTo(known),
    announced: undefined,
    closedAs: undefined,
  });

  const { work } = known;
  const copies = work ? possibleCopies(snapshot, work, snapshot.unlanded.ancestry(destination.tip)) : [];
  const workCommits = copies.filter((copy) => work && shareOf(snapshot, work, [copy]) !== "none");
  writeNotes(scope, session, [...workCommits.map((copy) => copy.id), commit.id]);
  return { changed: true, commit: commit.id, session };
}

/** What a reviewer has removed on any branch, in a version that the journal has not moved on from. */
function removedElsewhere(snapshot: GitSnapshot, { session, record }: JudgedSession): string[] {
  const commits = [...snapshot.tips.map(({ commit }) => commit), ...snapshot.defaultCommits];
  const texts = new Set(commits.flatMap((commit) => snapshot.textAt(commit, session.id) ?? []));
  const unseen = [...texts].filter((text) => !record?.versions.includes(versionOf(text)));
  return unseen
    .flatMap((text) => parseCopy(text, session.id, session.path) ?? [])
    .flatMap((copy) => [...removedIds(copy)]);
}

function finalized(scope: RepositoryScope, session: Session): Session {
  const now = timestamp(scope.env.now());
  return asFinalized(stampEntries(session, now), now);
}
