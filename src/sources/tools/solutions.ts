import type { ParsedFile } from "../../search/catalog/source-contents.js";
import { contentsOf, openFile } from "../formats/foreign-file.js";
import { notShown, readFreeForm, wholeFile } from "../formats/free-form.js";
import { hasParts } from "../formats/record-parts.js";

/** compound-engineering keeps one solved problem in each file. A product's manual may have a folder of that name too. */
export function read(text: string, path: string): ParsedFile {
  const file = openFile(text, path);
  const { values, document, top } = file;
  const keys = values("problem_type", "symptoms", "root_cause", "applies_when", "module", "component");
  if (keys.length === 0 && !hasParts(document, top)) {
    return contentsOf(
      file,
      readFreeForm(file).map((one) => (values("category").length > 0 ? one : notShown(one))),
    );
  }
  const isAdvice = values("applies_when").length > 0 && values("symptoms").length === 0;
  return contentsOf(file, [wholeFile(file, { kind: isAdvice ? "preference" : "pitfall", body: keys.join("\n") })]);
}
