import { headingKey } from "../../markdown/sections.js";

/**
 * What a section is for. `replace` holds a snapshot, which a later one supersedes. `merge-list` holds items that
 * come and go one by one. `preserve` holds text that changes only when someone means it to.
 */
export type SectionPolicy = "replace" | "merge-list" | "preserve";

/** Policies by heading. */
export type SectionPolicies = Readonly<Record<string, SectionPolicy>>;

export const SECTION_POLICIES: SectionPolicies = {
  Status: "replace",
  "Current Status": "replace",
  "Replay Anchor": "replace",
  Backlog: "merge-list",
  TODO: "merge-list",
  "Next Steps": "merge-list",
  Roadmap: "merge-list",
  "What It Does": "merge-list",
  Features: "merge-list",
  Capabilities: "merge-list",
  Stack: "preserve",
  Architecture: "preserve",
  Safety: "preserve",
  Config: "preserve",
  Parameters: "preserve",
  Database: "preserve",
};

/**
 * Case, emoji and a suffix do not count: "🚦 Status (May 3)" is Status. "Status codes" is not, because a `replace`
 * section can lose text: its suffix must be a date or be set off by punctuation. The longest title wins, then `extra`.
 */
export function sectionPolicy(heading: string, extra: SectionPolicies = {}): SectionPolicy {
  const key = headingKey(heading);
  const fromFirstLetter = heading.slice(Math.max(heading.search(/\p{L}/u), 0));
  const suffix = /(?:[(:[,|—–]|\s-+\s|\s(?:as of|updated|on)\s|\s\d).*/isu.exec(fromFirstLetter)?.[0] ?? "";
  const lead = headingKey(heading.slice(0, heading.length - suffix.length));
  let found: { length: number; policy: SectionPolicy } = { length: 0, policy: "preserve" };
  for (const [title, policy] of [...Object.entries(SECTION_POLICIES), ...Object.entries(extra)]) {
    const wanted = headingKey(title);
    const matches = key === wanted || lead === wanted || (policy !== "replace" && key.startsWith(`${wanted} `));
    if (matches && wanted !== "" && wanted.length >= found.length) found = { length: wanted.length, policy };
  }
  return found.policy;
}
