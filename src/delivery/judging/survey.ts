import type { PullRequest } from "../../forge/gh.js";
import { localBranch, type Refs } from "../../git/refs.js";
import type { Worktree } from "../../git/repository.js";
import { listWorktrees } from "../../git/worktrees.js";
import { isEmptySession } from "../../model/session/session.js";
import type { Locked, RepositoryScope } from "../../project/scope.js";
import { adoptNewFiles, listSessionFolders } from "../../sessions/adopt.js";
import { noticeCommitted, noticeEdits, problemsOf, type SessionProblem } from "../../sessions/notice.js";
import { withParsedText } from "../../sessions/save.js";
import type { SessionRecord } from "../../store/journal.js";
import { recordVerdicts, reopenIfRewritten } from "./bookkeeping.js";
import { type JudgedSession, judge, targetsOf } from "./judge.js";
import { MergeEvidence } from "./merged.js";
import { GitSnapshot, type Tip } from "./snapshot.js";
import { isOwnTip, type SessionToJudge, sessionsOnlyInCommits, tipsWithUnknownSessions } from "./subjects.js";
import { possibleCopies, possibleSquashes } from "./work.js";

export interface SurveyOptions {
  /** Judge only these of the journal's sessions. Without it, local branches are searched for others too. */
  only?: (record: SessionRecord) => boolean;
  /** Refs to judge by in place of the real ones: how they will be after a push. Nothing is then recorded. */
  supposing?: Refs;
  pullRequest?: PullRequest | undefined;
}

export interface Survey {
  sessions: JudgedSession[];
  problems: SessionProblem[];
  snapshot: GitSnapshot;
  worktrees: Worktree[];
}

/** Brings the journal up to date with every worktree, then judges each session's delivery. */
export async function survey(scope: Locked<RepositoryScope>, options: SurveyOptions = {}): Promise<Survey> {
  const refs = options.supposing ?? scope.store.refs();
  const worktrees = listWorktrees(scope.repository);
  const scanned = (options.only ? [scope.repository] : worktrees).map((worktree) => ({
    worktree,
    listing: listSessionFolders(scope, worktree),
  }));
  const landed = scope.store.committed.landedIds(refs);
  scope.store.followBranches(scope, refs);
  if (!options.supposing) reopenIfRewritten(scope, refs, landed);
  const snapshot = new GitSnapshot(scope, refs, worktrees, landed);

  const problems: SessionProblem[] = [];
  for (const worktree of worktrees) problems.push(...(await noticeEdits(scope, worktree)));
  for (const { worktree, listing } of scanned) {
    const scan = async () =>
      problems.push(...(await adoptNewFiles(scope, worktree, refs, { landed, listing })).problems);
    problems.push(...(await problemsOf(scope.layout.dir, scan)));
  }
  const records = () => scope.journal.live().filter(options.only ?? (() => true));
  snapshot.readCopies(records().map(({ id }) => id));
  for (const { id, branch } of records().filter((record) => !worktrees.some((one) => one.branch === record.branch))) {
    const committed = snapshot.textAt(localBranch(refs, branch)?.tip ?? "", id);
    if (committed !== undefined) await noticeCommitted(scope, id, committed);
  }
  const subjects: SessionToJudge[] = records().map((record) => withParsedText(scope, record));

  const withUnknown = options.only ? [] : tipsWithUnknownSessions(snapshot);
  const inDoubt = () => subjects.filter((subject) => !needsNoEvidence(snapshot, subject));
  snapshot.readUnlanded([...withUnknown, ...inDoubt().flatMap((subject) => tipsToRead(snapshot, subject))]);
  subjects.push(...sessionsOnlyInCommits(snapshot, withUnknown));

  const evidence = gatherEvidence(snapshot, inDoubt());
  const sessions = subjects.map((subject) =>
    judge({ snapshot, evidence, worktrees, pullRequest: options.pullRequest }, subject),
  );

  return {
    sessions: options.supposing ? sessions : recordVerdicts(scope, snapshot, sessions, options.pullRequest),
    problems,
    snapshot,
    worktrees,
  };
}

function needsNoEvidence(snapshot: GitSnapshot, { session }: SessionToJudge): boolean {
  if (session.marker.state === "abandoned" || isEmptySession(session)) return true;
  return snapshot.defaultCommits.some((commit) => snapshot.holdsAt(commit, session));
}

function tipsConcerned(snapshot: GitSnapshot, subject: SessionToJudge): Tip[] {
  const targets = targetsOf(subject);
  const holdsACopy = ({ commit }: Tip) => snapshot.textAt(commit, subject.session.id) !== undefined;
  return snapshot.tips.filter(
    (tip) => isOwnTip(tip, subject) || targets.includes(tip.branch?.name ?? "") || holdsACopy(tip),
  );
}

/** Work can be on any branch, which matters only while the memory is pushed nowhere. */
function tipsToRead(snapshot: GitSnapshot, subject: SessionToJudge): Tip[] {
  const concerned = tipsConcerned(snapshot, subject);
  const isPushed = concerned.some(({ branch, commit }) => branch?.remote && snapshot.holdsAt(commit, subject.session));
  return subject.record?.work?.patches.length && !isPushed ? snapshot.tips : concerned;
}

function gatherEvidence(snapshot: GitSnapshot, subjects: readonly SessionToJudge[]): MergeEvidence {
  const { unlanded } = snapshot;
  const works = subjects.flatMap(({ record }) => record?.work ?? []);
  const copies = new Set(works.flatMap((work) => possibleCopies(snapshot, work, unlanded.commits)));
  const withCopies =
    copies.size === 0
      ? []
      : snapshot.tips.filter(({ commit }) => unlanded.ancestry(commit).some((one) => copies.has(one)));
  const concerned = [...new Set([...subjects.flatMap((subject) => tipsConcerned(snapshot, subject)), ...withCopies])];
  // A tip whose commits were not read would pass for one that the default branch contains.
  const tips = concerned.filter(({ commit }) => snapshot.wasRead(commit));

  const floors = subjects.flatMap(({ record }) => record?.floor ?? []);
  snapshot.readMainline([...tips.flatMap(({ commit }) => unlanded.forks(commit)), ...floors]);
  const landedCopies = works.flatMap((work) => [
    ...possibleCopies(snapshot, work, snapshot.mainline.commits),
    ...possibleSquashes(snapshot, work, snapshot.mainline.commits),
  ]);
  snapshot.readPatches([...copies, ...landedCopies].map(({ id }) => ({ commit: id })));
  return new MergeEvidence(snapshot, tips);
}
