import { type CommitReader, fields, type Git } from "./run.js";

/** A local or remote-tracking branch. */
export interface Branch {
  ref: string;
  /** Without `refs/heads/` or the remote's name. */
  name: string;
  /** Undefined for a local branch. */
  remote: string | undefined;
  tip: string;
  /** The full name of the ref that it tracks, which may be gone. */
  upstream: string | undefined;
}

export interface Refs {
  branches: Branch[];
  /** Undefined when there is no telling which it is. */
  defaultBranch: string | undefined;
  /** The default branch wherever we have it: on each remote, then locally. */
  defaultTips: Branch[];
}

export interface DefaultBranchHints {
  configured: string | undefined;
  /** The last resort, for a repository whose remote names none and that uses no common name. */
  remembered: string | undefined;
}

const COMMON_DEFAULTS = ["main", "master", "trunk"];

export function readRefs(git: Git, hints: DefaultBranchHints): Refs {
  const format = "--format=%(refname) %(objectname) %(upstream) %(symref)";
  const rows = fields(git.run(["for-each-ref", format, "refs/heads", "refs/remotes"])).map((row) => row.split(" "));
  return refsFrom(rows, hints);
}

/** Each row is a ref's name, its tip, its upstream and, for a symbolic ref, its target. */
export function refsFrom(rows: readonly string[][], hints: DefaultBranchHints): Refs {
  const branches = rows
    .filter(([, , , symref]) => !symref)
    .map(([ref = "", tip = "", upstream]) => ({ ref, ...splitRef(ref), tip, upstream: upstream || undefined }));

  const originFirst = (a: { remote: string | undefined }, b: { remote: string | undefined }) => rank(a) - rank(b);
  const remoteHeads = rows.flatMap(([ref = "", , , symref]) =>
    symref && ref.endsWith("/HEAD") ? [splitRef(symref)] : [],
  );
  const named = remoteHeads
    .filter(({ remote }) => remote)
    .sort(originFirst)
    .map(({ name }) => name);
  const exists = (name: string | undefined) => branches.some((branch) => branch.name === name);
  const onRemote = (name: string) => branches.some((branch) => branch.name === name && branch.remote);
  const candidates = [...named, ...COMMON_DEFAULTS.filter(onRemote), ...COMMON_DEFAULTS, hints.remembered];
  const defaultBranch = hints.configured ?? candidates.find(exists);
  return {
    branches,
    defaultBranch,
    defaultTips: branches.filter(({ name }) => name === defaultBranch).sort(originFirst),
  };
}

function rank({ remote }: { remote: string | undefined }): number {
  return remote === undefined ? 2 : Number(remote !== "origin");
}

export function splitRef(ref: string): { name: string; remote: string | undefined } {
  const [, remote, name = ref] = /^refs\/(?:heads|remotes\/([^/]+))\/(.+)$/.exec(ref) ?? [];
  return { name, remote };
}

export function localBranch({ branches }: Refs, name: string | null | undefined): Branch | undefined {
  return branches.find((branch) => branch.name === name && branch.remote === undefined);
}

export function displayName({ name, remote }: Pick<Branch, "name" | "remote">): string {
  return remote ? `${remote}/${name}` : name;
}

/** The files of the git common dir in which git may keep these refs. */
export function refFilesOf(refs: readonly string[]): string[] {
  return [...refs, "packed-refs", "reftable/tables.list"];
}

/** The id of the commit that a name stands for, if this clone has it. */
export function resolveCommit(git: CommitReader, name: string): string | undefined {
  return git.ask(["rev-parse", "--verify", "-q", "--end-of-options", `${name}^{commit}`]);
}

export function listRemotes(git: Git): string[] {
  return fields(git.run(["remote"]));
}
