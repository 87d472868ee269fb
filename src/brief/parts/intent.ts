import { posix } from "node:path";
import type { Changes } from "../../sources/reading/changes.js";
import type { Reading } from "../../sources/reading/reading.js";
import { count } from "../../text/display.js";

/** What the reader is about to do. */
export interface Intent {
  /** As the brief's head gives it. */
  text: string;
  /** What to search for. */
  words: string;
  /** The reader, or the session's goal, said so. Otherwise it is a guess from the branch. */
  isStated: boolean;
}

const MOST_SUBJECTS = 3;
const FILES_NAMED = 3;
const FILES_SEARCHED = 10;
const SAYS_NOTHING = /^(feat|feature|fix|bugfix|hotfix|chore|task|topic|issue|patch|wip|dev|develop|worktree)$/i;

export function statedIntent(text: string): Intent {
  return { text, words: text, isStated: true };
}

/** From the branch's name, its latest commits and the files that it changes. Undefined if there is none of these. */
export function intentOfBranch(reading: Reading, { all }: Changes): Intent | undefined {
  const { scope, refs, history } = reading;
  const { head } = scope.here;
  const base = refs.defaultTips[0]?.tip;
  const name = subjectOfBranch(reading);
  const subjects = head && base && head !== base ? history.subjectsBetween(base, head, MOST_SUBJECTS) : [];
  const said = [name, ...subjects].filter(Boolean);
  const more = all.length > FILES_NAMED ? ` and ${count(all.length - FILES_NAMED, "more file")}` : "";
  const changed = all.length > 0 ? [`changes ${all.slice(0, FILES_NAMED).join(", ")}${more}`] : [];
  const text = [...said, ...changed].join("; ");
  // The names of settings and of the top folder's documents, such as those that `init` writes, tell nothing of the work.
  const code = all.filter((path) => !/^\.|^[^/]*\.md$/i.test(path)).slice(0, FILES_SEARCHED);
  const names = code.map((path) => posix.parse(path)).map(({ dir, name }) => `${posix.basename(dir)} ${name}`);
  const words = [...said, ...names].join("\n");
  return text ? { text, words, isStated: false } : undefined;
}

/** `rotate tokens` for `ada/rotate-tokens` and for `fix-rotate-tokens`. */
export function subjectOfBranch({ scope, refs }: Reading): string | undefined {
  const { branch } = scope.here;
  if (!branch || branch === refs.defaultBranch) return undefined;
  const words = posix.basename(branch).split(/[-_]+/);
  return words.filter((word) => !SAYS_NOTHING.test(word)).join(" ") || undefined;
}
