import { readNote } from "../../model/session/note.js";
import type { SessionRecord } from "../../store/journal.js";
import { isMeantForHead } from "./origin.js";
import type { PullRequestChanges } from "./pull-request.js";

/** What says that a session belongs to the pull request's commits. */
export interface Tie {
  id: string;
  /** The journal or a note, in words. Undefined where every note calls the session abandoned. */
  source: string | undefined;
  /** Set where it is the journal. */
  record?: SessionRecord;
  /** The commits that carry its work. None for a session that is meant for this branch anyway. */
  through: string[];
}

const JOURNAL = "this clone's journal";

/** `isComplete` is false where there is no git to recognise copies of a session's work. */
export async function findTies(pull: PullRequestChanges): Promise<{ ties: Tie[]; isComplete: boolean }> {
  const live = pull.journal.live().filter(({ state, entries }) => state !== "open" || entries > 0);
  const meant = live.filter((record) => isMeantForHead(pull, record));
  const carried = await tiesByWork(
    pull,
    live.filter((record) => !meant.includes(record)),
  );
  const ties: Tie[] = [
    ...(await tiesByNotes(pull)),
    ...(carried ?? []),
    ...meant.map((record) => ({ id: record.id, source: JOURNAL, record, through: [] })),
  ];
  // Of a session's ties, the last one counts.
  return { ties: [...new Map(ties.map((tie) => [tie.id, tie])).values()], isComplete: carried !== undefined };
}

async function tiesByNotes({ reader, commits }: PullRequestChanges): Promise<Tie[]> {
  const ties = new Map<string, Tie>();
  for (const [commit, note] of await reader.notes(commits.map(({ id }) => id))) {
    for (const { id, abandoned } of readNote(note)) {
      const { source, through = [] } = ties.get(id) ?? {};
      const own = abandoned ? undefined : `the note on ${commit.slice(0, 10)}`;
      ties.set(id, { id, source: source ?? own, through: [...through, commit] });
    }
  }
  return [...ties.values()];
}

async function tiesByWork(pull: PullRequestChanges, records: readonly SessionRecord[]): Promise<Tie[] | undefined> {
  const touched = new Set(pull.codePaths);
  const present = new Set(pull.files.map(({ sessionId }) => sessionId));
  const suspects = records.filter(({ id, work }) => !present.has(id) && work?.paths.some((path) => touched.has(path)));
  if (suspects.length === 0) return [];

  const commits = pull.commits.filter(({ parents }) => parents.length < 2).map(({ id }) => id);
  const patches = await pull.reader.patchIds(commits, pull.layout.dir);
  if (!patches) return undefined;
  return suspects.flatMap((record) => {
    const work = new Set([...(record.work?.patches ?? []), record.work?.whole]);
    const through = [...patches].flatMap(([commit, patch]) => (work.has(patch) ? [commit] : []));
    return through.length > 0 ? [{ id: record.id, source: JOURNAL, record, through }] : [];
  });
}
