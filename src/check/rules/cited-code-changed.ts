import { confirmOrSupersede, describeChangedCitation } from "../../freshness/branch-changes.js";
import { changedByPullRequest } from "../pull-request/affected-entries.js";
import { type CheckRule, reporter } from "./rule.js";

const report = reporter({ "cited-code-changed": "warning" });

/** The entries that rest on code which the pull request changes, each at the line that changes. */
export const citedCodeChanged: CheckRule = {
  needsHistory: ["cited-code-changed"],
  async judgeWhole(pull) {
    return (await changedByPullRequest(pull)).map((change) =>
      report("cited-code-changed", {
        path: change.path,
        line: change.line ?? undefined,
        message: describeChangedCitation(change),
        hint: confirmOrSupersede({ id: change.entry, kind: change.kind }),
      }),
    );
  },
};
