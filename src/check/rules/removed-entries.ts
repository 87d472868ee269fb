import { displayName } from "../../git/refs.js";
import { containsSession, parseCopy, removedIds, type Session } from "../../model/session/session.js";
import { type MemoryFile, namesHead } from "../pull-request/memory-files.js";
import { isMeantForHead, originBranches } from "../pull-request/origin.js";
import type { PullRequestChanges } from "../pull-request/pull-request.js";
import { takeCopyCommand } from "./conflicts.js";
import { type CheckRule, reporter } from "./rule.js";

const report = reporter({ "inherited-session": "warning" });

/** Where entries were removed. `copy` is that branch's version of the session. */
interface Removal {
  place: string;
  ids: ReadonlySet<string>;
  copy?: Session;
}

/** An older copy of another branch's session has the entries that were removed there since. */
export const removedEntries: CheckRule = {
  needsHistory: [],
  async judgeFile(pull, file) {
    const session = file.head?.session;
    if (!session) return [];
    for (const { place, ids, copy } of await removalsFrom(pull, file, session)) {
      const back = session.entries.filter(({ id }) => ids.has(id));
      if (!back[0]) continue;
      const { path } = session;
      const message = `This copy of session ${session.id} would bring back what was removed from ${place}: ${back.map(({ id }) => id).join(", ")}.`;
      const hint =
        copy && containsSession(copy, session)
          ? takeCopyCommand(place, path)
          : "Delete each one's list item, leave the front matter as it is, and commit the file.";
      return [report("inherited-session", { path, line: back[0].start + 1, message, hint })];
    }
    return [];
  },
};

async function removalsFrom(
  pull: PullRequestChanges,
  { fork, base }: MemoryFile,
  session: Session,
): Promise<Removal[]> {
  if (base) {
    // Two copies with no common version conflict. And a merge keeps a removal that the base made after the fork.
    if (!fork?.session || !base.session) return [];
    const atFork = new Set(fork.session.entries.map(({ id }) => id));
    const ids = new Set([...removedIds(base.session)].filter((id) => !atFork.has(id)));
    return [{ place: pull.base.name, ids, copy: base.session }];
  }
  if (namesHead(session, pull)) return [];
  const onBranches = (await originBranches(pull, session)).flatMap(({ branch, copy }) =>
    copy ? [{ place: displayName(branch), ids: removedIds(copy), copy }] : [],
  );
  const record = pull.journal.get(session.id);
  // `session-missing` compares the journal with the branches that a session is meant for.
  if (record && isMeantForHead(pull, record)) return onBranches;
  const latest = parseCopy(record?.text, session.id, session.path);
  const ids = new Set([...pull.journal.forgotten(), ...(latest ? removedIds(latest) : [])]);
  return [...onBranches, { place: "this clone's journal", ids }];
}
