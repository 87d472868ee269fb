import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { openScope } from "../project/open/any-scope.js";
import type { WriteOptions } from "../project/options.js";
import { foundPlaces, readMemory } from "../sources/all.js";
import type { FoundPlace } from "../sources/found/places.js";
import { sourceName } from "../sources/names.js";
import { beginReading } from "../sources/reading/reading.js";
import { type HostedEndpoint, isApproved, setApproval } from "../store/approval.js";
import { tally } from "../text/groups.js";
import { shellWord } from "../text/shell.js";

export interface SourcesOptions extends WriteOptions {
  /** The URL of the config's hosted knowledge base, to let this clone ask it. */
  approve?: string | undefined;
  /** Withdraw that approval. */
  revoke?: boolean | undefined;
}

export interface SourcesResult {
  sources: { name: string; entries: number }[];
  /** The repository's memory that is not memnyx's own, by folder or file. Records that no longer hold count too. */
  found: FoundPlace[];
  hosted: (HostedEndpoint & { approved: boolean }) | null;
  warnings: string[];
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Where entries are read from. It sends nothing to the hosted knowledge base. */
export async function sources(env: Env, options: SourcesOptions = {}): Promise<SourcesResult> {
  const { approve, revoke } = options;
  if (approve !== undefined && revoke)
    throw new MemnyxError("usage", "--approve and --revoke exclude each other.", "Give one of them.");
  const scope = await openScope(env, { ...options, anywhere: true });
  const { hosted } = scope.config.sources;
  const isChanging = approve !== undefined || revoke;
  if (approve !== undefined) requireApprovable(hosted, approve);
  if (isChanging) scope.apply(() => setApproval(scope.stateDir, revoke ? undefined : hosted));

  const reading = beginReading(scope);
  const memory = await readMemory(reading);
  const counts = tally(memory.entries().map(sourceName));
  const approved = isChanging ? !revoke : hosted !== undefined && isApproved(scope.stateDir, hosted);
  return {
    sources: [...counts].map(([name, entries]) => ({ name, entries })).sort((a, b) => b.entries - a.entries),
    found: await foundPlaces(reading),
    hosted: hosted ? { url: hosted.url, tokenVariable: hosted.tokenVariable, approved } : null,
    warnings: memory.warnings,
  };
}

/** The user types the URL, so that what is approved is what they saw, whatever branch is checked out. */
function requireApprovable(hosted: HostedEndpoint | undefined, given: string): void {
  if (!hosted) {
    const hint = "Set `sources.hosted.url` in .memnyxrc first.";
    throw new MemnyxError("usage", "The config names no hosted knowledge base.", hint);
  }
  if (hosted.url !== given) {
    const message = `The config names ${shellWord(hosted.url)}, which is not the URL given.`;
    throw new MemnyxError("usage", message, "Approve that one if you trust it, or correct .memnyxrc.");
  }
  const url = URL.canParse(given) ? new URL(given) : undefined;
  const isSafe = url?.protocol === "https:" || (url?.protocol === "http:" && LOOPBACK.test(url.hostname));
  if (isSafe && !url.username && !url.password) return;
  const message =
    "`sources.hosted.url` must be an https URL with no password in it. Plain http is for this machine only.";
  throw new MemnyxError("bad-config", message, "Correct it in .memnyxrc.");
}
