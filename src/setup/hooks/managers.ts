import type { ConfigFile } from "../../delivery/wiring/hook-files.js";
import type { Finding } from "../../model/finding.js";
import type { RepositoryScope } from "../../project/scope.js";
import { readText } from "../../store/files.js";
import { type SetupChange, setFile } from "../plan/changes.js";
import { finding } from "../plan/step.js";
import { addToLefthook } from "./lefthook.js";
import { addToSimpleGitHooks } from "./simple-git-hooks.js";

// Some hook managers write their scripts anew from a config. Lines in the script would not last, so we join the config.

/** The managers' configs as they are with memnyx joined. */
export function joinedConfigs(scope: RepositoryScope, hooksFolder: string): ConfigFile[] {
  return [...addToLefthook(scope, hooksFolder), ...addToSimpleGitHooks(scope)];
}

export function configChanges(configs: readonly ConfigFile[]): SetupChange[] {
  return configs.flatMap(({ path, text }) => setFile(path, text));
}

/** One for each config that does not name memnyx yet. */
export function unjoinedConfigs(configs: readonly ConfigFile[]): Finding[] {
  return configs
    .filter(({ path, text }) => readText(path) !== text)
    .map(({ name }) => {
      const message = `${name.includes("lefthook") ? "lefthook" : "simple-git-hooks"} will replace memnyx's hooks when it next installs its own.`;
      const hint = `\`git memnyx init\` adds memnyx to ${name}. If that file is to stay as it is, run \`git memnyx init --clone\` after each install.`;
      return finding("hook-will-be-replaced", "warning", message, hint, name);
    });
}
