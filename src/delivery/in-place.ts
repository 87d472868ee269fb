import { localBranch } from "../git/refs.js";
import { isEmptySession, parseSession, type Session, wasClosedByAnotherTool } from "../model/session/session.js";
import { homeOf } from "../project/places.js";
import { type Locked, type Scope, withScopeLock } from "../project/scope.js";
import { readSessionFile, writeMemoryFile } from "../project/session-files.js";
import { sessionIdsHere } from "../sessions/find.js";
import { keepHandEdits } from "../sessions/hand-edits.js";
import { problemsOf } from "../sessions/notice.js";
import { saveSession, withParsedText } from "../sessions/save.js";
import { type FoldResult, filesOnDisk, foldResult, type PlannedFold, planFoldOf, planFoldOfAll } from "./foldable.js";
import { type DeliveryVerdict, VERDICTS } from "./judging/verdict.js";
import { openedSessions } from "./opened-sessions.js";
import type { SessionDelivery, Transport } from "./transport.js";

/** With `--local`, and in a plain folder, nothing travels: a session has landed once it is finalized and folded. */
export const IN_PLACE: Transport = {
  requireReady() {},
  setUpWarnings: () => [],
  commit: async (scope, tracked) => ({ sessions: [saveSession(scope, tracked)], commit: undefined }),
  async commitFinalized(scope, { record, session }) {
    const closed = record.state === "open" ? scope.store.inOwnForm(session) : session;
    return { sessions: [saveSession(scope, { record, session: closed })], commit: undefined };
  },
  isFoldDue: () => true,
  fold: (scope, session) => foldOnDisk(scope, planFoldOf(scope, filesOnDisk(scope), [session])),
  async foldAll(scope) {
    const isReady = (session: Session) => session.marker.state === "finalized" && !wasClosedByAnotherTool(session);
    return foldOnDisk(scope, await planFoldOfAll(scope, filesOnDisk(scope), isReady));
  },
  findElsewhere: async () => undefined,
  async deliveries(scope, { all }) {
    const { journal, layout } = scope;
    const problems = await keepHandEdits(scope, scope.store.checkouts());
    const ids = new Set([...journal.liveIds(), ...journal.live().map(({ id }) => id)]);
    // A plain folder's records are only a view of its files, on no branch, and need no tidying.
    if (journal.live().some(({ base, branch }) => base !== null || branch !== null)) await withScopeLock(scope, tidy);
    const sessions: SessionDelivery[] = [];
    for (const id of new Set([...ids, ...(all ? sessionIdsHere(scope) : [])])) {
      const record = journal.get(id);
      const read = () => {
        const session = parseSession(record?.text ?? readSessionFile(scope, id) ?? "", id, layout.session(id));
        sessions.push({ id, session, record, ...verdictInPlace(scope, session) });
      };
      problems.push(...(await problemsOf(id, read)));
    }

    return { sessions: [...sessions, ...(all ? openedSessions(scope) : [])], problems };
  },
};

export function foldOnDisk(scope: Locked, planned: PlannedFold): FoldResult {
  for (const [path, text] of planned.files) writeMemoryFile(scope, path, text);
  return foldResult(planned);
}

function verdictInPlace({ store }: Scope, session: Session): DeliveryVerdict {
  if (session.marker.state === "abandoned") return VERDICTS.abandoned;
  if (isEmptySession(session)) return VERDICTS.empty;
  return {
    delivery: session.marker.state === "open" ? "uncommitted" : "landed",
    reason: store.whereabouts(session.path),
  };
}

/** Follows renamed branches, and closes the records that are done with, so that no hook reads them again. */
function tidy(scope: Locked): void {
  const refs = scope.store.refs();
  scope.store.followBranches(scope, refs);
  for (const record of scope.journal.live()) {
    const { delivery } = verdictInPlace(scope, withParsedText(scope, record).session);
    const isLeft = !homeOf(scope, record) && !localBranch(refs, record.branch);
    if (delivery === "landed" || delivery === "abandoned" || (delivery === "empty" && isLeft)) {
      scope.journal.save({ ...record, closedAs: delivery });
    }
  }
}
