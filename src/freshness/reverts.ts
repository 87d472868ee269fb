import type { Commit } from "../git/history/commit-graph.js";
import { readCommits } from "../git/history/commits.js";
import type { Layout } from "../model/layout.js";
import { revertsWork } from "../project/deletions.js";
import type { PathHistory } from "./code/history.js";

export interface Revert {
  commit: string;
  /** In milliseconds since 1970. */
  time: number;
}

/** The commit that undid a session's work and deleted its file, if that is how the file went. */
export function revertOf(history: PathHistory, layout: Layout, session: string, tip: string): Revert | undefined {
  const { git } = history;
  const path = layout.session(session);
  function ask(): Revert | undefined {
    const touching = readCommits(git, { include: [tip], path, options: ["--full-diff"] });
    const changeOf = ({ changes }: Commit) => changes.find((change) => change.path === path);
    const latest = touching.find(changeOf);
    if (!latest || changeOf(latest)?.blob) return undefined;
    // Where a pull request's commits are reverted one by one, the one that deletes the file undoes no code.
    if (!/^revert\b/i.test(latest.subject) && !revertsWork(latest, touching, session, layout)) return undefined;
    const seconds = git.ask(["log", "-1", "--format=%ct", "--no-notes", latest.id, "--"]);
    return { commit: latest.id, time: Number(seconds) * 1000 };
  }
  return history.about(path, `revert ${tip === history.head}`, ask, tip);
}
