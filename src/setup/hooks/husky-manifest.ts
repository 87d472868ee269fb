import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../build-info.js";
import { MemnyxError } from "../../errors.js";
import type { Scope } from "../../project/scope.js";
import { readText } from "../../store/files.js";
import { parseSettings, setJson } from "../../store/json-settings.js";
import { pathWithin } from "../../store/paths.js";
import { type Change, setFile } from "../plan/changes.js";
import { readLedger } from "../plan/ledger.js";
import type { SetupPlan } from "../plan/step.js";

export const HUSKY = join(PACKAGE_ROOT, "dist", "husky");

// An install must go through where there is no repository, or where dev dependencies are left out.
const INIT_ON_INSTALL = "(memnyx init --clone || exit 0)";

interface Manifest {
  scripts?: { prepare?: string };
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

function readManifest({ repository }: Scope): { path: string; text: string; data: Manifest } | undefined {
  const path = pathWithin(repository.root, "package.json");
  const text = readText(path);
  return text === undefined ? undefined : { path, text, data: parseSettings<Manifest>(text, "package.json") };
}

export function planManifest(scope: Scope, addHusky: boolean, from: string | undefined): SetupPlan {
  const manifest = readManifest(scope);
  if (!manifest && addHusky) {
    throw new MemnyxError(
      "usage",
      "--husky needs a package.json at the top of the repository.",
      "Leave it out: memnyx then uses git's own hooks.",
    );
  }
  if (!manifest) return { changes: [] };
  const { data, path } = manifest;
  const packages = { ...data.dependencies, ...data.devDependencies };
  let { text } = manifest;
  const steps = data.scripts?.prepare ? [data.scripts.prepare] : [];
  if (addHusky && !packages.husky) {
    const { version } = JSON.parse(readFileSync(join(HUSKY, "package.json"), "utf8")) as { version: string };
    text = setJson(text, ["devDependencies", "husky"], `^${version}`);
  }
  if (addHusky && !steps[0]?.includes("husky")) steps.push("husky");
  if (from && packages.memnyx !== from)
    text = setJson(text, [data.dependencies?.memnyx ? "dependencies" : "devDependencies", "memnyx"], from);
  const isInstalled = Boolean(from ?? packages.memnyx);
  if (isInstalled && !steps[0]?.includes("memnyx init")) steps.push(INIT_ON_INSTALL);
  if (steps.join(" && ") !== (data.scripts?.prepare ?? ""))
    text = setJson(text, ["scripts", "prepare"], steps.join(" && "));

  const changes = setFile(path, text);
  const warnings = [
    ...(changes.length > 0 ? ["package.json has changed: install its packages to bring the lockfile up to date."] : []),
    ...(isInstalled
      ? []
      : [
          `Each teammate runs \`init\` once. \`init --from SPEC\` makes memnyx a dev dependency, and installing packages then does it.`,
        ]),
  ];
  return { changes, warnings };
}

export function leaveManifest(scope: Scope, dropsHusky: boolean): Change[] {
  const manifest = readManifest(scope);
  if (!manifest) return [];
  const { path, data } = manifest;
  const before = readLedger(scope).files[path]?.before;
  const wasAdded = (name: string) => typeof before === "string" && !before.includes(name);
  const doomed = [...(wasAdded("memnyx") ? ["memnyx"] : []), ...(dropsHusky && wasAdded("husky") ? ["husky"] : [])];
  const steps = data.scripts?.prepare?.split(" && ") ?? [];
  const kept = steps.filter((step) => step !== INIT_ON_INSTALL && !doomed.includes(step));
  let { text } = manifest;
  if (kept.length < steps.length) text = setJson(text, ["scripts", "prepare"], kept.join(" && ") || undefined);
  for (const name of doomed)
    if (data.devDependencies?.[name]) text = setJson(text, ["devDependencies", name], undefined);
  return setFile(path, text);
}
