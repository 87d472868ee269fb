import { isShallow } from "../git/shallow.js";
import type { Session } from "../model/session/session.js";
import { readFoldRecord } from "../model/shared/fold-record.js";
import { historyHint } from "./pull-request/clone.js";
import type { CheckContext } from "./pull-request/context.js";
import { namesHead, readMemoryFiles } from "./pull-request/memory-files.js";
import { notJudged, type RuleFinding } from "./rules/rule.js";
import { CHECK_RULES } from "./rules/table.js";

/**
 * For a clone without the pull request's history, such as CI's depth-1 checkout. One tree can show that a session
 * which names this pull request is at fault. It can never show that all is well.
 */
export async function judgeTree(context: CheckContext): Promise<{ findings: RuleFinding[]; sessions: Session[] }> {
  const tree = context.head.commit ?? context.testMerge;
  const sessions = tree === undefined ? [] : await sessionsNamingHead(context, tree);
  const findings: RuleFinding[] = [];
  for (const session of sessions) {
    for (const rule of CHECK_RULES) findings.push(...((await rule.judgeInTree?.(context, session, sessions)) ?? []));
  }
  const { reason, hint = historyHint(context) } = whyNoHistory(context);
  const names = CHECK_RULES.flatMap(({ needsHistory }) => needsHistory);
  return { findings: [...findings, notJudged(names, reason, hint, { decisive: true })], sessions };
}

async function sessionsNamingHead(context: CheckContext, tree: string): Promise<Session[]> {
  const { reader, layout, ci } = context;
  const { branch } = context.head;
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
    marker.pr !== undefined && ci?.number !== undefined ? marker.pr === ci.number : branch !== context.base.branch;
  const files = await readMemoryFiles(context, likely, []);
  return files.flatMap(({ head }) => head?.session ?? []).filter((one) => namesHead(one, context) && isThisOne(one));
}

function whyNoHistory(context: CheckContext): { reason: string; hint?: string } {
  const { head, base } = context;
  if (isShallow(context.reader))
    return { reason: "This clone is too shallow to show which commits are the pull request's." };
  if (!head.commit) return { reason: "This clone lacks the head.", hint: "Fetch it, and name it with --head." };
  if (!base.commit) return { reason: `This clone lacks ${base.name}.` };
  return { reason: `${head.name} and ${base.name} share no history.`, hint: "Name the base with --base." };
}
