// The messages of memnyx's own commits. They pass commitlint's conventional rules, which allow 100 characters a line.

const MAX_LINE = 100;
const TRAILER = "Memnyx-Session:";
/** What is left of a name that is too long for its line: its start, and its end, which tells sessions apart. */
const KEPT_START = 40;
const KEPT_END = 24;

export function commitSubject(summary: string): string {
  return `docs(sessions): ${summary}`;
}

/** The message of a commit that does `verb` to these sessions. `body` is a paragraph that fits the lines. */
export function sessionsMessage(verb: string, ids: readonly string[], body?: string): string {
  const trailers = ids.map((id) => lineEndingIn(TRAILER, id)).join("\n");
  return [sessionSubject(verb, ids[0] ?? ""), ...(body ? [body] : []), trailers].join("\n\n");
}

export function sessionSubject(verb: string, id: string): string {
  return lineEndingIn(commitSubject(verb), id);
}

/** Whether a subject names this session, in full or as `sessionSubject` shortens it. */
export function namesSession(subject: string, id: string): boolean {
  return subject.endsWith(` ${id}`) || subject.endsWith(` ${shortened(id)}`);
}

/** The body of a rescue. `origin` is a branch, or a place such as "a detached HEAD". */
export function rescueBody(origin: string | undefined, commit: string | undefined): string {
  const start = commit ? "Cherry-picked from" : "Cherry-picked from the journal of";
  return `${lineEndingIn(start, origin ?? "a detached HEAD")}\n(${commit ? `${commit}, ` : ""}memory paths only).`;
}

function lineEndingIn(start: string, name: string): string {
  const line = `${start} ${name}`;
  // A subject may not end in a full stop or a space, as a folder that was named by hand can.
  return line.length <= MAX_LINE && !/[.\s]$/.test(name) ? line : `${start} ${shortened(name)}`;
}

/** commitlint counts UTF-16 units, so this does too, and drops half a character that a cut leaves. */
function shortened(name: string): string {
  const isLong = name.length > KEPT_START + KEPT_END;
  const cut = isLong ? `${name.slice(0, KEPT_START)}…${name.slice(-KEPT_END)}` : name;
  return cut.replaceAll(/\p{Surrogate}/gu, "").replace(/[.\s]$/, "…");
}
