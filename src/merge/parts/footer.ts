import { mapThree, type Three } from "../basics/three-way.js";
import { addChild, descendantsOf, type Part } from "./outline.js";

/**
 * A closing note or a block of link definitions ends the file, and is no part of the section that happens to be last.
 * Where the sides put new sections before it, this moves it to the root, so that it stays last and stands once.
 */
export function liftFooter(roots: Three<Part>): void {
  const sections = Object.values(mapThree(roots, lastSectionOf));
  if (new Set(sections.map(({ title }) => title)).size === 1) return;
  // A last section that was renamed, or that holds nothing else, has no footer.
  const last = lastSectionOf(roots.base);
  if (last.children.length < 2 || !hasHeading(roots.ours, last.head) || !hasHeading(roots.theirs, last.head)) return;
  const footers = sections.flatMap(({ children }) => children.at(-1) ?? []);
  if (footers.length < sections.length || new Set(footers.map(shapeOf)).size > 1) return;
  if (footers.some(({ kind }) => kind !== "paragraph" && kind !== "html" && kind !== "quote")) return;
  const standsOnce = (root: Part) => {
    const parts = descendantsOf(root);
    return parts.filter((part) => part.kind === footers[0]?.kind && shapeOf(part) === shapeOf(footers[0])).length === 1;
  };
  if (!Object.values(roots).every(standsOnce)) return;
  for (const footer of footers) {
    let holder = footer.parent as Part;
    holder.children.pop();
    for (; holder.parent; holder = holder.parent)
      holder.text = holder.text.slice(0, -(footer.gap + footer.text).length);
    addChild(holder, footer);
  }
}

function hasHeading({ children }: Part, head: string): boolean {
  return children.some((child) => child.kind === "section" && (child.head === head || hasHeading(child, head)));
}

function lastSectionOf(part: Part): Part {
  const last = part.children.at(-1);
  return last?.kind === "section" ? lastSectionOf(last) : part;
}

/** A footer's first line without its digits, which a new date changes. */
function shapeOf({ head }: Part): string {
  return head.slice(0, head.indexOf("\n")).replaceAll(/\d+/g, "0");
}
