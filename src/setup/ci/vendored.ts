import { readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { BUILD, PACKAGE_ROOT } from "../../build-info.js";
import { runtimeFiles } from "../plan/package-files.js";

/** How a vendored copy begins, whatever its version. */
export const VENDORED_HEADER = "// @generated: memnyx";

/** Where the copy for each CI system goes. */
export const VENDORED_COPIES = { github: ".github/memnyx.cjs", gitlab: ".gitlab/memnyx.cjs" };

// The copy runs as the package that it was made from, so every command works from it, `init` included.
const UNPACK_AND_RUN = `const fs = require("node:fs");
const { dirname, join } = require("node:path");
const root = fs.mkdtempSync(join(require("node:os").tmpdir(), "memnyx-"));
process.once("exit", () => fs.rmSync(root, { recursive: true, force: true }));
for (const [name, text] of Object.entries(files)) {
  fs.mkdirSync(dirname(join(root, name)), { recursive: true });
  fs.writeFileSync(join(root, name), text);
}
require(join(root, "dist", "cli.cjs"));`;

/** The package as one file: a folder of hashed chunks would change its names at every upgrade. */
export function vendoredBundle(): string {
  const files = runtimeFiles().map((path) => {
    const text = readFileSync(join(PACKAGE_ROOT, path), "utf8");
    return `${JSON.stringify(path.replaceAll(sep, "/"))}: ${JSON.stringify(text)},`;
  });
  return [
    `${VENDORED_HEADER} ${BUILD} (MIT). \`memnyx init --ci\` replaces this file.`,
    "// The licences of the packages in it are under dist/THIRD-PARTY-NOTICES.txt, below.",
    "/* eslint-disable */",
    "// prettier-ignore",
    "{",
    "const files = {",
    ...files.sort(),
    "};",
    UNPACK_AND_RUN,
    "}",
    "",
  ].join("\n");
}
