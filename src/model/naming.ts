import { LetterPattern } from "../text/letter-pattern.js";

export interface NamingFacts {
  /** The worktree's name, if a coding agent made it. */
  worktreeName: string | undefined;
  branch: string | undefined;
  pullRequest?: { number: number; body: string } | undefined;
}

const SUFFIX = /-[0-9a-f]{6}$/;
const WORD = new LetterPattern(String.raw`[\p{L}\p{M}\p{N}]+`, "g");

/** Lower-case letters and digits of any script, joined by hyphens. */
export function slugify(text: string, limit = 50): string {
  const lower = text.normalize("NFC").toLowerCase();
  const words = lower.match(WORD.for(lower)) ?? [];
  return [...words.join("-")].slice(0, limit).join("").replace(/-$/, "");
}

/** The issues that a pull request's body closes, in its own repository. */
export function closedIssues(body: string): number[] {
  const found = body.matchAll(/\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+#(\d+)\b/gi);
  return [...new Set([...found].map(([, number]) => Number(number)))];
}

/** The issue that a branch is named for: `42-login`, `fix/issue-42`, `gh-42`. */
export function issueInBranch(branch: string | undefined): number | undefined {
  const labelled = /(?:^|[/_-])(?:issues?[/_-]?|gh[_-]?|#)(\d+)(?=$|[/_-])/i.exec(branch ?? "");
  const number = (labelled ?? /(?:^|\/)(\d{1,6})[_-]\p{L}[^/]*$/u.exec(branch ?? ""))?.[1];
  return number === undefined ? undefined : Number(number);
}

/** Date, name, topic and a random suffix. The topic is left out where it only repeats the name. */
export function sessionId(date: string, { worktreeName, branch, pullRequest }: NamingFacts, suffix: string): string {
  // Thirty characters keep the folder's name under 255 bytes in any script.
  const branchSlug = slugify(branch?.split("/").at(-1) ?? "", 30);

  const name = slugify(worktreeName ?? "", 30) || branchSlug || (branch ? "session" : "detached");
  const issue = pullRequest ? closedIssues(pullRequest.body)[0] : issueInBranch(branch);
  const topic = issue === undefined ? (pullRequest ? `pr-${pullRequest.number}` : branchSlug) : `issue-${issue}`;
  return [date, name, ...(topic && topic !== name ? [topic] : []), suffix].join("-");
}

/** An id without its date and suffix. */
export function sessionName(id: string): string {
  return id.replace(/^\d{4}-\d\d-\d\d-/, "").replace(SUFFIX, "");
}

export function hasRandomSuffix(id: string): boolean {
  return SUFFIX.test(id);
}

/** A session's folder is named for its date. */
export function isSessionId(name: string): boolean {
  return /^\d{4}-\d\d-\d\d-[^/\\\p{Cc}]+$/u.test(name);
}

/** In a folder's session id: the session had no workstream when it began. */
const NO_WORKSTREAM = "general";

/** The id of a session in a folder: date, workstream, time of day and a random suffix. */
export function folderSessionId(time: string, workstream: string | undefined, suffix: string): string {
  return [time.slice(0, 10), workstream ?? NO_WORKSTREAM, time.slice(11, 19).replaceAll(":", ""), suffix].join("-");
}

/** Read from both ends, since a workstream's slug may hold hyphens and digits. Any other id gives only its day. */
export function readFolderSessionId(id: string): { time: string; workstream: string | undefined } {
  const [, workstream, ...clock] = /^.{10}-(.+)-([01]\d|2[0-3])([0-5]\d)([0-5]\d)-[0-9a-f]{6}$/.exec(id) ?? [];
  const time = workstream ? `${id.slice(0, 10)}T${clock.join(":")}` : id.slice(0, 10);
  return { time, workstream: workstream === NO_WORKSTREAM ? undefined : workstream };
}

const MAINTENANCE = "releases?|rel|maint|maintenance|stable|support|lts|backports?|hotfix|production";
const MAINTENANCE_BRANCH = new RegExp(
  String.raw`^(?:${MAINTENANCE})(?:$|/|[_.-]?v?\d)|(?:^|[/_-])backports?(?:$|[/_-])|^v?\d+(?:\.(?:\d+|x))+(?:-\w+)?$|^v\d+$|\d[_-](?:${MAINTENANCE})$`,
  "i",
);

/** `release/1`, `release-2.3`, `3.x`, `7-1-stable`, `backport-42`: a branch that takes copies of work done elsewhere. */
export function isMaintenanceBranch(name: string | undefined): boolean {
  return MAINTENANCE_BRANCH.test(name ?? "");
}

/** How a metadata comment names its entry. Another key always follows, so a longer id does not match. */
export function stampFor(id: string): string {
  return `id=${id} `;
}

/** Another tool's id, if it is safe to show and to type as it is. */
export function usableId(given: string | undefined): string | undefined {
  return given && /^[\w.-]{1,100}$/.test(given) ? given : undefined;
}
