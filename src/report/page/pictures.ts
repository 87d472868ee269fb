import type { Delivery } from "../../delivery/judging/verdict.js";
import { groupBy } from "../../text/groups.js";
import type { ScopeReport, SessionUnderWay } from "../data.js";
import { amount, button, element, paged, prose, section, withAttributes } from "./dom.js";
import type { EntryList } from "./entries.js";
import { folderName, inProject } from "./rows.js";

const STOPS = ["Recorded", "Committed", "Pushed", "Landed"];
const STOPS_REACHED: Partial<Record<Delivery, number>> = {
  stranded: 1,
  uncommitted: 1,
  committed: 2,
  pushed: 3,
  landed: 4,
};
const BRANCHES_AT_FIRST = 6;
const FOLDERS_AT_FIRST = 12;

/** Each session as a line of stops on its way to the default branch. */
export function sessionsPicture(scopes: readonly ScopeReport[], { showOnly }: EntryList): HTMLElement {
  const title = "Sessions under way";
  const sessions = scopes.flatMap((scope) => scope.underWay.map((session) => ({ ...session, scope })));
  if (sessions.length === 0) return section("sessions", title, element("p.lead", "No session is on its way."));
  const isStranded = ({ delivery }: SessionUnderWay) => Number(delivery === "stranded");
  const branches = groupBy(
    sessions.toReversed().sort((a, b) => isStranded(b) - isStranded(a)),
    ({ scope, branch }) => inProject(scope, branch ?? "(no branch)"),
  );

  function sessionView({ id, delivery, reason, entries, goal }: SessionUnderWay): HTMLElement {
    const reached = STOPS_REACHED[delivery] ?? 0;
    const stops = STOPS.map((_, index) => element(index < reached ? "span.reached" : "span"));
    const count = amount(entries, "entry", "entries");
    const link = entries > 0 && button("link", count, () => showOnly({ words: id }));
    const about = element("div", goal && prose(goal), element("span.facts", element("span", id), link));
    const track = withAttributes(element("div.track", ...stops), { "aria-hidden": "true" });
    return element(
      `div.journey.${delivery}`,
      about,
      element("div", track, element("p", element("b", delivery), `: ${reason}`)),
    );
  }

  const list = element("ul.branches");
  const more = paged(list, [...branches], BRANCHES_AT_FIRST, ([branch, ofBranch]) =>
    element("li", element("h3", branch), ...ofBranch.map(sessionView)),
  );
  const legend = element("div.stops", ...STOPS.map((stop) => element("span", stop)));
  const lead = element("p.lead", "How far each branch's memory has come towards the default branch.");
  return section(
    "sessions",
    title,
    lead,
    element("div.panel", withAttributes(legend, { "aria-hidden": "true" }), list),
    more,
  );
}

/** Two bars for each folder, the busiest first. */
export function foldersPicture(scopes: readonly ScopeReport[], { showOnly }: EntryList): HTMLElement {
  const title = "Memory by folder";
  const folders = scopes.flatMap((scope) =>
    scope.folders.map((one) => ({ ...one, name: folderName(scope, one.name) })),
  );
  if (folders.length === 0) return section("folders", title, element("p.lead", "No entry cites a file yet."));
  const most = (key: "entries" | "commits") => folders.reduce((largest, one) => Math.max(largest, one[key]), 1);
  const [mostEntries, mostCommits] = [most("entries"), most("commits")];
  const weight = ({ entries, commits }: (typeof folders)[number]) => entries / mostEntries + commits / mostCommits;
  folders.sort((a, b) => weight(b) - weight(a));

  function bar(kind: string, value: number, largest: number): HTMLElement {
    const filled = element(`span.bar.${kind}`);
    filled.style.setProperty("--share", String(value / largest));
    return element(
      "td",
      element(
        "div",
        value > 0 && filled,
        element(value > 0 ? "span" : "span.none", value > 0 ? amount(value) : "none"),
      ),
    );
  }

  const body = element("tbody");
  const more = paged(body, folders, FOLDERS_AT_FIRST, ({ name, entries, commits }) => {
    const label = entries > 0 ? button("link", name, () => showOnly({ folder: name })) : name;
    const heading = withAttributes(element("th", label), { scope: "row" });
    return element("tr", heading, bar("memory", entries, mostEntries), bar("change", commits, mostCommits));
  });
  const columns = ["Folder", "Entries", "Commits"].map((name) => withAttributes(element("th", name), { scope: "col" }));
  const commits = scopes.reduce((sum, scope) => sum + scope.commits, 0);
  const beside = commits > 0 ? `, beside how many of the latest ${amount(commits, "commit")} change it` : "";
  const table = element("table", element("thead", element("tr", ...columns)), body);
  return section(
    "folders",
    title,
    element("p.lead", `How many entries cite each folder${beside}.`),
    element("div.panel", table),
    more,
  );
}
