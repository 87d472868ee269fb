import { messagesOf } from "../git/history/messages.js";
import { isWithin } from "../git/pathspecs.js";
import type { Git } from "../git/run.js";
import type { Citation } from "../model/entry/citations.js";
import type { Kind } from "../model/entry/entry.js";
import type { Scope } from "../project/scope.js";
import type { RecordStatus } from "../search/catalog/source-contents.js";
import type { Memory } from "../search/memory.js";
import { oneLine } from "../text/display.js";

/** A record in another tool's file, or in a commit's trailers, that cites a path. */
export interface WhyRecord {
  id: string;
  kind: Kind;
  text: string;
  /** Its file, or its commit. */
  source: string;
  date: string | null;
  status: RecordStatus | null;
}

/** A commit whose message says more than its subject. */
export interface WhyMessage {
  commit: string;
  date: string;
  subject: string;
  /** Without its trailers. */
  body: string;
}

/** A shorter body is a reference or a sign-off, and explains nothing. */
const SHORTEST_EXPLANATION = 30;
/** What git and forges write by themselves. */
const GENERATED =
  /^(This reverts commit \w+|\(cherry picked from commit|(Co-authored|Signed-off)-by:|Bumps \[|-{3,}$|#\s)/i;

/**
 * Whether these name this file or folder, or something in it. `auth/login.ts` is a way to cite `src/auth/login.ts`, but
 * a name alone could be any folder's file.
 */
export function citesPath(citations: readonly Citation[], path: string): boolean {
  return citations.some(({ ref }) => isWithin(ref, path) || (ref.includes("/") && path.endsWith(`/${ref}`)));
}

/** The best first. `movedHere` are the ids of the entries whose cited code has moved to the path. */
export function recordsCiting(scope: Scope, memory: Memory, path: string, movedHere: readonly string[]): WhyRecord[] {
  const hits = memory.search(
    { files: { paths: [path], texts: [], movedHere }, onlyAboutFiles: true, now: scope.env.now().getTime() },
    { limit: Number.MAX_SAFE_INTEGER, accepts: ({ format }) => format === "foreign" },
  );
  return [...hits]
    .filter(({ id, citations }) => movedHere.includes(id) || citesPath(citations, path))
    .map(({ id, kind, text, origin, date = null, status = null }) => ({
      id,
      kind,
      text,
      source: origin.path,
      date,
      status,
    }));
}

export function explainingMessages(git: Git, commits: readonly string[]): WhyMessage[] {
  return messagesOf(git, commits).flatMap(({ id, date, subject, body: whole, trailers }) => {
    const paragraphs = whole
      .trim()
      .split(/\n{2,}/)
      .slice(0, trailers ? -1 : undefined);
    const own = paragraphs.filter((paragraph) => !GENERATED.test(paragraph));
    // A squash lists the subjects of its commits.
    const prose = own.filter((paragraph) => !/^\* [^\n]*$/.test(paragraph));
    const explains = oneLine(prose.join(" ")).length >= SHORTEST_EXPLANATION && !/^Bumps \[/.test(whole);
    return explains ? { commit: id, date, subject, body: own.join("\n\n") } : [];
  });
}
