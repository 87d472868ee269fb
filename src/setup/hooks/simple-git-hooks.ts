import { join } from "node:path";
import type { JSONPath } from "jsonc-parser";
import { keysOf, valueAt } from "../../agents/json-values.js";
import { type ConfigFile, callsShim, firstConfigFile, HOOK_NAMES, readHook } from "../../delivery/wiring/hook-files.js";
import { attempt } from "../../errors.js";
import type { RepositoryScope } from "../../project/scope.js";
import { tryParseJson } from "../../store/files.js";
import { nodeAt, setJson, setJsonTidily } from "../../store/json-edits.js";
import { parseSettings } from "../../store/json-settings.js";
import { type SetupChange, setFile } from "../plan/changes.js";
import { projectJsonIndent } from "../plan/indentation.js";
import type { PackageManifest } from "./husky-manifest.js";
import { sourceShim } from "./scripts.js";

// simple-git-hooks writes each hook that its config names, and deletes all others, every time packages are installed.

const TOOL = "simple-git-hooks";
const named = (...extensions: string[]) =>
  extensions.flatMap((extension) => [`.${TOOL}${extension}`, TOOL + extension]);

/** It succeeds in silence where there is no `git memnyx`, in any shell that npm uses. */
const INIT_AGAIN = 'git -c "alias.quietly=!git memnyx init --clone >/dev/null 2>&1 || true" quietly';

/** The file that tells simple-git-hooks what to do, as it is with memnyx joined. Nothing where the tool is not in use. */
export function addToSimpleGitHooks(scope: RepositoryScope): ConfigFile[] {
  const found = findConfig(scope);
  if (!found) return [];
  const { file, at } = found;
  return [{ ...file, text: at ? withCommands(file, at, projectJsonIndent(scope)) : withInitAgain(file) }];
}

export function removeFromSimpleGitHooks(scope: RepositoryScope): SetupChange[] {
  const found = findConfig(scope);
  if (!found) return [];
  const { file, at } = found;
  const ours = at
    ? HOOK_NAMES.map((hook) => ({ path: [...at, hook], part: sourceShim(hook), separator: "; " }))
    : ["prepare", "postinstall"].map((script) => ({ path: ["scripts", script], part: INIT_AGAIN, separator: " && " }));
  const text = ours.reduce((rest, { path, part, separator }) => {
    const value: unknown = nodeAt(rest, path)?.value;
    if (typeof value !== "string" || !value.includes(part)) return rest;
    const theirs = value
      .replace(part + separator, "")
      .replace(separator + part, "")
      .replace(part, "");
    return setJson(rest, path, theirs || undefined, file.name);
  }, file.text);
  return setFile(file.path, text);
}

/** The scripts that it has written hold our line until its next run. */
export function removeFromWrittenScripts(folder: string): SetupChange[] {
  return HOOK_NAMES.flatMap((hook) => {
    const path = join(folder, hook);
    const text = readHook(path);
    if (!text?.includes(sourceShim(hook))) return [];
    return setFile(path, text.replace(`${sourceShim(hook)}; `, "").replace(sourceShim(hook), ""));
  });
}

/** `at` leads to the hooks in a JSON file. Where the config is a program, or is named elsewhere, the file is package.json. */
function findConfig({ repository: { root } }: RepositoryScope): { file: ConfigFile; at?: JSONPath } | undefined {
  // A package.json that is a link, or is malformed, says nothing here.
  const { value: manifest } = attempt(() => firstConfigFile(root, ["package.json"]));
  const data = tryParseJson<PackageManifest & { [TOOL]?: unknown }>(manifest?.text);
  if (!manifest || !data) return undefined;
  const namesItsConfig = Object.values(data.scripts ?? {}).some((script) =>
    /simple-git-hooks +[\w./"']/.test(`${script}`),
  );
  if (namesItsConfig || firstConfigFile(root, named(".cjs", ".js", ".mjs"))) return { file: manifest };
  const file = firstConfigFile(root, named(".json"));
  if (file) return { file, at: [] };
  if (!data[TOOL]) return undefined;
  return typeof data[TOOL] === "string" ? { file: manifest } : { file: manifest, at: [TOOL] };
}

function withCommands({ name, text }: ConfigFile, at: JSONPath, indent: string): string {
  const config = keysOf(valueAt(parseSettings(text, name), at.map(String)));
  const { preserveUnused } = config;
  return HOOK_NAMES.reduce((edited, hook) => {
    const theirs = typeof config[hook] === "string" ? config[hook] : undefined;
    const isPreserved = Array.isArray(preserveUnused) ? preserveUnused.includes(hook) : preserveUnused;
    if (theirs === undefined ? isPreserved : callsShim(theirs, hook)) return edited;
    return setJsonTidily(
      edited,
      [...at, hook],
      theirs ? `${sourceShim(hook)}; ${theirs}` : sourceShim(hook),
      name,
      indent,
    );
  }, text);
}

/** A config that is a program is not ours to edit, so the install puts our hooks back afterwards. */
function withInitAgain({ name, text }: ConfigFile): string {
  const { scripts = {} } = parseSettings<PackageManifest>(text, name);
  const script = scripts.postinstall?.includes(TOOL) && !scripts.prepare?.includes(TOOL) ? "postinstall" : "prepare";
  const theirs = scripts[script];
  if (theirs?.includes("memnyx init")) return text;
  return setJson(text, ["scripts", script], theirs ? `${theirs} && ${INIT_AGAIN}` : INIT_AGAIN, name);
}
