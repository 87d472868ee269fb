import { parseDocument } from "../../markdown/document.js";
import { editLines, linesIn } from "../../markdown/lines.js";
import { redate } from "../../text/dates.js";
import { utcMinute } from "../../text/time.js";

const MINUTE = /\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)? UTC/;

/** Sets the file's own "Last updated" or "Last verified" line to now. A file that has none gets none. */
export function bumpStamp(text: string, name: "updated" | "verified", now: Date): string {
  const document = parseDocument(text);
  const label = new RegExp(String.raw`^[\W_]*last ${name}\b`, "i");
  // Further down, such a line speaks of its section and not of the file.
  const firstSection = document.blocks.findIndex(({ level }, index) => level > 1 || (level === 1 && index > 0));
  const header = firstSection < 0 ? document.blocks : document.blocks.slice(0, firstSection);
  const footer = document.blocks.slice(-1).filter(({ type }) => type === "html");
  for (const block of [...header, ...footer].filter(({ type }) => type !== "fence" && type !== "code")) {
    const lines = linesIn(document, block);
    const offset = lines.findIndex((line) => label.test(line));
    const line = lines[offset];
    if (line === undefined) continue;
    const bumped = MINUTE.test(line) ? line.replace(MINUTE, utcMinute(now)) : (redate(line, now) ?? line);
    return editLines(document, [{ start: block.start + offset, end: block.start + offset + 1, lines: [bumped] }]);
  }
  return text;
}
