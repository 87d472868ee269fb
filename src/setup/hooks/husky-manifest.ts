import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../build-info.js";
import { MemnyxError } from "../../errors.js";
import type { RepositoryScope } from "../../project/scope.js";
import { readText } from "../../store/files.js";
import { removeJson, setJson } from "../../store/json-edits.js";
import { parseSettings } from "../../store/json-settings.js";
import { pathWithin } from "../../store/paths.js";
import { type SetupChange, setFile } from "../plan/changes.js";
import { readLedger } from "../plan/ledger.js";
import type { SetupPlan } from "../plan/step.js";
import { permissionsToInstall } from "./install-permissions.js";

export const HUSKY = join(PACKAGE_ROOT, "dist", "husky");
const MANIFEST = "package.json";

// An install must go through where there is no repository, or where dev dependencies are left out.
const INIT_ON_INSTALL = "(memnyx init --clone || exit 0)";

export interface PackageManifest {
  packageManager?: string;
  scripts?: Record<string, string | undefined>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  trustedDependencies?: string[];
}

function readManifest({
  repository,
}: RepositoryScope): { path: string; text: string; data: PackageManifest } | undefined {
  const path = pathWithin(repository.root, MANIFEST);
  const text = readText(path);
  return text === undefined ? undefined : { path, text, data: parseSettings<PackageManifest>(text, MANIFEST) };
}

export function planManifest(scope: RepositoryScope, addHusky: boolean, from: string | undefined): SetupPlan {
  const manifest = readManifest(scope);
  if (!manifest && addHusky) {
    const hint = "Leave it out: memnyx then uses git's own hooks.";
    throw new MemnyxError("usage", "--husky needs a package.json at the top of the repository.", hint);
  }
  if (!manifest) return { changes: [] };
  const { data, path } = manifest;
  const packages = { ...data.dependencies, ...data.devDependencies };
  let { text } = manifest;
  const steps = data.scripts?.prepare ? [data.scripts.prepare] : [];
  if (addHusky && !packages.husky) {
    const { version } = JSON.parse(readFileSync(join(HUSKY, "package.json"), "utf8")) as { version: string };
    text = setJson(text, ["devDependencies", "husky"], `^${version}`, MANIFEST);
  }
  if (addHusky && !steps[0]?.includes("husky")) steps.push("husky");
  if (from && packages.memnyx !== from)
    text = setJson(text, [data.dependencies?.memnyx ? "dependencies" : "devDependencies", "memnyx"], from, MANIFEST);
  const isInstalled = Boolean(from ?? packages.memnyx);
  if (isInstalled && !steps[0]?.includes("memnyx init")) steps.push(INIT_ON_INSTALL);
  if (steps.join(" && ") !== (data.scripts?.prepare ?? ""))
    text = setJson(text, ["scripts", "prepare"], steps.join(" && "), MANIFEST);

  const changes = setFile(path, text);
  const warnings = [
    ...(changes.length > 0 ? ["package.json has changed: install its packages to bring the lockfile up to date."] : []),
    ...(from ? permissionsToInstall(scope.repository.root, data, from) : []),
    ...(isInstalled
      ? []
      : [
          `Each teammate runs \`init\` once. \`init --from SPEC\` makes memnyx a dev dependency, and installing packages then does it.`,
        ]),
  ];
  return { changes, warnings };
}

export function removeFromManifest(scope: RepositoryScope, dropsHusky: boolean): SetupChange[] {
  const manifest = readManifest(scope);
  if (!manifest) return [];
  const { path, data } = manifest;
  const before = readLedger(scope).files[path]?.before;
  const wasAdded = (name: string) => typeof before === "string" && !before.includes(name);
  const toRemove = [...(wasAdded("memnyx") ? ["memnyx"] : []), ...(dropsHusky && wasAdded("husky") ? ["husky"] : [])];
  const steps = data.scripts?.prepare?.split(" && ") ?? [];
  const kept = steps.filter((step) => step !== INIT_ON_INSTALL && !toRemove.includes(step));
  let { text } = manifest;
  if (kept.length < steps.length)
    text = setJson(text, ["scripts", "prepare"], kept.join(" && ") || undefined, MANIFEST);
  for (const name of toRemove) text = removeJson(text, ["devDependencies", name]);
  return setFile(path, text);
}
