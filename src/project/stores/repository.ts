import { agentWorktreeName } from "../../agents/profiles.js";
import { callerFromTranscripts } from "../../agents/transcripts.js";
import { type Refs, readRefs } from "../../git/refs.js";
import { catchUp } from "../../git/repository.js";
import { listWorktrees } from "../../git/worktrees.js";
import { sessionId } from "../../model/naming.js";
import { DETACHED, type NewMarker } from "../../model/session/marker.js";
import { isFolder } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import { localMemoryOf, writeHint } from "../../store/state.js";
import { dateOf } from "../../text/time.js";
import { newOpening, placeOf, rememberedDefaultBranch } from "../places.js";
import { pullRequestFacts } from "../pull-request-facts.js";
import type { RepositoryScope } from "../scope.js";
import type { Ownership, ScopeWithoutStore, SessionStart, SessionStore } from "../session-store.js";
import { memoryInCommits, memoryInNoCommit } from "./committed-memory.js";
import { historyInGit, NO_HISTORY } from "./file-history.js";
import { followBranches } from "./follow-branches.js";
import { lookUpPullRequest, NO_PULL_REQUEST } from "./pull-request.js";
import { leaveReusedBranches } from "./reused-branches.js";

/** Sessions are files in the work tree, and commits carry them. Each belongs to a branch. */
export function repositoryStore(scope: ScopeWithoutStore<RepositoryScope>): SessionStore {
  const { repository, config, layout, journal, stateDir, env } = scope;
  function refs(): Refs {
    const hints = { configured: config.defaultBranch, remembered: rememberedDefaultBranch(scope) };
    const found = readRefs(repository.git, hints);
    const name = found.defaultBranch;
    if (name) journal.applyInGitDir(() => writeHint(stateDir, "default-branch", name));
    return found;
  }
  return {
    ...historyInGit(scope),
    committed: memoryInCommits(scope, refs),
    ownership: ownedByWorktree(scope),
    program: "git memnyx",
    hasOptedIn: () => isFolder(pathWithin(repository.root, layout.dir)),
    catchUp: () => catchUp(repository, env),
    rootOf: ({ root }) => root,
    checkouts: () => listWorktrees(repository),
    refs,
    isBranchName: (name) =>
      !name.startsWith("-") && repository.git.ask(["check-ref-format", `refs/heads/${name}`]) !== undefined,
    lookUpPullRequest: (known = refs()) => lookUpPullRequest(scope, known),
    begin: (start) => beginOnBranch(scope, start),
    followBranches,
    leaveReusedBranches,
    inOwnForm: (session) => session,
    shelve: (_lock, id) => layout.session(id),
    whereabouts: () => "memory is kept in this clone only",
  };
}

/** After `init --local`: sessions still belong to branches, but their files are in the git directory. */
export function localStore(scope: ScopeWithoutStore<RepositoryScope>): SessionStore {
  const root = localMemoryOf(scope.stateDir);
  const committed = memoryInNoCommit(scope, root);
  return {
    ...repositoryStore(scope),
    ...NO_HISTORY,
    committed,
    hasOptedIn: () => true,
    rootOf: () => root,
    lookUpPullRequest: () => NO_PULL_REQUEST,
  };
}

/** The session is the one that the hook opened, if it did. */
function beginOnBranch(scope: ScopeWithoutStore, { refs, pullRequest, previous }: SessionStart) {
  const { journal, here } = scope;
  const place = placeOf(scope);
  const opened = journal.opening(place);
  const isUnused =
    opened && !journal.liveIds().some((id) => id.endsWith(opened.id.slice(-7))) && !journal.has(opened.id);
  const opening = isUnused ? opened : newOpening(scope);
  // A hook uses no network, so the pull request can join the name only now, before there is a folder.
  const facts = { worktreeName: agentWorktreeName(here.root), branch: here.branch, pullRequest };
  const id = pullRequest ? sessionId(dateOf(opening.openedAt), facts, opening.id.slice(-6)) : opening.id;
  const marker: NewMarker = {
    session_id: id,
    state: "open",
    branch: place.branch ?? DETACHED,
    started_at: opening.openedAt,
    ...pullRequestFacts(previous ?? {}, refs, place.branch, pullRequest),
    project_slug: previous?.project_slug,
    workstream_slug: previous?.workstream_slug,
    follows: previous?.session_id,
  };
  return { opening: { ...opening, ...place, id }, marker };
}

/** In a repository, a worktree has one agent at a time. Whoever works there has its open session. */
function ownedByWorktree({ here, env }: ScopeWithoutStore): Ownership {
  return {
    mayWrite: () => true,
    mayResume: () => true,
    isOffered: () => true,
    lastAgent: () => callerFromTranscripts(here.root, env.variables),
    onArrival: (claim) => claim(),
  };
}
