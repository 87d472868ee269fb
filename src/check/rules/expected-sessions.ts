import type { Finding } from "../../model/finding.js";
import { readNote } from "../../model/session/note.js";
import { holds, knownIds, parseCopy, type Session } from "../../model/session/session.js";
import type { SessionRecord } from "../../store/journal.js";
import { shellWord } from "../../text/shell.js";
import type { PullRequestChanges } from "../pull-request/pull-request.js";
import { notFinalized } from "./own-sessions.js";
import { type CheckRule, notJudged, type RuleFinding, reporter } from "./rule.js";

const report = reporter({ "session-missing": "error" });

/** A session that a note or this clone's journal ties to the commits must have its file among them. */
export const expectedSessions: CheckRule = { needsHistory: ["session-missing"], judgeWhole };

async function judgeWhole(pull: PullRequestChanges): Promise<RuleFinding[]> {
  const { journal, layout } = pull;
  const noted = await notedSessions(pull);
  const { records, notice } = await journalled(pull);
  const findings: Finding[] = [];
  for (const id of new Set([...noted.keys(), ...records.map((record) => record.id)])) {
    const record = records.find((one) => one.id === id);
    const pointer = record ? "this clone's journal" : noted.get(id);
    if (pointer === undefined || isSettled(journal.get(id))) continue;

    const path = layout.session(id);
    const copy = pull.files.find((file) => file.path === path)?.head?.session;
    const latest = record?.state === "finalized" ? parseCopy(record.text, id, path) : undefined;
    if (copy?.marker.state === "finalized" && latest && !holds(copy, latest)) {
      findings.push(behindJournal(pull, copy, latest));
    } else if (!(await isAccountedFor(pull, path))) {
      const message = `By ${pointer}, session ${id} belongs to these commits, and its file is not among them.`;
      findings.push(record?.state === "open" ? notFinalized(pull, { id, path }) : missing(pull, id, path, message));
    }
  }
  if (notice) return [...findings, notice];
  if (noted.size > 0 || records.length > 0 || pull.codePaths.length === 0) return findings;
  const hint =
    "`git memnyx notes sync`, or `notes.push` in .memnyxrc, shares notes. Without them, --require is the guarantee.";
  return [notJudged(["session-missing"], "No note and no journal here knows these commits.", hint)];
}

/** For each session that a note names, which note that is. Undefined where every note calls it abandoned. */
async function notedSessions({ reader, commits }: PullRequestChanges): Promise<Map<string, string | undefined>> {
  const noted = new Map<string, string | undefined>();
  for (const [commit, note] of await reader.notes(commits.map(({ id }) => id))) {
    for (const { id, abandoned } of readNote(note)) {
      noted.set(id, noted.get(id) ?? (abandoned ? undefined : `the note on ${commit.slice(0, 10)}`));
    }
  }
  return noted;
}

/** The sessions that were made on the head's branch or for it, and those whose work the commits carry. */
async function journalled(pull: PullRequestChanges): Promise<{ records: SessionRecord[]; notice?: RuleFinding }> {
  const { journal, reader, layout } = pull;
  const { branch } = pull.head;
  const live = journal.live().filter(({ state, entries }) => state !== "open" || entries > 0);
  const named = live.filter(
    (record) => branch !== undefined && [record.branch, record.target, ...(record.rescuedTo ?? [])].includes(branch),
  );
  const touched = new Set(pull.codePaths);
  const present = new Set(pull.files.map(({ sessionId }) => sessionId));
  const suspects = live
    .filter((record) => !named.includes(record) && !present.has(record.id))
    .filter(({ work }) => work?.paths.some((path) => touched.has(path)));
  if (suspects.length === 0) return { records: named };

  const commits = pull.commits.filter(({ parents }) => parents.length < 2).map(({ id }) => id);
  const patches = await reader.patchIds(commits, layout.dir);
  if (!patches) {
    const reason = "Without git, work that was cherry-picked from another branch's session is not recognised.";
    return { records: named, notice: notJudged(["session-missing"], reason, "Install git.") };
  }
  const carried = suspects.filter(({ work }) =>
    [...(work?.patches ?? []), work?.whole].some((p) => patches.has(p ?? "")),
  );
  return { records: [...named, ...carried] };
}

/** Whether the session was abandoned, or is known to have landed. */
function isSettled(record: SessionRecord | undefined): boolean {
  return record?.state === "abandoned" || record?.closedAs !== undefined;
}

/** A file that one of the commits deleted was removed on purpose. One that the base has needs no delivery. */
async function isAccountedFor({ commits, onBase, codeAtHead }: PullRequestChanges, path: string): Promise<boolean> {
  const isIn = (changes: readonly { path: string }[]) => changes.some((change) => change.path === path);
  return commits.some(({ changes }) => isIn(changes)) || isIn(onBase) || (await codeAtHead()).has(path);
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

function missing({ head }: PullRequestChanges, id: string, path: string, message: string): Finding {
  const rescue = `git memnyx rescue ${shellWord(id)} --onto ${shellWord(head.branch ?? "BRANCH")}`;
  const abandon = `git memnyx abandon ${shellWord(id)} && git memnyx notes sync`;
  const hint = `In the clone that has it, run \`${rescue}\` and push, or give it up with \`${abandon}\`.`;
  return report("session-missing", { path, message, hint });
}
