import { parseDocument } from "../../markdown/document.js";
import { linesIn, linesOf, plainText } from "../../markdown/lines.js";
import { parseListItem } from "../../markdown/list-item.js";
import { allSections, listItems, sectionTree } from "../../markdown/sections.js";
import { tablesIn } from "../../markdown/tables.js";
import { entryAt } from "../../model/entry/entry-syntax.js";

// A Touchchain project is driven by two skills of the AI-DLC suite, which keep its state in a few Markdown files.

export type TouchchainMode = "mid-epic" | "between-epics" | "project-complete" | "unknown";

export interface TouchchainState {
  mode: TouchchainMode;
  epic: string | undefined;
  /** The hand-off card that the state names. */
  card: string | undefined;
  /** The skill that takes the session over. */
  skill: string;
}

const NOTHING = /^(null|none|~|-|n\/a|\[\s*\]|0)?$/i;

/** From the text of ProjectState.md, if there is one. */
export function readTouchchainState(source = ""): TouchchainState {
  const text = plainText(source);
  const value = (key: string) => {
    const pattern = new RegExp(String.raw`^[ \t>*+|-]*\x60?(?:${key})[\x60*]*[ \t]*[:|](.*)((?:\n[ \t]*- .*)?)`, "im");
    const [, inline, firstItem = ""] = pattern.exec(text) ?? [];
    const bare = inline?.replace(/\s#.*/, "").replaceAll(/^[\s*`"']+|(?<![\s*`"'|])[\s*`"'|]+$/g, "");
    return bare === "" && /remaining|tickets/.test(key) ? firstItem.trim() : bare;
  };
  const given = (key: string) => (NOTHING.test(value(key) ?? "") ? undefined : value(key));
  const epic = given("current[_ ]epic");
  const isEmpty = (key: string) => value(key) !== undefined && !given(key);

  const remaining = "epics[_ ]remaining|remaining[_ ]epics";
  const ticks = linesOf(text)
    .map(parseListItem)
    .flatMap(({ bullet, done }) => (bullet ? [done] : []));
  const hasOpenItems =
    ticks.includes(false) || /[:|]\s*(pending|planned|queued|todo|not[ _-]started)\s*(\||$)/im.test(text);
  const hasDoneItems = ticks.includes(true) || /[:|]\s*(done|completed?|shipped)\s*(\||$)/im.test(text);
  let mode: TouchchainMode = "unknown";
  if (epic && !isEmpty("open[_ ]tickets")) mode = "mid-epic";
  else if (value("current[_ ]epic") === undefined) mode = "unknown";
  else if (isEmpty(remaining)) mode = "project-complete";
  else if (epic || given(remaining) || hasOpenItems) mode = "between-epics";
  else if (hasDoneItems) mode = "project-complete";
  const skill = mode === "mid-epic" ? "/aidlc-project-touchchain" : "/aidlc-kickoff-touchchain";
  return { mode, epic, card: given("active[_ ]hand-?off[_ ]card"), skill };
}

/** A ledger's entries in file order, whether it keeps them as table rows, as sections or as list items. */
export function readKickoffLedger(text: string): string[] {
  const document = parseDocument(text);
  const sections = allSections(sectionTree(document));
  const rows = tablesIn(document, document.blocks)
    .flatMap((table) => table.slice(1))
    .map((cells) => cells.filter(Boolean).join("; "));
  const titled = sections
    .filter(({ heading, children }) => heading && heading.level > 1 && children.length === 0 && /\d/.test(heading.text))
    .map(({ heading, blocks }) => `${heading?.text}: ${blocks.flatMap((block) => linesIn(document, block)).join(" ")}`);
  const items = sections.flatMap(listItems).map((item) => entryAt(document, item).text);
  if (rows.length > titled.length) return rows;
  return titled.length > 1 || items.length === 0 ? titled : items;
}
