import { type Locked, type RepositoryScope, withScopeLock } from "../../project/scope.js";
import { count } from "../../text/display.js";
import { deliveryWarnings } from "../judging/advice.js";
import type { JudgedSession } from "../judging/judge.js";
import { survey } from "../judging/survey.js";
import { HOOK_WAIT_MS, type HookOutcome } from "./outcome.js";

/** After a pull on the default branch: one line, if something is stranded that no hook has announced. */
export async function afterMerge(scope: RepositoryScope): Promise<HookOutcome> {
  const announce = async (scope: Locked<RepositoryScope>) => {
    const { sessions, snapshot } = await survey(scope, { only: () => true });
    if (scope.repository.branch !== snapshot.refs.defaultBranch) return [];
    const stranded = sessions.filter(({ delivery, record }) => delivery === "stranded" && !record?.announced);
    for (const { record } of stranded) if (record) scope.journal.save({ ...record, announced: true });
    return describe(stranded);
  };
  return { lines: await withScopeLock(scope, announce, HOOK_WAIT_MS) };
}

function describe(stranded: JudgedSession[]): string[] {
  if (stranded.length < 2) return stranded.flatMap(deliveryWarnings);
  return [
    `${count(stranded.length, "session")} are stranded. \`git memnyx status\` lists them, and \`git memnyx rescue\` carries them.`,
  ];
}
