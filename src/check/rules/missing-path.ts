import { goneCitations, isExempt } from "../../freshness/citation-state.js";
import { citationsOf } from "../../model/entry/citations.js";
import { type CheckRule, reporter } from "./rule.js";

const report = reporter({ "missing-path": "warning" });

/** The paths that a session's entries cite and the head lacks. */
export const missingPath: CheckRule = {
  needsHistory: ["missing-path"],
  async judgeSession(pull, { entries, path }) {
    const superseded = new Set(entries.flatMap(({ supersedes }) => supersedes));
    const cited = entries
      .filter((entry) => !superseded.has(entry.id) && !isExempt(entry))
      .flatMap((entry) => citationsOf(entry).map((one) => ({ ...one, from: path, line: entry.start + 1 })));
    if (cited.length === 0) return [];
    const hint = "Correct the path in the entry, or commit the file.";
    return goneCitations(await pull.codeAtHead(), cited).map(({ ref, line }) =>
      report("missing-path", { path, line, message: `This entry cites ${ref}, which the branch does not have.`, hint }),
    );
  },
};
