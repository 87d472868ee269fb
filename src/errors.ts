export type ErrorCode =
  | "usage"
  | "not-a-repository"
  | "not-opted-in"
  | "no-commits"
  | "bad-config"
  | "bad-marker"
  | "bad-file"
  | "unknown-id"
  | "ambiguous"
  | "no-session"
  | "incomplete"
  | "not-allowed"
  | "busy"
  | "conflict"
  | "secret"
  | "unsafe-path"
  | "too-large"
  | "git"
  | "io"
  | "cannot-tell"
  | "internal";

/** Where a fault is, for a caller that shows the place apart from the text. */
export interface ErrorPlace {
  /** The file, or the name of another input. */
  source: string;
  /** One-based. */
  line?: number | undefined;
  /** What is wrong there, without naming the place. */
  problem: string;
}

/** The one failure type: `message` gives the cause and `hint` the next step. */
export class MemnyxError extends Error {
  override readonly name = "MemnyxError";
  readonly code: ErrorCode;
  readonly hint: string;
  declare place?: ErrorPlace;

  constructor(code: ErrorCode, message: string, hint: string, cause?: unknown) {
    super(message, { cause });
    this.code = code;
    this.hint = hint;
  }
}

/** An error that carries its place. Unless a `message` is given, it reads `a.md:12: the problem`. */
export function errorAt(code: ErrorCode, place: ErrorPlace, hint: string, message?: string): MemnyxError {
  const where = place.line === undefined ? place.source : `${place.source}:${place.line}`;
  return Object.assign(new MemnyxError(code, message ?? `${where}: ${place.problem}`, hint), { place });
}

/** The `code` of a system error, such as ENOENT. */
export function systemCode(error: unknown): string | undefined {
  const code = error instanceof Error && !(error instanceof MemnyxError) && "code" in error ? error.code : undefined;
  return typeof code === "string" ? code : undefined;
}

export function isReadOnlyError(error: unknown): boolean {
  return ["EROFS", "EACCES", "EPERM"].includes(systemCode(error) ?? "");
}

export function toMemnyxError(error: unknown): MemnyxError {
  if (error instanceof MemnyxError) return error;
  const message = error instanceof Error ? error.message : String(error);
  if (isReadOnlyError(error)) {
    return new MemnyxError("io", message, "Run the command again where that path is writable.", error);
  }
  if (["ENOSPC", "EDQUOT", "EFBIG"].includes(systemCode(error) ?? "")) {
    return new MemnyxError("io", message, "Free some disk space and run the command again.", error);
  }
  if (error instanceof Error && "syscall" in error) {
    return new MemnyxError("io", message, "Check that path, then run the command again.", error);
  }
  return new MemnyxError("internal", message, "This is a fault in memnyx. MEMNYX_DEBUG=1 shows where.", error);
}

/** The result of `work`, or the failure of ours that stopped it. Any other error is a bug or the system's, and is thrown on. */
export function attempt<T>(work: () => T): { value?: T; fault?: MemnyxError } {
  try {
    return { value: work() };
  } catch (fault) {
    if (fault instanceof MemnyxError) return { fault };
    throw fault;
  }
}

/** `consequence` completes ".git is read-only here, and …". */
export function readOnlyError(consequence: string): MemnyxError {
  const message = `.git is read-only here, and ${consequence}. Nothing was changed.`;
  return new MemnyxError("io", message, "Run this again outside the sandbox.");
}
