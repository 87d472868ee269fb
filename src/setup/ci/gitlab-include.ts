import { isMap, isScalar, isSeq, parseDocument } from "yaml";
import { HASH_FENCES, withBlock } from "../plan/blocks.js";

/** Makes a .gitlab-ci.yml include a file. Undefined where that would take rewriting the user's own `include`. */
export function withInclude(text: string, path: string): string | undefined {
  if (text.includes(path)) return text;
  const { contents, errors } = parseDocument(text);
  if (errors.length > 0 || (contents !== null && (!isMap(contents) || contents.flow))) return undefined;
  const include = isMap(contents) ? contents.get("include", true) : undefined;
  if (include === undefined) return withBlock(text, ["include:", `  - local: ${path}`]);
  if (!isSeq(include) || include.flow || !include.range) return undefined;
  const before = text.slice(0, include.range[0]).split("\n");
  return withBlock(text, [`${before.at(-1)}- local: ${path}`], HASH_FENCES, before.length - 1);
}

/** A job in a stage that the project does not have makes the whole pipeline invalid. */
export function stageFor(text: string): string {
  const listed = parseDocument(text).get("stages", true);
  const stages = isSeq(listed) ? listed.items.flatMap((item) => (isScalar(item) ? [String(item.value)] : [])) : [];
  return stages.includes("test") ? "test" : (stages.find((stage) => !stage.startsWith(".")) ?? "test");
}
