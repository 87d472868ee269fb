import type { ParsedFile } from "../../search/catalog/source-contents.js";
import { contentsOf, openFile } from "../formats/foreign-file.js";
import { readFreeForm } from "../formats/free-form.js";

/** agent-memory gives each record a second-level heading. A file in `modules/` has facts about one module. */
export function read(text: string, path: string): ParsedFile {
  const file = openFile(text, path);
  const kind = /\/modules\/[^/]+$/i.test(path) ? "fact" : undefined;
  return contentsOf(file, readFreeForm(file, { kind, recordLevel: 2 }));
}
