import { tally } from "../../text/groups.js";
import { amount, button, element, paged, section, withAttributes } from "./dom.js";
import { entryView } from "./entry.js";
import { folderName, inProject, type Row, STATES } from "./rows.js";

const ENTRIES_AT_FIRST = 25;

/** Each filter, with the values that an entry has for it. */
const FILTERS = {
  Kind: ({ entry }: Row) => [entry.kind],
  Folder: ({ entry, scope }: Row) => (entry.folders ?? []).map((name) => folderName(scope, name)),
  State: ({ states }: Row) => states.map((state) => STATES[state]),
  Source: ({ entry, scope }: Row) => [inProject(scope, entry.source)],
};

export interface EntryList {
  view: HTMLElement;
  /** Clears the search and the filters but for these, and goes to the list. */
  showOnly(wanted: { words?: string; folder?: string }): void;
}

export function entryList(unsorted: readonly Row[]): EntryList {
  const rows = newestFirst(unsorted);
  const search = withAttributes(element("input"), { type: "search", placeholder: "Words, an id, a path or #123" });
  const filters = Object.entries(FILTERS).map(([name, valuesOf]) => {
    return { name, valuesOf: valuesOf as (row: Row) => string[], menu: menuOf(rows, valuesOf) };
  });
  const status = withAttributes(element("p"), { role: "status" });
  const results = element("div");
  const clear = button("link", "Clear the search and filters", () => showOnly({}));
  let texts: string[] | undefined;

  function update(): void {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = filters.filter(({ menu }) => menu.value !== "");
    if (words.length > 0) texts ??= rows.map(searchedText);
    const found = rows.filter(
      (row, index) =>
        words.every((word) => texts?.[index]?.includes(word)) &&
        chosen.every(({ menu, valuesOf }) => valuesOf(row).includes(menu.value)),
    );
    const total = amount(rows.length, "entry", "entries");
    clear.hidden = words.length + chosen.length === 0;
    status.textContent = clear.hidden ? `${total}, newest first` : `${amount(found.length)} of ${total}`;
    const list = element("ul.entries");
    const more = paged(list, found, ENTRIES_AT_FIRST, (row) => element("li", entryView(row)));
    results.replaceChildren(...(found.length > 0 ? [list, more] : [element("p.panel", "No entry matches.")]));
  }

  function showOnly({ words = "", folder = "" }): void {
    search.value = words;
    for (const { name, menu } of filters) menu.value = name === "Folder" ? folder : "";
    update();
    search.focus({ preventScroll: true });
    view.scrollIntoView();
  }

  const labelled = (name: string, control: HTMLElement) => {
    control.id = `filter-${name.toLowerCase()}`;
    return element("div", withAttributes(element("label", name), { for: control.id }), control);
  };
  const controls = [labelled("Search", search), ...filters.map(({ name, menu }) => labelled(name, menu))];
  const form = withAttributes(element("div.filters", ...controls), { role: "search" });
  form.addEventListener("input", update);
  const view = section("entries", "All entries", form, element("div.tally", status, clear), results);
  update();
  return { view, showOnly };
}

/** Files list their entries oldest first, so of two with one date the later is the newer, unless it was retired. */
function newestFirst(rows: readonly Row[]): Row[] {
  const rank = ({ entry }: Row) => `${entry.date ?? ""} ${entry.retired ? 0 : 1}`;
  const ranked = rows.toReversed().map((row) => ({ row, rank: rank(row) }));
  return ranked.sort((a, b) => Number(a.rank < b.rank) - Number(a.rank > b.rank)).map(({ row }) => row);
}

function menuOf(rows: readonly Row[], valuesOf: (row: Row) => string[]): HTMLSelectElement {
  const counts = tally(rows.flatMap(valuesOf));
  const option = (label: string, value: string) => withAttributes(element("option", label), { value });
  const menu = element("select", option("All", ""));
  for (const value of [...counts.keys()].sort())
    menu.append(option(`${value} (${amount(counts.get(value) ?? 0)})`, value));
  return menu;
}

function searchedText({ entry, scope }: Row): string {
  const session = scope.origins[entry.origin ?? -1];
  const cited = (entry.citations ?? []).flatMap(({ ref, now }) => [ref, now]);
  const origin = [entry.place, session?.id, session?.branch, session?.pullRequest];
  return [entry.id, entry.text, entry.why, ...cited, ...(entry.evidence ?? []), ...origin].join("\n").toLowerCase();
}
