import { PROFILES } from "../../agents/profiles.js";
import { type CodeHistory, codeHistoryOf } from "../../project/history/code-history.js";
import type { Scope } from "../../project/scope.js";
import type { MemoryEntry, SessionSummary } from "../../search/catalog/source-contents.js";
import { type Cache, CacheTable } from "../../store/cache.js";
import { blobIdOf } from "../../text/hash.js";
import { FileReader } from "../reading/file-reader.js";
import { toolSourceOf } from "../tools/table.js";
import { withoutExcluded } from "./listed.js";

export interface FoundFiles {
  /** It changes with anything that the entries would change with. */
  version: string;
  /** Why some files could not be read. */
  warnings: string[];
  parse(mustStop: () => boolean): Promise<{ entries: MemoryEntry[]; sessions: SessionSummary[]; warnings: string[] }>;
}

/** Reads these files as the work tree has them. `byShape` has those that were neither listed nor in a usual place. */
export async function readFiles(
  scope: Scope,
  all: readonly string[],
  byShape: ReadonlySet<string>,
): Promise<FoundFiles> {
  const { config, here, cache, env } = scope;
  const history = codeHistoryOf(scope);
  const reader = new FileReader();
  const versions = (await withoutExcluded(all, config.sources.exclude)).flatMap((path) => {
    const text = reader.text(here.root, path);
    return text === undefined ? [] : { path, format: "foreign" as const, text, blob: blobIdOf(text) };
  });
  const atHead = history.blobsAtHead(versions.map(({ path }) => path));

  async function parse(mustStop: () => boolean) {
    const files = new FileReader({ cache: new CacheTable(cache, "found-files"), progress: env.progress });
    const parsed = await files.parse(versions, mustStop);
    files.save();
    const undated = versions.filter((_, index) => parsed[index]?.entries.some(({ date }) => !date));
    const days = commitDays(
      history,
      cache,
      undated.map(({ path }) => path),
      atHead,
    );
    const entries = versions.flatMap(({ path, blob }, index) => {
      const origin = {
        path,
        root: here.root,
        format: "foreign",
        reach: "here",
        content: blob,
        byShape: byShape.has(path) || undefined,
      } as const;
      const [day, loadedBy] = [days.get(path), agentsLoading(path)];
      return (parsed[index]?.entries ?? []).map((entry) => ({
        ...entry,
        ...(!entry.date && day && { date: day, time: Date.parse(day) }),
        loadedBy,
        origin,
      }));
    });
    return {
      entries: withSharedLoaders(entries),
      sessions: parsed.flatMap(({ session }) => session ?? []),
      warnings: parsed.flatMap(({ problem }) => problem ?? []),
    };
  }
  const version = JSON.stringify(versions.map(({ path, blob }) => [path, blob, atHead.get(path), byShape.has(path)]));
  return { version, warnings: reader.warnings, parse };
}

/** The day of each file's last commit. It is asked of git once for each committed version. */
function commitDays(
  history: CodeHistory,
  cache: Cache,
  paths: readonly string[],
  atHead: ReadonlyMap<string, string>,
): Map<string, string> {
  // In a shallow clone a fetch may change the answer.
  const known = new CacheTable<string>(history.cut().size > 0 ? undefined : cache, "commit-days");
  const keyOf = (path: string) => `${atHead.get(path)} ${JSON.stringify(path)}`;
  const unknown = paths.filter((path) => atHead.has(path) && known.get(keyOf(path)) === undefined);
  const days = history.lastCommitDays(unknown);
  for (const path of unknown) known.set(keyOf(path), days.get(path) ?? "");
  known.save();
  return new Map(paths.map((path) => [path, known.get(keyOf(path)) ?? ""]));
}

function agentsLoading(path: string): string[] | undefined {
  const asInstructions = PROFILES.filter(({ instructions }) => instructions.includes(path)).map(({ id }) => id);
  const agents = [...asInstructions, toolSourceOf(path)?.loadedBy ?? []].flat();
  return agents.length > 0 ? agents : undefined;
}

/** A rule that is kept once for each agent is shown once, and every one of those agents has it already. */
function withSharedLoaders(entries: readonly MemoryEntry[]): MemoryEntry[] {
  const loaders = new Map<string, string[]>();
  for (const { digest, loadedBy } of entries) {
    if (loadedBy) loaders.set(digest, [...new Set([...(loaders.get(digest) ?? []), ...loadedBy])]);
  }
  return entries.map((entry) => ({ ...entry, loadedBy: loaders.get(entry.digest) }));
}
