import { PROFILES } from "../../agents/profiles.js";
import { lastCommitDays } from "../../git/history/messages.js";
import { blobIds } from "../../git/objects.js";
import { shallowCommits } from "../../git/shallow.js";
import type { Scope } from "../../project/scope.js";
import type { MemoryEntry, SessionSummary } from "../../search/catalog/source-contents.js";
import { CacheTable } from "../../store/cache.js";
import { contentIdOf, FileReader } from "../reading/file-reader.js";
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
  const { config, here, repository, cache, env } = scope;
  const reader = new FileReader();
  const versions = (await withoutExcluded(all, config.sources.exclude)).flatMap((path) => {
    const text = reader.text(here.root, path);
    return text === undefined
      ? []
      : { path, format: "foreign" as const, text, blob: contentIdOf({ path, format: "foreign", text }) };
  });
  const atHead = (path: string) => `${repository?.head}:${path}`;
  const committed = repository?.head
    ? blobIds(
        repository.git,
        versions.map(({ path }) => atHead(path)),
      )
    : undefined;
  const blobAtHead = (path: string) => committed?.get(atHead(path));

  async function parse(mustStop: () => boolean) {
    const files = new FileReader(new CacheTable(cache, "found-files"), env.progress);
    const parsed = await files.parse(versions, undefined, mustStop);
    files.save();
    const undated = versions.filter((_, index) => parsed[index]?.entries.some(({ date }) => !date));
    const days = commitDays(
      scope,
      undated.map(({ path }) => path),
      blobAtHead,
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
  const version = JSON.stringify(versions.map(({ path, blob }) => [path, blob, blobAtHead(path), byShape.has(path)]));
  return { version, warnings: reader.warnings, parse };
}

/** The day of each file's last commit. It is asked of git once for each committed version. */
function commitDays(
  { repository, cache }: Scope,
  paths: readonly string[],
  blobAtHead: (path: string) => string | undefined,
): Map<string, string> {
  if (!repository?.head) return new Map();
  const cut = shallowCommits(repository.commonDir);
  // In a shallow clone a fetch may change the answer.
  const known = new CacheTable<string>(cut.size > 0 ? undefined : cache, "commit-days");
  const keyOf = (path: string) => `${blobAtHead(path)} ${JSON.stringify(path)}`;
  const unknown = paths.filter((path) => blobAtHead(path) && known.get(keyOf(path)) === undefined);
  const days = lastCommitDays(repository.git, repository.head, unknown, cut);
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
