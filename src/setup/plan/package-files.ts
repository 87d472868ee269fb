import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../build-info.js";
import { isFolder } from "../../store/files.js";

/** The files of the package that run, relative to its top. Entry points come last: they name the chunks. */
export function runtimeFiles(root = PACKAGE_ROOT): string[] {
  const all = ["dist", "templates", "hooks"].flatMap((folder) =>
    isFolder(join(root, folder))
      ? readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name))
      : [],
  );
  const isEntry = (path: string) => Number(/^dist.(cli|hook|index)\.cjs$|^hooks/.test(path));
  return all
    .filter((path) => !/^dist.(index\.d\.cts|\.compiled)/.test(path) && statSync(join(root, path)).isFile())
    .sort((a, b) => isEntry(a) - isEntry(b));
}
