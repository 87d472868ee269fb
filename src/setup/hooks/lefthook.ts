import { extname, join, resolve } from "node:path";
import { isMap, isScalar, type Pair, parseDocument } from "yaml";
import { keysOf } from "../../agents/json-values.js";
import {
  type ConfigFile,
  callsShim,
  HOOK_NAMES,
  type HookName,
  isLefthookScript,
  lefthookConfigs,
  readHook,
} from "../../delivery/wiring/hook-files.js";
import { attempt, MemnyxError } from "../../errors.js";
import { fields } from "../../git/run.js";
import { editLines, splitLines } from "../../markdown/lines.js";
import type { RepositoryScope } from "../../project/scope.js";
import { readText } from "../../store/files.js";
import { isEmptyAt, removeJson, setJsonTidily } from "../../store/json-edits.js";
import { parseSettings } from "../../store/json-settings.js";
import { readToml } from "../../store/toml-settings.js";
import { HASH_FENCES, withoutBlock } from "../plan/blocks.js";
import { type SetupChange, setFile } from "../plan/changes.js";
import { projectJsonIndent, yamlIndent } from "../plan/indentation.js";
import { RUNTIME_HOOKS } from "./scripts.js";

// lefthook rewrites the script of each hook that its config names, so memnyx adds itself to those in the config.

type LefthookCommand = Record<string, string | boolean>;
type Settings = Record<string, unknown>;

interface ConfigSyntax {
  /** Throws when the file is malformed. */
  parse(config: ConfigFile): Settings;
  add(text: string, hook: HookName, command: LefthookCommand, jsonIndent: string): string;
  remove(text: string): string;
}

/** lefthook's configs, with a command of ours under each hook that lefthook writes the script for. */
export function addToLefthook(scope: RepositoryScope, hooksFolder: string): ConfigFile[] {
  const configs = lefthookConfigs(scope.repository.root);
  const joined = new Set(HOOK_NAMES.filter((hook) => configs.some(({ text }) => callsShim(text, hook))));
  return configs.map((config) => {
    const syntax = syntaxOf(config);
    const missing = hooksOf(scope, config, hooksFolder).filter((hook) => !joined.has(hook));
    for (const hook of missing) joined.add(hook);
    const text = missing.reduce(
      (edited, hook) => syntax.add(edited, hook, commandFor(hook, config.name), projectJsonIndent(scope)),
      config.text,
    );
    return { ...config, text };
  });
}

export function removeFromLefthook({ repository }: RepositoryScope): SetupChange[] {
  return lefthookConfigs(repository.root)
    .filter(({ text }) => HOOK_NAMES.some((hook) => callsShim(text, hook)))
    .flatMap((config) => setFile(config.path, syntaxOf(config).remove(config.text)));
}

/** The hooks that a config names, itself or through `extends` and `remotes`. */
function hooksOf(scope: RepositoryScope, config: ConfigFile, hooksFolder: string): HookName[] {
  const all: (Settings | undefined)[] = [syntaxOf(config).parse(config)];
  const seen = new Set([config.path]);
  for (const settings of all) {
    for (const path of extendedBy(scope, settings).filter((one) => !seen.has(one))) {
      seen.add(path);
      all.push(readExtended(path));
    }
  }
  // Of a file that is not here, such as a remote's, we know only the scripts that lefthook has written for it.
  // pre-push is joined in any case, because it is the one that guards.
  const hasUnread = all.some((settings) => !settings || settings.remotes || settings.remote);
  const mayBeNamed = (hook: HookName) => hook === "pre-push" || isLefthookScript(readHook(join(hooksFolder, hook)));
  return HOOK_NAMES.filter((hook) => all.some((settings) => settings?.[hook]) || (hasUnread && mayBeNamed(hook)));
}

/** lefthook takes these paths from the top of the work tree, and expands `*` in them. */
function extendedBy({ repository }: RepositoryScope, settings: Settings | undefined): string[] {
  const patterns = [settings?.extends].flat().filter((pattern) => typeof pattern === "string");
  return patterns.flatMap((pattern) => {
    const args = ["ls-files", "-z", "--cached", "--others", "--", `:(glob)${pattern}`];
    const matches = /[*?[]/.test(pattern) ? fields(repository.git.ask(args), "\0") : [];
    return (matches.length > 0 ? matches : [pattern]).map((path) => resolve(repository.root, path));
  });
}

function readExtended(path: string): Settings | undefined {
  return attempt(() => {
    const text = readText(path);
    return text === undefined ? undefined : syntaxOf({ name: path }).parse({ name: path, path, text });
  }).value;
}

function commandFor(hook: HookName, configName: string): LefthookCommand {
  const args = { "post-checkout": "{1} {2} {3}", "pre-push": "'{1}'", "post-merge": "{1}" }[hook];
  const run = `shim="${RUNTIME_HOOKS}/${hook}"; [ ! -f "$shim" ] || sh "$shim" ${args} || [ $? != 97 ]`;
  // lefthook skips a pre-push command when HEAD has no new files, unless the command uses a list of files of its own.
  return hook === "pre-push" ? { run: `${run} # {files}`, files: `echo ${configName}`, use_stdin: true } : { run };
}

function syntaxOf({ name }: Pick<ConfigFile, "name">): ConfigSyntax {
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

const yaml: ConfigSyntax = {
  parse({ name, text }) {
    const document = parseDocument(text);
    if (document.errors.length === 0) return keysOf(document.toJS());
    throw new MemnyxError("bad-file", `${name} is not valid YAML.`, "Correct it, then run `init` again.");
  },
  add(text, hook, command) {
    const { contents } = parseDocument(text);
    const unit = yamlIndent(text);
    const nested = (key: string, lines: string[]) => [`${key}:`, ...lines.map((line) => unit + line)];
    const ours = nested(
      "memnyx",
      Object.entries(command).map(([key, value]) => `${key}: ${yamlScalar(value)}`),
    );
    if (isMap(contents) && !contents.flow && !contents.has(hook))
      return insertBlock(text, splitLines(text).lines.length, "", nested(hook, nested("commands", ours)));

    const settings = pairNamed(contents, hook)?.value;
    const commands = pairNamed(settings, "commands");
    const parent = commands ? commands.value : settings;
    const firstKey = isMap(parent) && !parent.flow ? parent.items[0]?.key : undefined;
    if (!isScalar(firstKey) || !firstKey.range) {
      const hint = `Write \`${hook}\` and its \`commands\` in block style, one key a line, then run \`init\` again.`;
      throw new MemnyxError("bad-file", `memnyx cannot add its command to ${hook} in lefthook's config.`, hint);
    }
    const before = text.slice(0, firstKey.range[0]).split("\n");
    return insertBlock(text, before.length - 1, before.at(-1) ?? "", commands ? ours : nested("commands", ours));
  },
  remove: withoutBlocks,
};

function yamlScalar(value: string | boolean): string {
  return typeof value === "string" && /[^\w ./-]/.test(value) ? `'${value.replaceAll("'", "''")}'` : String(value);
}

const toml: ConfigSyntax = {
  parse: ({ name, text }) => readToml(text, name),
  add(text, hook, command) {
    const settings = Object.entries(command).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
    return insertBlock(text, splitLines(text).lines.length, "", [`[${hook}.commands.memnyx]`, ...settings]);
  },
  remove: withoutBlocks,
};

const json: ConfigSyntax = {
  parse: ({ name, text }) => parseSettings(text, name),
  add: (text, hook, command, indent) =>
    setJsonTidily(text, [hook, "commands", "memnyx"], command, "lefthook's config", indent),
  remove: (text) =>
    HOOK_NAMES.filter((hook) => callsShim(text, hook)).reduce((rest, hook) => {
      let left = removeJson(rest, [hook, "commands", "memnyx"]);
      for (const parent of [[hook, "commands"], [hook]]) if (isEmptyAt(left, parent)) left = removeJson(left, parent);
      return left;
    }, text),
};
