import { transportOf } from "../../delivery/transport.js";
import type { Finding } from "../../model/finding.js";
import { containsSession, parseCopy, type Session } from "../../model/session/session.js";
import type { Scope } from "../../project/scope.js";
import type { SessionRecord } from "../../store/journal.js";
import { count } from "../../text/display.js";
import { shellWord } from "../../text/shell.js";
import { ageInDays, compareTimes } from "../../text/time.js";
import type { LockedSite } from "../site/site.js";
import { type Fixable, warning } from "./findings.js";

export async function sessionFindings(scope: Scope): Promise<Fixable[]> {
  const { sessions, problems } = await transportOf(scope).deliveries(scope, {});
  const open = sessions.flatMap(({ session, delivery }) =>
    session?.marker.state === "open" && delivery !== "abandoned" ? session : [],
  );
  // A secret has a rule of its own.
  const unreadable = problems.filter(({ error }) => error.code !== "secret");
  return [
    ...open.flatMap((session) => idleness(scope, session)),
    ...unreadable.map(({ error }) => warning("unreadable", null, null, error.message, error.hint)),
    ...landedCopies(scope),
  ];
}

function idleness({ env, config }: Scope, { id, path, marker, entries, anchor }: Session): Finding[] {
  const times = [marker.started_at, marker.resumed_at, anchor?.date, ...entries.map(({ at }) => at)];
  const days = ageInDays(
    times
      .flatMap((time) => time ?? [])
      .sort(compareTimes)
      .at(-1) ?? "",
    env.now(),
  );
  if (!(days > config.audit.idleDays)) return [];
  const hint = `Close it with \`git memnyx finalize --session ${shellWord(id)}\`, or give it up with \`git memnyx abandon ${shellWord(id)}\`.`;
  return [warning("idle-session", path, 1, `This session is open, and has been idle for ${days} days.`, hint)];
}

/** Those of the journal's closed records that the default branch holds in full, wherever else it is kept too. */
function redundantRecords(scope: Scope): SessionRecord[] {
  const { journal, layout, store } = scope;
  const tip = store.refs().defaultTips[0]?.tip;
  if (!tip) return [];
  const landed = journal.closed().filter(({ closedAs }) => closedAs === "landed");
  const copies = store.committed.textsAt(
    tip,
    landed.map(({ id }) => layout.session(id)),
  );
  return landed.filter((record) => {
    const [copy, ours] = [copies.get(layout.session(record.id)), record.text].map((text) =>
      parseCopy(text, record.id, layout.session(record.id)),
    );
    return copy && ours && containsSession(copy, ours);
  });
}

function landedCopies(scope: Scope): Fixable[] {
  const offered = new Set(redundantRecords(scope).map(({ id }) => id));
  if (offered.size === 0) return [];
  const copies = count(offered.size, "journal copy", "journal copies");
  const apply = (site: LockedSite) => {
    const doomed = redundantRecords(scope).filter(({ id }) => offered.has(id));
    for (const { id } of doomed) site.scope?.journal.prune(id);
    return doomed.length > 0;
  };
  return [
    {
      rule: "landed-journal",
      severity: "notice",
      path: null,
      line: null,
      message: `This clone keeps ${copies} of sessions that have landed.`,
      hint: "They matter only if the default branch is rewritten. `git memnyx audit --fix` offers to delete them.",
      remedy: { action: `Delete ${copies}`, apply },
    },
  ];
}
