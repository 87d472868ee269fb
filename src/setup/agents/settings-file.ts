import { getNodeValue, type JSONPath } from "jsonc-parser";
import { valueAt } from "../../agents/json-values.js";
import type { AgentSetting, JsonObject } from "../../agents/profiles/profile.js";
import { isEmptyAt, nodeAt, rejoinLines, removeJson, setJsonTidily } from "../../store/json-edits.js";
import { parseSettings } from "../../store/json-settings.js";
import { readToml } from "../../store/toml-settings.js";
import type { PlannedFiles } from "./planned-files.js";

const OURS = /memnyx hook agent-|"memnyx"/;
/** A permission may also be the user's own, from before `init`. */
const CONCERNS_US = /memnyx hook agent-|"memnyx"|git memnyx |mcp_+memnyx_/;

/** An agent's JSON settings, as they are planned to be. Throws, with the line, when they are malformed. */
export class SettingsFile {
  readonly #files: PlannedFiles;
  readonly #name: string;

  constructor(files: PlannedFiles, name: string) {
    this.#files = files;
    this.#name = name;
    parseSettings(this.#text, name);
  }

  /** Undefined unless the file has a part of ours: what is wrong with any other is not our concern. */
  static ifWired(files: PlannedFiles, name: string): SettingsFile | undefined {
    return CONCERNS_US.test(files.read(name) ?? "") ? new SettingsFile(files, name) : undefined;
  }

  get #text(): string {
    return this.#files.read(this.#name) ?? "";
  }

  get(path: JSONPath): unknown {
    const node = nodeAt(this.#text, path);
    return node && getNodeValue(node);
  }

  /** The paths of the members of the object or array at `path`. */
  members(path: JSONPath): JSONPath[] {
    const children = nodeAt(this.#text, path)?.children ?? [];
    return children.map(({ type, children }, index) => [...path, type === "property" ? children?.[0]?.value : index]);
  }

  /** A path that ends in -1 appends to an array. */
  add(path: JSONPath, value: unknown): void {
    this.#files.write(this.#name, setJsonTidily(this.#text, path, value, this.#name, this.#files.jsonIndent));
  }

  /** Removes a value, then the parents that this leaves empty and that `init` made, the file itself included. */
  remove(path: JSONPath): void {
    let text = removeJson(this.#text, path);
    for (let parent = path.slice(0, -1); parent.length > 0; parent = parent.slice(0, -1)) {
      if (isEmptyAt(text, parent) && !this.hadBefore(parent)) text = removeJson(text, parent);
      else break;
    }
    const original = this.#files.original(this.#name, OURS) ?? "";
    this.#files.writeRemainder(this.#name, rejoinLines(text, original, path), OURS, "{}");
  }

  hadBefore(path: JSONPath): boolean {
    return this.valueBefore(path) !== undefined;
  }

  /** What was at `path` before this clone's `init`, where that is known. */
  valueBefore(path: JSONPath): unknown {
    const node = nodeAt(this.#files.original(this.#name, OURS) ?? "", path);
    return node && getNodeValue(node);
  }

  /** Adds the keys that the file must have at its top. */
  require(keys: JsonObject = {}): void {
    for (const [key, value] of Object.entries(keys)) if (this.get([key]) === undefined) this.add([key], value);
  }

  /** Takes those out again, unless they were there before `init`. */
  release(keys: JsonObject = {}): void {
    for (const key of Object.keys(keys))
      if (this.get([key]) !== undefined && !this.hadBefore([key])) this.remove([key]);
  }
}

/** A value in an agent's JSON or TOML settings. Throws, with the line, when they are malformed. */
export function readSetting(files: PlannedFiles, { file, path }: AgentSetting): unknown {
  const parse = file.endsWith(".toml") ? readToml : parseSettings;
  return valueAt(parse(files.read(file) ?? "", file), path);
}
