import { extname } from "node:path";
import { isMap, isScalar, type Pair, parseDocument } from "yaml";
import { MemnyxError } from "../../errors.js";
import { editLines, splitLines } from "../../markdown/lines.js";
import { readText } from "../../store/files.js";
import { removeJson, setJson } from "../../store/json-edits.js";
import { parseSettings } from "../../store/json-settings.js";
import { pathWithin } from "../../store/paths.js";
import { HASH_FENCES, withoutBlock } from "../plan/blocks.js";
import { HOOK_NAMES, type HookName, RUNTIME_HOOKS } from "./scripts.js";

// lefthook rewrites the script of each hook that its config names, so memnyx adds itself to those in the config.

const FILES = ["lefthook", ".lefthook", ".config/lefthook"].flatMap((name) =>
  [".yml", ".yaml", ".toml", ".json", ".jsonc"].map((extension) => name + extension),
);

export interface LefthookConfig {
  /** Relative to the top of the work tree. */
  name: string;
  path: string;
  text: string;
}

type LefthookCommand = Record<string, string | boolean>;

interface Syntax {
  hasHook(config: LefthookConfig, hook: HookName): boolean;
  add(text: string, hook: HookName, command: LefthookCommand): string;
  remove(text: string): string;
}

export function findLefthookConfig(root: string): LefthookConfig | undefined {
  for (const name of FILES) {
    const path = pathWithin(root, name);
    const text = readText(path);
    if (text !== undefined) return { name, path, text };
  }
  return undefined;
}

export function isLefthookScript(text: string | undefined): boolean {
  return text?.includes("call_lefthook") === true;
}

export function lefthookRuns(config: LefthookConfig | undefined, hook: HookName): boolean {
  return config?.text.includes(`${RUNTIME_HOOKS}/${hook}`) === true;
}

/** The config with a command of ours under each hook that it has. */
export function addToLefthook(config: LefthookConfig): string {
  const syntax = syntaxOf(config);
  const missing = HOOK_NAMES.filter((hook) => syntax.hasHook(config, hook) && !lefthookRuns(config, hook));
  return missing.reduce((text, hook) => syntax.add(text, hook, commandFor(hook, config.name)), config.text);
}

export function removeFromLefthook(config: LefthookConfig): string {
  return HOOK_NAMES.some((hook) => lefthookRuns(config, hook)) ? syntaxOf(config).remove(config.text) : config.text;
}

function commandFor(hook: HookName, configName: string): LefthookCommand {
  const args = { "post-checkout": "{1} {2} {3}", "pre-push": "'{1}'", "post-merge": "{1}" }[hook];
  const run = `shim="${RUNTIME_HOOKS}/${hook}"; [ ! -f "$shim" ] || sh "$shim" ${args} || [ $? != 97 ]`;
  // lefthook skips a pre-push command when HEAD has no new files, unless the command uses a list of files of its own.
  return hook === "pre-push" ? { run: `${run} # {files}`, files: `echo ${configName}`, use_stdin: true } : { run };
}

function syntaxOf({ name }: LefthookConfig): Syntax {
  return extname(name) === ".toml" ? toml : extname(name).startsWith(".json") ? json : yaml;
}

function withoutBlocks(text: string): string {
  return HOOK_NAMES.reduce((rest) => withoutBlock(rest), text);
}

function insertBlock(text: string, at: number, indent: string, body: readonly string[]): string {
  const lines = [HASH_FENCES.open, ...body, HASH_FENCES.close].map((line) => indent + line);
  return editLines(splitLines(text), [{ start: at, end: at, lines }]);
}

function pairNamed(node: unknown, name: string): Pair | undefined {
  return isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === name) : undefined;
}

const yaml: Syntax = {
  hasHook({ name, text }, hook) {
    const document = parseDocument(text);
    if (document.errors.length === 0) return isMap(pairNamed(document.contents, hook)?.value);
    throw new MemnyxError("bad-file", `${name} is not valid YAML.`, "Correct it, then run `init` again.");
  },
  add(text, hook, command) {
    const settings = pairNamed(parseDocument(text).contents, hook)?.value;
    const commands = pairNamed(settings, "commands");
    const parent = commands ? commands.value : settings;
    const firstKey = isMap(parent) && !parent.flow ? parent.items[0]?.key : undefined;
    if (!isScalar(firstKey) || !firstKey.range) {
      const hint = `Write \`${hook}\` and its \`commands\` in block style, one key a line, then run \`init\` again.`;
      throw new MemnyxError("bad-file", `memnyx cannot add its command to ${hook} in lefthook's config.`, hint);
    }
    const before = text.slice(0, firstKey.range[0]).split("\n");
    const ours = ["memnyx:", ...Object.entries(command).map(([key, value]) => `  ${key}: ${yamlScalar(value)}`)];
    const body = commands ? ours : ["commands:", ...ours.map((line) => `  ${line}`)];
    return insertBlock(text, before.length - 1, before.at(-1) ?? "", body);
  },
  remove: withoutBlocks,
};

function yamlScalar(value: string | boolean): string {
  return typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : String(value);
}

const toml: Syntax = {
  hasHook: ({ text }, hook) => new RegExp(String.raw`^\s*\[+"?${hook}\b`, "m").test(text),
  add(text, hook, command) {
    const settings = Object.entries(command).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
    return insertBlock(text, splitLines(text).lines.length, "", [`[${hook}.commands.memnyx]`, ...settings]);
  },
  remove: withoutBlocks,
};

const json: Syntax = {
  hasHook: ({ name, text }, hook) => hook in parseSettings(text, name),
  add: (text, hook, command) => setJson(text, [hook, "commands", "memnyx"], command, "lefthook's config"),
  remove: (text) =>
    HOOK_NAMES.filter((hook) => text.includes(`${RUNTIME_HOOKS}/${hook}`)).reduce(
      (rest, hook) => removeJson(rest, [hook, "commands", "memnyx"]),
      text,
    ),
};
