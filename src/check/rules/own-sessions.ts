import { displayName } from "../../git/refs.js";
import { findSection } from "../../markdown/sections.js";
import type { Finding } from "../../model/finding.js";
import { placeholderSections, type Session } from "../../model/session/session.js";
import { shellWord } from "../../text/shell.js";
import type { CheckContext } from "../pull-request/context.js";
import { namesHead, readMemoryFiles } from "../pull-request/memory-files.js";
import { takeCopyCommand } from "./conflicts.js";
import { type CheckRule, reporter } from "./rule.js";

const report = reporter({ "session-not-finalized": "error", "inherited-session": "warning", placeholder: "warning" });

/** Whether a session that the pull request delivers is ready to land. */
export const ownSessions: CheckRule = {
  needsHistory: ["session-not-finalized"],
  judgeSession: readiness,
  judgeInTree: (context, session) => (session.marker.state === "abandoned" ? [] : readiness(context, session)),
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

async function readiness(context: CheckContext, session: Session): Promise<Finding[]> {
  const isOwn = namesHead(session, context);
  if (!isOwn && (await wasRemovedFromBase(context, session))) return [comingBack(context, session)];
  if (session.marker.state !== "open") return placeholders(session);
  const inherited = isOwn ? undefined : await inheritance(context, session);
  const line = session.document.lines.findIndex((text) => text.startsWith("state:")) + 1;
  return [inherited ?? notFinalized(context, session, line || 1)];
}

/** After a squash, git takes a stacked branch's copy for a new file, and merges it with no conflict. */
async function wasRemovedFromBase({ reader, head, base }: CheckContext, { path }: Session): Promise<boolean> {
  const onBase = head.commit && base.commit ? await reader.diverge(head.commit, base.commit, path) : undefined;
  return onBase?.commits.some(({ changes }) => changes.some(({ blob }) => blob === undefined)) ?? false;
}

function comingBack({ base }: CheckContext, { id, path }: Session): Finding {
  const file = shellWord(path);
  return report("inherited-session", {
    path,
    message: `Session ${id} was removed from ${base.name}, and this copy would bring it back.`,
    hint: `Drop it: \`git rm -q -- ${file} && git commit -m 'docs(sessions): drop an inherited session' -- ${file}\``,
  });
}

/** An open session belongs to another pull request if the branch that began it has it on a remote. */
async function inheritance(context: CheckContext, session: Session): Promise<Finding | undefined> {
  const { id, path, marker } = session;
  const parent = context.refs.branches.find(({ name, remote }) => name === marker.branch && remote !== undefined);
  if (!parent) return undefined;
  const [file] = await readMemoryFiles(context, await context.reader.diff(undefined, parent.tip, path), []);
  const theirs = file?.head?.session;
  if (!theirs) return undefined;
  if (theirs.marker.state !== "open") {
    const message = `This is an outdated copy of session ${id}, which ${parent.name} has since ${theirs.marker.state}.`;
    return report("inherited-session", { path, message, hint: takeCopyCommand(displayName(parent), path) });
  }
  const message = `Session ${id} is open, and is ${parent.name}'s to finalize.`;
  const hint = `Land ${parent.name} on ${context.base.branch ?? "the base"} first, or make it this pull request's base.`;
  return report("inherited-session", { path, message, hint });
}

function placeholders(session: Session): Finding[] {
  const [first, ...more] = session.marker.follows ? [] : placeholderSections(session);
  if (first === undefined) return [];
  return [
    report("placeholder", {
      path: session.path,
      line: (findSection(session.document, [first])?.start ?? 0) + 1,
      message: `Still a placeholder: ${[first, ...more].join(", ")}.`,
      hint: 'Fill each in, or write "None." where that is so, and commit the file.',
    }),
  ];
}
