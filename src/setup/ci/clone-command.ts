import { existsSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../errors.js";
import { readmeIn } from "../../model/layout.js";
import type { RepositoryScope } from "../../project/scope.js";
import { readStart, readText } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import { shellWord } from "../../text/shell.js";
import type { InitOptions } from "../plan/step.js";
import { dependsOnMemnyx } from "./source.js";
import { VENDORED_COPIES, VENDORED_HEADER } from "./vendored.js";

const INIT = "init --clone";
const BY_LOCKFILE = {
  "pnpm-lock.yaml": `pnpm install && pnpm exec memnyx ${INIT}`,
  "yarn.lock": `yarn install && yarn memnyx ${INIT}`,
};
// Without these, npm 12 installs nothing from a git URL or a tarball's URL.
const NPX = "npm_config_allow_git=all npm_config_allow_remote=all npx --yes --package";

/**
 * The command that sets up a clone which has no memnyx, run at its top: from `--from`, the project's dependency or the
 * vendored copy. Undefined if the repository has no way to get memnyx.
 */
export function cloneCommand(scope: RepositoryScope, { from, ci }: InitOptions = {}): string | undefined {
  const { root } = scope.repository;
  if (from) return `${NPX} ${shellWord(/^\w[\w./-]*\.(tgz|tar\.gz)$/.test(from) ? `./${from}` : from)} memnyx ${INIT}`;
  if (dependsOnMemnyx(root)) {
    const locked = Object.entries(BY_LOCKFILE).find(([lockfile]) => existsSync(join(root, lockfile)));
    // With `--no`, npx never looks the name up in a registry, where it would be someone else's package.
    return locked?.[1] ?? `npm install && npx --no memnyx ${INIT}`;
  }
  const isVendored = (path: string) =>
    attempt(() => readStart(pathWithin(root, path), 100)).value?.startsWith(VENDORED_HEADER);
  const copy = ci ? VENDORED_COPIES[ci] : Object.values(VENDORED_COPIES).find(isVendored);
  return copy ? `node ${copy} ${INIT}` : commandFromEarlierRun(scope);
}

/** Only the README remembers what `--from` was. */
function commandFromEarlierRun({ repository, layout }: RepositoryScope): string | undefined {
  const readme = attempt(() => readText(pathWithin(repository.root, readmeIn(layout.dir)))).value ?? "";
  const word = String.raw`[\p{L}\p{N}_@%+=:,./-]+|'[^'\x60\n]+'`;
  return new RegExp(`^${NPX} (${word}) memnyx ${INIT}(?=\r?$)`, "mu").exec(readme)?.[0];
}
