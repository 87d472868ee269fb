import { citedPaths, followCitations } from "../../freshness/following/follow.js";
import { Outlines } from "../../freshness/following/outlines.js";
import { citationsOf } from "../../model/entry/citations.js";
import { neverGoesStale } from "../../model/entry/kinds.js";
import { type CheckRule, reporter } from "./rule.js";

const report = reporter({ "missing-path": "warning" });

/** The paths that a session's entries cite and the head lacks. */
export const missingPath: CheckRule = {
  needsHistory: ["missing-path"],
  async judgeSession(pull, { entries, path }) {
    const superseded = new Set(entries.flatMap(({ supersedes }) => supersedes));
    const citing = entries.filter(
      (entry) => !superseded.has(entry.id) && !neverGoesStale(entry) && citationsOf(entry).length > 0,
    );
    const hint = "Correct the path in the entry, or commit the file.";
    const findings = [];
    for (const entry of citing) {
      const view = { code: (await pull.code()).after, outlines: new Outlines() };
      const gone = citedPaths(view.code, citationsOf(entry), path).filter(({ state }) => state === "gone");
      // The file may have been renamed since, or its cited code moved to another.
      const followed = await followCitations(view, entry, gone, entry.baseline ? [entry.baseline] : []);
      for (const { ref } of followed.filter(({ place, state }) => !place && state === "gone")) {
        const message = `This entry cites ${ref}, which the branch does not have.`;
        findings.push(report("missing-path", { path, line: entry.start + 1, message, hint }));
      }
    }
    return findings;
  },
};
