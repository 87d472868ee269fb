import type { Document } from "../../markdown/document.js";
import {
  headingKey,
  isClosed,
  listItems,
  type Section,
  sectionToExtend,
  sectionTree,
} from "../../markdown/sections.js";
import { type SectionPolicies, sectionPolicy } from "../../merge/basics/policies.js";
import { headingsOf } from "../../model/entry/kinds.js";
import type { ItemKind } from "./patch.js";

/** A section, with the headings that lead to it. The file's title is not one of them. */
export interface TitledSection {
  section: Section;
  trail: string[];
}

export const BACKLOG = ["Backlog", "TODO", "TODOs", "To Do", "Next Steps", "Roadmap", "Follow-ups", "Open Items"];
const CAPABILITIES = ["What It Does", "Features", "Capabilities"];
export const GOAL = ["Goal", "Research Question / Goal", "Research Question"];
export const IDENTITY = ["Project Identity"];

/** The headings that each kind of item goes under. The first is the one that a new section gets. */
export const HEADINGS: Record<ItemKind, string[]> = {
  decision: [...headingsOf("decision"), "Standing Decisions", "Design Decisions", "Architecture Decisions"],
  preference: ["Conventions", "Preferences", "Code Conventions", "Coding Conventions", "Code Style", "Guidelines"],
  fact: ["Facts", "Durable Facts", ...CAPABILITIES],
  pitfall: ["Lessons Learned", "Lessons", "Pitfalls", "Gotchas", "Problems", ...headingsOf("pitfall")],
  risk: headingsOf("risk"),
  followup: BACKLOG,
  question: ["Open Questions", "Questions", "Blockers"],
  status: ["Status"],
};

/** Every section in file order, the root first. */
export function placesIn(document: Document): TitledSection[] {
  const root = sectionTree(document);
  const [first] = root.children;
  const isOnlyTop = root.children.length === 1 && first?.heading?.level === 1 && first.children.length > 0;
  // "# TODO" with a list right under it is the backlog itself.
  const hasTitle = isOnlyTop && !(isTitled(first.heading?.text ?? "", BACKLOG) && listItems(first).length > 0);
  const visit = (section: Section, above: string[]): TitledSection[] => {
    const trail = section.heading && !(hasTitle && section === first) ? [...above, section.heading.text] : above;
    return [{ section, trail }, ...section.children.flatMap((child) => visit(child, trail))];
  };
  return visit(root, []);
}

export function titleOfSection({ trail }: TitledSection): string {
  return trail.at(-1) ?? "";
}

/** Whether a heading is one of these titles, with or without a suffix. Case and emoji do not count. */
export function isTitled(heading: string, titles: readonly string[]): boolean {
  return titles.some((title) => `${headingKey(heading)} `.startsWith(`${headingKey(title)} `));
}

/** The section that items with these titles go to. An open task goes under no heading such as "Archive". */
export function findPlace(document: Document, titles: readonly string[]): TitledSection | undefined {
  const isShelved = ({ trail }: TitledSection) =>
    titles.some((title) => BACKLOG.includes(title)) && trail.slice(0, -1).some(isClosed);
  const places = placesIn(document).filter((place) => place.trail.length > 0 && !isShelved(place));
  const section = sectionToExtend(
    places.map((place) => place.section),
    titles,
  );
  return places.find((place) => place.section === section);
}

/** A heading, then those that mean the same: a patch may say Backlog where the file says TODO. */
export function withSynonyms(heading: string): string[] {
  const families = [CAPABILITIES, ...Object.values(HEADINGS)];
  const family = families.find((titles) => titles.some((title) => headingKey(title) === headingKey(heading)));
  return [heading, ...(family ?? [])];
}

/** The sections that hold a snapshot, the outermost first. */
export function statusPlaces(document: Document, policies: SectionPolicies): TitledSection[] {
  const places = placesIn(document).filter((place) => sectionPolicy(titleOfSection(place), policies) === "replace");
  return places.sort((a, b) => a.trail.length - b.trail.length);
}

/** Whether the config says that this section is to be preserved. */
export function isPinned(trail: readonly string[], policies: SectionPolicies): boolean {
  const pinned = Object.keys(policies).filter((title) => policies[title] === "preserve");
  return trail.some((heading) => isTitled(heading, pinned));
}
