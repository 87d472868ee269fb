import { mkdirSync } from "node:fs";
import { dirname, posix } from "node:path";
import { callerFrom } from "../../agents/caller.js";
import type { Refs } from "../../git/refs.js";
import { writeFrontMatter } from "../../markdown/front-matter.js";
import { folderSessionPath } from "../../model/layout.js";
import { folderSessionId } from "../../model/naming.js";
import { FORMAT } from "../../model/session/marker.js";
import { asNarrative } from "../../model/session/narrative.js";
import { reparse } from "../../model/session/session.js";
import { pathWithin } from "../../store/paths.js";
import { renamePath } from "../../store/retry.js";
import { timestamp } from "../../text/time.js";
import { placeOf } from "../places.js";
import { isAnotherAgents } from "../records.js";
import type { Ownership, ScopeWithoutStore, SessionStore } from "../session-store.js";
import { memoryInNoCommit } from "./committed-memory.js";
import { NO_HISTORY } from "./file-history.js";
import { NO_PULL_REQUEST } from "./pull-request.js";

const NO_BRANCHES: Refs = { branches: [], defaultBranch: undefined, defaultTips: [] };

/** A workspace's scope outside git. A session's file is in `sessions/active/` while it is open, and in `sessions/` afterwards. */
export function folderStore(scope: ScopeWithoutStore): SessionStore {
  const { env, here, layout, apply } = scope;
  return {
    ...NO_HISTORY,
    committed: memoryInNoCommit(scope, here.root),
    ownership: ownedByWriter(scope),
    program: "memnyx",
    hasOptedIn: () => true,
    catchUp() {},
    rootOf: () => here.root,
    checkouts: () => [here],
    refs: () => NO_BRANCHES,
    isBranchName: () => false,
    lookUpPullRequest: () => NO_PULL_REQUEST,
    begin({ workstream }) {
      const openedAt = timestamp(env.now());
      const id = folderSessionId(openedAt, workstream, env.randomHex(6));
      return {
        opening: { id, openedAt, base: null, ...placeOf(scope) },
        marker: { session_id: id, state: "open", started_at: openedAt, workstream_slug: workstream },
      };
    },
    followBranches() {},
    leaveReusedBranches() {},
    inOwnForm(session) {
      if (session.marker.state === "finalized") return asNarrative(session);
      return reparse(session, writeFrontMatter(session.text, { format: FORMAT, state: "open" }));
    },
    shelve(_lock, id, state) {
      const path = folderSessionPath(id, state === "open");
      const [from, to] = [pathWithin(here.root, layout.session(id)), pathWithin(here.root, path)];
      if (from === to) return path;
      apply(() => {
        mkdirSync(dirname(to), { recursive: true });
        renamePath(from, to);
      });
      return path;
    },
    whereabouts: (path) => `it is in ${posix.dirname(path)}/`,
  };
}

/** Many agents work in a plain folder, so a session is nobody's until an agent starts, resumes or writes to it. */
function ownedByWriter({ env }: ScopeWithoutStore): Ownership {
  const caller = callerFrom(env.variables)?.sessionId;
  return {
    mayWrite: (record) => !isAnotherAgents(env, record),
    // A marker with no `format` key is another tool's.
    mayResume: ({ callers, text }) => (callers.length > 0 ? callers.includes(caller ?? "") : /^format: /m.test(text)),
    // Once an agent has begun, the others' sessions are only listed as active.
    isOffered: (id, { hasBegun, session }) => !hasBegun || id === session,
    lastAgent: () => undefined,
    async onArrival() {},
  };
}
