import { MemnyxError } from "../errors.js";

/** The command line checks its own numbers. A caller of the library or of the MCP server gets the same answer. */
export function requireCount(name: string, value: number | undefined): void {
  if (value === undefined || (Number.isInteger(value) && value > 0)) return;
  throw new MemnyxError("usage", `The ${name} must be a whole number above zero.`, "Correct it, or leave it out.");
}
