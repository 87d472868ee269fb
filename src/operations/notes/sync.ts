import { exchangeNotes, previewExchange, type SyncNotesResult } from "../../delivery/notes/exchange.js";
import type { Env } from "../../env.js";
import { MemnyxError } from "../../errors.js";
import { listRemotes } from "../../git/refs.js";
import { openRepositoryScope } from "../../project/open/repository.js";
import type { WriteOptions } from "../../project/options.js";
import { requireShared } from "../../project/scope.js";

export interface SyncNotesOptions extends WriteOptions {
  /** Default: the remote of the default branch. */
  remote?: string | undefined;
}

const COMMAND_SECONDS = 120;

/** Fetches the remote's notes, merges them with this clone's and pushes the result. Neither side loses a line. */
export async function syncNotes(env: Env, options: SyncNotesOptions = {}): Promise<SyncNotesResult> {
  const scope = await openRepositoryScope(env, { ...options, anywhere: true });
  requireShared(scope, "it has no notes", "`git memnyx why PATH` shows the entries that cite a file.");
  const remotes = listRemotes(scope.repository.git);
  const remote = options.remote ?? scope.store.refs().defaultTips[0]?.remote ?? remotes[0];
  if (remote === undefined || !remotes.includes(remote)) {
    const message = remote ? `There is no remote "${remote}".` : "There is no remote to share notes with.";
    throw new MemnyxError("usage", message, "`git remote` lists the remotes, and `git remote add` adds one.");
  }
  return scope.apply(() => exchangeNotes(scope, remote, COMMAND_SECONDS)) ?? previewExchange(scope, remote);
}
