import { existsSync } from "node:fs";
import { join } from "node:path";
import { lockedManagers, type PackageManager } from "../../config/package-managers.js";
import { attempt } from "../../errors.js";
import { readmeIn } from "../../model/layout.js";
import type { RepositoryScope } from "../../project/scope.js";
import { readStart, readText } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import { shellWord } from "../../text/shell.js";
import type { InitOptions } from "../plan/step.js";
import { ANY_SOURCE, dependsOnMemnyx } from "./source.js";
import { VENDORED_COPIES, VENDORED_HEADER } from "./vendored.js";

const INIT = "init --clone";
const BY_MANAGER: Partial<Record<PackageManager, string>> = {
  pnpm: `pnpm install && pnpm exec memnyx ${INIT}`,
  yarn: `yarn install && yarn memnyx ${INIT}`,
};
const NPX = `${ANY_SOURCE} npx --yes --package`;

/**
 * The command that sets up a clone which has no memnyx, run at its top: from `--from`, the project's dependency or the
 * vendored copy. Undefined if the repository has no way to get memnyx.
 */
export function cloneCommand(scope: RepositoryScope, { from, ci }: InitOptions = {}): string | undefined {
  const { root } = scope.repository;
  if (from) return `${NPX} ${shellWord(/^\w[\w./-]*\.(tgz|tar\.gz)$/.test(from) ? `./${from}` : from)} memnyx ${INIT}`;
  if (dependsOnMemnyx(root)) {
    const locked = lockedManagers((file) => existsSync(join(root, file)))
      .map((one) => BY_MANAGER[one])
      .find(Boolean);
    // With `--no`, npx never looks the name up in a registry, where it would be someone else's package.
    return locked ?? `npm install && npx --no memnyx ${INIT}`;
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
