import { extname } from "node:path";
import { MemnyxError } from "../errors.js";
import { plainText } from "../markdown/lines.js";
import type { Config } from "./config.js";
import { validateConfig } from "./schema.js";

/**
 * Picks the config among candidate files (path to text) and parses it.
 * It uses cosmiconfig's places and data loaders but no explorer: building one runs JavaScript from the work tree.
 */
export async function parseConfig(files: Record<string, string>): Promise<Config> {
  if (Object.keys(files).length === 0) return validateConfig({}, "the defaults");
  const { defaultLoadersSync, getDefaultSearchPlacesSync } = await import("./loaders.js");
  const file = getDefaultSearchPlacesSync("memnyx").find((place) => place in files);
  if (file === undefined) return validateConfig({}, "the defaults");

  const extension = extname(file) || ".yaml";
  if (extension !== ".json" && extension !== ".yaml" && extension !== ".yml") {
    const hint = "Move its settings to .memnyxrc, as JSON or YAML.";
    throw new MemnyxError("bad-config", `${file} is a program, and memnyx runs nothing that a branch supplies.`, hint);
  }
  const text = plainText(files[file] ?? "");
  let value: unknown;
  try {
    value = text.trim() === "" ? {} : defaultLoadersSync[extension](file, text);
  } catch (error) {
    const reason = (error instanceof Error ? error.message : "").replace(/^\w+ Error in .*\n/, "").split("\n")[0];
    throw new MemnyxError("bad-config", `${file} cannot be parsed: ${reason}`, "Correct its syntax: JSON or YAML.");
  }
  return validateConfig(value, file === "package.json" ? "package.json (key memnyx)" : file);
}
