import type { Finding } from "../../model/finding.js";
import type { Session } from "../../model/session/session.js";
import { shellWord } from "../../text/shell.js";
import type { CheckContext } from "../pull-request/context.js";
import { namesHead } from "../pull-request/memory-files.js";
import { inheritanceOf } from "./inherited-sessions.js";
import { type CheckRule, reporter } from "./rule.js";

const report = reporter({ "session-not-finalized": "error", placeholder: "warning" });

/** Whether a session that the pull request delivers is ready to land. */
export const ownSessions: CheckRule = {
  needsHistory: ["session-not-finalized"],
  async judgeSession(pull, session, all) {
    const inherited = namesHead(session, pull) ? undefined : await inheritanceOf(pull, session);
    const isOwnToClose = !inherited || (!inherited.isCertain && session.marker.state === "open");
    return [...(inherited ? [inherited.finding] : []), ...(isOwnToClose ? readiness(pull, session, all) : [])];
  },
  judgeInTree: readiness,
};

export function notFinalized({ ci }: CheckContext, { id, path }: Pick<Session, "id" | "path">, line?: number): Finding {
  const finalize = `git memnyx finalize --session ${shellWord(id)}`;
  return report("session-not-finalized", {
    path,
    line,
    severity: ci?.draft ? "warning" : "error",
    message: `Session ${id} is still open.`,
    hint: `Run \`${finalize}\` and push, or give it up with \`git memnyx abandon ${shellWord(id)}\`.`,
  });
}

function readiness(context: CheckContext, session: Session, all: readonly Session[]): Finding[] {
  const { id, path, marker, document } = session;
  const lineOf = (start: string) => document.lines.findIndex((text) => text.startsWith(start)) + 1 || 1;
  if (marker.state === "open") return [notFinalized(context, session, lineOf("state:"))];
  if (marker.state === "abandoned" || marker.follows || describesWork(session, all)) return [];
  const message = `Session ${id} does not say what the work was: it has no goal and no outcome.`;
  const hint = 'Run `git memnyx finalize --outcome "WHAT WAS DONE"` and push.';
  return [report("placeholder", { path, line: lineOf("# "), message, hint })];
}

/** An outcome that is given after `finalize` goes into a session that follows this one. */
function describesWork(session: Session, all: readonly Session[]): boolean {
  const chain = new Set([session]);
  for (const { id } of chain) for (const later of all) if (later.marker.follows === id) chain.add(later);
  return [...chain].some(({ goal, outcome }) => goal !== undefined || outcome !== undefined);
}
