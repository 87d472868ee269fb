// To add a few lines, fold needs to know a file's sections and how each ends. It does not need the thousands of lines
// between, and parsing them would take most of its time.

/** No fence, tag or quote begins or ends in this, so it cannot change how the lines around it are read. */
const PLAIN = "[^<>\\n`~]*(?:(?!```|~~~)[`~][^<>\\n`~]*)*";
const OWN_ITEM = String.raw`- (?:\d{4}-|\*\*\[)(?:${PLAIN}\n {2})*${PLAIN}<!-- memnyx [^<>\n]*-->\n`;
// With no limit on its length, a run in a very large file would exhaust the stack of the search.
const RUN = new RegExp(`^(${OWN_ITEM})((?:${OWN_ITEM}){1,100})(?=- \\S)`, "gm");
const STAND_IN = /^- \0(\d+)\n/gm;

/** Gives `edit` the text with one line in the place of the middle of each run of fold's own items, and puts those back. */
export function whileAbridged(text: string, edit: (abridged: string) => string): string {
  // Fewer lines could change which ending most of them have.
  if (/[\r\0]/.test(text)) return edit(text);
  const runs: string[] = [];
  const abridged = text.replaceAll(RUN, (_, first: string, run: string) => `${first}- \0${runs.push(run) - 1}\n`);
  return edit(abridged).replaceAll(STAND_IN, (_, index: string) => runs[Number(index)] ?? "");
}
