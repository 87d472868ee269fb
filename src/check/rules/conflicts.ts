import type { Finding } from "../../model/finding.js";
import { containsSession } from "../../model/session/session.js";
import { shellWord } from "../../text/shell.js";
import { historyHint } from "../pull-request/clone.js";
import type { CheckContext } from "../pull-request/context.js";
import { type MemoryFile, namesHead } from "../pull-request/memory-files.js";
import type { PullRequestChanges } from "../pull-request/pull-request.js";
import { type CheckRule, notJudged, type RuleFinding, reporter } from "./rule.js";

const report = reporter({ "merge-conflict": "error" });

/** Forges merge with no driver, and run no CI on a pull request that conflicts. */
export const conflicts: CheckRule = {
  needsHistory: ["merge-conflict"],
  async judgeWhole(pull) {
    if (!pull.baseIsTip) return pull.liveFiles.length > 0 ? [withoutTip(pull)] : [];
    const findings: Finding[] = [];
    for (const file of pull.liveFiles)
      if (!(await mergesCleanly(pull, file))) findings.push(conflictFinding(pull, file));
    return findings;
  },
};

function withoutTip(pull: PullRequestChanges): RuleFinding {
  // No other branch writes the folder of a session that this one began.
  const isNewAndOwn = ({ fork, head }: MemoryFile) => !fork && head?.session?.marker.branch === pull.head.branch;
  const reason = `This clone lacks the tip of ${pull.base.name}.`;
  const isSafe = pull.liveFiles.every(isNewAndOwn);
  return notJudged(["merge-conflict"], reason, historyHint(pull), { decisive: !isSafe, quiet: isSafe });
}

async function mergesCleanly({ reader }: CheckContext, { fork, head, base }: MemoryFile): Promise<boolean> {
  if (base?.blob === fork?.blob || base?.blob === head?.blob) return true;
  if (!head || !base) return false;
  return reader.mergesCleanly({ base: fork?.bytes ?? Buffer.alloc(0), ours: head.bytes, theirs: base.bytes });
}

function conflictFinding(context: CheckContext, { path, fork, head, base }: MemoryFile): Finding {
  const { name } = context.base;
  const [ours, theirs] = [head?.session, base?.session];
  if (!fork && ours && theirs && containsSession(theirs, ours) && !namesHead(ours, context)) {
    const message = `This is an outdated copy of session ${ours.id}, and conflicts with the one on ${name}.`;
    return report("merge-conflict", { path, message, hint: takeCopyCommand(name, path) });
  }
  const merge = `git merge ${shellWord(name)}`;
  if (!head || !base) {
    const message = head
      ? `This file is changed here and deleted on ${name}.`
      : `This file is deleted here and changed on ${name}.`;
    const hint = `Run \`${merge}\`, settle the file with \`git rm\` or \`git add\`, commit and push.`;
    return report("merge-conflict", { path, message, hint });
  }
  const message = `This file conflicts with ${name} in a merge without memnyx's driver, as a forge does it.`;
  const hint = `Fetch, run \`${merge}\` in a clone that has memnyx, and push.`;
  return report("merge-conflict", { path, message, hint });
}

/** Replaces the branch's copy of a file by another branch's, and commits nothing else. */
export function takeCopyCommand(source: string, path: string): string {
  const file = shellWord(path);
  const commit = `git commit -m 'docs(sessions): update an inherited session' -- ${file}`;
  return `Fetch, then take that version: \`git checkout ${shellWord(source)} -- ${file} && ${commit}\``;
}
