import { posix } from "node:path";
import { withoutComments } from "../markdown/comments.js";
import { withoutFences } from "../markdown/fences.js";
import { splitAtCode } from "../text/code-spans.js";
import { PROFILES } from "./profiles.js";

/** Every file that some agent reads its instructions from. Most read the first. */
export const INSTRUCTION_FILES: string[] = [
  ...new Set(["AGENTS.md", ...PROFILES.flatMap(({ instructions }) => instructions)]),
];

/** The other agents' instructions that the file `name` takes in with `@path`. */
export function importedInstructions(name: string, text: string): string[] {
  const outsideCode = splitAtCode(withoutFences(text)).filter((_, index) => index % 2 === 0);
  const prose = withoutComments(outsideCode.join(" "), " ");
  const paths = [...prose.matchAll(/(?<!\S)@(\S+\.md)\b/g)].map(([, path = ""]) => path);
  // Where git makes no symbolic links, a link is a file that holds only its target.
  const written = [...paths, ...(/^\S+\.md$/.test(prose) ? [prose] : [])];
  const targets = written.map((path) => posix.join(posix.dirname(name), path.replaceAll("\\", "/")));
  return INSTRUCTION_FILES.filter((file) => targets.includes(file));
}
