import { readBlobs, readVersions } from "../../git/objects.js";
import { parseRefUpdates, type RefUpdate } from "../../git/push.js";
import { listFiles } from "../../git/trees.js";
import { sameText } from "../../markdown/lines.js";
import { stampFor } from "../../model/naming.js";
import { durablePaths } from "../../model/shared/fold-input.js";
import { placeOf, rememberedDefaultBranch } from "../../project/places.js";
import type { RepositoryScope } from "../../project/scope.js";
import { keepHandEdits } from "../../sessions/hand-edits.js";
import { leftBehindWarnings } from "../../sessions/left-behind.js";
import type { SessionRecord } from "../../store/journal.js";
import { unpushedWarning } from "../judging/advice.js";
import type { HookOutcome } from "./outcome.js";
import { type PushContents, readPush } from "./push-contents.js";

const BYPASS = "To push as it is, once: `MEMNYX=0 git push`.";

/** Judges the refs of a push. A push with no new memory is ruled on here, without loading a parser. */
export function beforePush(scope: RepositoryScope, remote: string, input: string): Promise<HookOutcome> {
  return unlessSecret(scope, remote, input, (updates, contents) => judgeMemory(scope, remote, updates, contents));
}

/** Stops a push whose memory holds a secret, and leaves any other to `judge`. */
export async function unlessSecret(
  scope: RepositoryScope,
  remote: string,
  input: string,
  judge?: (updates: RefUpdate[], contents: PushContents) => Promise<HookOutcome>,
): Promise<HookOutcome> {
  const updates = parseRefUpdates(input, scope.repository);
  if (updates.length === 0) return { lines: [] };
  const contents = readPush(scope, remote, updates);
  const { outgoing } = contents;
  const secrets =
    outgoing.length > 0 ? await (await import("./outgoing-secrets.js")).outgoingSecrets(scope, outgoing) : [];
  if (secrets.length > 0) return { lines: [...secrets, `Push stopped. ${BYPASS}`], stop: true };
  return judge?.(updates, contents) ?? { lines: [] };
}

async function judgeMemory(
  scope: RepositoryScope,
  remote: string,
  updates: RefUpdate[],
  contents: PushContents,
): Promise<HookOutcome> {
  const lines = (await keepHandEdits(scope, [scope.repository])).map(({ error }) => `${error.message} ${error.hint}`);
  const toBranches = updates.filter(({ branch }) => branch !== undefined);
  const { unpushed, doubtful } = sortSessions(scope, toBranches, contents);
  const verdict =
    doubtful.size > 0
      ? await (await import("./verify-push.js")).verifyPush(scope, remote, toBranches, doubtful)
      : undefined;
  const waiting = unpushed.filter(({ id }) => !doubtful.has(id));
  lines.push(...(verdict?.lines ?? []), ...waiting.map(({ id, entries }) => unpushedWarning(id, entries)));
  lines.push(...toBranches.flatMap(({ source }) => leftBehindWarnings(scope, source)));
  if (contents.outgoing.length > 0) lines.push(...toBranches.flatMap((update) => forgottenWarnings(scope, update)));
  const isMissingMemory = verdict?.isMissingMemory || waiting.length > 0;
  if (verdict?.rescued) {
    return {
      lines: [
        ...lines,
        "Push stopped, because a commit cannot join a push in flight: push again. (`MEMNYX=0 git push` skips this check.)",
      ],
      stop: true,
    };
  }
  if (isMissingMemory && scope.config.prePush === "strict") {
    return { lines: [...lines, `Push stopped, because \`prePush\` is strict. ${BYPASS}`], stop: true };
  }
  return { lines };
}

/** `unpushed`: open, with entries that stay behind. `doubtful`: only a survey can tell. The rest is no concern of this push. */
function sortSessions(
  scope: RepositoryScope,
  updates: RefUpdate[],
  { outgoing, touches }: PushContents,
): { unpushed: SessionRecord[]; doubtful: Set<string> } {
  const { journal, layout, repository } = scope;
  const { worktree } = placeOf(scope);
  const records = journal
    .live()
    .filter(({ state, entries }) => state === "finalized" || (state === "open" && entries > 0));
  const expected = records.flatMap((record) =>
    updates
      .filter((update) => isMeantFor(record, update, worktree) || record.work?.paths.some(touches))
      .map(({ commit }) => ({ record, file: `${commit}:${layout.session(record.id)}` })),
  );
  const copies = readBlobs(
    repository.git,
    expected.map(({ file }) => file),
  );
  const missing = new Set(
    expected.filter(({ record, file }) => !sameText(copies.get(file), record.text)).map(({ record }) => record),
  );
  const sent = new Set(outgoing.flatMap(({ changes }) => changes.map(({ path }) => layout.sessionAt(path))));
  const doubtful = records.filter(
    (record) => sent.has(record.id) || (missing.has(record) && record.state === "finalized"),
  );
  return {
    unpushed: [...missing].filter(({ state }) => state === "open"),
    doubtful: new Set(doubtful.map(({ id }) => id)),
  };
}

function isMeantFor(
  { branch, worktree, target, rescuedTo }: SessionRecord,
  update: RefUpdate,
  pushedFrom: string,
): boolean {
  if (branch === null && update.source === undefined && worktree === pushedFrom) return true;
  return [branch, target, ...(rescuedTo ?? [])].some(
    (name) => name && (name === update.source || name === update.branch),
  );
}

/** Another clone may have folded an entry before this one forgot it. Only a fold may then change shared memory. */
function forgottenWarnings(scope: RepositoryScope, { branch, commit }: RefUpdate): string[] {
  const { journal, layout } = scope;
  const forgotten = branch === rememberedDefaultBranch(scope) ? [...journal.forgotten()] : [];
  if (forgotten.length === 0) return [];
  const { git } = scope.repository;
  const paths = durablePaths({ layout, list: (folder) => [...listFiles(git, commit, folder).keys()] });
  const at = readVersions(git, [commit], paths);
  return paths.flatMap((path) =>
    forgotten
      .filter((id) => at(commit, path)?.includes(stampFor(id)))
      .map((id) => `${path} still has ${id}, which you forgot. \`git memnyx fold\` takes it out.`),
  );
}
