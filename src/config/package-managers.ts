/** The lockfiles of each of Node's package managers. Where a project has several, the first of these counts. */
const LOCKFILES = {
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
};

export type PackageManager = keyof typeof LOCKFILES;

/** The package managers whose lockfile a project has. */
export function lockedManagers(has: (file: string) => boolean): PackageManager[] {
  return (Object.keys(LOCKFILES) as PackageManager[]).filter((manager) => LOCKFILES[manager].some(has));
}
