import { rivalryOf } from "../../search/disputes.js";
import { memoryTextsOf } from "../pull-request/affected-entries.js";
import { type CheckRule, reporter } from "./rule.js";

const report = reporter({ disputed: "warning" });

/** An entry of the pull request replaces one that another live entry replaces too, once both are merged. */
export const disputed: CheckRule = {
  needsHistory: ["disputed"],
  async judgeSession(pull, { entries, path }) {
    const successors = entries.filter(({ supersedes }) => supersedes.length > 0);
    if (successors.length === 0) return [];
    const { disputes } = (await memoryTextsOf(pull)).excerpt((text) => text.includes(" supersedes="));
    const severity = pull.required ? "error" : undefined;
    return successors.flatMap(({ id, start }) =>
      rivalryOf(id, disputes.get(id)).map((words) => report("disputed", { ...words, path, line: start + 1, severity })),
    );
  },
};
