export interface WriteOptions {
  /** Report what would happen, and change nothing. */
  dryRun?: boolean | undefined;
}

export interface SessionOptions extends WriteOptions {
  /** The session's id, or a part that tells it from the others. Default: `MEMNYX_SESSION`, else the current one. */
  session?: string | undefined;
}
