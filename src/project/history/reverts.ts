import type { Commit } from "../../git/history/commit-graph.js";
import { readCommits } from "../../git/history/commits.js";
import type { Refs } from "../../git/refs.js";
import type { Layout } from "../../model/layout.js";
import { isSessionId } from "../../model/naming.js";
import { onceEach } from "../../text/once.js";
import { revertsWork } from "../deletions.js";
import type { PathHistory } from "./path-history.js";

export interface Revert {
  commit: string;
  /** In milliseconds since 1970. */
  time: number;
}

/** An entry that was folded from a session. */
export interface FoldedEntry {
  session: string;
  /** When it was confirmed, in milliseconds since 1970. */
  confirmedAt(): number[];
}

/**
 * The commit that undid the work of an entry's session and deleted its file, here or on the default branch, if that is
 * how the file went. An entry that was confirmed afterwards has none.
 */
export function revertOf(
  history: PathHistory,
  layout: Layout,
  { session, confirmedAt }: FoldedEntry,
  { defaultTips }: Refs,
): Revert | undefined {
  if (!isSessionId(session)) return undefined;
  const tips = new Set([history.head, ...defaultTips.slice(0, 1).map(({ tip }) => tip)]);
  const revert = [...tips].map((tip) => revertAt(history, layout, session, tip)).find(Boolean);
  return revert && confirmedAt().every((time) => time < revert.time) ? revert : undefined;
}

const suspects = new WeakMap<PathHistory, (tip: string) => Set<string>>();

/** Housekeeping deletes hundreds of sessions, and nothing else. One walk of history finds the few that went otherwise. */
function deletedWithMore(history: PathHistory, layout: Layout, tip: string): Set<string> {
  const find =
    suspects.get(history) ??
    onceEach((from) => {
      const deleting = readCommits(history.git, { include: [from], path: layout.dir, options: ["--diff-filter=D"] });
      const whole = readCommits(history.git, {
        include: deleting.map(({ id }) => id),
        options: ["--no-walk"],
        anyOrder: true,
      });
      const mayRevert = ({ subject, changes }: Commit) =>
        /^revert\b/i.test(subject) || changes.some(({ path }) => !layout.contains(path));
      return new Set(whole.filter(mayRevert).flatMap(({ changes }) => changes.map(({ path }) => path)));
    });
  suspects.set(history, find);
  return find(tip);
}

function revertAt(history: PathHistory, layout: Layout, session: string, tip: string): Revert | undefined {
  const { git } = history;
  const path = layout.session(session);
  function ask(): Revert | undefined {
    if (!deletedWithMore(history, layout, tip).has(path)) return undefined;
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
