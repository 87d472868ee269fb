import { tally } from "../../text/groups.js";
import { excluding, literal } from "../pathspecs.js";
import { listRemotes } from "../refs.js";
import type { Repository } from "../repository.js";
import { fields, type Git } from "../run.js";
import { isShallow, shallowCommits } from "../shallow.js";
import { isContent } from "../work-tree.js";
import { lastCommitDays } from "./messages.js";

function allBut(paths: readonly string[]): string[] {
  return ["--", ":(top)", ...paths.map(excluding)];
}

/** How many files are changed, staged or untracked, apart from those in `ignored`. A rename counts once. */
export function countUncommitted(git: Git, ignored: readonly string[]): number {
  const lines = fields(git.run(["status", "--porcelain", "--renames", "--untracked-files=all", ...allBut(ignored)]));
  return lines.filter((line) => !line.startsWith("??") || isContent(git, line.slice(3))).length;
}

/** The last commit that changed a file, if git tracks it. */
export function lastChange({ git, head }: Repository, path: string): string | undefined {
  return head && (git.run(["rev-list", "-1", head, "--", literal(path)]) || undefined);
}

/** The subjects of the commits after a commit or a time that change more than `ignored`, newest first. */
export function subjectsSince({ git, head }: Repository, since: string | Date, ignored: readonly string[]): string[] {
  if (!head) return [];
  const range = typeof since === "string" ? `^${since}` : `--max-age=${Math.floor(since.getTime() / 1000) + 1}`;
  return fields(git.run(["log", "--no-merges", "--no-notes", "--format=%s", head, range, ...allBut(ignored)]));
}

/** Those of these ids, whole or abbreviated, that name no object in this clone. */
export function unknownObjects(git: Git, ids: readonly string[]): Set<string> {
  if (ids.length === 0) return new Set();
  const input = `${ids.join("\n")}\n`;
  const { stdout } = git.attempt(["cat-file", "--batch-check"], { input, variables: { GIT_NO_LAZY_FETCH: "1" } });
  return new Set(fields(stdout.toString()).flatMap((line) => /^(\S+) missing$/.exec(line)?.[1] ?? []));
}

/** Its authors and subjects are those of the commits that change more than `ignored`. */
export function readHistory({ git, head, branch, commonDir }: Repository, ignored: readonly string[]): ProjectHistory {
  const log = (options: string[], paths = allBut(ignored)) =>
    head ? fields(git.run(["log", "--no-notes", ...options, head, ...paths])) : [];
  const remotes = listRemotes(git);
  const remote = remotes.includes("origin") ? "origin" : remotes[0];
  const url = remote && git.ask(["config", "--get", `remote.${remote}.url`]);
  const commitsBy = tally(log(["-1000", "--format=%aN"]));
  return {
    branch,
    // A URL may hold a token, and a remote that is a path says nothing to another machine.
    remote: url && /^\w+:\/\/[^/]|^[\w.-]+@/.test(url) ? url.replace(/(?<=:\/\/)[^/]*@|\?.*/g, "") : undefined,
    started: isShallow({ commonDir }) ? undefined : log(["--max-parents=0", "--format=%as"], ["--"]).sort()[0],
    authors: [...commitsBy]
      .sort((a, b) => b[1] - a[1])
      .map(([author]) => author)
      .filter((author) => !author.endsWith("[bot]")),
    commits: log(["-3", "--no-merges", "--format=%s"]),
  };
}

/** The day that a file was last committed, if it has not changed since. */
export function unchangedSince({ git, head, commonDir }: Repository, path: string): string | undefined {
  if (!head || git.run(["status", "--porcelain", "--", literal(path)]) !== "") return undefined;
  return lastCommitDays(git, head, [path], shallowCommits(commonDir)).get(path);
}

export interface ProjectHistory {
  branch: string | undefined;
  /** Without credentials. */
  remote: string | undefined;
  /** YYYY-MM-DD. */
  started: string | undefined;
  /** The one with most commits first. */
  authors: string[];
  /** The subjects of the last few, newest first. */
  commits: string[];
}
