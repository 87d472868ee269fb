import { type Node, type ParseError, parse, parseTree, printParseErrorCode } from "jsonc-parser";
import { MemnyxError } from "../errors.js";
import type { InputOrigin } from "../model/validate.js";

export const CORRECT_IT = "Correct it, then run the command again.";

/** Reads JSON that a person may have written: comments, trailing commas and a BOM are allowed. An error gives the line. */
export function parseJson(text: string, { code, name, hint }: InputOrigin): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(blankBom(text), errors, { allowTrailingComma: true });
  const [error] = errors;
  if (!error) return value;
  const reason = printParseErrorCode(error.error).replaceAll(/\B[A-Z]/g, " $&");
  throw new MemnyxError(
    code,
    `${name}:${lineAt(text, error.offset)} is not valid JSON (${reason.toLowerCase()}).`,
    hint,
  );
}

/** Reads another tool's settings, which are a set of keys. An empty file has none. */
export function parseSettings<T extends object>(text: string, name: string): T {
  const value = text.trim() === "" ? {} : parseJson(text, { code: "bad-file", name, hint: CORRECT_IT });
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return value as T;
  throw new MemnyxError("bad-file", `${name}:1 is not valid JSON (it is not a set of keys).`, CORRECT_IT);
}

/** The syntax tree, with offsets into `text`. */
export function jsonTree(text: string): Node | undefined {
  return parseTree(blankBom(text), [], { allowTrailingComma: true });
}

/** The keys that an object has again. A parser keeps only the last value of such a key. */
export function repeatedKeys(node: Node): Node[] {
  const keys = node.type === "object" ? (node.children ?? []).flatMap(({ children }) => children?.[0] ?? []) : [];
  return keys.filter((key, index) => keys.findIndex(({ value }) => value === key.value) < index);
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** A space in the BOM's place keeps every offset true. */
function blankBom(text: string): string {
  return text.replace(/^\uFEFF/, " ");
}
