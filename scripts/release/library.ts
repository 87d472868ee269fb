import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Place } from "./place.js";

const LIST_EXPORTS = `
const library = await import("memnyx");
const names = Object.keys(library).filter((name) => !["default", "module.exports"].includes(name));
console.log(JSON.stringify(Object.fromEntries(names.map((name) => [name, typeof library[name]]))));
`;

/** The `typeof` of each name that a program can import from the package. */
export function readExports(place: Place, packageFolder: string): Record<string, string> {
  // In its own folder a package resolves its own name, through its "exports".
  const inPackage = new Place({ ...place.site, root: packageFolder });
  return JSON.parse(inPackage.output(process.execPath, ["--input-type=module"], LIST_EXPORTS)) as Record<
    string,
    string
  >;
}

export function typesEntryOf(packageFolder: string): string {
  const manifest = readFileSync(join(packageFolder, "package.json"), "utf8");
  return join(packageFolder, (JSON.parse(manifest) as { exports: { ".": { types: string } } }).exports["."].types);
}
