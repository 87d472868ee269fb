import { type ChangedCitation, changedByBranch, describeChange, refsAbout } from "../../freshness/branch-changes.js";
import type { CommitCode } from "../../freshness/code/at-commit.js";
import {
  citedPaths,
  type Followed,
  followCitations,
  isBroken,
  shownCitations,
} from "../../freshness/following/follow.js";
import { readMark } from "../../freshness/following/marks.js";
import { Outlines } from "../../freshness/following/outlines.js";
import { refsThatMayBeIn } from "../../freshness/moved-here.js";
import { PastBaselines } from "../../freshness/past-baselines.js";
import { storedBaselines } from "../../freshness/verdicts.js";
import { citedPlaces } from "../../model/entry/citations.js";
import { neverGoesStale } from "../../model/entry/kinds.js";
import { stampFor } from "../../model/naming.js";
import { anyHoldsSecret } from "../../model/secrets.js";
import type { RevisitedEntry } from "../../model/session/digest.js";
import type { Session } from "../../model/session/session.js";
import { PathHistory } from "../../project/history/path-history.js";
import { isRetired, type MemoryEntry, sourceOf } from "../../search/catalog/source-contents.js";
import type { Memory } from "../../search/memory.js";
import { endingsOf, foldersAround } from "../../search/path-match.js";
import { escapeRegExp } from "../../text/regexp.js";
import { type MemoryTexts, readMemoryTexts } from "./memory-excerpts.js";
import type { PullRequestChanges } from "./pull-request.js";

// What a pull request does to the entries that were there before it.

const texts = new WeakMap<PullRequestChanges, Promise<MemoryTexts>>();

export function memoryTextsOf(pull: PullRequestChanges): Promise<MemoryTexts> {
  const read = texts.get(pull) ?? readMemoryTexts(pull);
  texts.set(pull, read);
  return read;
}

/** The entries whose cited code the pull request changes, and which it neither confirms nor supersedes. */
export async function changedByPullRequest(pull: PullRequestChanges): Promise<ChangedCitation[]> {
  // A new file breaks no earlier entry. The pull request's own may cite code that it changed after `finalize`.
  const hasBaselines = pull.delivered.some(({ head }) => head?.session?.entries.some(({ baseline }) => baseline));
  if (pull.codePaths.length === 0 || (pull.editedPaths.length === 0 && !hasBaselines)) return [];
  const code = { ...(await pull.code()), outlines: new Outlines(pull.cache) };
  const entries = await entriesConcerned(pull, code.before, code.after);
  const { git, commonDir } = pull.reader;
  const past =
    git && new PastBaselines(new PathHistory(git, commonDir, pull.head.commit), pull.layout, { isCheckedOut: false });
  const own = new Set(pull.delivered.map(({ sessionId }) => sessionId));
  // An entry with no baseline is compared by all the files that it cites.
  const unmarked = entries.flatMap(({ baseline, citations }) => (baseline ? [] : citations.map(({ ref }) => ref)));
  for (const side of [code.before, code.after]) await side.readAll(unmarked);
  const changes = [];
  for (const entry of entries.filter((one) => !neverGoesStale(one) && !isRetired(one))) {
    const baselines = storedBaselines(entry);
    const view = { code: code.after, outlines: code.outlines };
    const paths = () => citedPaths(code.after, entry.citations, entry.origin.path);
    if (own.has(sourceOf(entry))) {
      // Its code may have changed after it was finalized. A path that is gone has a rule of its own.
      const there = entry.baseline ? paths().filter(({ state }) => state !== "gone") : [];
      const broken = shownCitations(await followCitations(view, entry, there, baselines), baselines).filter(isBroken);
      const wasThere = ({ ref }: Followed) => baselines.some((baseline) => readMark(baseline, ref));
      for (const one of broken.filter(wasThere)) changes.push(describeChange(entry, one));
      continue;
    }
    // The code where the branch began serves as a symbol's baseline. Which lines some numbers meant, only history says.
    const isPlaced = entry.origin.format === "foreign" || sourceOf(entry) !== entry.origin.path;
    const citesLines = () =>
      entry.citations.some(({ ref }) => citedPlaces(entry, ref).some((place) => "first" in place));
    const earlier = !entry.baseline && isPlaced && citesLines() ? await past?.of(entry, paths(), view) : undefined;
    changes.push(...(await changedByBranch(code, entry, earlier ? [...baselines, earlier] : baselines)));
  }
  return changes;
}

const MOST_FILES_READ_AHEAD = 300;

const PATH = /[\p{L}\p{N}_.@+/[\]-]+(?:#[\w.$]*\w)?/gu;

/** Those that cite a file which the pull request edits or deletes, or code that had moved into one. */
async function entriesConcerned(
  pull: PullRequestChanges,
  before: CommitCode,
  after: CommitCode,
): Promise<MemoryEntry[]> {
  const { citedRefs, excerpt } = await memoryTextsOf(pull);
  const { codePaths, editedPaths: existing } = pull;
  await before.readAll(existing.slice(0, MOST_FILES_READ_AHEAD));
  await after.readAll(codePaths.slice(0, MOST_FILES_READ_AHEAD));

  const elsewhere = await refsThatMayBeIn(before, citedRefs(), existing);
  const emptied = codePaths
    .filter((path) => !after.has(path))
    .flatMap(foldersAround)
    .filter((folder) => !after.has(folder));
  const wanted = new Set([...codePaths.flatMap((path) => [path, ...endingsOf(path)]), ...emptied, ...elsewhere]);
  const lastParts = new Set([...wanted].map((ref) => escapeRegExp(ref.slice(ref.lastIndexOf("/") + 1))));
  const mayName = new RegExp([...lastParts].join("|"));
  const isWanted = (word: string) => wanted.has(word.replaceAll(/^[./[]*\/|^\[|[./\]]+$/g, ""));
  const names = (text: string) =>
    mayName.test(text) &&
    (text.length > LONG_TEXT ||
      (text.match(PATH) ?? []).some(
        (word) => word.length > 2 && mayName.test(word) && (isWanted(word) || isWanted(word.replace(/#.*/, ""))),
      ));
  const memory = excerpt(names);
  return memory.citing([...refsAbout(memory.citedRefs(), codePaths), ...elsewhere]);
}

/** A whole file is only looked at for a first sign. Its items are looked at one by one. */
const LONG_TEXT = 1000;

/** The earlier entries that the pull request's sessions supersede or confirm. One that may hold a secret is left out. */
export async function revisitedBy(pull: PullRequestChanges, sessions: readonly Session[]): Promise<RevisitedEntry[]> {
  const entries = sessions.flatMap((session) => (session.marker.state === "abandoned" ? [] : session.entries));
  const references = entries.flatMap(({ id: by, text, supersedes, confirms = [] }) => [
    ...supersedes.map((id) => ({ id, supersededBy: { id: by, text } })),
    ...confirms.map((id) => ({ id, supersededBy: null })),
  ]);
  const earlier = references.filter(({ id }) => !entries.some((entry) => entry.id === id));
  if (earlier.length === 0) return [];
  const ids = earlier.map(({ id }) => id);
  const memory = await memoryWith(pull, ids, await memoryTextsOf(pull));
  const revisited = [];
  for (const { id, supersededBy } of new Map(
    earlier.map((one) => [`${one.id} ${one.supersededBy?.id}`, one]),
  ).values()) {
    const entry = memory.find(id);
    if (!entry || (await anyHoldsSecret([entry.text, supersededBy?.text ?? ""], pull.config.secrets.allow))) continue;
    revisited.push({ id, kind: entry.kind, text: entry.text, supersededBy });
  }
  return revisited;
}

async function memoryWith(pull: PullRequestChanges, ids: readonly string[], texts: MemoryTexts): Promise<Memory> {
  const isStamped = (id: string, text: string) => text.includes(` ${stampFor(id)}`);
  // An item that was typed by hand, or a record, has an id that only parsing gives.
  const areStamped = ids.every((id) => texts.files.some(({ text }) => isStamped(id, text)));
  const hasTyped = (text: string) => !areStamped && (!text.includes("<!-- memnyx ") || text.search(/^[-*+] /gm) > 0);
  const memory = texts.excerpt((text) => ids.some((id) => text.includes(id)) || hasTyped(text));
  if (!texts.isIndexed || ids.every((id) => memory.find(id))) return memory;
  // The index lacks a folded entry whose line was deleted, but its session still has it.
  return memoryWith(pull, ids, await readMemoryTexts(pull, { mayUseIndex: false }));
}
