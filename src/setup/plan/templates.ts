import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../build-info.js";
import { plainText } from "../../markdown/lines.js";

/** A file of `templates/`. */
export function template(name: string): string {
  return plainText(readFileSync(join(PACKAGE_ROOT, "templates", name), "utf8"));
}
