import { shallowCommits } from "../git/shallow.js";
import { allowHint, findSecrets } from "../model/secrets.js";
import type { Session } from "../model/session/session.js";
import { readFoldRecord } from "../model/shared/fold-record.js";
import { type Gap, type Judgement, report } from "./pull-request/findings.js";
import { type CheckContext, type HeadAndBase, historyHint } from "./pull-request/head-and-base.js";
import { namesHead, readMemoryFiles } from "./pull-request/memory-files.js";
import { readiness } from "./rules/own-sessions.js";

/**
 * For a clone without the pull request's history, such as CI's depth-1 checkout. One tree can show that a session
 * which names this pull request is at fault. It can never show that all is well.
 */
export async function judgeTree(
  setting: CheckContext,
  sides: HeadAndBase,
): Promise<Judgement & { sessions: Session[] }> {
  const tree = sides.head.commit ?? sides.testMerge;
  const sessions = tree === undefined ? [] : await sessionsNamingHead(setting, sides, tree);
  const findings = [];
  for (const session of sessions) {
    if (session.marker.state !== "abandoned") findings.push(...(await readiness(setting, sides, session)));
    for (const secret of await findSecrets(session.text, setting.config.secrets.allow)) {
      const message = `This looks like a secret (${secret.rule}).`;
      const hint = `Revoke it, and take it out of the commits. ${allowHint(secret)}`;
      findings.push(report("secret", { path: session.path, line: secret.line, message, hint }));
    }
  }
  return { findings, sessions, gaps: [missingHistory(setting, sides)] };
}

async function sessionsNamingHead(setting: CheckContext, sides: HeadAndBase, tree: string): Promise<Session[]> {
  const { reader, layout, ci } = setting;
  const { branch } = sides.head;
  const all = (await reader.diff(undefined, tree, layout.dir)).filter(
    ({ path }) => layout.sessionAt(path) || path === layout.folded,
  );
  const blobs = await reader.readBlobs(all.flatMap(({ after }) => after?.blob ?? []));
  const texts = new Map(all.map(({ path, after }) => [path, blobs.get(after?.blob ?? "")?.toString() ?? ""]));
  const folded = readFoldRecord(texts.get(layout.folded));
  const mentions = (text = "") => (branch !== undefined && text.includes(branch)) || text.includes(`pr: ${ci?.number}`);
  const likely = all.filter(({ path }) => !folded.has(layout.sessionAt(path) ?? "") && mentions(texts.get(path)));

  // An earlier pull request may have had a branch of this name, and a fork's branch may be called as the base is.
  const isThisOne = ({ marker }: Session) =>
    marker.pr !== undefined && ci?.number !== undefined ? marker.pr === ci.number : branch !== sides.base.branch;
  const files = await readMemoryFiles(setting, likely, []);
  return files
    .flatMap(({ head }) => head?.session ?? [])
    .filter((one) => namesHead(one, sides, setting) && isThisOne(one));
}

function missingHistory(setting: CheckContext, { head, base }: HeadAndBase): Gap {
  const rules: Gap["rules"] = [
    "session-not-finalized",
    "session-missing",
    "secret",
    "conflict-markers",
    "malformed-marker",
    "merge-conflict",
    "no-session",
    "missing-path",
    "foreign-edit",
  ];
  const gap = { rules, hint: historyHint(setting), decisive: true };
  if (shallowCommits(setting.reader.commonDir).size > 0) {
    return { ...gap, reason: "This clone is too shallow to show which commits are the pull request's." };
  }
  if (!head.commit) return { ...gap, reason: "This clone lacks the head.", hint: "Fetch it, and name it with --head." };
  if (!base.commit) return { ...gap, reason: `This clone lacks ${base.name}.` };
  return { ...gap, reason: `${head.name} and ${base.name} share no history.`, hint: "Name the base with --base." };
}
