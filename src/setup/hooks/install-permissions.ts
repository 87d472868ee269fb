import { existsSync } from "node:fs";
import { join } from "node:path";
import { lockedManagers, type PackageManager } from "../../config/package-managers.js";
import { readText } from "../../store/files.js";
import type { PackageManifest } from "./husky-manifest.js";

const SHORT_HOSTS: Record<string, string> = { github: "github.com", gitlab: "gitlab.com", bitbucket: "bitbucket.org" };

/**
 * What the project must allow before its package manager will fetch and build memnyx from `spec`. These settings guard
 * the project's supply chain, so they are the user's to make.
 */
export function permissionsToInstall(root: string, manifest: PackageManifest, spec: string): string[] {
  const uses = managersOf(root, manifest);
  const read = (name: string) => readText(join(root, name)) ?? "";
  const npmNeeds = (setting: string) =>
    uses("npm") && !new RegExp(`^[ \\t]*${setting}\\s*=\\s*(root|all)`, "m").test(read(".npmrc"))
      ? [`npm 12 installs memnyx from there only with this line in .npmrc:\n  ${setting}=root`]
      : [];
  const url = gitUrlOf(spec);
  if (!url) return /^https?:/.test(spec) ? npmNeeds("allow-remote") : [];

  // pnpm 12 knows a repository by its URL. pnpm 10 needs the whole commit id too.
  const key = JSON.stringify(`memnyx@${url}${/#[0-9a-f]{40}$/.exec(spec)?.[0] ?? ""}`);
  const pnpm = `pnpm builds memnyx only with this in pnpm-workspace.yaml. If pnpm's error names another key, use that one.\n  allowBuilds:\n    ${key}: true`;
  const bun = `bun builds memnyx only with this in package.json. The list replaces bun's default one.\n  "trustedDependencies": ["memnyx"]`;
  return [
    ...npmNeeds("allow-git"),
    ...(uses("pnpm") && !read("pnpm-workspace.yaml").includes("memnyx@") ? [pnpm] : []),
    ...(uses("bun") && !manifest.trustedDependencies?.includes("memnyx") ? [bun] : []),
  ];
}

/** A project that shows no sign of any package manager may use each. */
function managersOf(root: string, { packageManager }: PackageManifest): (name: PackageManager) => boolean {
  if (typeof packageManager === "string") return (name) => packageManager.startsWith(`${name}@`);
  const has = (file: string) => existsSync(join(root, file));
  const found = [...lockedManagers(has), ...(has("pnpm-workspace.yaml") ? ["pnpm"] : [])];
  return (name) => found.length === 0 || found.includes(name);
}

/** The repository that a spec names, in its long form. Undefined for a tarball, a folder or a version. */
function gitUrlOf(spec: string): string | undefined {
  const [place = ""] = spec.split("#");
  if (/\.(tgz|tar\.gz|tar)(\?|$)/.test(place)) return undefined;
  const [, host = "github", path] =
    /^(?:(github|gitlab|bitbucket):)?(\w[\w.-]*\/[\w.-]+?)(?:\.git)?$/.exec(place) ?? [];
  if (path) return `git+https://${SHORT_HOSTS[host]}/${path}.git`;
  if (/^git(\+\w+)?:/.test(place)) return place;
  const isRepository = /^ssh:|^https?:.*\.git$|^https:\/\/(github\.com|gitlab\.com|bitbucket\.org)\/[^/]+\/[^/]+$/;
  if (isRepository.test(place)) return `git+${place}`;
  return place.startsWith("git@") ? `git+ssh://${place.replace(":", "/")}` : undefined;
}
