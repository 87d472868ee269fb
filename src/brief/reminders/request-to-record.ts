import { dirname, join } from "node:path";
import type { CommandEvent } from "../../agents/call-log.js";
import type { AgentRun } from "../../agents/runs.js";
import { type ChangedCitation, confirmOrSupersede } from "../../freshness/branch-changes.js";
import { changedOnThisBranch } from "../../freshness/on-this-branch.js";
import { subjectMade } from "../../git/history/reflog.js";
import { codeHistoryOf } from "../../project/history/code-history.js";
import type { Scope } from "../../project/scope.js";
import { readOwnMemory } from "../../sources/all.js";
import { changedAt } from "../../store/probes.js";
import { count, printable, quoted } from "../../text/display.js";
import { LEAD } from "./wording.js";

/** With the reminders' allowance, this keeps all that follows the brief within 6,000 characters. */
const MOST_CHARACTERS = 900;

const OPENING = `${LEAD}before you stop, consider whether this work taught something that the next session would need.`;
const CLOSING = 'If there is nothing to keep, say "nothing to keep" and stop. This is asked only once.';

/** What to ask of an agent that is about to stop. Undefined unless there is evidence that it has something to record. */
export async function requestToRecord(
  scope: Scope,
  run: AgentRun,
  events: readonly CommandEvent[],
): Promise<string | undefined> {
  const commits = commitsMadeIn(scope, run);
  const recovered = events.flatMap(({ what, fingerprint }) => {
    const failure =
      what === "passed" && events.findLast((one) => one.what === "failed" && one.fingerprint === fingerprint);
    return failure ? [failure] : [];
  });
  const reverts = [
    ...events.filter(({ what }) => what === "reverted"),
    ...commits.filter(({ message }) => message.startsWith("revert")).map(({ time }) => ({ label: "git revert", time })),
  ];
  const recordedAt = commits.length + recovered.length + reverts.length > 0 ? await lastRecordedAt(scope) : 0;
  // What was followed by an entry is taken to be in it.
  const unrecorded = <T extends { time: number }>(all: T[]) => all.findLast(({ time }) => time > recordedAt);
  const [failure, revert] = [unrecorded(recovered), unrecorded(reverts)];
  const hasRecorded = recordedAt >= Math.floor(run.startedAt / 1000);

  const remember = (kind: string, more = "") => `\`git memnyx remember "TEXT" --kind ${kind} --why "REASON"${more}\``;
  const evidence = [
    ...describeChanges(await citedCodeChangedIn(scope, run)),
    failure &&
      `\`${failure.label}\` failed and later passed. For the cause and the way round: ${remember("pitfall", ' --when "ERROR TEXT"')}`,
    revert && `You undid work with \`${revert.label}\`. For what did not work: ${remember("pitfall")}`,
    commits.length > 0 &&
      !hasRecorded &&
      `You made ${count(commits.length, "commit")} and recorded nothing. For a choice that the code does not explain: ${remember("decision")}`,
  ];
  let room = MOST_CHARACTERS - OPENING.length - CLOSING.length - 1;
  const lines = evidence.flatMap((line) => {
    if (!line || line.length + 3 > room) return [];
    room -= line.length + 3;
    return `- ${line}`;
  });
  return lines.length > 0 ? printable([OPENING, ...lines, CLOSING].join("\n")) : undefined;
}

/** By the reflog, which tells them from commits that were pulled or switched to. */
function commitsMadeIn(scope: Scope, { head, startedAt }: AgentRun) {
  if (!scope.here.head || scope.here.head === head) return [];
  const log = codeHistoryOf(scope).moves();
  const since = log.filter(({ time }) => time >= Math.floor(startedAt / 1000));
  // The reflog counts in seconds, so the run's first second may have older entries.
  const before = since.findIndex(({ commit, time }) => commit === head && time <= Math.floor(startedAt / 1000));
  const isOwn = ({ message }: (typeof log)[number]) => !/^(memnyx|commit \(amend\))/.test(message);
  return (before < 0 ? since : since.slice(0, before)).filter(
    (entry) => subjectMade(entry) !== undefined && isOwn(entry),
  );
}

/** When the latest entry of this branch's sessions was recorded, in seconds since 1970. */
async function lastRecordedAt(scope: Scope): Promise<number> {
  const hits = (await readOwnMemory(scope)).search(
    { includeMisses: true, now: scope.env.now().getTime() },
    {
      limit: 20,
      order: "time",
      accepts: ({ unmerged, format }) => !unmerged && (format === "session" || format === "private"),
    },
  );
  const latest = [...hits].find(({ origin }) => origin.reach !== "ahead");
  return Math.floor((latest?.time ?? 0) / 1000);
}

/** What the branch had changed before the run began is not its doing. */
async function citedCodeChangedIn(scope: Scope, { startedAt }: AgentRun): Promise<ChangedCitation[]> {
  const lastChange = (path: string): number =>
    changedAt(path) ?? (dirname(path) === path ? 0 : lastChange(dirname(path)));
  return (await changedOnThisBranch(scope)).filter(({ path }) => lastChange(join(scope.here.root, path)) >= startedAt);
}

function describeChanges([first, ...rest]: readonly ChangedCitation[]): string[] {
  if (!first) return [];
  const others = new Set(rest.map(({ entry }) => entry).filter((entry) => entry !== first.entry)).size;
  const more =
    others > 0 ? ` \`git memnyx recall --diff\` shows ${count(others, "more such entry", "more such entries")}.` : "";
  const what = `You ${first.state === "gone" ? "removed" : "changed"} ${quoted(first.ref, 100)}, which this ${first.kind} cites: "${quoted(first.text, 100)}"`;
  return [`${what}. ${confirmOrSupersede({ id: first.entry, kind: first.kind })}${more}`];
}
