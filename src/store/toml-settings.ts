import { parse, TomlError } from "smol-toml";
import { MemnyxError } from "../errors.js";
import { editLines, isBlank, plainText, splitLines } from "../markdown/lines.js";

export function readToml(text: string, name: string): Record<string, unknown> {
  try {
    return parse(plainText(text), { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const reason = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
    const message = `${name}:${error.line} is not valid TOML (${reason}).`;
    throw new MemnyxError("bad-file", message, "Correct it, then run the command again.");
  }
}

/**
 * Removes a table and those below it, each with the blank line above it. It is found by its header and not by
 * comments around it, because a tool that adds the next table may put that one between them.
 */
export function withoutTable(text: string, table: string): string {
  const source = splitLines(text);
  const { lines } = source;
  const headers = lines.flatMap((line, at) => {
    const name = /^\s*\[\[?([\w\s."'-]+)\]\]?\s*(?:#|$)/.exec(line)?.[1];
    return name ? [{ at, name: name.replaceAll(/[\s"']/g, "") }] : [];
  });
  const edits = headers.flatMap(({ at, name }, index) => {
    if (name !== table && !name.startsWith(`${table}.`)) return [];
    const body = lines.slice(at, headers[index + 1]?.at);
    const length = body.findLastIndex((line) => !/^\s*(#|$)/.test(line)) + 1;
    return [{ start: isBlank(lines[at - 1]) ? at - 1 : at, end: at + length, lines: [] }];
  });
  return editLines(source, edits);
}
