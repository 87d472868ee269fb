import type { Commit } from "../../git/history/commit-graph.js";
import { type ReflogEntry, readReflogs, sinceBeginning, subjectMade } from "../../git/history/reflog.js";
import { localBranch, splitRef } from "../../git/refs.js";
import { parseCopy } from "../../model/session/session.js";
import { type Landing, readLandings } from "./landing.js";
import type { GitSnapshot, Tip } from "./snapshot.js";
import type { SessionToJudge } from "./subjects.js";

/**
 * Tells whether a branch has merged, from git alone. Every rule asks for evidence about the branch's own commits, so
 * that a new branch, a branch stacked on a merged one, and a long-lived one such as `develop` all count as live.
 */
export class MergeEvidence {
  readonly #snapshot: GitSnapshot;
  readonly #landings: Map<string, Landing>;
  readonly #reflogs: Map<string, ReflogEntry[]>;

  constructor(snapshot: GitSnapshot, tips: readonly Tip[]) {
    this.#snapshot = snapshot;
    this.#landings = readLandings(snapshot, tips);
    const locals = tips.flatMap(({ branch }) => localBranch(snapshot.refs, branch?.name)?.ref ?? []);
    this.#reflogs = readReflogs(snapshot.scope.repository.git, [...new Set(locals)]);
  }

  /** `isHome`: the tip is the session's own branch or its target, and not one that it was merged into. */
  hasMerged(tip: Tip, subject: SessionToJudge, isHome: boolean, workLanded: boolean): boolean {
    const landing = this.#landings.get(tip.commit);
    if (!landing) return false;
    const { code, landed, commits } = landing;
    const isOwn = this.#ownership(tip, subject);
    const ownCode = code.filter(isOwn);
    const ownLanded = landed.some(isOwn);
    if (ownLanded && landed.length === code.length) return true;
    if (!isHome) return false;

    const carriedSession = this.#landedSessionOf(tip, subject, commits);
    if (ownCode.length === 0) return workLanded || carriedSession !== undefined || this.#ownCommitIsOnDefault(tip);
    if (landing.updatedSince) return false;
    if (workLanded && ownCode.every((commit) => this.#isWork(commit, subject))) return true;
    const isDeleted = this.#upstreamIsGone(tip);
    if (ownLanded) return landing.squashed || isDeleted || carriedSession !== undefined;
    // A reviewer may have changed the code before the squash, so that no patch matches.
    const noCodeSince =
      carriedSession && commits.slice(commits.indexOf(carriedSession) + 1).every((commit) => !code.includes(commit));
    return Boolean(noCodeSince) || (isDeleted && landing.overlaid);
  }

  #log(tip: Tip): ReflogEntry[] {
    const { refs } = this.#snapshot;
    return sinceBeginning(this.#reflogs.get(localBranch(refs, tip.branch?.name)?.ref ?? "") ?? [], refs.defaultBranch);
  }

  /** Tells a commit that was made on this branch, or is the session's work, from one that the branch began with. */
  #ownership(tip: Tip, subject: SessionToJudge): (commit: Commit) => boolean {
    const { record } = subject;
    const log = this.#log(tip);
    const beginning = log.at(-1);
    const source = /^branch: Created from (?:refs\/remotes\/)?[^/]+\/(.+)$/.exec(beginning?.message ?? "")?.[1];
    // A checkout of a remote branch is that branch, with all its commits.
    if (source !== undefined && source === tip.branch?.name) return () => true;
    const start = tip.worktree !== undefined && tip.worktree === record?.worktree ? record.base : beginning?.commit;
    const inherited = new Set(this.#snapshot.unlanded.ancestry(start ?? ""));
    if (!tip.branch && start) return (commit) => !inherited.has(commit);
    const made = new Set(log.map(subjectMade));
    return (commit) => (made.has(commit.subject) && !inherited.has(commit)) || this.#isWork(commit, subject);
  }

  #isWork({ id }: Commit, { session }: SessionToJudge): boolean {
    return session.marker.work?.includes(this.#snapshot.patchOf({ commit: id }) ?? "") === true;
  }

  /** After a merge commit or a fast-forward, the default branch holds the very commit that was made here. */
  #ownCommitIsOnDefault(tip: Tip): boolean {
    const forks = this.#snapshot.unlanded.forks(tip.commit);
    return this.#log(tip).some(
      (entry) => forks.includes(entry.commit) && (subjectMade(entry) !== undefined || isRebased(entry, forks)),
    );
  }

  /** The last commit here of a session of this very branch that a squash has taken to the default branch. */
  #landedSessionOf(tip: Tip, subject: SessionToJudge, commits: readonly Commit[]): Commit | undefined {
    const { scope, landed, defaultCommits } = this.#snapshot;
    const isLandedOwn = (id: string | undefined) => {
      if (id === undefined || id === subject.session.id || !landed.has(id)) return false;
      const record = scope.journal.get(id);
      if (record) return record.branch === tip.branch?.name && record.state === "finalized" && !record.rescuedTo;
      this.#snapshot.readCopies([id]);
      const marker = parseCopy(this.#snapshot.textAt(defaultCommits[0] ?? "", id), id, id)?.marker;
      return marker?.branch === tip.branch?.name && marker?.state === "finalized";
    };
    return commits.findLast(({ changes }) => changes.some(({ path }) => isLandedOwn(scope.layout.sessionAt(path))));
  }

  #upstreamIsGone({ branch }: Tip): boolean {
    const { refs } = this.#snapshot;
    const upstream = localBranch(refs, branch?.name)?.upstream;
    return (
      upstream !== undefined &&
      splitRef(upstream).name === branch?.name &&
      !refs.branches.some(({ ref }) => ref === upstream)
    );
  }
}

/** A rebase that ended above its base left commits of the branch's own. */
function isRebased({ commit, message }: ReflogEntry, forks: readonly string[]): boolean {
  const onto = /\(finish\): \S+ onto ([0-9a-f]+)$/.exec(message)?.[1];
  return onto !== undefined && onto !== commit && !forks.includes(onto);
}
