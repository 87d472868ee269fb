import { readdirSync, statSync } from "node:fs";

/** The files under a folder, .git included, that hold a text uncompressed. */
export function filesWith(folder, text) {
  const names = readdirSync(folder.path, { recursive: true, encoding: "utf8" });
  return names.filter((name) => statSync(folder.file(name)).isFile() && folder.read(name).includes(text));
}
