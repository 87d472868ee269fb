import { MemnyxError } from "../../errors.js";
import { headingKey, withoutSuffix } from "../../markdown/sections.js";
import { type Decay, KIND_NAMES, type Kind } from "./entry.js";

export interface KindTraits {
  /** Where a session keeps entries of this kind. */
  heading: string;
  /** Where MEMORY.md keeps them. Only durable kinds have one. */
  durableHeading?: string;
  /** Other headings, and other words for `--kind`, that mean this kind. */
  aliases: readonly string[];
  decay: Decay;
}

export const KINDS: Record<Kind, KindTraits> = {
  decision: { heading: "Key Decisions", durableHeading: "Decisions", aliases: ["Decisions Made"], decay: "long" },
  preference: {
    heading: "Preferences",
    durableHeading: "Preferences",
    aliases: ["Conventions", "convention"],
    decay: "long",
  },
  fact: {
    heading: "Facts",
    durableHeading: "Facts",
    aliases: ["Durable", "Durable Facts", "Durable Notes"],
    decay: "medium",
  },
  pitfall: {
    heading: "Problems Encountered",
    durableHeading: "Pitfalls",
    aliases: [
      "Problems",
      "Problems & Resolutions",
      "Gotchas",
      "Lessons",
      "Lessons Learned",
      "Bug Patterns",
      "problem",
      "gotcha",
      "lesson",
    ],
    decay: "long",
  },
  risk: { heading: "Risks", durableHeading: "Risks", aliases: ["Open Risks"], decay: "medium" },
  note: { heading: "Notes", aliases: [], decay: "medium" },
  breadcrumb: { heading: "Breadcrumbs", aliases: ["Log"], decay: "short" },
  approach: { heading: "Approach", aliases: [], decay: "medium" },
  followup: {
    heading: "Follow-ups",
    aliases: ["Followups", "Open Items", "Next Steps", "TODO", "follow-up"],
    decay: "medium",
  },
  question: { heading: "Open Questions", aliases: ["Questions"], decay: "short" },
  status: { heading: "Status", aliases: ["Current Status"], decay: "short" },
};

/** Every heading that means this kind, the one that we write first. */
export function headingsOf(kind: Kind): string[] {
  const { heading, durableHeading, aliases } = KINDS[kind];
  return [heading, ...(durableHeading ? [durableHeading] : []), ...aliases, kind];
}

let byKey: Map<string, Kind> | undefined;

/** The kind that a heading or a word names, if any. */
export function kindNamed(name: string): Kind | undefined {
  byKey ??= new Map(
    KIND_NAMES.flatMap((kind) => headingsOf(kind).map((heading) => [headingKey(heading), kind] as const)),
  );
  return byKey.get(headingKey(name)) ?? byKey.get(headingKey(withoutSuffix(name)));
}

export function isDurable(kind: Kind): boolean {
  return KINDS[kind].durableHeading !== undefined;
}

export function requireKind(name: string): Kind {
  const kind = kindNamed(name);
  if (kind) return kind;
  throw new MemnyxError("usage", `"${name}" is not a kind of entry.`, `Use one of ${KIND_NAMES.join(", ")}.`);
}

/** Follow-ups and questions are about what does not exist yet, and breadcrumbs about a moment that has passed. */
export function neverGoesStale({ kind }: { kind: Kind }): boolean {
  return kind === "followup" || kind === "question" || kind === "breadcrumb";
}
