import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { getNodePath, type Node, type ParseError, parse, parseTree, printParseErrorCode } from "jsonc-parser";
import { MemnyxError } from "../../errors.js";
import { decodeText, isFolder } from "../../store/files.js";
import { readStandardInput } from "./streams.js";

const HINT = "Correct it. Nothing was written.";

/** The JSON value in a file, or on standard input for "-". Comments and trailing commas are allowed. */
export async function readPatch(name: string, cwd: string): Promise<unknown> {
  const text = name === "-" ? await readStandardInput() : readFile(name, cwd);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    const cause = printParseErrorCode(error.error)
      .replaceAll(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw new MemnyxError("usage", `The patch is not JSON: ${cause} on line ${line}.`, HINT);
  }
  const [repeated] = repeatedKeys(parseTree(text));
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
  return decodeText(readFileSync(file), name).replace(/^\uFEFF/, "");
}

/** A parser keeps only the last value of such a key, and the first would be lost without a word. */
function repeatedKeys(node: Node | undefined): string[] {
  const children = node?.children ?? [];
  const keys = node?.type === "object" ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const repeats = keys.filter((key, index) => keys.findIndex(({ value }) => value === key.value) < index);
  return [...repeats.map((key) => getNodePath(key).join(".")), ...children.flatMap(repeatedKeys)];
}
