import { type CheckRule, notJudged, reporter } from "./rule.js";

const report = reporter({ "config-changed": "warning" });

export const configChanged: CheckRule = {
  needsHistory: [],
  judgeCommits({ base, config, baseConfigUnreadable, overruledKeys = [], formerDir, movesDir }) {
    if (baseConfigUnreadable) {
      const reason = `The config of ${base.name} cannot be read here, so the one that is checked out applies.`;
      return [notJudged(["config-changed"], reason, "Review any change to it by eye.")];
    }
    const overruled = report("config-changed", {
      message: `This changes ${overruledKeys.map((key) => `\`check.${key}\``).join(", ")}, and is checked by the settings of ${base.name}.`,
      hint: "Where a session is required, a pull request cannot exempt itself. The change applies once it has landed.",
    });
    const moved = report("config-changed", {
      message: `This moves the memory folder from ${formerDir} to ${config.dir}. The old one was checked only for secrets.`,
      hint: "Make sure that the move is meant, and that the sessions move along.",
    });
    return [...(overruledKeys.length > 0 ? [overruled] : []), ...(movesDir ? [moved] : [])];
  },
};
