import { posix } from "node:path";
import { excluding, literal } from "../pathspecs.js";
import type { Git } from "../run.js";

export interface CommitMessage {
  id: string;
  /** The day that it was written, as YYYY-MM-DD. */
  date: string;
  subject: string;
  body: string;
  /** The trailers that end the body, one on each line. */
  trailers: string;
  /** Its note, where notes were asked for. */
  note: string;
  /** The first of the files that it changes. */
  paths: string[];
}

const PATHS_KEPT = 20;
/** For so few files, a walk for each that stops at its last commit is quicker than one walk of all history. */
const FEW_FILES = 4;
const NAMES = ["-z", "--name-only", "--root", "--no-renames", "--no-notes", "--no-color", "--no-relative"];
// Reading must send nothing, not even in a partial clone.
const OFFLINE = { variables: { GIT_NO_LAZY_FETCH: "1" } };

function logArguments(format: readonly string[], args: readonly string[]): string[] {
  return ["log", ...NAMES, `--format=%x00%x01${format.join("%x00")}`, ...args];
}

function logFields(git: Git, format: readonly string[], args: readonly string[]) {
  const output = git.ask(logArguments(format, args), OFFLINE);
  return output === undefined ? undefined : parseLog(output, format);
}

/** The commits in the output of `logArguments`, each with its fields and then its changed paths. */
function parseLog(output: string | undefined, format: readonly string[]) {
  const commits = output?.split("\0\x01").slice(1) ?? [];
  return commits.map((commit) => {
    const fields = commit.split("\0");
    const paths = fields.slice(format.length).map((path) => path.replace(/^\n/, ""));
    return { fields, paths: paths.filter(Boolean) };
  });
}

const MESSAGE = ["%m", "%H", "%as", "%s", "%b", "%(trailers:only,unfold)"];

function parseMessages(output: string | undefined, format: readonly string[]): (CommitMessage & { isLeft: boolean })[] {
  return parseLog(output, format).map(({ fields, paths }) => {
    const [side, id = "", date = "", subject = "", body = "", trailers = "", note = ""] = fields.slice(
      0,
      format.length,
    );
    return { id, date, subject, body, trailers, note, paths: paths.slice(0, PATHS_KEPT), isLeft: side === "<" };
  });
}

/** The messages of these commits, in the order given. */
export function messagesOf(git: Git, ids: readonly string[]): CommitMessage[] {
  const args = logArguments(MESSAGE, ["--no-walk=unsorted", "--stdin", "--"]);
  return ids.length > 0 ? parseMessages(git.ask(args, { ...OFFLINE, input: `${ids.join("\n")}\n` }), MESSAGE) : [];
}

/**
 * Of the commits whose message has a line that matches `pattern`: those that `head` has and `before` has not, newest
 * first, and the other way round. Undefined if git cannot tell in time. With `notesRef`, a commit's note there counts too.
 */
export async function messagesBetween(
  git: Git,
  before: string | undefined,
  head: string,
  { pattern, notesRef, timeoutMs }: { pattern: string; notesRef: string | undefined; timeoutMs: number | undefined },
) {
  const range = before ? ["--left-right", `${before}...${head}`] : [head];
  const [format, notes] = notesRef ? [[...MESSAGE, "%N"], [`--notes=${notesRef}`]] : [MESSAGE, []];
  const args = logArguments(format, [...notes, "--extended-regexp", `--grep=${pattern}`, ...range, "--"]);
  const output = await git.runLater(args, timeoutMs).catch(() => undefined);
  if (output === undefined) return undefined;
  const commits = parseMessages(output, format);
  return {
    gained: commits.flatMap(({ isLeft, ...commit }): CommitMessage[] => (isLeft ? [] : [commit])),
    lost: new Set(commits.filter(({ isLeft }) => isLeft).map(({ id }) => id)),
  };
}

/** The day that each file was last changed. Where a shallow clone is `cut`, every file seems new, so it has none. */
export function lastCommitDays(
  git: Git,
  head: string,
  paths: readonly string[],
  cut: ReadonlySet<string>,
): Map<string, string> {
  const folders = new Set(paths.map((path) => (path.includes("/") ? posix.dirname(path) : path)));
  const walks =
    paths.length > FEW_FILES
      ? [[head, "--", ...[...folders].map(literal)]]
      : paths.map((path) => ["-1", "--no-merges", head, "--", literal(path)]);
  const days = new Map<string, string>();
  for (const {
    fields: [id = "", day = ""],
    paths: changed,
  } of walks.flatMap((args) => logFields(git, ["%H", "%as"], args) ?? [])) {
    for (const path of cut.has(id) ? [] : changed) if (!days.has(path)) days.set(path, day);
  }
  return days;
}

export type AddingCommit = Pick<CommitMessage, "id" | "date" | "subject" | "body" | "paths">;

/**
 * The commits of a branch's own line that add files to a folder, newest first, back to `since`. A merge counts for all
 * that it brings. Undefined if git cannot tell.
 */
export function commitsAdding(git: Git, folder: string, tip: string, since?: string): AddingCommit[] | undefined {
  const line = ["--first-parent", "--diff-merges=first-parent", tip, ...(since ? [`^${since}`] : [])];
  const commits = logFields(git, ["%H", "%cs", "%s", "%b"], ["--diff-filter=A", ...line, "--", literal(folder)]);
  return commits?.map(({ fields: [id = "", date = "", subject = "", body = ""], paths }) => {
    return { id, date, subject, body, paths };
  });
}

/** What each of the latest commits changes outside a folder. Merges, and commits that change nothing else, are left out. */
export function pathsOfLatestCommits(git: Git, head: string, { most, outside }: { most: number; outside: string }) {
  const commits = logFields(git, ["%H"], ["--no-merges", `--max-count=${most}`, head, "--", excluding(outside)]);
  return (commits ?? []).map(({ fields: [id = ""], paths }) => ({ id, paths }));
}
