import type { ParsedFile } from "../../search/catalog/source-contents.js";
import { contentsOf, openFile } from "../formats/foreign-file.js";
import { notShown, wholeFile } from "../formats/free-form.js";

// The rules of Claude Code, Cursor, Copilot, Kiro and Windsurf differ in little but the key that holds their globs.

const GLOB_KEYS = ["paths", "globs", "applyTo", "fileMatchPattern"];
/** A comma in braces belongs to its glob. */
const GLOB = /(?:\{[^{}]*\}|[^,])+/g;
const EVERY_FILE = /^\*\*(\/\*)?$/;

export function read(text: string, path: string): ParsedFile {
  const file = openFile(text, path);
  const { values, top } = file;
  // A package's own rules are about that package.
  const folder = path.replace(/(?<=^|\/)\.(?:claude|cursor|github|kiro|windsurf|devin)\/.*$/i, "");
  const isAlways = values("alwaysApply", "inclusion", "trigger").some((value) => /^(true|always)/.test(value));
  const written = isAlways ? [] : values(...GLOB_KEYS).flatMap(globsIn);
  const globs = (written.length > 0 ? written : ["**"]).map((glob) => folder + fromAnyFolder(glob, path));
  const title = values("title", "description")[0];
  const rule = wholeFile(file, {
    kind: "preference",
    ...(title && !top.heading && { title }),
    globs: globs.some((glob) => EVERY_FILE.test(glob)) ? undefined : globs,
  });
  // Such a rule applies only when someone asks for it by name.
  return contentsOf(file, [values("inclusion", "trigger").includes("manual") ? notShown(rule) : rule]);
}

/** Where the front matter is not valid YAML, a list arrives as it was typed. */
function globsIn(value: string): string[] {
  const globs = value.replace(/^\[(.*)\]$/, "$1").match(GLOB) ?? [];
  return globs
    .map((glob) =>
      glob
        .trim()
        .replaceAll(/^["']|["']$/g, "")
        .replace(/^\.?\//, ""),
    )
    .filter(Boolean);
}

/** To Cursor and Windsurf, `*.ts` means such a file in any folder. */
function fromAnyFolder(glob: string, path: string): string {
  const isLoose = /(^|\/)\.(cursor|windsurf|devin)\//i.test(path) && !glob.includes("/") && glob !== "**";
  return isLoose ? `**/${glob}` : glob;
}
