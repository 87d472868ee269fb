import { type Commit, CommitGraph, type Span } from "../../git/history/commit-graph.js";
import { readCommits } from "../../git/history/commits.js";
import { type PatchIds, readPatches } from "../../git/history/patch-ids.js";
import { readBlobs } from "../../git/objects.js";
import { type Branch, displayName, type Refs } from "../../git/refs.js";
import type { Worktree } from "../../git/repository.js";
import { fields } from "../../git/run.js";
import { shallowCommits } from "../../git/shallow.js";
import { filesBeyond } from "../../git/trees.js";
import { sameText } from "../../markdown/lines.js";
import { containsSession, parseCopy, type Session } from "../../model/session/session.js";
import { placeOf } from "../../project/places.js";
import { versionOf } from "../../project/records.js";
import type { RepositoryScope } from "../../project/scope.js";

/** A branch other than the default one, or a worktree's detached HEAD. */
export interface Tip {
  label: string;
  commit: string;
  branch: Branch | undefined;
  /** Set for a detached HEAD. */
  worktree?: string;
}

/** What git holds of sessions at one moment, read in a few batches whatever the number of sessions. */
export class GitSnapshot {
  readonly scope: RepositoryScope;
  readonly refs: Refs;
  readonly tips: Tip[];
  /** The ids on the default branch. */
  readonly landed: ReadonlySet<string>;
  /** The commits that tips have and the default branch lacks. Empty until `readUnlanded`. */
  unlanded = new CommitGraph([]);
  /** The default branch since those tips left it. Empty until `readMainline`. */
  mainline = new CommitGraph([]);
  #readTips = new Set<string>();
  readonly #files: Map<string, Map<string, string>>;
  readonly #texts = new Map<string, string>();
  readonly #patches = new Map<string, PatchIds | undefined>();

  constructor(scope: RepositoryScope, refs: Refs, worktrees: readonly Worktree[], landed: ReadonlySet<string>) {
    this.scope = scope;
    this.refs = refs;
    this.landed = landed;
    const branches = refs.branches.filter(({ name }) => name !== refs.defaultBranch);
    const detached = worktrees.flatMap((worktree) =>
      worktree.head && !worktree.branch ? [{ worktree, commit: worktree.head }] : [],
    );
    this.tips = [
      ...branches.map((branch) => ({ label: displayName(branch), commit: branch.tip, branch })),
      ...detached.map(({ worktree, commit }) => ({
        label: "a detached HEAD",
        commit,
        branch: undefined,
        worktree: placeOf(scope, worktree).worktree,
      })),
    ];
    const commits = [...this.tips.map(({ commit }) => commit), ...this.defaultCommits];
    this.#files = filesBeyond(scope.repository.git, this.defaultCommits[0], commits, scope.layout.dir);
  }

  get defaultCommits(): string[] {
    return this.refs.defaultTips.map(({ tip }) => tip);
  }

  /** The sessions that a commit has and the default branch lacks, or has in another version. */
  sessionsBeyond(commit: string): string[] {
    return [...(this.#files.get(commit)?.keys() ?? [])].flatMap((path) => this.scope.layout.sessionAt(path) ?? []);
  }

  /** Reads every tip's copy of these sessions. */
  readCopies(ids: readonly string[]): void {
    const commits = [...this.#files.keys(), ...this.defaultCommits.slice(0, 1)];
    const names = ids.flatMap((id) => commits.flatMap((commit) => this.#nameOf(commit, id) ?? []));
    for (const [name, text] of readBlobs(this.scope.repository.git, names)) this.#texts.set(name, text);
  }

  /** A tip's copy, where it differs from the default branch's; or the default branch's own. */
  textAt(commit: string, id: string): string | undefined {
    return this.#texts.get(this.#nameOf(commit, id) ?? "");
  }

  holdsAt(commit: string, latest: Session): boolean {
    return this.holds(this.textAt(commit, latest.id), latest);
  }

  holds(text: string | undefined, latest: Session): boolean {
    if (text === undefined) return false;
    if (sameText(text, latest.text)) return true;
    const copy = parseCopy(text, latest.id, latest.path);
    // A copy that someone has damaged still delivers the entries that it names.
    if (!copy) return latest.entries.every(({ id }) => text.includes(id));
    return containsSession(copy, latest, this.scope.journal.get(latest.id)?.versions.includes(versionOf(text)));
  }

  /** True when a partial clone lacks a copy's blob. */
  hasUnreadCopy(id: string): boolean {
    const blobs = [...this.#files.keys()].flatMap((commit) => this.#nameOf(commit, id) ?? []);
    const onDefault = this.defaultCommits.map((commit) => this.textAt(commit, id));
    return (
      blobs.some((blob) => !this.#texts.has(blob)) ||
      (this.landed.has(id) && onDefault.every((text) => text === undefined))
    );
  }

  wasRead(tip: string): boolean {
    return this.#readTips.has(tip) || this.unlanded.get(tip) !== undefined;
  }

  readUnlanded(tips: readonly Tip[]): void {
    this.#readTips = new Set(tips.map(({ commit }) => commit));
    const include = [...this.#readTips].filter((commit) => !this.defaultCommits.includes(commit));
    this.unlanded = new CommitGraph(readCommits(this.scope.repository.git, { include, exclude: this.defaultCommits }));
  }

  /** Reads the default branch back to the oldest of these commits. */
  readMainline(since: readonly string[]): void {
    const { git } = this.scope.repository;
    const points = [...new Set([...since, ...this.defaultCommits])];
    if (points.length < 2 || this.defaultCommits.length === 0) return;
    const common = (commits: readonly string[]) => git.ask(["merge-base", "--octopus", ...commits]);
    // A rewritten default branch may have lost a commit that a session remembers.
    const present = () => fields(git.ask(["rev-list", "--no-walk", "--ignore-missing", ...points]));
    const floor = common(points) ?? common(present());
    this.mainline = new CommitGraph(readCommits(git, { include: this.defaultCommits, exclude: floor ? [floor] : [] }));
  }

  /** Whether a shallow clone's history ends inside these commits. */
  isCutShort(commits: readonly Commit[]): boolean {
    const roots = commits.filter(({ parents }) => parents.length === 0);
    const boundary = roots.length > 0 ? shallowCommits(this.scope.repository.commonDir) : undefined;
    return roots.some(({ id }) => boundary?.has(id));
  }

  /** The paths outside the memory folder that a commit changes. */
  codePaths({ changes }: Commit): string[] {
    return changes.flatMap(({ path }) => (this.scope.layout.contains(path) ? [] : [path]));
  }

  readPatches(spans: readonly Span[]): void {
    const unread = new Map(
      spans.filter((span) => !this.#patches.has(spanKey(span))).map((span) => [spanKey(span), span]),
    );
    const { repository, layout } = this.scope;
    const patches = readPatches(repository.git, [...unread.values()], layout.dir);
    for (const [index, key] of [...unread.keys()].entries()) this.#patches.set(key, patches[index]);
  }

  patchOf(span: Span): string | undefined {
    return this.#patches.get(spanKey(span))?.id;
  }

  filePatchesOf(span: Span): string[] {
    return this.#patches.get(spanKey(span))?.files ?? [];
  }

  #nameOf(commit: string, id: string): string | undefined {
    const path = this.scope.layout.session(id);
    if (commit !== this.defaultCommits[0]) return this.#files.get(commit)?.get(path);
    return this.landed.has(id) ? `${commit}:${path}` : undefined;
  }
}

function spanKey({ commit, base }: Span): string {
  return `${commit} ${base ?? ""}`;
}
