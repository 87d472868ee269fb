import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { getNodePath, type Node } from "jsonc-parser";
import { MemnyxError } from "../../errors.js";
import { decodeText, isFolder, readInput } from "../../store/files.js";
import { jsonTree, parseJson, repeatedKeys } from "../../store/json-settings.js";
import { readStandardInput } from "./streams.js";

const HINT = "Correct it. Nothing was written.";

/** The JSON value in a file, or on standard input for "-". */
export async function readPatch(name: string, cwd: string): Promise<unknown> {
  const text = name === "-" ? await readStandardInput() : readFile(name, cwd);
  const value = parseJson(text, { code: "usage", name: name === "-" ? "Standard input" : name, hint: HINT });
  const [repeated] = repeatedPaths(jsonTree(text));
  if (repeated !== undefined) throw new MemnyxError("usage", `The patch: \`${repeated}\` is given twice.`, HINT);
  return value;
}

function readFile(name: string, cwd: string): string {
  const file = resolve(cwd, name);
  if (!existsSync(file) || isFolder(file)) {
    const hint = "Give --patch a JSON file, or - for standard input.";
    throw new MemnyxError("usage", `There is no patch file ${name}.`, hint);
  }
  // Read as a stream of bytes, so that a pipe such as <(…) will do.
  return decodeText(readInput(file, name), name);
}

/** The first value of a repeated key would be lost without a word. */
function repeatedPaths(node: Node | undefined): string[] {
  if (!node) return [];
  const own = repeatedKeys(node).map((key) => getNodePath(key).join("."));
  return [...own, ...(node.children ?? []).flatMap(repeatedPaths)];
}
