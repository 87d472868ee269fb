import { confirmOrSupersede, describeChangedCitation } from "../../freshness/branch-changes.js";
import type { Drift } from "../../freshness/drift.js";
import { type FinalizeOptions, finalize } from "../../operations/finalize.js";
import { FINALIZE_OPTIONS } from "../../options/writing.js";
import { count, quoted } from "../../text/display.js";
import { type Command, committedAs, lines } from "../terminal/command.js";
import { describeFold } from "../terminal/fold-report.js";

export const command: Command<FinalizeOptions> = {
  summary: "complete the session, commit it and verify its delivery",
  options: FINALIZE_OPTIONS,
  writes: true,
  async run({ env, options, wording }) {
    const data = await finalize(env, options);
    const committed = committedAs(data.commit);
    const contents = `${count(data.entries, "entry", "entries")}, ${data.durable} durable`;
    const text = lines(
      `${wording("Finalized", "Would finalize")} ${data.session} (${contents})${committed}`,
      data.done.map((item) => `Done: ${quoted(item)}`),
      data.placeholders.length > 0 && `Still placeholders, and left out: ${data.placeholders.join(", ")}`,
      data.drift.map(describeDrift),
      data.citedCodeChanged.flatMap((change) => [
        `${describeChangedCitation(change)} [cited-code-changed]`,
        `  ${confirmOrSupersede({ id: change.entry, kind: change.kind })}`,
      ]),
      data.fold && describeFold(data.fold, wording),
    );
    const followUp = `Delivery: ${data.delivery} (${data.reason})${data.pr ? `, pull request #${data.pr}` : ""}`;
    return { data, text, followUp };
  },
};

function describeDrift({ type, entry, other, text }: Drift): string {
  const words = `"${quoted(text ?? "", 160)}"`;
  const descriptions = {
    changed: `was changed after it was loaded, and now reads ${words}`,
    removed: "was removed or reworded after it was loaded",
    superseded: `was superseded after it was loaded, by ${other}: ${words}`,
    resembles: `resembles ${other}: ${words}. If it replaces that, record it with --supersedes ${other}`,
  };
  return `Drift: ${entry} ${descriptions[type]}`;
}
