import type { ParsedFile } from "../../search/catalog/source-contents.js";
import { contentsOf, openFile } from "../formats/foreign-file.js";
import { kindSuggestedBy } from "../formats/foreign-kinds.js";
import { notShown, readFreeForm } from "../formats/free-form.js";

/** ctx heads each record with its time and title. The index above them, and the list of theme files, only repeat them. */
export function read(text: string, path: string): ParsedFile {
  const file = openFile(text, path);
  const kind = kindSuggestedBy(/\.context\/([a-z]+)[^/]*(?:\/[^/]+)?$/i.exec(path)?.[1] ?? "");
  const { lines } = file.document;
  const [indexStart, indexEnd] = ["INDEX:START", "INDEX:END"].map((mark) =>
    lines.findIndex((line) => line.includes(mark)),
  );
  const isIndex = (start = 0) =>
    (start > (indexStart ?? 0) && start < (indexEnd ?? 0)) ||
    /^- .*\]\((decisions|learnings|conventions)\/[^()]+\)\s*$/.test(lines[start] ?? "");
  return contentsOf(
    file,
    readFreeForm(file, { kind }).map((one) => (isIndex(one.start) ? notShown(one) : one)),
  );
}
