import { join } from "node:path";
import { MemnyxError } from "../../errors.js";
import { isFolder, listFolder, readText } from "../../store/files.js";
import { type CloneFiles, cloneAround } from "../clone-files.js";

/** Finds the repository around a folder without git. Refuses one that isomorphic-git would misread. */
export function locate(cwd: string): CloneFiles {
  const clone = cloneAround(cwd);
  if (!clone) {
    const message = `${cwd} is not in the work tree of a git repository, and git is not on PATH.`;
    // Without git, actions/checkout downloads an archive.
    throw new MemnyxError("cannot-tell", message, "Run this in a clone. In CI, install git before the checkout.");
  }
  const feature = unsupportedFeature(clone.commonDir);
  if (!feature) return clone;
  const message = `git is not on PATH, and without it memnyx cannot read a repository with ${feature}.`;
  throw new MemnyxError("cannot-tell", message, "Install git 2.39 or later.");
}

function unsupportedFeature(commonDir: string): string | undefined {
  if (/^[ \t]*objectformat\s*=\s*sha256/im.test(readText(join(commonDir, "config")) ?? "")) return "SHA-256 object ids";
  if (isFolder(join(commonDir, "reftable"))) return "reftable";
  if (readText(join(commonDir, "objects/info/alternates"))?.trim()) return "borrowed objects (alternates)";
  const isPartial = listFolder(join(commonDir, "objects/pack")).some((name) => name.endsWith(".promisor"));
  return isPartial ? "missing objects (a partial clone)" : undefined;
}
