import { linesOf } from "../../markdown/lines.js";
import { parseListItem } from "../../markdown/list-item.js";
import { descendantsOf, type Part } from "../parts/outline.js";
import { isAddition, type Unit, type Units } from "./units.js";

/** An item, such as `- Parsers:`, under which each side began a list of its own. */
export function isNewGroup({ base, ours, theirs }: Unit): boolean {
  const hasList = (part: Part | undefined) => part?.kind === "item" && part.children[0]?.kind === "item";
  return hasList(ours) && hasList(theirs) && !base?.children.length;
}

/** Gives their items in a new group the indent and bullet of ours, or our next numbers, so that the two lists are one. */
export function continueOurList({ ours, theirs }: Unit, units: Units): void {
  const [model, ...others] = (ours?.children ?? []).filter(({ kind }) => kind === "item");
  const items = (theirs?.children ?? []).filter(({ kind }) => kind === "item");
  const { marker, number } = parseListItem((others.at(-1) ?? model)?.head ?? "");
  // Numbered steps that the sides partly share have no one order.
  if (number !== undefined && !items.every((item) => isAddition(units.of(item)))) return;
  for (const [index, item] of items.entries()) {
    const own = parseListItem(item.head);
    if ((own.number === undefined) !== (number === undefined)) continue;
    const wanted = marker.replace(/\d+/, String(Number(number) + index + 1));
    if (wanted !== own.marker) changeMarker(item, own.marker, wanted);
  }
}

function changeMarker(item: Part, from: string, to: string): void {
  const [oldIndent, newIndent] = [from, to].map((marker) => marker.replaceAll(/\S/g, " ")) as [string, string];
  const shift = (text: string) =>
    linesOf(text)
      .map((line) => (line.startsWith(oldIndent) ? newIndent + line.slice(oldIndent.length) : line))
      .join("");
  for (const part of descendantsOf(item)) [part.head, part.text] = [shift(part.head), shift(part.text)];
  [item.head, item.text] = [item.head, item.text].map((text) => to + shift(text.slice(from.length))) as [
    string,
    string,
  ];
}
