import { withProgress } from "../env.js";
import { listRemotes } from "../git/refs.js";
import { requireHead, requireIdle } from "../git/repository.js";
import { parseCopy } from "../model/session/session.js";
import { placeOf } from "../project/places.js";
import { type RepositoryScope, withScopeLock } from "../project/scope.js";
import { sessionFilesAt } from "../project/session-files.js";
import { sessionNamed } from "../sessions/choose.js";
import { withParsedText } from "../sessions/save.js";
import { isAt, type SessionRecord } from "../store/journal.js";
import { commitFinalized } from "./commit-finalized.js";
import { filesHere, foldCommitted, foldHere } from "./commit-fold.js";
import { commitSessions, ownDestination } from "./commit-sessions.js";
import { planFoldOf } from "./foldable.js";
import { deliveryWarnings } from "./judging/advice.js";
import { recordOf } from "./judging/judge.js";
import { type Survey, survey } from "./judging/survey.js";
import { VERDICTS } from "./judging/verdict.js";
import { openedSessions } from "./opened-sessions.js";
import type { SessionDelivery, Transport } from "./transport.js";
import { missingHookWarnings } from "./wiring/route.js";

export const BY_COMMITS: Transport<RepositoryScope> = {
  requireReady({ repository }, command) {
    requireIdle(repository, command);
    if (!repository.managedBy) requireHead(repository);
  },
  setUpWarnings: missingHookWarnings,
  commit(scope, tracked, verb, command) {
    return commitSessions(scope, ownDestination(scope, scope.store.refs(), tracked.record, command), [tracked], verb);
  },
  commitFinalized,
  isFoldDue(scope, record, asked) {
    const { config, repository, journal } = scope;
    if (!isAt(record, placeOf(scope)) || journal.readOnly) return false;
    if (asked || config.fold !== "auto") return asked || config.fold === "finalize";
    // With a remote, a commit made on the default branch may yet move to a pull request, and would conflict there.
    return listRemotes(repository.git).length === 0;
  },
  fold(scope, session) {
    const files = filesHere(scope);
    return foldHere(scope, files, planFoldOf(scope, files, [session]));
  },
  foldAll: foldCommitted,
  async findElsewhere(scope, wanted) {
    const { sessions, snapshot } = await survey(scope);
    const judged = sessionNamed(wanted, sessions);
    return judged && recordOf(judged, snapshot);
  },
  async deliveries(scope, { all, ...options }) {
    const found = await withScopeLock(scope, (locked) => survey(locked, options));
    const judged = found.sessions.map((one) => ({ ...one, advice: deliveryWarnings(one) }));
    return { sessions: [...judged, ...(all ? finishedSessions(scope, found) : [])], problems: found.problems };
  },
};

/** The default branch's own copies, then the journal's closed records, then what hooks have opened. */
function finishedSessions(scope: RepositoryScope, { snapshot }: Survey): SessionDelivery[] {
  const { layout, journal, env } = scope;
  const copies = [...new Set(snapshot.defaultCommits)].flatMap((tip) => [...sessionFilesAt(scope, tip)]);
  const landed = Array.from(withProgress(copies, "reading sessions", env.progress), ([id, bytes]): SessionDelivery => {
    const session = parseCopy(bytes?.toString(), id, layout.session(id));
    if (!session) return { id, delivery: "landed", reason: `${VERDICTS.landed.reason}, and cannot be read` };
    if (session.marker.state === "abandoned") return { id, session, ...VERDICTS.abandoned };
    return { id, session, record: journal.get(id), ...VERDICTS.landed };
  });
  const closed = journal.closed().filter(({ id }) => !snapshot.landed.has(id));
  const verdictOf = ({ closedAs = "landed" }: SessionRecord) => VERDICTS[closedAs === "landed" ? "removed" : closedAs];
  return [
    ...landed,
    ...closed.map((record) => ({ id: record.id, ...withParsedText(scope, record), ...verdictOf(record) })),
    ...openedSessions(scope),
  ];
}
