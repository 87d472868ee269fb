import { type SessionStatus, type StatusOptions, status } from "../../operations/status.js";
import { STATUS_OPTIONS } from "../../options/reading.js";
import { count } from "../../text/display.js";
import { type Command, EXIT, lines } from "../terminal/command.js";

export const command: Command<StatusOptions> = {
  summary: "list the sessions of all worktrees that have not landed; exit 1 if any is stranded",
  options: STATUS_OPTIONS,
  async run({ env, options }) {
    const data = await status(env, options);
    const any = (delivery: string) => data.sessions.some((session) => session.delivery === delivery);
    const text = lines(
      data.sessions.length === 0 &&
        (options.all ? "There are no sessions." : "No session is on its way. --all lists those that have landed."),
      table(data.sessions),
      any("stranded") &&
        "`git memnyx rescue` carries stranded sessions to a live branch, and `git memnyx abandon ID` gives one up.",
    );
    const exitCode = any("stranded") ? EXIT.failure : any("unknown") ? EXIT.cannotTell : EXIT.fine;
    return { data, text, exitCode };
  },
};

function table(sessions: SessionStatus[]): string[] {
  const rows = sessions.map(({ delivery, id, state, entries, branch, reason, project }) => [
    delivery,
    ...(project ? [project] : []),
    id,
    state,
    count(entries, "entry", "entries"),
    branch ?? (project ? "-" : "(detached)"),
    reason,
  ]);
  const widths = rows.reduce(
    (widest, row) => row.map((cell, column) => Math.max(cell.length, widest[column] ?? 0)),
    [0],
  );
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}
