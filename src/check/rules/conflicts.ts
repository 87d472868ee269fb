import type { Finding } from "../../model/finding.js";
import { holds } from "../../model/session/session.js";
import { shellWord } from "../../text/text.js";
import { type Gap, type Judgement, report } from "../pull-request/findings.js";
import { type CheckContext, type HeadAndBase, historyHint } from "../pull-request/head-and-base.js";
import { type MemoryFile, namesHead } from "../pull-request/memory-files.js";

/** Forges merge with no driver, and run no CI on a pull request that conflicts. */
export async function conflicts(
  setting: CheckContext,
  sides: HeadAndBase,
  files: readonly MemoryFile[],
): Promise<Judgement> {
  if (!sides.baseIsTip) return { findings: [], gaps: files.length > 0 ? [withoutTip(setting, sides, files)] : [] };
  const findings: Finding[] = [];
  for (const file of files) {
    if (!(await mergesCleanly(setting, file))) findings.push(conflictFinding(setting, sides, file));
  }
  return { findings, gaps: [] };
}

function withoutTip(setting: CheckContext, { base, head }: HeadAndBase, files: readonly MemoryFile[]): Gap {
  // No other branch writes the folder of a session that this one began.
  const isNewAndOwn = (file: MemoryFile) => !file.fork && file.head?.session?.marker.branch === head.branch;
  const reason = `This clone lacks the tip of ${base.name}.`;
  return { rules: ["merge-conflict"], reason, hint: historyHint(setting), decisive: !files.every(isNewAndOwn) };
}

async function mergesCleanly({ reader }: CheckContext, { fork, head, base }: MemoryFile): Promise<boolean> {
  if (base?.blob === fork?.blob || base?.blob === head?.blob) return true;
  if (!head || !base) return false;
  return reader.mergesCleanly({ base: fork?.bytes ?? Buffer.alloc(0), ours: head.bytes, theirs: base.bytes });
}

function conflictFinding(setting: CheckContext, sides: HeadAndBase, { path, fork, head, base }: MemoryFile): Finding {
  const { name } = sides.base;
  const [ours, theirs] = [head?.session, base?.session];
  if (!fork && ours && theirs && holds(theirs, ours) && !namesHead(ours, sides, setting)) {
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
  return report("merge-conflict", {
    path,
    message,
    hint: `Fetch, run \`${merge}\` in a clone that has memnyx, and push.`,
  });
}

/** Replaces the branch's copy of a file by another branch's, and commits nothing else. */
export function takeCopyCommand(source: string, path: string): string {
  const file = shellWord(path);
  const commit = `git commit -m 'docs(sessions): update an inherited session' -- ${file}`;
  return `Fetch, then take that version: \`git checkout ${shellWord(source)} -- ${file} && ${commit}\``;
}
