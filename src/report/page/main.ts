import { DATA_ID, type Report } from "../data.js";
import { attentionSection } from "./attention.js";
import { announcements, commandList } from "./commands.js";
import { type Child, element, section, withAttributes } from "./dom.js";
import { entryList } from "./entries.js";
import { foldersPicture, sessionsPicture } from "./pictures.js";
import { rowsOf } from "./rows.js";

// The script of the page that `report` writes. It runs in a browser, and builds the whole page from the JSON in it.

function banner({ name, date, branch, commit, hasPrivate }: Report, sections: readonly HTMLElement[]): HTMLElement {
  const where = [branch && ` on ${branch}`, commit && ` at ${commit}`].filter(Boolean).join("");
  const privacy = hasPrivate
    ? element("strong", "It includes private entries, so do not share it.")
    : "Private entries are left out.";
  const links = sections.map(({ id, firstChild }) =>
    withAttributes(element("a", firstChild?.textContent), { href: `#${id}` }),
  );
  return element(
    "header",
    element("div", element("h1", `Memory of ${name}`), element("p", `Written by memnyx on ${date}${where}. `, privacy)),
    links.length > 1 && withAttributes(element("nav", ...links), { "aria-label": "Sections" }),
  );
}

function warningsSection({ warnings }: Report): Child {
  if (warnings.length === 0) return undefined;
  const list = element("ul.panel.warnings", ...warnings.map((warning) => element("li", warning)));
  return section("warnings", "Warnings", element("p.lead", "This report may be incomplete."), list);
}

function emptySection({ scopes }: Report): HTMLElement {
  const program = scopes[0]?.program;
  const steps = commandList([
    {
      label: "Record something that the next agent should know",
      command: `${program} remember "WHAT YOU LEARNED" --kind fact --why "WHY IT IS SO"`,
    },
    { label: "Finish the session when the work is done", command: `${program} finalize` },
    { label: "Write this page again", command: `${program} report` },
  ]);
  const lead = "You and your agents record entries while you work. These commands make the first one.";
  return section("empty", "There is no memory yet", element("p.lead", lead), element("div.panel", steps));
}

const report = JSON.parse(document.getElementById(DATA_ID)?.textContent ?? "") as Report;
const rows = new Map(report.scopes.map((scope) => [scope, rowsOf(scope)]));
const all = [...rows.values()].flat();
const list = entryList(all);
const isUnderWay = report.scopes.some(({ underWay }) => underWay.some(({ delivery }) => delivery !== "empty"));
const pictures = [sessionsPicture(report.scopes, list), foldersPicture(report.scopes, list)];
const sections =
  all.length > 0 || isUnderWay ? [attentionSection(report, rows), ...pictures, list.view] : [emptySection(report)];

document.title = `Memory of ${report.name}`;
document.body.append(banner(report, sections), element("main", warningsSection(report), ...sections, announcements));
