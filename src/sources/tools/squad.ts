import { containsLine } from "../../markdown/lines.js";
import { allSections, headingKey } from "../../markdown/sections.js";
import type { ParsedFile } from "../../search/catalog/source-contents.js";
import { contentsOf, openFile } from "../formats/foreign-file.js";
import { notShown, readFreeForm } from "../formats/free-form.js";

/** squad gives each decision a third-level heading. Of an agent's history, only its Learnings are memory. */
export function read(text: string, path: string): ParsedFile {
  const file = openFile(text, path);
  if (file.name.toLowerCase() !== "history")
    return contentsOf(file, readFreeForm(file, { kind: "decision", recordLevel: 3 }));
  const learnings = allSections(file.top).filter(({ heading }) => headingKey(heading?.text ?? "") === "learnings");
  const isLearning = (start = 0) => learnings.some((section) => containsLine(section, start));
  const found = readFreeForm(file, { kind: "pitfall", recordLevel: 3 });
  return contentsOf(
    file,
    found.map((one) => (isLearning(one.start) ? one : notShown(one))),
  );
}
