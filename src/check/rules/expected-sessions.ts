import { rescueCommand } from "../../delivery/judging/advice.js";
import { PICKED_FROM } from "../../git/history/commits.js";
import type { Finding } from "../../model/finding.js";
import { isMaintenanceBranch } from "../../model/naming.js";
import { containsSession, knownIds, parseCopy, type Session } from "../../model/session/session.js";
import type { SessionRecord } from "../../store/journal.js";
import { shellWord } from "../../text/shell.js";
import { deletionOf } from "../pull-request/origin.js";
import type { PullRequestChanges } from "../pull-request/pull-request.js";
import { findTies, type Tie } from "../pull-request/ties.js";
import { notFinalized } from "./own-sessions.js";
import { type CheckRule, notJudged, type RuleFinding, reporter } from "./rule.js";

const report = reporter({ "session-missing": "error" });

/** A session that a note or this clone's journal ties to the commits must have its file among them. */
export const expectedSessions: CheckRule = { needsHistory: ["session-missing"], judgeWhole };

async function judgeWhole(pull: PullRequestChanges): Promise<RuleFinding[]> {
  const { ties, isComplete } = await findTies(pull);
  const findings: RuleFinding[] = [];
  for (const tie of ties) findings.push(...(await judgeTie(pull, tie)));
  if (!isComplete) {
    const reason = "Without git, work that was cherry-picked from another branch's session is not recognised.";
    return [...findings, notJudged(["session-missing"], reason, "Install git.")];
  }
  if (ties.length > 0 || pull.codePaths.length === 0) return findings;
  const hint =
    "`git memnyx notes sync`, or `notes.push` in .memnyxrc, shares notes. Without them, --require is the guarantee.";
  return [notJudged(["session-missing"], "No note and no journal here knows these commits.", hint, { quiet: true })];
}

async function judgeTie(pull: PullRequestChanges, { id, record, source, through }: Tie): Promise<Finding[]> {
  const known = pull.journal.get(id);
  if (source === undefined || known?.state === "abandoned" || known?.closedAs !== undefined) return [];
  const path = pull.layout.session(id);
  const copy = pull.files.find((file) => file.path === path)?.head?.session;
  const latest = record?.state === "finalized" ? parseCopy(record.text, id, path) : undefined;
  if (copy?.marker.state === "finalized" && latest && !containsSession(copy, latest))
    return [behindJournal(pull, copy, latest)];
  if (await isAccountedFor(pull, id, record)) return [];

  // A backport takes a copy of the code, and leaves the session to the work's own pull request.
  if (through.length > 0 && [pull.head, pull.base].some(({ branch }) => isMaintenanceBranch(branch))) return [];
  if ((await pull.reader.headers(through)).some(({ message }) => message.includes(PICKED_FROM))) {
    const message = `The work of session ${id} was cherry-picked here with -x, and its file was not.`;
    const hint = `A backport needs nothing more. Otherwise run ${rescueCommand(id, pull.head.branch ?? "BRANCH")} and push.`;
    return [report("session-missing", { path, message, hint, severity: "warning" })];
  }
  const message = `By ${source}, session ${id} belongs to these commits, and its file is not among them.`;
  return [record?.state === "open" ? notFinalized(pull, { id, path }) : missing(pull, id, path, message)];
}

/** A file that the head or the base has needs no delivery. Nor does one that a commit deleted on purpose. */
async function isAccountedFor(
  pull: PullRequestChanges,
  id: string,
  record: SessionRecord | undefined,
): Promise<boolean> {
  const path = pull.layout.session(id);
  const isIn = (changes: readonly { path: string }[]) => changes.some((change) => change.path === path);
  if (isIn(pull.onBase) || pull.files.some((file) => file.path === path && file.head)) return true;
  if (!pull.commits.some(({ changes }) => isIn(changes))) return (await pull.code()).after.has(path);
  const range = { since: pull.base.commit, tip: pull.head.commit };
  return !record || (await deletionOf(pull, id, range)) !== "with reverted code";
}

/** The committed copy lacks entries, or has one that was removed here, as by `forget`. */
function behindJournal(pull: PullRequestChanges, copy: Session, latest: Session): Finding {
  const { id, path } = copy;
  const known = knownIds(copy);
  if (latest.entries.some((entry) => !known.has(entry.id))) {
    return missing(pull, id, path, `This clone's journal has entries of session ${id} that the commits lack.`);
  }
  return report("session-missing", {
    path,
    message: `An entry was removed from session ${id} in this clone, and the commits still deliver it.`,
    hint: `Commit the removal: \`git commit -m 'docs(sessions): remove an entry' -- ${shellWord(path)}\``,
  });
}

function missing(pull: PullRequestChanges, id: string, path: string, message: string): Finding {
  const abandon = `git memnyx abandon ${shellWord(id)} && git memnyx notes sync`;
  const hint = `In the clone that has it, run ${rescueCommand(id, pull.head.branch ?? "BRANCH")} and push, or give it up with \`${abandon}\`.`;
  return report("session-missing", { path, message, hint });
}
