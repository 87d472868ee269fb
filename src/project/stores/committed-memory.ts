import { join } from "node:path";
import { isAncestor, readCommits } from "../../git/history/commits.js";
import { commitsAdding } from "../../git/history/messages.js";
import { listIndex } from "../../git/index-files.js";
import { blobIds, readBlobs, readObjects } from "../../git/objects.js";
import { type Refs, refFilesOf } from "../../git/refs.js";
import type { Repository } from "../../git/repository.js";
import { fields, type Git, gitWithoutFetching } from "../../git/run.js";
import { changesSinceFork, type ForkChange, listFiles, listNames } from "../../git/trees.js";
import type { Layout } from "../../model/layout.js";
import { isSessionId } from "../../model/naming.js";
import { listFolder } from "../../store/files.js";
import { stampOf } from "../../store/stamps.js";
import { onceOnly } from "../../text/once.js";
import { rememberingAnswers } from "../commit-answers.js";
import { rememberedDefaultBranch } from "../places.js";
import type { RepositoryScope } from "../scope.js";
import type { CommittedMemory, FirstLook, ScopeWithoutStore } from "../session-store.js";

/** git reads the whole memory folder for each path that it is asked about. For more than these, one listing is quicker. */
const FEW_PATHS = 100;
const KNOWN_BLOBS = "landed-blobs.json";

export function memoryInCommits(scope: ScopeWithoutStore<RepositoryScope>, refs: () => Refs): CommittedMemory {
  const { repository, layout, journal, cache, env } = scope;
  const { git } = repository;
  const remembered = () => rememberingAnswers(scope);
  const tipsOf = ({ defaultTips }: Refs) => [...new Set(defaultTips.map(({ tip }) => tip))];

  function changesSince(base: string, tip: string): ForkChange[] {
    return (
      changesSinceFork(remembered(), base, tip, layout.dir) ??
      [...listFiles(git, tip, layout.dir)].map(([path, after]) => ({ path, before: undefined, after }))
    );
  }

  /** A look-up of the blob of any of these paths at any of these commits. */
  function blobLookup(commits: readonly string[], paths: readonly string[]) {
    // Most entries are in the same few files of the default branch, and git need not be asked about those again.
    const [first] = commits;
    const known = new Map(cache.readValue<[string, string][]>(KNOWN_BLOBS, first));
    const asked = onceOnly(() => {
      const blobs = blobsAt(git, new Set(commits), paths, layout);
      const gained = paths.map((path) => `${first}:${path}`).filter((name) => blobs.has(name) && !known.has(name));
      const all = [...known, ...gained.map((name) => [name, blobs.get(name)])];
      if (gained.length > 0) cache.writeValue(KNOWN_BLOBS, all.slice(-FEW_PATHS), first);
      return blobs;
    });
    return (commit: string, path: string) => known.get(`${commit}:${path}`) ?? asked().get(`${commit}:${path}`);
  }

  return {
    indexed: () => listIndex(git, layout.dir),
    awaitsCommit: (blob) => blob === undefined,
    objects: (blobs) => readObjects(git, blobs),
    async firstLook(entries, known, isIn) {
      const tips = tipsFurthestFirst(repository, known);
      const blobAt = blobLookup(
        tips.map(([tip]) => tip),
        [...new Set(entries.map(({ origin }) => origin.path))],
      );
      const deliveries: FirstLook<unknown>["deliveries"] = new Map(entries.map(({ id }) => [id, "uncommitted"]));
      for (const entry of entries) {
        for (const [tip, delivery] of tips) {
          const blob = blobAt(tip, entry.origin.path);
          if (!blob || !(await isIn(blob, entry))) continue;
          deliveries.set(entry.id, delivery);
          break;
        }
      }
      return {
        deliveries,
        onTheirWay: entries.filter(({ id, origin }) => origin.session && deliveries.get(id) !== "landed"),
      };
    },
    textsAt(commit, paths) {
      const offline = gitWithoutFetching(repository.root, env.variables);
      const wanted = new Set(paths);
      const files =
        wanted.size > 0 ? [...listFiles(offline, commit, layout.dir)].filter(([path]) => wanted.has(path)) : [];
      const texts = readBlobs(
        offline,
        files.map(([, blob]) => blob),
      );
      return new Map(files.flatMap(([path, blob]) => (texts.has(blob) ? [[path, texts.get(blob) ?? ""]] : [])));
    },
    landedIds: (known) =>
      new Set(
        tipsOf(known)
          .flatMap((tip) => listNames(remembered(), tip, layout.dir))
          .filter(isSessionId),
      ),
    landedState() {
      // Starting git would take a twentieth of a `remember`, so the files that hold the default branch stand for it.
      const name = rememberedDefaultBranch(scope);
      const remotes = listFolder(join(repository.commonDir, "refs/remotes")).map((remote) => `remotes/${remote}`);
      const loose = ["heads", ...remotes].map((folder) => `refs/${folder}/${name}`);
      const { stamp, isReliable } = stampOf(repository.commonDir, refFilesOf(loose));
      return name && isReliable ? stamp : tipsOf(refs()).join();
    },
    recordsBeyondCommits: () => journal.live(),
    commits: (range) => readCommits(git, { path: layout.dir, ...range }),
    changesSince,
    changesAhead(known) {
      const { head } = repository;
      if (!head) return [];
      const tips = tipsOf(known).filter((tip) => tip !== head);
      // A local default branch that lags behind the remote's would bring back what was removed since.
      const furthest = tips.length > 1 ? fields(remembered().ask(["merge-base", "--independent", ...tips])) : tips;
      return furthest.flatMap((tip) => changesSince(head, tip));
    },
    landings(tip, since) {
      const reachesSince = since !== undefined && isAncestor(git, since, tip);
      return { commits: commitsAdding(git, layout.dir, tip, reachesSince ? since : undefined), reachesSince };
    },
  };
}

/** With `--local` and in a plain folder, the files are all there is, and an entry lands by being folded. */
export function memoryInNoCommit({ layout, journal }: ScopeWithoutStore, root: string): CommittedMemory {
  return {
    indexed: async () => new Map(),
    awaitsCommit: () => false,
    objects: () => new Map(),
    async firstLook(entries) {
      const open = new Set<string | undefined>(journal.live().flatMap(({ id, state }) => (state === "open" ? id : [])));
      return {
        deliveries: new Map(entries.map(({ id }) => [id, "landed"])),
        onTheirWay: entries.filter(({ origin }) => open.has(origin.session)),
      };
    },
    textsAt: () => new Map(),
    landedIds: () => new Set(),
    landedState: () => stampOf(root, [layout.durable, layout.folded]).stamp,
    recordsBeyondCommits: () => [...journal.live(), ...journal.closed()],
    commits: () => [],
    changesSince: () => [],
    changesAhead: () => [],
    landings: () => ({ commits: undefined, reachesSince: false }),
  };
}

/** Where this branch's entries may be, and what it means for one to be there. */
function tipsFurthestFirst({ branch, head }: Repository, { branches, defaultTips }: Refs) {
  const pushed = branches.filter(({ name, remote }) => remote && name === branch);
  return [
    ...defaultTips.map(({ tip }) => [tip, "landed"] as const),
    ...pushed.map(({ tip }) => [tip, "pushed"] as const),
    ...(head ? [[head, "committed"] as const] : []),
  ];
}

function blobsAt(
  git: Git,
  commits: ReadonlySet<string>,
  paths: readonly string[],
  layout: Layout,
): Map<string, string> {
  const isListed = paths.length > FEW_PATHS;
  const asked = isListed ? paths.filter((path) => !layout.contains(path)) : paths;
  const blobs = blobIds(
    git,
    [...commits].flatMap((commit) => asked.map((path) => `${commit}:${path}`)),
  );
  for (const commit of isListed ? commits : [])
    for (const [path, blob] of listFiles(git, commit, layout.dir)) blobs.set(`${commit}:${path}`, blob);
  return blobs;
}
