import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { lockedManagers, type PackageManager } from "../../config/package-managers.js";
import { MemnyxError } from "../../errors.js";
import { readText } from "../../store/files.js";
import { parseSettings } from "../../store/json-settings.js";
import { pathWithin } from "../../store/paths.js";
import { shellWord } from "../../text/shell.js";
import type { PackageManifest } from "../hooks/husky-manifest.js";

/** Where a pipeline gets its memnyx. */
export interface InstallSource {
  /** Shell lines that fill `$tools` from the commit `$from`, and set `MEMNYX_CLI`. */
  install: string[];
  /** A command that succeeds when the commit `$from` has what `install` needs. Undefined when it needs nothing. */
  probe: string | undefined;
  isVendored: boolean;
  warnings: string[];
}

const INSTALLED = 'MEMNYX_CLI="$tools/node_modules/memnyx/dist/cli.cjs"';
// Without these, npm 12 installs nothing from a git URL or a tarball's URL.
export const ANY_SOURCE = "npm_config_allow_git=all npm_config_allow_remote=all";
const NPM = `${ANY_SOURCE} npm`;
// The project's own scripts may call its package manager, so that goes on PATH. Yarn 1 obeys NODE_ENV=production.
const COREPACK = [
  "shims=$(mktemp -d)",
  'corepack enable --install-directory "$shims"',
  'export PATH="$shims:$PATH" NODE_ENV=development',
];
const BY_MANAGER: Partial<Record<PackageManager, string[]>> = {
  pnpm: [...COREPACK, "pnpm install --frozen-lockfile"],
  yarn: [...COREPACK, "YARN_NODE_LINKER=node-modules yarn install --frozen-lockfile"],
  npm: [`${NPM} ci --include=dev --no-audit --no-fund`],
};

/** `--from`; else the repository's own dependency; else a copy at `vendoredPath`. */
export async function chooseSource(
  root: string,
  from: string | undefined,
  vendoredPath: string,
): Promise<InstallSource> {
  if (from) return fromSpec(root, from);
  if (dependsOnMemnyx(root)) return fromDependency(root);
  return {
    install: ['MEMNYX_CLI="$tools/memnyx.cjs"', `git cat-file blob "$from:${vendoredPath}" >"$MEMNYX_CLI"`],
    probe: `git cat-file -e "$from:${vendoredPath}"`,
    isVendored: true,
    warnings: [],
  };
}

export function dependsOnMemnyx(root: string): boolean {
  try {
    const manifest = parseSettings<PackageManifest>(readText(pathWithin(root, "package.json")) ?? "", "package.json");
    return Boolean(manifest.dependencies?.memnyx ?? manifest.devDependencies?.memnyx);
  } catch {
    // A package.json that cannot be read installs nothing.
    return false;
  }
}

function fromDependency(root: string): InstallSource {
  const locked = lockedManagers((file) => existsSync(join(root, file)))
    .map((one) => BY_MANAGER[one])
    .find(Boolean);
  const install = locked ?? [`${NPM} install --include=dev --no-audit --no-fund`];
  return {
    install: [
      // A clone of its own, which a `prepare` script may set hooks up in.
      'git clone --quiet --shared --no-checkout . "$tools"',
      'git -C "$tools" checkout --quiet --detach "$from"',
      "(",
      ...['cd "$tools"', ...install].map((line) => `  ${line}`),
      ")",
      INSTALLED,
    ],
    probe: `git grep -qE '"memnyx" *: *"' "$from" -- package.json`,
    isVendored: false,
    warnings: locked
      ? []
      : ["There is no npm, pnpm or Yarn lockfile, so only package.json pins the memnyx that CI runs."],
  };
}

/** `--from` goes into files that are committed. */
export async function requirePlainSpec(spec: string): Promise<void> {
  const { findSecrets } = await import("../../model/secrets.js");
  if ((await findSecrets(spec)).length > 0 || /\/\/[^/@]*:[^/@]*@|[\p{Cc}$`]/u.test(spec)) {
    const message = "--from is written into committed files, so it may hold no password, `$`, backtick or line break.";
    throw new MemnyxError("usage", message, "Give a plain git URL, or the URL or path of a tarball.");
  }
}

async function fromSpec(root: string, spec: string): Promise<InstallSource> {
  await requirePlainSpec(spec);
  const npmInstall = (what: string) => `${NPM} install --prefix "$tools" --no-audit --no-fund -- ${what}`;
  const path = spec.replace(/^file:(\/\/)?/, "").replace(/^\.\//, "");
  const isTarball = /\.(tgz|tar\.gz)$/.test(path);
  if (isTarball && /^\w[\w./-]*$/.test(path) && existsSync(pathWithin(root, path))) {
    return {
      install: [`git cat-file blob "$from:${path}" >"$tools/memnyx.tgz"`, npmInstall('"$tools/memnyx.tgz"'), INSTALLED],
      probe: `git cat-file -e "$from:${path}"`,
      isVendored: false,
      warnings: [],
    };
  }
  const isOnThisMachine = isAbsolute(path) || /^(\.|git\+file:)/.test(spec);
  const isPinned = isTarball || /#([0-9a-f]{7,}|v?\d+\.\d+\.\d+\S*)$/.test(spec);
  if (!isOnThisMachine && !/[:/]/.test(spec)) {
    const hint = "Give a git URL with #COMMIT, or the URL or path of a tarball.";
    throw new MemnyxError("usage", `npm would look "${spec}" up in its registry, where memnyx is not.`, hint);
  }
  const warnings = [
    ...(isOnThisMachine ? [`CI can install ${spec} only where its runner has that path.`] : []),
    ...(isPinned ? [] : [`${spec} names no commit or version, so CI runs whatever is newest there. Add #COMMIT.`]),
  ];
  return { install: [npmInstall(shellWord(spec)), INSTALLED], probe: undefined, isVendored: false, warnings };
}
