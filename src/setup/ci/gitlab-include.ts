import { isMap, isScalar, isSeq, parseDocument } from "yaml";
import { HASH_FENCES, withBlock, withoutBlock } from "../plan/blocks.js";
import { yamlIndent } from "../plan/indentation.js";

/** Makes a .gitlab-ci.yml include a file. Undefined where that would take rewriting the user's own `include`. */
export function withInclude(text: string, path: string): string | undefined {
  if (text.includes(path)) return text;
  const { contents, errors } = parseDocument(text);
  if (errors.length > 0 || (contents !== null && (!isMap(contents) || contents.flow))) return undefined;
  const include = isMap(contents) ? contents.get("include", true) : undefined;
  if (include === undefined) return withBlock(text, ["include:", `${yamlIndent(text)}- local: ${path}`]);
  if (!isSeq(include) || include.flow || !include.range) return undefined;
  const before = text.slice(0, include.range[0]).split("\n");
  return withBlock(text, [`${before.at(-1)}- local: ${path}`], HASH_FENCES, before.length - 1);
}

/** The stages for the check and the fold. A job in a stage that the project lacks makes the whole pipeline invalid. */
export function stagesFor(text: string): { check: string; last: string } {
  const document = parseDocument(withoutBlock(text));
  const listed = document.get("stages", true);
  const names = isSeq(listed) ? listed.items.flatMap((item) => (isScalar(item) ? [String(item.value)] : [])) : [];
  // GitLab runs no pipeline whose only jobs are in .pre and .post.
  const stages = names.filter((stage) => !stage.startsWith("."));
  // An included file may list stages in place of GitLab's own, and `test` is the likeliest to be among them.
  const lastByDefault = document.has("include") ? "test" : "deploy";
  return { check: stages.includes("test") ? "test" : (stages[0] ?? "test"), last: stages.at(-1) ?? lastByDefault };
}
